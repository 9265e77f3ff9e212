// RUN: gpuopt %s -canonicalize | FileCheck %s
// DIFFERS: mlir-opt changes what each of these functions computes.

// CHECK-LABEL: @cast_through_narrower_type
// CHECK-NEXT: arith.index_cast %{{.*}} : index to i8
// CHECK-NEXT: arith.index_cast %{{.*}} : i8 to index
func.func @cast_through_narrower_type(%x: index) -> index {
  %0 = arith.index_cast %x : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}

// CHECK-LABEL: @gathered_constant_wraps
// CHECK: arith.addi %{{.*}}, %c-14_i8 : i8
// CHECK: arith.addi %{{.*}}, %c-56_i8 : i8
func.func @gathered_constant_wraps(%x: i8) -> (i8, i8) {
  %c3 = arith.constant 3 : i8
  %c17 = arith.constant 17 : i8
  %c100 = arith.constant 100 : i8
  %0 = arith.subi %x, %c17 overflow<nuw> : i8
  %1 = arith.addi %0, %c3 overflow<nuw> : i8
  %2 = arith.addi %x, %c100 overflow<nsw> : i8
  %3 = arith.addi %2, %c100 overflow<nsw> : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @order_of_a_difference
// CHECK: %[[D:.*]] = index.sub
// CHECK: index.cmp ugt(%[[D]], %idx0)
func.func @order_of_a_difference(%x: index, %y: index) -> i1 {
  %zero = index.constant 0
  %0 = index.sub %x, %y
  %1 = index.cmp ugt(%0, %zero)
  return %1 : i1
}

// CHECK-LABEL: @rounding_twice
// CHECK: arith.sitofp %{{.*}} : i64 to f32
// CHECK: arith.truncf
func.func @rounding_twice(%x: i64) -> bf16 {
  %0 = arith.sitofp %x : i64 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

// CHECK-LABEL: @angle_of_the_origin
// CHECK: arith.constant 0.000000e+00 : f32
func.func @angle_of_the_origin() -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = math.atan2 %zero, %zero : f32
  return %0 : f32
}

// CHECK-LABEL: @infinity_in_a_format_without_one
// CHECK: arith.truncf
func.func @infinity_in_a_format_without_one() -> f4E2M1FN {
  %infinity = arith.constant 0x7F800000 : f32
  %0 = arith.truncf %infinity : f32 to f4E2M1FN
  return %0 : f4E2M1FN
}

// CHECK-LABEL: @least_index_divided
// CHECK: index.constant -144115188075855872
func.func @least_index_divided() -> index {
  %least = index.constant -9223372036854775808
  %by = index.constant 64
  %0 = index.ceildivs %least, %by
  return %0 : index
}
