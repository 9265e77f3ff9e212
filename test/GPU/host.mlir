// RUN: gpuopt %s -gpu-to-llvm -reconcile-unrealized-casts 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// RUN: gpuopt %s -gpu-to-llvm='use-bare-pointers-for-kernels intersperse-sizes-for-kernels' | FileCheck %s --check-prefix=SIZES

module attributes {gpu.container_module} {
  gpu.module @dev {
    llvm.func @k(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64)
        attributes {gpu.kernel} { llvm.return }
  }

  // CHECK-LABEL: @one_stream
  // CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
  // CHECK: llvm.call @mgpuMemAlloc(%{{.*}}, %[[STREAM]], %{{.*}})
  // CHECK: llvm.call @mgpuMemset32(%{{.*}}, %[[STREAM]])
  // CHECK: gpu.launch_func <%[[STREAM]] : !llvm.ptr> @dev::@k {{.*}} : i64 args(%{{.*}} : !llvm.ptr, %{{.*}} : !llvm.ptr,
  // CHECK: llvm.call @mgpuMemFree(%{{.*}}, %[[STREAM]])
  // CHECK: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
  // SIZES: %[[BYTES:.*]] = llvm.mlir.constant(48 : index)
  // SIZES-NEXT: gpu.launch_func {{.*}} args(%{{[0-9]+}} : !llvm.ptr, %[[BYTES]] : i64)
  func.func @one_stream(%n: index, %x: f32) {
    %start = gpu.wait async
    %m, %made = gpu.alloc async [%start] () : memref<12xf32>
    %filled = gpu.memset async [%made] %m, %x : memref<12xf32>, f32
    %ran = gpu.launch_func async [%filled] @dev::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<12xf32>)
    %freed = gpu.dealloc async [%ran] %m : memref<12xf32>
    gpu.wait [%freed]
    return
  }

  // CHECK-LABEL: @copies_all_elements
  // CHECK: %[[TWO:.*]] = llvm.mul
  // CHECK: %[[THREE:.*]] = llvm.mul %[[TWO]],
  // CHECK: %[[END:.*]] = llvm.getelementptr %{{.*}}[%[[THREE]]] {{.*}} i16
  // CHECK: %[[BYTES:.*]] = llvm.ptrtoint %[[END]]
  // CHECK: llvm.call @mgpuMemcpy(%{{.*}}, %{{.*}}, %[[BYTES]], %[[STREAM:.*]]) :
  // CHECK: llvm.call @mgpuEventRecord(%[[EVENT:.*]], %[[STREAM]])
  // CHECK: llvm.call @mgpuStreamWaitEvent(%{{.*}}, %[[EVENT]])
  func.func @copies_all_elements(%dst: memref<?x3x?xi16>, %src: memref<?x3x?xi16>) {
    %a = gpu.wait async
    %b = gpu.memcpy async [%a] %dst, %src : memref<?x3x?xi16>, memref<?x3x?xi16>
    %c = gpu.wait async [%b]
    gpu.wait [%c]
    return
  }

  // HINT: 'gpu.alloc' was not lowered: it is synchronous; run -gpu-async-region first, or use -convert-gpu-to-llvm
  // HINT: 'gpu.memcpy' was not lowered
  // HINT: 'gpu.dealloc' was not lowered
  func.func @synchronous(%src: memref<12xi32>) {
    %d = gpu.alloc () : memref<12xi32>
    gpu.memcpy %d, %src : memref<12xi32>, memref<12xi32>
    gpu.dealloc %d : memref<12xi32>
    return
  }
}
