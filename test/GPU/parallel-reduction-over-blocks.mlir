// RUN: gpuopt %s -gpu-map-parallel-loops -convert-parallel-loops-to-gpu --verify-diagnostics
// DIFFERS: mlir-opt crashes.

func.func @total(%m: memref<16xi32>, %out: memref<i32>) {
  %lo = arith.constant 0 : index
  %one = arith.constant 1 : index
  %hi = arith.constant 16 : index
  %z = arith.constant 0 : i32
  // expected-error @+1 {{a reduction cannot span blocks}}
  %r = scf.parallel (%i) = (%lo) to (%hi) step (%one) init (%z) -> i32 {
    %v = memref.load %m[%i] : memref<16xi32>
    scf.reduce(%v : i32) {
    ^bb0(%a: i32, %b: i32):
      %s = arith.addi %a, %b : i32
      scf.reduce.return %s : i32
    }
  }
  memref.store %r, %out[] : memref<i32>
  return
}
