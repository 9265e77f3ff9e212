// RUN: gpuopt %s -linalg-generalize-named-ops -linalg-specialize-generic-ops | FileCheck %s

// Each op becomes a generic one, and is then recognized again.

// CHECK-LABEL: @copy(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[COPY:.*]] = linalg.copy ins(%[[A]] : tensor<4x8xf32>) outs(%[[B]] : tensor<4x8xf32>) -> tensor<4x8xf32>
// CHECK-NEXT: return %[[COPY]]
func.func @copy(%a: tensor<4x8xf32>, %b: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %0 = linalg.copy ins(%a : tensor<4x8xf32>) outs(%b : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %0 : tensor<4x8xf32>
}

// CHECK-LABEL: @fill(
// CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[FILL:.*]] = linalg.fill ins(%[[X]] : f32) outs(%[[B]] : tensor<4x8xf32>) -> tensor<4x8xf32>
// CHECK-NEXT: return %[[FILL]]
func.func @fill(%x: f32, %b: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%b : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %0 : tensor<4x8xf32>
}

// CHECK-LABEL: @broadcast(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[BROADCAST:.*]] = linalg.broadcast ins(%[[A]] : tensor<8xf32>) outs(%[[B]] : tensor<4x8xf32>) dimensions = [0]
// CHECK-NEXT: return %[[BROADCAST]]
func.func @broadcast(%a: tensor<8xf32>, %b: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %0 = linalg.broadcast ins(%a : tensor<8xf32>) outs(%b : tensor<4x8xf32>) dimensions = [0]
  return %0 : tensor<4x8xf32>
}

// CHECK-LABEL: @transpose(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[TRANSPOSE:.*]] = linalg.transpose ins(%[[A]] : tensor<2x4x8xf32>) outs(%[[B]] : tensor<8x2x4xf32>) permutation = [2, 0, 1]
// CHECK-NEXT: return %[[TRANSPOSE]]
func.func @transpose(%a: tensor<2x4x8xf32>, %b: tensor<8x2x4xf32>) -> tensor<8x2x4xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x4x8xf32>) outs(%b : tensor<8x2x4xf32>) permutation = [2, 0, 1]
  return %0 : tensor<8x2x4xf32>
}
