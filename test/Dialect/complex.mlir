// RUN: gpuopt %s --verify-roundtrip -canonicalize | filecheck %s

// CHECK-LABEL: @syntax
// CHECK-SAME: {number = #complex.number<:f32 1.000000e+00, -2.500000e+00> : complex<f32>}
func.func @syntax(%z: complex<f32>, %n: i16) -> (complex<f32>, i1, i1, f32) attributes {number = #complex.number<:f32 1.0, -2.5>} {
  // CHECK: complex.atan2 %{{.*}} fastmath<nnan,contract> : complex<f32>
  %0 = complex.atan2 %z, %z fastmath<nnan,contract> : complex<f32>
  %1 = complex.cos %0 : complex<f32>
  %2 = complex.sin %1 : complex<f32>
  %3 = complex.tan %2 : complex<f32>
  %4 = complex.tanh %3 : complex<f32>
  %5 = complex.expm1 %4 : complex<f32>
  %6 = complex.log1p %5 : complex<f32>
  %7 = complex.sqrt %6 : complex<f32>
  %8 = complex.rsqrt %7 : complex<f32>
  %9 = complex.sign %8 : complex<f32>
  %10 = complex.pow %9, %z : complex<f32>
  // CHECK: complex.powi %{{.*}} : complex<f32>, i16
  %11 = complex.powi %10, %n : complex<f32>, i16
  %same = complex.eq %11, %z : complex<f32>
  %other = complex.neq %11, %z : complex<f32>
  %length = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %sum = arith.addf %length, %angle : f32
  return %11, %same, %other, %sum : complex<f32>, i1, i1, f32
}

// CHECK-LABEL: @identities(
// CHECK-SAME: %[[Z:[^:]*]]: complex<f32>,
// CHECK-NEXT: return %[[Z]]
func.func @identities(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.add %z, %zero : complex<f32>
  %1 = complex.sub %0, %zero : complex<f32>
  %2 = complex.mul %1, %one : complex<f32>
  %3 = complex.div %2, %one : complex<f32>
  %4 = complex.neg %3 : complex<f32>
  %5 = complex.neg %4 : complex<f32>
  %6 = complex.conj %5 : complex<f32>
  %7 = complex.conj %6 : complex<f32>
  %8 = complex.log %7 : complex<f32>
  %9 = complex.exp %8 : complex<f32>
  %10 = complex.sub %9, %w : complex<f32>
  %11 = complex.add %w, %10 : complex<f32>
  %12 = complex.add %11, %w : complex<f32>
  %13 = complex.sub %12, %w : complex<f32>
  %re = complex.re %13 : complex<f32>
  %im = complex.im %13 : complex<f32>
  %14 = complex.create %re, %im : complex<f32>
  return %14 : complex<f32>
}

// CHECK-LABEL: @parts(
// CHECK-SAME: %[[X:[^:]*]]: f32, %[[Y:[^:]*]]: f32
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2.0
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf %[[Y]]
// CHECK-NEXT: return %[[X]], %[[NEGATED]], %[[TWO]]
func.func @parts(%x: f32, %y: f32) -> (f32, f32, f32) {
  %z = complex.create %x, %y : complex<f32>
  %negated = complex.neg %z : complex<f32>
  %known = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %0 = complex.re %z : complex<f32>
  %1 = complex.im %negated : complex<f32>
  %2 = complex.im %known : complex<f32>
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: complex.bitcast %{{.*}} : complex<f32> to f64
// CHECK-NEXT: arith.bitcast %{{.*}} : i64 to f64
// CHECK-NEXT: return
func.func @casts(%z: complex<f32>, %bits: i64) -> (f64, f64) {
  %0 = complex.bitcast %z : complex<f32> to i64
  %1 = arith.bitcast %0 : i64 to f64
  %2 = complex.bitcast %bits : i64 to complex<f32>
  %3 = complex.bitcast %2 : complex<f32> to f64
  return %1, %3 : f64, f64
}
