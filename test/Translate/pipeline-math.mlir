// REQUIRES: llvmlite
// RUN: gpuopt %s -gpu-lower-to-nvvm-pipeline=cubin-format=isa | FileCheck %s

// The host gets LLVM's intrinsic. The kernel gets libdevice's function, which is linked and inlined.
// CHECK: llvm.intr.exp
// CHECK: gpu.binary @host_kernel
// CHECK-NOT: .extern
// CHECK-SAME: ex2.approx
func.func @host(%x: f32, %o: memref<f32>) {
  %one = arith.constant 1 : index
  %h = math.exp %x : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %d = math.exp %h : f32
    memref.store %d, %o[] : memref<f32>
    gpu.terminator
  }
  return
}
