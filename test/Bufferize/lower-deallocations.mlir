// RUN: gpuopt %s -bufferization-lower-deallocations | FileCheck %s

// CHECK-LABEL: @only_if_owned(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[OWNED:[^:]*]]:
// CHECK-NEXT: scf.if %[[OWNED]] {
// CHECK-NEXT: memref.dealloc %[[A]] : memref<2xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @only_if_owned(%a: memref<2xf32>, %owned: i1) {
  bufferization.dealloc (%a : memref<2xf32>) if (%owned)
  return
}

// CHECK-LABEL: @not_if_retained(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[KEPT:[^:]*]]: {{[^%]*}}, %[[OWNED:[^:]*]]:
// CHECK-NEXT: %[[EXTRACT_ALIGNED_POINTER_AS_INDEX:.*]] = memref.extract_aligned_pointer_as_index %[[A]] : memref<2xf32> -> index
// CHECK-NEXT: %[[EXTRACT_ALIGNED_POINTER_AS_INDEX_2:.*]] = memref.extract_aligned_pointer_as_index %[[KEPT]] : memref<2xf32> -> index
// CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi ne, %[[EXTRACT_ALIGNED_POINTER_AS_INDEX]], %[[EXTRACT_ALIGNED_POINTER_AS_INDEX_2]] : index
// CHECK-NEXT: %[[ANDI:.*]] = arith.andi %[[CMPI]], %[[OWNED]] : i1
// CHECK-NEXT: scf.if %[[ANDI]] {
// CHECK-NEXT: memref.dealloc %[[A]] : memref<2xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %[[TRUE:.*]] = arith.constant true
// CHECK-NEXT: %[[XORI:.*]] = arith.xori %[[CMPI]], %[[TRUE]] : i1
// CHECK-NEXT: %[[ANDI_2:.*]] = arith.andi %[[XORI]], %[[OWNED]] : i1
// CHECK-NEXT: return %[[ANDI_2]]
func.func @not_if_retained(%a: memref<2xf32>, %kept: memref<2xf32>, %owned: i1) -> i1 {
  %0 = bufferization.dealloc (%a : memref<2xf32>) if (%owned) retain (%kept : memref<2xf32>)
  return %0 : i1
}
