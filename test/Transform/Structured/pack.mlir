// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// A matmul gets inner loops, with padding where tiles are ragged.
// CHECK-LABEL: func.func @matmul_gets_inner(
// CHECK: linalg.pack %arg0 padding_value
// CHECK: linalg.pack %arg1 inner_dims_pos
// CHECK: linalg.generic
// CHECK: linalg.unpack
func.func @matmul_gets_inner(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack %op packed_sizes = [4, 0, 2] : (!op) -> !op
    transform.yield
  }
}

// -----

// Dynamic operands are packed.
// CHECK-LABEL: func.func @dynamic_operands_packed(
// CHECK: tensor<?x?x2x4xf32>, tensor<?x?x3x4xf32>
func.func @dynamic_operands_packed(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack %op packed_sizes = [2, 3, 4] : (!op) -> !op
    transform.yield
  }
}

// -----

// A matmul is found and packed.
// CHECK-LABEL: func.func @matmul_found_packed(
// CHECK: linalg.generic {{.*}} outs({{.*}} : tensor<2x3x1x2x8xf32>)
func.func @matmul_found_packed(%a: tensor<2x5x6xf32>, %b: tensor<2x6x7xf32>, %c: tensor<2x5x7xf32>) -> tensor<2x5x7xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<2x5x6xf32>, tensor<2x6x7xf32>) outs(%c : tensor<2x5x7xf32>) -> tensor<2x5x7xf32>
  return %r : tensor<2x5x7xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack_greedily %op matmul_packed_sizes = [2, 0, 4]
        matmul_padded_sizes_next_multiple_of = [0, 4, 0] matmul_inner_dims_order = [1, 2, 0] : (!op) -> !op
    transform.yield
  }
}

// -----

// A pack and its unpack are transposed together.
// CHECK-LABEL: func.func @pack_unpack_transposed(
// CHECK: linalg.pack %arg2 outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
// CHECK: linalg.unpack {{.*}} inner_tiles = [5, 2]
func.func @pack_unpack_transposed(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack %op packed_sizes = [2, 5, 0] : (!op) -> !op
    %unpack = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !op
    %turned:3 = transform.structured.pack_transpose %unpack with_compute_op(%new) outer_perm = [1, 0] inner_perm = [1, 0] : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// A pack is a pad, a reshape and a transpose.
// CHECK-LABEL: func.func @pack_pad_reshape(
// CHECK: tensor.pad
// CHECK: tensor.expand_shape
// CHECK: linalg.transpose
func.func @pack_pad_reshape(%a: tensor<5x6xf32>, %c: tensor<2x3x2x3xf32>, %v: f32) -> tensor<2x3x2x3xf32> {
  %r = linalg.pack %a padding_value(%v : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<5x6xf32> -> tensor<2x3x2x3xf32>
  return %r : tensor<2x3x2x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %op : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    transform.yield
  }
}

// -----

// One tile that ends in a unit dimension is no insertion.
// CHECK-LABEL: func.func @one_tile_ends(
// CHECK: tensor.expand_shape
// CHECK: linalg.transpose
func.func @one_tile_ends(%a: tensor<3x1x1xf32>, %c: tensor<1x1x1x4x1xf32>, %v: f32) -> tensor<1x1x1x4x1xf32> {
  %r = linalg.pack %a padding_value(%v : f32) inner_dims_pos = [0, 1] inner_tiles = [4, 1] into %c : tensor<3x1x1xf32> -> tensor<1x1x1x4x1xf32>
  return %r : tensor<1x1x1x4x1xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %op : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    transform.yield
  }
}

// -----

// An unpack is a transpose, a reshape and a slice.
// CHECK-LABEL: func.func @unpack_transpose_reshape(
// CHECK: linalg.transpose
// CHECK: tensor.collapse_shape
// CHECK: tensor.extract_slice
func.func @unpack_transpose_reshape(%a: tensor<3x2x2x3xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.unpack %a inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %c : tensor<3x2x2x3xf32> -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["linalg.unpack"]} in %root : (!op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %op : (!transform.op<"linalg.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}

// -----

// An input's pack is transposed alone.
// CHECK-LABEL: func.func @input_pack_transposed(
// CHECK: linalg.pack %arg0 {{.*}} inner_dims_pos = [1, 0] inner_tiles = [4, 2]
func.func @input_pack_transposed(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack %op packed_sizes = [2, 5, 4] : (!op) -> !op
    %pack = transform.get_producer_of_operand %new[0] : (!op) -> !op
    %turned:3 = transform.structured.pack_transpose %pack with_compute_op(%new) inner_perm = [1, 0] : (!op, !op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// What holds no matmul is not packed greedily.
// CHECK-LABEL: func.func @holds_no_matmul(
// CHECK-NOT: linalg.pack
// CHECK: return
func.func @holds_no_matmul(%a: tensor<3x4xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x4xf32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.addf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new = transform.structured.pack_greedily %op matmul_packed_sizes = [2, 2, 2] matmul_inner_dims_order = [0, 1, 2] : (!op) -> !op
    transform.yield
  }
}

// -----

// A dynamic tile is packed.
// CHECK: ceildiv 2
// CHECK-LABEL: func.func @dynamic_tile_packed(
// CHECK: linalg.pack
func.func @dynamic_tile_packed(%a: tensor<?x8xf32>, %b: tensor<8x10xf32>, %c: tensor<?x10xf32>) -> tensor<?x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x10xf32>) outs(%c : tensor<?x10xf32>) -> tensor<?x10xf32>
  return %r : tensor<?x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %new = transform.structured.pack %tile packed_sizes = [2, 0, 0] : (!op) -> !op
    transform.yield
  }
}
