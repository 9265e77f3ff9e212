// DIFFERS: the stack is Python's.
// RUN: not gpuopt %s --mlir-print-op-on-diagnostic 2>&1 | FileCheck %s --check-prefix=OP
// RUN: not gpuopt %s --mlir-print-stacktrace-on-diagnostic 2>&1 | FileCheck %s --check-prefix=STACK

// OP: note: see current operation: %0 = "arith.addi"() <{overflowFlags = #arith.overflow<none>}> : () -> i32
// STACK: note: diagnostic emitted with trace:
// STACK: verifier.py
%0 = "arith.addi"() : () -> i32
