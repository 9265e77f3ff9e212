// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constants_are_gathered
// CHECK-SAME: (%[[X:.*]]: i32)
// CHECK: %[[R:.*]] = arith.subi %c13_i32, %[[X]] overflow<nsw>
// CHECK: return %[[R]]
func.func @constants_are_gathered(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %0 = arith.subi %x, %c3 overflow<nsw, nuw> : i32
  %1 = arith.subi %c10, %0 overflow<nsw> : i32
  return %1 : i32
}

// CHECK-LABEL: @integers_wrap_and_division_by_zero_stays
// CHECK: %[[Q:.*]] = arith.divsi %c100_i8, %c0_i8
// CHECK: return %c-56_i8, %[[Q]]
func.func @integers_wrap_and_division_by_zero_stays() -> (i8, i8) {
  %c0 = arith.constant 0 : i8
  %c100 = arith.constant 100 : i8
  %0 = arith.addi %c100, %c100 : i8
  %1 = arith.divsi %c100, %c0 : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @floats_round_to_even_in_their_own_format
// CHECK: arith.constant dense<[2.048000e+03, 2.052000e+03]> : vector<2xf16>
func.func @floats_round_to_even_in_their_own_format() -> vector<2xf16> {
  %a = arith.constant dense<2048.0> : vector<2xf16>
  %b = arith.constant dense<[1.0, 3.0]> : vector<2xf16>
  %0 = arith.addf %a, %b : vector<2xf16>
  return %0 : vector<2xf16>
}

// CHECK-LABEL: @poison_spreads
// CHECK-NEXT: %[[P:.*]] = ub.poison : f32
// CHECK-NEXT: return %[[P]]
func.func @poison_spreads(%x: f32) -> f32 {
  %p = ub.poison : f32
  %0 = arith.mulf %x, %p : f32
  %1 = math.sqrt %0 : f32
  return %1 : f32
}

// CHECK-LABEL: @index_folds_only_what_32_bits_agree_with
// CHECK: %[[Q:.*]] = index.divu %idx4294967296, %idx2
// CHECK: return %idx4294967298, %[[Q]]
func.func @index_folds_only_what_32_bits_agree_with() -> (index, index) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %0 = index.add %big, %two
  %1 = index.divu %big, %two
  return %0, %1 : index, index
}

// CHECK-LABEL: @converted_integer_is_compared_as_one
// CHECK: arith.cmpi sle, %{{.*}}, %c2_i16
func.func @converted_integer_is_compared_as_one(%x: i16) -> i1 {
  %limit = arith.constant 2.5 : f32
  %0 = arith.sitofp %x : i16 to f32
  %1 = arith.cmpf olt, %0, %limit : f32
  return %1 : i1
}
