// RUN: gpuopt %s --split-input-file --verify-diagnostics --mlir-print-op-generic

func.func @size_missing() {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = memref.alloc() : memref<?x3xf32>
  return
}

// -----

func.func @slice_keeps_the_strides(%a: memref<6x6xf32>) {
  // expected-error @+1 {{to be 'memref<2x3xf32, strided<[6, 1]>>' or a rank-reduced version. (mismatch of result layout)}}
  %0 = memref.subview %a[0, 0] [2, 3] [1, 1] : memref<6x6xf32> to memref<2x3xf32>
  return
}

// -----

func.func @slice_past_the_end(%a: memref<6xf32>) {
  // expected-error @+1 {{slice along dimension 0 runs out-of-bounds: 7 >= 6}}
  %0 = memref.subview %a[1] [4] [2] : memref<6xf32> to memref<4xf32, strided<[2], offset: 1>>
  return
}

// -----

func.func @collapse_over_a_gap(%a: memref<3x3xf32, strided<[5, 1]>>) {
  // expected-error @+1 {{collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<3x3xf32, strided<[5, 1]>> into memref<9xf32>
  return
}

// -----

func.func @expand_to_more_elements(%a: memref<6xf32>) {
  // expected-error @+1 {{collapsed dim size (6) must equal reassociation group size (8)}}
  %0 = memref.expand_shape %a [[0, 1]] output_shape [2, 4] : memref<6xf32> into memref<2x4xf32>
  return
}

// -----

func.func @cast_to_another_size(%a: memref<6xf32>) {
  // expected-error @+1 {{are cast incompatible}}
  %0 = memref.cast %a : memref<6xf32> to memref<7xf32>
  return
}

// -----

func.func @stride_against_type(%a: memref<6xf32>) {
  // expected-error @+1 {{expected result type with stride = 2 instead of 1 in dim = 0}}
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [3], strides: [2] : memref<6xf32> to memref<3xf32>
  return
}

// -----

memref.global @counts : memref<2xi32>
func.func @global_of_another_type() {
  // expected-error @+1 {{does not match type 'memref<2xi32>' of the global memref @counts}}
  %0 = memref.get_global @counts : memref<3xi32>
  return
}

// -----

// expected-error @+1 {{requires an ancestor op with AutomaticAllocationScope trait}}
%0 = memref.alloca() : memref<f32>

// -----

// A recipe is such a scope.
acc.private.recipe @cell : memref<f32> init {
^bb0(%original: memref<f32>):
  %0 = memref.alloca() : memref<f32>
  acc.yield %0 : memref<f32>
}
