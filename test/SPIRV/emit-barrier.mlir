// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --emit=spirv -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK: OpDecorate %k_arg_0 Coherent
// AcquireRelease, UniformMemory and WorkgroupMemory.
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_328
gpu.module @m {
  gpu.func @k(%a: memref<32xi32>, %b: memref<32xi32>)  kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    %c31 = arith.constant 31 : index
    %v = arith.index_cast %t : index to i32
    memref.store %v, %a[%t] : memref<32xi32>
    gpu.barrier
    %u = arith.subi %c31, %t : index
    %x = memref.load %a[%u] : memref<32xi32>
    memref.store %x, %b[%t] : memref<32xi32>
    gpu.return
  }
}
