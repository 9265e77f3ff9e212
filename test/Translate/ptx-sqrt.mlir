// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s

// CHECK: sqrt.rn.f32
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 32 : index
  %m = memref.alloc() : memref<32xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1)  {
    %x = memref.load %m[%tx] : memref<32xf32>
    %r = math.sqrt %x : f32
    memref.store %r, %m[%tx] : memref<32xf32>
    gpu.terminator
  }
  return
}
