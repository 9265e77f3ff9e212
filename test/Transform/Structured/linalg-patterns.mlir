// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// Inputs that are unused or repeated go.
// CHECK-LABEL: func.func @inputs_unused_or(
// CHECK: ins(%arg0 : tensor<4xf32>)
func.func @inputs_unused_or(%a: tensor<4xf32>, %b: tensor<4xf32>, %c: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a, %b, %a : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) outs(%c : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32, %o: f32):
    %s = arith.addf %x, %z : f32
    linalg.yield %s : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !op
    transform.yield
  }
}

// -----

// An input that is also the init is read there.
// CHECK-LABEL: func.func @input_also_init(
// CHECK: linalg.generic {{.*}}]} outs(%arg0
func.func @input_also_init(%c: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%c : tensor<4xf32>) outs(%c : tensor<4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.erase_unnecessary_inputs
    } : !op
    transform.yield
  }
}

// -----

// Unit dimensions go by reshapes.
// CHECK-LABEL: func.func @unit_dimensions_go(
// CHECK: tensor.collapse_shape
// CHECK: outs({{.*}} : tensor<4xf32>)
// CHECK: tensor.expand_shape
func.func @unit_dimensions_go(%a: tensor<1x4xf32>, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%a : tensor<1x4xf32>) outs(%c : tensor<1x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
    } : !op
    transform.yield
  }
}

// -----

// Unit dimensions go by slices.
// CHECK-LABEL: func.func @unit_dimensions_go_slices(
// CHECK: tensor.extract_slice
// CHECK: outs({{.*}} : tensor<4xf32>)
// CHECK: tensor.insert_slice
func.func @unit_dimensions_go_slices(%a: tensor<1x4xf32>, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%a : tensor<1x4xf32>) outs(%c : tensor<1x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
    } : !op
    transform.yield
  }
}

// -----

// A product starts from what is added to it.
// CHECK-LABEL: func.func @product_starts_from(
// CHECK: linalg.matmul {{.*}} outs(%arg2
// CHECK-NOT: linalg.add
// CHECK: return
func.func @product_starts_from(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<6x10xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<6x10xf32>) -> tensor<6x10xf32>
  %p = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%f : tensor<6x10xf32>) -> tensor<6x10xf32>
  %r = linalg.add ins(%p, %c : tensor<6x10xf32>, tensor<6x10xf32>) outs(%e : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_add_into_dest
    } : !op
    transform.yield
  }
}

// -----

// What tiling leaves is tidied.
// CHECK-LABEL: func.func @tiling_leaves_tidied(
// CHECK: scf.for
// CHECK: linalg.matmul ins({{.*}} : tensor<3x8xf32>, tensor<8x5xf32>)
func.func @tiling_leaves_tidied(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [3, 5] : (!op) -> (!op, !op, !op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.tiling_canonicalization
    } : !op
    transform.yield
  }
}

// -----

// A pad is a fill and an insertion.
// CHECK-LABEL: func.func @pad_fill_insertion(
// CHECK: linalg.fill
// CHECK: tensor.insert_slice
func.func @pad_fill_insertion(%a: tensor<3xf32>, %v: f32) -> tensor<6xf32> {
  %p = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<6xf32>
  return %p : tensor<6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.decompose_pad
    } : !op
    transform.yield
  }
}

// -----

// A read does the padding.
// CHECK-LABEL: func.func @read_padding(
// CHECK: vector.transfer_read %arg0[%{{.*}}], %arg1 : tensor<3xf32>
func.func @read_padding(%a: tensor<3xf32>, %v: f32) -> vector<4xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %p = tensor.pad %a low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<4xf32>
  %r = vector.transfer_read %p[%c0], %zero {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  return %r : vector<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.pad_vectorization
    } : !op
    transform.yield
  }
}

// -----

// A write needs no padding that is cut off again.
// CHECK-LABEL: func.func @write_needs_no(
// CHECK: vector.transfer_write %arg2, %arg0
func.func @write_needs_no(%a: tensor<3xf32>, %v: f32, %x: vector<4xf32>) -> tensor<3xf32> {
  %c0 = arith.constant 0 : index
  %p = tensor.pad %a low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<4xf32>
  %w = vector.transfer_write %x, %p[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %r = tensor.extract_slice %w[0] [3] [1] : tensor<4xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.pad_vectorization
    } : !op
    transform.yield
  }
}

// -----

// An insertion of a pad is two transfers.
// CHECK-LABEL: func.func @insertion_pad_two(
// CHECK: vector.transfer_read %arg0
// CHECK: vector.transfer_write
func.func @insertion_pad_two(%a: tensor<3xf32>, %v: f32, %c: tensor<2x8xf32>) -> tensor<2x8xf32> {
  %p = tensor.pad %a low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<4xf32>
  %r = tensor.insert_slice %p into %c[1, 2] [1, 4] [1, 1] : tensor<4xf32> into tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.pad_vectorization
    } : !op
    transform.yield
  }
}

// -----

// A pack of one tile is a transpose.
// CHECK-LABEL: func.func @pack_one_tile(
// CHECK: tensor.pad
// CHECK: permutation = [0, 2, 1]
// CHECK: tensor.insert_slice
func.func @pack_one_tile(%a: tensor<2x3x5xf32>, %c: tensor<2x1x1x8x3xf32>, %v: f32) -> tensor<2x1x1x8x3xf32> {
  %r = linalg.pack %a padding_value(%v : f32) inner_dims_pos = [2, 1] inner_tiles = [8, 3] into %c : tensor<2x3x5xf32> -> tensor<2x1x1x8x3xf32>
  return %r : tensor<2x1x1x8x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !op
    transform.yield
  }
}

// -----

// An unpack of one tile is a transpose.
// CHECK-LABEL: func.func @unpack_one_tile(
// CHECK: tensor.extract_slice
// CHECK: permutation = [0, 2, 1]
// CHECK: tensor.extract_slice
func.func @unpack_one_tile(%a: tensor<2x1x1x8x3xf32>, %c: tensor<2x3x5xf32>) -> tensor<2x3x5xf32> {
  %r = linalg.unpack %a inner_dims_pos = [2, 1] inner_tiles = [8, 3] into %c : tensor<2x1x1x8x3xf32> -> tensor<2x3x5xf32>
  return %r : tensor<2x3x5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !op
    transform.yield
  }
}

// -----

// A dynamic tensor is padded to its one tile.
// CHECK-LABEL: func.func @dynamic_tensor_padded(
// CHECK: tensor.pad
// CHECK: tensor.insert_slice
func.func @dynamic_tensor_padded(%a: tensor<?x?xf32>, %c: tensor<1x1x8x8xf32>, %v: f32) -> tensor<1x1x8x8xf32> {
  %r = linalg.pack %a padding_value(%v : f32) inner_dims_pos = [0, 1] inner_tiles = [8, 8] into %c : tensor<?x?xf32> -> tensor<1x1x8x8xf32>
  return %r : tensor<1x1x8x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !op
    transform.yield
  }
}

// -----

// A packed empty tensor is its destination.
// NOT SIMULATED
// CHECK-LABEL: func.func @packed_empty_tensor(
// CHECK: return %arg0
func.func @packed_empty_tensor(%c: tensor<2x2x2x3xf32>) -> tensor<2x2x2x3xf32> {
  %e = tensor.empty() : tensor<4x6xf32>
  %r = linalg.pack %e inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<4x6xf32> -> tensor<2x2x2x3xf32>
  return %r : tensor<2x2x2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_pack_unpack_into_empty
    } : !op
    transform.yield
  }
}

// -----

// A pack does the padding.
// CHECK-LABEL: func.func @pack_padding(
// CHECK: linalg.pack %arg0 padding_value(%arg1
func.func @pack_padding(%a: tensor<3x5xf32>, %v: f32, %c: tensor<2x2x2x3xf32>) -> tensor<2x2x2x3xf32> {
  %p = tensor.pad %a low[0, 0] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<3x5xf32> to tensor<4x6xf32>
  %r = linalg.pack %p inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<4x6xf32> -> tensor<2x2x2x3xf32>
  return %r : tensor<2x2x2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !op
    transform.yield
  }
}

// -----

// An unpack does the slicing.
// CHECK-LABEL: func.func @unpack_slicing(
// CHECK: linalg.unpack {{.*}} -> tensor<3x5xf32>
func.func @unpack_slicing(%a: tensor<2x2x2x3xf32>, %c: tensor<4x6xf32>) -> tensor<3x5xf32> {
  %u = linalg.unpack %a inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<2x2x2x3xf32> -> tensor<4x6xf32>
  %r = tensor.extract_slice %u[0, 0] [3, 5] [1, 1] : tensor<4x6xf32> to tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !op
    transform.yield
  }
}

// -----

// A pack does the transposes before and after it.
// CHECK-LABEL: func.func @pack_transposes_before(
// CHECK-NOT: linalg.transpose
// CHECK: linalg.pack %arg0 outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 1]
// CHECK-NOT: linalg.transpose
// CHECK: return
func.func @pack_transposes_before(%a: tensor<5x6x8xf32>, %c: tensor<3x2x5x2x4xf32>) -> tensor<2x5x3x4x2xf32> {
  %et = tensor.empty() : tensor<6x8x5xf32>
  %t = linalg.transpose ins(%a : tensor<5x6x8xf32>) outs(%et : tensor<6x8x5xf32>) permutation = [1, 2, 0]
  %p = linalg.pack %t inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %c : tensor<6x8x5xf32> -> tensor<3x2x5x2x4xf32>
  %er = tensor.empty() : tensor<2x5x3x4x2xf32>
  %r = linalg.transpose ins(%p : tensor<3x2x5x2x4xf32>) outs(%er : tensor<2x5x3x4x2xf32>) permutation = [1, 2, 0, 4, 3]
  return %r : tensor<2x5x3x4x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !op
    transform.yield
  }
}

// -----

// So does an unpack.
// CHECK-LABEL: func.func @unpack(
// CHECK-NOT: linalg.transpose
// CHECK: linalg.unpack %arg0 outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 1]
// CHECK-NOT: linalg.transpose
// CHECK: return
func.func @unpack(%a: tensor<2x5x3x4x2xf32>, %c: tensor<6x8x5xf32>) -> tensor<5x6x8xf32> {
  %et = tensor.empty() : tensor<3x2x5x2x4xf32>
  %t = linalg.transpose ins(%a : tensor<2x5x3x4x2xf32>) outs(%et : tensor<3x2x5x2x4xf32>) permutation = [2, 0, 1, 4, 3]
  %u = linalg.unpack %t inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %c : tensor<3x2x5x2x4xf32> -> tensor<6x8x5xf32>
  %er = tensor.empty() : tensor<5x6x8xf32>
  %r = linalg.transpose ins(%u : tensor<6x8x5xf32>) outs(%er : tensor<5x6x8xf32>) permutation = [2, 0, 1]
  return %r : tensor<5x6x8xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !op
    transform.yield
  }
}

// -----

// A read goes past a slice.
// CHECK-LABEL: func.func @read_goes_past(
// CHECK: vector.transfer_read %arg0[%arg1]
func.func @read_goes_past(%a: tensor<8xf32>, %n: index) -> vector<4xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %s = tensor.extract_slice %a[%n] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %r = vector.transfer_read %s[%c0], %zero {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  return %r : vector<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.fold_tensor_subset_ops
    } : !op
    transform.yield
  }
}

// -----

// An unpack of one tile with its outer dimensions permuted.
// CHECK-LABEL: func.func @unpack_one_tile_with(
// CHECK: linalg.transpose
// CHECK: tensor.extract_slice
func.func @unpack_one_tile_with(%a: tensor<1x1x4x2xf32>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.unpack %a outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [4, 2] into %c : tensor<1x1x4x2xf32> -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !op
    transform.yield
  }
}

// -----

// A pack of one tile of some dimensions.
// CHECK-LABEL: func.func @pack_one_tile_some(
// CHECK: tensor.insert_slice
func.func @pack_one_tile_some(%a: tensor<3x1x4xf32>, %c: tensor<3x1x1x4xf32>) -> tensor<3x1x1x4xf32> {
  %r = linalg.pack %a inner_dims_pos = [2] inner_tiles = [4] into %c : tensor<3x1x4xf32> -> tensor<3x1x1x4xf32>
  return %r : tensor<3x1x1x4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !op
    transform.yield
  }
}
