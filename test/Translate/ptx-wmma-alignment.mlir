// REQUIRES: llvmlite
// RUN: gpuopt-translate %s --emit=ptx --chip=sm_90 | FileCheck %s

// CHECK: .shared .align 32 .b8 __wg_main_kernel_1[512];
func.func @main() {
  %c1 = arith.constant 1 : index
  %n = arith.constant 32 : index
  %m = memref.alloc() : memref<16x16xf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) workgroup(%flag : memref<1xf32, 3>, %tile : memref<16x16xf16, 3>) {
    %c0 = arith.constant 0 : index
    %h = arith.constant 1.0 : f16
    %z = arith.constant 1.0 : f32
    memref.store %z, %flag[%c0] : memref<1xf32, 3>
    %k = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">
    gpu.subgroup_mma_store_matrix %k, %tile[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16, 3>
    gpu.barrier
    %a = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16, 3> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %b = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16, 3> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %d = gpu.subgroup_mma_compute %a, %b, %k : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.subgroup_mma_store_matrix %d, %m[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
    %y = memref.load %flag[%bx] : memref<1xf32, 3>
    gpu.printf "%g", %y : f32
    gpu.terminator
  }
  return
}
