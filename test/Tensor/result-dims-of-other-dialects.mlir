// RUN: gpuopt %s -resolve-shaped-type-result-dims | FileCheck %s

// CHECK-LABEL: @softmax(
// CHECK-SAME: %[[IN:[^:]*]]: {{[^%]*}}, %{{.*}}:
// CHECK: %[[ROWS:.*]] = tensor.dim %[[IN]]
// CHECK-NEXT: return %[[ROWS]]
func.func @softmax(%in: tensor<?x4xf32>, %out: tensor<?x4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %r = linalg.softmax dimension(1) ins(%in : tensor<?x4xf32>) outs(%out : tensor<?x4xf32>) -> tensor<?x4xf32>
  %rows = tensor.dim %r, %c0 : tensor<?x4xf32>
  return %rows : index
}

// CHECK-LABEL: @pack(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[DEST:[^:]*]]:
// CHECK: %[[TILES:.*]] = tensor.dim %[[DEST]]
// CHECK-NEXT: return %[[TILES]]
func.func @pack(%source: tensor<?xf32>, %dest: tensor<?x4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %r = linalg.pack %source inner_dims_pos = [0] inner_tiles = [4] into %dest : tensor<?xf32> -> tensor<?x4xf32>
  %tiles = tensor.dim %r, %c0 : tensor<?x4xf32>
  return %tiles : index
}

// CHECK-LABEL: @materialize(
// CHECK-SAME: %{{[^:]*}}: {{[^%]*}}, %[[DEST:[^:]*]]:
// CHECK: %[[SIZE:.*]] = tensor.dim %[[DEST]]
// CHECK-NEXT: return %[[SIZE]]
func.func @materialize(%source: tensor<?xf32>, %dest: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %r = bufferization.materialize_in_destination %source in %dest : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %r, %c0 : tensor<?xf32>
  return %size : index
}
