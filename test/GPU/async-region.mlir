// RUN: gpuopt %s -gpu-async-region | FileCheck %s

// CHECK-LABEL: @chain
// CHECK: %[[START:.*]] = gpu.wait async
// CHECK: %{{.*}}, %[[MADE:.*]] = gpu.alloc async [%[[START]]]
// CHECK: %[[COPIED:.*]] = gpu.memcpy async [%[[MADE]]]
// CHECK: gpu.wait [%[[COPIED]]]
// CHECK-NEXT: memref.dealloc
func.func @chain(%host: memref<4xf32>) {
  %device = gpu.alloc () : memref<4xf32>
  gpu.memcpy %device, %host : memref<4xf32>, memref<4xf32>
  memref.dealloc %host : memref<4xf32>
  return
}

// CHECK-LABEL: @wait_moves_to_each_user
// CHECK: %[[DONE:.*]] = gpu.memcpy async
// CHECK-NEXT: async.yield %[[DONE]], %[[DONE]] :
// CHECK: async.execute {{.*}} as %[[PASSED:.*]]: !async.value<!gpu.async.token>)
// CHECK-NEXT: gpu.wait async [%[[PASSED]]]
// CHECK: %[[AWAITED:.*]] = async.await %{{.*}} : !async.value<!gpu.async.token>
// CHECK-NEXT: gpu.wait [%[[AWAITED]]]
func.func @wait_moves_to_each_user(%a: memref<4xf32>, %b: memref<4xf32>) {
  %first = async.execute {
    gpu.memcpy %a, %b : memref<4xf32>, memref<4xf32>
    async.yield
  }
  %second = async.execute [%first] {
    gpu.memcpy %b, %a : memref<4xf32>, memref<4xf32>
    async.yield
  }
  async.await %first : !async.token
  return
}
