// RUN: gpuopt %s | FileCheck %s
// RUN: gpuopt %s --mlir-print-op-generic | gpuopt | FileCheck %s

// Ops of the everyday dialects that few programs have.

// CHECK-LABEL: @transfer(
// CHECK-SAME: %[[FAR:[^:]*]]: {{[^%]*}}, %[[NEAR:[^:]*]]: {{[^%]*}}, %[[TAG:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[N:[^:]*]]:
// CHECK-NEXT: affine.dma_start %[[FAR]][%[[I]] * 8], %[[NEAR]][0], %[[TAG]][0], %[[N]] : memref<64xf32>, memref<8xf32, 3>, memref<1xi32>
// CHECK-NEXT: affine.dma_start %[[NEAR]][0], %[[FAR]][symbol(%[[I]]) + 1], %[[TAG]][0], %[[N]], %[[I]], %[[N]] : memref<8xf32, 3>, memref<64xf32>, memref<1xi32>
// CHECK-NEXT: affine.dma_wait %[[TAG]][0], %[[N]] : memref<1xi32>
// CHECK-NEXT: return
func.func @transfer(%far: memref<64xf32>, %near: memref<8xf32, 3>, %tag: memref<1xi32>, %i: index, %n: index) {
  affine.dma_start %far[%i * 8], %near[0], %tag[0], %n : memref<64xf32>, memref<8xf32, 3>, memref<1xi32>
  affine.dma_start %near[0], %far[symbol(%i) + 1], %tag[0], %n, %i, %n : memref<8xf32, 3>, memref<64xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// CHECK-LABEL: @apart(
// CHECK-SAME: %[[A:[^:]*]]: {{[^%]*}}, %[[B:[^:]*]]:
// CHECK-NEXT: %[[DISTINCT_OBJECTS:.*]]:2 = memref.distinct_objects %[[A]], %[[B]] : memref<4xf32>, memref<?xi8>
// CHECK-NEXT: return %[[DISTINCT_OBJECTS]]#1
func.func @apart(%a: memref<4xf32>, %b: memref<?xi8>) -> memref<?xi8> {
  %0:2 = memref.distinct_objects %a, %b : memref<4xf32>, memref<?xi8>
  return %0#1 : memref<?xi8>
}

// CHECK-LABEL: @vectors(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[MASK:[^:]*]]: {{[^%]*}}, %[[V:[^:]*]]: {{[^%]*}}, %[[LONG:[^:]*]]:
// CHECK-NEXT: vector.compressstore %[[M]][%[[I]]], %[[MASK]], %[[V]] : memref<?xf32>, vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %[[INSERT:.*]] = vector.scalable.insert %[[V]], %[[LONG]][4] : vector<4xf32> into vector<[4]xf32>
// CHECK-NEXT: vector.scalable.extract %[[INSERT]][2] : vector<2xf32> from vector<[4]xf32>
// CHECK-NEXT: vector.mask %[[MASK]] { vector.yield } : vector<4xi1>
// CHECK-NEXT: return
func.func @vectors(%m: memref<?xf32>, %i: index, %mask: vector<4xi1>, %v: vector<4xf32>, %long: vector<[4]xf32>) {
  vector.compressstore %m[%i], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %0 = vector.scalable.insert %v, %long[4] : vector<4xf32> into vector<[4]xf32>
  %1 = vector.scalable.extract %0[2] : vector<2xf32> from vector<[4]xf32>
  "vector.mask"(%mask) ({ "vector.yield"() : () -> () }) : (vector<4xi1>) -> ()
  return
}

// CHECK-LABEL: @launch_geometry(
// CHECK-SAME: %[[DEVICE:[^:]*]]:
// CHECK-NEXT: gpu.set_default_device %[[DEVICE]]
// CHECK-NEXT: gpu.cluster_block_id  x upper_bound 8
// CHECK-NEXT: gpu.cluster_dim  y
// CHECK-NEXT: gpu.grid_dim  z
// CHECK-NEXT: gpu.subgroup_size upper_bound 64 : index
// CHECK-NEXT: return
func.func @launch_geometry(%device: i32) {
  gpu.set_default_device %device
  %0 = gpu.cluster_block_id x upper_bound 8
  %1 = gpu.cluster_dim y
  %2 = gpu.grid_dim z
  %3 = gpu.subgroup_size upper_bound 64 : index
  return
}

// CHECK-LABEL: @own_elements(
// CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
// CHECK-NEXT: %[[SUBGROUP_MMA_EXTRACT_THREAD_LOCAL:.*]] = gpu.subgroup_mma_extract_thread_local %[[M]][%[[I]]] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
// CHECK-NEXT: gpu.subgroup_mma_insert_thread_local %[[SUBGROUP_MMA_EXTRACT_THREAD_LOCAL]], %[[M]][%[[I]]] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
// CHECK-NEXT: return
func.func @own_elements(%m: !gpu.mma_matrix<16x16xf16, "COp">, %i: index) {
  %0 = gpu.subgroup_mma_extract_thread_local %m[%i] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
  %1 = gpu.subgroup_mma_insert_thread_local %0, %m[%i] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// CHECK-LABEL: @fixed_copy(
// CHECK-SAME: %[[TO:[^:]*]]: {{[^%]*}}, %[[FROM:[^:]*]]:
// CHECK-NEXT: "llvm.intr.memcpy.inline"(%[[TO]], %[[FROM]]) <{isVolatile = false, len = 16 : i64}> : (!llvm.ptr, !llvm.ptr<1>) -> ()
// CHECK-NEXT: return
func.func @fixed_copy(%to: !llvm.ptr, %from: !llvm.ptr<1>) {
  "llvm.intr.memcpy.inline"(%to, %from) <{isVolatile = false, len = 16 : i64}> : (!llvm.ptr, !llvm.ptr<1>) -> ()
  return
}

// CHECK: llvm.comdat @groups {
// CHECK-NEXT: llvm.comdat_selector @any any
llvm.comdat @groups {
  llvm.comdat_selector @any any
}

// CHECK-LABEL: @dead_end(
// CHECK-NEXT: spirv.Return
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: spirv.Unreachable
func.func @dead_end() {
  spirv.Return
^nowhere:
  spirv.Unreachable
}

// CHECK-LABEL: @lanes(
// CHECK-SAME: %[[V:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
// CHECK-NEXT: %[[VECTORSHUFFLE:.*]] = spirv.VectorShuffle [1 : i32, 2 : i32, -1 : i32] %[[V]], %[[V]] : vector<2xf32>, vector<2xf32> -> vector<3xf32>
// CHECK-NEXT: %[[COMPOSITEINSERT:.*]] = spirv.CompositeInsert %[[X]], %[[VECTORSHUFFLE]][2 : i32] : f32 into vector<3xf32>
// CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
// CHECK-NEXT: spirv.GroupNonUniformBroadcast <Subgroup> %[[COMPOSITEINSERT]], %[[C0]] : vector<3xf32>, i32
// CHECK-NEXT: spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>
// CHECK-NEXT: return
func.func @lanes(%v: vector<2xf32>, %x: f32) {
  %0 = spirv.VectorShuffle [1 : i32, 2 : i32, -1 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<3xf32>
  %1 = spirv.CompositeInsert %x, %0[2 : i32] : f32 into vector<3xf32>
  %first = spirv.Constant 0 : i32
  %2 = spirv.GroupNonUniformBroadcast <Subgroup> %1, %first : vector<3xf32>, i32
  %3 = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>
  return
}
