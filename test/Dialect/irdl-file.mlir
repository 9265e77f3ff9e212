// RUN: gpuopt %s --irdl-file=%S/Inputs/geo.mlir --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: @valid(%[[P:.*]]: !geo.point<f32, f32>, %{{.*}}: !geo.origin,
// CHECK: "geo.length"(%[[P]]) {unit = #geo.unit<"m">} : (!geo.point<f32, f32>) -> f32
func.func @valid(%p: !geo.point<f32, f32>, %o: !geo.origin, %i: i8) {
  %0 = "geo.length"(%p) {unit = #geo.unit<"m">} : (!geo.point<f32, f32>) -> f32
  "geo.path"(%i, %i, %i) {operandSegmentSizes = array<i32: 1, 2, 0>} : (i8, i8, i8) -> ()
  "geo.heights"() {data = dense_resource<map> : tensor<2xf32>} : () -> ()
  "geo.walk"() ({
  ^bb0(%step: index):
    llvm.unreachable
  }, {}) : () -> ()
  return
}

// -----
// expected-error @below {{'i32' does not satisfy the constraint}}
func.func private @f(!geo.point<i32, i32>)

// -----
// expected-error @below {{expected 'f32' but got 'f64'}}
func.func private @f(!geo.point<f32, f64>)

// -----
// expected-error @below {{expected 2 type arguments, but had 0}}
func.func private @f(!geo.point)

// -----
// expected-error @below {{expected base attribute 'builtin.string' but got 'builtin.integer'}}
module attributes {user.a = #geo.unit<1>} {}

// -----
func.func @f(%p: !geo.point<f32, f32>) {
  // expected-error @below {{expected 'f32' but got 'f64'}}
  %0 = "geo.length"(%p) {unit = #geo.unit<"m">} : (!geo.point<f32, f32>) -> f64
  return
}

// -----
func.func @f(%p: f32) {
  // expected-error @below {{expected base type 'geo.point' but got 'f32'}}
  %0 = "geo.length"(%p) {unit = #geo.unit<"m">} : (f32) -> f32
  return
}

// -----
func.func @f(%p: f32) {
  // expected-error @below {{attribute "unit" is expected but not provided}}
  %0 = "geo.length"(%p) : (f32) -> f32
  return
}

// -----
func.func @f(%p: f32) {
  // expected-error @below {{expected base attribute 'geo.unit' but got 'builtin.type'}}
  %0 = "geo.length"(%p) {unit = f32} : (f32) -> f32
  return
}

// -----
// expected-error @below {{op expects exactly 1 operands, but got 0}}
"geo.length"() : () -> ()

// -----
// expected-error @below {{'operandSegmentSizes' attribute is expected but not provided}}
"geo.path"() : () -> ()

// -----
// expected-error @below {{element 0 in 'operandSegmentSizes' attribute must be equal to 1}}
"geo.path"() {operandSegmentSizes = array<i32: 0, 0, 0>} : () -> ()

// -----
// expected-error @below {{sum of elements in 'operandSegmentSizes' attribute must be equal to the number of operands}}
"geo.path"() {operandSegmentSizes = array<i32: 1, 0, 0>} : () -> ()

// -----
func.func @f(%x: f32) {
  // expected-error @below {{expected base type 'builtin.integer' but got 'builtin.f32'}}
  "geo.path"(%x) {operandSegmentSizes = array<i32: 1, 0, 0>} : (f32) -> ()
  return
}

// -----
func.func @f(%i: i8) {
  // expected-error @below {{op expects at most 1 results, but got 2}}
  %0:2 = "geo.path"(%i) {operandSegmentSizes = array<i32: 1, 0, 0>} : (i8) -> (index, index)
  return
}

// -----
// expected-error @below {{unexpected number of regions: expected 2 but got 0}}
"geo.walk"() : () -> ()

// -----
// expected-error @below {{expected region 0 to have 1 block(s) but got 0}}
"geo.walk"() ({}, {}) : () -> ()

// -----
// expected-note @below {{see the operation}}
"geo.walk"() ({
// expected-error @below {{expected 'index' but got 'i1'}}
^bb0(%step: i1):
  llvm.unreachable
}, {}) : () -> ()
