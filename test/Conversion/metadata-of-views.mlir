// RUN: gpuopt %s -expand-strided-metadata --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @collapsed(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %{{.*}}, %{{.*}}, %[[EXTRACT_STRIDED_METADATA:.*]]:2, %{{.*}}:2 = memref.extract_strided_metadata %[[M]] : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply affine_map<()[s0] -> (s0 * 4)>()[%[[EXTRACT_STRIDED_METADATA]]#0]
// CHECK-NEXT: return %[[APPLY]], %[[C1]]
func.func @collapsed(%m: memref<?x4xf32>) -> (index, index) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %0 : memref<?xf32> -> memref<f32>, index, index, index
  return %size, %stride : index, index
}

// CHECK-LABEL: @reinterpreted(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[AT:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT_STRIDED_METADATA:.*]], %{{.*}}, %{{.*}}, %{{.*}} = memref.extract_strided_metadata %[[M]] : memref<?xf32> -> memref<f32>, index, index, index
// CHECK-NEXT: return %[[EXTRACT_STRIDED_METADATA]], %[[AT]], %[[N]]
func.func @reinterpreted(%m: memref<?xf32>, %at: index, %n: index) -> (memref<f32>, index, index) {
  %0 = memref.reinterpret_cast %m to offset: [%at], sizes: [%n], strides: [2] : memref<?xf32> to memref<?xf32, strided<[2], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %0 : memref<?xf32, strided<[2], offset: ?>> -> memref<f32>, index, index, index
  return %base, %offset, %size : memref<f32>, index, index
}

// CHECK-LABEL: @in_another_space(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT_STRIDED_METADATA:.*]], %{{.*}}, %[[EXTRACT_STRIDED_METADATA_2:.*]], %{{.*}} = memref.extract_strided_metadata %[[M]] : memref<?xf32, 1> -> memref<f32, 1>, index, index, index
// CHECK-NEXT: %[[MEMORY_SPACE_CAST:.*]] = memref.memory_space_cast %[[EXTRACT_STRIDED_METADATA]] : memref<f32, 1> to memref<f32>
// CHECK-NEXT: return %[[MEMORY_SPACE_CAST]], %[[EXTRACT_STRIDED_METADATA_2]]
func.func @in_another_space(%m: memref<?xf32, 1>) -> (memref<f32>, index) {
  %0 = memref.assume_alignment %m, 16 : memref<?xf32, 1>
  %1 = memref.memory_space_cast %0 : memref<?xf32, 1> to memref<?xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %1 : memref<?xf32> -> memref<f32>, index, index, index
  return %base, %size : memref<f32>, index
}

// CHECK-LABEL: @address_of_a_slice(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT_ALIGNED_POINTER_AS_INDEX:.*]] = memref.extract_aligned_pointer_as_index %[[M]] : memref<8xf32> -> index
// CHECK-NEXT: return %[[EXTRACT_ALIGNED_POINTER_AS_INDEX]]
func.func @address_of_a_slice(%m: memref<8xf32>) -> index {
  %0 = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %1 = memref.extract_aligned_pointer_as_index %0 : memref<4xf32, strided<[1], offset: 2>> -> index
  return %1 : index
}
