// DIFFERS: mlir-opt takes the third size of a tile for its fourth, and ignores the value of earlyTimeout.
// RUN: gpuopt %s -convert-amdgpu-to-rocdl=chipset=gfx1250 | FileCheck %s
// RUN: gpuopt %s --verify-roundtrip -canonicalize | FileCheck %s --check-prefix=FOLDED

!shared = memref<8xi32, #gpu.address_space<workgroup>>

// CHECK-LABEL: @bases
// CHECK: llvm.mlir.constant(33554431 : i32)
// CHECK: llvm.mlir.constant(31 : i32)
func.func @bases(%far: memref<8xi32>, %near: !shared, %i: index) -> (!amdgpu.tdm_base<i32>, !amdgpu.tdm_gather_base<i32, i16>, !amdgpu.tdm_gather_base<i32, i32>) {
  %0 = amdgpu.make_dma_base %far[%i], %near[%i] : memref<8xi32>, !shared -> !amdgpu.tdm_base<i32>
  %1 = amdgpu.make_gather_dma_base %far[%i], %near[%i] : memref<8xi32>, !shared -> !amdgpu.tdm_gather_base<i32, i16>
  %2 = amdgpu.make_gather_dma_base %far[%i], %near[%i] : memref<8xi32>, !shared -> !amdgpu.tdm_gather_base<i32, i32>
  return %0, %1, %2 : !amdgpu.tdm_base<i32>, !amdgpu.tdm_gather_base<i32, i16>, !amdgpu.tdm_gather_base<i32, i32>
}

// CHECK-LABEL: @matrix
// CHECK: rocdl.tensor.load.to.lds
// CHECK: rocdl.tensor.store.from.lds
// FOLDED-LABEL: @matrix
// FOLDED: globalSize [96, 80] globalStride [%{{.*}}, 1] sharedSize [24, 12]
func.func @matrix(%base: !amdgpu.tdm_base<i32>, %n: index) {
  %rows = arith.constant 96 : index
  %0 = amdgpu.make_dma_descriptor %base globalSize [%rows, 80] globalStride [%n, 1] sharedSize [24, 12] : !amdgpu.tdm_base<i32> -> !amdgpu.tdm_descriptor
  amdgpu.tensor_load_to_lds %0 : !amdgpu.tdm_descriptor
  amdgpu.tensor_store_from_lds %0 : !amdgpu.tdm_descriptor
  return
}

// CHECK-LABEL: @five_dimensions
// CHECK: llvm.zext %{{.*}} : i1 to i32
// CHECK: llvm.intr.cttz
// CHECK: llvm.mlir.constant(52 : i32)
func.func @five_dimensions(%base: !amdgpu.tdm_base<i16>, %n: index, %pad: i32, %every: i32, %to: vector<16xi1>, %early: i1, %barrier: !shared) -> !amdgpu.tdm_descriptor {
  %0 = amdgpu.make_dma_descriptor %base globalSize [101, 102, 103, 104, 105] globalStride [201, 202, 203, 204, 1] sharedSize [51, 52, 53, 54, %n]
      padShared(%pad every %every) workgroupMask %to earlyTimeout %early atomicBarrier(%barrier[%n] : !shared) : !amdgpu.tdm_base<i16> -> !amdgpu.tdm_descriptor
  return %0 : !amdgpu.tdm_descriptor
}

// CHECK-LABEL: @iterating
// CHECK: llvm.mlir.constant(19 : i32)
func.func @iterating(%base: !amdgpu.tdm_base<i8>, %far: index, %near: i32, %count: index) -> !amdgpu.tdm_descriptor {
  %0 = amdgpu.make_dma_descriptor %base globalSize [101, 102] globalStride [201, 1] sharedSize [51, 52] iterate %far, %near, %count : !amdgpu.tdm_base<i8> -> !amdgpu.tdm_descriptor
  return %0 : !amdgpu.tdm_descriptor
}

// CHECK-LABEL: @gathering
// CHECK-COUNT-3: llvm.zext %{{.*}} : i16 to i32
func.func @gathering(%base: !amdgpu.tdm_gather_base<i64, i16>, %rows: vector<3xi16>, %wide: !amdgpu.tdm_gather_base<i64, i32>, %more: vector<5xi32>) -> (!amdgpu.tdm_descriptor, !amdgpu.tdm_descriptor) {
  %0 = amdgpu.make_gather_dma_descriptor %base[%rows] globalSize [101, 102] globalStride [201, 1] sharedSize [51, 52] : !amdgpu.tdm_gather_base<i64, i16>, vector<3xi16> -> !amdgpu.tdm_descriptor
  %1 = amdgpu.make_gather_dma_descriptor %wide[%more] globalSize [101] globalStride [1] sharedSize [51] : !amdgpu.tdm_gather_base<i64, i32>, vector<5xi32> -> !amdgpu.tdm_descriptor
  return %0, %1 : !amdgpu.tdm_descriptor, !amdgpu.tdm_descriptor
}
