// RUN: gpuopt %s -convert-gpu-to-llvm 2>&1 | filecheck %s
// DIFFERS: mlir-opt has no such pass

// CHECK-NOT: not lowered
// CHECK-LABEL: llvm.func @main(
// CHECK: llvm.lshr
// CHECK: gpu.launch_func
// CHECK-LABEL: llvm.func @main_kernel(
// CHECK: llvm.load %{{.*}} -> !llvm.struct<(f32, f32)>
// CHECK: llvm.call @__nv_expf
// CHECK-NOT: complex
// CHECK: llvm.return
func.func @main(%data: memref<32xcomplex<f32>>, %bits: i64) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %divisor = complex.bitcast %bits : i64 to complex<f32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %0 = memref.load %data[%tx] : memref<32xcomplex<f32>>
    %1 = complex.exp %0 : complex<f32>
    %2 = complex.div %1, %divisor : complex<f32>
    memref.store %2, %data[%tx] : memref<32xcomplex<f32>>
    gpu.terminator
  }
  return
}
