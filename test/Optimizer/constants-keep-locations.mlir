// RUN: gpuopt %s -canonicalize --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// A hoisted constant keeps its location unless it leaves its block or stands for several.
// CHECK-DAG: arith.constant 1 : i32 loc("moved")
// CHECK-DAG: arith.constant 2 : i32 loc(unknown)
// CHECK-DAG: arith.constant 3 : i32 loc(unknown)
func.func @hoist(%m: memref<i32>, %x: i32, %go: i1) {
  memref.store %x, %m[] : memref<i32>
  %one = arith.constant 1 : i32 loc("moved")
  memref.store %one, %m[] : memref<i32>
  %two = arith.constant 2 : i32 loc("twin")
  memref.store %two, %m[] : memref<i32>
  %twin = arith.constant 2 : i32 loc("other twin")
  memref.store %twin, %m[] : memref<i32>
  scf.if %go {
    %three = arith.constant 3 : i32 loc("nested")
    memref.store %three, %m[] : memref<i32>
  }
  return
}
