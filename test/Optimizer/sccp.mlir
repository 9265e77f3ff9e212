// RUN: gpuopt %s -sccp | FileCheck %s

// CHECK-LABEL: @around_a_loop
// CHECK: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: return %[[ONE]]
func.func @around_a_loop(%go: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %square = arith.muli %x, %x : i32
  cf.cond_br %go, ^loop(%square : i32), ^out
^out:
  return %square : i32
}

// CHECK-LABEL: @only_the_branches_taken
// CHECK: %[[SIX:.*]] = arith.constant 6 : i32
// CHECK: return %[[SIX]]
func.func @only_the_branches_taken(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  %case = arith.constant 2 : index
  %r = scf.index_switch %case -> i32
  case 2 { scf.yield %three : i32 }
  default { scf.yield %x : i32 }
  cf.switch %r : i32, [default: ^out(%x : i32), 3: ^double]
^double:
  %sum = arith.addi %r, %r : i32
  cf.br ^out(%sum : i32)
^out(%y: i32):
  return %y : i32
}

// CHECK-LABEL: @hidden
// CHECK: %[[EIGHT:.*]] = arith.constant 8 : i32
// CHECK: return %[[EIGHT]]
func.func private @hidden(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

// CHECK-LABEL: @address_taken
// CHECK-NEXT: return %arg0
func.func private @address_taken(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @across_calls
// CHECK: %[[EIGHT:.*]] = arith.constant 8 : i32
// CHECK: %[[R:.*]] = call @address_taken
// CHECK: return %[[EIGHT]], %[[R]]
func.func @across_calls() -> (i32, i32, (i32) -> i32) {
  %four = arith.constant 4 : i32
  %a = call @hidden(%four) : (i32) -> i32
  %b = call @address_taken(%four) : (i32) -> i32
  %f = constant @address_taken : (i32) -> i32
  return %a, %b, %f : i32, i32, (i32) -> i32
}

// CHECK-LABEL: @while_that_never_turns
// CHECK: %[[FIVE:.*]] = arith.constant 5 : i32
// CHECK: return %[[FIVE]]
func.func @while_that_never_turns(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %r = scf.while (%a = %five) : (i32) -> i32 {
    %go = arith.cmpi slt, %a, %five : i32
    scf.condition(%go) %a : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: @member_of_a_chain
// CHECK: %[[FIRST:.*]] = llvm.insertvalue %arg1, %arg0[0]
// CHECK: llvm.extractvalue %[[FIRST]][0]
llvm.func @member_of_a_chain(%pair: !llvm.array<2 x i32>, %x: i32) -> i32 {
  %first = llvm.insertvalue %x, %pair[0] : !llvm.array<2 x i32>
  %both = llvm.insertvalue %x, %first[1] : !llvm.array<2 x i32>
  %r = llvm.extractvalue %both[0] : !llvm.array<2 x i32>
  llvm.return %r : i32
}
