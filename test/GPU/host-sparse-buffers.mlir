// RUN: gpuopt %s -gpu-to-llvm 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=HINT < %t
// DIFFERS: mlir-opt hands the library the start of the allocation, whatever the layout.

// CHECK-LABEL: @with_an_offset
// CHECK: %[[ALIGNED:.*]] = llvm.extractvalue %{{.*}}[1]
// CHECK: %[[FIRST:.*]] = llvm.getelementptr %[[ALIGNED]][
// CHECK: llvm.call @mgpuCreateDnVec(%{{.*}}, %[[FIRST]],
func.func @with_an_offset(%m: memref<4xf32, strided<[1], offset: 8>>, %n: index) {
  %start = gpu.wait async
  %tensor, %done = gpu.create_dn_tensor async [%start] %m, %n : index into memref<4xf32, strided<[1], offset: 8>>
  return
}

// HINT: 'gpu.create_dn_tensor' was not lowered: {{.*}} may have gaps
func.func @with_gaps(%m: memref<4xf32, strided<[2]>>, %n: index) {
  %start = gpu.wait async
  %tensor, %done = gpu.create_dn_tensor async [%start] %m, %n : index into memref<4xf32, strided<[2]>>
  return
}

// CHECK-LABEL: @sparse_times_vector
// CHECK: %[[A:.*]] = llvm.call @mgpuCreateCsr(
// CHECK: %[[X:.*]] = llvm.call @mgpuCreateDnVec(
// CHECK: llvm.call @mgpuSpMV(%{{.*}}, %[[A]], %[[X]], %[[X]],
// CHECK: llvm.call @mgpuDestroyDnVec(%[[X]],
func.func @sparse_times_vector(%n: index, %at: memref<?xi32>, %values: memref<?xf64>) {
  %t0 = gpu.wait async
  %a, %t1 = gpu.create_csr async [%t0] %n, %n, %n, %at, %at, %values : memref<?xi32>, memref<?xi32>, memref<?xf64>
  %x, %t2 = gpu.create_dn_tensor async [%t1] %values, %n : index into memref<?xf64>
  %t3 = gpu.spmv async [%t2] %a{TRANSPOSE}, %x, %x, %values : memref<?xf64> into f64
  %t4 = gpu.destroy_dn_tensor async [%t3] %x
  gpu.wait [%t4]
  return
}
