// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constants_gather(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[C10:.*]] = arith.constant 10 : i32
// CHECK-NEXT: %[[CM3:.*]] = arith.constant -3 : i32
// CHECK-NEXT: %[[C7:.*]] = arith.constant 7 : i32
// CHECK-NEXT: %[[SUBI:.*]] = arith.subi %[[X]], %[[C7]] : i32
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[X]], %[[CM3]] : i32
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[X]], %[[C10]] : i32
// CHECK-NEXT: return %[[SUBI]], %[[ADDI]], %[[MULI]]
func.func @constants_gather(%x: i32) -> (i32, i32, i32) {
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %0 = arith.subi %x, %two : i32
  %1 = arith.subi %0, %five : i32
  %2 = arith.addi %x, %two : i32
  %3 = arith.subi %2, %five : i32
  %4 = arith.muli %x, %two : i32
  %5 = arith.muli %4, %five : i32
  return %1, %3, %5 : i32, i32, i32
}

// CHECK-LABEL: @negations(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]: {{[^%]*}}, %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : i32
// CHECK-NEXT: %[[SUBI:.*]] = arith.subi %[[X]], %[[Y]] : i32
// CHECK-NEXT: %[[SUBI_2:.*]] = arith.subi %[[C0]], %[[Y]] : i32
// CHECK-NEXT: %[[DIVF:.*]] = arith.divf %[[A]], %[[B]] : f32
// CHECK-NEXT: return %[[SUBI]], %[[SUBI_2]], %[[DIVF]]
func.func @negations(%x: i32, %y: i32, %a: f32, %b: f32) -> (i32, i32, f32) {
  %minus = arith.constant -1 : i32
  %0 = arith.muli %y, %minus : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.subi %x, %y : i32
  %3 = arith.subi %2, %x : i32
  %4 = arith.negf %a : f32
  %5 = arith.negf %b : f32
  %6 = arith.divf %4, %5 : f32
  return %1, %3, %6 : i32, i32, f32
}

// CHECK-LABEL: @unused_high_part(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[X]], %[[Y]] : i32
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[X]], %[[Y]] : i32
// CHECK-NEXT: return %[[ADDI]], %[[MULI]]
func.func @unused_high_part(%x: i32, %y: i32) -> (i32, i32) {
  %sum, %carry = arith.addui_extended %x, %y : i32, i1
  %low, %high = arith.mului_extended %x, %y : i32
  return %sum, %low : i32, i32
}

// CHECK-LABEL: @wide_product_with_one(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : i32
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[X]], %[[C0]] : i32
// CHECK-NEXT: %[[EXTSI:.*]] = arith.extsi %[[CMPI]] : i1 to i32
// CHECK-NEXT: return %[[X]], %[[EXTSI]], %[[X]], %[[C0]]
func.func @wide_product_with_one(%x: i32) -> (i32, i32, i32, i32) {
  %one = arith.constant 1 : i32
  %low, %high = arith.mulsi_extended %x, %one : i32
  %ulow, %uhigh = arith.mului_extended %x, %one : i32
  return %low, %high, %ulow, %uhigh : i32, i32, i32, i32
}

// CHECK-LABEL: @wide_constants(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[C56:.*]] = arith.constant 56 : i8
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: %[[C16:.*]] = arith.constant 16 : i8
// CHECK-NEXT: %[[C39:.*]] = arith.constant 39 : i8
// CHECK-NEXT: %[[C95:.*]] = arith.constant 95 : i8
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : i8
// CHECK-NEXT: return %[[C56]], %[[TRUE]], %[[C16]], %[[C39]], %[[C16]], %[[C95]], %[[X]], %[[FALSE]], %[[C0]]
func.func @wide_constants(%x: i8) -> (i8, i1, i8, i8, i8, i8, i8, i1, i8) {
  %zero = arith.constant 0 : i8
  %a = arith.constant -100 : i8
  %sum, %carry = arith.addui_extended %a, %a : i8, i1
  %low, %high = arith.mulsi_extended %a, %a : i8
  %ulow, %uhigh = arith.mului_extended %a, %a : i8
  %same, %none = arith.addui_extended %x, %zero : i8, i1
  %nothing:2 = arith.mulsi_extended %x, %zero : i8
  return %sum, %carry, %low, %high, %ulow, %uhigh, %same, %none, %nothing#1 : i8, i1, i8, i8, i8, i8, i8, i1, i8
}

// CHECK-LABEL: @select_twice(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]: {{[^%]*}}, %[[Z:[^:]*]]:
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[C]], %[[X]], %[[Z]] : i32
// CHECK-NEXT: %[[SELECT_2:.*]] = arith.select %[[C]], %[[Y]], %[[X]] : i32
// CHECK-NEXT: return %[[SELECT]], %[[SELECT_2]]
func.func @select_twice(%c: i1, %x: i32, %y: i32, %z: i32) -> (i32, i32) {
  %0 = arith.select %c, %y, %z : i32
  %1 = arith.select %c, %x, %0 : i32
  %2 = arith.select %c, %0, %x : i32
  return %1, %2 : i32, i32
}

// CHECK-LABEL: @select_zero_or_one(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi sge, %[[X]], %[[Y]] : i32
// CHECK-NEXT: %[[EXTUI:.*]] = arith.extui %[[CMPI]] : i1 to i32
// CHECK-NEXT: return %[[EXTUI]]
func.func @select_zero_or_one(%x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %below = arith.cmpi slt, %x, %y : i32
  %0 = arith.select %below, %zero, %one : i32
  return %0 : i32
}

// CHECK-LABEL: @extensions(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[XORI:.*]] = arith.xori %[[A]], %[[B]] : i8
// CHECK-NEXT: %[[EXTUI:.*]] = arith.extui %[[XORI]] : i8 to i32
// CHECK-NEXT: %[[EXTUI_2:.*]] = arith.extui %[[A]] : i8 to i64
// CHECK-NEXT: %[[EXTUI_3:.*]] = arith.extui %[[B]] : i8 to i16
// CHECK-NEXT: return %[[EXTUI]], %[[EXTUI_2]], %[[EXTUI_3]]
func.func @extensions(%a: i8, %b: i8) -> (i32, i64, i16) {
  %0 = arith.extui %a : i8 to i32
  %1 = arith.extui %b : i8 to i32
  %2 = arith.xori %0, %1 : i32
  %3 = arith.extsi %0 : i32 to i64
  %4 = arith.trunci %1 : i32 to i16
  return %2, %3, %4 : i32, i64, i16
}

// CHECK-LABEL: @high_half(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[C32:.*]] = arith.constant 32 : i64
// CHECK-NEXT: %[[SHRUI:.*]] = arith.shrui %[[X]], %[[C32]] : i64
// CHECK-NEXT: %[[TRUNCI:.*]] = arith.trunci %[[SHRUI]] : i64 to i32
// CHECK-NEXT: return %[[TRUNCI]]
func.func @high_half(%x: i64) -> i32 {
  %half = arith.constant 32 : i64
  %0 = arith.shrsi %x, %half : i64
  %1 = arith.trunci %0 : i64 to i32
  return %1 : i32
}

// CHECK-LABEL: @one_rounding(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[SITOFP:.*]] = arith.sitofp %[[X]] : i32 to f32
// CHECK-NEXT: return %[[SITOFP]]
func.func @one_rounding(%x: i32) -> f32 {
  %0 = arith.sitofp %x : i32 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

// CHECK-LABEL: @integer_against_float(
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: return %[[FALSE]], %[[TRUE]], %[[TRUE]]
func.func @integer_against_float(%x: i8) -> (i1, i1, i1) {
  %half = arith.constant 2.5 : f32
  %large = arith.constant 300.0 : f32
  %0 = arith.sitofp %x : i8 to f32
  %1 = arith.cmpf oeq, %0, %half : f32
  %2 = arith.cmpf olt, %0, %large : f32
  %3 = arith.cmpf ord, %0, %half : f32
  return %1, %2, %3 : i1, i1, i1
}

// CHECK-LABEL: @rounding_could_decide(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[CST:.*]] = arith.constant 0x4B800000 : f32
// CHECK-NEXT: %[[SITOFP:.*]] = arith.sitofp %[[X]] : i32 to f32
// CHECK-NEXT: %[[CMPF:.*]] = arith.cmpf oeq, %[[SITOFP]], %[[CST]] : f32
// CHECK-NEXT: return %[[CMPF]]
func.func @rounding_could_decide(%x: i32) -> i1 {
  %limit = arith.constant 16777216.0 : f32
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.cmpf oeq, %0, %limit : f32
  return %1 : i1
}
