// RUN: gpuopt %s -eliminate-empty-tensors -empty-tensor-to-alloc-tensor | filecheck %s

// CHECK-LABEL: @computed_where_it_goes(
// CHECK-SAME: %[[T:[^:]*]]: tensor<8xf32>,
// CHECK-NEXT: %[[OFFSET:.*]] = arith.addi
// CHECK-NEXT: %[[PLACE:.*]] = tensor.extract_slice %[[T]][%[[OFFSET]]] [4] [1]
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[PLACE]] :
func.func @computed_where_it_goes(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %part = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %offset = arith.addi %i, %i : index
  %r = tensor.insert_slice %part into %t[%offset] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @into_a_buffer
// CHECK-NEXT: %[[OUT:.*]] = bufferization.to_tensor %{{.*}} restrict writable
// CHECK-NEXT: %[[FILLED:.*]] = linalg.fill {{.*}} outs(%[[OUT]] :
// CHECK-NEXT: materialize_in_destination %[[FILLED]] in writable
func.func @into_a_buffer(%out: memref<4xf32>, %x: f32) {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %filled in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @offset_depends_on_it
// CHECK: bufferization.alloc_tensor() : tensor<4xindex>
func.func @offset_depends_on_it(%t: tensor<8xindex>, %i: index) -> tensor<8xindex> {
  %empty = tensor.empty() : tensor<4xindex>
  %part = tensor.insert %i into %empty[%i] : tensor<4xindex>
  %zero = arith.subi %i, %i : index
  %offset = tensor.extract %part[%zero] : tensor<4xindex>
  %r = tensor.insert_slice %part into %t[%offset] [4] [1] : tensor<4xindex> into tensor<8xindex>
  return %r : tensor<8xindex>
}
