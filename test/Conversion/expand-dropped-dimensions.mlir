// RUN: gpuopt %s -expand-strided-metadata | FileCheck %s
// DIFFERS: mlir-opt goes by the strides alone, which cannot tell these two apart, and makes invalid IR.

// CHECK-LABEL: @dynamic_size_between_unit_dimensions(
// CHECK-SAME: %[[N:[a-z0-9]+]]: index
// CHECK: memref.reinterpret_cast {{.*}} sizes: [%[[N]], 1],
func.func @dynamic_size_between_unit_dimensions(%a: memref<?x?x?xf32, strided<[?, ?, ?]>>, %n: index)
    -> memref<?x1xf32, strided<[?, ?]>> {
  %0 = memref.subview %a[0, 0, 0] [1, %n, 1] [1, 1, 1]
      : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<?x1xf32, strided<[?, ?]>>
  return %0 : memref<?x1xf32, strided<[?, ?]>>
}

// CHECK-LABEL: @last_unit_dimension_dropped(
// CHECK-SAME: %[[N:[a-z0-9]+]]: index
// CHECK: memref.reinterpret_cast {{.*}} sizes: [1, %[[N]]],
func.func @last_unit_dimension_dropped(%a: memref<?x?x?xf32, strided<[?, ?, ?]>>, %n: index)
    -> memref<1x?xf32, strided<[?, ?]>> {
  %0 = memref.subview %a[0, 0, 0] [1, %n, 1] [1, 1, 1]
      : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x?xf32, strided<[?, ?]>>
  return %0 : memref<1x?xf32, strided<[?, ?]>>
}
