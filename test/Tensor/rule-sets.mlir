// RUN: gpuopt %s -transform-interpreter -mlir-print-local-scope | FileCheck %s

// The script at the end applies to each function the set of patterns that its attribute `rules` names.

// CHECK-LABEL: @views_of_empty(
// CHECK-SAME: [[N:%arg0]]:{{.*}}[[M:%arg1]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[V0:%[^ ]+]] = tensor.empty([[N]]) : tensor<?x4xf32>
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[V0]], [[C0]]
// CHECK-NEXT: [[V1:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 * 4)>(){{\[}}[[DIM]]]
// CHECK-NEXT: [[V2:%[^ ]+]] = tensor.empty([[V1]]) : tensor<?xf32>
// CHECK-NEXT: [[V3:%[^ ]+]] = tensor.empty([[M]]) : tensor<?x2xf32>
// CHECK-NEXT: [[V4:%[^ ]+]] = tensor.empty([[M]]) : tensor<?xf32>
// CHECK-NEXT: [[DIM_2:%[^ ]+]] = tensor.dim [[V0]], [[C0]]
// CHECK-NEXT: [[DIM_3:%[^ ]+]] = tensor.dim [[V0]], [[C0]]
// CHECK-NEXT: [[V5:%[^ ]+]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>(){{\[}}[[DIM_2]], [[DIM_3]]]
// CHECK-NEXT: [[V6:%[^ ]+]] = tensor.empty([[V5]]) : tensor<?x4xf32>
// CHECK-NEXT: return [[V2]], [[V3]], [[V4]], [[V6]]
func.func @views_of_empty(%n: index, %m: index) -> (tensor<?xf32>, tensor<?x2xf32>, tensor<?xf32>, tensor<?x4xf32>)
    attributes {rules = "fold_tensor_empty"} {
  %e = tensor.empty(%n) : tensor<?x4xf32>
  %0 = tensor.collapse_shape %e [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%m, 2] : tensor<?xf32> into tensor<?x2xf32>
  %2 = tensor.extract_slice %e[0, 0] [%m, 1] [1, 1] : tensor<?x4xf32> to tensor<?xf32>
  %3 = tensor.concat dim(0) %e, %e : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  return %0, %1, %2, %3 : tensor<?xf32>, tensor<?x2xf32>, tensor<?xf32>, tensor<?x4xf32>
}

// CHECK-LABEL: @shared_empty_stays(
// CHECK-NEXT: [[V0:%[^ ]+]] = tensor.empty() : tensor<8xf32>
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[V0]][0] [2] [1]
// CHECK-NEXT: [[V1:%[^ ]+]] = tensor.empty() : tensor<3xf32>
// CHECK-NEXT: return [[V0]], [[SLICE]], [[V1]]
func.func @shared_empty_stays() -> (tensor<8xf32>, tensor<2xf32>, tensor<3xf32>)
    attributes {rules = "fold_tensor_empty fold_single_use_only"} {
  %shared = tensor.empty() : tensor<8xf32>
  %0 = tensor.extract_slice %shared[0] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %own = tensor.empty() : tensor<9xf32>
  %1 = tensor.extract_slice %own[0] [3] [1] : tensor<9xf32> to tensor<3xf32>
  return %shared, %0, %1 : tensor<8xf32>, tensor<2xf32>, tensor<3xf32>
}

// CHECK-LABEL: @concat(
// CHECK-SAME: [[A:%arg0]]:{{.*}}[[B:%arg1]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[C1:%[^ ]+]] = arith.constant 1 : index
// CHECK-NEXT: [[DIM:%[^ ]+]] = tensor.dim [[A]], [[C1]]
// CHECK-NEXT: [[DIM_2:%[^ ]+]] = tensor.dim [[B]], [[C0]]
// CHECK-NEXT: [[DIM_3:%[^ ]+]] = tensor.dim [[B]], [[C1]]
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 2)>(){{\[}}[[DIM_2]]]
// CHECK-NEXT: [[DIM_4:%[^ ]+]] = tensor.dim [[A]], [[C1]]
// CHECK-NEXT: [[V1:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 4)>(){{\[}}[[DIM_2]]]
// CHECK-NEXT: [[V2:%[^ ]+]] = tensor.empty([[V1]], [[DIM]]) : tensor<?x?xf32>
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[A]] into [[V2]][0, 0] [2, [[DIM]]] [1, 1]
// CHECK-NEXT: [[INSERTED_2:%[^ ]+]] = tensor.insert_slice [[B]] into [[INSERTED]][2, 0] {{\[}}[[DIM_2]], [[DIM_3]]] [1, 1]
// CHECK-NEXT: [[INSERTED_3:%[^ ]+]] = tensor.insert_slice [[A]] into [[INSERTED_2]]{{\[}}[[V0]], 0] [2, [[DIM_4]]] [1, 1]
// CHECK-NEXT: return [[INSERTED_3]]
func.func @concat(%a: tensor<2x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32>
    attributes {rules = "decompose_concat"} {
  %0 = tensor.concat dim(0) %a, %b, %a : (tensor<2x?xf32>, tensor<?x?xf32>, tensor<2x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @slice_of_slice(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:{{.*}}[[J:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0, s1] -> (s0 * 2 + s1)>(){{\[}}[[J]], [[I]]]
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][7, [[V0]]] [1, 3] [1, 6]
// CHECK-NEXT: return [[SLICE]]
func.func @slice_of_slice(%t: tensor<?x?xf32>, %i: index, %j: index) -> tensor<3xf32>
    attributes {rules = "merge_consecutive_insert_extract_slice"} {
  %0 = tensor.extract_slice %t[7, %i] [1, 16] [1, 2] : tensor<?x?xf32> to tensor<16xf32>
  %1 = tensor.extract_slice %0[%j] [3] [3] : tensor<16xf32> to tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @insert_of_insert(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[PART:%arg2]]:{{.*}}[[I:%arg3]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[PART]] into [[T]]{{\[}}[[I]], 3] [1, 4] [1, 1]
// CHECK-NEXT: return [[INSERTED]]
func.func @insert_of_insert(%t: tensor<?x?xf32>, %row: tensor<1x4xf32>, %part: tensor<4xf32>, %i: index) -> tensor<?x?xf32>
    attributes {rules = "merge_consecutive_insert_extract_slice"} {
  %0 = tensor.insert_slice %part into %row[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 3] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// CHECK-LABEL: @added_then_dropped(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][2] [3] [1]
// CHECK-NEXT: return [[SLICE]]
func.func @added_then_dropped(%t: tensor<?xf32>) -> tensor<3xf32>
    attributes {rules = "drop_redundant_insert_slice_rank_expansion"} {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<1x?xf32>
  %0 = tensor.insert_slice %t into %e[0, 0] [1, %n] [1, 1] : tensor<?xf32> into tensor<1x?xf32>
  %1 = tensor.extract_slice %0[0, 2] [1, 3] [1, 1] : tensor<1x?xf32> to tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @dropped_then_added(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][1, 2, 3] [1, 1, 4] [1, 1, 1]
// CHECK-NEXT: return [[SLICE]]
func.func @dropped_then_added(%t: tensor<5x5x8xf32>, %row: tensor<1x4xf32>) -> tensor<1x4xf32>
    attributes {rules = "drop_redundant_insert_slice_rank_expansion"} {
  %0 = tensor.extract_slice %t[1, 2, 3] [1, 1, 4] [1, 1, 1] : tensor<5x5x8xf32> to tensor<4xf32>
  %1 = tensor.insert_slice %0 into %row[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// CHECK-LABEL: @reshaped_slices(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[N:%arg1]]:
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][2, 0] [1, [[N]]] [1, 1]
// CHECK-NEXT: [[SLICE_2:%[^ ]+]] = tensor.extract_slice [[T]][0, 3] {{\[}}[[N]], 1] [1, 1]
// CHECK-NEXT: return [[SLICE]], [[SLICE_2]]
func.func @reshaped_slices(%t: tensor<?x?xf32>, %n: index) -> (tensor<1x?xf32>, tensor<?xf32>)
    attributes {rules = "reassociative_reshape_folding"} {
  %0 = tensor.extract_slice %t[2, 0] [1, %n] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [1, %n] : tensor<?xf32> into tensor<1x?xf32>
  %2 = tensor.extract_slice %t[0, 3] [%n, 1] [1, 1] : tensor<?x?xf32> to tensor<?x1xf32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<?x1xf32> into tensor<?xf32>
  return %1, %3 : tensor<1x?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @reshaped_inserts(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[ROW:%arg1]]:{{.*}}[[FLAT:%arg2]]:
// CHECK-NEXT: [[INSERTED:%[^ ]+]] = tensor.insert_slice [[ROW]] into [[T]][0, 0] [1, 4] [1, 1]
// CHECK-NEXT: [[INSERTED_2:%[^ ]+]] = tensor.insert_slice [[FLAT]] into [[INSERTED]][1, 0] [4, 1] [1, 1]
// CHECK-NEXT: return [[INSERTED_2]]
func.func @reshaped_inserts(%t: tensor<?x?xf32>, %row: tensor<1x4xf32>, %flat: tensor<4xf32>) -> tensor<?x?xf32>
    attributes {rules = "reassociative_reshape_folding"} {
  %0 = tensor.collapse_shape %row [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
  %1 = tensor.insert_slice %0 into %t[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<?x?xf32>
  %2 = tensor.expand_shape %flat [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
  %3 = tensor.insert_slice %2 into %1[1, 0] [4, 1] [1, 1] : tensor<4x1xf32> into tensor<?x?xf32>
  return %3 : tensor<?x?xf32>
}

// CHECK-LABEL: @through_expansion(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:
// CHECK-NEXT: [[C0:%[^ ]+]] = arith.constant 0 : index
// CHECK-NEXT: [[C1:%[^ ]+]] = arith.constant 1 : index
// CHECK-NEXT: [[EXPANDED:%[^ ]+]] = tensor.expand_shape [[T]] {{\[\[}}0, 1, 2]] output_shape [3, 4, 5] : tensor<60xf32> into tensor<3x4x5xf32>
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.linearize_index disjoint {{\[}}[[I]], [[C1]], [[C0]]] by (3, 4, 5)
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]]{{\[}}[[V0]]] [10] [1]
// CHECK-NEXT: [[EXPANDED_2:%[^ ]+]] = tensor.expand_shape [[SLICE]] {{\[\[}}0, 1, 2]] output_shape [1, 2, 5] : tensor<10xf32> into tensor<1x2x5xf32>
// CHECK-NEXT: [[SLICE_2:%[^ ]+]] = tensor.extract_slice [[EXPANDED]][0, 1, 0] [2, 2, 5] [1, 1, 1]
// CHECK-NEXT: return [[EXPANDED_2]], [[SLICE_2]]
func.func @through_expansion(%t: tensor<60xf32>, %i: index) -> (tensor<1x2x5xf32>, tensor<2x2x5xf32>)
    attributes {rules = "bubble_up_extract_slice"} {
  %e = tensor.expand_shape %t [[0, 1, 2]] output_shape [3, 4, 5] : tensor<60xf32> into tensor<3x4x5xf32>
  %run = tensor.extract_slice %e[%i, 1, 0] [1, 2, 5] [1, 1, 1] : tensor<3x4x5xf32> to tensor<1x2x5xf32>
  %gaps = tensor.extract_slice %e[0, 1, 0] [2, 2, 5] [1, 1, 1] : tensor<3x4x5xf32> to tensor<2x2x5xf32>
  return %run, %gaps : tensor<1x2x5xf32>, tensor<2x2x5xf32>
}

// CHECK-LABEL: @through_collapse(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[COLLAPSED:%[^ ]+]] = tensor.collapse_shape [[T]] {{\[\[}}0, 1, 2]] : tensor<3x4x5xf32> into tensor<60xf32>
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][1, 1, 0] [1, 2, 5] [1, 1, 1]
// CHECK-NEXT: [[COLLAPSED_2:%[^ ]+]] = tensor.collapse_shape [[SLICE]] {{\[\[}}0, 1, 2]] : tensor<1x2x5xf32> into tensor<10xf32>
// CHECK-NEXT: [[SLICE_2:%[^ ]+]] = tensor.extract_slice [[COLLAPSED]][5] [7] [1]
// CHECK-NEXT: return [[COLLAPSED_2]], [[SLICE_2]]
func.func @through_collapse(%t: tensor<3x4x5xf32>) -> (tensor<10xf32>, tensor<7xf32>)
    attributes {rules = "bubble_up_extract_slice"} {
  %c = tensor.collapse_shape %t [[0, 1, 2]] : tensor<3x4x5xf32> into tensor<60xf32>
  %box = tensor.extract_slice %c[25] [10] [1] : tensor<60xf32> to tensor<10xf32>
  %ragged = tensor.extract_slice %c[5] [7] [1] : tensor<60xf32> to tensor<7xf32>
  return %box, %ragged : tensor<10xf32>, tensor<7xf32>
}

// CHECK-LABEL: @to_the_end_of_a_row(
// CHECK-SAME: [[T:%arg0]]:
// CHECK-NEXT: [[COLLAPSED:%[^ ]+]] = tensor.collapse_shape [[T]] {{\[\[}}0, 1]] : tensor<3x5xf32> into tensor<15xf32>
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[COLLAPSED]][8] [2] [1]
// CHECK-NEXT: return [[SLICE]]
func.func @to_the_end_of_a_row(%t: tensor<3x5xf32>) -> tensor<2xf32>
    attributes {rules = "bubble_up_extract_slice"} {
  %c = tensor.collapse_shape %t [[0, 1]] : tensor<3x5xf32> into tensor<15xf32>
  %0 = tensor.extract_slice %c[8] [2] [1] : tensor<15xf32> to tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @dynamic_through_units(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:{{.*}}[[N:%arg2]]:
// CHECK-NEXT: [[COLLAPSED:%[^ ]+]] = tensor.collapse_shape [[T]] {{\[\[}}0, 1, 2]] : tensor<1x?x1xf32> into tensor<?xf32>
// CHECK-NEXT: [[SLICE:%[^ ]+]] = tensor.extract_slice [[T]][0, [[I]], 0] [1, [[N]], 1] [1, 1, 1]
// CHECK-NEXT: [[COLLAPSED_2:%[^ ]+]] = tensor.collapse_shape [[SLICE]] {{\[\[}}0, 1, 2]] : tensor<1x?x1xf32> into tensor<?xf32>
// CHECK-NEXT: [[SLICE_2:%[^ ]+]] = tensor.extract_slice [[COLLAPSED]][1] [2] [1]
// CHECK-NEXT: return [[COLLAPSED_2]], [[SLICE_2]]
func.func @dynamic_through_units(%t: tensor<1x?x1xf32>, %i: index, %n: index) -> (tensor<?xf32>, tensor<2xf32>)
    attributes {rules = "bubble_up_extract_slice"} {
  %c = tensor.collapse_shape %t [[0, 1, 2]] : tensor<1x?x1xf32> into tensor<?xf32>
  %0 = tensor.extract_slice %c[%i] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.extract_slice %c[1] [2] [1] : tensor<?xf32> to tensor<2xf32>
  return %0, %1 : tensor<?xf32>, tensor<2xf32>
}

// CHECK-LABEL: @constants(
// CHECK-NEXT: [[CST:%[^ ]+]] = arith.constant dense<[5, 6]> : tensor<2xi32>
// CHECK-NEXT: [[C9_I32:%[^ ]+]] = arith.constant 9 : i32
// CHECK-NEXT: [[CST_2:%[^ ]+]] = arith.constant dense<9> : tensor<2x2xi32>
// CHECK-NEXT: [[CST_3:%[^ ]+]] = arith.constant dense<{{\[\[}}9, 9, 9, 9], [1, 2, 9, 9], [3, 4, 9, 9]]> : tensor<3x4xi32>
// CHECK-NEXT: [[PADDED:%[^ ]+]] = tensor.pad [[CST]] low[1] high[0] {
// CHECK: } : tensor<2xi32> to tensor<3xi32>
// CHECK-NEXT: return [[CST_2]], [[CST_3]], [[PADDED]], [[CST]]
func.func @constants() -> (tensor<2x2xi32>, tensor<3x4xi32>, tensor<3xi32>, tensor<2xi32>)
    attributes {rules = "rewrite_as_constant"} {
  %nine = arith.constant 9 : i32
  %0 = tensor.generate { ^bb0(%i: index, %j: index): tensor.yield %nine : i32 } : tensor<2x2xi32>
  %own = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %1 = tensor.pad %own low[1, 0] high[0, 2] { ^bb0(%i: index, %j: index): tensor.yield %nine : i32 } : tensor<2x2xi32> to tensor<3x4xi32>
  %shared = arith.constant dense<[5, 6]> : tensor<2xi32>
  %2 = tensor.pad %shared low[1] high[0] { ^bb0(%i: index): tensor.yield %nine : i32 } : tensor<2xi32> to tensor<3xi32>
  return %0, %1, %2, %shared : tensor<2x2xi32>, tensor<3x4xi32>, tensor<3xi32>, tensor<2xi32>
}

// CHECK-LABEL: @shared_constant(
// CHECK-NEXT: [[CST:%[^ ]+]] = arith.constant dense<5> : tensor<2xi32>
// CHECK-NEXT: [[CST_2:%[^ ]+]] = arith.constant dense<[9, 5, 5]> : tensor<3xi32>
// CHECK-NEXT: return [[CST_2]], [[CST]]
func.func @shared_constant() -> (tensor<3xi32>, tensor<2xi32>)
    attributes {rules = "rewrite_as_constant aggressive"} {
  %nine = arith.constant 9 : i32
  %shared = arith.constant dense<5> : tensor<2xi32>
  %0 = tensor.pad %shared low[1] high[0] { ^bb0(%i: index): tensor.yield %nine : i32 } : tensor<2xi32> to tensor<3xi32>
  return %0, %shared : tensor<3xi32>, tensor<2xi32>
}

// CHECK-LABEL: @read_of_slice(
// CHECK-SAME: [[T:%arg0]]:{{.*}}[[I:%arg1]]:{{.*}}[[PAD:%arg2]]:
// CHECK-NEXT: [[V0:%[^ ]+]] = affine.apply affine_map<()[s0] -> (s0 + 5)>(){{\[}}[[I]]]
// CHECK-NEXT: [[V1:%[^ ]+]] = vector.transfer_read [[T]]{{\[}}[[V0]]], [[PAD]] {in_bounds = [true]}
// CHECK-NEXT: return [[V1]]
func.func @read_of_slice(%t: tensor<?xf32>, %i: index, %pad: f32) -> vector<4xf32>
    attributes {rules = "fold_tensor_subset_ops_into_vector_transfers"} {
  %0 = tensor.extract_slice %t[5] [8] [1] : tensor<?xf32> to tensor<8xf32>
  %1 = vector.transfer_read %0[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %0 = transform.structured.match attributes {rules = "fold_tensor_empty"} in %root : (!op) -> !op
    transform.apply_patterns to %0 { transform.apply_patterns.tensor.fold_tensor_empty } : !op
    %1 = transform.structured.match attributes {rules = "fold_tensor_empty fold_single_use_only"} in %root : (!op) -> !op
    transform.apply_patterns to %1 { transform.apply_patterns.tensor.fold_tensor_empty {fold_single_use_only = true} } : !op
    %2 = transform.structured.match attributes {rules = "decompose_concat"} in %root : (!op) -> !op
    transform.apply_patterns to %2 { transform.apply_patterns.tensor.decompose_concat } : !op
    %3 = transform.structured.match attributes {rules = "merge_consecutive_insert_extract_slice"} in %root : (!op) -> !op
    transform.apply_patterns to %3 { transform.apply_patterns.tensor.merge_consecutive_insert_extract_slice } : !op
    %4 = transform.structured.match attributes {rules = "drop_redundant_insert_slice_rank_expansion"} in %root : (!op) -> !op
    transform.apply_patterns to %4 { transform.apply_patterns.tensor.drop_redundant_insert_slice_rank_expansion } : !op
    %5 = transform.structured.match attributes {rules = "reassociative_reshape_folding"} in %root : (!op) -> !op
    transform.apply_patterns to %5 { transform.apply_patterns.tensor.reassociative_reshape_folding } : !op
    %6 = transform.structured.match attributes {rules = "bubble_up_extract_slice"} in %root : (!op) -> !op
    transform.apply_patterns to %6 { transform.apply_patterns.tensor.bubble_up_extract_slice } : !op
    %7 = transform.structured.match attributes {rules = "rewrite_as_constant"} in %root : (!op) -> !op
    transform.apply_patterns to %7 { transform.apply_patterns.tensor.rewrite_as_constant } : !op
    %8 = transform.structured.match attributes {rules = "rewrite_as_constant aggressive"} in %root : (!op) -> !op
    transform.apply_patterns to %8 { transform.apply_patterns.tensor.rewrite_as_constant aggressive } : !op
    %9 = transform.structured.match attributes {rules = "fold_tensor_subset_ops_into_vector_transfers"} in %root : (!op) -> !op
    transform.apply_patterns to %9 { transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers } : !op
    transform.yield
  }
}
