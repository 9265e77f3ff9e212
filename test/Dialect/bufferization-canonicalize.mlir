// RUN: gpuopt %s -canonicalize | filecheck %s

// CHECK-LABEL: @round_trips
// CHECK-SAME: (%[[T:.*]]: tensor<4xf32>, %[[M:.*]]: memref<4xf32>)
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %[[M]]
// CHECK-NEXT: return %[[T]], %[[M]], %[[CAST]]
func.func @round_trips(%t: tensor<4xf32>, %m: memref<4xf32>) -> (tensor<4xf32>, memref<4xf32>, memref<4xf32, strided<[?]>>) {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
  %2 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %3 = bufferization.to_buffer %2 : tensor<4xf32> to memref<4xf32>
  %4 = bufferization.to_buffer %2 : tensor<4xf32> to memref<4xf32, strided<[?]>>
  return %1, %3, %4 : tensor<4xf32>, memref<4xf32>, memref<4xf32, strided<[?]>>
}

// CHECK-LABEL: @unsafe_cast_copies
// CHECK: %[[SIZE:.*]] = memref.dim %[[M:.*]], %c0
// CHECK: %[[NEW:.*]] = memref.alloc(%[[SIZE]]) : memref<?xf32>
// CHECK: memref.copy %[[M]], %[[NEW]]
// CHECK: return %[[NEW]], %{{.*}} :
func.func @unsafe_cast_copies(%m: memref<?xf32, strided<[?]>>) -> (memref<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %0 = bufferization.to_tensor %m : memref<?xf32, strided<[?]>> to tensor<?xf32>
  %1 = bufferization.to_buffer %0 : tensor<?xf32> to memref<?xf32>
  %2 = tensor.dim %0, %c0 : tensor<?xf32>
  return %1, %2 : memref<?xf32>, index
}

// CHECK-LABEL: @ask_the_tensor
// CHECK-SAME: (%[[T:.*]]: tensor<?xf32>, %[[S:.*]]: tensor<4xf32>,
// CHECK: tensor.extract %[[T]]
// CHECK: tensor.dim %[[T]]
// CHECK: %[[BUFFER:.*]] = bufferization.to_buffer %[[S]] : tensor<4xf32> to memref<4xf32>
// CHECK: memref.cast %[[BUFFER]]
func.func @ask_the_tensor(%t: tensor<?xf32>, %s: tensor<4xf32>, %i: index) -> (f32, index, memref<?xf32>) {
  %0 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %1 = memref.load %0[%i] : memref<?xf32>
  %2 = memref.dim %0, %i : memref<?xf32>
  %3 = tensor.cast %s : tensor<4xf32> to tensor<?xf32>
  %4 = bufferization.to_buffer %3 : tensor<?xf32> to memref<?xf32>
  return %1, %2, %4 : f32, index, memref<?xf32>
}

// CHECK-LABEL: @allocated_sizes
// CHECK-SAME: (%[[N:.*]]: index)
// CHECK: %[[NEW:.*]] = bufferization.alloc_tensor(%[[N]]) : tensor<4x?xf32>
// CHECK: %[[CAST:.*]] = tensor.cast %[[NEW]]
// CHECK: return %[[CAST]], %[[N]]
func.func @allocated_sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = bufferization.alloc_tensor(%c4, %n) : tensor<?x?xf32>
  %1 = tensor.dim %0, %c1 : tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, index
}

// CHECK-LABEL: @clones
// CHECK-SAME: (%[[M:.*]]: memref<2xf32>,
// CHECK-NEXT: %[[X:.*]] = memref.load %[[M]]
// CHECK-NEXT: return %[[X]]
func.func @clones(%m: memref<2xf32>, %i: index) -> f32 {
  %unused = bufferization.clone %m : memref<2xf32> to memref<2xf32>
  %0 = bufferization.clone %m : memref<2xf32> to memref<2xf32>
  %1 = memref.load %0[%i] : memref<2xf32>
  memref.dealloc %0 : memref<2xf32>
  return %1 : f32
}

// CHECK-LABEL: @deallocs
// CHECK-SAME: (%[[A:.*]]: memref<2xf32>, %[[B:.*]]: memref<2xf32>, %[[C:.*]]: i1, %[[D:.*]]: i1)
// CHECK-NOT: memref.alloc
// CHECK: %[[EITHER:.*]] = arith.ori %[[C]], %[[D]]
// CHECK-NEXT: %[[OWNED:.*]] = bufferization.dealloc (%[[A]] : memref<2xf32>) if (%[[EITHER]]) retain (%[[B]] : memref<2xf32>)
// CHECK-NEXT: return %[[OWNED]], %[[OWNED]], %false
func.func @deallocs(%a: memref<2xf32>, %b: memref<2xf32>, %c: i1, %d: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %new = memref.alloc() : memref<2xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %new : memref<2xf32> -> memref<f32>, index, index, index
  %0:2 = bufferization.dealloc (%a, %a, %base : memref<2xf32>, memref<2xf32>, memref<f32>) if (%c, %d, %c) retain (%b, %b : memref<2xf32>, memref<2xf32>)
  %1 = bufferization.dealloc (%a : memref<2xf32>) if (%false) retain (%b : memref<2xf32>)
  return %0#0, %0#1, %1 : i1, i1, i1
}
