// RUN: gpuopt %s -cse -canonicalize --mlir-print-ir-before=cse --mlir-print-ir-after-all -o /dev/null 2>&1 | FileCheck %s
// RUN: gpuopt %s -cse -canonicalize --mlir-print-ir-after-change -o /dev/null 2>&1 | FileCheck %s --check-prefix=CHANGE
// RUN: gpuopt %s -cse -canonicalize --print-ir-diff -o /dev/null 2>&1 | FileCheck %s --check-prefix=DIFF
// RUN: gpuopt %s -cse -gpu-async-region --dump-pass-pipeline --mlir-timing -o /dev/null 2>&1 | FileCheck %s --check-prefix=TIME

// CHECK: // -----// IR Dump Before CSE (cse) //----- //
// CHECK: // -----// IR Dump After CSE (cse) //----- //
// CHECK: arith.addi
// CHECK: // -----// IR Dump After Canonicalizer (canonicalize) //----- //
// CHECK-NOT: arith.addi

// CHANGE-NOT: CSE
// CHANGE: IR Dump After Canonicalizer

// DIFF-NOT: CSE
// DIFF: IR Diff After Canonicalizer
// DIFF-NEXT: @@ @f @@
// DIFF: - %{{.*}} = arith.addi
// DIFF: + return %arg0

// TIME: Pass Manager with 2 passes:
// TIME-NEXT: builtin.module(
// TIME-NEXT: cse,
// TIME-NEXT: func.func(
// TIME: Execution time report
// TIME: %) Parser
// TIME-NEXT: %) CSE
// TIME: (100.0%) Total
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}
