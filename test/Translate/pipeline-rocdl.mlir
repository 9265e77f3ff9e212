// REQUIRES: llvmlite
// RUN: gpuopt %s -gpu-lower-to-rocdl-pipeline=chip=gfx90a | FileCheck %s
// DIFFERS: mlir-opt has no such pipeline.

// CHECK-LABEL: llvm.func @clear(
// CHECK: gpu.launch_func @clear_kernel::@clear_kernel
// CHECK: gpu.binary @clear_kernel
// CHECK-SAME: #rocdl.target<chip = "gfx90a">
// CHECK-SAME: _store_dword
func.func @clear(%m: memref<64xf32>) {
  %one = arith.constant 1 : index
  %count = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%x, %y, %z) in (%sx = %count, %sy = %one, %sz = %one) {
    %zero = arith.constant 0.0 : f32
    memref.store %zero, %m[%x] : memref<64xf32>
    gpu.terminator
  }
  return
}
