// RUN: gpuopt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @filled_only_to_be_overwritten(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[COPY:.*]] = linalg.copy ins(%[[A]] : tensor<4xf32>) outs(%[[B]] : tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %[[COPY]]
func.func @filled_only_to_be_overwritten(%x: f32, %a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.copy ins(%a : tensor<4xf32>) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @padded_with_the_same_number(
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<1.000000e+00> : tensor<2x4xf32>
// CHECK-NEXT: return %[[CST]]
func.func @padded_with_the_same_number(%b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<7xf32>
  %one = arith.constant 1.0 : f32
  %0 = linalg.pack %ones padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: @unpacked_before_the_cast(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[UNPACK:.*]] = linalg.unpack %[[A]] inner_dims_pos = [0] inner_tiles = [4] into %[[B]] : tensor<2x4xf32> -> tensor<8xf32>
// CHECK-NEXT: return %[[UNPACK]]
func.func @unpacked_before_the_cast(%a: tensor<2x4xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %0 = tensor.cast %a : tensor<2x4xf32> to tensor<?x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<?x4xf32> -> tensor<8xf32>
  return %1 : tensor<8xf32>
}
