// RUN: gpuopt %s -int-range-optimizations | FileCheck %s

// Each comparison is decided by what one op says of its result.

// CHECK-LABEL: @chosen(
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[TRUE]]
func.func @chosen(%c: i1) -> i1 {
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %0 = arith.select %c, %two, %five : i32
  %1 = arith.cmpi sle, %0, %five : i32
  return %1 : i1
}

// CHECK-LABEL: @size_of_a_tensor(
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[TRUE]]
func.func @size_of_a_tensor(%t: tensor<?xf32>) -> i1 {
  %zero = arith.constant 0 : index
  %0 = tensor.dim %t, %zero : tensor<?xf32>
  %1 = arith.cmpi sge, %0, %zero : index
  return %1 : i1
}

// CHECK-LABEL: @widened_byte(
// CHECK-NEXT: %[[TRUE:.*]] = index.bool.constant true
// CHECK-NEXT: return %[[TRUE]]
func.func @widened_byte(%x: i8) -> i1 {
  %limit = index.constant 256
  %0 = index.castu %x : i8 to index
  %1 = index.cmp ult(%0, %limit)
  return %1 : i1
}

// CHECK-LABEL: @width_of_an_index(
// CHECK-NEXT: %[[TRUE:.*]] = index.bool.constant true
// CHECK-NEXT: return %[[TRUE]]
func.func @width_of_an_index() -> i1 {
  %limit = index.constant 64
  %0 = index.sizeof
  %1 = index.cmp ule(%0, %limit)
  return %1 : i1
}

// CHECK-LABEL: @position_in_the_grid(
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[TRUE]]
func.func @position_in_the_grid() -> i1 {
  %limit = arith.constant 1024 : index
  %0 = gpu.global_id x upper_bound 1024
  %1 = arith.cmpi ult, %0, %limit : index
  return %1 : i1
}

// CHECK-LABEL: @element_of_a_changed_constant(
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[TRUE]]
func.func @element_of_a_changed_constant(%i: index) -> i1 {
  %small = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %seven = arith.constant 7 : i32
  %0 = vector.insert %seven, %small[%i] : i32 into vector<3xi32>
  %1 = arith.addi %0, %small : vector<3xi32>
  %2 = vector.extract %1[%i] : i32 from vector<3xi32>
  %ten = arith.constant 10 : i32
  %3 = arith.cmpi sle, %2, %ten : i32
  return %3 : i1
}
