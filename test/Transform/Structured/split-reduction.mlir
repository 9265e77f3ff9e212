// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// Runs of terms are summed side by side.
// CHECK-LABEL: func.func @runs_terms_summed(
// CHECK: into tensor<6x4x2xf32>
// CHECK: linalg.fill {{.*}} -> tensor<6x10x4xf32>
// CHECK: arith.mulf
// CHECK: arith.addf
// CHECK: arith.addf
func.func @runs_terms_summed(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:4 = transform.structured.split_reduction %op {split_factor = 4, insert_split_dimension = 2} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// Every second term goes to one partial maximum.
// CHECK-LABEL: func.func @every_second_term(
// CHECK: into tensor<3x4x2xf32>
// CHECK: bufferization.alloc_tensor() : tensor<2x3xf32>
// CHECK: arith.constant 0xFF800000
func.func @every_second_term(%a: tensor<3x8xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x8xf32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.maximumf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:4 = transform.structured.split_reduction %op {split_factor = 2, inner_parallel, use_alloc} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// The maps do the splitting.
// CHECK: d2 * 4 + d3
// CHECK-LABEL: func.func @maps_splitting(
// CHECK: tensor.empty() : tensor<2x4xi1>
func.func @maps_splitting(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:4 = transform.structured.split_reduction %op {split_factor = 4, insert_split_dimension = 2, use_scaling_algorithm} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// Without infinities a partial minimum starts at the greatest number.
// CHECK-LABEL: func.func @without_infinities_partial(
// CHECK: arith.constant 3.40282347E+38
func.func @without_infinities_partial(%a: tensor<3x8xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x8xf32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.minimumf %x, %o fastmath<ninf> : f32
    linalg.yield %s : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:4 = transform.structured.split_reduction %op {split_factor = 2} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}
