// RUN: gpuopt %s -drop-equivalent-buffer-results -buffer-results-to-out-params="add-result-attr hoist-static-allocs hoist-dynamic-allocs" | filecheck %s

// CHECK: @same(%{{.*}}: memref<2xf32>) {
func.func private @same(%given: memref<2xf32>) -> memref<?xf32> {
  %any = memref.cast %given : memref<2xf32> to memref<?xf32>
  return %any : memref<?xf32>
}

memref.global "private" @state : memref<2xf32>

// CHECK: @make(%{{.*}}: index, %[[NEW:.*]]: memref<?xf32> {bufferize.result}, %[[OLD:.*]]: memref<2xf32> {bufferize.result, user.name = "old"}) -> f32
// CHECK-NOT: memref.alloc
// CHECK: memref.load %[[NEW]]
// CHECK: memref.copy %{{.*}}, %[[OLD]]
func.func private @make(%n: index) -> (memref<?xf32>, f32, memref<2xf32> {user.name = "old"}) {
  %new = memref.alloc(%n) : memref<?xf32>
  %x = memref.load %new[%n] : memref<?xf32>
  %old = memref.get_global @state : memref<2xf32>
  return %new, %x, %old : memref<?xf32>, f32, memref<2xf32>
}

// CHECK: @caller(%[[N:.*]]: index) -> (memref<?xf32>, memref<?xf32>)
// CHECK-NEXT: %[[A:.*]] = memref.alloc(%[[N]])
// CHECK-NEXT: %[[B:.*]] = memref.alloc()
// CHECK-NEXT: call @make(%[[N]], %[[A]], %[[B]])
// CHECK-NEXT: call @same(%[[B]])
// CHECK-NEXT: %[[ANY:.*]] = memref.cast %[[B]]
// CHECK-NEXT: return %[[A]], %[[ANY]]
func.func @caller(%n: index) -> (memref<?xf32>, memref<?xf32>) {
  %made:3 = call @make(%n) : (index) -> (memref<?xf32>, f32, memref<2xf32>)
  %any = call @same(%made#2) : (memref<2xf32>) -> memref<?xf32>
  return %made#0, %any : memref<?xf32>, memref<?xf32>
}
