// RUN: gpuopt %s -fold-memref-alias-ops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @expanded(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[LINEARIZE_INDEX:.*]] = affine.linearize_index disjoint [%[[I]], %[[J]]] by (3, 4) : index
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[M]][%[[LINEARIZE_INDEX]]] : memref<12xf32>
// CHECK-NEXT: return %[[LOAD]]
func.func @expanded(%m: memref<12xf32>, %i: index, %j: index) -> f32 {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<12xf32> into memref<3x4xf32>
  %1 = memref.load %0[%i, %j] : memref<3x4xf32>
  return %1 : f32
}

// CHECK-LABEL: @collapsed(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[DELINEARIZE_INDEX:.*]]:2 = affine.delinearize_index %[[I]] into (3, 4) : index, index
// CHECK-NEXT: memref.store %[[X]], %[[M]][%[[DELINEARIZE_INDEX]]#0, %[[DELINEARIZE_INDEX]]#1] : memref<3x4xf32>
// CHECK-NEXT: return
func.func @collapsed(%m: memref<3x4xf32>, %i: index, %x: f32) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32> into memref<12xf32>
  memref.store %x, %0[%i] : memref<12xf32>
  return
}

// CHECK-LABEL: @matrix_in_a_slice(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]:
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%[[I]], %[[J]]]
// CHECK-NEXT: %[[APPLY_2:.*]] = affine.apply affine_map<()[s0] -> (s0 + 16)>()[%[[J]]]
// CHECK-NEXT: %[[SUBGROUP_MMA_LOAD_MATRIX:.*]] = gpu.subgroup_mma_load_matrix %[[M]][%[[APPLY]], %[[APPLY_2]]] {leadDimension = 64 : index} : memref<64x64xf16> -> !gpu.mma_matrix<16x16xf16, "COp">
// CHECK-NEXT: %[[APPLY_3:.*]] = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%[[I]]]
// CHECK-NEXT: %[[APPLY_4:.*]] = affine.apply affine_map<()[s0] -> (s0 + 16)>()[%[[J]]]
// CHECK-NEXT: gpu.subgroup_mma_store_matrix %[[SUBGROUP_MMA_LOAD_MATRIX]], %[[M]][%[[APPLY_3]], %[[APPLY_4]]] {leadDimension = 64 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<64x64xf16>
// CHECK-NEXT: return
func.func @matrix_in_a_slice(%m: memref<64x64xf16>, %i: index, %j: index) {
  %0 = memref.subview %m[%i, 16] [32, 32] [1, 1] : memref<64x64xf16> to memref<32x32xf16, strided<[64, 1], offset: ?>>
  %1 = gpu.subgroup_mma_load_matrix %0[%j, %j] {leadDimension = 64 : index} : memref<32x32xf16, strided<[64, 1], offset: ?>> -> !gpu.mma_matrix<16x16xf16, "COp">
  gpu.subgroup_mma_store_matrix %1, %0[%i, %j] {leadDimension = 64 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<32x32xf16, strided<[64, 1], offset: ?>>
  return
}

// CHECK-LABEL: @vector_in_a_row(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[J:[^:]*]]: {{[^%]*}}, %[[PAD:[^:]*]]:
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%[[J]]]
// CHECK-NEXT: %[[TRANSFER_READ:.*]] = vector.transfer_read %[[M]][%[[I]], %[[APPLY]]], %[[PAD]] {in_bounds = [true]} : memref<8x8xf32>, vector<4xf32>
// CHECK-NEXT: return %[[TRANSFER_READ]]
func.func @vector_in_a_row(%m: memref<8x8xf32>, %i: index, %j: index, %pad: f32) -> vector<4xf32> {
  %0 = memref.subview %m[%i, 2] [1, 6] [1, 1] : memref<8x8xf32> to memref<6xf32, strided<[1], offset: ?>>
  %1 = vector.transfer_read %0[%j], %pad {in_bounds = [true]} : memref<6xf32, strided<[1], offset: ?>>, vector<4xf32>
  return %1 : vector<4xf32>
}
