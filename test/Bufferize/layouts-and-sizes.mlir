// RUN: gpuopt %s -one-shot-bufferize=bufferize-function-boundaries | filecheck %s

// Rows of an unknown stride are copied before they are joined.
// CHECK-LABEL: @collapse_needs_a_copy(
// CHECK-SAME: %[[T:[^:]*]]: memref<2x4xf32, strided<[?, ?], offset: ?>>
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc() {{.*}} : memref<2x4xf32>
// CHECK-NEXT: memref.copy %[[T]], %[[COPY]]
// CHECK-NEXT: memref.collapse_shape %[[COPY]] {{.*}} into memref<8xf32>
func.func @collapse_needs_a_copy(%t: tensor<2x4xf32>) -> tensor<8xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  return %flat : tensor<8xf32>
}

// CHECK-LABEL: @whole_rows_collapse_in_place(
// CHECK: %[[ROWS:.*]] = memref.subview
// CHECK-NEXT: memref.collapse_shape %[[ROWS]] {{.*}} into memref<8xf32, strided<[1], offset: 4>>
func.func @whole_rows_collapse_in_place(%x: f32, %i: index) -> f32 {
  %t = tensor.splat %x : tensor<3x4xf32>
  %rows = tensor.extract_slice %t[1, 0] [2, 4] [1, 1] : tensor<3x4xf32> to tensor<2x4xf32>
  %flat = tensor.collapse_shape %rows [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  %element = tensor.extract %flat[%i] : tensor<8xf32>
  return %element : f32
}

// CHECK-LABEL: @forget({{.*}}) -> memref<4xf32,
func.func private @forget(%t: tensor<4xf32>) -> tensor<?xf32> {
  %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  return %any : tensor<?xf32>
}

// The callee's buffer knows more than its tensor did, and these users take it as it is.
// CHECK-LABEL: @users_take_any_sizes(
// CHECK-NEXT: %[[FOUR:.*]] = call @forget
// CHECK-NEXT: memref.dim %[[FOUR]]
// CHECK-NEXT: memref.load %[[FOUR]]
// CHECK-NEXT: linalg.copy ins(%[[FOUR]] : memref<4xf32,
func.func @users_take_any_sizes(%i: index, %given: tensor<4xf32>, %t: tensor<?xf32>) -> (index, f32, tensor<?xf32>) {
  %four = call @forget(%given) : (tensor<4xf32>) -> tensor<?xf32>
  %size = tensor.dim %four, %i : tensor<?xf32>
  %element = tensor.extract %four[%i] : tensor<?xf32>
  %copy = linalg.copy ins(%four : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %size, %element, %copy : index, f32, tensor<?xf32>
}
