// RUN: gpuopt %s -convert-gpu-to-nvvm=has-redux | FileCheck %s

gpu.module @m {
  // CHECK-LABEL: llvm.func @wide(
  // CHECK: %[[BITS:.*]] = llvm.bitcast %arg0 : f64 to i64
  // CHECK-COUNT-2: nvvm.shfl.sync down {{.*}} : i32 -> i32
  // CHECK: llvm.bitcast %{{.*}} : i64 to f64
  gpu.func @wide(%x: f64, %n: i32) -> f64 {
    %0, %valid = gpu.shuffle down %x, %n, %n : f64
    gpu.return %0 : f64
  }

  // CHECK-LABEL: llvm.func @one_instruction(
  // CHECK: nvvm.redux.sync max %arg0
  gpu.func @one_instruction(%x: i32) -> i32 {
    %0 = gpu.subgroup_reduce maxsi %x uniform : (i32) -> i32
    gpu.return %0 : i32
  }

  // CHECK: llvm.mlir.global internal @__wg_block_0() {addr_space = 3 : i32} : !llvm.array<32 x f32>
  // CHECK: nvvm.shfl.sync bfly
  // CHECK: nvvm.barrier0
  // CHECK: nvvm.shfl.sync bfly
  // CHECK: nvvm.barrier0
  // CHECK: %[[SUM:.*]] = llvm.load {{.*}} : !llvm.ptr<3> -> f32
  // CHECK: llvm.return %[[SUM]]
  gpu.func @block(%x: f32) -> f32 {
    %0 = gpu.all_reduce add %x uniform {} : (f32) -> f32
    gpu.return %0 : f32
  }

  // CHECK-LABEL: llvm.func @product(
  // CHECK: nvvm.wmma.load {{.*}}frag = #nvvm.mma_frag<a>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 32 : i32, n = 8 : i32
  // CHECK: nvvm.wmma.load {{.*}}frag = #nvvm.mma_frag<b>, k = 16 : i32, layout = #nvvm.mma_layout<col>
  // CHECK: nvvm.wmma.mma {{.*}}eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f32>
  // CHECK: nvvm.wmma.store
  gpu.func @product(%in: memref<32x32xf16>, %out: memref<32x8xf32>, %i: index, %x: f32) {
    %a = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 32 : index}
      : memref<32x32xf16> -> !gpu.mma_matrix<32x16xf16, "AOp">
    %b = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 32 : index, transpose}
      : memref<32x32xf16> -> !gpu.mma_matrix<16x8xf16, "BOp">
    %c = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<32x8xf32, "COp">
    %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose}
      : !gpu.mma_matrix<32x16xf16, "AOp">, !gpu.mma_matrix<16x8xf16, "BOp"> -> !gpu.mma_matrix<32x8xf32, "COp">
    gpu.subgroup_mma_store_matrix %d, %out[%i, %i] {leadDimension = 8 : index}
      : !gpu.mma_matrix<32x8xf32, "COp">, memref<32x8xf32>
    gpu.return
  }
}
