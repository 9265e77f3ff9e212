// RUN: gpuopt %s -convert-index-to-llvm -convert-math-to-llvm -convert-func-to-llvm -reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @enough_groups(
// CHECK-SAME: %[[N:[^:]*]]: {{[^%]*}}, %[[SIZE:[^:]*]]:
// CHECK-NEXT: %[[C8:.*]] = llvm.mlir.constant(8 : i64) : i64
// CHECK-NEXT: %[[C0:.*]] = llvm.mlir.constant(0 : i64) : i64
// CHECK-NEXT: %[[C1:.*]] = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %[[SUB:.*]] = llvm.sub %[[N]], %[[C1]] : i64
// CHECK-NEXT: %[[UDIV:.*]] = llvm.udiv %[[SUB]], %[[SIZE]] : i64
// CHECK-NEXT: %[[ADD:.*]] = llvm.add %[[UDIV]], %[[C1]] : i64
// CHECK-NEXT: %[[ICMP:.*]] = llvm.icmp "eq" %[[N]], %[[C0]] : i64
// CHECK-NEXT: %[[SELECT:.*]] = llvm.select %[[ICMP]], %[[C0]], %[[ADD]] : i1, i64
// CHECK-NEXT: %[[ICMP_2:.*]] = llvm.icmp "ule" %[[SELECT]], %[[C8]] : i64
// CHECK-NEXT: llvm.return %[[ICMP_2]]
func.func @enough_groups(%n: index, %size: index) -> i1 {
  %limit = index.constant 8
  %0 = index.ceildivu %n, %size
  %1 = index.cmp ule(%0, %limit)
  return %1 : i1
}

// CHECK-LABEL: @defined_for_zero_and_the_least(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[CTLZ:.*]] = "llvm.intr.ctlz"(%[[X]]) <{is_zero_poison = false}> : (i32) -> i32
// CHECK-NEXT: %[[ABS:.*]] = "llvm.intr.abs"(%[[CTLZ]]) <{is_int_min_poison = false}> : (i32) -> i32
// CHECK-NEXT: llvm.return %[[ABS]]
func.func @defined_for_zero_and_the_least(%x: i32) -> i32 {
  %0 = math.ctlz %x : i32
  %1 = math.absi %0 : i32
  return %1 : i32
}

// CHECK-LABEL: @beside_one(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[CST:.*]] = llvm.mlir.constant(1.000000e+00 : f32) : f32
// CHECK-NEXT: %[[EXP:.*]] = llvm.intr.exp(%[[X]]) : (f32) -> f32
// CHECK-NEXT: %[[FSUB:.*]] = llvm.fsub %[[EXP]], %[[CST]] : f32
// CHECK-NEXT: %[[CST_2:.*]] = llvm.mlir.constant(1.000000e+00 : f32) : f32
// CHECK-NEXT: %[[FADD:.*]] = llvm.fadd %[[CST_2]], %[[FSUB]] : f32
// CHECK-NEXT: %[[LOG:.*]] = llvm.intr.log(%[[FADD]]) : (f32) -> f32
// CHECK-NEXT: llvm.return %[[LOG]]
func.func @beside_one(%x: f32) -> f32 {
  %0 = math.expm1 %x : f32
  %1 = math.log1p %0 : f32
  return %1 : f32
}

// CHECK-LABEL: @cosine_of_the_pair(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: %[[SINCOS:.*]] = llvm.intr.sincos(%[[X]]) : (f32) -> !llvm.struct<(f32, f32)>
// CHECK-NEXT: llvm.extractvalue %[[SINCOS]][0] : !llvm.struct<(f32, f32)>
// CHECK-NEXT: %[[EXTRACTVALUE:.*]] = llvm.extractvalue %[[SINCOS]][1] : !llvm.struct<(f32, f32)>
// CHECK-NEXT: %[[POWI:.*]] = llvm.intr.powi(%[[EXTRACTVALUE]], %[[N]]) : (f32, i32) -> f32
// CHECK-NEXT: llvm.return %[[POWI]]
func.func @cosine_of_the_pair(%x: f32, %n: i32) -> f32 {
  %sin, %cos = math.sincos %x : f32
  %0 = math.fpowi %cos, %n : f32, i32
  return %0 : f32
}
