// RUN: gpuopt %s -gpu-to-llvm | FileCheck %s
// DIFFERS: mlir-opt refuses these, drops the stream, ignores the offset, takes a stream for an event, or makes invalid IR.

module attributes {gpu.container_module} {
  gpu.module @dev { llvm.func @k() attributes {gpu.kernel} { llvm.return } }

  // CHECK-LABEL: @two_dependencies
  // CHECK: %[[A:.*]] = llvm.call @mgpuStreamCreate()
  // CHECK: llvm.call @mgpuEventRecord(%[[AFTER_A:.*]], %[[A]])
  // CHECK: %[[B:.*]] = llvm.call @mgpuStreamCreate()
  // CHECK: llvm.call @mgpuEventRecord(%[[AFTER_B:.*]], %[[B]])
  // CHECK: llvm.call @mgpuStreamWaitEvent(%[[BOTH:.*]], %[[AFTER_A]])
  // CHECK: llvm.call @mgpuStreamWaitEvent(%[[BOTH]], %[[AFTER_B]])
  // CHECK: gpu.launch_func <%[[BOTH]] : !llvm.ptr>
  func.func @two_dependencies(%n: index) {
    %a = gpu.wait async
    %b = gpu.wait async
    %c = gpu.launch_func async [%a, %b] @dev::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    gpu.wait [%c]
    return
  }

  // CHECK-LABEL: @stream_and_dependency
  // CHECK-SAME: %[[GIVEN:[^ ]*]]: !llvm.ptr
  // CHECK: llvm.call @mgpuStreamWaitEvent(%[[GIVEN]],
  // CHECK: gpu.launch_func <%[[GIVEN]] : !llvm.ptr>
  // CHECK: llvm.call @mgpuEventRecord(%[[DONE:.*]], %[[GIVEN]])
  // CHECK: llvm.call @mgpuStreamWaitEvent(%[[OWN:.*]], %[[DONE]])
  // CHECK: llvm.call @mgpuStreamDestroy(%[[OWN]])
  func.func @stream_and_dependency(%n: index, %q: !llvm.ptr) {
    %a = gpu.wait async
    %b = gpu.launch_func async [%a] <%q : !llvm.ptr> @dev::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    gpu.wait [%b]
    return
  }

  // CHECK-LABEL: @copy_to_an_offset
  // CHECK: %[[MEMORY:.*]] = llvm.call @mgpuMemAlloc
  // CHECK: llvm.addrspacecast %[[MEMORY]] : !llvm.ptr to !llvm.ptr<1>
  // CHECK: %[[EIGHT:.*]] = llvm.mlir.constant(8 : index)
  // CHECK: %[[START:.*]] = llvm.getelementptr %{{.*}}[%[[EIGHT]]]
  // CHECK: llvm.call @mgpuMemcpy(%[[START]],
  func.func @copy_to_an_offset(%dst: memref<4xf32, strided<[1], offset: 8>>) {
    %a = gpu.wait async
    %src, %b = gpu.alloc async [%a] () : memref<4xf32, 1>
    %c = gpu.memcpy async [%b] %dst, %src : memref<4xf32, strided<[1], offset: 8>>, memref<4xf32, 1>
    gpu.wait [%c]
    return
  }

  // CHECK-LABEL: @token_around_a_loop
  // CHECK: ^{{.*}}(%[[STREAM:.*]]: !llvm.ptr):
  // CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
  func.func @token_around_a_loop(%n: index, %again: i1) {
    %first = gpu.wait async
    cf.br ^loop(%first : !gpu.async.token)
  ^loop(%before: !gpu.async.token):
    cf.cond_br %again, ^body, ^end
  ^body:
    %after = gpu.launch_func async [%before] @dev::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    cf.br ^loop(%after : !gpu.async.token)
  ^end:
    gpu.wait [%before]
    return
  }
}
