// DIFFERS: mlir-opt 22 cannot read this syntax.
// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s | gpuopt | FileCheck %s
// RUN: gpuopt %s -upgrade-legacy-syntax | gpuopt | FileCheck %s --check-prefix=NEW
// RUN: gpuopt %s -upgrade-legacy-syntax -convert-gpu-to-llvm | FileCheck %s --check-prefix=LLVM
// RUN: not gpuopt %s -cse 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK: func @fill(%arg0: !llvm<"double addrspace(1)*">, %arg1: memref<?xf32>, %arg2: index)
// CHECK-NEXT: attributes {nvvm.kernel: true}
// CHECK-NEXT: load %arg1[%arg2] : memref<?xf32>
func @fill(%out: !llvm<"double addrspace(1)*">, %in: memref<?xf32>, %i: index) attributes {nvvm.kernel: true} {
  %x = load %in[%i] : memref<?xf32>
  return
}

// CHECK: %c4 = constant 4 : index
// CHECK: {kernel: @fill : (!llvm<"double addrspace(1)*">, memref<?xf32>, index) -> ()}
func @host(%out: !llvm<"double addrspace(1)*">, %in: memref<?xf32>) {
  %n = constant 4 : index
  "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %out, %in, %n)
      {kernel: @fill : (!llvm<"double addrspace(1)*">, memref<?xf32>, index) -> ()}
      : (index, index, index, index, index, index, !llvm<"double addrspace(1)*">, memref<?xf32>, index) -> ()
  return
}

// NEW: gpu.container_module
// NEW: gpu.launch_func @kernels::@fill {{.*}} args(%{{.*}} : !llvm.ptr<1>,
// NEW: gpu.module @kernels
// NEW-NEXT: gpu.func @fill({{.*}}) kernel
// LLVM: llvm.func @fill({{.*}}nvvm.kernel
// REFUSED: error: this file is in the syntax of 2019; run -upgrade-legacy-syntax on it first
