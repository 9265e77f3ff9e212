// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --emit=spirv -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK: OpDecorate %twice_arg_0 Aliased
// CHECK: OpDecorate %twice_arg_1 Aliased
// CHECK-NOT: Aliased
gpu.module @m {
  gpu.func @twice(%a: memref<2xi32>, %b: memref<2xi32>, %x: i32) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    memref.store %x, %a[%c0] : memref<2xi32>
    %y = memref.load %b[%c0] : memref<2xi32>
    gpu.return
  }
  gpu.func @apart(%a: memref<i32> {llvm.noalias}, %b: memref<i32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[] : memref<i32>
    memref.store %x, %b[] : memref<i32>
    gpu.return
  }
  gpu.func @only_read(%a: memref<i32>, %b: memref<i32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[] : memref<i32>
    %y = memref.load %b[] : memref<i32>
    gpu.return
  }
}
