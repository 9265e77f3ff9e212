// RUN: gpuopt %s -convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s

// CHECK-LABEL: @products
// CHECK: rocdl.mfma.f32.32x32x1f32
// CHECK: rocdl.mfma.f32.16x16x16bf16.1k {{.*}} : (vector<4xi16>,
// CHECK: rocdl.mfma.f32.16x16x32.bf16 {{.*}} : (vector<8xbf16>,
// CHECK: rocdl.mfma.f32.16x16x32.bf8.fp8 {{.*}} : (i64, i64,
// CHECK: rocdl.mfma.scale.f32.16x16x128.f8f6f4 {{.*}} : (vector<6xi32>,
// CHECK: rocdl.smfmac.f32.16x16x64.f16
// CHECK: %[[NEGATED:.*]] = llvm.mlir.constant(5 : i32)
// CHECK: rocdl.mfma.f64.4x4x4f64 {{.*}}, %[[NEGATED]] :
func.func @products(%x: f32, %many: vector<32xf32>, %c: vector<4xf32>, %four: vector<4xbf16>, %eight: vector<8xbf16>,
    %e5: vector<8xf8E5M2>, %e4: vector<8xf8E4M3FN>, %six: vector<32xf6E2M3FN>, %half: vector<8xf16>, %dense: vector<16xf16>,
    %where: vector<4xi8>, %d: f64) {
  %0 = amdgpu.mfma 32x32x1 %x * %x + %many {blocks = 2 : i32, cbsz = 1 : i32, abid = 1 : i32} blgp = bcast_second_32 : f32, f32, vector<32xf32>
  %1 = amdgpu.mfma 16x16x16 %four * %four + %c blgp = none : vector<4xbf16>, vector<4xbf16>, vector<4xf32>
  %2 = amdgpu.mfma 16x16x32 %eight * %eight + %c blgp = none : vector<8xbf16>, vector<8xbf16>, vector<4xf32>
  %3 = amdgpu.mfma 16x16x32 %e5 * %e4 + %c blgp = none : vector<8xf8E5M2>, vector<8xf8E4M3FN>, vector<4xf32>
  %4 = amdgpu.mfma 16x16x128 %six * %six + %c blgp = none : vector<32xf6E2M3FN>, vector<32xf6E2M3FN>, vector<4xf32>
  %5 = amdgpu.sparse_mfma 16x16x64 %half * %dense + %c sparse(%where : vector<4xi8>) : vector<8xf16>, vector<16xf16>, vector<4xf32>
  %6 = amdgpu.mfma 4x4x4 %d * %d + %d {blocks = 4 : i32, negateA, negateC} blgp = none : f64, f64, f64
  return
}

// CHECK-LABEL: @lanes
// CHECK: rocdl.update.dpp {{.*}} with 177, 15, 15, false : i32
// CHECK: rocdl.update.dpp {{.*}} with 275, 3, 15, true : f64
func.func @lanes(%h: f16, %d: f64) {
  %0 = amdgpu.dpp %h %h quad_perm([1, 0, 3, 2]) : f16
  %1 = amdgpu.dpp %d %d row_shr(3 : i32) {row_mask = 3 : i32, bound_ctrl = true} : f64
  return
}

// CHECK-LABEL: @small_floats
// CHECK: rocdl.cvt.pk.fp8.f32 {{.*}}[true]
// CHECK: rocdl.cvt.sr.fp8.f32 {{.*}}[2]
func.func @small_floats(%x: f32, %random: i32) {
  %0 = amdgpu.packed_trunc_2xfp8 %x, undef into undef[word 1] : f32 to vector<4xf8E4M3FN>
  %1 = amdgpu.packed_stoch_round_fp8 %x + %random into %0[2] : f32 to vector<4xf8E4M3FN> into vector<4xf8E4M3FN>
  return
}
