// RUN: gpuopt %s -generate-runtime-verification | FileCheck %s

// CHECK: memref.load %arg0[%arg1, %arg1] : memref<?x4xf32>\0A^ out-of-bounds access
// CHECK: rank mismatch
// CHECK: stride mismatch of dim 0
// CHECK: size of 0-th source/target dim
// CHECK: index is out of bounds
// CHECK: do not divide src dim evenly
// CHECK: subview runs out-of-bounds
// CHECK: not aligned to 16
// CHECK: size mismatch of dim 1
// CHECK: extract_slice runs out-of-bounds
// CHECK: unexpected negative result
// CHECK: incompatible with inferred dimension size
func.func @m(%m: memref<?x4xf32>, %i: index, %v: f32, %u: memref<*xf32>, %s: memref<?xf32, strided<[?], offset: ?>>) {
  %0 = memref.load %m[%i, %i] : memref<?x4xf32>
  %1 = memref.cast %u : memref<*xf32> to memref<?x4xf32>
  %2 = memref.cast %s : memref<?xf32, strided<[?], offset: ?>> to memref<3xf32, strided<[?], offset: ?>>
  memref.copy %m, %1 : memref<?x4xf32> to memref<?x4xf32>
  %3 = memref.dim %m, %i : memref<?x4xf32>
  %4 = memref.expand_shape %m [[0, 1], [2]] output_shape [%i, 2, 4] : memref<?x4xf32> into memref<?x2x4xf32>
  %5 = memref.subview %s[%i] [2] [1] : memref<?xf32, strided<[?], offset: ?>> to memref<2xf32, strided<[?], offset: ?>>
  %6 = memref.assume_alignment %m, 16 : memref<?x4xf32>
  return
}
func.func @t(%t: tensor<?x4xf32>, %i: index, %v: f32, %u: tensor<*xf32>, %s: tensor<?xf32>) {
  %0 = tensor.extract %t[%i, %i] : tensor<?x4xf32>
  %1 = tensor.cast %u : tensor<*xf32> to tensor<?x4xf32>
  %2 = tensor.insert %v into %s[%i] : tensor<?xf32>
  %3 = tensor.dim %t, %i : tensor<?x4xf32>
  %5 = tensor.extract_slice %s[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
  return
}
func.func @l(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  linalg.conv_1d ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<?xf32>)
  return
}
