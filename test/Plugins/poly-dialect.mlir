// RUN: gpuopt %s --load-plugin %examples/plugins/poly_dialect.py --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s
// RUN: gpuopt %s --load-plugin %examples/plugins/poly_dialect.py --split-input-file --verify-diagnostics -lower-poly | FileCheck %s --check-prefix=LOWER

// CHECK: %poly = poly.make[%arg0, %arg1] : !poly.of<1>
// CHECK: poly.eval %poly at %arg2 : !poly.of<1>
// LOWER: %[[PRODUCT:.*]] = arith.mulf %arg0, %arg2
// LOWER-NEXT: arith.addf %[[PRODUCT]], %arg1
// LOWER-NOT: poly
func.func @line(%a: f32, %b: f32, %x: f32) -> f32 {
  %p = poly.make [%a, %b] : !poly.of<1>
  %y = poly.eval %p at %x : !poly.of<1>
  return %y : f32
}

// -----

func.func @too_few(%a: f32) {
  // expected-error@+1 {{needs 3 coefficients}}
  %p = poly.make [%a] : !poly.of<2>
  return
}
