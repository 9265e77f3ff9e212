// DIFFERS: mlir-opt has these.
// RUN: not gpuopt %s -sparsifier=vl=4 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: not gpuopt %s --pass-pipeline='builtin.module(convert-xevm-to-llvm)' 2>&1 | FileCheck %s --check-prefix=NESTED
// RUN: not gpuopt %s -convert-xevm-to-lvm 2>&1 | FileCheck %s --check-prefix=SLIP
// RUN: not gpuopt %s --mlir-print-debug-counter 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: not gpuopt %s -gpu-lower-to-metal-pipeline 2>&1 | FileCheck %s --check-prefix=OTHER

// PASS: error: '--sparsifier' is an mlir-opt pass that gpuopt lacks; see
// NESTED: error: 'convert-xevm-to-llvm' does not refer to a registered pass or pass pipeline: it is an mlir-opt pass that gpuopt lacks
// SLIP: did you mean '--convert-xevm-to-llvm', an mlir-opt pass that gpuopt lacks?
// OTHER: error: unknown flag or pass '--gpu-lower-to-metal-pipeline'; see --help
// FLAG: error: '--mlir-print-debug-counter' is an mlir-opt flag that gpuopt lacks
