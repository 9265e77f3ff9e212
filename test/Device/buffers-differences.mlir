// RUN: gpuopt %s --split-input-file -convert-gpu-to-nvvm | FileCheck %s
// DIFFERS: mlir-opt reuses names that are taken, and makes a strided buffer too short.

!bytes = memref<?xi8, #gpu.address_space<workgroup>>
// CHECK-LABEL: gpu.module @taken_names
gpu.module @taken_names {
  // CHECK: llvm.mlir.global internal @__dynamic_shmem__1() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>
  // CHECK-NOT: !llvm.array<0 x i8>
  llvm.func @__dynamic_shmem__0()
  llvm.func @__wg_k_0()
  // CHECK: llvm.mlir.global internal @[[FRESH:__wg_k_0_[0-9]+]]()
  // CHECK: llvm.mlir.addressof @[[FRESH]]
  // CHECK: llvm.mlir.addressof @__dynamic_shmem__1
  // CHECK: llvm.mlir.addressof @__dynamic_shmem__1
  gpu.func @k(%v: i8, %i: index) workgroup(%fixed: memref<4xi8, 3>) kernel {
    %a = gpu.dynamic_shared_memory : !bytes
    memref.store %v, %a[%i] : !bytes
    %b = gpu.dynamic_shared_memory : !bytes
    memref.store %v, %b[%i] : !bytes
    gpu.return
  }
}

// -----

// The last element is at 2 + 3 * 33 + 31.
// CHECK-LABEL: gpu.module @padded_rows
// CHECK: !llvm.array<133 x f32>
// CHECK: llvm.addrspacecast {{.*}} : !llvm.ptr<3> to !llvm.ptr
gpu.module @padded_rows {
  gpu.func @k() workgroup(%tile: memref<4x32xf32, strided<[33, 1], offset: 2>>) kernel {
    gpu.return
  }
}
