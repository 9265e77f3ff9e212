// RUN: gpuopt %s -lower-affine | FileCheck %s

// CHECK-LABEL: @least(
// CHECK-SAME: %[[N:[^:]*]]:
// CHECK-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT: %[[MINSI:.*]] = arith.minsi %[[N]], %[[C8]] : index
// CHECK-NEXT: return %[[MINSI]]
func.func @least(%n: index) -> index {
  %0 = affine.min affine_map<()[s] -> (s, 8)>()[%n]
  return %0 : index
}

// CHECK-LABEL: @joined_digits(
// CHECK-SAME: %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[I]], %[[C8]] overflow<nsw> : index
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[MULI]], %[[J]] overflow<nsw> : index
// CHECK-NEXT: return %[[ADDI]]
func.func @joined_digits(%i: index, %j: index) -> index {
  %0 = affine.linearize_index [%i, %j] by (4, 8) : index
  return %0 : index
}

// CHECK-LABEL: @vectors(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
// CHECK-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[I]], %[[C8]] : index
// CHECK-NEXT: memref.prefetch %[[M]][%[[ADDI]]], read, locality<3>, data : memref<64xf32>
// CHECK-NEXT: %[[LOAD:.*]] = vector.load %[[M]][%[[I]]] : memref<64xf32>, vector<4xf32>
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[I]], %[[C2]] overflow<nsw> : index
// CHECK-NEXT: vector.store %[[LOAD]], %[[M]][%[[MULI]]] : memref<64xf32>, vector<4xf32>
// CHECK-NEXT: return
func.func @vectors(%m: memref<64xf32>, %i: index) {
  affine.prefetch %m[%i + 8], read, locality<3>, data : memref<64xf32>
  %0 = affine.vector_load %m[%i] : memref<64xf32>, vector<4xf32>
  affine.vector_store %0, %m[%i * 2] : memref<64xf32>, vector<4xf32>
  return
}

// CHECK-LABEL: @transfer(
// CHECK-SAME: %[[FAR:[^:]*]]: {{[^%]*}}, %[[NEAR:[^:]*]]: {{[^%]*}}, %[[TAG:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[I]], %[[C8]] overflow<nsw> : index
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[C0_2:.*]] = arith.constant 0 : index
// CHECK-NEXT: memref.dma_start %[[FAR]][%[[MULI]]], %[[NEAR]][%[[C0]]], %[[N]], %[[TAG]][%[[C0_2]]] : memref<64xf32>, memref<8xf32, 3>, memref<1xi32>
// CHECK-NEXT: %[[C0_3:.*]] = arith.constant 0 : index
// CHECK-NEXT: memref.dma_wait %[[TAG]][%[[C0_3]]], %[[N]] : memref<1xi32>
// CHECK-NEXT: return
func.func @transfer(%far: memref<64xf32>, %near: memref<8xf32, 3>, %tag: memref<1xi32>, %i: index, %n: index) {
  affine.dma_start %far[%i * 8], %near[0], %tag[0], %n : memref<64xf32>, memref<8xf32, 3>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
