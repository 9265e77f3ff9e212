// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @alloc_tensor(%arg0: i16) {
  // expected-error@+1 {{invalid kind of type specified}}
  %0 = bufferization.alloc_tensor() copy(%arg0) : i16
  return
}

// -----

func.func @alloc_tensor(%arg0: tensor<f32>) {
  // expected-error@+1 {{expected that `copy` and return type match}}
  %0 = "bufferization.alloc_tensor"(%arg0) <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (tensor<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @materialize_in_destination(%arg0: tensor<4xi1>, %arg1: memref<4xf32>) {
  // expected-error@+1 {{failed to verify that all of}}
  bufferization.materialize_in_destination %arg0 in writable %arg1 : (tensor<4xi1>, memref<4xf32>) -> ()
  return
}

// -----

func.func @materialize_in_destination(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) {
  // expected-error@+1 {{tensor 'dest' implies exactly one tensor result}}
  bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}

// -----

func.func @materialize_in_destination(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) {
  // expected-error@+1 {{result and 'dest' types must match}}
  %0 = bufferization.materialize_in_destination %arg0 in %arg1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @materialize_in_destination(%arg0: tensor<f32>, %arg1: memref<4xf32>) {
  // expected-error@+1 {{rank mismatch between source and destination shape}}
  bufferization.materialize_in_destination %arg0 in writable %arg1 : (tensor<f32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @dealloc(%arg0: memref<2xf32>, %arg1: i1) {
  // expected-error@+1 {{must have the same number of updated conditions (results) as retained operands}}
  %0 = "bufferization.dealloc"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (memref<2xf32>, i1) -> i1
  return
}

// -----

func.func @load(%arg0: memref<2xi32>) {
  // expected-error@+1 {{incorrect number of indices for load, expected 1 but got 0}}
  %0 = memref.load %arg0[] : memref<2xi32>
  return
}

// -----

func.func @store(%arg0: i24, %arg1: memref<2xi24>) {
  // expected-error@+1 {{store index operand count not equal to memref rank}}
  memref.store %arg0, %arg1[] : memref<2xi24>
  return
}

// -----

func.func @copy(%arg0: memref<i32>, %arg1: memref<f64>) {
  // expected-error@+1 {{requires the same element type for all operands}}
  memref.copy %arg0, %arg1 : memref<i32> to memref<f64>
  return
}

// -----

func.func @copy(%arg0: memref<2xf32>, %arg1: memref<f32>) {
  // expected-error@+1 {{requires the same shape for all operands}}
  memref.copy %arg0, %arg1 : memref<2xf32> to memref<f32>
  return
}

// -----

func.func @realloc(%arg0: memref<?xf32>, %arg1: index) {
  // expected-error@+1 {{unsupported layout for result memref type 'memref<?xf32, strided<[2]>>'}}
  %0 = memref.realloc %arg0(%arg1) : memref<?xf32> to memref<?xf32, strided<[2]>>
  return
}

// -----

func.func @realloc(%arg0: memref<?xi64>, %arg1: index) {
  // expected-error@+1 {{different element types specified for source memref type 'memref<?xi64>' and result memref type 'memref<?xf32>'}}
  %0 = memref.realloc %arg0(%arg1) : memref<?xi64> to memref<?xf32>
  return
}

// -----

func.func @realloc(%arg0: memref<?xf32>) {
  // expected-error@+1 {{missing dimension operand for result type 'memref<?xf32>'}}
  %0 = memref.realloc %arg0() : memref<?xf32> to memref<?xf32>
  return
}

// -----

func.func @atomic_rmw(%arg0: i32, %arg1: memref<?xi32>) {
  // expected-error@+1 {{expects the number of subscripts to be equal to memref rank}}
  %0 = memref.atomic_rmw addi %arg0, %arg1[] : (i32, memref<?xi32>) -> i32
  return
}

// -----

func.func @atomic_rmw(%arg0: i32, %arg1: memref<?xi32>, %arg2: index) {
  // expected-error@+1 {{with kind 'maximumf' expects a floating-point type}}
  %0 = memref.atomic_rmw maximumf %arg0, %arg1[%arg2] : (i32, memref<?xi32>) -> i32
  return
}

// -----

func.func @alloca_scope(%arg0: f32, %arg1: memref<8xf32>, %arg2: index) {
  %0 = "memref.alloca_scope"() ({
    // expected-error@+1 {{with kind 'addi' expects an integer type}}
    %1 = "memref.atomic_rmw"(%arg0, %arg1, %arg2) <{kind = 1 : i64}> : (f32, memref<8xf32>, index) -> f32
    "memref.alloca_scope.return"(%1) : (f32) -> ()
  }) : () -> f32
  return
}

// -----

func.func @generic_atomic_rmw(%arg0: memref<f32>, %arg1: i1) {
  // expected-error@+1 {{expected block argument of the same type result type}}
  %0 = memref.generic_atomic_rmw %arg0[] : memref<f32> {
  ^bb0(%arg2: i1):
    %1 = llvm.fmul %arg2, %arg1 : i1
    memref.atomic_yield %1 : i1
  }
  return
}

// -----

func.func @prefetch(%arg0: memref<4xf32>) {
  // expected-error@+1 {{too few indices}}
  memref.prefetch %arg0[], write, locality<2>, data : memref<4xf32>
  return
}

// -----

func.func @prefetch(%arg0: memref<4xf32>, %arg1: index) {
  // expected-error@+1 {{rw specifier has to be 'read' or 'write'}}
  memref.prefetch %arg0[%arg1], i32, locality<2>, data : memref<4xf32>
  return
}

// -----

func.func @prefetch(%arg0: memref<8xf32>, %arg1: index) {
  // expected-error@+1 {{cache type has to be 'data' or 'instr'}}
  memref.prefetch %arg0[%arg1], write, locality<2>, write : memref<8xf32>
  return
}

// -----

func.func @dma_start(%arg0: memref<8xf32>, %arg1: index, %arg2: memref<i32>) {
  // expected-error@+1 {{expected two stride related operands}}
  memref.dma_start %arg0[%arg1], %arg0[%arg1], %arg1, %arg2[], %arg1 : memref<8xf32>, memref<8xf32>, memref<i32>
  return
}

// -----

func.func @dma_start(%arg0: memref<8xf32>, %arg1: index, %arg2: memref<i32>) {
  // expected-error@+1 {{fewer/more types expected}}
  memref.dma_start %arg0[%arg1], %arg0[%arg1], %arg1, %arg2[], %arg1, %arg1 : memref<8xf32>, i32<8xf32>, memref<i32>
  return
}

// -----

func.func @dma_start(%arg0: memref<8xf32>, %arg1: index, %arg2: i64) {
  // expected-error@+1 {{expected tag to be of memref type}}
  memref.dma_start %arg0[%arg1], %arg0[%arg1], %arg1, %arg2[], %arg1, %arg1 : memref<8xf32>, memref<8xf32>, i64
  return
}

// -----

func.func @dma_start(%arg0: memref<8xf32>, %arg1: index, %arg2: memref<4xf32>) {
  // expected-error@+1 {{incorrect number of operands}}
  memref.dma_start %arg0[%arg1], %arg0[%arg1], %arg1, %arg2[], %arg1, %arg1 : memref<8xf32>, memref<8xf32>, memref<4xf32>
  return
}

// -----

func.func @dma_start(%arg0: memref<8xf32>, %arg1: index, %arg2: memref<i32>) {
  // expected-error@+1 {{expected num elements to be of index type}}
  "memref.dma_start"(%arg0, %arg1, %arg0, %arg1, %arg2, %arg1, %arg1) : (memref<8xf32>, index, memref<8xf32>, index, memref<i32>, index, index) -> ()
  return
}

// -----

func.func @dma_wait(%arg0: memref<2xi32>, %arg1: index) {
  // expected-error@+1 {{expected tagIndices to have the same number of elements as the tagMemRef rank, expected 1, but got 0}}
  memref.dma_wait %arg0[], %arg1 : memref<2xi32>
  return
}

// -----

// expected-error@+1 {{type should be static shaped memref, but got 'tensor<2xf32>'}}
memref.global @table : tensor<2xf32>

// -----

// expected-error@+1 {{initial value element expected to be of type 'i8', but was of type 'f32'}}
"memref.global"() <{constant, initial_value = dense<1.500000e+00> : tensor<f32>, sym_name = "scalar", type = memref<i8>}> : () -> ()

// -----

// expected-error@+1 {{initial value shape expected to be 2 but was 2, 2}}
"memref.global"() <{initial_value = dense<7> : tensor<2x2xi32>, sym_name = "cells", sym_visibility = "private", type = memref<2xi32>}> : () -> ()

// -----

func.func @assume_alignment(%arg0: memref<4xf32>) {
  // expected-error@+1 {{alignment must be power of 2}}
  %assume_align = memref.assume_alignment %arg0, 7 : memref<4xf32>
  return
}

// -----

func.func @distinct_objects(%arg1: memref<?xi8>) {
  // expected-error@+1 {{operand types and result types must match}}
  %0:2 = "memref.distinct_objects"(%arg1) : (memref<?xi8>) -> (memref<4xf32>, memref<?xi8>)
  return
}

// -----

func.func @memory_space_cast(%arg0: memref<f32>) {
  // expected-error@+1 {{operand type 'memref<f32>' and result type 'memref<4xf32, 1>' are cast incompatible}}
  %memspacecast = memref.memory_space_cast %arg0 : memref<f32> to memref<4xf32, 1>
  return
}

// -----

func.func @subview(%arg0: memref<4xf32>) {
  // expected-error@+1 {{expected result type to be 'memref<4xf32, strided<[1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<8xf32>'}}
  %subview = memref.subview %arg0[0] [4] [1] : memref<4xf32> to memref<8xf32>
  return
}

// -----

func.func @subview(%arg0: memref<4xf64>) {
  // expected-error@+1 {{expected result element type to be 'f64', but got 'memref<2xi32, strided<[2], offset: 1>>'}}
  %subview = memref.subview %arg0[1] [2] [2] : memref<4xf64> to memref<2xi32, strided<[2], offset: 1>>
  return
}

// -----

func.func @reinterpret_cast(%arg0: memref<?xf32, 3>, %arg1: index) {
  // expected-error@+1 {{different memory spaces specified for source type 'memref<?xf32, 3>' and result memref type 'memref<?xf32>'}}
  %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg1], strides: [1] : memref<?xf32, 3> to memref<?xf32>
  return
}

// -----

func.func @reinterpret_cast(%arg0: memref<64xi32>) {
  // expected-error@+1 {{different element types specified for source type 'memref<64xi32>' and result memref type 'memref<8x8xf32>'}}
  %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xf32>
  return
}

// -----

func.func @reshape(%arg0: memref<*xi16>, %arg1: memref<?xi32>) {
  // expected-error@+1 {{element types of source and destination memref types should be the same}}
  %0 = "memref.reshape"(%arg0, %arg1) : (memref<*xi16>, memref<?xi32>) -> memref<*xf32>
  return
}

// -----

func.func @reshape(%arg0: memref<*xf32>, %arg1: memref<?xindex>) {
  // expected-error@+1 {{cannot use shape operand with dynamic length to reshape to statically-ranked memref type}}
  %0 = "memref.reshape"(%arg0, %arg1) : (memref<*xf32>, memref<?xindex>) -> memref<4x?xf32>
  return
}

// -----

func.func @reshape(%arg0: memref<*xf32>, %arg1: memref<2xindex>) {
  // expected-error@+1 {{length of shape operand differs from the result's memref rank}}
  %reshape = memref.reshape %arg0(%arg1) : (memref<*xf32>, memref<2xindex>) -> memref<?xf32>
  return
}

// -----

func.func @collapse_shape(%arg0: memref<?x?xf32>) {
  // expected-error@+1 {{invalid number of reassociation groups: found 1, expected 2}}
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<?x?xf32> into memref<2x?xf32>
  return
}

// -----

func.func @collapse_shape(%arg0: memref<?x?xf32>) {
  // expected-error@+1 {{reassociation indices must be contiguous}}
  %collapse_shape = memref.collapse_shape %arg0 [[3, 1]] : memref<?x?xf32> into memref<?xf32>
  return
}

// -----

func.func @collapse_shape(%arg0: memref<4xf32>) {
  // expected-error@+1 {{reassociation index 1 is out of bounds}}
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<4xf32> into memref<?xf32>
  return
}

// -----

func.func @collapse_shape(%arg0: memref<?x4xf32>) {
  // expected-error@+1 {{collapsed dim (0) must be dynamic if and only if reassociation group is dynamic}}
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<?x4xf32> into memref<2xf32>
  return
}

// -----

func.func @collapse_shape(%arg0: memref<?x4xf32>) {
  // expected-error@+1 {{expanded rank (2) inconsistent with number of reassociation indices (1)}}
  %collapse_shape = memref.collapse_shape %arg0 [[0]] : memref<?x4xf32> into memref<?xf32>
  return
}

// -----

func.func @expand_shape(%arg0: memref<16xi32>) {
  // expected-error@+1 {{expected expanded type to be 'memref<4x4xi32>' but found 'memref<4x4xf32>'}}
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [4, 4] : memref<16xi32> into memref<4x4xf32>
  return
}

// -----

func.func @expand_shape(%arg0: memref<16xi32>) {
  // expected-error@+1 {{invalid output shape provided at pos 0}}
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [2, 4] : memref<16xi32> into memref<4x4xi32>
  return
}

// -----

func.func @collapse_shape(%arg0: memref<?x4xi1>) {
  // expected-error@+1 {{expected collapsed type to be 'memref<?xi1>' but found 'memref<?xf32>'}}
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<?x4xi1> into memref<?xf32>
  return
}

// -----

func.func @transpose(%arg0: memref<4xf32>) {
  // expected-error@+1 {{expected a permutation map of same rank as the input}}
  %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4xf32> to memref<4x?xf32, strided<[1, 4]>>
  return
}

// -----

func.func @transpose(%arg0: memref<6x?xf32>) {
  // expected-error@+1 {{result type 'memref<?x6xf32, strided<[2, ?]>>' is not equivalent to the canonical transposed input type 'memref<?x6xf32, affine_map<(d0, d1)[s0] ->}}
  %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<6x?xf32> to memref<?x6xf32, strided<[2, ?]>>
  return
}

// -----

func.func @view(%arg0: memref<256xi8, 1>, %arg1: index, %arg2: index) {
  // expected-error@+1 {{different memory spaces specified for base memref type 'memref<256xi8, 1>' and view memref type 'memref<4x?xf32>'}}
  %view = memref.view %arg0[%arg1][%arg2] : memref<256xi8, 1> to memref<4x?xf32>
  return
}

// -----

func.func @cstr_broadcastable(%arg0: !shape.shape) {
  // expected-error@+1 {{required at least 2 input shapes}}
  %0 = "shape.cstr_broadcastable"(%arg0) : (!shape.shape) -> !shape.witness
  return
}

// -----

func.func @scatter(%arg0: tensor<3x4x1xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<3x1xindex>) {
  // expected-error@+1 {{scatter_dims must be non-empty}}
  %scatter = tensor.scatter %arg0 into %arg1[%arg2] scatter_dims([]) unique : (tensor<3x4x1xf32>, tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<4x5xf32>
  return
}

// -----

func.func @from_elements() {
  // expected-error@+1 {{failed to verify that operand types match result element type}}
  %0 = "tensor.from_elements"() : () -> tensor<1xindex>
  return
}

// -----

// expected-error@+1 {{type should be static shaped memref, but got 'memref<?xf32>'}}
"memref.global"() <{sym_name = "table", type = memref<?xf32>}> : () -> ()
"func.func"() <{function_type = () -> memref<?xf32>, sym_name = "of_a_global", sym_visibility = "public"}> ({
  %0 = "memref.get_global"() <{name = @table}> : () -> memref<?xf32>
  "func.return"(%0) : (memref<?xf32>) -> ()
}) : () -> ()

// -----

func.func public @of_a_global() -> memref<2xf32> {
  // expected-error@+1 {{'table' does not reference a valid global memref}}
  %0 = memref.get_global @table : memref<2xf32>
  return %0 : memref<2xf32>
}

// -----

"func.func"() <{function_type = (memref<4xf32>) -> (), sym_name = "slice_is_left"}> ({
^bb0(%arg0: memref<4xf32>):
  // expected-error@+1 {{different memory spaces specified for base memref type 'memref<4xf32>' and subview memref type 'memref<2xf32, strided<[1]>, 3>'}}
  %0 = "memref.subview"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (memref<4xf32>) -> memref<2xf32, strided<[1]>, 3>
  "func.return"() : () -> ()
}) : () -> ()

// -----

func.func @negative_size(%arg0: memref<?xi8>, %arg1: index) -> memref<?xf32, strided<[2]>> {
  %c-3 = arith.constant -3 : index
  // expected-error@+1 {{unsupported map for result memref type 'memref<?xf32, strided<[2]>>'}}
  %view = memref.view %arg0[%arg1][%c-3] : memref<?xi8> to memref<?xf32, strided<[2]>>
  return %view : memref<?xf32, strided<[2]>>
}
