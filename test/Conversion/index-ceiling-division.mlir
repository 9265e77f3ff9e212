// RUN: gpuopt %s -convert-index-to-llvm | FileCheck %s
// DIFFERS: mlir-opt negates the dividend, which gives the wrong sign for the least integer.

// CHECK-LABEL: @round_up
// CHECK-DAG: %[[N:.*]] = builtin.unrealized_conversion_cast %arg0
// CHECK-DAG: %[[M:.*]] = builtin.unrealized_conversion_cast %arg1
// CHECK: %[[ONE:.*]] = llvm.mlir.constant(1 : i64)
// CHECK: %[[QUOTIENT:.*]] = llvm.sdiv %[[N]], %[[M]]
// CHECK: %[[PRODUCT:.*]] = llvm.mul %[[QUOTIENT]], %[[M]]
// CHECK: %[[INEXACT:.*]] = llvm.icmp "ne" %[[N]], %[[PRODUCT]]
// CHECK: %[[SAME_SIGN:.*]] = llvm.icmp "eq"
// CHECK: %[[STEP:.*]] = llvm.and %[[INEXACT]], %[[SAME_SIGN]]
// CHECK: %[[NEXT:.*]] = llvm.add %[[QUOTIENT]], %[[ONE]]
// CHECK: llvm.select %[[STEP]], %[[NEXT]], %[[QUOTIENT]]
func.func @round_up(%n: index, %m: index) -> index {
  %0 = index.ceildivs %n, %m
  return %0 : index
}
