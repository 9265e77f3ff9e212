// DIFFERS: mlir-opt has no -convert-gpu-to-llvm, and its -gpu-to-llvm destroys a stream that is still in use.
// RUN: gpuopt %s -convert-gpu-to-llvm | FileCheck %s
// RUN: gpuopt-run %s --check-pipeline='builtin.module(convert-gpu-to-llvm)'

// CHECK-LABEL: llvm.func @once
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM:.*]])
// CHECK-NEXT: llvm.call @mgpuStreamDestroy(%[[STREAM]])
func.func @once(%cell: memref<i32>, %n: i32) {
  %start = gpu.wait async
  %set = gpu.memset async [%start] %cell, %n : memref<i32>, i32
  gpu.wait [%set]
  return
}

// CHECK-LABEL: llvm.func @twice
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM:.*]])
// CHECK-NOT: Destroy
// CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK-NEXT: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK-NEXT: llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK-NEXT: llvm.return
func.func @twice(%cell: memref<i32>, %n: i32) {
  %start = gpu.wait async
  %first = gpu.memset async [%start] %cell, %n : memref<i32>, i32
  gpu.wait [%first]
  %second = gpu.memset async [%start] %cell, %n : memref<i32>, i32
  gpu.wait [%first, %second]
  return
}

// CHECK-LABEL: llvm.func @in_a_loop
// CHECK-NOT: Destroy
// CHECK: llvm.call @mgpuStreamSynchronize
// CHECK-NOT: Destroy
func.func @in_a_loop(%start: !gpu.async.token, %cell: memref<i32>, %n: i32) -> !gpu.async.token {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %set = gpu.memset async [%start] %cell, %n : memref<i32>, i32
    gpu.wait [%set]
  }
  return %start : !gpu.async.token
}

// An event that two ops wait for.
// CHECK-LABEL: llvm.func @event
// CHECK: llvm.call @mgpuEventSynchronize(%[[EVENT:.*]])
// CHECK-NEXT: llvm.call @mgpuStreamCreate
func.func @event(%cell: memref<i32>, %n: i32) {
  %done, %held = async.execute -> !async.value<!gpu.async.token> {
    %start = gpu.wait async
    %set = gpu.memset async [%start] %cell, %n : memref<i32>, i32
    async.yield %set : !gpu.async.token
  }
  %event = async.await %held : !async.value<!gpu.async.token>
  gpu.wait [%event]
  %later = gpu.wait async [%event]
  gpu.wait [%later, %event]
  return
}

func.func @main() {
  %n = arith.constant 4 : i32
  %cell = gpu.alloc host_shared () : memref<i32>
  call @once(%cell, %n) : (memref<i32>, i32) -> ()
  call @twice(%cell, %n) : (memref<i32>, i32) -> ()
  call @event(%cell, %n) : (memref<i32>, i32) -> ()
  %start = gpu.wait async
  %end = call @in_a_loop(%start, %cell, %n) : (!gpu.async.token, memref<i32>, i32) -> !gpu.async.token
  gpu.wait [%end]
  return
}
