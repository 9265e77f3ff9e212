// RUN: gpuopt %s -transform-interpreter --verify-diagnostics | FileCheck %s

!op = !transform.any_op
!value = !transform.any_value

module attributes {transform.with_named_sequence} {
  // expected-remark @below {{an operand}}
  // expected-note @below {{value handle points to a block argument #1 in block #0 in region #0}}
  func.func @f(%a: i32, %b: i32) -> i32 {
    // expected-remark @below {{a result}}
    // expected-note @below {{value handle points to an op result #0}}
    %sum = arith.addi %a, %b : i32
    return %sum : i32
  }

  transform.named_sequence @__transform_main(%root: !op) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    %operand = transform.get_operand %add[1] : (!op) -> !value
    transform.debug.emit_remark_at %operand, "an operand" : !value
    %result = transform.get_result %add[0] : (!op) -> !value
    transform.debug.emit_remark_at %result, "a result" : !value

    // CHECK: IR printer: brief
    // CHECK-NEXT: func.func @f(%arg0: i32, %arg1: i32) -> i32 {...}
    %function = transform.get_parent_op %add : (!op) -> !op
    transform.print %function {name = "brief", skip_regions} : !op
    transform.yield
  }
}
