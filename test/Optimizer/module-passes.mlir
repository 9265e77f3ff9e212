// RUN: gpuopt %s -duplicate-function-elimination -symbol-privatize=exclude=main -topological-sort -strip-debuginfo \
// RUN:   -composite-fixed-point-pass=pipeline=cse --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: gpuopt %s -print-ir=label=first -print-op-stats -print-op-stats=json -view-op-graph=print-control-flow-edges \
// RUN:   2>&1 >/dev/null | FileCheck %s --check-prefix=REPORT

// CHECK: func.func private @first
// CHECK-NOT: @second
func.func @first(%x: i32) -> i32 {
  return %x : i32
}
func.func @second(%y: i32) -> i32 {
  return %y : i32
}

// CHECK: func.func @main(%arg0: i32 loc(unknown))
// CHECK-NEXT: call @first(%arg0) : (i32) -> i32 loc(unknown)
// CHECK-NEXT: return
func.func @main(%x: i32) {
  %r = call @second(%x) : (i32) -> i32
  %dead = arith.addi %r, %r : i32
  %dies_next = arith.muli %dead, %dead : i32
  return
}

// CHECK: %[[ONE:.*]] = arith.constant 1
// CHECK-NEXT: vector.print %[[ONE]]
vector.print %one : i32
%one = arith.constant 1 : i32

// REPORT: // -----// IR Dump first //----- //
// REPORT: Operations encountered:
// REPORT: func.return , 3
// REPORT: "func.func" : 3,
// REPORT: digraph G {
// REPORT: [[CALL:v[0-9]+]] [fillcolor = {{.*}}|func.call\l\lcallee: @second\l|{<res_0> %0 i32}}"
// REPORT: [[CALL]] -> [[ADD:v[0-9]+]][style = dashed];
// REPORT: [[CALL]]:res_0:s -> [[ADD]]:arg_0:n[style = solid];
