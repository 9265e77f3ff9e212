// RUN: gpuopt %s --split-input-file --verify-diagnostics

func.func @copy(%from: memref<8xf16>, %to: memref<8xf16, 3>, %i: index) {
  // expected-error @+1 {{Requested copy elements is 3 with width 16. But copy elements could be one of 2, 4, 8.}}
  %0 = nvgpu.device_async_copy %from[%i], %to[%i], 3 : memref<8xf16> to memref<8xf16, 3>
  return
}

// -----

func.func @bypass(%from: memref<8xf16>, %to: memref<8xf16, 3>, %i: index) {
  // expected-error @+1 {{bypassL1 does not satify alignment for 'memref<8xf16, 3>' with destination element 4. Unset bypassL1, or set destination element to 8}}
  %0 = nvgpu.device_async_copy %from[%i], %to[%i], 4 {bypassL1} : memref<8xf16> to memref<8xf16, 3>
  return
}

// -----

func.func @global_tiles(%from: memref<8xf16>, %i: index) {
  // expected-error @+1 {{expected nvgpu.ldmatrix srcMemref must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)}}
  %0 = nvgpu.ldmatrix %from[%i] {numTiles = 1 : i32, transpose = false} : memref<8xf16> -> vector<1x2xf16>
  return
}

// -----

func.func @too_few(%a: vector<2x2xf16>) {
  // expected-error @+1 {{'nvgpu.mma.sync' op expected 256 warp-wide matrix A elements}}
  %0 = nvgpu.mma.sync (%a, %a, %a) {mmaShape = [16, 8, 16]} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @turned(%a: vector<2x4xf16>, %b: vector<2x2xf16>) {
  // expected-error @+1 {{'nvgpu.mma.sync' op expected matrix A to be shaped (4 x 2)}}
  %0 = nvgpu.mma.sync (%a, %b, %b) {mmaShape = [16, 8, 16]} : (vector<2x4xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none>
func.func @short_rows(%whole: memref<*xf32>, %n: index) {
  // expected-error @+1 {{the tensormap descriptor must have last dimension of 64 bytes but it is 32 bytes}}
  %0 = nvgpu.tma.create.descriptor %whole box[%n, %n] : memref<*xf32> -> !map
  return
}

// -----

!map = !nvgpu.tensormap.descriptor<tensor = memref<8x8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @other_box(%box: memref<4x8xf32, 3>, %map: !map, %n: index) {
  // expected-error @+1 {{memref and tensor map shapes mismatch 'memref<8x8xf32, 3>' != 'memref<4x8xf32, 3>'}}
  nvgpu.tma.async.store %box to %map[%n, %n] : memref<4x8xf32, 3> -> !map
  return
}

// -----

!factor = !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xi32>>
func.func @integer_sums(%a: !factor, %c: !sums) {
  // expected-error @+1 {{'i32' += 'f16' * 'f16', it is not supported.}}
  %0 = nvgpu.warpgroup.mma %a, %a, %c : !factor, !factor, !sums -> !sums
  return
}

// -----

func.func @exact(%x: vector<4xf32>) {
  // expected-error @+1 {{has a limitation. #nvgpu<rcp_rounding_mode rn> or non-ftz is not supported yet.}}
  %0 = nvgpu.rcp %x {rounding = rn, ftz} : vector<4xf32>
  return
}

// -----

func.func @one_block(%x: f32, %c: vector<32xf32>) {
  // expected-error @+1 {{'amdgpu.mfma' op expected 0 source values for this operation but got 1}}
  %0 = amdgpu.mfma 32x32x1 %x * %x + %c blgp = none : f32, f32, vector<32xf32>
  return
}

// -----

func.func @keeps_offset(%m: memref<8xf32, strided<[1], offset: ?>>) {
  // expected-error @+1 {{expected result type to be 'memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>' but got}}
  %0 = amdgpu.fat_raw_buffer_cast %m resetOffset : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
  return
}

// -----

func.func @strided_rows(%base: !amdgpu.tdm_base<i32>) {
  // expected-error @+1 {{strides for the innermost dimension must be 1.}}
  %0 = amdgpu.make_dma_descriptor %base globalSize [8] globalStride [2] sharedSize [8] : !amdgpu.tdm_base<i32> -> !amdgpu.tdm_descriptor
  return
}

// -----

gpu.module @plain_hopper [#nvvm.target<chip = "sm_90">] {
  llvm.func @f() {
    // expected-error @+1 {{'nvvm.wgmma.fence.aligned' op is not supported on sm_90}}
    nvvm.wgmma.fence.aligned
    llvm.return
  }
}
