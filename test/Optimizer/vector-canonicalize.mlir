// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @extract_sees_through_transpose_and_inserts
// CHECK-NEXT: return %arg1
func.func @extract_sees_through_transpose_and_inserts(%v: vector<2x3xf32>, %a: f32, %b: f32) -> f32 {
  %0 = vector.insert %a, %v[0, 2] : f32 into vector<2x3xf32>
  %1 = vector.insert %b, %0[1, 0] : f32 into vector<2x3xf32>
  %2 = vector.transpose %1, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %3 = vector.extract %2[2, 0] : f32 from vector<3x2xf32>
  return %3 : f32
}

// CHECK-LABEL: @extract_sees_through_shape_cast
// CHECK-NEXT: vector.extract %arg0[1, 1] : f32 from vector<2x3xf32>
func.func @extract_sees_through_shape_cast(%v: vector<2x3xf32>) -> f32 {
  %0 = vector.shape_cast %v : vector<2x3xf32> to vector<3x2xf32>
  %1 = vector.extract %0[2, 0] : f32 from vector<3x2xf32>
  return %1 : f32
}

// CHECK-LABEL: @constants_are_rearranged
// CHECK-NEXT: arith.constant dense<[6, 9, 5]>
func.func @constants_are_rearranged() -> vector<3xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %nine = arith.constant dense<9> : vector<1xi8>
  %0 = vector.extract_strided_slice %c {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi8> to vector<1x2xi8>
  %1 = vector.shape_cast %0 : vector<1x2xi8> to vector<2xi8>
  %2 = vector.shuffle %1, %nine [1, 2, 0] : vector<2xi8>, vector<1xi8>
  return %2 : vector<3xi8>
}

// CHECK-LABEL: @inserts_that_fill_a_vector
// CHECK-NEXT: vector.from_elements %arg2, %arg1 : vector<2xf32>
func.func @inserts_that_fill_a_vector(%v: vector<2xf32>, %a: f32, %b: f32) -> vector<2xf32> {
  %0 = vector.insert %a, %v[1] : f32 into vector<2xf32>
  %1 = vector.insert %b, %0[0] : f32 into vector<2xf32>
  return %1 : vector<2xf32>
}

// CHECK-LABEL: @full_mask_and_known_bounds
// CHECK: vector.transfer_write %arg1, %arg0[%c4] {in_bounds = [true]}
// CHECK-NEXT: vector.store %arg1, %arg0[%c4]
func.func @full_mask_and_known_bounds(%m: memref<8xf32>, %v: vector<4xf32>) {
  %c4 = arith.constant 4 : index
  %all = vector.create_mask %c4 : vector<4xi1>
  vector.mask %all { vector.transfer_write %v, %m[%c4] : vector<4xf32>, memref<8xf32> } : vector<4xi1>
  vector.maskedstore %m[%c4], %all, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  return
}
