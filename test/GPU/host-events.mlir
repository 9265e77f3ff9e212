// RUN: gpuopt %s -gpu-to-llvm | FileCheck %s
// DIFFERS: mlir-opt takes every argument of a block for an event.

// A token that the function did not make is an event, and each kind stays what it is along branches.
// CHECK-LABEL: llvm.func @event_and_stream
// CHECK: ^bb1(%[[EVENT:.*]]: !llvm.ptr, %[[STREAM:.*]]: !llvm.ptr):
// CHECK-NEXT: llvm.call @mgpuEventSynchronize(%[[EVENT]])
// CHECK-NEXT: llvm.call @mgpuEventDestroy(%[[EVENT]])
// CHECK-NEXT: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK-NEXT: llvm.call @mgpuStreamDestroy(%[[STREAM]])
func.func @event_and_stream(%c: i1, %given: !gpu.async.token, %also_given: !gpu.async.token) {
  %made = gpu.wait async
  %also_made = gpu.wait async
  cf.cond_br %c, ^end(%given, %made : !gpu.async.token, !gpu.async.token),
                 ^end(%also_given, %also_made : !gpu.async.token, !gpu.async.token)
^end(%event: !gpu.async.token, %stream: !gpu.async.token):
  gpu.wait [%event]
  gpu.wait [%stream]
  return
}
