// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s
// RUN: gpuopt-translate %s --emit=llvm | FileCheck %s --check-prefix=HOST

// CHECK: .entry model_forward_kernel(
// HOST: .entry model_forward_kernel(
// HOST: c"model_forward_kernel\00"
func.func @main() {
  func.call @model.forward() : () -> ()
  return
}
func.func @model.forward() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.printf "hello\n"
    gpu.terminator
  }
  return
}
