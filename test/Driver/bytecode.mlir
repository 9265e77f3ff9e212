// RUN: gpuopt %s --emit-bytecode | gpuopt | FileCheck %s
// RUN: gpuopt %s --emit-bytecode --emit-bytecode-version=1 -o %t.mlirbc
// RUN: gpuopt-diff %s %t.mlirbc
// RUN: gpuopt-run %t.mlirbc | FileCheck %s --check-prefix=RESULT
// RUN: gpuopt-translate %t.mlirbc --emit=llvm | FileCheck %s --check-prefix=LLVM
// RUN: not gpuopt %s --emit-bytecode --emit-bytecode-version=7 2>&1 | FileCheck %s --check-prefix=VERSION
// RUN: not gpuopt %s --emit-bytecode --split-input-file=return 2>&1 | FileCheck %s --check-prefix=SPLIT
// DIFFERS: the bytes are not those that mlir-opt writes.

// CHECK: [[ANSWER:%.*]] = arith.constant 42 : i32
// CHECK: vector.print [[ANSWER]] : i32
// RESULT: 42
// LLVM: define void @main()
// VERSION: error: '--emit-bytecode-version' must be from 0 to 6
// SPLIT: error: bytecode holds one module
func.func @main() {
  %answer = arith.constant 42 : i32
  vector.print %answer : i32
  return
}
