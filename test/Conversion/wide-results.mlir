// RUN: gpuopt %s -convert-arith-to-llvm | FileCheck %s

// CHECK-LABEL: @carry(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[OVERFLOW:.*]] = "llvm.intr.uadd.with.overflow"(%[[A]], %[[B]]) : (i32, i32) -> !llvm.struct<(i32, i1)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[OVERFLOW]][0] : !llvm.struct<(i32, i1)>
// CHECK-NEXT: %[[EXTRACTVALUE_2:.*]] = llvm.extractvalue %[[OVERFLOW]][1] : !llvm.struct<(i32, i1)>
// CHECK-NEXT: return %[[EXTRACTVALUE]], %[[EXTRACTVALUE_2]]
func.func @carry(%a: i32, %b: i32) -> (i32, i1) {
  %sum, %carry = arith.addui_extended %a, %b : i32, i1
  return %sum, %carry : i32, i1
}

// CHECK-LABEL: @signed_halves(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[SEXT:.*]] = llvm.sext %[[A]] : i32 to i64
// CHECK-NEXT: %[[SEXT_2:.*]] = llvm.sext %[[B]] : i32 to i64
// CHECK-NEXT: %[[MUL:.*]] = llvm.mul %[[SEXT]], %[[SEXT_2]] : i64
// CHECK-NEXT: %[[TRUNC:.*]] = llvm.trunc %[[MUL]] : i64 to i32
// CHECK-NEXT: %[[C32:.*]] = llvm.mlir.constant(32 : i64) : i64
// CHECK-NEXT: %[[LSHR:.*]] = llvm.lshr %[[MUL]], %[[C32]] : i64
// CHECK-NEXT: %[[TRUNC_2:.*]] = llvm.trunc %[[LSHR]] : i64 to i32
// CHECK-NEXT: return %[[TRUNC]], %[[TRUNC_2]]
func.func @signed_halves(%a: i32, %b: i32) -> (i32, i32) {
  %low, %high = arith.mulsi_extended %a, %b : i32
  return %low, %high : i32, i32
}

// CHECK-LABEL: @unsigned_halves(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[ZEXT:.*]] = llvm.zext %[[A]] : vector<2xi8> to vector<2xi16>
// CHECK-NEXT: %[[ZEXT_2:.*]] = llvm.zext %[[B]] : vector<2xi8> to vector<2xi16>
// CHECK-NEXT: %[[MUL:.*]] = llvm.mul %[[ZEXT]], %[[ZEXT_2]] : vector<2xi16>
// CHECK-NEXT: %[[TRUNC:.*]] = llvm.trunc %[[MUL]] : vector<2xi16> to vector<2xi8>
// CHECK-NEXT: %[[CST:.*]] = llvm.mlir.constant(dense<8> : vector<2xi16>) : vector<2xi16>
// CHECK-NEXT: %[[LSHR:.*]] = llvm.lshr %[[MUL]], %[[CST]] : vector<2xi16>
// CHECK-NEXT: %[[TRUNC_2:.*]] = llvm.trunc %[[LSHR]] : vector<2xi16> to vector<2xi8>
// CHECK-NEXT: return %[[TRUNC]], %[[TRUNC_2]]
func.func @unsigned_halves(%a: vector<2xi8>, %b: vector<2xi8>) -> (vector<2xi8>, vector<2xi8>) {
  %low, %high = arith.mului_extended %a, %b : vector<2xi8>
  return %low, %high : vector<2xi8>, vector<2xi8>
}
