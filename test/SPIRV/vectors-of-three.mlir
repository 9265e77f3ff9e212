// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --emit=spirv -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK: ArrayStride 16
gpu.module @m {
  gpu.func @k(%a: memref<4xvector<3xf32>>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %first = arith.constant 0 : index
    %t = gpu.thread_id x
    %v = memref.load %a[%t] : memref<4xvector<3xf32>>
    memref.store %v, %a[%first] : memref<4xvector<3xf32>>
    gpu.return
  }
}
