// RUN: gpuopt %s -split-input-file -transform-interpreter -test-transform-dialect-erase-schedule | FileCheck %s

// Ragged tiles get static sizes.
// CHECK-LABEL: func.func @ragged_tiles_get(
// CHECK: tensor.pad
// CHECK: linalg.matmul ins({{.*}} : tensor<4x3xf32>, tensor<3x4xf32>)
// CHECK: bufferization.materialize_in_destination
func.func @ragged_tiles_get(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 4, 3] : (!op) -> (!op, !op, !op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Sizes are rounded up, and the result is copied back.
// CHECK-LABEL: func.func @sizes_rounded_up(
// CHECK: tensor.pad %arg1 nofold
// CHECK: linalg.matmul ins({{.*}} : tensor<8x8xf32>, tensor<8x10xf32>)
// CHECK: linalg.copy
func.func @sizes_rounded_up(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %padded:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0], nofold_flags = [0, 1], copy_back_op = "linalg.copy"} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Dynamic sizes are rounded up.
// CHECK: ceildiv 4
// CHECK-LABEL: func.func @dynamic_sizes_rounded(
// CHECK: tensor.pad
// CHECK: linalg.matmul
func.func @dynamic_sizes_rounded(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %padded:3 = transform.structured.pad %op pad_to_multiple_of [4, 2, 3] use_prescribed_tensor_shapes {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// A maximum is padded with what is given as text.
// CHECK-LABEL: func.func @maximum_padded_with(
// CHECK: arith.constant 0xFF800000
// CHECK: to tensor<3x8xf32>
func.func @maximum_padded_with(%a: tensor<3x5xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x5xf32>) outs(%c : tensor<3xf32>) {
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
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_values = ["0xFF800000", "0.0"], padding_dimensions = [1]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// A second op computes in the padding of the first.
// INDICES: 3
// CHECK-LABEL: func.func @second_op_computes(
// CHECK: %[[FILL:.*]] = linalg.fill
// CHECK: linalg.abs {{.*}} outs(%[[FILL]] : tensor<4xf32>)
func.func @second_op_computes(%a: tensor<8xf32>, %c: tensor<8xf32>, %n: index, %v: f32) -> tensor<?xf32> {
  %m = affine.min affine_map<()[s0] -> (s0, 4)>()[%n]
  %x = tensor.extract_slice %a[0] [%m] [1] : tensor<8xf32> to tensor<?xf32>
  %y = tensor.extract_slice %c[0] [%m] [1] : tensor<8xf32> to tensor<?xf32>
  %f = linalg.fill ins(%v : f32) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  %r = linalg.abs ins(%x : tensor<?xf32>) outs(%f : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:3 = transform.structured.pad %op {padding_dimensions = [0], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Loops get the given sizes.
// CHECK-LABEL: func.func @loops_get_given(
// CHECK: linalg.matmul ins({{.*}} : tensor<8x9xf32>, tensor<9x10xf32>)
// CHECK: tensor.extract_slice
func.func @loops_get_given(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [8, 0, 9] {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]} : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// The image of a convolution is padded to match its loops.
// CHECK-LABEL: func.func @image_convolution_padded(
// CHECK: to tensor<1x9x2xf32>
// CHECK: outs({{.*}} : tensor<1x4x2xf32>)
func.func @image_convolution_padded(%a: tensor<1x7x2xf32>, %b: tensor<3x2x2xf32>, %c: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>} ins(%a, %b : tensor<1x7x2xf32>, tensor<3x2x2xf32>) outs(%c : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %r : tensor<1x3x2xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [0, 4] pad_to_multiple_of : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A tile is rounded up to a static size.
// CHECK-LABEL: func.func @tile_rounded_up(
// CHECK: linalg.matmul ins({{.*}} : tensor<4x8xf32>, tensor<8x10xf32>)
func.func @tile_rounded_up(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %new:2 = transform.structured.pad_tiling_interface %tile to padding_sizes [4] pad_to_multiple_of : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// All tiles are padded ahead of the loop.
// CHECK-LABEL: func.func @all_tiles_padded(
// CHECK: tensor.empty({{.*}}) : tensor<?x4x8xf32>
// CHECK: %[[PACKED:.*]] = scf.for
// CHECK: tensor.pad
// CHECK: scf.for
// CHECK: tensor.extract_slice %[[PACKED]]
func.func @all_tiles_padded(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %padded#0[0] : (!op) -> !op
    %new = transform.structured.hoist_pad %pad by 1 loops : (!op) -> !op
    transform.yield
  }
}

// -----

// Hoisted tiles are transposed.
// CHECK-LABEL: func.func @hoisted_tiles_transposed(
// CHECK: tensor.empty({{.*}}) : tensor<?x?x3x4xf32>
// CHECK: linalg.transpose
// CHECK: linalg.transpose
// CHECK: linalg.matmul
func.func @hoisted_tiles_transposed(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 4, 3] : (!op) -> (!op, !op, !op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %padded#0[0] : (!op) -> !op
    %new = transform.structured.hoist_pad %pad by 3 loops, transpose by [1, 0] : (!op) -> !op
    transform.yield
  }
}

// -----

// The packing loops alone are built.
// CHECK-LABEL: func.func @packing_loops_alone(
// CHECK: scf.for
// CHECK: tensor.pad
// CHECK: tensor.insert_slice
// CHECK: scf.for
// CHECK: tensor.pad
func.func @packing_loops_alone(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %padded#0[0] : (!op) -> !op
    %new = transform.structured.hoist_pad.build_packing_loop_nest %pad above %loops : (!op, !op) -> !op
    transform.yield
  }
}

// -----

// A tile is padded to the tile size, even if the whole is smaller.
// CHECK-LABEL: func.func @tile_padded_tile(
// CHECK: linalg.matmul ins({{.*}} : tensor<7x8xf32>, tensor<8x10xf32>)
func.func @tile_padded_tile(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [7] : (!op) -> (!op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Poison pads what is cut off again.
// CHECK-LABEL: func.func @poison_pads_cut(
// CHECK: ub.poison
// CHECK: tensor.pad
func.func @poison_pads_cut(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [8] {padding_values = [#ub.poison, #ub.poison, #ub.poison]} : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A multiple is a parameter.
// CHECK-LABEL: func.func @multiple_parameter(
// CHECK: to tensor<8x12xf32>
func.func @multiple_parameter(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %by = transform.param.constant 4 : i64 -> !transform.param<i64>
    %new:3 = transform.structured.pad %op pad_to_multiple_of [%by] {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32], padding_dimensions = [1]} : (!op, !transform.param<i64>) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Tiles of a dynamic loop are padded ahead.
// CHECK-LABEL: func.func @tiles_dynamic_loop(
// CHECK: tensor.empty
// CHECK: scf.for
// CHECK: tensor.pad
// CHECK: scf.for
func.func @tiles_dynamic_loop(%a: tensor<?x8xf32>, %b: tensor<8x10xf32>, %c: tensor<?x10xf32>) -> tensor<?x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x10xf32>) outs(%c : tensor<?x10xf32>) -> tensor<?x10xf32>
  return %r : tensor<?x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %padded:3 = transform.structured.pad %tile {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %padded#0[0] : (!op) -> !op
    %new = transform.structured.hoist_pad %pad by 1 loops : (!op) -> !op
    transform.yield
  }
}

// -----

// A loop over a tile is bounded by the tile size.
// CHECK-LABEL: func.func @loop_over_tile(
// CHECK: scf.for
// CHECK: tensor.empty
// CHECK: scf.for
// CHECK: tensor.pad
// CHECK: scf.for
func.func @loop_over_tile(%a: tensor<?x8xf32>, %b: tensor<8x10xf32>, %c: tensor<?x10xf32>) -> tensor<?x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x10xf32>) outs(%c : tensor<?x10xf32>) -> tensor<?x10xf32>
  return %r : tensor<?x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    %inner, %loop = transform.structured.tile_using_for %tile tile_sizes [3] : (!op) -> (!op, !op)
    %padded:3 = transform.structured.pad %inner {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
    %pad = transform.get_producer_of_operand %padded#0[0] : (!op) -> !op
    %new = transform.structured.hoist_pad %pad by 1 loops : (!op) -> !op
    transform.yield
  }
}
