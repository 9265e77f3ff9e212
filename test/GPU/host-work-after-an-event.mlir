// RUN: gpuopt %s -gpu-to-llvm | FileCheck %s
// RUN: gpuopt %s -convert-gpu-to-llvm --no-hints | gpuopt-run | FileCheck %s --check-prefix=OUT
// DIFFERS: mlir-opt queues the copies on the event, as if it were a stream.

// A token that has left an `async.execute` is an event. Work that depends on it gets a stream that waits for it.
// CHECK: %[[EVENT:.*]] = async.await %{{.*}} : !async.value<!llvm.ptr>
// CHECK: llvm.call @mgpuStreamWaitEvent(%{{.*}}, %[[EVENT]])
// CHECK-NOT: mgpuEventDestroy(%[[EVENT]])
// CHECK: llvm.call @mgpuMemcpy(
// CHECK: llvm.call @mgpuStreamWaitEvent(%[[STREAM:.*]], %[[EVENT]])
// CHECK-NEXT: llvm.call @mgpuEventDestroy(%[[EVENT]])
// CHECK-NEXT: llvm.call @mgpuMemcpy({{.*}}, %[[STREAM]])
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// OUT-COUNT-2: 7
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %first = memref.alloc() : memref<4xi32>
  %second = memref.alloc() : memref<4xi32>
  %device = gpu.alloc host_shared () : memref<4xi32>
  %done, %wrapped = async.execute -> !async.value<!gpu.async.token> {
    %start = gpu.wait async
    %filled = gpu.memset async [%start] %device, %seven : memref<4xi32>, i32
    async.yield %filled : !gpu.async.token
  }
  %event = async.await %wrapped : !async.value<!gpu.async.token>
  %one = gpu.memcpy async [%event] %first, %device : memref<4xi32>, memref<4xi32>
  %other = gpu.memcpy async [%event] %second, %device : memref<4xi32>, memref<4xi32>
  gpu.wait [%one, %other]
  %x = memref.load %first[%c0] : memref<4xi32>
  %y = memref.load %second[%c0] : memref<4xi32>
  vector.print %x : i32
  vector.print %y : i32
  return
}
