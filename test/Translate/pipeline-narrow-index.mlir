// REQUIRES: llvmlite
// RUN: gpuopt %s -gpu-lower-to-nvvm-pipeline='cubin-format=isa index-bitwidth=32' | FileCheck %s

// The launch passes what the kernel takes.
// CHECK: args(%{{[a-z0-9]+}} : i32, %{{[a-z0-9]+}} : !llvm.ptr, %{{[a-z0-9]+}} : !llvm.ptr,
// CHECK-SAME: %{{[a-z0-9]+}} : i32, %{{[a-z0-9]+}} : i32, %{{[a-z0-9]+}} : i32)
// CHECK: .u32 host_kernel_param_0
// CHECK-SAME: .u32 host_kernel_param_3
// CHECK-SAME: .u32 host_kernel_param_4
// CHECK-SAME: .u32 host_kernel_param_5
func.func @host(%n: index, %o: memref<?xindex>) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    memref.store %n, %o[%bx] : memref<?xindex>
    gpu.terminator
  }
  return
}
