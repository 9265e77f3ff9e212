// RUN: gpuopt %s --split-input-file --verify-roundtrip | FileCheck %s
// RUN: gpuopt %s --split-input-file -canonicalize | FileCheck %s --check-prefix=FOLDED

#lanes = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#groups = #xegpu.layout<sg_layout = [2, 4], sg_data = [16, 16], inst_data = [8, 16], lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>
!tile = !xegpu.tensor_desc<8x16xf16>
!pair = !xegpu.tensor_desc<16x16xf16, #xegpu.block_tdesc_attr<array_length = 2, boundary_check = false>>

// CHECK-LABEL: @blocks
// CHECK-SAME: %[[BUFFER:[^:]*]]: memref<64x64xf16>, %[[ADDRESS:[^:]*]]: ui64, %[[I:[^:]*]]: index
func.func @blocks(%buffer: memref<64x64xf16>, %address: ui64, %i: index, %shared: memref<64xf32, 3>, %tile: !tile, %pair: !pair, %rows: vector<8x16xf16>, %share: vector<8xf16>) {
  // CHECK: xegpu.create_nd_tdesc %[[BUFFER]][%[[I]], 0] : memref<64x64xf16> -> !xegpu.tensor_desc<8x16xf16>
  %0 = xegpu.create_nd_tdesc %buffer[%i, 0] : memref<64x64xf16> -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 1>>
  %1 = xegpu.create_nd_tdesc %buffer : memref<64x64xf16> -> !xegpu.tensor_desc<32x64xf16, #groups>
  // CHECK: xegpu.create_nd_tdesc %[[ADDRESS]], shape : [%[[I]], 64], strides : [64, 1] : ui64
  %2 = xegpu.create_nd_tdesc %address, shape: [%i, 64], strides: [64, 1] : ui64 -> !xegpu.tensor_desc<8x16xf16, #lanes>
  // CHECK: #xegpu.block_tdesc_attr<memory_space = slm>
  %3 = xegpu.create_nd_tdesc %shared[0] : memref<64xf32, 3> -> !xegpu.tensor_desc<16xf32, #xegpu.block_tdesc_attr<memory_space = slm>>
  // CHECK: xegpu.update_nd_offset %{{.*}}, [%[[I]], 16]
  %4 = xegpu.update_nd_offset %tile, [%i, 16] : !tile
  // CHECK: xegpu.prefetch_nd %{{.*}}[0, %[[I]]] <{l1_hint = #xegpu.cache_hint<cached>}> {user.note}
  xegpu.prefetch_nd %tile[0, %i] {l1_hint = #xegpu.cache_hint<cached>, user.note} : !tile
  // CHECK: xegpu.load_nd %{{.*}} <{l2_hint = #xegpu.cache_hint<streaming>, packed}>
  %5 = xegpu.load_nd %tile <{packed, l2_hint = #xegpu.cache_hint<streaming>}> : !tile -> vector<4x16x2xf16>
  %6 = xegpu.load_nd %tile[%i, 8] <{transpose = array<i64: 1, 0>, layout = #lanes}> : !tile -> vector<16x8xf16>
  %7 = xegpu.load_nd %pair : !pair -> vector<2x16x16xf16>
  %8 = xegpu.load_nd %pair : !pair -> vector<32xf16>
  // CHECK: xegpu.store_nd %{{.*}}, %{{.*}}[0, 0] <{l3_hint = #xegpu.cache_hint<write_back>}> : vector<8x16xf16>
  xegpu.store_nd %rows, %tile[0, 0] <{l3_hint = #xegpu.cache_hint<write_back>}> : vector<8x16xf16>, !tile
  xegpu.store_nd %share, %tile : vector<8xf16>, !tile
  return
}

// -----

!points = !xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<>>
!chunks = !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2>>

// CHECK-LABEL: @scattered
// CHECK-SAME: %[[BUFFER:[^:]*]]: memref<?xf32>, %[[OFFSETS:[^:]*]]: vector<16xindex>, %[[MASK:[^:]*]]: vector<16xi1>
func.func @scattered(%buffer: memref<?xf32>, %offsets: vector<16xindex>, %mask: vector<16xi1>, %address: i64, %points: !points, %chunks: !chunks, %values: vector<16xf32>, %i: index, %flag: i1) {
  // CHECK: xegpu.create_tdesc %[[BUFFER]], %[[OFFSETS]] {{.*}} #xegpu.scatter_tdesc_attr<>>
  %0 = xegpu.create_tdesc %buffer, %offsets : memref<?xf32>, vector<16xindex> -> !points
  %1 = xegpu.create_tdesc %address, %offsets : i64, vector<16xindex> -> !xegpu.tensor_desc<16x2xf16, #xegpu.scatter_tdesc_attr<chunk_size = 2>, #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 2]>>
  %2 = xegpu.update_offset %chunks, %offsets : !chunks, vector<16xindex>
  xegpu.prefetch %points <{l1_hint = #xegpu.cache_hint<cached>}> : !points
  // CHECK: xegpu.prefetch %{{.*}}[%[[OFFSETS]]] <{offset_align_byte = 4 : i64}> : i64, vector<16xindex>
  xegpu.prefetch %address[%offsets] <{offset_align_byte = 4}> : i64, vector<16xindex>
  %3 = xegpu.load %chunks, %mask : !chunks, vector<16xi1> -> vector<16x2xf16>
  %4 = xegpu.load %chunks, %mask : !chunks, vector<16xi1> -> vector<2xf16>
  // CHECK: xegpu.load %[[BUFFER]][%[[OFFSETS]]], %[[MASK]] <{chunk_size = 4 : i64}>
  %5 = xegpu.load %buffer[%offsets], %mask <{chunk_size = 4}> : memref<?xf32>, vector<16xindex>, vector<16xi1> -> vector<16x4xf32>
  %6 = xegpu.load %buffer[%i], %flag <{chunk_size = 1}> : memref<?xf32>, index, i1 -> f32
  %7 = xegpu.load %buffer[%i], %flag <{chunk_size = 2}> : memref<?xf32>, index, i1 -> vector<2xf32>
  xegpu.store %values, %points, %mask <{l1_hint = #xegpu.cache_hint<write_back>}> : vector<16xf32>, !points, vector<16xi1>
  xegpu.store %values, %buffer[%offsets], %mask : vector<16xf32>, memref<?xf32>, vector<16xindex>, vector<16xi1>
  // CHECK: xegpu.atomic_rmw addf %{{.*}}, %[[MASK]],
  // FOLDED: xegpu.atomic_rmw
  %8 = xegpu.atomic_rmw addf %points, %mask, %values : !points, vector<16xi1>, vector<16xf32> -> vector<16xf32>
  return
}

// -----

#lanes = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
!matrix = !xegpu.mem_desc<16x64xf16, #xegpu.mem_layout<stride = [64, 1], block = [1, 16]>>

// CHECK-LABEL: @matrices
func.func @matrices(%a: vector<8x16xf16>, %b: vector<8x16x2xf16>, %c: vector<8x16xf32>, %flat: vector<8xf16>, %bytes: memref<2048xi8, 3>, %matrix: !matrix, %i: index, %id: i8, %barrier: !xegpu.nbarrier) {
  // CHECK: xegpu.dpas %{{.*}} {layout_a = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>} :
  %0 = xegpu.dpas %a, %b, %c {layout_a = #lanes} : vector<8x16xf16>, vector<8x16x2xf16>, vector<8x16xf32> -> vector<8x16xf32>
  %1 = xegpu.dpas %flat, %flat : vector<8xf16>, vector<8xf16> -> vector<8xf32>
  %2 = xegpu.convert_layout %a <{input_layout = #lanes, target_layout = #xegpu.slice<#xegpu.layout<inst_data = [2, 8, 16]>, dims = [0]>}> : vector<8x16xf16>
  // CHECK: xegpu.create_mem_desc %{{.*}} : memref<2048xi8, 3> -> !xegpu.mem_desc<16x64xf16, #xegpu.mem_layout<block = [1, 16], stride = [64, 1]>>
  %3 = xegpu.create_mem_desc %bytes : memref<2048xi8, 3> -> !matrix
  // CHECK: xegpu.load_matrix %{{.*}}[%{{.*}}, 8] <{layout = {{.*}}, subgroup_block_io}>: !xegpu.mem_desc
  %4 = xegpu.load_matrix %matrix[%i, 8] <{subgroup_block_io, layout = #lanes}> : !matrix, index -> vector<8x16xf16>
  %5 = xegpu.load_matrix %matrix[0, 8] <{subgroup_block_io}> : !matrix -> vector<8xf16>
  %6 = xegpu.load_matrix %matrix[0, 8] : !matrix -> f16
  xegpu.store_matrix %a, %matrix[0, %i] : vector<8x16xf16>, !matrix, index
  // CHECK: xegpu.alloc_nbarrier 8
  xegpu.alloc_nbarrier 8
  %7 = xegpu.init_nbarrier %id, %id : i8, i8 -> !xegpu.nbarrier
  xegpu.nbarrier_arrive %barrier : !xegpu.nbarrier
  xegpu.nbarrier_wait %barrier : !xegpu.nbarrier
  // CHECK: xegpu.fence memory_kind = slm, fence_scope = workgroup
  xegpu.fence memory_kind = slm, fence_scope = workgroup
  return
}

// FOLDED: @same_layout(%[[A:.*]]: vector
// FOLDED-NEXT: return %[[A]]
func.func @same_layout(%a: vector<8x16xf16>) -> vector<8x16xf16> {
  %0 = xegpu.convert_layout %a <{input_layout = #lanes, target_layout = #lanes}> : vector<8x16xf16>
  return %0 : vector<8x16xf16>
}

// -----

// CHECK-LABEL: @instructions
func.func @instructions(%p: !llvm.ptr<1>, %n: i32, %words: vector<8xi16>, %pairs: vector<8xi32>, %sums: vector<8xf32>) {
  // CHECK: xevm.blockload %{{.*}} <{cache_control = #xevm.load_cache_control<L1c_L2uc_L3c>}> : (!llvm.ptr<1>) -> vector<4xi16>
  %0 = xevm.blockload %p <{cache_control = #xevm.load_cache_control<L1c_L2uc_L3c>}> : (!llvm.ptr<1>) -> vector<4xi16>
  xevm.blockstore %p, %words <{cache_control = #xevm.store_cache_control<L1wb_L2uc_L3wb>}> : (!llvm.ptr<1>, vector<8xi16>)
  // CHECK: xevm.blockload2d {{.*}} <{elem_size_in_bits = 16 : i32, pack_register = false, tile_height = 8 : i32,
  %1 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi16>
  %2 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 16 : i32, v_blocks = 1 : i32, transpose = false, pack_register = true}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi32>
  %3 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 32 : i32, tile_width = 8 : i32, tile_height = 16 : i32, v_blocks = 1 : i32, transpose = true, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi32>
  xevm.blockstore2d %p, %n, %n, %n, %n, %n, %pairs <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 8 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32, vector<8xi32>)
  xevm.blockprefetch2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 8 : i32, tile_width = 32 : i32, tile_height = 8 : i32, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32)
  xevm.prefetch %p : (!llvm.ptr<1>)
  // CHECK: xevm.memfence <{addrspace = #xevm.addr_space<generic>, scope = #xevm.mem_scope<device>}>
  xevm.memfence <{scope = #xevm.mem_scope<device>}>
  // CHECK: xevm.mma {{.*}} {shape = <m = 8, n = 16, k = 16>, types = <d = f32, a = f16, b = f16, c = f32>}
  %4 = xevm.mma %words, %pairs, %sums {shape = <m = 8, n = 16, k = 16>, types = <a = f16, b = f16, c = f32, d = f32>} : (vector<8xi16>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  // CHECK: xevm.local_id.x range <i32, 0, 64> : i32
  %5 = xevm.local_id.x range <i32, 0, 64> : i32
  %6 = xevm.local_size.y : i64
  %7 = xevm.group_id.z : i32
  %8 = xevm.group_count.x : i32
  %9 = xevm.lane_id : i32
  %10 = xevm.subgroup_id : i32
  %11 = xevm.subgroup_size : i32
  return
}

// CHECK: gpu.module @kernels [#xevm.target<O = 3, chip = "pvc">]
gpu.module @kernels [#xevm.target<chip = "pvc", O = 3>] {}
