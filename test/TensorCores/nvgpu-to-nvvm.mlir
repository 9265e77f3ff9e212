// RUN: gpuopt %s -convert-nvgpu-to-nvvm | FileCheck %s
// RUN: gpuopt %s --verify-roundtrip -convert-nvgpu-to-nvvm -convert-nvvm-to-llvm | FileCheck %s --check-prefix=PTX

!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>, num_barriers = 4>
!token = !nvgpu.mbarrier.token
!tile = memref<64x64xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
!factor = !nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>
!other = !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>

// CHECK-LABEL: @halves
// CHECK: nvvm.mma.sync A[{{.*}} shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (vector<2xf16>, vector<2xf16>, f32)
// CHECK: nvvm.mma.sync A[{{.*}} k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>)
func.func @halves(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf32>, %row: vector<1x2xf16>) -> (vector<2x2xf32>, vector<2x2xf16>) {
  %0 = nvgpu.mma.sync (%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  %1 = nvgpu.mma.sync (%b, %row, %b) {mmaShape = [16, 8, 8]} : (vector<2x2xf16>, vector<1x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return %0, %1 : vector<2x2xf32>, vector<2x2xf16>
}

// CHECK-LABEL: @integers
// CHECK: llvm.bitcast {{.*}} : vector<4xi8> to i32
// CHECK: nvvm.mma.sync {{.*}}#nvvm.mma_int_overflow<satfinite>{{.*}}#nvvm.mma_type<s8>
// CHECK: nvvm.mma.sync {{.*}}#nvvm.mma_type<s4>
func.func @integers(%a: vector<2x4xi8>, %b: vector<1x4xi8>, %x: vector<2x8xi4>, %y: vector<1x8xi4>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = nvgpu.mma.sync (%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<2x4xi8>, vector<1x4xi8>, vector<2x2xi32>) -> vector<2x2xi32>
  %1 = nvgpu.mma.sync (%x, %y, %0) {mmaShape = [16, 8, 32]} : (vector<2x8xi4>, vector<1x8xi4>, vector<2x2xi32>) -> vector<2x2xi32>
  return %1 : vector<2x2xi32>
}

// CHECK-LABEL: @wide_floats
// CHECK: nvvm.mma.sync {{.*}} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
// CHECK: nvvm.mma.sync {{.*}}#nvvm.mma_type<tf32>
func.func @wide_floats(%a: vector<1x1xf64>, %c: vector<1x2xf64>, %x: vector<2x1xf32>, %y: vector<1x1xf32>, %z: vector<2x2xf32>) -> (vector<1x2xf64>, vector<2x2xf32>) {
  %0 = nvgpu.mma.sync (%a, %a, %c) {mmaShape = [8, 8, 4]} : (vector<1x1xf64>, vector<1x1xf64>, vector<1x2xf64>) -> vector<1x2xf64>
  %1 = nvgpu.mma.sync (%x, %y, %z) {mmaShape = [16, 8, 4], tf32Enabled} : (vector<2x1xf32>, vector<1x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
  return %0, %1 : vector<1x2xf64>, vector<2x2xf32>
}

// CHECK-LABEL: @sparse
// CHECK: llvm.inline_asm {{.*}}"mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {$0,$1},{$2,$3},{$4,$5},{$6,$7},$8,0x1;"
// CHECK: llvm.inline_asm {{.*}}"mma.sp.sync.aligned.m16n8k32.row.col.satfinite.s32.s8.s8.s32
func.func @sparse(%a: vector<2x2xf16>, %bytes: vector<2x4xi8>, %c: vector<2x2xi32>, %where: vector<2xi16>) -> (vector<2x2xf16>, vector<2x2xi32>) {
  %0 = nvgpu.mma.sp.sync (%a, %a, %a) metadata (%where) {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  %1 = nvgpu.mma.sp.sync (%bytes, %bytes, %c) metadata (%where) {mmaShape = [16, 8, 32]} : (vector<2x4xi8>, vector<2x4xi8>, vector<2x2xi32>) -> vector<2x2xi32>
  return %0, %1 : vector<2x2xf16>, vector<2x2xi32>
}

// CHECK-LABEL: @tiles
// CHECK: nvvm.ldmatrix {{.*}}#nvvm.mma_layout<col>, num = 2 : i32{{.*}} -> !llvm.struct<(i32, i32)>
// CHECK: nvvm.ldmatrix {{.*}}#nvvm.mma_layout<row>, num = 1 : i32{{.*}} -> i32
func.func @tiles(%tile: !tile, %floats: memref<64xf32, #gpu.address_space<workgroup>>, %i: index) -> (vector<2x2xf16>, vector<1x1xf32>) {
  %0 = nvgpu.ldmatrix %tile[%i, %i] {numTiles = 2 : i32, transpose = true} : !tile -> vector<2x2xf16>
  %1 = nvgpu.ldmatrix %floats[%i] {numTiles = 1 : i32, transpose = false} : memref<64xf32, #gpu.address_space<workgroup>> -> vector<1x1xf32>
  return %0, %1 : vector<2x2xf16>, vector<1x1xf32>
}

// CHECK-LABEL: @copies
// CHECK: nvvm.cp.async.shared.global {{.*}}, 8, cache = ca :
// CHECK: nvvm.cp.async.shared.global {{.*}}, 16, cache = cg, %
// CHECK: nvvm.cp.async.commit.group
// CHECK: nvvm.cp.async.wait.group 0
// CHECK: nvvm.cp.async.wait.group 1
func.func @copies(%from: memref<?xf16>, %tile: !tile, %i: index, %n: index) {
  %0 = nvgpu.device_async_copy %from[%i], %tile[%i, %n], 4 : memref<?xf16> to !tile
  %1 = nvgpu.device_async_copy %from[%n], %tile[%n, %i], 8, %n {bypassL1} : memref<?xf16> to !tile
  %2 = nvgpu.device_async_create_group %0, %1
  nvgpu.device_async_wait %2
  %3 = scf.for %k = %i to %n step %n iter_args(%pending = %2) -> !nvgpu.device.async.token {
    nvgpu.device_async_wait %pending {numGroups = 1 : i32}
    %next = nvgpu.device_async_create_group
    scf.yield %next : !nvgpu.device.async.token
  }
  return
}

// CHECK-LABEL: @barriers
// CHECK: memref.get_global @__mbarrier
// CHECK: nvvm.mbarrier.init
// CHECK: %[[STATE:.*]] = nvvm.mbarrier.arrive %
// CHECK: nvvm.mbarrier.test.wait %{{.*}}, %[[STATE]]
// PTX-LABEL: @barriers
// PTX: "@$2 mbarrier.init.shared.b64 [$0], $1;", "r,r,b"
// PTX: "@$2 mbarrier.arrive.expect_tx.shared.b64 _, [$0], $1;"
// PTX: mbarrier.try_wait.parity.shared.b64 P1, [$0], $1, $2;
func.func @barriers(%i: index, %n: index, %if: i1) -> (i1, i32) {
  %all = nvgpu.mbarrier.create -> !barriers
  %more = nvgpu.mbarrier.create -> !nvgpu.mbarrier.group<memorySpace = 3>
  nvgpu.mbarrier.init %all[%i], %n : !barriers
  nvgpu.mbarrier.init %more[%i], %n, predicate = %if : <memorySpace = 3>
  %state = nvgpu.mbarrier.arrive %all[%i] : !barriers -> !token
  %early = nvgpu.mbarrier.arrive.nocomplete %all[%i], %n : !barriers -> !token
  %done = nvgpu.mbarrier.test.wait %all[%i], %state : !barriers, !token
  nvgpu.mbarrier.arrive.expect_tx %all[%i], %n, predicate = %if : !barriers
  nvgpu.mbarrier.try_wait.parity %all[%i], %if, %n : !barriers
  %address = nvgpu.mbarrier.get %all[%i] : !barriers -> i32
  return %done, %address : i1, i32
}

// CHECK-LABEL: @boxes
// CHECK: llvm.call @mgpuTensorMapEncodeTiledMemref
// CHECK: nvvm.prefetch tensormap
// CHECK: nvvm.fence.proxy.acquire <sys>
// CHECK: nvvm.cp.async.bulk.tensor.shared.cluster.global
// CHECK: nvvm.cp.async.bulk.tensor.global.shared.cta
// PTX-LABEL: @boxes
// PTX: "@$1 prefetch.tensormap [$0];"
// PTX: "@$6 cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster
// PTX: "@$4 cp.async.bulk.tensor.2d.global.shared::cta.bulk_group
func.func @boxes(%whole: memref<*xf16>, %tile: !tile, %all: !barriers, %i: index, %n: index, %if: i1, %to: i16) {
  %map = nvgpu.tma.create.descriptor %whole box[%n, %i] : memref<*xf16> -> !map
  nvgpu.tma.prefetch.descriptor %map, predicate = %if : !map
  nvgpu.tma.fence.descriptor %map : !map
  nvgpu.tma.async.load %map[%i, %n], %all[%i] to %tile : !map, !barriers -> !tile
  nvgpu.tma.async.load %map[%i, %n], %all[%i] to %tile multicast_mask = %to, predicate = %if : !map, !barriers -> !tile
  nvgpu.tma.async.store %tile to %map[%i, %n], predicate = %if : !tile -> !map
  return
}

// CHECK-LABEL: @warpgroup
// CHECK: nvvm.wgmma.fence.aligned
// CHECK-COUNT-2: nvvm.wgmma.mma_async {{.*}}<m = 64, n = 8, k = 16>, D[<f32>, <one>, <wrapped>]
// CHECK: nvvm.wgmma.wait.group.sync.aligned 1
// CHECK-COUNT-4: memref.store
// PTX-LABEL: @warpgroup
// PTX: wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {$0, $1, $2, $3}, $8, $9, p,
func.func @warpgroup(%tile: !tile, %map: !map, %b: !other, %to: memref<64x8xf32, 3>) {
  %a = nvgpu.warpgroup.generate.descriptor %tile, %map : !tile, !map -> !factor
  %zeros = nvgpu.warpgroup.mma.init.accumulator -> !sums
  %sums = nvgpu.warpgroup.mma %a, %b, %zeros {transposeB} : !factor, !other, !sums -> !sums
  nvgpu.warpgroup.mma.store %sums, %to : !sums to memref<64x8xf32, 3>
  return
}

// CHECK-LABEL: @reciprocals
// CHECK-COUNT-4: nvvm.rcp.approx.ftz.f
func.func @reciprocals(%x: vector<2x2xf32>) -> vector<2x2xf32> {
  %0 = nvgpu.rcp %x {rounding = approx, ftz} : vector<2x2xf32>
  return %0 : vector<2x2xf32>
}
