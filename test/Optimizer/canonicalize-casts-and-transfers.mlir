// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @only_a_cast_that_is_stored_stays(
// CHECK-SAME: %[[M:[^:]*]]: memref<4xf32>, %[[TABLE:[^:]*]]: memref<2xmemref<?xf32>>, %[[I:[^:]*]]:
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[M]]
// CHECK-NEXT: memref.store %[[CAST]], %[[TABLE]][%[[I]]]
// CHECK-NEXT: affine.store %[[CAST]], %[[TABLE]][0]
func.func @only_a_cast_that_is_stored_stays(%m: memref<4xf32>, %table: memref<2xmemref<?xf32>>, %i: index) {
  %row = memref.cast %m : memref<4xf32> to memref<?xf32>
  %rows = memref.cast %table : memref<2xmemref<?xf32>> to memref<?xmemref<?xf32>>
  memref.store %row, %rows[%i] : memref<?xmemref<?xf32>>
  affine.store %row, %rows[0] : memref<?xmemref<?xf32>>
  return
}

// CHECK-LABEL: @a_collapse_forgets_the_size_anyway(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK-NEXT: %[[FLAT:.*]] = memref.collapse_shape %[[M]] {{.*}} : memref<?x4xf32> into memref<?xf32>
// CHECK-NEXT: return %[[FLAT]]
func.func @a_collapse_forgets_the_size_anyway(%m: memref<?x4xf32>) -> memref<?xf32> {
  %0 = memref.cast %m : memref<?x4xf32> to memref<?x?xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  return %1 : memref<?xf32>
}

// CHECK-LABEL: @a_masked_read_of_its_own_padding(
// CHECK-NEXT: %[[ONES:.*]] = arith.constant dense<1.000000e+00>
// CHECK-NEXT: return %[[ONES]]
func.func @a_masked_read_of_its_own_padding(%t: tensor<4xf32>, %mask: vector<4xi1>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %ones = arith.constant dense<1.0> : vector<4xf32>
  %0 = vector.transfer_write %ones, %t[%c0], %mask {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %1 = vector.transfer_read %0[%c0], %one, %mask {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: @a_subnormal_is_not_normal(
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK-DAG: %[[FALSE:.*]] = arith.constant false
// CHECK: return %[[TRUE]], %[[FALSE]]
func.func @a_subnormal_is_not_normal() -> (i1, i1) {
  %least_normal = arith.constant 0x00800000 : f32
  %subnormal = arith.constant 0x007FFFFF : f32
  %0 = math.isnormal %least_normal : f32
  %1 = math.isnormal %subnormal : f32
  return %0, %1 : i1, i1
}
