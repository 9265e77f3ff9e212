// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

func.func @raw_buffer_store(%arg0: vector<4xi32>, %arg1: memref<i32, 3>) {
  // expected-error@+1 {{Buffer ops must operate on a memref in global memory}}
  amdgpu.raw_buffer_store %arg0 -> %arg1[] : vector<4xi32> -> memref<i32, 3>
  return
}

// -----

func.func @raw_buffer_load(%arg0: memref<2xi32>) {
  // expected-error@+1 {{Expected 1 indices to memref}}
  %0 = amdgpu.raw_buffer_load %arg0[] : memref<2xi32> -> i32
  return
}

// -----

func.func @gather_to_lds(%arg0: memref<?xi8>, %arg1: index, %arg2: memref<8xf32, 3>) {
  // expected-error@+1 {{source and destination element types must match}}
  amdgpu.gather_to_lds %arg0[%arg1], %arg2[%arg1] : f32, memref<?xi8>, memref<8xf32, 3>
  return
}

// -----

func.func @gather_to_lds(%arg0: memref<?xf32, 3>, %arg1: index, %arg2: memref<64xf32, 3>) {
  // expected-error@+1 {{source memory address space must be global or fat raw buffer}}
  "amdgpu.gather_to_lds"(%arg0, %arg1, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, transferType = f8E5M2}> : (memref<?xf32, 3>, index, memref<64xf32, 3>) -> ()
  return
}

// -----

func.func @gather_to_lds(%arg0: memref<?xf32, 1>, %arg1: index, %arg2: memref<64xf32, 8>) {
  // expected-error@+1 {{destination memory address space must be Workgroup}}
  amdgpu.gather_to_lds %arg0[%arg1], %arg2[] : f8E5M2, memref<?xf32, 1>, memref<64xf32, 8>
  return
}

// -----

func.func @dpp(%arg0: f16) {
  // expected-error@+1 {{quad_perm attribute must have exactly 4 elements}}
  %0 = amdgpu.dpp %arg0 %arg0  quad_perm([1, 0, 3]) : f16
  return
}

// -----

func.func @dpp(%arg0: f16) {
  // expected-error@+1 {{Each element of quad_perm must be in the range [0, 3]}}
  %0 = amdgpu.dpp %arg0 %arg0  quad_perm([1, 0, 7, 2]) : f16
  return
}

// -----

func.func @dpp(%arg0: f64) {
  // expected-error@+1 {{Attribute 'row_shr' value not specified}}
  %0 = "amdgpu.dpp"(%arg0, %arg0) <{bank_mask = 15 : i32, bound_ctrl = true, kind = #amdgpu<dpp_perm row_shr>, row_shr = 3 : i32, row_mask = 3 : i32}> : (f64, f64) -> f64
  return
}

// -----

func.func @dpp(%arg0: f64) {
  // expected-error@+1 {{Attribute value must be between 1 and 15}}
  %0 = amdgpu.dpp %arg0 %arg0  row_shr(-1 : i32) {bound_ctrl = true, row_mask = 3 : i32} : f64
  return
}

// -----

func.func @permlane_swap(%arg0: f32) {
  // expected-error@+1 {{row_length attribute must either be 16 or 32.}}
  %0 = amdgpu.permlane_swap %arg0 3 : f32
  return
}

// -----

func.func @mfma(%arg0: f64) {
  // expected-error@+1 {{double-precision ops do not support permuting lanes of A}}
  %0 = "amdgpu.mfma"(%arg0, %arg0, %arg0) <{abid = 0 : i32, blgp = #amdgpu<mfma_perm_b none>, blocks = 4 : i32, cbsz = 2 : i32, k = 4 : i32, m = 4 : i32, n = 4 : i32, negateA, negateC}> : (f64, f64, f64) -> f64
  return
}

// -----

func.func @mfma(%arg0: f32, %arg1: vector<32xf32>) {
  // expected-error@+1 {{block ID for permuting A (abid) must be below 2 ** cbsz}}
  %0 = amdgpu.mfma 32x32x1 %arg0 * %arg0 + %arg1 {abid = 3 : i32, blocks = 2 : i32, cbsz = 1 : i32} blgp =  bcast_second_32 : f32, f32, vector<32xf32>
  return
}

// -----

func.func @sparse_mfma(%arg0: vector<8xf16>, %arg1: vector<8xf16>, %arg2: vector<4xf32>, %arg3: vector<4xi8>) {
  // expected-error@+1 {{expected dense source operand to have exactly double the number of elements of the sparse source operand}}
  %0 = "amdgpu.sparse_mfma"(%arg0, %arg1, %arg2, %arg3) <{abid = 0 : i32, cbsz = 0 : i32, k = 64 : i32, m = 16 : i32, n = 16 : i32}> : (vector<8xf16>, vector<8xf16>, vector<4xf32>, vector<4xi8>) -> vector<4xf32>
  return
}

// -----

func.func @sparse_mfma(%arg0: vector<16xf8E4M3FNUZ>, %arg1: vector<32xf8E5M2FNUZ>, %arg2: vector<16xf32>, %arg3: vector<2xi16>) {
  // expected-error@+1 {{ABID must be 0 or 1 for 8-bit source data}}
  %0 = amdgpu.sparse_mfma 32x32x64 %arg0 * %arg1 + %arg2 sparse(%arg3 : vector<2xi16>) {abid = 3 : i32} : vector<16xf8E4M3FNUZ>, vector<32xf8E5M2FNUZ>, vector<16xf32>
  return
}

// -----

func.func @wmma(%arg0: vector<8xbf16>, %arg1: vector<2x8xbf16>, %arg2: vector<8xf16>) {
  // expected-error@+1 {{source vectors have different lengths: 'vector<8xbf16>' vs. 'vector<2x8xbf16>'}}
  %0 = "amdgpu.wmma"(%arg0, %arg1, %arg2) <{k = 64 : i32, m = 16 : i32, n = 16 : i32, subwordOffset = 0 : i32}> : (vector<8xbf16>, vector<2x8xbf16>, vector<8xf16>) -> vector<8xf16>
  return
}

// -----

func.func @scaled_wmma(%arg0: vector<64xf8E4M3FN>, %arg1: vector<64xf4E2M1FN>, %arg2: vector<2x8xf32>, %arg3: vector<8xf8E8M0FNU>, %arg4: vector<8xf8E8M0FNU>) {
  // expected-error@+1 {{expected output vector of length 8 but got 16}}
  %0 = amdgpu.scaled_wmma 16x16x128 (%arg3 * %arg0) * (%arg4 * %arg1) + %arg2 {a_first_scale_lane = 16 : i32, b_first_scale_lane = 16 : i32} : vector<8xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<8xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<2x8xf32>
  return
}

// -----

func.func @scaled_ext_packed_matrix(%arg0: vector<8xf8E5M2>, %arg1: vector<4xf8E8M0FNU>) {
  // expected-error@+1 {{blockSize of 16 can only have (firstScaleLane, firstScaleByte) be (0, 0) or (16, 2) for f8.}}
  %0 = amdgpu.scaled_ext_packed_matrix %arg0 scale(%arg1) blockSize(16) firstScaleLane(16) firstScaleByte(1) : vector<8xf8E5M2>, vector<4xf8E8M0FNU> -> vector<8xf32>
  return
}

// -----

func.func @make_dma_descriptor(%arg0: !amdgpu.tdm_base<i32>, %arg1: index, %arg2: index) {
  // expected-error@+1 {{strides and sizes must have same rank.}}
  %0 = amdgpu.make_dma_descriptor %arg0 globalSize [%arg1, 80] globalStride [%arg2, 1, 1] sharedSize [24, 12] : !amdgpu.tdm_base<i32> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @make_dma_descriptor(%arg0: !amdgpu.tdm_base<i32>, %arg1: index, %arg2: index) {
  // expected-error@+1 {{tensor must have same rank as tile.}}
  %0 = amdgpu.make_dma_descriptor %arg0 globalSize [%arg1, 80] globalStride [%arg2, 1] sharedSize [24] : !amdgpu.tdm_base<i32> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @make_dma_descriptor(%arg0: !amdgpu.tdm_base<i1>, %arg1: index, %arg2: index) {
  // expected-error@+1 {{element type width must be 1, 2, 4 or 8 bytes, but was 1 bits long}}
  %0 = "amdgpu.make_dma_descriptor"(%arg0, %arg1, %arg2) <{global_static_sizes = array<i64: -9223372036854775808, 80>, global_static_strides = array<i64: -9223372036854775808, 1>, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, shared_static_sizes = array<i64: 24, 12>}> : (!amdgpu.tdm_base<i1>, index, index) -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @make_dma_descriptor(%arg0: !amdgpu.tdm_base<i16>, %arg1: index, %arg3: i1, %arg4: i32, %arg5: i32, %arg6: memref<8xi32, #gpu.address_space<workgroup>>) {
  // expected-error@+1 {{early timeout does not apply when workgroup_mask is not set.}}
  %0 = "amdgpu.make_dma_descriptor"(%arg0, %arg1, %arg3, %arg4, %arg5, %arg6, %arg1) <{global_static_sizes = array<i64: 101, 102, 103, 104, 105>, global_static_strides = array<i64: 201, 202, 203, 204, 1>, operandSegmentSizes = array<i32: 1, 0, 0, 1, 0, 1, 1, 1, 1, 1, 0, 0, 0>, shared_static_sizes = array<i64: 51, 52, 53, 54, -9223372036854775808>}> : (!amdgpu.tdm_base<i16>, index, i1, i32, i32, memref<8xi32, #gpu.address_space<workgroup>>, index) -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @make_gather_dma_descriptor(%arg0: !amdgpu.tdm_gather_base<i64, i32>, %arg1: vector<5xi16>) {
  // expected-error@+1 {{indices' element type must match base's element type.}}
  %0 = "amdgpu.make_gather_dma_descriptor"(%arg0, %arg1) <{global_static_sizes = array<i64: 101>, global_static_strides = array<i64: 1>, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, shared_static_sizes = array<i64: 51>}> : (!amdgpu.tdm_gather_base<i64, i32>, vector<5xi16>) -> !amdgpu.tdm_descriptor
  return
}

// -----

// expected-error@+1 {{expected keyword for GPU object format}}
gpu.binary @cubin <#gpu.select_object<1 : i64>> [#gpu.object<#rocdl.target, "other">, #gpu.object<#nvvm.target, properties = {section = ".fat"}, ptx = "elf">]

// -----

gpu.module @m {
  // expected-error@+1 {{expected memref type in attribution}}
  gpu.func @k() workgroup(%arg0 : i1) kernel {
    gpu.return
  }
}

// -----

func.func @subgroup_reduce(%arg0: f32) {
  // expected-error@+1 {{invalid op kind}}
  %0 = gpu.subgroup_reduce  cluster %arg0 : (f32) -> f32
  return
}

// -----

func.func @all_reduce(%arg0: f32) {
  // expected-error@+1 {{`maxsi` reduction operation is not compatible with type 'f32'}}
  %0 = gpu.all_reduce  maxsi %arg0 uniform {
  } : (f32) -> f32
  return
}

// -----

func.func @all_reduce(%arg0: f32) {
  // expected-error@+1 {{expected either an op attribute or a non-empty body}}
  %0 = "gpu.all_reduce"(%arg0) <{}> ({
  }) : (f32) -> f32
  return
}

// -----

func.func @subgroup_reduce(%arg0: f32) {
  // expected-error@+1 {{cluster stride can only be specified if cluster size is specified}}
  %0 = "gpu.subgroup_reduce"(%arg0) <{cluster_stride = 7 : i32, op = #gpu<all_reduce_op add>}> : (f32) -> f32
  return
}

// -----

func.func @subgroup_reduce(%arg0: i32) {
  // expected-error@+1 {{cluster stride 7 is not a power of two}}
  %0 = gpu.subgroup_reduce  add %arg0 cluster(size = 4, stride = 7) : (i32) -> i32
  return
}

// -----

func.func @warp_execute_on_lane_0(%arg0: index) {
  // expected-error@+1 {{expected same number op arguments and block arguments.}}
  %0 = "gpu.warp_execute_on_lane_0"(%arg0) <{warp_size = 32 : i64}> ({
  ^bb0(%arg2: i32):
    "gpu.yield"(%arg2) : (i32) -> ()
  }) : (index) -> i32
  return
}

// -----

func.func @warp_execute_on_lane_0(%arg0: index, %arg1: f64) {
  // expected-error@+1 {{expected vector type for distributed operands.}}
  %0 = gpu.warp_execute_on_lane_0(%arg0)[32] args(%arg1 : f64) -> (i32) {
  ^bb0(%arg2: i32):
    gpu.yield %arg2 : i32
  }
  return
}

// -----

"gpu.module"() <{sym_name = "m"}> ({
  // expected-error@+1 {{expected at least 2 arguments to body region}}
  "gpu.func"() <{function_type = (memref<?xi32>) -> ()}> ({
  ^bb0(%arg0: memref<?xi32>):
    "gpu.return"() : () -> ()
  }) {gpu.kernel, sym_name = "k", workgroup_attributions = 1 : i64} : () -> ()
}) : () -> ()

// -----

"gpu.module"() <{sym_name = "m"}> ({
  // expected-error@+1 {{expected body region argument #0 to be of type 'memref<?xi32>', got 'memref<?xi64>'}}
  "gpu.func"() <{function_type = (memref<?xi32>) -> ()}> ({
  ^bb0(%arg0: memref<?xi64>):
    "gpu.return"() : () -> ()
  }) {gpu.kernel, sym_name = "k", workgroup_attributions = 0 : i64} : () -> ()
}) : () -> ()

// -----

func.func @dynamic_shared_memory() {
  // expected-error@+1 {{result memref type must be memref<?xi8, #gpu.address_space<workgroup>>}}
  %0 = gpu.dynamic_shared_memory : memref<2xi8, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @launch(%arg0: index, %arg1: tensor<8xf32>) {
  // expected-error@+1 {{unexpected number of region arguments}}
  "gpu.launch"(%arg0, %arg0, %arg0, %arg0, %arg0, %arg0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index, %arg13: index):
    %0 = "tensor.extract"(%arg1, %arg5) : (tensor<8xf32>, index) -> f32
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 3 : i64} : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @alloc(%arg0: index) {
  // expected-error@+1 {{incorrect number of dynamic sizes, has 1, expected 0}}
  %memref, %asyncToken = gpu.alloc async (%arg0) : memref<f32>
  return
}

// -----

func.func @memcpy(%arg0: !gpu.async.token, %arg1: memref<8xi32>, %arg2: memref<8xf32>) {
  // expected-error@+1 {{arguments have incompatible element type}}
  %0 = gpu.memcpy async [%arg0] %arg1, %arg2 : memref<8xi32>, memref<8xf32>
  return
}

// -----

func.func @memcpy(%arg0: memref<1xf32>, %arg1: memref<4xf32>) {
  // expected-error@+1 {{arguments have incompatible shape}}
  gpu.memcpy  %arg0, %arg1 : memref<1xf32>, memref<4xf32>
  return
}

// -----

func.func @memset(%arg0: memref<12xi8>, %arg1: f64) {
  // expected-error@+1 {{failed to verify that all of}}
  gpu.memset  %arg0, %arg1 : memref<12xi8>, f64
  return
}

// -----

func.func @subgroup_mma_compute(%arg0: !gpu.mma_matrix<2x16xf16, "AOp">, %arg1: !gpu.mma_matrix<16x8xf16, "BOp">, %arg2: !gpu.mma_matrix<16x8xf16, "COp">) {
  // expected-error@+1 {{operand shapes do not satisfy matmul constraints}}
  %0 = gpu.subgroup_mma_compute %arg0, %arg1, %arg2 : !gpu.mma_matrix<2x16xf16, "AOp">, !gpu.mma_matrix<16x8xf16, "BOp"> -> !gpu.mma_matrix<16x8xf16, "COp">
  return
}

// -----

// expected-error@+1 {{expected static shape}}
func.func @subgroup_mma_insert_thread_local(%arg0: f16, %arg1: !gpu.mma_matrix<16x?xf16, "COp">, %arg2: index) {
  %0 = gpu.subgroup_mma_insert_thread_local %arg0, %arg1[%arg2] : f16, !gpu.mma_matrix<16x?xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

func.func @tma_create_descriptor(%arg0: memref<*xf16>, %arg1: index, %arg2: index) {
  // expected-error@+1 {{the tensor map descriptor has incorrect address space, it must be shared memory address space.}}
  %0 = nvgpu.tma.create.descriptor %arg0 box[%arg1, %arg2] : memref<*xf16> -> <tensor = memref<64x64xf16>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
  return
}

// -----

func.func @tma_create_descriptor(%arg0: memref<*xf16>, %arg1: index) {
  // expected-error@+1 {{the tensor map descriptor must be static shaped}}
  %0 = "nvgpu.tma.create.descriptor"(%arg0, %arg1, %arg1) : (memref<*xf16>, index, index) -> !nvgpu.tensormap.descriptor<tensor = memref<?x64xf16, #gpu.address_space<workgroup>>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  return
}

// -----

func.func @tma_async_store(%arg0: memref<64x64xi1, 3>, %arg1: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>, %arg2: index, %arg3: index, %arg4: i1) {
  // expected-error@+1 {{the element type of tensor map descriptor and memref must be same}}
  "nvgpu.tma.async.store"(%arg0, %arg1, %arg2, %arg3, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (memref<64x64xi1, 3>, !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>, index, index, i1) -> ()
  return
}

// -----

func.func @tma_async_store(%arg0: memref<64xf16, 3>, %arg1: !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>, %arg2: index, %arg3: index, %arg4: i1) {
  // expected-error@+1 {{the shape of tensor map descriptor and memref must have same rank}}
  nvgpu.tma.async.store %arg0 to %arg1[%arg2, %arg3], predicate = %arg4 : memref<64xf16, 3> -> <tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
  return
}

// -----

func.func @tma_async_store(%arg0: memref<64xf16, 3>, %arg1: !nvgpu.tensormap.descriptor<tensor = memref<64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>, %arg2: index, %arg3: index, %arg4: i1) {
  // expected-error@+1 {{number of coordinates do not match with the rank of tensor descriptor map.}}
  nvgpu.tma.async.store %arg0 to %arg1[%arg2, %arg3], predicate = %arg4 : memref<64xf16, 3> -> <tensor = memref<64xf16, 3>, swizzle = swizzle_128b, l2promo = l2promo_64b, oob = nan, interleave = none>
  return
}

// -----

func.func @warpgroup_mma(%arg0: !nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>, %arg1: !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, %arg2: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) {
  // expected-error@+1 {{type of matrix C and matrix D must be the same}}
  %0 = "nvgpu.warpgroup.mma"(%arg0, %arg1, %arg2) <{transposeB}> : (!nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) -> !nvgpu.warpgroup.accumulator<fragmented = vector<64xf32>>
  return
}

// -----

func.func @warpgroup_mma(%arg0: !nvgpu.warpgroup.descriptor<tensor = memref<64xf16, #gpu.address_space<workgroup>>>, %arg1: !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>) {
  // expected-error@+1 {{has matrices A, B, C and D, they must be 2 dimensional}}
  %0 = nvgpu.warpgroup.mma %arg0, %arg0, %arg1 {transposeB, waitGroup = 0 : i64} : <tensor = memref<64xf16, #gpu.address_space<workgroup>>>, <tensor = memref<64xf16, #gpu.address_space<workgroup>>>, <fragmented = vector<64x64xf32>> -> <fragmented = vector<64x64xf32>>
  return
}

// -----

func.func @warpgroup_mma(%arg0: !nvgpu.warpgroup.descriptor<tensor = memref<?x64xf16, #gpu.address_space<workgroup>>>, %arg1: !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>) {
  // expected-error@+1 {{2nd dim matrix-A (64)!= 1st dim matrix-B (-9223372036854775808 )}}
  %0 = "nvgpu.warpgroup.mma"(%arg0, %arg0, %arg1) <{transposeB, waitGroup = 0 : i64}> : (!nvgpu.warpgroup.descriptor<tensor = memref<?x64xf16, #gpu.address_space<workgroup>>>, !nvgpu.warpgroup.descriptor<tensor = memref<?x64xf16, #gpu.address_space<workgroup>>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>) -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
  return
}

// -----

func.func @warpgroup_mma(%arg0: !nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>, %arg1: !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, %arg2: !nvgpu.warpgroup.accumulator<fragmented = vector<2x8xf32>>) {
  // expected-error@+1 {{1st dim matrix-A ( 64 )!= 1st dim matrix-C ( 2 )}}
  %0 = "nvgpu.warpgroup.mma"(%arg0, %arg1, %arg2) <{transposeB}> : (!nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<2x8xf32>>) -> !nvgpu.warpgroup.accumulator<fragmented = vector<2x8xf32>>
  return
}

// -----

func.func @warpgroup_mma(%arg0: !nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>, %arg1: !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, %arg2: !nvgpu.warpgroup.accumulator<fragmented = vector<64x3xf32>>) {
  // expected-error@+1 {{2nd dim matrix-B ( 8 ) != 2nd dim matrix-C ( 3 )}}
  %0 = "nvgpu.warpgroup.mma"(%arg0, %arg1, %arg2) <{transposeB}> : (!nvgpu.warpgroup.descriptor<tensor = memref<64x32xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<32x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x3xf32>>) -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x3xf32>>
  return
}

// -----

func.func @warpgroup_mma_init_accumulator() {
  // expected-error@+1 {{has type 'vector<64xf32>'. It does not fit into warp-group level (wgmma) matrix multiplication instruction (or not supported yet)}}
  %0 = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<64xf32>>
  return
}

// -----

func.func @warpgroup_mma_store(%arg0: !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf64>>, %arg1: memref<64x64xf32>) {
  // expected-error@+1 {{hit a limitation: only f32 results for the time being}}
  nvgpu.warpgroup.mma.store %arg0, %arg1 : <fragmented = vector<64x64xf64>> to memref<64x64xf32>
  return
}

// -----

func.func @warpgroup_mma_store(%arg0: !nvgpu.warpgroup.accumulator<fragmented = vector<64x1xf32>>, %arg1: memref<64x64xf32>) {
  // expected-error@+1 {{results ['vector<64x1xf32>'][1] values. However, destination memref[64][64]  does not have same size as results}}
  nvgpu.warpgroup.mma.store %arg0, %arg1 : <fragmented = vector<64x1xf32>> to memref<64x64xf32>
  return
}

// -----

func.func @device_async_copy(%arg0: memref<4xf32, strided<[3], offset: ?>, 3>, %arg1: index, %arg2: memref<64xf32>, %arg3: index) {
  // expected-error@+1 {{destination memref most minor dim must have unit stride}}
  %0 = nvgpu.device_async_copy %arg2[%arg3], %arg0[%arg1], 4 : memref<64xf32> to memref<4xf32, strided<[3], offset: ?>, 3>
  return
}

// -----

func.func @device_async_copy(%arg0: memref<64x64xi32, 3>, %arg1: index, %arg2: index, %arg3: memref<?xf16>) {
  // expected-error@+1 {{source and destination must have the same element type}}
  %0 = nvgpu.device_async_copy %arg3[%arg1], %arg0[%arg1, %arg2], 4 : memref<?xf16> to memref<64x64xi32, 3>
  return
}

// -----

func.func @device_async_copy(%arg0: memref<64xf16, 3>, %arg1: index, %arg2: index, %arg3: memref<?xf16>) {
  // expected-error@+1 {{expected 1 destination indices, got 2}}
  %0 = nvgpu.device_async_copy %arg3[%arg1], %arg0[%arg1, %arg2], 4 : memref<?xf16> to memref<64xf16, 3>
  return
}

// -----

func.func @ldmatrix(%arg0: memref<64xf32, #gpu.address_space<workgroup>>, %arg1: index) {
  // expected-error@+1 {{nvgpu.ldmatrix transpose works only at 16b granularity}}
  %0 = nvgpu.ldmatrix %arg0[%arg1] {numTiles = 1 : i32, transpose = true} : memref<64xf32, #gpu.address_space<workgroup>> -> vector<1x1xf32>
  return
}

// -----

func.func @ldmatrix(%arg0: memref<128x32xf16, 3>, %arg1: index, %arg2: index) {
  // expected-error@+1 {{results must be 2 dimensional vector}}
  %0 = nvgpu.ldmatrix %arg0[%arg1, %arg2] {numTiles = 4 : i32, transpose = false} : memref<128x32xf16, 3> -> vector<4xf16>
  return
}

// -----

func.func @ldmatrix(%arg0: memref<64x64xf16, 3>, %arg1: index) {
  // expected-error@+1 {{expected vector register shape[1] = 2}}
  %0 = nvgpu.ldmatrix %arg0[%arg1, %arg1] {numTiles = 2 : i32, transpose = true} : memref<64x64xf16, 3> -> vector<2x8xf16>
  return
}

// -----

func.func @ldmatrix(%arg0: memref<64x64xf16, 3>, %arg1: index) {
  // expected-error@+1 {{expected vector register shape[0] and numTiles to match}}
  %0 = nvgpu.ldmatrix %arg0[%arg1, %arg1] {numTiles = 7 : i32, transpose = true} : memref<64x64xf16, 3> -> vector<2x2xf16>
  return
}

// -----

func.func @mma_sp_sync(%arg0: vector<2x4xi16>, %arg1: vector<2x2xi32>, %arg2: vector<2xi16>) {
  // expected-error@+1 {{expected input data type (i4,i8,f16,bf16,tf32,f64) supported by nvgpu.mma.sp.sync}}
  %0 = nvgpu.mma.sp.sync(%arg0, %arg0, %arg1) metadata(%arg2) {mmaShape = [16, 8, 32]} : (vector<2x4xi16>, vector<2x4xi16>, vector<2x2xi32>) -> vector<2x2xi32>
  return
}

// -----

func.func @mma_sync(%arg0: vector<2xf16>, %arg1: vector<1x2xf16>) {
  // expected-error@+1 {{matrixA must be 2 dimensional vector}}
  %0 = nvgpu.mma.sync(%arg0, %arg1, %arg0) {mmaShape = [16, 8, 8]} : (vector<2xf16>, vector<1x2xf16>, vector<2xf16>) -> vector<2xf16>
  return
}

// -----

func.func @mma_sp_sync(%arg0: vector<2x2xf16>, %arg1: vector<2xi16>) {
  // expected-error@+1 {{sparsity selector should be 0 or 1}}
  %0 = nvgpu.mma.sp.sync(%arg0, %arg0, %arg0) metadata(%arg1) {mmaShape = [16, 8, 16], sparsitySelector = 3 : i32} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @store_nd(%arg0: vector<8xf16>, %arg1: !xegpu.tensor_desc<8x16xi64>) {
  // expected-error@+1 {{failed to verify that all of}}
  xegpu.store_nd %arg0, %arg1  : vector<8xf16>, !xegpu.tensor_desc<8x16xi64>
  return
}

// -----

func.func @create_nd_tdesc(%arg0: i32) {
  // expected-error@+1 {{Memory space mismatch. Source: 0, TensorDesc: 3}}
  %0 = "xegpu.create_nd_tdesc"(%arg0) <{const_offsets = array<i64: 0>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (i32) -> !xegpu.tensor_desc<16xf32, #xegpu.block_tdesc_attr<memory_space =  slm>>
  return
}

// -----

func.func @create_mem_desc(%arg0: memref<2048xi8, 3>) {
  // expected-error@+1 {{duplicate key 'block in mem layout attribute}}
  %0 = xegpu.create_mem_desc %arg0 : memref<2048xi8, 3> -> !xegpu.mem_desc<16x64xf16, #xegpu.mem_layout<block = [1, 16], block = [64, 1]>>
  return
}

// -----

func.func @create_nd_tdesc(%arg0: memref<64x64xf16>, %arg1: index) {
  // expected-error@+1 {{Expecting the rank of shape, strides, offsets, and source (if source is a memref) should match with each other.}}
  %0 = xegpu.create_nd_tdesc %arg0[%arg1] : memref<64x64xf16> -> !xegpu.tensor_desc<8x16xf16>
  return
}

// -----

func.func @create_nd_tdesc(%arg0: memref<64xf16>) {
  // expected-error@+1 {{Expecting the TensorDesc rank is not greater than the ranks of shape, strides, offsets or the memref source.}}
  %0 = "xegpu.create_nd_tdesc"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (memref<64xf16>) -> !xegpu.tensor_desc<32x64xf16, #xegpu.layout<sg_layout = [2, 4], sg_data = [16, 16], inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>>
  return
}

// -----

func.func @create_nd_tdesc(%arg0: memref<64x64xf16>, %arg1: index) {
  // expected-error@+1 {{TensorDesc should have the same element type with the source if it is a memref.}}
  %0 = xegpu.create_nd_tdesc %arg0[%arg1, 0] : memref<64x64xf16> -> !xegpu.tensor_desc<8x16xf64>
  return
}

// -----

func.func @update_nd_offset(%arg0: !xegpu.tensor_desc<8xf16>, %arg1: index) {
  // expected-error@+1 {{Invalid number of offsets.}}
  %0 = xegpu.update_nd_offset %arg0, [%arg1, 16] : !xegpu.tensor_desc<8xf16>
  return
}

// -----

func.func @store_nd(%arg0: vector<8xf16>, %arg1: !xegpu.tensor_desc<2x8x16xf16>) {
  // expected-error@+1 {{Expects a 1D or 2D TensorDesc.}}
  xegpu.store_nd %arg0, %arg1  : vector<8xf16>, !xegpu.tensor_desc<2x8x16xf16>
  return
}

// -----

func.func @prefetch_nd(%arg0: !xegpu.tensor_desc<8x16xf16>) {
  // expected-error@+1 {{Mismatched ranks between offsets and tensor descriptor}}
  xegpu.prefetch_nd %arg0[0] <{l1_hint = #xegpu.cache_hint<cached>}> {user.note} : !xegpu.tensor_desc<8x16xf16>
  return
}

// -----

func.func @store_nd(%arg0: vector<2x8xf16>, %arg1: !xegpu.tensor_desc<8x16xf16>) {
  // expected-error@+1 {{Value shape [2, 8] is not consistent with tensor descriptor '!xegpu.tensor_desc<8x16xf16>'}}
  xegpu.store_nd %arg0, %arg1  : vector<2x8xf16>, !xegpu.tensor_desc<8x16xf16>
  return
}

// -----

func.func @dpas(%arg0: vector<8xf16>) {
  // expected-error@+1 {{Expecting the acc type to be the same as result.}}
  %0 = "xegpu.dpas"(%arg0, %arg0, %arg0) : (vector<8xf16>, vector<8xf16>, vector<8xf16>) -> vector<8xf32>
  return
}

// -----

func.func @dpas(%arg0: vector<2x8xf16>) {
  // expected-error@+1 {{expecting lhs and result to be a 2D vector, and rhs to be either 2D or 3D (packed) vector.}}
  %0 = xegpu.dpas %arg0, %arg0 : vector<2x8xf16>, vector<2x8xf16> -> vector<8xf32>
  return
}

// -----

func.func @dpas(%arg0: vector<1x16xf16>, %arg1: vector<8x16x2xf16>, %arg2: vector<8x16xf32>) {
  // expected-error@+1 {{M-dimension mismatch.}}
  %0 = xegpu.dpas %arg0, %arg1, %arg2 {layout_a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} : vector<1x16xf16>, vector<8x16x2xf16>, vector<8x16xf32> -> vector<8x16xf32>
  return
}

// -----

func.func @convert_layout(%arg0: vector<16xf16>) {
  // expected-error@+1 {{invalid input layout, data cannot be evenly distributed.}}
  %0 = xegpu.convert_layout %arg0 <{input_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, target_layout = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}> : vector<16xf16>
  return
}

// -----

func.func @create_mem_desc(%arg0: memref<1xi8, 3>) {
  // expected-error@+1 {{failed to verify that all of}}
  %0 = xegpu.create_mem_desc %arg0 : memref<1xi8, 3> -> !xegpu.mem_desc<16x64xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>
  return
}

// -----

func.func @load_matrix(%arg0: !xegpu.mem_desc<64xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>) {
  // expected-error@+1 {{mem_desc must be 2D.}}
  %0 = xegpu.load_matrix %arg0[0, 8] <{subgroup_block_io}>: !xegpu.mem_desc<64xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>> -> vector<8xf16>
  return
}

// -----

func.func @load_matrix(%arg0: !xegpu.mem_desc<16x64xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>, %arg1: index) {
  // expected-error@+1 {{With subgroup_block_io, the block shape must match the lane layout.}}
  %0 = xegpu.load_matrix %arg0[%arg1, 8] <{layout = #xegpu.layout<lane_layout = [1, 1], lane_data = [1, 1]>, subgroup_block_io}>: !xegpu.mem_desc<16x64xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>, index -> vector<8x16xf16>
  return
}

// -----

func.func @store_matrix(%arg0: vector<8x16xf16>, %arg1: !xegpu.mem_desc<16x8xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>, %arg2: index) {
  // expected-error@+1 {{data shape must not exceed mem_desc shape.}}
  "xegpu.store_matrix"(%arg0, %arg1, %arg2) <{const_offsets = array<i64: 0, -9223372036854775808>}> : (vector<8x16xf16>, !xegpu.mem_desc<16x8xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>, index) -> ()
  return
}

// -----

func.func @create_tdesc(%arg0: memref<?xf32>, %arg1: vector<2xindex>) {
  // expected-error@+1 {{Incorrect TensorDesc shape. Expected is [2]}}
  %0 = xegpu.create_tdesc %arg0, %arg1 : memref<?xf32>, vector<2xindex> -> !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>>
  return
}

// -----

func.func @update_offset(%arg0: !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, %arg1: vector<1xindex>) {
  // expected-error@+1 {{Offsets should match TensorDesc except the chunk size dim.}}
  %0 = xegpu.update_offset %arg0, %arg1 : !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, vector<1xindex>
  return
}

// -----

func.func @prefetch(%arg0: i64) {
  // expected-error@+1 {{Expects offsets.}}
  xegpu.prefetch %arg0 <{l1_hint = #xegpu.cache_hint<cached>}> : i64
  return
}

// -----

func.func @prefetch(%arg0: i64, %arg1: vector<16xindex>) {
  // expected-error@+1 {{offset_align_byte is required with integer source.}}
  xegpu.prefetch %arg0[%arg1] <{}> : i64, vector<16xindex>
  return
}

// -----

func.func @load(%arg0: memref<?xf32>, %arg1: index, %arg2: i1) {
  // expected-error@+1 {{Value should have the same element type as MemRef.}}
  %0 = xegpu.load %arg0[%arg1], %arg2 <{chunk_size = 1 : i64}> : memref<?xf32>, index, i1 -> i64
  return
}

// -----

func.func @load(%arg0: memref<?xf32>, %arg1: index, %arg2: i1) {
  // expected-error@+1 {{Expecting chunk size == 1 for scalar result}}
  %0 = xegpu.load %arg0[%arg1], %arg2 <{chunk_size = 2 : i64}> : memref<?xf32>, index, i1 -> f32
  return
}

// -----

func.func @store(%arg0: f32, %arg1: memref<?xf32>, %arg2: vector<16xindex>, %arg3: vector<16xi1>) {
  // expected-error@+1 {{Expecting scalar mask and offsets.}}
  "xegpu.store"(%arg0, %arg1, %arg2, %arg3) : (f32, memref<?xf32>, vector<16xindex>, vector<16xi1>) -> ()
  return
}

// -----

func.func @load(%arg0: memref<?xf32>, %arg1: index, %arg2: i1) {
  // expected-error@+1 {{value elements must match chunk size 3}}
  %0 = xegpu.load %arg0[%arg1], %arg2 <{chunk_size = 3 : i64}> : memref<?xf32>, index, i1 -> vector<2xf32>
  return
}

// -----

func.func @store(%arg0: vector<3xf32>, %arg1: memref<?xf32>, %arg2: vector<16xindex>, %arg3: vector<16xi1>) {
  // expected-error@+1 {{Mask should match value except the chunk size dim.}}
  xegpu.store %arg0, %arg1[%arg2], %arg3  : vector<3xf32>, memref<?xf32>, vector<16xindex>, vector<16xi1>
  return
}

// -----

func.func @load(%arg0: memref<?xf32>, %arg1: vector<16xindex>, %arg2: vector<16xi1>) {
  // expected-error@+1 {{Mask should match value except the chunk size dim.}}
  %0 = "xegpu.load"(%arg0, %arg1, %arg2) <{chunk_size = 4 : i64}> : (memref<?xf32>, vector<16xindex>, vector<16xi1>) -> vector<4xf32>
  return
}

// -----

func.func @load(%arg0: !xegpu.tensor_desc<16x2xi32, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, %arg1: vector<16xi1>) {
  // expected-error@+1 {{Value should have the same element type as TensorDesc.}}
  %0 = xegpu.load %arg0, %arg1  : !xegpu.tensor_desc<16x2xi32, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, vector<16xi1> -> vector<16x2xf16>
  return
}

// -----

func.func @load(%arg0: !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, %arg1: i1) {
  // expected-error@+1 {{Mask should match TensorDesc except the chunk size dim.}}
  %0 = xegpu.load %arg0, %arg1  : !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, i1 -> vector<2xf16>
  return
}

// -----

func.func @load(%arg0: !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, %arg1: vector<16xi1>) {
  // expected-error@+1 {{Value shape [1, 2] is neither a valid distribution for SIMT nor consistent with the tensor descriptor for SIMD '!xegpu.tensor_desc<16x2xf16,}}
  %0 = xegpu.load %arg0, %arg1  : !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>>, vector<16xi1> -> vector<1x2xf16>
  return
}

// -----

func.func @atomic_rmw(%arg0: !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>>, %arg1: vector<16xi1>, %arg2: vector<2xf32>) {
  // expected-error@+1 {{failed to verify that all of}}
  %0 = xegpu.atomic_rmw addf %arg0, %arg1, %arg2 : !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>>, vector<16xi1>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @create_tdesc(%arg0: memref<?xf32>, %arg1: vector<16xindex>) {
  // expected-error@+1 {{expected non-zero rank tensor}}
  %0 = xegpu.create_tdesc %arg0, %arg1 : memref<?xf32>, vector<16xindex> -> !xegpu.tensor_desc<f32, #xegpu.scatter_tdesc_attr<>>
  return
}

// -----

func.func @mma(%arg0: vector<8xi16>, %arg1: vector<8xi32>, %arg2: vector<8xf32>) {
  // expected-error@+1 {{expected one of [bf16, f16, s8, u8, s4, u4, tf32, f32, s32] for XeVM element type, got: i8}}
  %0 = xevm.mma %arg0, %arg1, %arg2 {shape = <m = 8, n = 16, k = 16>, types = <d = f32, a = i8, b = i8, c = f32>} : (vector<8xi16>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  return
}

// -----

func.func @blockstore(%arg0: !llvm.ptr<1>, %arg1: vector<3xi16>) {
  // expected-error@+1 {{vector size must be 2, 4 or 8 for element type > 8 bits}}
  xevm.blockstore %arg0, %arg1 <{cache_control = #xevm.store_cache_control<L1wb_L2uc_L3wb>}> : (!llvm.ptr<1>, vector<3xi16>)
  return
}

// -----

func.func @blockstore2d(%arg0: !llvm.ptr<1>, %arg1: i32, %arg2: vector<8xi32>) {
  // expected-error@+1 {{expecting elem_size_in_bits to be 8, 16, 32, or 64}}
  xevm.blockstore2d %arg0, %arg1, %arg1, %arg1, %arg1, %arg1, %arg2 <{elem_size_in_bits = 7 : i32, tile_height = 8 : i32, tile_width = 16 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32, vector<8xi32>)
  return
}

// -----

func.func @blockprefetch2d(%arg0: !llvm.ptr<1>, %arg1: i32) {
  // expected-error@+1 {{expecting tile_height to be 1, 2, 4, 8, 16, or 32}}
  xevm.blockprefetch2d %arg0, %arg1, %arg1, %arg1, %arg1, %arg1 <{elem_size_in_bits = 8 : i32, tile_height = 0 : i32, tile_width = 32 : i32, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32)
  return
}

// -----

func.func @blockprefetch2d(%arg0: !llvm.ptr<1>, %arg1: i32) {
  // expected-error@+1 {{tile_width for 8 bit elements should be equal to 16 or 32}}
  xevm.blockprefetch2d %arg0, %arg1, %arg1, %arg1, %arg1, %arg1 <{elem_size_in_bits = 8 : i32, tile_height = 8 : i32, tile_width = 1 : i32, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32)
  return
}

// -----

func.func @blockload2d(%arg0: !llvm.ptr<1>, %arg1: i32) {
  // expected-error@+1 {{result size of 256 bits does not match the expected size of 112 bits}}
  %0 = xevm.blockload2d %arg0, %arg1, %arg1, %arg1, %arg1, %arg1 <{elem_size_in_bits = 32 : i32, pack_register = false, tile_height = 7 : i32, tile_width = 8 : i32, transpose = true, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi32>
  return
}

// -----

func.func @blockload2d(%arg0: !llvm.ptr<1>, %arg1: i32) {
  // expected-error@+1 {{expecting result element type to be 32 bits}}
  %0 = xevm.blockload2d %arg0, %arg1, %arg1, %arg1, %arg1, %arg1 <{elem_size_in_bits = 16 : i32, pack_register = true, tile_height = 8 : i32, tile_width = 16 : i32, transpose = false, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi16>
  return
}

// -----

func.func @mma(%arg0: vector<8xi16>, %arg1: vector<8xi32>, %arg2: vector<2xf32>) {
  // expected-error@+1 {{type of C operand must match result type}}
  %0 = xevm.mma %arg0, %arg1, %arg2 {shape = <m = 8, n = 16, k = 16>, types = <d = f32, a = f16, b = f16, c = f32>} : (vector<8xi16>, vector<8xi32>, vector<2xf32>) -> vector<8xf32>
  return
}

// -----

func.func @broadcast_twice(%arg0: f32, %arg1: i32) -> f32 {
  // expected-error@+1 {{lane must be specified for `specific_lane` broadcast}}
  %0 = gpu.subgroup_broadcast %arg0,  specific_lane : f32
  %1 = gpu.subgroup_broadcast %0,  specific_lane %arg1 : f32
  return %1 : f32
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected body with at least one block}}
  gpu.func @k() kernel {
  }
}

// -----

gpu.module @m {
  gpu.func @helper(%arg0: f32) -> i64 {
    %0 = gpu.subgroup_reduce  add %arg0 : (f32) -> f32
    // expected-error@+1 {{unexpected type `'f32'' for operand #0}}
    gpu.return %0 : f32
  }
}
