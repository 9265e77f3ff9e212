// DIFFERS: mlir-opt frees a buffer before the work that uses it has been waited for.
// RUN: gpuopt %s -optimize-allocation-liveness | FileCheck %s
// RUN: gpuopt %s -promote-buffers-to-stack | FileCheck %s --check-prefix=STACK

// CHECK-LABEL: @copied
// CHECK: gpu.wait [
// CHECK-NEXT: memref.dealloc
func.func @copied(%device: memref<4xi32>) {
  %host = memref.alloc() : memref<4xi32>
  %start = gpu.wait async
  %copied = gpu.memcpy async [%start] %device, %host : memref<4xi32>, memref<4xi32>
  gpu.wait [%copied]
  memref.dealloc %host : memref<4xi32>
  return
}

// CHECK-LABEL: @executed
// CHECK: async.await
// CHECK-NEXT: memref.dealloc
func.func @executed(%x: i32) {
  %cell = memref.alloc() : memref<i32>
  %done = async.execute {
    memref.store %x, %cell[] : memref<i32>
    async.yield
  }
  async.await %done : !async.token
  memref.dealloc %cell : memref<i32>
  return
}

// The caller waits, so the copy outlives the function's stack.
// STACK-LABEL: @handed_over
// STACK-NEXT: memref.alloc()
func.func @handed_over(%device: memref<4xi32>) -> !gpu.async.token {
  %host = memref.alloc() : memref<4xi32>
  %start = gpu.wait async
  %copied = gpu.memcpy async [%start] %host, %device : memref<4xi32>, memref<4xi32>
  return %copied : !gpu.async.token
}
