// RUN: gpuopt %s --load-plugin %examples/plugins/toy_dialect.py -inline -loop-invariant-code-motion -mem2reg -sccp \
// RUN:   -int-range-optimizations | FileCheck %s

// CHECK-NOT: @mix
func.func private @mix(%x: i32, %cell: !toy.cell) -> i32 {
  %parity = toy.parity %x
  %old = toy.get %cell
  %sum = arith.addi %parity, %old : i32
  return %sum : i32
}

// CHECK-LABEL: @inlined_and_hoisted
// CHECK-NEXT: %[[PARITY:.*]] = toy.parity %arg0
// CHECK-NEXT: toy.repeat
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %[[OLD:.*]] = toy.get %arg2
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[PARITY]], %[[OLD]]
// CHECK-NEXT: toy.put %[[SUM]] in %arg2
func.func @inlined_and_hoisted(%x: i32, %n: i32, %cell: !toy.cell) {
  toy.repeat %n () : () -> () {
  ^bb0(%turn: i32):
    %new = toy.call @mix(%x, %cell) : (i32, !toy.cell) -> i32
    toy.put %new in %cell
    toy.next
  }
  return
}

// CHECK-LABEL: @constant_through_a_cell_and_a_loop
// CHECK: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NOT: toy.cell
// CHECK: return %[[ONE]]
func.func @constant_through_a_cell_and_a_loop(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %cell = toy.cell
  toy.put %one in %cell
  %start = toy.get %cell
  %last = toy.repeat %n (%start) : (i32) -> i32 {
  ^bb0(%turn: i32, %carried: i32):
    %parity = toy.parity %carried
    toy.next %parity : i32
  }
  return %last : i32
}

// CHECK-LABEL: @ranges
// CHECK: %[[TRUE:.*]] = arith.constant true
// CHECK: vector.print %[[TRUE]]
func.func @ranges(%x: i32) {
  %four = arith.constant 4 : i32
  toy.repeat %four () : () -> () {
  ^bb0(%turn: i32):
    %parity = toy.parity %x
    %sum = arith.addi %turn, %parity : i32
    %small = arith.cmpi sle, %sum, %four : i32
    vector.print %small : i1
    toy.next
  }
  return
}
