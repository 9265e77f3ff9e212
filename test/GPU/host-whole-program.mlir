// RUN: gpuopt %s --split-input-file -convert-gpu-to-llvm=index-bitwidth=32 | FileCheck %s

// CHECK-LABEL: llvm.func @synchronous
// CHECK: llvm.call @mgpuMemAlloc
// CHECK: %[[STREAM:.*]] = llvm.call @mgpuStreamCreate()
// CHECK-NEXT: llvm.call @mgpuMemcpy(%{{.*}}, %[[STREAM]])
// CHECK-NEXT: llvm.call @mgpuStreamSynchronize(%[[STREAM]])
// CHECK-NEXT: llvm.call @mgpuStreamDestroy(%[[STREAM]])
// CHECK: llvm.call @gpu_fill(
// CHECK: llvm.call @mgpuMemFree
// CHECK: llvm.func private @gpu_fill(%{{.*}}: !llvm.ptr, %{{.*}}: f64,
func.func @synchronous(%src: memref<12xf64>, %x: f64) {
  %d = gpu.alloc () : memref<12xf64>
  gpu.memcpy %d, %src : memref<12xf64>, memref<12xf64>
  gpu.memset %d, %x : memref<12xf64>, f64
  gpu.dealloc %d : memref<12xf64>
  return
}

// -----

// CHECK: llvm.func @launch_narrows_its_arguments(%[[N:.*]]: i64)
// CHECK: %[[NARROW:.*]] = llvm.trunc %[[N]] : i64 to i32
// CHECK: gpu.launch_func {{.*}} args(%[[NARROW]] : i32)
// CHECK: llvm.func @launch_narrows_its_arguments_kernel(%{{.*}}: i32)
func.func @launch_narrows_its_arguments(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.printf "%d", %n : index
    gpu.terminator
  }
  return
}

// -----

// CHECK: llvm.func @shared_indices_narrow_the_host(%{{.*}}: i32, %{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr, %{{.*}}: i32)
// CHECK: llvm.load %{{.*}} : !llvm.ptr -> i32
func.func @shared_indices_narrow_the_host(%n: index, %m: memref<index>) -> index {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %tx, %m[] : memref<index>
    gpu.terminator
  }
  %last = memref.load %m[] : memref<index>
  return %last : index
}
