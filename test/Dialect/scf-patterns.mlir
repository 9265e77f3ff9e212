// RUN: gpuopt %s -canonicalize | FileCheck %s

func.func private @work(i32) -> i32
func.func private @test(i1)
func.func private @visit(index, index)

// CHECK-LABEL: @region_of_one_block(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: %[[EXECUTE_REGION:[^ ]*]] = scf.execute_region -> i32 no_inline {
// CHECK-NEXT: %[[WORK_2:.*]] = func.call @work(%[[WORK]]) : (i32) -> i32
// CHECK-NEXT: scf.yield %[[WORK_2]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[EXECUTE_REGION]]
func.func @region_of_one_block(%x: i32) -> i32 {
  %0 = scf.execute_region -> i32 {
    %1 = func.call @work(%x) : (i32) -> i32
    scf.yield %1 : i32
  }
  %2 = scf.execute_region -> i32 no_inline {
    %3 = func.call @work(%0) : (i32) -> i32
    scf.yield %3 : i32
  }
  return %2 : i32
}

// CHECK-LABEL: @region_of_several_blocks(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: cf.cond_br %[[C]], ^bb1, ^bb2(%[[X]] : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: cf.br ^bb2(%[[WORK]] : i32)
// CHECK-NEXT: ^bb2(%[[ARG:[^ ]*]]: i32):
// CHECK-NEXT: return %[[ARG]]
func.func @region_of_several_blocks(%c: i1, %x: i32) -> i32 {
  %0 = scf.execute_region -> i32 {
    cf.cond_br %c, ^busy, ^idle
  ^busy:
    %1 = func.call @work(%x) : (i32) -> i32
    scf.yield %1 : i32
  ^idle:
    scf.yield %x : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @known_case(
// CHECK-SAME: %[[X:[^:]*]]:
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: return %[[WORK]]
func.func @known_case(%x: i32, %y: i32) -> i32 {
  %two = arith.constant 2 : index
  %0 = scf.index_switch %two -> i32
  case 2 {
    %1 = func.call @work(%x) : (i32) -> i32
    scf.yield %1 : i32
  }
  default {
    scf.yield %y : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @ifs_in_a_row(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: scf.if %[[C]] {
// CHECK-NEXT: %[[WORK:.*]] = func.call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: func.call @work(%[[WORK]]) : (i32) -> i32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @ifs_in_a_row(%c: i1, %x: i32) {
  %0 = scf.if %c -> i32 {
    %1 = func.call @work(%x) : (i32) -> i32
    scf.yield %1 : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %c {
    %2 = func.call @work(%0) : (i32) -> i32
  }
  return
}

// CHECK-LABEL: @nested_ifs(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[D:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[ANDI:.*]] = arith.andi %[[C]], %[[D]] : i1
// CHECK-NEXT: %[[SELECT:.*]] = arith.select %[[C]], %[[X]], %[[Y]] : i32
// CHECK-NEXT: %[[IF:[^ ]*]] = scf.if %[[ANDI]] -> (i32) {
// CHECK-NEXT: %[[WORK:.*]] = func.call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: scf.yield %[[WORK]]
// CHECK-NEXT: } else {
// CHECK-NEXT: scf.yield %[[Y]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[IF]], %[[SELECT]]
func.func @nested_ifs(%c: i1, %d: i1, %x: i32, %y: i32) -> (i32, i32) {
  %0:2 = scf.if %c -> (i32, i32) {
    %1 = scf.if %d -> i32 {
      %2 = func.call @work(%x) : (i32) -> i32
      scf.yield %2 : i32
    } else {
      scf.yield %y : i32
    }
    scf.yield %1, %x : i32, i32
  } else {
    scf.yield %y, %y : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @condition_in_its_branches(
// CHECK-SAME: %[[C:[^:]*]]:
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: scf.if %[[C]] {
// CHECK-NEXT: func.call @test(%[[TRUE]]) : (i1) -> ()
// CHECK-NEXT: } else {
// CHECK-NEXT: func.call @test(%[[FALSE]]) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @condition_in_its_branches(%c: i1) {
  scf.if %c {
    func.call @test(%c) : (i1) -> ()
  } else {
    func.call @test(%c) : (i1) -> ()
  }
  return
}

// CHECK-LABEL: @empty_else(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[D:[^:]*]]:
// CHECK-NEXT: scf.if %[[C]] {
// CHECK-NEXT: func.call @test(%[[D]]) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @empty_else(%c: i1, %d: i1) {
  scf.if %c {
    func.call @test(%d) : (i1) -> ()
  } else {
  }
  return
}

// CHECK-LABEL: @yields_its_condition(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[D:[^:]*]]:
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: %[[XORI:.*]] = arith.xori %[[C]], %[[TRUE]] : i1
// CHECK-NEXT: scf.if %[[C]] {
// CHECK-NEXT: func.call @test(%[[D]]) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return %[[C]], %[[XORI]], %[[D]]
func.func @yields_its_condition(%c: i1, %d: i1) -> (i1, i1, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %0:3 = scf.if %c -> (i1, i1, i1) {
    func.call @test(%d) : (i1) -> ()
    scf.yield %true, %false, %d : i1, i1, i1
  } else {
    scf.yield %false, %true, %d : i1, i1, i1
  }
  return %0#0, %0#1, %0#2 : i1, i1, i1
}

// CHECK-LABEL: @negated_condition(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: scf.if %[[C]] {
// CHECK-NEXT: %[[WORK:.*]] = func.call @work(%[[Y]]) : (i32) -> i32
// CHECK-NEXT: } else {
// CHECK-NEXT: func.call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @negated_condition(%c: i1, %x: i32, %y: i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    %0 = func.call @work(%x) : (i32) -> i32
  } else {
    %1 = func.call @work(%y) : (i32) -> i32
  }
  return
}

// CHECK-LABEL: @loops_that_never_run(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: return %[[X]]
func.func @loops_that_never_run(%n: index, %x: i32) -> i32 {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %0 = scf.for %i = %two to %one step %one iter_args(%a = %x) -> i32 {
    %1 = func.call @work(%a) : (i32) -> i32
    scf.yield %1 : i32
  }
  scf.parallel (%i) = (%n) to (%n) step (%one) {
    func.call @visit(%i, %i) : (index, index) -> ()
  }
  scf.forall (%i, %j) in (0, %n) {
    func.call @visit(%i, %j) : (index, index) -> ()
  }
  return %0 : i32
}

// CHECK-LABEL: @dimensions_of_one_trip(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: scf.parallel (%[[ARG:[^ ]*]]) = (%[[C1]]) to (%[[N]]) step (%[[C1]]) {
// CHECK-NEXT: func.call @visit(%[[C1]], %[[ARG]]) : (index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: scf.forall (%[[ARG_2:[^ ]*]]) in (%[[N]]) {
// CHECK-NEXT: func.call @visit(%[[C0]], %[[ARG_2]]) : (index, index) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @dimensions_of_one_trip(%n: index) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  scf.parallel (%i, %j) = (%one, %one) to (%two, %n) step (%one, %one) {
    func.call @visit(%i, %j) : (index, index) -> ()
  }
  scf.forall (%i, %j) in (1, %n) {
    func.call @visit(%i, %j) : (index, index) -> ()
  }
  return
}

// CHECK-LABEL: @mapped_dimension_of_one_trip(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: scf.forall (%{{.*}}, %[[ARG:[^ ]*]]) in (1, %[[N]]) {
// CHECK-NEXT: func.call @visit(%[[C0]], %[[ARG]]) : (index, index) -> ()
// CHECK-NEXT: } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
// CHECK-NEXT: return
func.func @mapped_dimension_of_one_trip(%n: index) {
  scf.forall (%i, %j) in (1, %n) {
    func.call @visit(%i, %j) : (index, index) -> ()
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return
}

// CHECK-LABEL: @reduction_of_one_value(
// CHECK-SAME: %[[START:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[START]], %[[X]] : i32
// CHECK-NEXT: return %[[MULI]]
func.func @reduction_of_one_value(%start: i32, %x: i32) -> i32 {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %0 = scf.parallel (%i) = (%one) to (%two) step (%one) init (%start) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %1 = arith.muli %a, %b : i32
      scf.reduce.return %1 : i32
    }
  }
  return %0 : i32
}

// CHECK-LABEL: @while_knows_its_condition(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[LIMIT:[^:]*]]:
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: scf.while (%[[ARG:[^ ]*]] = %[[X]]) : (i32) -> i32 {
// CHECK-NEXT: %[[WORK:.*]] = func.call @work(%[[ARG]]) : (i32) -> i32
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[WORK]], %[[LIMIT]] : i32
// CHECK-NEXT: scf.condition(%[[CMPI]]) %[[WORK]] : i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%[[ARG_2:[^ ]*]]: i32):
// CHECK-NEXT: func.call @test(%[[TRUE]]) : (i1) -> ()
// CHECK-NEXT: func.call @test(%[[FALSE]]) : (i1) -> ()
// CHECK-NEXT: scf.yield %[[ARG_2]]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @while_knows_its_condition(%x: i32, %limit: i32) {
  %0:2 = scf.while (%a = %x) : (i32) -> (i32, i1) {
    %1 = func.call @work(%a) : (i32) -> i32
    %below = arith.cmpi slt, %1, %limit : i32
    scf.condition(%below) %1, %below : i32, i1
  } do {
  ^bb0(%b: i32, %held: i1):
    %reached = arith.cmpi sge, %b, %limit : i32
    func.call @test(%held) : (i1) -> ()
    func.call @test(%reached) : (i1) -> ()
    scf.yield %b : i32
  }
  return
}

// CHECK-LABEL: @while_passes_on_in_order(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: %[[WHILE:[^ ]*]]:2 = scf.while (%[[ARG:[^ ]*]] = %[[X]], %[[ARG_2:[^ ]*]] = %[[Y]]) : (i32, i32) -> (i32, i32) {
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[ARG]], %[[ARG_2]] : i32
// CHECK-NEXT: scf.condition(%[[CMPI]]) %[[ARG]], %[[ARG_2]] : i32, i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%[[ARG_3:[^ ]*]]: i32, %[[ARG_4:[^ ]*]]: i32):
// CHECK-NEXT: %[[WORK:.*]] = func.call @work(%[[ARG_4]]) : (i32) -> i32
// CHECK-NEXT: %[[WORK_2:.*]] = func.call @work(%[[ARG_3]]) : (i32) -> i32
// CHECK-NEXT: scf.yield %[[WORK]], %[[WORK_2]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[WHILE]]#1, %[[WHILE]]#0
func.func @while_passes_on_in_order(%x: i32, %y: i32) -> (i32, i32) {
  %0:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %below = arith.cmpi slt, %a, %b : i32
    scf.condition(%below) %b, %a : i32, i32
  } do {
  ^bb0(%p: i32, %q: i32):
    %1 = func.call @work(%p) : (i32) -> i32
    %2 = func.call @work(%q) : (i32) -> i32
    scf.yield %1, %2 : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @work_only_if_the_loop_goes_on(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[LIMIT:[^:]*]]:
// CHECK-NEXT: %[[WHILE:[^ ]*]]:2 = scf.while (%[[ARG:[^ ]*]] = %[[X]]) : (i32) -> (i32, i32) {
// CHECK-NEXT: %[[WORK:.*]] = func.call @work(%[[ARG]]) : (i32) -> i32
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[WORK]], %[[LIMIT]] : i32
// CHECK-NEXT: scf.condition(%[[CMPI]]) %[[ARG]], %[[WORK]] : i32, i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%{{.*}}: i32, %[[ARG_2:[^ ]*]]: i32):
// CHECK-NEXT: %[[WORK_2:.*]] = func.call @work(%[[ARG_2]]) : (i32) -> i32
// CHECK-NEXT: scf.yield %[[WORK_2]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[WHILE]]#0
func.func @work_only_if_the_loop_goes_on(%x: i32, %limit: i32) -> i32 {
  %0 = scf.while (%a = %x) : (i32) -> i32 {
    %1 = func.call @work(%a) : (i32) -> i32
    %below = arith.cmpi slt, %1, %limit : i32
    %2 = scf.if %below -> i32 {
      %3 = func.call @work(%1) : (i32) -> i32
      scf.yield %3 : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%below) %2 : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %b : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @twin_carried_values(
// CHECK-SAME: %[[N:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[FOR:[^ ]*]] = scf.for %{{.*}} = %[[C1]] to %[[N]] step %[[C1]] iter_args(%[[ARG:[^ ]*]] = %[[X]]) -> (i32) {
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[ARG]], %[[ARG]] : i32
// CHECK-NEXT: scf.yield %[[MULI]]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[FOR]], %[[FOR]]
func.func @twin_carried_values(%n: index, %x: i32) -> (i32, i32) {
  %one = arith.constant 1 : index
  %0:2 = scf.for %i = %one to %n step %one iter_args(%a = %x, %b = %x) -> (i32, i32) {
    %1 = arith.muli %a, %b : i32
    scf.yield %1, %1 : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @true_assertion(
// CHECK-NEXT: return
func.func @true_assertion() {
  %true = arith.constant true
  cf.assert %true, "never said"
  return
}

// CHECK-LABEL: @branch_on_the_same_condition(
// CHECK-SAME: %[[C:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: cf.cond_br %[[C]], ^bb1, ^bb2(%[[X]] : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @test(%[[TRUE]]) : (i1) -> ()
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: cf.br ^bb2(%[[WORK]] : i32)
// CHECK-NEXT: ^bb2(%[[ARG:[^ ]*]]: i32):
// CHECK-NEXT: return %[[ARG]]
func.func @branch_on_the_same_condition(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^again, ^out(%x : i32)
^again:
  func.call @test(%c) : (i1) -> ()
  cf.cond_br %c, ^busy, ^out(%x : i32)
^busy:
  %0 = func.call @work(%x) : (i32) -> i32
  cf.br ^out(%0 : i32)
^out(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @unreachable_arm(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: return %[[X]]
func.func @unreachable_arm(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^never, ^out
^never:
  ub.unreachable
^out:
  return %x : i32
}

// CHECK-LABEL: @switch_through_empty_blocks(
// CHECK-SAME: %[[FLAG:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: cf.switch %[[FLAG]] : i32, [
// CHECK-NEXT: default: ^bb1(%[[FLAG]] : i32),
// CHECK-NEXT: 1: ^bb1(%[[X]] : i32),
// CHECK-NEXT: 2: ^bb1(%[[Y]] : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1(%[[ARG:[^ ]*]]: i32):
// CHECK-NEXT: return %[[ARG]]
func.func @switch_through_empty_blocks(%flag: i32, %x: i32, %y: i32) -> i32 {
  cf.switch %flag : i32, [default: ^out(%flag : i32), 1: ^left, 2: ^right]
^left:
  cf.br ^out(%x : i32)
^right:
  cf.br ^out(%y : i32)
^out(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @switch_on_the_same_flag(
// CHECK-SAME: %[[FLAG:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]: {{[^%]*}}, %[[Y:[^:]*]]:
// CHECK-NEXT: cf.switch %[[FLAG]] : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 1: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[X]]) : (i32) -> i32
// CHECK-NEXT: cf.br ^bb3(%[[WORK]] : i32)
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %[[WORK_2:.*]] = call @work(%[[Y]]) : (i32) -> i32
// CHECK-NEXT: cf.switch %[[FLAG]] : i32, [
// CHECK-NEXT: default: ^bb3(%[[Y]] : i32),
// CHECK-NEXT: 2: ^bb3(%[[WORK_2]] : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb3(%[[ARG:[^ ]*]]: i32):
// CHECK-NEXT: return %[[ARG]]
func.func @switch_on_the_same_flag(%flag: i32, %x: i32, %y: i32) -> i32 {
  cf.switch %flag : i32, [default: ^other, 1: ^one]
^one:
  %0 = func.call @work(%x) : (i32) -> i32
  cf.switch %flag : i32, [default: ^out(%x : i32), 1: ^out(%0 : i32)]
^other:
  %1 = func.call @work(%y) : (i32) -> i32
  cf.switch %flag : i32, [default: ^out(%y : i32), 1: ^out(%x : i32), 2: ^out(%1 : i32)]
^out(%r: i32):
  return %r : i32
}
