// RUN: gpuopt %s --load-plugin %examples/plugins/strength_reduce.py -strength-reduce | FileCheck %s

// CHECK-LABEL: @scale
// CHECK-SAME: (%[[X:.*]]: i32)
// CHECK-DAG: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK-DAG: %[[SIX:.*]] = arith.constant 6 : i32
// CHECK: %[[SHIFTED:.*]] = arith.shli %[[X]], %[[THREE]]
// CHECK: arith.muli %[[SHIFTED]], %[[SIX]]
func.func @scale(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %c6 = arith.constant 6 : i32
  %0 = arith.muli %c8, %x : i32
  %1 = arith.muli %0, %c6 : i32
  %2 = arith.xori %1, %0 : i32
  return %2 : i32
}
