// RUN: gpuopt %s -gpu-to-llvm | FileCheck %s

// CHECK-LABEL: @choose_device(
// CHECK-SAME: %[[NUMBER:[^:]*]]:
// CHECK-NEXT: llvm.call @mgpuSetDefaultDevice(%[[NUMBER]]) : (i32) -> ()
// CHECK-NEXT: llvm.return
func.func @choose_device(%number: i32) {
  gpu.set_default_device %number
  return
}

// CHECK-LABEL: @pinned(
// CHECK: %[[GEP:.*]] = llvm.getelementptr %{{.*}}[1]
// CHECK: %[[PTRTOINT:.*]] = llvm.ptrtoint %[[GEP]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemHostRegisterMemRef(%{{.*}}, %{{.*}}, %[[PTRTOINT]])
// CHECK: %[[GEP_2:.*]] = llvm.getelementptr %{{.*}}[1]
// CHECK: %[[PTRTOINT_2:.*]] = llvm.ptrtoint %[[GEP_2]] : !llvm.ptr to i64
// CHECK: llvm.call @mgpuMemHostUnregisterMemRef(%{{.*}}, %{{.*}}, %[[PTRTOINT_2]])
// CHECK: llvm.return
func.func @pinned(%m: memref<*xf32>) {
  gpu.host_register %m : memref<*xf32>
  gpu.host_unregister %m : memref<*xf32>
  return
}

// A stream ends with its region, and an event stands for it outside.
// CHECK-LABEL: @token_leaves_a_region(
// CHECK-NEXT: %{{.*}}, %[[EXECUTE:[^ ]*]] = async.execute -> !async.value<!llvm.ptr> {
// CHECK-NEXT: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
// CHECK-NEXT: %[[EVENT:.*]] = llvm.call @mgpuEventCreate() : () -> !llvm.ptr
// CHECK-NEXT: llvm.call @mgpuEventRecord(%[[EVENT]], %[[STREAM]]) : (!llvm.ptr, !llvm.ptr) -> ()
// CHECK-NEXT: llvm.call @mgpuStreamDestroy(%[[STREAM]]) : (!llvm.ptr) -> ()
// CHECK-NEXT: async.yield %[[EVENT]]
// CHECK-NEXT: }
// CHECK-NEXT: %[[AWAIT:.*]] = async.await %[[EXECUTE]] : !async.value<!llvm.ptr>
// CHECK-NEXT: llvm.call @mgpuEventSynchronize(%[[AWAIT]]) : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.call @mgpuEventDestroy(%[[AWAIT]]) : (!llvm.ptr) -> ()
// CHECK-NEXT: llvm.return
func.func @token_leaves_a_region() {
  %done, %value = async.execute -> !async.value<!gpu.async.token> {
    %t = gpu.wait async
    async.yield %t : !gpu.async.token
  }
  %t = async.await %value : !async.value<!gpu.async.token>
  gpu.wait [%t]
  return
}
