// RUN: gpuopt %s -canonicalize | FileCheck %s
// DIFFERS: mlir-opt makes invalid IR of the first three, and drops the new stride of the last.

// CHECK-LABEL: @casts_that_disagree
// CHECK-NEXT: memref.cast %{{.*}} : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: memref.cast %{{.*}} : memref<?xf32> to memref<8xf32>
func.func @casts_that_disagree(%a: memref<4xf32>) -> memref<8xf32> {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<8xf32>
  return %1 : memref<8xf32>
}

// CHECK-LABEL: @negative_size
// CHECK: memref.view %{{.*}} to memref<?xf32>
func.func @negative_size(%a: memref<?xi8>, %i: index) -> memref<?xf32> {
  %n = arith.constant -3 : index
  %0 = memref.view %a[%i][%n] : memref<?xi8> to memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: @negative_offset
// CHECK: memref.reinterpret_cast %{{.*}} to offset: [%{{.*}}]
func.func @negative_offset(%a: memref<4xf32>) -> memref<2xf32, strided<[1], offset: ?>> {
  %n = arith.constant -3 : index
  %0 = memref.reinterpret_cast %a to offset: [%n], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
  return %0 : memref<2xf32, strided<[1], offset: ?>>
}

// CHECK-LABEL: @same_type_but_new_stride
// CHECK-NEXT: %[[NEW:.*]] = memref.reinterpret_cast
// CHECK-NEXT: return %[[NEW]]
func.func @same_type_but_new_stride(%a: memref<2xf32, strided<[?]>>, %n: index) -> memref<2xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [%n] : memref<2xf32, strided<[?]>> to memref<2xf32, strided<[?]>>
  return %0 : memref<2xf32, strided<[?]>>
}
