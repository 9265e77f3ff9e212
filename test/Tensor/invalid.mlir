// RUN: gpuopt %s --split-input-file --verify-diagnostics

func.func @cast_changes_a_size(%t: tensor<4xf32>) {
  // expected-error @+1 {{operand type 'tensor<4xf32>' and result type 'tensor<5xf32>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @bitcast_changes_the_width(%t: tensor<4xi32>) {
  // expected-error @+1 {{operand type 'tensor<4xi32>' and result type 'tensor<4xi64>' are cast incompatible}}
  %0 = tensor.bitcast %t : tensor<4xi32> to tensor<4xi64>
  return
}

// -----

func.func @size_of_a_scalar(%t: tensor<f32>, %i: index) {
  // expected-error @+1 {{operand #0 must be non-0-ranked or unranked tensor, but got 'tensor<f32>'}}
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @size_missing() {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @element_missing(%x: f32) {
  // expected-error @+1 {{number of operands and types do not match: got 1 operands and 2 types}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @extract_without_index(%t: tensor<4xf32>) {
  // expected-error @+1 {{incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[] : tensor<4xf32>
  return
}

// -----

func.func @insert_without_index(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{incorrect number of indices}}
  %0 = tensor.insert %x into %t[] : tensor<4xf32>
  return
}

// -----

func.func @slice_of_higher_rank(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected rank to be smaller or equal to the other rank.}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<1x2xf32>
  return
}

// -----

func.func @slice_of_other_size(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected type to be 'tensor<2xf32>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @slice_of_other_elements(%t: tensor<4xf32>, %u: tensor<2xi8>) {
  // expected-error @+1 {{expected element type to be 'f32'}}
  %0 = tensor.insert_slice %u into %t[0] [2] [1] : tensor<2xi8> into tensor<4xf32>
  return
}

// -----

func.func @slice_past_the_end(%t: tensor<4xf32>) {
  // expected-error @+1 {{slice along dimension 0 runs out-of-bounds: 5 >= 4}}
  %0 = tensor.extract_slice %t[1] [3] [2] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @parallel_insert_outside_a_loop(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected InParallelOpInterface parent, got:}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @collapse_that_expands(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected the expanded type, 'tensor<4xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<2x2xf32>'.}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @group_missing(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{expected collapsed rank (2) to equal the number of reassociation maps (1).}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @group_is_empty(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{reassociation indices must not be empty}}
  %0 = tensor.collapse_shape %t [[0, 1], []] : tensor<2x2xf32> into tensor<4x1xf32>
  return
}

// -----

func.func @dimension_in_no_group(%t: tensor<2x2x1xf32>) {
  // expected-error @+1 {{expected reassociation map #0 to have size equal to the expanded rank (3), but it is  2.}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2x1xf32> into tensor<4xf32>
  return
}

// -----

func.func @group_out_of_order(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @group_of_other_size(%t: tensor<5xf32>) {
  // expected-error @+1 {{expected dimension 0 of collapsed type to be static value of 4}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<5xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @group_is_dynamic(%t: tensor<2x?xf32>) {
  // expected-error @+1 {{expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xf32> into tensor<4xf32>
  return
}

// -----

func.func @collapse_to_other_elements(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{expected collapsed type to be 'tensor<4xf32>', but got 'tensor<4xi32>'}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xi32>
  return
}

// -----

func.func @output_size_missing(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected number of static shape dims to be equal to the output rank (2) but found 1 inputs instead}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @reshape_to_other_elements(%t: tensor<4xf32>, %s: tensor<1xi32>) {
  // expected-error @+1 {{element types of source and destination tensor types should be the same}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @reshape_to_more_elements(%t: tensor<4xf32>, %s: tensor<1xi32>) {
  // expected-error @+1 {{source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @reshape_to_unknown_rank(%t: tensor<4xf32>, %s: tensor<?xi32>) {
  // expected-error @+1 {{cannot use shape operand with dynamic length to reshape to statically-ranked tensor type}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<?xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @reshape_to_other_rank(%t: tensor<4xf32>, %s: tensor<2xi32>) {
  // expected-error @+1 {{length of shape operand differs from the result's tensor rank}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<2xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @concat_of_nothing() {
  // expected-error @+1 {{requires at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @concat_of_other_rank(%t: tensor<2xf32>) {
  // expected-error @+1 {{rank of concatenated inputs must match result rank}}
  %0 = tensor.concat dim(0) %t : (tensor<2xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @concat_of_other_elements(%t: tensor<2xf32>) {
  // expected-error @+1 {{inputs and result element type must match}}
  %0 = tensor.concat dim(0) %t : (tensor<2xf32>) -> tensor<2xi8>
  return
}

// -----

func.func @concat_along_no_dimension(%t: tensor<2xf32>) {
  // expected-error @+1 {{concatenation dim must be less than the tensor rank}}
  %0 = tensor.concat dim(1) %t : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @concat_is_ragged(%t: tensor<1x2xf32>, %u: tensor<1x3xf32>) {
  // expected-error @+1 {{static concatenation size mismatch along non-concatenated dimension 1}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @concat_of_other_size(%t: tensor<2xf32>) {
  // expected-error @+1 {{result type 'tensor<5xf32>'does not match inferred shape 'tensor<4xf32>' static sizes}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @generate_by_integers(%x: f32) {
  // expected-error @+1 {{all body arguments must be index}}
  %0 = tensor.generate { ^bb0(%i: i32): tensor.yield %x : f32 } : tensor<2xf32>
  return
}

// -----

func.func @generate_without_index(%x: f32) {
  // expected-error @+1 {{must have one body argument per input dimension}}
  %0 = tensor.generate { tensor.yield %x : f32 } : tensor<2xf32>
  return
}

// -----

func.func @generate_other_elements() {
  // expected-error @+1 {{body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<2xf32>
  return
}

// -----

func.func @pad_of_other_rank(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{failed to infer expectedType from sourceType 'tensor<4xf32>', specified resultType is 'tensor<6xf32>'}}
  %0 = tensor.pad %t low[1, 2] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<6xf32>
  return
}

// -----

func.func @pad_to_other_size(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{specified type 'tensor<7xf32>' does not match the inferred type 'tensor<6xf32>'}}
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<7xf32>
  return
}

// -----

func.func @pad_without_index(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{expected the block to have 1 arguments}}
  %0 = tensor.pad %t low[1] high[1] { tensor.yield %x : f32 } : tensor<4xf32> to tensor<6xf32>
  return
}

// -----

func.func @pad_by_integers(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{expected block argument 1 to be an index}}
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: i8): tensor.yield %x : f32 } : tensor<4xf32> to tensor<6xf32>
  return
}

// -----

func.func @pad_with_other_elements(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected yield type to match shape element type}}
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %i : index } : tensor<4xf32> to tensor<6xf32>
  return
}

// -----

func.func @gather_along_nothing(%t: tensor<4xf32>, %at: tensor<3x1xi32>) {
  // expected-error @+1 {{gather_dims must be non-empty}}
  %0 = tensor.gather %t[%at] gather_dims([]) : (tensor<4xf32>, tensor<3x1xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @gather_along_too_many(%t: tensor<4xf32>, %at: tensor<3x2xi32>) {
  // expected-error @+1 {{gather_dims overflow source rank}}
  %0 = tensor.gather %t[%at] gather_dims([0, 1]) : (tensor<4xf32>, tensor<3x2xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @gather_with_long_coordinates(%t: tensor<4xf32>, %at: tensor<3x2xi32>) {
  // expected-error @+1 {{gather_dims length must match the size of last dimension of indices}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<3x2xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @gather_along_no_dimension(%t: tensor<4xf32>, %at: tensor<3x1xi32>) {
  // expected-error @+1 {{gather_dims value must be smaller than source rank}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4xf32>, tensor<3x1xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @gather_out_of_order(%t: tensor<4x4xf32>, %at: tensor<3x2xi32>) {
  // expected-error @+1 {{gather_dims values must be strictly increasing}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<4x4xf32>, tensor<3x2xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @gather_of_other_size(%t: tensor<4xf32>, %at: tensor<3x1xi32>) {
  // expected-error @+1 {{result type mismatch: expected 'tensor<3x1xf32>' or its rank-reduced variant 'tensor<3xf32>' (got: 'tensor<2xf32>')}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<3x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @scatter_may_collide(%t: tensor<3xf32>, %at: tensor<3x1xi32>) {
  // expected-error @+1 {{requires 'unique' attribute to be set}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<3xf32>, tensor<3xf32>, tensor<3x1xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @scatter_of_other_size(%t: tensor<4xf32>, %at: tensor<3x1xi32>) {
  // expected-error @+1 {{source type mismatch: expected 'tensor<3x1xf32>' or its rank-reduced variant 'tensor<3xf32>' (got: 'tensor<4xf32>')}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) unique : (tensor<4xf32>, tensor<4xf32>, tensor<3x1xi32>) -> tensor<4xf32>
  return
}
