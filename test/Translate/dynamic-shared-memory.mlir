// REQUIRES: llvmlite
// RUN: gpuopt %s -gpu-lower-to-nvvm-pipeline=cubin-format=isa | FileCheck %s

// Were it not external, the dynamic buffer would overlap the static one.
// CHECK: .extern .shared .align 16 .b8 __dynamic_shmem__0[];
// CHECK-SAME: .shared .align 1 .b8 __wg_k_0[64];
!dyn = memref<?xi8, #gpu.address_space<workgroup>>
!fix = memref<64xi8, #gpu.address_space<workgroup>>
gpu.module @dev {
  gpu.func @k(%v: i8, %w: i8, %j: index, %o: memref<i8>) workgroup(%f: !fix) kernel {
    %t = gpu.thread_id x
    %s = gpu.dynamic_shared_memory : !dyn
    memref.store %v, %s[%t] : !dyn
    memref.store %w, %f[%t] : !fix
    gpu.barrier
    %a = memref.load %s[%j] : !dyn
    %b = memref.load %f[%j] : !fix
    %c = arith.subi %a, %b : i8
    memref.store %c, %o[] : memref<i8>
    gpu.return
  }
}
