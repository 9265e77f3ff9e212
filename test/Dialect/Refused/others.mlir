// RUN: gpuopt %s --split-input-file --verify-diagnostics=only-expected

// Each case is an op that is valid but for one thing.

"pdl.pattern"() <{benefit = 0 : i16}> ({
  %0 = "pdl.operation"() <{attributeValueNames = [], operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> !pdl.operation
  // expected-error@+1 {{expected rewrite region to be non-empty if external name is not specified}}
  "pdl.rewrite"(%0) <{other = "host", operandSegmentSizes = array<i32: 0, 1>}> ({
  }) : (!pdl.operation) -> ()
}) : () -> ()

// -----

func.func @operation(%arg0: !pdl.range<value>, %arg1: !pdl.attribute, %arg3: !pdl.range<type>) {
  // expected-error@+1 {{expected the same number of attribute values and attribute names, got 2 names and 1 values}}
  %0 = "pdl.operation"(%arg0, %arg1, %arg3) <{attributeValueNames = ["mode", "found"], opName = "user.sum", operandSegmentSizes = array<i32: 1, 1, 1>}> : (!pdl.range<value>, !pdl.attribute, !pdl.range<type>) -> !pdl.operation
  return
}

// -----

func.func @results(%arg0: !pdl.operation) {
  // expected-error@+1 {{expected `pdl.range<value>` result type when no index is specified, but got: '!pdl.value'}}
  %0 = "pdl.results"(%arg0) <{}> : (!pdl.operation) -> !pdl.value
  return
}

// -----

func.func @get_value_type(%arg0: !pdl.range<value>) {
  // expected-error@+1 {{invalid 'pdl' type: `of'}}
  %0 = pdl_interp.get_value_type of %arg0 : !pdl.range<of>
  return
}

// -----

// expected-error@+1 {{dimension size of a grid is expected to be non-negative or dynamic}}
"shard.grid"() <{shape = array<i64: -1, 2>, sym_name = "g"}> : () -> ()

// -----

func.func @bv_constant() {
  // expected-error@+1 {{explicit bit-vector type required}}
  %c-1_bv8 = smt.bv.constant #smt.bv<-1> : i16
  return
}

// -----

func.func @eq(%arg1: !smt.bv<8>) {
  // expected-error@+1 {{'inputs' must have at least size 2, but got 1}}
  %0 = "smt.eq"(%arg1) : (!smt.bv<8>) -> !smt.bool
  return
}

// -----

func.func @bv_repeat(%arg0: !smt.bv<8>) {
  // expected-error@+1 {{result bit-vector width must be a multiple of the input bit-vector width}}
  %0 = "smt.bv.repeat"(%arg0) : (!smt.bv<8>) -> !smt.bv<3>
  return
}

// -----

"pdl.pattern"() <{benefit = 2 : i16, sym_name = "swap"}> ({
  %0 = "pdl.type"() <{constantType = i32}> : () -> !pdl.type
  %1 = "pdl.types"() : () -> !pdl.range<type>
  %2 = "pdl.operand"(%0) : (!pdl.type) -> !pdl.value
  %3 = "pdl.operands"() : () -> !pdl.range<value>
  %4 = "pdl.attribute"(%0) : (!pdl.type) -> !pdl.attribute
  %5 = "pdl.operation"(%2, %3, %4, %0, %1) <{attributeValueNames = ["mode"], opName = "user.add", operandSegmentSizes = array<i32: 2, 1, 2>}> : (!pdl.value, !pdl.range<value>, !pdl.attribute, !pdl.type, !pdl.range<type>) -> !pdl.operation
  "pdl.rewrite"(%5) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    // expected-error@+1 {{expected constant value when specified within a `pdl.rewrite`}}
    %11 = "pdl.attribute"() <{}> {user.note} : () -> !pdl.attribute
  }) : (!pdl.operation) -> ()
}) {user.note} : () -> ()

// -----

func.func @backward(%arg0: tensor<4x6xf32>, %arg1: tensor<6x8xf32>) -> tensor<4x8xf32> {
  %cst = arith.constant dense<0.000000e+00> : tensor<4x8xf32>
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<4x6xf32>, tensor<6x8xf32>) outs(%cst : tensor<4x8xf32>) -> tensor<4x8xf32>
  // expected-error@+1 {{grid axis duplicated}}
  %sharding = shard.sharding @g split_axes = [[], [1, 1]] : !shard.sharding
  %sharding_annotated = shard.shard %0 to %sharding : tensor<4x8xf32>
  return %sharding_annotated : tensor<4x8xf32>
}

// -----

// expected-error@+1 {{immutable global must have an initial value}}
ml_program.global private @state : tensor<2xi32>

// -----

// expected-error@+1 {{expected 'public', 'private', or 'nested'}}
ml_program.global @state : tensor<2xi32>

// -----

func.func @access() {
  // expected-error@+1 {{undefined global: @state}}
  %0 = ml_program.global_load @state : tensor<2xi32>
  return
}

// -----

ml_program.global private mutable @state : tensor<2xi32>
func.func @access() {
  // expected-error@+1 {{cannot load from global typed 'tensor<2xi32>' as 'tensor<3xi32>'}}
  %0 = ml_program.global_load @state : tensor<3xi32>
  return
}

// -----

ml_program.global private mutable @state : tensor<2xi32>
func.func @access() {
  // expected-error@+1 {{cannot load as const from mutable global @state}}
  %0 = ml_program.global_load_const @state : tensor<2xi32>
  return
}

// -----

ml_program.global private @state(dense<1> : tensor<2xi32>) : tensor<2xi32>
func.func @access(%t: tensor<2xi32>) {
  // expected-error@+1 {{cannot store to an immutable global @state}}
  ml_program.global_store @state = %t : tensor<2xi32>
  return
}

// -----

ml_program.global private mutable @state(dense<1> : tensor<2xi32>) : tensor<2xi32>
func.func @access(%t: tensor<3xi32>) {
  // expected-error@+1 {{cannot store to a global typed 'tensor<2xi32>' from 'tensor<3xi32>'}}
  ml_program.global_store @state = %t : tensor<3xi32>
  return
}

// -----

// expected-error@+1 {{empty string as DLTI key is not allowed}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"" = 1>} {}

// -----

// expected-error@+1 {{attribute 'dlti.other' not supported by dialect}}
module attributes {dlti.other = 1} {}

// -----

// expected-error@+1 {{'dlti.dl_spec' is expected to be a #dlti.dl_spec attribute}}
module attributes {dlti.dl_spec = 1} {}

// -----

// expected-error@+1 {{value associated with key "gpu" is not a DLTI device spec}}
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"gpu" = 1>} {}

// -----

// expected-error@+1 {{expected 1 or 2 elements in the data layout entry #dlti.dl_entry<i32, dense<32> : vector<3xi64>>}}
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<32> : vector<3xi64>>} {}

// -----

// expected-error@+1 {{'dlti.endianness' data layout entry is expected to be either 'big' or 'little'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----

// expected-error@+1 {{unexpected data layout for a built-in type}}
module attributes {dlti.dl_spec = #dlti.dl_spec<tensor<f32> = 1>} {}

// -----

// expected-error@+1 {{expected layout attribute for '!llvm.ptr' to be a dense integer elements attribute with 3 or 4 elements}}
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = 64>} {}

// -----

pdl.pattern : benefit(1) {
  %root = pdl.operation "user.op"
  // expected-error@+1 {{expected rewrite region to be non-empty if external name is not specified}}
  pdl.rewrite %root {}
}

// -----

func.func private @callee()
// expected-error@+1 {{can be present at the same time for device_type `nvidia`}}
acc.routine @routine func(@callee) worker([#acc.device_type<nvidia>]) seq

// -----

// expected-error@+1 {{expected non-zero rank tensor}}
func.func private @f(!xegpu.tensor_desc<f32>)

// -----

// expected-error@+1 {{SLM is only supported for 1D block tensor}}
func.func private @f(!xegpu.tensor_desc<8x8xf32, #xegpu.block_tdesc_attr<memory_space = slm>>)

// -----

// expected-error@+1 {{expected non-contiguous elements for 1D tensor}}
func.func private @f(!xegpu.tensor_desc<16xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>>)

// -----

// expected-error@+1 {{expected last dim of tensor to match chunk size}}
func.func private @f(!xegpu.tensor_desc<16x4xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>>)

// -----

// expected-error@+1 {{expected last dim of tensor to be a multiple of 2}}
func.func private @f(!xegpu.tensor_desc<16x3xf16, #xegpu.scatter_tdesc_attr<chunk_size = 3>>)

// -----

// expected-error@+1 {{expected layout rank to match tensor rank}}
func.func private @f(!xegpu.tensor_desc<16xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>)

// -----

// expected-error@+1 {{cannot distribute [4, 8] using #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>}}
func.func private @f(!xegpu.tensor_desc<4x8xf32, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>)

// -----

// expected-error@+1 {{expected at least one of sg_layout, inst_data or lane_layout}}
module attributes {a.b = #xegpu.layout<sg_data = [1]>} {}

// -----

// expected-error@+1 {{expected sg_layout and lane_layout to have the same rank}}
module attributes {a.b = #xegpu.layout<sg_layout = [1], lane_layout = [1, 1]>} {}

// -----

// expected-error@+1 {{expected inst_data and lane_layout to have the same rank, got inst_data 1, lane_layout 2}}
module attributes {a.b = #xegpu.layout<inst_data = [1], lane_layout = [1, 1]>} {}

// -----

// expected-error@+1 {{expected lane_layout being used with lane_data}}
module attributes {a.b = #xegpu.layout<inst_data = [1], lane_data = [1]>} {}

// -----

// expected-error@+1 {{expected sg_layout/lane_layout being used with order}}
module attributes {a.b = #xegpu.layout<inst_data = [1], order = [0]>} {}

// -----

// expected-error@+1 {{repeated dim (0) in slice attribute.}}
module attributes {a.b = #xegpu.slice<#xegpu.layout<sg_layout = [1, 1], sg_data = [1, 1]>, dims = [0, 0]>} {}

// -----

func.func @load_hint(%d: !xegpu.tensor_desc<8xf32>) {
  // expected-error@+1 {{invalid l1_hint: #xegpu.cache_hint<write_back>}}
  %0 = xegpu.load_nd %d <{l1_hint = #xegpu.cache_hint<write_back>}> : !xegpu.tensor_desc<8xf32> -> vector<8xf32>
  return
}

// -----

func.func @load_share(%d: !xegpu.tensor_desc<8x16xf32>) {
  // expected-error@+1 {{Result shape [3] is not a valid distribution for tensor descriptor}}
  %0 = xegpu.load_nd %d : !xegpu.tensor_desc<8x16xf32> -> vector<3xf32>
  return
}

// -----

func.func @store_blocks(%v: vector<8xf32>, %d: !xegpu.tensor_desc<8xf32, #xegpu.block_tdesc_attr<array_length = 2>>) {
  // expected-error@+1 {{array length is not supported by store_nd.}}
  xegpu.store_nd %v, %d : vector<8xf32>, !xegpu.tensor_desc<8xf32, #xegpu.block_tdesc_attr<array_length = 2>>
  return
}

// -----

func.func @descriptor_space(%m: memref<8xf32, 3>) {
  // expected-error@+1 {{Memory space mismatch. Source: 3, TensorDesc: 0}}
  %0 = xegpu.create_nd_tdesc %m : memref<8xf32, 3> -> !xegpu.tensor_desc<8xf32>
  return
}

// -----

func.func @tile_transposed(%p: !llvm.ptr<1>, %n: i32) {
  // expected-error@+1 {{transpose is only supported for 32 and 64 bit elements}}
  %0 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 1 : i32, transpose = true, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi16>
  return
}

// -----

func.func @tile_packed(%p: !llvm.ptr<1>, %n: i32) {
  // expected-error@+1 {{pack_register is only supported for 8 and 16 bit elements}}
  %0 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 1 : i32, transpose = false, pack_register = true}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi32>
  return
}

// -----

func.func @tile_row(%p: !llvm.ptr<1>, %n: i32) {
  // expected-error@+1 {{tile_width * v_blocks should be less than or equal to 32 for 16 bit elements}}
  %0 = xevm.blockload2d %p, %n, %n, %n, %n, %n <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 2 : i32, v_blocks = 4 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi16>
  return
}

// -----

func.func @tile_elements(%a: !amx.tile<8x8xf16>, %b: !amx.tile<4x16xbf16>, %c: !amx.tile<8x8xf32>) {
  // expected-error@+1 {{unsupported type combination}}
  %0 = amx.tile_mulf %a, %b, %c : !amx.tile<8x8xf16>, !amx.tile<4x16xbf16>, !amx.tile<8x8xf32>
  return
}

// -----

// expected-error@+1 {{element type must be 1, 2, 4, or 8 bytes wide but type 'i4' is 0 bytes wide.}}
func.func private @f(!amdgpu.tdm_gather_base<i4, i16>)

// -----

// expected-error@+1 {{index type must be i16 or i32 but index type is 'i64'.}}
func.func private @f(!amdgpu.tdm_gather_base<i32, i64>)

// -----

func.func @gather_strided(%s: memref<8xf32>, %d: memref<8xf32, strided<[2]>, 3>, %i: index) {
  // expected-error@+1 {{destination type inner most dim must be contiguous}}
  amdgpu.gather_to_lds %s[%i], %d[%i] : f32, memref<8xf32>, memref<8xf32, strided<[2]>, 3>
  return
}

// -----

func.func @dma_ends(%g: memref<8xi32>, %i: index) {
  // expected-error@+1 {{lds memref must have workgroup address space attribute.}}
  %0 = amdgpu.make_dma_base %g[%i], %g[%i] : memref<8xi32>, memref<8xi32> -> !amdgpu.tdm_base<i32>
  return
}

// -----

func.func @wmma_scales(%a: vector<64xf8E4M3FN>, %s: vector<4xf8E4M3FN>, %c: vector<8xf32>) {
  // expected-error@+1 {{invalid combination of matrix and scale types: sourceA='f8E4M3FN', scaleA='f8E4M3FN',}}
  %0 = amdgpu.scaled_wmma 16x16x128 (%s * %a) * (%s * %a) + %c {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E4M3FN>, vector<64xf8E4M3FN>, vector<4xf8E4M3FN>, vector<64xf8E4M3FN>, vector<8xf32>
  return
}
