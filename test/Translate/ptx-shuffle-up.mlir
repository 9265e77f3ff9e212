// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s

// The operands are the value, the offset, the first lane that may be read, and the lanes that take part.
// CHECK: shfl.sync.up.b32 {{.*}}, 1, 0, 65535;
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 16 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1)  {
    %v = arith.index_cast %tx : index to i32
    %one = arith.constant 1 : i32
    %w = arith.constant 16 : i32
    %r, %ok = gpu.shuffle up %v, %one, %w : i32
    gpu.printf "%d<-%d:%d ", %v, %r, %ok : i32, i32, i1
    gpu.terminator
  }
  return
}
