// RUN: gpuopt %s -transform-interpreter | filecheck %s

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @in_a_loop
  // CHECK: %[[LEAST:.*]] = arith.constant -2147483648
  // CHECK: %[[START:.*]] = linalg.fill ins(%[[LEAST]] : i32) {{.*}} -> tensor<3x4xi32>
  // CHECK: %[[PARTS:.*]] = scf.for {{.*}} iter_args(%{{.*}} = %[[START]])
  // CHECK: iterator_types = ["parallel", "parallel"]
  // CHECK: linalg.reduce ins(%[[PARTS]] : tensor<3x4xi32>)
  // CHECK: arith.maxsi
  func.func @in_a_loop(%a: tensor<3x10xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
    %r = linalg.reduce {arith.maxsi} ins(%a : tensor<3x10xi32>) outs(%init : tensor<3xi32>) dimensions = [1]
    return %r : tensor<3xi32>
  }

  // CHECK-LABEL: @in_threads
  // CHECK: %[[PARTS:.*]] = scf.forall (%{{.*}}) in (4) {{.*}} -> (tensor<3x2x4xf32>)
  // CHECK: linalg.matmul {{.*}} -> tensor<3x2xf32>
  // CHECK: linalg.reduce ins(%[[PARTS]] : tensor<3x2x4xf32>) {{.*}} dimensions = [2]
  func.func @in_threads(%a: tensor<3x?xf32>, %b: tensor<?x2xf32>, %c: tensor<3x2xf32>) -> tensor<3x2xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<3x?xf32>, tensor<?x2xf32>) outs(%c : tensor<3x2xf32>) -> tensor<3x2xf32>
    return %r : tensor<3x2xf32>
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %reduce = transform.structured.match ops{["linalg.reduce"]} in %root : (!op) -> !op
    %0:4 = transform.structured.tile_reduction_using_for %reduce by tile_sizes = [0, 4] : (!op) -> (!op, !op, !op, !op)
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %1:4 = transform.structured.tile_reduction_using_forall %matmul by num_threads = [0, 0, 4]
        mapping = [#gpu.thread<x>] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
