module attributes {transform.with_named_sequence} {
  transform.named_sequence @tidy(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %functions : !transform.any_op
    transform.yield
  }
}
