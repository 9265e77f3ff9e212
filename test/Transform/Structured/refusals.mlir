// RUN: gpuopt %s -split-input-file -transform-interpreter -verify-diagnostics -o /dev/null
// DIFFERS: mlir-opt gives no reason, or goes on to a wrong result.

// Zeros would change a maximum.
func.func @zeros_would_change(%a: tensor<3x5xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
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
    // expected-error @below {{loop #1 is a reduction, whose result the padding would change: each added term must be 0xFF800000}}
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [1]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Zeros are no divisors.
func.func @zeros_no_divisors(%a: tensor<5xi32>, %c: tensor<5xi32>) -> tensor<5xi32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%a : tensor<5xi32>) outs(%c : tensor<5xi32>) {
  ^bb0(%x: i32, %o: i32):
    %q = arith.divsi %o, %x : i32
    linalg.yield %q : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{'arith.divsi' would divide by the padding}}
    %new = transform.structured.pack %op packed_sizes = [4] : (!op) -> !op
    transform.yield
  }
}

// -----

// More iterations would extract past the end.
func.func @more_iterations_would(%t: tensor<3x3xf32>, %n: index, %c: tensor<3x3xf32>) -> tensor<3x3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} outs(%c : tensor<3x3xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %e = tensor.extract %t[%i, %j] : tensor<3x3xf32>
    linalg.yield %e : f32
  } -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{'tensor.extract' would read past the end}}
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [4] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A size without a bound has no static padding.
func.func @size_without_bound(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{failed to pad op: dimension 0 of an operand has no constant bound}}
    %padded:3 = transform.structured.pad %op {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32],
        padding_dimensions = [0, 1, 2]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// A loop is not padded to less than it has.
func.func @loop_not_padded(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{loop #0 cannot be padded to 4}}
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [4] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

// A padding value has the type of its operand.
func.func @padding_value_has(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{expects a padding value of type 'f32', got 0 : i32}}
    %new:3 = transform.structured.pad %op {padding_values = [0 : i32], padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// A padding value is a number.
func.func @padding_value_number(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{expects a padding that parses to 'f32'}}
    %new:3 = transform.structured.pad %op {padding_values = ["zero"], padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// Each padded operand needs a value.
func.func @each_padded_operand(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{no padding value is given for operand #2}}
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_values = [0.0 : f32], padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

// The pad of a tile that the loop updates is not hoisted.
func.func @pad_tile_loop(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{when applied to this op}}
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
    %pad = transform.get_producer_of_operand %padded#0[2] : (!op) -> !op
    // expected-error @below {{what is padded changes from one iteration to the next}}
    %new = transform.structured.hoist_pad %pad by 1 loops : (!op) -> !op
    transform.yield
  }
}

// -----

// A window is not packed.
func.func @window_not_packed(%a: tensor<7xf32>, %b: tensor<3xf32>, %c: tensor<5xf32>) -> tensor<5xf32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.conv_1d ins(%a, %b : tensor<7xf32>, tensor<3xf32>) outs(%c : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{loop #0 must index at most one dimension of an operand, and that alone}}
    %new = transform.structured.pack %op packed_sizes = [2, 0] : (!op) -> !op
    transform.yield
  }
}

// -----

// Packing needs a size for each loop.
func.func @packing_needs_size(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{requires number of packed sizes match the number of loops (1 vs 3)}}
    %new = transform.structured.pack %op packed_sizes = [2] : (!op) -> !op
    transform.yield
  }
}

// -----

// Full tiles would run past an operand that is not promoted.
func.func @full_tiles_would(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  // expected-note @below {{when applied to this op}}
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops:3 = transform.structured.tile_using_for %op tile_sizes [4, 4, 3] : (!op) -> (!op, !op, !op, !op)
    // expected-error @below {{longer than operand #1}}
    %new = transform.structured.promote %tile {operands_to_promote = [0, 2], use_full_tiles_by_default} : (!op) -> !op
    transform.yield
  }
}

// -----

// Only views are promoted.
func.func @only_views_promoted(%a: memref<6x8xf32>, %b: memref<8x10xf32>, %c: memref<6x10xf32>) {
  // expected-note @below {{when applied to this op}}
  linalg.matmul ins(%a, %b : memref<6x8xf32>, memref<8x10xf32>) outs(%c : memref<6x10xf32>)
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{none of the operands to promote is a 'memref.subview'}}
    %new = transform.structured.promote %op : (!op) -> !op
    transform.yield
  }
}

// -----

// A factor must divide the reduction.
func.func @factor_must_divide(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{divide the static size of loop #2}}
    %new:4 = transform.structured.split_reduction %op {split_factor = 3} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// A difference is no reduction that can be split.
func.func @difference_no_reduction(%a: tensor<3x8xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x8xf32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.subf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{an init is not reduced by one op that has a neutral element}}
    %new:4 = transform.structured.split_reduction %op {split_factor = 2} : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }
}

// -----

// Dynamic shapes need vector sizes.
func.func @dynamic_shapes_need(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  // expected-error @below {{Attempted to vectorize, but failed: dynamic shapes need vector sizes}}
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// Vectors must hold the loops.
func.func @vectors_must_hold(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-error @below {{vector size #0 is 4, but must be at least 6}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op vector_sizes [4, 10, 8] : !op
    transform.yield
  }
}

// -----

// A difference is no reduction on vectors.
func.func @difference_no_reduction_on(%a: tensor<3x8xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  // expected-error @below {{init #0 is not reduced by one op that 'vector.multi_reduction' has}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x8xf32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %o: f32):
    %s = arith.subf %x, %o : f32
    linalg.yield %s : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A convolution of images is decomposed first.
func.func @convolution_images_decomposed(%a: tensor<4x4xf32>, %b: tensor<2x2xf32>, %c: tensor<3x3xf32>) -> tensor<3x3xf32> {
  // expected-error @below {{tile and decompose it first}}
  %r = linalg.conv_2d ins(%a, %b : tensor<4x4xf32>, tensor<2x2xf32>) outs(%c : tensor<3x3xf32>) -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A function is not vectorized as one op.
func.func @function_not_vectorized() -> i32 {
  // expected-error @below {{Unsupported Op, cannot vectorize}}
  %r = arith.constant 1 : i32
  return %r : i32
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!op) -> !op
    transform.structured.vectorize %op : !op
    transform.yield
  }
}

// -----

// A reduction is not flattened.
func.func @reduction_not_flattened(%a: tensor<3x8xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  // expected-error @below {{only elementwise flattening is supported}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x8xf32>) outs(%c : tensor<3xf32>) {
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
    %new = transform.structured.flatten_elementwise %op : (!op) -> !op
    transform.yield
  }
}

// -----

// An interchange names each loop.
func.func @interchange_names_each(%a: tensor<3x8xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%a : tensor<3x8xf32>) outs(%c : tensor<3xf32>) {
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
    // expected-error @below {{has length (1) different from the number of loops}}
    %new = transform.structured.interchange %op iterator_interchange = [0] : (!op) -> !op
    transform.yield
  }
}

// -----

// A copy of tensors is no memref.copy.
func.func @copy_tensors_no(%a: tensor<4xf32>, %c: tensor<4xf32>) -> tensor<4xf32> {
  // expected-note @below {{target op}}
  %r = linalg.copy ins(%a : tensor<4xf32>) outs(%c : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{cannot transform a linalg.copy on tensors}}
    %new = transform.structured.linalg_copy_to_memref %op : (!op) -> !op
    transform.yield
  }
}

// -----

// Winograd's filtering has no strides.
func.func @winograd_filtering_has(%a: tensor<1x7x7x1xf32>, %b: tensor<1x3x3x1xf32>, %c: tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%a, %b : tensor<1x7x7x1xf32>, tensor<1x3x3x1xf32>) outs(%c : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>
  return %r : tensor<1x3x3x1xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    // expected-error @below {{it needs strides and dilations of 1}}
    %new = transform.structured.winograd_conv2d %op {fmr = 0 : i32} : (!op) -> !op
    transform.yield
  }
}

// -----

// Vectors must hold the largest tile.
func.func @vectors_must_hold_largest(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-error @below {{vector size #0 is 2, but must be at least 4}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    transform.structured.vectorize %tile vector_sizes [2, 10, 8] : !op
    transform.yield
  }
}

// -----

// A tile is not padded to less than the largest.
func.func @tile_not_padded(%a: tensor<6x8xf32>, %b: tensor<8x10xf32>, %c: tensor<6x10xf32>) -> tensor<6x10xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<6x8xf32>, tensor<8x10xf32>) outs(%c : tensor<6x10xf32>) -> tensor<6x10xf32>
  return %r : tensor<6x10xf32>
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
    %tile, %loops = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
    // expected-error @below {{loop #0 cannot be padded to 2}}
    %new:2 = transform.structured.pad_tiling_interface %tile to padding_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }
}
