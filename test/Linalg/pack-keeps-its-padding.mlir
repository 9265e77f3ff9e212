// RUN: gpuopt %s -canonicalize | FileCheck %s
// DIFFERS: mlir-opt folds this to ones, and loses the padding.

// CHECK-LABEL: @padded_with_any_number(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<1.000000e+00> : tensor<7xf32>
// CHECK-NEXT: %[[PACK:.*]] = linalg.pack %[[CST]] padding_value(%[[X]] : f32) inner_dims_pos = [0] inner_tiles = [4] into %[[B]] : tensor<7xf32> -> tensor<2x4xf32>
// CHECK-NEXT: return %[[PACK]]
func.func @padded_with_any_number(%x: f32, %b: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<7xf32>
  %0 = linalg.pack %ones padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}
