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
