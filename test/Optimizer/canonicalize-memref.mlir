// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constant_size
// CHECK-NEXT: %[[NEW:.*]] = memref.alloc(%{{.*}}) : memref<5x?xf32>
// CHECK-NEXT: memref.cast %[[NEW]]
func.func @constant_size(%n: index) -> memref<?x?xf32> {
  %five = arith.constant 5 : index
  %0 = memref.alloc(%five, %n) : memref<?x?xf32>
  return %0 : memref<?x?xf32>
}

// CHECK-LABEL: @never_read
// CHECK-NEXT: return
func.func @never_read(%x: f32) {
  %0 = memref.alloc() : memref<f32>
  memref.store %x, %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  return
}

// CHECK-LABEL: @size_of_a_row(
// CHECK-SAME: %[[N:[^ ]*]]: index)
// CHECK-NEXT: return %[[N]]
func.func @size_of_a_row(%a: memref<?x?xf32>, %n: index) -> index {
  %zero = arith.constant 0 : index
  %row = memref.subview %a[0, 0] [1, %n] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1]>>
  %0 = memref.dim %row, %zero : memref<?xf32, strided<[1]>>
  return %0 : index
}

// CHECK-LABEL: @slice_through_cast(
// CHECK-SAME: %[[A:[^ ]*]]: memref
// CHECK-NEXT: %[[SLICE:.*]] = memref.subview %[[A]][3] [2] [1] : memref<9xf32> to memref<2xf32, strided<[1], offset: 3>>
// CHECK-NEXT: memref.load %[[SLICE]]
func.func @slice_through_cast(%a: memref<9xf32>, %i: index) -> f32 {
  %three = arith.constant 3 : index
  %0 = memref.cast %a : memref<9xf32> to memref<?xf32>
  %1 = memref.subview %0[%three] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1], offset: ?>>
  %2 = memref.load %1[%i] : memref<2xf32, strided<[1], offset: ?>>
  return %2 : f32
}

// CHECK-LABEL: @two_reshapes_are_one
// CHECK-NEXT: memref.collapse_shape %{{.*}} : memref<2x3x5xf32> into memref<6x5xf32>
// CHECK-NEXT: return
func.func @two_reshapes_are_one(%a: memref<2x3x5xf32>) -> memref<6x5xf32> {
  %0 = memref.collapse_shape %a [[0, 1, 2]] : memref<2x3x5xf32> into memref<30xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [6, 5] : memref<30xf32> into memref<6x5xf32>
  return %1 : memref<6x5xf32>
}

// CHECK-LABEL: @two_dynamic_sizes_may_have_changed
// CHECK-NEXT: memref.collapse_shape
// CHECK-NEXT: memref.expand_shape
func.func @two_dynamic_sizes_may_have_changed(%a: memref<?x?xf32>, %n: index) -> memref<?x?xf32> {
  %0 = memref.collapse_shape %a [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [%n, %n] : memref<?xf32> into memref<?x?xf32>
  return %1 : memref<?x?xf32>
}

// CHECK-LABEL: @scope_without_allocas
// CHECK-NEXT: memref.store
// CHECK-NEXT: return
func.func @scope_without_allocas(%a: memref<f32>, %x: f32) {
  memref.alloca_scope {
    memref.store %x, %a[] : memref<f32>
  }
  return
}
