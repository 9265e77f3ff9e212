// RUN: gpuopt %s -transform-preload-library=transform-library-paths=%S/Inputs/cse-everywhere.mlir \
// RUN:   -transform-interpreter=entry-point=tidy -transform-drop-schedule | FileCheck %s
// DIFFERS: mlir-opt has no -transform-drop-schedule.

// CHECK-NOT: transform
// CHECK-LABEL: @twice(
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli
// CHECK-NEXT: return %[[SQUARE]], %[[SQUARE]]
// CHECK-NOT: transform
func.func @twice(%x: i32) -> (i32, i32) {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  return %0, %1 : i32, i32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @unused(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
