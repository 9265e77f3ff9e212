// RUN: gpuopt %s -expand-strided-metadata | FileCheck %s
// DIFFERS: mlir-opt crashes.

// CHECK: @matrix(%{{.*}}: memref<?xf32>, %[[ROWS:.*]]: index, %[[COLUMNS:.*]]: index)
// CHECK: offset: [0], sizes: [%[[ROWS]], %[[COLUMNS]]], strides: [%[[COLUMNS]], 1]
func.func @matrix(%a: memref<?xf32>, %rows: index, %columns: index) -> memref<?x?xf32> {
  %0 = memref.expand_shape %a [[0, 1]] output_shape [%rows, %columns] : memref<?xf32> into memref<?x?xf32>
  return %0 : memref<?x?xf32>
}
