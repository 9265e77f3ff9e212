// RUN: gpuopt %s --verify-roundtrip | filecheck %s

// CHECK-LABEL: @tensors(%{{.*}}: tensor<?xf32> {bufferization.access = "read", bufferization.writable = false}
func.func @tensors(%t: tensor<?xf32> {bufferization.writable = false, bufferization.access = "read"}, %n: index, %m: memref<?xf32>) {
  // CHECK: %[[NEW:.*]] = bufferization.alloc_tensor(%{{.*}}) size_hint=%{{.*}} {memory_space = 1 : i64} : tensor<?xf32>
  %new = bufferization.alloc_tensor(%n) size_hint = %n {memory_space = 1} : tensor<?xf32>
  // CHECK: %[[COPY:.*]] = bufferization.alloc_tensor() copy(%[[NEW]]) : tensor<?xf32>
  %copy = bufferization.alloc_tensor() copy(%new) : tensor<?xf32>
  // CHECK: materialize_in_destination %[[COPY]] in %[[NEW]] : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %put = bufferization.materialize_in_destination %copy in %new : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  // CHECK: materialize_in_destination %[[COPY]] in restrict writable %{{.*}} : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.materialize_in_destination %copy in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  // CHECK: %[[BUFFER:.*]] = bufferization.to_buffer %[[COPY]] read_only : tensor<?xf32> to memref<?xf32, 2>
  %buffer = bufferization.to_buffer %copy read_only : tensor<?xf32> to memref<?xf32, 2>
  // CHECK: bufferization.to_tensor %[[BUFFER]] restrict writable : memref<?xf32, 2> to tensor<?xf32>
  %back = bufferization.to_tensor %buffer restrict writable : memref<?xf32, 2> to tensor<?xf32>
  // CHECK: bufferization.dealloc_tensor %[[NEW]] : tensor<?xf32>
  bufferization.dealloc_tensor %new : tensor<?xf32>
  return
}

// CHECK-LABEL: @buffers
func.func @buffers(%a: memref<2xf32>, %b: memref<*xf32>, %c: i1) {
  // CHECK: %[[CLONE:.*]] = bufferization.clone %{{.*}} : memref<2xf32> to memref<?xf32>
  %clone = bufferization.clone %a : memref<2xf32> to memref<?xf32>
  // CHECK: %{{.*}}:2 = bufferization.dealloc (%[[CLONE]] : memref<?xf32>) if (%{{.*}}) retain (%{{.*}}, %{{.*}} : memref<2xf32>, memref<*xf32>)
  %owned:2 = bufferization.dealloc (%clone : memref<?xf32>) if (%c) retain (%a, %b : memref<2xf32>, memref<*xf32>)
  // CHECK-NEXT: bufferization.dealloc{{$}}
  bufferization.dealloc
  return
}
