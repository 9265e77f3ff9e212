// RUN: gpuopt %s -transform-interpreter --verify-diagnostics | filecheck %s

!op = !transform.any_op
!value = !transform.any_value
!int = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  // CHECK: linalg.fill {is_init}
  // CHECK: linalg.matmul {bits = 32 : i64, inits = 1 : i64, inputs = 2 : i64, k = 2 : i64, rank = 3 : i64, size = 8 : i64}
  // CHECK: linalg.copy {copies, is_user}
  // CHECK: linalg.conv_1d {window = 1 : i64}
  func.func @f(%a: tensor<4x8xf32>, %b: tensor<8x2xf32>, %c: tensor<4x2xf32>, %x: f32,
               %signal: memref<9xf32>, %filter: memref<3xf32>, %out: memref<7xf32>) -> tensor<4x2xf32> {
    %init = linalg.fill ins(%x : f32) outs(%c : tensor<4x2xf32>) -> tensor<4x2xf32>
    %d = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x2xf32>) outs(%init : tensor<4x2xf32>) -> tensor<4x2xf32>
    %e = linalg.copy ins(%d : tensor<4x2xf32>) outs(%c : tensor<4x2xf32>) -> tensor<4x2xf32>
    linalg.conv_1d ins(%signal, %filter : memref<9xf32>, memref<3xf32>) outs(%out : memref<7xf32>)
    return %e : tensor<4x2xf32>
  }

  transform.named_sequence @product(%h: !op {transform.readonly}) -> (!op, !op, !op, !int, !int, !int, !int, !int, !int) {
    %r:8 = transform.match.structured %h : (!op) -> (!op, !op, !int, !int, !int, !int, !int, !int) {
    ^bb0(%s: !op):
      transform.match.structured.body %s {contraction = ["arith.mulf", "arith.addf"]} : !op
      transform.match.structured.body %s {reduction_position = 0} : !op
      transform.match.structured.dim %s[except(-1)] {parallel} : !op
      transform.match.structured.input %s[all] {projected_permutation} : !op
      %init = transform.match.structured.init %s[0] : (!op) -> !op
      %user = transform.match.structured.result %s[0] {single} : (!op) -> !op
      %size = transform.match.structured.dim %s[-1] {reduction} : (!op) -> !int
      %rank = transform.match.structured.rank %s : (!op) -> !int
      %inputs = transform.match.structured.num_inputs %s : (!op) -> !int
      %inits = transform.match.structured.num_inits %s : (!op) -> !int
      %left = transform.match.structured.input %s[0] : (!op) -> !value
      %bits = transform.match.structured.elemental_bitwidth %left : (!value) -> !int
      %batch, %m, %n, %k = transform.match.structured.classify_contraction_dims %s : (!op) -> (!int, !int, !int, !int)
      transform.match.structured.yield %init, %user, %size, %rank, %inputs, %inits, %bits, %k
          : !op, !op, !int, !int, !int, !int, !int, !int
    }
    transform.yield %h, %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7 : !op, !op, !op, !int, !int, !int, !int, !int, !int
  }

  transform.named_sequence @copy(%h: !op {transform.readonly}) -> !op {
    transform.match.structured %h : !op {
    ^bb0(%s: !op):
      transform.match.structured.body %s {passthrough} : !op
      transform.match.structured.body %s {elementwise} : !op
      transform.match.structured.input %s[0] {permutation} : !op
    }
    transform.yield %h : !op
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %h, %init, %user, %size, %rank, %inputs, %inits, %bits, %k = transform.collect_matching @product in %root
        : (!op) -> (!op, !op, !op, !int, !int, !int, !int, !int, !int)
    transform.annotate %init "is_init" : !op
    transform.annotate %user "is_user" : !op
    transform.annotate %h "size" = %size : !op, !int
    transform.annotate %h "rank" = %rank : !op, !int
    transform.annotate %h "inputs" = %inputs : !op, !int
    transform.annotate %h "inits" = %inits : !op, !int
    transform.annotate %h "bits" = %bits : !op, !int
    transform.annotate %h "k" = %k : !op, !int
    %copy = transform.collect_matching @copy in %root : (!op) -> !op
    transform.annotate %copy "copies" : !op

    %conv = transform.structured.match ops{["linalg.conv_1d"]} in %root : (!op) -> !op
    %window = transform.match.structured failures(suppress) %conv : (!op) -> !int {
    ^bb0(%s: !op):
      %dims:8 = transform.match.structured.classify_convolution_dims %s
          : (!op) -> (!int, !int, !int, !int, !int, !int, !int, !int)
      transform.match.structured.yield %dims#3 : !int
    }
    transform.annotate %conv "window" = %window : !op, !int
    transform.yield
  }
}
