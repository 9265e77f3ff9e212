// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s
// RUN: gpuopt-translate %s --emit=amdgcn | FileCheck %s --check-prefix=AMD

// CHECK-NOT: printU64
// CHECK: vprintf
// CHECK-NOT: printU64
// AMD: __ockl_printf_begin
func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    vector.print %tx : index
    gpu.terminator
  }
  return
}
