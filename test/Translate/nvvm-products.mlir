// RUN: gpuopt %s --verify-roundtrip | FileCheck %s --check-prefix=TEXT
// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

!floats = !llvm.struct<(f32, f32, f32, f32)>
!ints = !llvm.struct<(i32, i32, i32, i32)>

// TEXT: nvvm.mma.sync A[%{{.*}}]  B[%{{.*}}]  C[%{{.*}}]  {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape =
// CHECK: @llvm.nvvm.mma.m16n8k8.row.col.f32.f32(
// CHECK: @llvm.nvvm.mma.m16n8k16.row.col.satfinite.s8.u8(
// CHECK: @llvm.nvvm.mma.xor.popc.m16n8k128.row.col.b1(
// CHECK: @llvm.nvvm.mma.sp.ordered.metadata.m16n8k16.row.col.bf16(
// CHECK: @llvm.nvvm.mma.block.scale.m16n8k64.row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3(
// CHECK: @llvm.nvvm.mma.sp.ordered.metadata.block.scale.m16n8k64.row.col.mxf8f6f4.scale.1x.f32.e4m3.e2m3.f32.ue8m0(
llvm.func @products(%h: vector<2xf16>, %w: i32, %f: f32, %s: i16) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %0 = nvvm.mma.sync A[%h, %h] B[%h] C[%f, %f, %f, %f] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
      shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, f32) -> !floats
  %1 = nvvm.mma.sync A[%w, %w] B[%w] C[%w, %w, %w, %w] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
      multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<u8>,
      intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>, shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (i32, i32, i32) -> !ints
  %2 = nvvm.mma.sync A[%w, %w] B[%w] C[%w, %w, %w, %w] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
      multiplicandAPtxType = #nvvm.mma_type<b1>, multiplicandBPtxType = #nvvm.mma_type<b1>,
      b1Op = #nvvm.mma_b1op<xor_popc>, shape = #nvvm.shape<m = 16, n = 8, k = 128>} : (i32, i32, i32) -> !ints
  %3 = nvvm.mma.sp.sync A[%w, %w] B[%w, %w] C[%f, %f, %f, %f] sparseMetadata[%w] selector[%zero] {orderedMetadata,
      multiplicandAPtxType = #nvvm.mma_type<bf16>, multiplicandBPtxType = #nvvm.mma_type<bf16>,
      shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (i32, i32, f32) -> !floats
  %5 = nvvm.mma.block_scale A[%w, %w, %w, %w] B[%w, %w] C[%f, %f, %f, %f] scaleA[%w, %s, %s] scaleB[%w, %s, %s] {
      multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, kind = #nvvm.block_scale_kind<mxf4nvf4>,
      scaleVecSize = #nvvm.scale_vec_size<x4>, blockScaleFormat = #nvvm.block_scale_format<ue4m3>,
      shape = #nvvm.shape<m = 16, n = 8, k = 64>} : (i32, i32, f32) -> !floats
  %6 = nvvm.mma.sp.block_scale A[%w, %w, %w, %w] B[%w, %w, %w, %w] C[%f, %f, %f, %f] sparseMetadata[%w] selector[%zero]
      scaleA[%w, %s, %s] scaleB[%w, %s, %s] {
      multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e2m3>, kind = #nvvm.block_scale_kind<mxf8f6f4>,
      scaleVecSize = #nvvm.scale_vec_size<x1>, blockScaleFormat = #nvvm.block_scale_format<ue8m0>,
      shape = #nvvm.shape<m = 16, n = 8, k = 64>} : (i32, i32, f32) -> !floats
  llvm.return
}

// CHECK: @llvm.nvvm.ldmatrix.sync.aligned.m16n16.x2.trans.b8.p3(
// CHECK: @llvm.nvvm.stmatrix.sync.aligned.m8n8.x2.b16.p3(
llvm.func @tiles(%row: !llvm.ptr<3>, %w: i32) {
  %0 = nvvm.ldmatrix %row {num = 2 : i32, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 16>,
      eltType = #nvvm.ld_st_matrix_elt_type<b8>} : (!llvm.ptr<3>) -> !ints
  nvvm.stmatrix %row, %w, %w {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>,
      eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32, i32
  llvm.return
}
