// RUN: gpuopt %s -convert-gpu-to-nvvm | FileCheck %s --check-prefixes=CHECK,NVVM
// RUN: gpuopt %s -convert-gpu-to-rocdl=chipset=gfx90a | FileCheck %s --check-prefixes=CHECK,ROCDL
// RUN: gpuopt %s -convert-gpu-to-llvm-spv | FileCheck %s --check-prefix=SPV

!shared = memref<4x8xf32, #gpu.address_space<workgroup>>
!own = memref<2xf32, #gpu.address_space<private>>
gpu.module @buffers {
  // CHECK: llvm.mlir.global internal @[[TILE:.*]]() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<32 x f32>
  // NVVM: llvm.func @k({{.*}}nvvm.kernel, nvvm.maxntid = array<i32: 4, 8, 1>
  // ROCDL: llvm.func @k({{.*}}rocdl.flat_work_group_size = "32,32", rocdl.kernel
  // SPV: llvm.func spir_kernelcc @k({{.*}}!llvm.ptr<3> {llvm.noalias, {{.*}}attribution<32 : i64, f32>}
  gpu.func @k(%x: f32) workgroup(%tile: !shared {llvm.align = 16 : i64}) private(%own: !own) kernel
      attributes {known_block_size = array<i32: 4, 8, 1>} {
    // CHECK: llvm.mlir.addressof @[[TILE]]
    // NVVM: llvm.alloca {{.*}} x f32 : (i64) -> !llvm.ptr{{$}}
    // ROCDL: llvm.alloca {{.*}} x f32 : (i64) -> !llvm.ptr<5>
    // NVVM: nvvm.read.ptx.sreg.tid.y range <i32, 0, 8>
    // ROCDL: rocdl.workitem.id.y range <i32, 0, 8>
    // SPV: llvm.call spir_funccc @_Z12get_local_idj
    %y = gpu.thread_id y
    memref.store %x, %tile[%y, %y] : !shared
    // NVVM: nvvm.barrier0
    // ROCDL: rocdl.barrier
    // SPV: llvm.call spir_funccc @_Z7barrierj
    gpu.barrier
    gpu.return
  }

  // CHECK: llvm.func @pair({{.*}}) -> !llvm.struct<(f32, i64)>
  // SPV: llvm.func spir_funccc @pair({{.*}}) -> !llvm.struct<(f32, i32)>
  gpu.func @pair(%x: f32) -> (f32, index) {
    // NVVM-DAG: nvvm.read.ptx.sreg.ctaid.z
    // NVVM-DAG: nvvm.read.ptx.sreg.ntid.z
    // NVVM: llvm.mul
    // NVVM: nvvm.read.ptx.sreg.tid.z
    // NVVM: llvm.add
    // SPV: @_Z13get_global_idj
    %id = gpu.global_id z
    gpu.return %x, %id : f32, index
  }
}
