// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @conversions(
// CHECK-SAME: %[[FLAG:.*]]: i1, %[[LOGICAL:.*]]: !fir.logical<4>, %[[NUMBER:.*]]: i32)
// CHECK-NEXT: %[[TESTED:.*]] = fir.convert %[[NUMBER]] : (i32) -> !fir.logical<4>
// CHECK-NEXT: %[[ZERO_OR_ONE:.*]] = fir.convert %[[TESTED]]
// CHECK-NEXT: return %[[NUMBER]], %[[FLAG]], %[[LOGICAL]], %[[ZERO_OR_ONE]] :
func.func @conversions(%flag: i1, %logical: !fir.logical<4>, %number: i32) -> (i32, i1, !fir.logical<4>, i32) {
  %same = fir.convert %number : (i32) -> i32
  %wide = fir.convert %flag : (i1) -> !fir.logical<4>
  %flag_again = fir.convert %wide : (!fir.logical<4>) -> i1
  %bit = fir.convert %logical : (!fir.logical<4>) -> i1
  %logical_again = fir.convert %bit : (i1) -> !fir.logical<4>
  // A number does not survive being a logical.
  %tested = fir.convert %number : (i32) -> !fir.logical<4>
  %zero_or_one = fir.convert %tested : (!fir.logical<4>) -> i32
  return %same, %flag_again, %logical_again, %zero_or_one : i32, i1, !fir.logical<4>, i32
}

!array = !fir.array<8xf32>
!string = !fir.ref<!fir.char<1,?>>

// CHECK-LABEL: @what_was_boxed(
// CHECK-SAME: %[[ARRAY:.*]]: !fir.ref<!fir.array<8xf32>>, %[[STRING:.*]]: !fir.ref<!fir.char<1,?>>, %[[N:.*]]: index)
// CHECK: %[[SECTION:.*]] = fir.box_addr
// CHECK-NEXT: return %[[ARRAY]], %[[SECTION]], %[[STRING]], %[[N]] :
func.func @what_was_boxed(%array: !fir.ref<!array>, %string: !string, %n: index)
    -> (!fir.ref<!array>, !fir.ref<!array>, !string, index) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %whole = fir.embox %array(%shape) : (!fir.ref<!array>, !fir.shape<1>) -> !fir.box<!array>
  %0 = fir.box_addr %whole : (!fir.box<!array>) -> !fir.ref<!array>
  // A section starts elsewhere.
  %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
  %section = fir.embox %array(%shape) [%slice] : (!fir.ref<!array>, !fir.shape<1>, !fir.slice<1>) -> !fir.box<!array>
  %1 = fir.box_addr %section : (!fir.box<!array>) -> !fir.ref<!array>
  %pair = fir.emboxchar %string, %n : (!string, index) -> !fir.boxchar<1>
  %2 = fir.box_addr %pair : (!fir.boxchar<1>) -> !string
  %3 = fir.boxchar_len %pair : (!fir.boxchar<1>) -> index
  return %0, %1, %2, %3 : !fir.ref<!array>, !fir.ref<!array>, !string, index
}
