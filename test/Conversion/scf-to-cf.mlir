// RUN: gpuopt %s -convert-scf-to-cf | FileCheck %s

// CHECK-LABEL: @sum
// CHECK: cf.br ^[[HEAD:.*]](%arg0, %arg0 : index, index)
// CHECK: ^[[HEAD]](%[[I:.*]]: index, %[[SUM:.*]]: index):
// CHECK-NEXT: %[[MORE:.*]] = arith.cmpi slt, %[[I]], %arg1
// CHECK-NEXT: cf.cond_br %[[MORE]]
// CHECK: %[[NEW:.*]] = arith.muli %[[SUM]], %[[I]]
// CHECK-NEXT: %[[NEXT:.*]] = arith.addi %[[I]], %arg2
// CHECK-NEXT: cf.br ^[[HEAD]](%[[NEXT]], %[[NEW]] : index, index)
// CHECK: return %[[SUM]]
func.func @sum(%a: index, %b: index, %s: index) -> index {
  %0 = scf.parallel (%i) = (%a) to (%b) step (%s) init (%a) -> index {
    scf.reduce(%i : index) {
    ^bb0(%x: index, %y: index):
      %z = arith.muli %x, %y : index
      scf.reduce.return %z : index
    }
  }
  return %0 : index
}

// CHECK-LABEL: @choose
// CHECK: cf.cond_br %arg0, ^[[THEN:.*]], ^[[ELSE:.*]]
// CHECK: ^[[THEN]]:
// CHECK-NEXT: cf.br ^[[JOIN:.*]](%arg1 : f32)
// CHECK: cf.br ^[[JOIN]](%arg2 : f32)
func.func @choose(%go: i1, %a: f32, %b: f32) -> f32 {
  %0 = scf.if %go -> f32 { scf.yield %a : f32 } else { scf.yield %b : f32 }
  return %0 : f32
}

// CHECK-LABEL: @do_while
// CHECK: cf.br ^[[BODY:.*]](%arg1 : f32)
// CHECK: %[[V:.*]] = arith.negf
// CHECK-NEXT: cf.cond_br %arg0, ^[[BODY]](%[[V]] : f32)
func.func @do_while(%go: i1, %a: f32) -> f32 {
  %0 = scf.while (%v = %a) : (f32) -> f32 {
    %w = arith.negf %v : f32
    scf.condition(%go) %w : f32
  } do {
  ^bb0(%w: f32):
    scf.yield %w : f32
  }
  return %0 : f32
}
