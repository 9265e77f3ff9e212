// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @convert_f4x2_to_f16x2(%arg0: i8) {
  // expected-error@+1 {{Only 'f4E2M1FN' type is supported for conversions from f4x2 to f16x2.}}
  %0 = nvvm.convert.f4x2.to.f16x2 %arg0 : i8(i8) -> vector<2xf16>
  return
}

// -----

func.func @convert_float_to_tf32(%arg0: f32) {
  // expected-error@+1 {{Relu not supported with rna rounding mode.}}
  %0 = "nvvm.convert.float.to.tf32"(%arg0) <{relu = true, rnd = #nvvm.fp_rnd_mode<rna>, sat = #nvvm.sat_mode<satfinite>}> : (f32) -> i32
  return
}

// -----

func.func @convert_float_to_tf32(%arg0: f32) {
  // expected-error@+1 {{Only}}
  %0 = nvvm.convert.float.to.tf32 %arg0 {}
  return
}

// -----

func.func @convert_f32x2_to_f16x2(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{Only RN, RZ, and RS rounding modes are supported for conversions from f32x2 to f16x2.}}
  %0 = nvvm.convert.f32x2.to.f16x2 %arg0, %arg1 {} : vector<2xf16>
  return
}

// -----

func.func @convert_f32x2_to_bf16x2(%arg0: f32, %arg1: f32, %arg2: i32) {
  // expected-error@+1 {{random_bits not supported for RN and RZ rounding modes.}}
  %0 = nvvm.convert.f32x2.to.bf16x2 %arg0, %arg1, %arg2 {relu = true, rnd = #nvvm.fp_rnd_mode<rn>, sat = #nvvm.sat_mode<satfinite>} : vector<2xbf16>
  return
}

// -----

func.func @convert_f32x2_to_f8x2(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{Only RZ and RP rounding modes are supported for conversions from f32x2 to 'f8E8M0FNU' type}}
  %0 = nvvm.convert.f32x2.to.f8x2 %arg0, %arg1 {} : vector<2xi8>(f8E8M0FNU)
  return
}

// -----

func.func @convert_f32x2_to_f8x2(%arg0: f32, %arg1: f32) {
  // expected-error@+1 {{relu not supported for conversions to 'f8E8M0FNU' type}}
  %0 = "nvvm.convert.f32x2.to.f8x2"(%arg0, %arg1) <{dstTy = f8E8M0FNU, relu = true, rnd = #nvvm.fp_rnd_mode<rz>, sat = #nvvm.sat_mode<none>}> : (f32, f32) -> vector<2xi8>
  return
}

// -----

func.func @convert_bf16x2_to_f8x2(%arg0: vector<2xbf16>) {
  // expected-error@+1 {{Only RZ and RP rounding modes are supported for conversions from bf16x2 to f8x2.}}
  %0 = nvvm.convert.bf16x2.to.f8x2 %arg0 {} : vector<2xbf16> -> i16(f8E8M0FNU)
  return
}

// -----

func.func @prmt(%arg0: i32, %arg1: i32) {
  // expected-error@+1 {{mode 'b4e' requires 'hi' operand.}}
  %0 = nvvm.prmt <b4e> %arg1, %arg0 : i32
  return
}

// -----

func.func @pmevent() {
  // expected-error@+1 {{either `id` or `mask` must be set}}
  "nvvm.pmevent"() <{}> : () -> ()
  return
}

// -----

func.func @pmevent() {
  // expected-error@+1 {{`id` must be between 0 and 15}}
  nvvm.pmevent id = -1
  return
}

// -----

func.func @setmaxregister() {
  // expected-error@+1 {{new register size must be multiple of 8}}
  nvvm.setmaxregister  increase 2
  return
}

// -----

func.func @setmaxregister() {
  // expected-error@+1 {{new register size must be in between 24 to 256}}
  nvvm.setmaxregister  increase 0
  return
}

// -----

func.func @mapa(%arg0: !llvm.ptr<3>, %arg1: i32) {
  // expected-error@+1 {{failed to verify that Valid address-space check(or mapping) for mapa Op}}
  %0 = nvvm.mapa %arg0, %arg1 : !llvm.ptr<3> -> !llvm.ptr<0>
  return
}

// -----

func.func @clusterlaunchcontrol_query_cancel(%arg0: i128) {
  // expected-error@+1 {{is_canceled query type returns an i1}}
  %0 = "nvvm.clusterlaunchcontrol.query.cancel"(%arg0) <{query_type = #nvvm<cluster_launch_control_query_type is_canceled>}> : (i128) -> i32
  return
}

// -----

func.func @clusterlaunchcontrol_query_cancel(%arg0: i128) {
  // expected-error@+1 {{get_first_cta_id_x, get_first_cta_id_y, get_first_cta_id_z query types return an i32}}
  %0 = nvvm.clusterlaunchcontrol.query.cancel query =  get_first_cta_id_y, %arg0 : i1
  return
}

// -----

func.func @cp_async_shared_global(%arg0: !llvm.ptr<3>, %arg1: !llvm.ptr<1>, %arg2: i32) {
  // expected-error@+1 {{expected byte size to be either 4, 8 or 16.}}
  nvvm.cp.async.shared.global %arg0, %arg1, 7, cache =  ca, %arg2 : !llvm.ptr<3>, !llvm.ptr<1>, i32
  return
}

// -----

func.func @st_bulk(%arg0: !llvm.ptr, %arg1: i64) {
  // expected-error@+1 {{only 0 is supported for initVal, got 3}}
  "nvvm.st.bulk"(%arg0, %arg1) <{initVal = 3 : i64}> : (!llvm.ptr, i64) -> ()
  return
}

// -----

func.func @cp_async_bulk_tensor_global_shared_cta(%arg0: !llvm.ptr, %arg1: !llvm.ptr<3>) {
  // expected-error@+1 {{expects coordinates between 1 to 5 dimension}}
  nvvm.cp.async.bulk.tensor.global.shared.cta %arg0, %arg1, box[] : !llvm.ptr, <3>
  return
}

// -----

func.func @cp_async_bulk_tensor_prefetch(%arg0: !llvm.ptr, %arg1: i32, %arg2: i32, %arg4: i16) {
  // expected-error@+1 {{to use im2col mode, the tensor has to be at least 3-dimensional}}
  nvvm.cp.async.bulk.tensor.prefetch %arg0, box[%arg1, %arg2] im2col[%arg4] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr
  return
}

// -----

func.func @cp_async_bulk_tensor_prefetch(%arg0: !llvm.ptr, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i16) {
  // expected-error@+1 {{im2col offsets expected 0 (provided 1)}}
  nvvm.cp.async.bulk.tensor.prefetch %arg0, box[%arg1, %arg2, %arg3] im2col[%arg4] {} : !llvm.ptr
  return
}

// -----

func.func @cp_async_bulk_tensor_shared_cluster_global(%arg0: !llvm.ptr<3>, %arg1: !llvm.ptr, %arg2: i32, %arg3: i16, %arg4: i64, %arg5: i1) {
  // expected-error@+1 {{Predicate is supported only for shared::cluster mode.}}
  "nvvm.cp.async.bulk.tensor.shared.cluster.global"(%arg0, %arg1, %arg2, %arg2, %arg2, %arg0, %arg3, %arg3, %arg4, %arg5) <{isCTAOnly = true, mode = #nvvm.tma_load_mode<im2col>, operandSegmentSizes = array<i32: 1, 1, 3, 1, 1, 1, 1, 1>}> : (!llvm.ptr<3>, !llvm.ptr, i32, i32, i32, !llvm.ptr<3>, i16, i16, i64, i1) -> ()
  return
}

// -----

func.func @prefetch(%arg0: !llvm.ptr, %arg1: i1) {
  // expected-error@+1 {{requires specification of either cache level or tensormap}}
  "nvvm.prefetch"(%arg0, %arg1) <{i1}> : (!llvm.ptr, i1) -> ()
  return
}

// -----

func.func @mbarrier_arrive_expect_tx(%arg0: !llvm.ptr, %arg1: i32, %arg2: i1) {
  // expected-error@+1 {{mbarrier with relaxed semantics is not supported when using predicate}}
  "nvvm.mbarrier.arrive.expect_tx"(%arg0, %arg1, %arg2) <{relaxed = true, scope = #nvvm.mem_scope<cta>}> : (!llvm.ptr, i32, i1) -> ()
  return
}

// -----

func.func @mma_sp_sync(%arg0: i32, %arg1: f32, %arg2: i32) {
  // expected-error@+1 {{expected one type for each operand segment but got 2 types}}
  %0 = nvvm.mma.sp.sync A[%arg0, %arg0] B[%arg0, %arg0] C[%arg1, %arg1, %arg1, %arg1] sparseMetadata[%arg0] selector[%arg2] {multiplicandAPtxType = #nvvm.mma_type<bf16>, multiplicandBPtxType = #nvvm.mma_type<bf16>, orderedMetadata, shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sp_sync(%arg0: i32, %arg1: f32, %arg2: i32) {
  // expected-error@+1 {{attribute multiplicandBPtxType is not provided explicitly and cannot be inferred}}
  %0 = nvvm.mma.sp.sync A[%arg0, %arg0] B[%arg0, %arg0] C[%arg1, %arg1, %arg1, %arg1] sparseMetadata[%arg0] selector[%arg2] {multiplicandAPtxType = #nvvm.mma_type<bf16>, orderedMetadata, shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sp_sync(%arg0: i32, %arg1: f32, %arg2: i32) {
  // expected-error@+1 {{invalid shape or multiplicand type: f32}}
  %0 = "nvvm.mma.sp.sync"(%arg0, %arg0, %arg0, %arg0, %arg1, %arg1, %arg1, %arg1, %arg0, %arg2) <{multiplicandAPtxType = #nvvm.mma_type<f32>, multiplicandBPtxType = #nvvm.mma_type<bf16>, operandSegmentSizes = array<i32: 2, 2, 4, 1, 1>, orderedMetadata, shape = #nvvm.shape<m = 16, n = 8, k = 16>}> : (i32, i32, i32, i32, f32, f32, f32, f32, i32, i32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sync(%arg0: vector<2xf16>, %arg1: f32) {
  // expected-error@+1 {{unimplemented variant for MMA shape <1, 8, 8>}}
  %0 = nvvm.mma.sync A[%arg0, %arg0]  B[%arg0]  C[%arg1, %arg1, %arg1, %arg1]  {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 1, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sync(%arg0: vector<2xf16>, %arg1: f32) {
  // expected-error@+1 {{Could not match types for the C operands; expected one of 2xvector<2xf16> 4xf32 but got f32, f32, f32}}
  %0 = nvvm.mma.sync A[%arg0, %arg0]  B[%arg0]  C[%arg1, %arg1, %arg1]  {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sync(%arg0: vector<2xf16>, %arg1: f32) {
  // expected-error@+1 {{Could not match allowed types for the result; expected one of !llvm.struct<(vector<2xf16>, vector<2xf16>)>, !llvm.struct<(f32, f32, f32, f32)> but}}
  %0 = nvvm.mma.sync A[%arg0, %arg0]  B[%arg0]  C[%arg1, %arg1, %arg1, %arg1]  {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32)>
  return
}

// -----

func.func @mma_sync(%arg0: i32) {
  // expected-error@+1 {{requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> for shape <16, 8, 16> with element types s8 and u8. Only m8n8k4 with f16}}
  %0 = nvvm.mma.sync A[%arg0, %arg0]  B[%arg0]  C[%arg0, %arg0, %arg0, %arg0]  {intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>, layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<u8>, shape = #nvvm.shape<m = 16, n = 8, k = 16>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @mma_block_scale(%arg0: i32, %arg1: f32, %arg2: i16) {
  // expected-error@+1 {{unsupported Geom for mma with block scaling}}
  %0 = nvvm.mma.block_scale A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0] C[%arg1, %arg1, %arg1, %arg1] scaleA[%arg0, %arg2, %arg2] scaleB[%arg0, %arg2, %arg2] {blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, shape = #nvvm.shape<m = 16, n = 8, k = 0>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sp_block_scale(%arg0: i32, %arg1: f32, %arg2: i32, %arg3: i16) {
  // expected-error@+1 {{'orderedMetadata' attribute is mandatory}}
  %0 = "nvvm.mma.sp.block_scale"(%arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg1, %arg1, %arg1, %arg0, %arg2, %arg0, %arg3, %arg3, %arg0, %arg3, %arg3) <{blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf8f6f4>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e2m3>, operandSegmentSizes = array<i32: 4, 4, 4, 1, 1, 1, 1, 1, 1, 1, 1>, scaleVecSize = #nvvm.scale_vec_size<x1>, shape = #nvvm.shape<m = 16, n = 8, k = 64>}> : (i32, i32, i32, i32, i32, i32, i32, i32, f32, f32, f32, f32, i32, i32, i32, i16, i16, i32, i16, i16) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @mma_sp_block_scale(%arg0: i32, %arg1: f32, %arg2: i32, %arg3: i16) {
  // expected-error@+1 {{unsupported Geom for sparse mma with block scaling}}
  %0 = nvvm.mma.sp.block_scale A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0, %arg0, %arg0] C[%arg1, %arg1, %arg1, %arg1] sparseMetadata[%arg0] selector[%arg2] scaleA[%arg0, %arg3, %arg3] scaleB[%arg0, %arg3, %arg3] {blockScaleFormat = #nvvm.block_scale_format<ue8m0>, kind = #nvvm.block_scale_kind<mxf8f6f4>, multiplicandAPtxType = #nvvm.mma_type<e4m3>, multiplicandBPtxType = #nvvm.mma_type<e2m3>, orderedMetadata, scaleVecSize = #nvvm.scale_vec_size<x1>, shape = #nvvm.shape<m = 16, n = 8, k = 7>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @barrier(%arg0: i32) {
  // expected-error@+1 {{reduction predicate and reduction operation must be specified together}}
  %0 = "nvvm.barrier"(%arg0) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (i32) -> i32
  return
}

// -----

func.func @match_sync(%arg0: i32, %arg1: i32) {
  // expected-error@+1 {{match.sync 'all' returns a two element struct with first element as i32 and second element as i1}}
  %0 = nvvm.match.sync  all %arg0, %arg1 : i32 -> !llvm.struct<(i32)>
  return
}

// -----

func.func @tcgen05_cp(%arg0: !llvm.ptr<6>, %arg1: i64) {
  // expected-error@+1 {{Shape 32x128b requires multicast warpx4 for tcgen05.cp Op}}
  nvvm.tcgen05.cp %arg0, %arg1 {shape = #nvvm.tcgen05_cp_shape<shape_32x128b>}
  return
}

// -----

func.func @tcgen05_ld(%arg0: !llvm.ptr<6>) {
  // expected-error@+1 {{shape 16x32bx2 requires offset argument}}
  %0 = "nvvm.tcgen05.ld"(%arg0) <{shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>}> : (!llvm.ptr<6>) -> vector<8xi32>
  return
}

// -----

func.func @tcgen05_mma_block_scale(%arg0: !llvm.ptr<6>, %arg1: i64, %arg2: i64, %arg3: i32, %arg4: i1, %arg5: !llvm.ptr<6>, %arg6: !llvm.ptr<6>) {
  // expected-error@+1 {{mxf4nvf4 requires block scale attribute}}
  nvvm.tcgen05.mma.block_scale %arg0, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6 {ctaGroup = #nvvm.cta_group<cta_1>, kind = #nvvm.block_scale_kind<mxf4nvf4>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>)
  return
}

// -----

func.func @ldmatrix(%arg0: !llvm.ptr<3>) {
  // expected-error@+1 {{expected num attribute to be 1 or 2 for 16x16 matrix}}
  %0 = nvvm.ldmatrix %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b8>, layout = #nvvm.mma_layout<col>, num = 0 : i32, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @ldmatrix(%arg0: !llvm.ptr<3>) {
  // expected-error@+1 {{expected shape to be 8x8, 8x16 or 16x16}}
  %0 = nvvm.ldmatrix %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b8>, layout = #nvvm.mma_layout<col>, num = 2 : i32, shape = #nvvm.ld_st_matrix_shape<m = 1, n = 16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @ldmatrix(%arg0: !llvm.ptr<3>) {
  // expected-error@+1 {{expected destination type is a structure of 4 elements of type i32}}
  %0 = nvvm.ldmatrix %arg0 {eltType = #nvvm.ld_st_matrix_elt_type<b8>, layout = #nvvm.mma_layout<col>, num = 2 : i32, shape = #nvvm.ld_st_matrix_shape<m = 16, n = 16>} : (!llvm.ptr<3>) -> i16
  return
}

// -----

func.func @stmatrix(%arg0: !llvm.ptr<3>, %arg1: i32) {
  // expected-error@+1 {{expected num attribute to be 1, 2 or 4}}
  "nvvm.stmatrix"(%arg0, %arg1, %arg1, %arg1) <{eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>}> : (!llvm.ptr<3>, i32, i32, i32) -> ()
  return
}

// -----

func.func @stmatrix(%arg0: !llvm.ptr<3>, %arg1: i32) {
  // expected-error@+1 {{expected shape to be 8x8 or 16x8}}
  nvvm.stmatrix %arg0, %arg1, %arg1 {eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 7>} : !llvm.ptr<3>, i32, i32
  return
}

// -----

func.func @wgmma_mma_async(%arg0: !llvm.struct<(i32, i16)>, %arg1: i64) {
  // expected-error@+1 {{all elements in struct must be same type but there is 'i16'}}
  %0 = nvvm.wgmma.mma_async %arg1, %arg1, %arg0, <m = 64, n = 8, k = 16>, D[<f16>, <zero>], A[<f16>, <neg>, <col>], B[<f16>, <one>, <col>] : !llvm.struct<(i32, i16)> -> !llvm.struct<(i32, i16)>
  return
}

// -----

func.func @wgmma_mma_async(%arg0: !llvm.struct<(i32, i32)>, %arg1: i64) {
  // expected-error@+1 {{shape 'm' must be 64}}
  %0 = nvvm.wgmma.mma_async %arg1, %arg1, %arg0, <m = 7, n = 8, k = 16>, D[<f16>, <zero>], A[<f16>, <neg>, <col>], B[<f16>, <one>, <col>] : !llvm.struct<(i32, i32)> -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @wgmma_mma_async(%arg0: !llvm.struct<(i32, i32)>, %arg1: i64) {
  // expected-error@+1 {{shape 'k' must be 16 for input type f16}}
  %0 = nvvm.wgmma.mma_async %arg1, %arg1, %arg0, <m = 64, n = 8, k = 3>, D[<f16>, <zero>], A[<f16>, <neg>, <col>], B[<f16>, <one>, <col>] : !llvm.struct<(i32, i32)> -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @wgmma_mma_async(%arg0: !llvm.struct<(i32, i32)>, %arg1: i64) {
  // expected-error@+1 {{has input type f16 n is set to 3, it is not supported.}}
  %0 = nvvm.wgmma.mma_async %arg1, %arg1, %arg0, <m = 64, n = 3, k = 16>, D[<f16>, <zero>], A[<f16>, <neg>, <col>], B[<f16>, <one>, <col>] : !llvm.struct<(i32, i32)> -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @shfl_sync(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32) {
  // expected-error@+1 {{expected return type to be of type 'i32' but got 'f32' instead}}
  %0 = nvvm.shfl.sync  down %arg0, %arg1, %arg2, %arg3 : i32 -> f32
  return
}

// -----

func.func @shfl_sync(%arg0: i32, %arg1: f32) {
  // expected-error@+1 {{"return_value_and_is_valid" attribute must be specified when the return type is a struct type}}
  %0 = nvvm.shfl.sync  bfly %arg0, %arg1, %arg0, %arg0 {f32} : f32 -> !llvm.struct<(f32, i1)>
  return
}

// -----

func.func @shfl_sync(%arg0: i32, %arg1: f32) {
  // expected-error@+1 {{expected return type to be a two-element struct}}
  %0 = nvvm.shfl.sync  bfly %arg0, %arg1, %arg0, %arg0 {return_value_and_is_valid} : f32 -> !llvm.struct<(f32)>
  return
}

// -----

func.func @shfl_sync(%arg0: i32, %arg1: f32) {
  // expected-error@+1 {{expected first element in the returned struct to be of type 'f32' but got 'i1' instead}}
  %0 = nvvm.shfl.sync  bfly %arg0, %arg1, %arg0, %arg0 {return_value_and_is_valid} : f32 -> !llvm.struct<(i1, i1)>
  return
}

// -----

func.func @vote_sync(%arg0: i32, %arg1: i1) {
  // expected-error@+1 {{vote.sync 'ballot' returns an i32}}
  %0 = nvvm.vote.sync  ballot %arg0, %arg1 -> i1
  return
}

// -----

func.func @redux_sync(%arg0: i32) {
  // expected-error@+1 {{nan attribute is supported only for f32 type}}
  %0 = "nvvm.redux.sync"(%arg0, %arg0) <{abs = false, kind = #nvvm<redux_kind umax>, nan = true}> : (i32, i32) -> i32
  return
}

// -----

func.func @redux_sync(%arg0: i32) {
  // expected-error@+1 {{'fmin' redux kind unsupported with 'i32' type. Only supported type is 'f32'.}}
  %0 = nvvm.redux.sync  fmin %arg0, %arg0 : i32 -> i32
  return
}

// -----

func.func @wmma_load(%arg0: !llvm.ptr<3>, %arg1: i32) {
  // expected-error@+1 {{invalid attribute combination}}
  %0 = nvvm.wmma.load %arg0, %arg1 {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 2 : i32} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32, i32)>
  return
}

// -----

func.func @wmma_load(%arg0: !llvm.ptr<3>, %arg1: i32) {
  // expected-error@+1 {{expected destination type is a structure of 4 elements of type 'i32'}}
  %0 = nvvm.wmma.load %arg0, %arg1 {eltype = #nvvm.mma_type<tf32>, frag = #nvvm.mma_frag<a>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32, i32)>
  return
}

// -----

// expected-error@+1 {{attribute attached to unexpected op}}
func.func @kernel() attributes {nvvm.kernel} {
  return
}

// -----

// expected-error@+1 {{'"nvvm.maxntid"' attribute must be integer array with maximum 3 index}}
llvm.func @f() attributes {nvvm.maxntid = array<i32: 1, 2, 3, 4>}

// -----

// expected-error@+1 {{'"nvvm.maxnreg"' attribute must be integer constant}}
llvm.func @f() attributes {nvvm.maxnreg = "many"}

// -----

// expected-error@+1 {{'"nvvm.blocksareclusters"' attribute must be used along with 'nvvm.reqntid' and}}
llvm.func @f() attributes {nvvm.blocksareclusters}

// -----

// expected-error@+1 {{'"rocdl.kernel"' attribute attached to unexpected op}}
func.func @kernel() attributes {rocdl.kernel} {
  return
}

// -----

// expected-error@+1 {{The optimization level must be a number between 0 and 3.}}
gpu.module @m [#nvvm.target<O = 4>] {}

// -----

func.func @empty_range() {
  // expected-error@+1 {{invalid range attribute: Lower == Upper, but they aren't min (0) or max (4294967295)}}
  %0 = nvvm.read.ptx.sreg.tid.x range <i32, 4, 4> : i32
  return
}

// -----

func.func @prefetch_level(%p: !llvm.ptr<1>) {
  // expected-error@+1 {{cache eviction priority supported only for cache level L2}}
  nvvm.prefetch level = L1, evict_priority = evict_last, %p : !llvm.ptr<1>
  return
}

// -----

func.func @prefetch_priority(%p: !llvm.ptr<1>) {
  // expected-error@+1 {{unsupported cache eviction priority, only evict_last and evict_normal are supported}}
  nvvm.prefetch level = L2, evict_priority = evict_first, %p : !llvm.ptr<1>
  return
}

// -----

func.func @prefetch_parameter(%p: !llvm.ptr<4>) {
  // expected-error@+1 {{in_param_space can only be specified for a generic pointer}}
  nvvm.prefetch tensormap in_param_space, %p : !llvm.ptr<4>
  return
}

// -----

func.func @expect_relaxed(%p: !llvm.ptr<3>, %n: i32, %c: i1) {
  // expected-error@+1 {{mbarrier with relaxed semantics is not supported when using predicate}}
  nvvm.mbarrier.arrive.expect_tx %p, %n, predicate = %c {relaxed = true} : !llvm.ptr<3>, i32, i1
  return
}

// -----

func.func @shuffle_flag(%a: i32) {
  // expected-error@+1 {{expected second element in the returned struct to be of type 'i1' but got 'i32' instead}}
  %0 = nvvm.shfl.sync bfly %a, %a, %a, %a {return_value_and_is_valid} : i32 -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @mma_shape(%a: i32) {
  // expected-error@+1 {{unimplemented variant for MMA shape <8, 8, 8>}}
  %0 = nvvm.mma.sync A[%a] B[%a] C[%a, %a] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, shape = #nvvm.shape<m = 8, n = 8, k = 8>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @mma_overflow(%a: i32) {
  // expected-error@+1 {{op requires intOverflowBehavior attribute}}
  %0 = nvvm.mma.sync A[%a] B[%a] C[%a, %a] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, shape = #nvvm.shape<m = 8, n = 8, k = 16>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  return
}

// -----

func.func @mma_layout(%a: f64) {
  // expected-error@+1 {{requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> for shape}}
  %0 = nvvm.mma.sync A[%a] B[%a] C[%a, %a] {layoutA = #nvvm.mma_layout<col>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  return
}

// -----

func.func @mma_registers(%a: vector<2xf16>) {
  // expected-error@+1 {{Could not match types for the A operands; expected one of 2xvector<2xf16> but got}}
  %0 = nvvm.mma.sync A[%a] B[%a, %a] C[%a, %a, %a, %a] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(f32)>
  return
}

// -----

func.func @wgmma_rows(%d: i64, %s: !llvm.struct<(f32, f32, f32, f32)>) {
  // expected-error@+1 {{shape 'm' must be 64}}
  %0 = nvvm.wgmma.mma_async %d, %d, %s, #nvvm.shape<m = 32, n = 8, k = 16>, D [<f32>, <zero>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @wgmma_columns(%d: i64, %s: !llvm.struct<(i32)>) {
  // expected-error@+1 {{has input type s8 n is set to 40, it is not supported.}}
  %0 = nvvm.wgmma.mma_async %d, %d, %s, #nvvm.shape<m = 64, n = 40, k = 32>, D [<s32>, <zero>], A [<s8>, <one>, <row>], B [<s8>, <one>, <col>] : !llvm.struct<(i32)> -> !llvm.struct<(i32)>
  return
}

// -----

func.func @wgmma_negated(%d: i64, %s: !llvm.struct<(i32)>) {
  // expected-error@+1 {{has s32 output, scaleA and scaleB cannot be neg}}
  %0 = nvvm.wgmma.mma_async %d, %d, %s, #nvvm.shape<m = 64, n = 8, k = 32>, D [<s32>, <zero>], A [<s8>, <neg>, <row>], B [<s8>, <one>, <col>] : !llvm.struct<(i32)> -> !llvm.struct<(i32)>
  return
}

// -----

func.func @wgmma_types(%d: i64, %s: !llvm.struct<(f32)>) {
  // expected-error@+1 {{f32 += f16 * bf16, it is not supported.}}
  %0 = nvvm.wgmma.mma_async %d, %d, %s, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <zero>], A [<f16>, <one>, <row>], B [<bf16>, <one>, <col>] : !llvm.struct<(f32)> -> !llvm.struct<(f32)>
  return
}

// -----

func.func @wgmma_transposed(%d: i64, %s: !llvm.struct<(f32)>) {
  // expected-error@+1 {{given layouts layout_a = col and layout_b = col for input types tf32 and tf32 requires}}
  %0 = nvvm.wgmma.mma_async %d, %d, %s, #nvvm.shape<m = 64, n = 8, k = 8>, D [<f32>, <zero>], A [<tf32>, <one>, <col>], B [<tf32>, <one>, <col>] : !llvm.struct<(f32)> -> !llvm.struct<(f32)>
  return
}

// -----

func.func @wgmma_registers(%d: i64, %s: !llvm.struct<(f32)>) {
  // expected-error@+1 {{results 4, however output struct has 1 elements}}
  %0 = nvvm.wgmma.mma_async %d, %d, %s, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <zero>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !llvm.struct<(f32)> -> !llvm.struct<(f32)>
  return
}

// -----

func.func @wmma_store(%p: !llvm.ptr, %n: i32, %x: f32) {
  // expected-error@+1 {{expected 8 data operands}}
  nvvm.wmma.store %p, %n, %x {eltype = #nvvm.mma_type<f32>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32} : !llvm.ptr, f32
  return
}
