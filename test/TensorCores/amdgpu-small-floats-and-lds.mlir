// RUN: gpuopt %s -convert-amdgpu-to-rocdl=chipset=gfx950 | FileCheck %s
// RUN: not gpuopt %s -convert-amdgpu-to-rocdl=chipset=gfx942 2>&1 | FileCheck %s --check-prefix=OLDER

// OLDER: error: failed to legalize operation 'amdgpu.ext_packed_fp8'
// OLDER: this chipset has no instructions for 'f8E4M3FN'

// A source that is shorter than a word is filled up.
// CHECK-LABEL: func @widen_one_byte
// CHECK: %[[EMPTY:.*]] = llvm.mlir.undef : vector<4xi8>
// CHECK: %[[BYTES:.*]] = llvm.insertelement %{{.*}}, %[[EMPTY]]
// CHECK: %[[WORD:.*]] = llvm.bitcast %[[BYTES]] : vector<4xi8> to i32
// CHECK: rocdl.cvt.f32.fp8 %[[WORD]][0] : f32
func.func @widen_one_byte(%byte: f8E4M3FN) -> f32 {
  %0 = amdgpu.ext_packed_fp8 %byte[0] : f8E4M3FN to f32
  return %0 : f32
}

// CHECK-LABEL: func @widen_and_scale
// CHECK: llvm.mlir.zero : vector<8xi4>
// CHECK: %[[NIBBLES:.*]] = llvm.bitcast %{{.*}} : vector<8xi4> to i32
// CHECK: rocdl.cvt.scalef32.pk.f16.fp4 %[[NIBBLES]][0], %arg1 : vector<2xf16>
func.func @widen_and_scale(%pair: vector<2xf4E2M1FN>, %scale: f32) -> vector<2xf16> {
  %0 = amdgpu.scaled_ext_packed %pair[0], %scale : vector<2xf4E2M1FN> to vector<2xf16>
  return %0 : vector<2xf16>
}

// The instruction takes two numbers, of which the second is then zero.
// CHECK-LABEL: func @scale_and_narrow_one
// CHECK: %[[START:.*]] = llvm.mlir.zero : vector<2xi16>
// CHECK: %[[ZEROS:.*]] = llvm.mlir.zero : vector<2xf32>
// CHECK: %[[PAIR:.*]] = llvm.insertelement %{{.*}}, %[[ZEROS]]
// CHECK: %[[FIRST:.*]] = llvm.extractelement %[[PAIR]]
// CHECK: %[[SECOND:.*]] = llvm.extractelement %[[PAIR]]
// CHECK: rocdl.cvt.scalef32.pk.bf8.f32 %[[FIRST]], %[[SECOND]], %arg1 -> %[[START]][true]
func.func @scale_and_narrow_one(%one: vector<1xf32>, %scale: f32) -> vector<4xf8E5M2> {
  %0 = amdgpu.packed_scaled_trunc %one into undef[1], %scale : vector<1xf32> to vector<4xf8E5M2>
  return %0 : vector<4xf8E5M2>
}

// CHECK-LABEL: func @through_shared_memory
// CHECK: %[[FROM:.*]] = llvm.getelementptr {{.*}} -> !llvm.ptr<1>, f16
// CHECK: %[[TO:.*]] = llvm.getelementptr {{.*}} -> !llvm.ptr<3>, f16
// CHECK: rocdl.load.to.lds %[[FROM]], %[[TO]], 16, 0, 0
// CHECK: rocdl.ds.read.tr16.b64 %{{.*}} : <3> -> vector<4xf16>
func.func @through_shared_memory(%global: memref<64xf16, 1>, %shared: memref<64xf16, 3>, %i: index) -> vector<4xf16> {
  amdgpu.gather_to_lds %global[%i], %shared[%i] : vector<8xf16>, memref<64xf16, 1>, memref<64xf16, 3>
  %0 = amdgpu.transpose_load %shared[%i] : memref<64xf16, 3> -> vector<4xf16>
  return %0 : vector<4xf16>
}
