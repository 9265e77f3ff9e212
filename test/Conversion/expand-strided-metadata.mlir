// RUN: gpuopt %s --split-input-file -expand-strided-metadata --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @column
// CHECK: %[[BASE:[a-z_]*]], {{.*}} = memref.extract_strided_metadata
// CHECK: %[[AT:.*]] = affine.apply affine_map<()[s0] -> (s0 + 14)>
// CHECK: memref.reinterpret_cast %[[BASE]] to offset: [%[[AT]]], sizes: [2], strides: [21]
func.func @column(%a: memref<9x7xf32>, %j: index) -> memref<2xf32, strided<[21], offset: ?>> {
  %0 = memref.subview %a[2, %j] [2, 1] [3, 1] : memref<9x7xf32> to memref<2xf32, strided<[21], offset: ?>>
  return %0 : memref<2xf32, strided<[21], offset: ?>>
}

// -----

// CHECK-LABEL: @rows_of_five
// CHECK: %[[ROWS:.*]] = affine.apply affine_map<()[s0] -> (s0 floordiv 5)>
// CHECK: sizes: [%[[ROWS]], 5], strides: [5, 1]
func.func @rows_of_five(%a: memref<?xf32>, %n: index) -> memref<?x5xf32> {
  %0 = memref.expand_shape %a [[0, 1]] output_shape [%n, 5] : memref<?xf32> into memref<?x5xf32>
  return %0 : memref<?x5xf32>
}

// -----

// CHECK-LABEL: @stride_of_a_new_buffer
// CHECK-NEXT: %[[STRIDE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 3)>
// CHECK-NEXT: return %[[STRIDE]]
func.func @stride_of_a_new_buffer(%n: index) -> index {
  %0 = memref.alloca(%n) : memref<2x?x3xf32>
  %1:8 = memref.extract_strided_metadata %0 : memref<2x?x3xf32> -> memref<f32>, index, index, index, index, index, index, index
  return %1#5 : index
}
