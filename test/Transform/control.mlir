// RUN: gpuopt %s -transform-interpreter --verify-diagnostics | filecheck %s

!op = !transform.any_op
!int = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @f
  // CHECK: arith.addi {{.*}} {by_foreach, included, matched}
  // CHECK: arith.muli {{.*}} {by_foreach, chosen = 7 : i64, collected, second_region}
  func.func @f(%a: i32, %b: i32) -> i32 {
    %sum = arith.addi %a, %b : i32
    %product = arith.muli %sum, %b : i32
    return %product : i32
  }
  // CHECK: func.func @g() attributes {kept}
  func.func @g() {
    return
  }

  transform.named_sequence @mark(%h: !op {transform.readonly}) {
    transform.annotate %h "included" : !op
    transform.yield
  }
  transform.named_sequence @is_sum(%h: !op {transform.readonly}) -> !op {
    transform.match.operation_name %h ["arith.addi"] : !op
    transform.yield %h : !op
  }
  transform.named_sequence @is_product(%h: !op {transform.readonly}) -> !op {
    transform.match.operation_name %h ["arith.muli"] : !op
    transform.yield %h : !op
  }
  transform.named_sequence @on_sum(%h: !op {transform.readonly}) {
    transform.annotate %h "matched" : !op
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %sum = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    transform.include @mark failures(propagate) (%sum) : (!op) -> ()
    %product = transform.collect_matching @is_product in %root : (!op) -> !op
    transform.annotate %product "collected" : !op
    %both = transform.merge_handles %sum, %product : !op
    transform.foreach %both : !op {
    ^bb0(%each: !op):
      transform.annotate %each "by_foreach" : !op
    }

    // A failure that is suppressed does not end the script.
    transform.sequence %sum : !op failures(suppress) {
    ^bb0(%h: !op):
      transform.match.operation_empty %h : !op
    }

    %seven = transform.tune.knob<"size"> = 7 from options = [3, 7] -> !int
    transform.annotate %product "chosen" = %seven : !op, !int
    transform.tune.alternatives<"way"> selected_region = 1 {
      transform.annotate %product "first_region" : !op
    }, {
      transform.annotate %product "second_region" : !op
    }

    // What an alternative did before it failed is undone.
    %g = transform.structured.match attributes {sym_name = "g"} in %root : (!op) -> !op
    transform.alternatives %g : !op {
    ^bb0(%h: !op):
      transform.annotate %h "undone" : !op
      transform.match.operation_name %h ["scf.for"] : !op
    }, {
    ^bb0(%h: !op):
      transform.annotate %h "kept" : !op
    }

    %f = transform.get_parent_op %sum {isolated_from_above} : (!op) -> !op
    %same = transform.foreach_match in %f @is_sum -> @on_sum : (!op) -> !op
    transform.yield
  }
}
