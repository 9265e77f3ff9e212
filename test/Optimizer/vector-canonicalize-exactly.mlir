// RUN: gpuopt %s -canonicalize | FileCheck %s
// DIFFERS: mlir-opt changes what each of these functions computes.

// CHECK-LABEL: @scalable_read_may_pass_the_end
// CHECK: vector.transfer_read %arg0[%c0], %arg1 : memref<4xf32>
func.func @scalable_read_may_pass_the_end(%m: memref<4xf32>, %p: f32) -> vector<[4]xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %m[%c0], %p : memref<4xf32>, vector<[4]xf32>
  return %0 : vector<[4]xf32>
}

// CHECK-LABEL: @masked_write_is_no_copy
// CHECK: %[[NEW:.*]] = vector.transfer_write
// CHECK-NEXT: return %[[NEW]]
func.func @masked_write_is_no_copy(%a: tensor<4xf32>, %b: tensor<4xf32>, %p: f32, %k: vector<4xi1>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %a[%c0], %p {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  %1 = vector.transfer_write %0, %b[%c0], %k {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @masked_off_lane_keeps_the_accumulator
// CHECK: arith.select %{{.*}}, %{{.*}}, %arg1 : f32
func.func @masked_off_lane_keeps_the_accumulator(%v: vector<1xf32>, %acc: f32, %k: vector<1xi1>) -> f32 {
  %0 = vector.mask %k { vector.multi_reduction <add>, %v, %acc [0] : vector<1xf32> to f32 } : vector<1xi1> -> f32
  return %0 : f32
}

// CHECK-LABEL: @slice_that_starts_before_an_insert
// CHECK: %[[LAST:.*]] = vector.insert_strided_slice %arg2
// CHECK-NEXT: vector.extract_strided_slice %[[LAST]]
func.func @slice_that_starts_before_an_insert(%v: vector<8xi8>, %a: vector<4xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<4xi8> into vector<8xi8>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [1], strides = [1]} : vector<2xi8> into vector<8xi8>
  %2 = vector.extract_strided_slice %1 {offsets = [0], sizes = [2], strides = [1]} : vector<8xi8> to vector<2xi8>
  return %2 : vector<2xi8>
}
