// REQUIRES: spirv-val
// RUN: gpuopt-translate %s --emit=spirv -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// The block size is folded, and the lengths in the format become those of the arguments.
// CHECK: OpExecutionMode %main_kernel LocalSize 16 1 1
// CHECK: OpString "%03d%% %lu %f"
// The atomic names the memory that it orders: AcquireRelease and UniformMemory.
// CHECK: OpAtomicIAdd %uint %{{.*}} %uint_1 %uint_72
func.func @main(%counts: memref<16xi32>, %wide: i64, %half: f16) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %threads = arith.muli %c4, %c4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %counts[%tx] : (i32, memref<16xi32>) -> i32
    gpu.printf "%03lld%% %llu %f", %tx, %wide, %half : index, i64, f16
    gpu.terminator
  }
  return
}
