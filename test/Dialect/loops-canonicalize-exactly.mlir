// RUN: gpuopt %s -canonicalize --mlir-print-local-scope | FileCheck %s
// DIFFERS: mlir-opt gives each of these another value.

// CHECK-LABEL: @unsigned_step_with_its_top_bit_set
// CHECK-NEXT: return %arg1
func.func @unsigned_step_with_its_top_bit_set(%a: i32, %b: i32) -> i32 {
  %c0 = arith.constant 0 : i8
  %c200 = arith.constant 200 : i8
  %0 = scf.for unsigned %i = %c0 to %c200 step %c200 iter_args(%v = %a) -> i32 : i8 {
    scf.yield %b : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @quotient_and_product_stay_apart
// CHECK: (d0 floordiv s0) * 3 + (d0 * s0) * 3
func.func @quotient_and_product_stay_apart(%n: index, %m: memref<index>) {
  affine.for %i = 0 to %n {
    %0 = affine.apply affine_map<(d0)[s0] -> ((d0 floordiv s0 + d0 * s0) * 3)>(%i)[%n]
    affine.store %0, %m[] : memref<index>
  }
  return
}
