// RUN: gpuopt %s -convert-scf-to-cf | FileCheck %s

func.func private @work(index) -> index

// CHECK-LABEL: @executed_once(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[N]]) : (index) -> index
// CHECK-NEXT: cf.br ^bb2(%[[WORK]] : index)
// CHECK-NEXT: ^bb2(%[[ARG:[^ ]*]]: index):
// CHECK-NEXT: return %[[ARG]]
func.func @executed_once(%n: index) -> index {
  %0 = scf.execute_region -> index {
    %1 = func.call @work(%n) : (index) -> index
    scf.yield %1 : index
  }
  return %0 : index
}

// CHECK-LABEL: @work_after_the_test(
// CHECK-SAME: %[[N:[^:]*]]: {{[^%]*}}, %[[LIMIT:[^:]*]]:
// CHECK-NEXT: cf.br ^bb1(%[[N]] : index)
// CHECK-NEXT: ^bb1(%[[ARG:[^ ]*]]: index):
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi ult, %[[ARG]], %[[LIMIT]] : index
// CHECK-NEXT: cf.cond_br %[[CMPI]], ^bb2(%[[ARG]] : index), ^bb3
// CHECK-NEXT: ^bb2(%[[ARG_2:[^ ]*]]: index):
// CHECK-NEXT: %[[WORK:.*]] = call @work(%[[ARG_2]]) : (index) -> index
// CHECK-NEXT: cf.br ^bb1(%[[WORK]] : index)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return %[[ARG]]
func.func @work_after_the_test(%n: index, %limit: index) -> index {
  %0 = scf.while (%a = %n) : (index) -> index {
    %below = arith.cmpi ult, %a, %limit : index
    scf.condition(%below) %a : index
  } do {
  ^bb0(%b: index):
    %1 = func.call @work(%b) : (index) -> index
    scf.yield %1 : index
  }
  return %0 : index
}

// CHECK-LABEL: @for_all(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: cf.br ^bb1(%[[C0]] : index)
// CHECK-NEXT: ^bb1(%[[ARG:[^ ]*]]: index):
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi slt, %[[ARG]], %[[N]] : index
// CHECK-NEXT: cf.cond_br %[[CMPI]], ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: call @work(%[[ARG]]) : (index) -> index
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[ARG]], %[[C1]] : index
// CHECK-NEXT: cf.br ^bb1(%[[ADDI]] : index)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return
func.func @for_all(%n: index) {
  scf.forall (%i) in (%n) {
    %0 = func.call @work(%i) : (index) -> index
  }
  return
}
