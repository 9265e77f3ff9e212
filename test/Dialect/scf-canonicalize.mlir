// RUN: gpuopt %s -canonicalize | FileCheck %s

func.func private @use(index) -> index

// CHECK-LABEL: @one_trip
// CHECK-NEXT: %[[R:.*]] = call @use(%arg0)
// CHECK-NEXT: return %[[R]]
func.func @one_trip(%a: index) -> index {
  %c1 = arith.constant 1 : index
  %end = arith.addi %a, %c1 overflow<nsw> : index
  %0 = scf.for %i = %a to %end step %c1 iter_args(%v = %c1) -> index {
    %r = func.call @use(%i) : (index) -> index
    scf.yield %r : index
  }
  return %0 : index
}

// CHECK-LABEL: @unchanging_iter_arg
// CHECK-NOT: iter_args
// CHECK: call @use(%arg1)
// CHECK: return %arg1
func.func @unchanging_iter_arg(%a: index, %b: index) -> index {
  %0 = scf.for %i = %a to %b step %a iter_args(%v = %b) -> index {
    func.call @use(%v) : (index) -> index
    scf.yield %v : index
  }
  return %0 : index
}

// CHECK-LABEL: @opposite_ifs
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: call @use(%arg1)
// CHECK-NEXT: } else {
// CHECK-NEXT: call @use(%arg2)
func.func @opposite_ifs(%go: i1, %a: index, %b: index) {
  %true = arith.constant true
  %not = arith.xori %go, %true : i1
  scf.if %go { func.call @use(%a) : (index) -> index }
  scf.if %not { func.call @use(%b) : (index) -> index }
  return
}

// CHECK-LABEL: @if_to_select
// CHECK-NEXT: arith.select %arg0, %arg1, %arg2
func.func @if_to_select(%go: i1, %a: index, %b: index) -> index {
  %0 = scf.if %go -> index { scf.yield %a : index } else { scf.yield %b : index }
  return %0 : index
}

// CHECK-LABEL: @nested_parallel
// CHECK: scf.parallel (%{{.*}}, %[[J:.*]]) = (%arg0, %arg0) to (%arg1, %arg1)
// CHECK-NEXT: call @use(%[[J]])
func.func @nested_parallel(%a: index, %b: index) {
  scf.parallel (%i) = (%a) to (%b) step (%a) {
    scf.parallel (%j) = (%a) to (%b) step (%a) { func.call @use(%j) : (index) -> index }
  }
  return
}
