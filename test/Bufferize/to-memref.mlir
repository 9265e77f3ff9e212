// RUN: gpuopt %s -convert-bufferization-to-memref | filecheck %s

// CHECK-LABEL: @clones(
// CHECK-SAME: %[[M:[^:]*]]: memref<?xf32, strided<[?]>>, %[[U:[^:]*]]: memref<*xf32>)
// CHECK: %[[SIZE:.*]] = memref.dim %[[M]]
// CHECK: %[[NEW:.*]] = memref.alloc(%[[SIZE]])
// CHECK: %[[CAST:.*]] = memref.cast %[[NEW]]
// CHECK: memref.copy %[[M]], %[[CAST]]
// CHECK: %[[COUNT:.*]] = scf.for
// CHECK: %[[FLAT:.*]] = memref.alloc(%[[COUNT]])
// CHECK: %[[SHAPED:.*]] = memref.reshape %[[FLAT]]
// CHECK: memref.copy %[[U]], %[[SHAPED]]
func.func @clones(%m: memref<?xf32, strided<[?]>>, %u: memref<*xf32>) -> (memref<?xf32, strided<[?]>>, memref<*xf32>) {
  %0 = bufferization.clone %m : memref<?xf32, strided<[?]>> to memref<?xf32, strided<[?]>>
  %1 = bufferization.clone %u : memref<*xf32> to memref<*xf32>
  return %0, %1 : memref<?xf32, strided<[?]>>, memref<*xf32>
}

// CHECK-LABEL: @one_buffer(
// CHECK-SAME: %[[A:[^:]*]]: memref<2xf32>, %{{.*}}: memref<2xf32>, %[[C:.*]]: i1)
// CHECK: %[[DIFFERS:.*]] = arith.cmpi ne
// CHECK: %[[FREE:.*]] = arith.andi %[[DIFFERS]], %[[C]]
// CHECK: scf.if %[[FREE]] {
// CHECK-NEXT: memref.dealloc %[[A]]
func.func @one_buffer(%a: memref<2xf32>, %b: memref<2xf32>, %c: i1) -> i1 {
  %owned = bufferization.dealloc (%a : memref<2xf32>) if (%c) retain (%b : memref<2xf32>)
  return %owned : i1
}

// CHECK-LABEL: @several_buffers
// CHECK: call @dealloc_helper
// CHECK: func.func private @dealloc_helper
func.func @several_buffers(%a: memref<2xf32>, %b: memref<2xf32>, %c: i1) {
  bufferization.dealloc (%a, %b : memref<2xf32>, memref<2xf32>) if (%c, %c)
  return
}
