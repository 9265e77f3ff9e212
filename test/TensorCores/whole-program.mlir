// DIFFERS: mlir-opt has no such pass.
// RUN: gpuopt %s -convert-gpu-to-llvm=chipset=sm_90a | FileCheck %s
// RUN: %if llvmlite %{ gpuopt-translate %s --emit=ptx --chip sm_90a | FileCheck %s --check-prefix=PTX %}

!tile = memref<64x64xf16, #gpu.address_space<workgroup>>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!factor = !nvgpu.warpgroup.descriptor<tensor = !tile>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
!matrix = !gpu.mma_matrix<16x16xf16, "COp">

// CHECK: llvm.call @mgpuTensorMapEncodeTiledMemref
// CHECK: gpu.module @hopper_kernel
// CHECK-DAG: llvm.mlir.global private @__mbarrier() {addr_space = 3 : i32
// CHECK-DAG: alignment = 128 : i64} : !llvm.array<4096 x f16>
// CHECK: llvm.inline_asm {{.*}}cp.async.bulk.tensor.2d
// PTX: mbarrier.try_wait.parity
// PTX: wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16
func.func @hopper(%A: memref<64x64xf16>, %C: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %whole = memref.cast %A : memref<64x64xf16> to memref<*xf16>
  %map = nvgpu.tma.create.descriptor %whole box[%c64, %c64] : memref<*xf16> -> !map
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%x = %c128, %y = %c1, %z = %c1)
      workgroup(%tile: !tile) {
    %bytes = arith.constant 8192 : index
    %even = arith.constant false
    %is_first = arith.cmpi eq, %tx, %c0 : index
    %barrier = nvgpu.mbarrier.create -> !barriers
    nvgpu.mbarrier.init %barrier[%c0], %c1, predicate = %is_first : !barriers
    gpu.barrier
    nvgpu.mbarrier.arrive.expect_tx %barrier[%c0], %bytes, predicate = %is_first : !barriers
    nvgpu.tma.async.load %map[%c0, %c0], %barrier[%c0] to %tile, predicate = %is_first : !map, !barriers -> !tile
    nvgpu.mbarrier.try_wait.parity %barrier[%c0], %even, %bytes : !barriers
    %a = nvgpu.warpgroup.generate.descriptor %tile, %map : !tile, !map -> !factor
    %zeros = nvgpu.warpgroup.mma.init.accumulator -> !sums
    %total = scf.for %k = %c0 to %c64 step %c1 iter_args(%sums = %zeros) -> !sums {
      %more = nvgpu.warpgroup.mma %a, %a, %sums {transposeB, waitGroup = 0} : !factor, !factor, !sums -> !sums
      scf.yield %more : !sums
    }
    nvgpu.warpgroup.mma.store %total, %C : !sums to memref<64x64xf32>
    gpu.terminator
  }
  return
}

// CHECK: gpu.module @carried_kernel
// CHECK: ^bb1(%{{.*}}: i64, %{{.*}}: !llvm.struct<(vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xf16>)>)
// PTX: wmma.store.d.sync
func.func @carried(%C: memref<16x16xf16>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%x = %c32, %y = %c1, %z = %c1) {
    %first = gpu.subgroup_mma_load_matrix %C[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !matrix
    %last = scf.for %k = %c0 to %n step %c1 iter_args(%matrix = %first) -> !matrix {
      %twice = gpu.subgroup_mma_elementwise addf %matrix, %matrix : (!matrix, !matrix) -> !matrix
      scf.yield %twice : !matrix
    }
    gpu.subgroup_mma_store_matrix %last, %C[%c0, %c0] {leadDimension = 16 : index} : !matrix, memref<16x16xf16>
    gpu.terminator
  }
  return
}
