"""Each type and attribute of each dialect is printed as it is read."""

import re

import pytest

import gpuopt
from gpuopt.ir import CompileError, Enum, registry

# As mlir-opt or fir-opt prints them.
TEXTS = """
!async.token
!async.value<f32>
#cuf.cluster_dims<x = 2 : i64, y = 1 : i64, z = 3 : i64>
#cuf.launch_bounds<maxTPB = 256 : i64, minBPM = 2 : i64>
#cuf.launch_bounds<maxTPB = 256 : i64, minBPM = 2 : i64, upperBoundClusterSize = 3 : i64>
#dlti.dl_entry<"a", 1 : i32>
#dlti.dl_entry<i32, "b">
#dlti.dl_spec<>
#dlti.dl_spec<"a" = 1 : i32, i8 = dense<8> : vector<2xi64>>
#dlti.function_pointer_alignment<32, function_dependent = true>
#dlti.map<"a" = 1 : i32, "b" = f32>
#dlti.target_device_spec<"cache" = 4 : i32>
#dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"cache" = 4 : i32>>
!fir.array<*:f32>
!fir.array<4x?xf32>
!fir.array<4xf32, affine_map<(d0) -> (d0 + 1)>>
!fir.box<f32, volatile>
!fir.boxchar<1>
!fir.boxproc<() -> ()>
!fir.char<1>
!fir.char<1,?>
!fir.char<2,8>
!fir.class<none>
!fir.dscope
!fir.field
!fir.heap<f32>
!fir.int<4>
!fir.len
!fir.llvm_ptr<i8>
!fir.logical<4>
!fir.ptr<f32>
!fir.ref<f32>
!fir.ref<f32, volatile>
!fir.shape<2>
!fir.shapeshift<2>
!fir.shift<2>
!fir.slice<2>
!fir.tdesc<f32>
!fir.type<node(n:i32){value:f32,next:!fir.ptr<!fir.type<node>>}>
!fir.type<tight<{a:i8,b:i32}>>
!fir.unsigned<4>
!fir.vector<4:f32>
#fir.class_is<f32>
#fir.interval
#fir.lower
#fir.point
#fir.type_is<f32>
#fir.upper
#fir.use_rename<"here", @there>
!gpu.async.token
!gpu.mma_matrix<16x8xf16, "AOp">
!gpu.sparse.dntensor_handle
!gpu.sparse.spgemmop_handle
!gpu.sparse.spmat_handle
#gpu.kernel_metadata<"k", () -> ()>
#gpu.kernel_metadata<"k", (i32) -> (), arg_attrs = [{}], metadata = {a = 1 : i64}>
#gpu.kernel_table<>
#gpu.kernel_table<[#gpu.kernel_metadata<"a", () -> ()>, #gpu.kernel_metadata<"b", () -> ()>]>
#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0 + 1)>
#gpu.mask<5>
#gpu.object<#nvvm.target, "code">
#gpu.object<#nvvm.target, properties = {O = 2 : i32}, kernels = <>, assembly = "code">
#gpu.select_object
#gpu.select_object<1 : i64>
#gpu.select_object<#rocdl.target>
!hlfir.expr<?x4xf32>
!hlfir.expr<none?>
!llvm.array<4 x ptr>
!llvm.func<void ()>
!llvm.func<void (...)>
!llvm.func<i32 (ptr, f32, ...)>
!llvm.label
!llvm.metadata
!llvm.ppc_fp128
!llvm.ptr
!llvm.ptr<3>
!llvm.struct<packed (i8, i32)>
!llvm.struct<"a", opaque>
!llvm.target<"a">
!llvm.target<"a", i32, !llvm.ptr, 1, 2>
!llvm.token
!llvm.void
!llvm.x86_amx
#llvm.access_group<id = distinct[0]<>>
#llvm.address_space<3>
#llvm.blockaddress<function = @f, tag = <id = 1>>
#llvm.blocktag<id = 1>
#llvm.constant_range<i32, -1, 8>
#llvm.dereferenceable<bytes = 4, mayBeNull = true>
#llvm.alias_scope<id = "a", domain = <id = "b">, description = "c">
#llvm.alias_scope_domain<id = distinct[0]<>>
#llvm.cgprofile_entry<from = @f, count = 3>
#llvm.dependent_libraries<"a", "b">
#llvm.di_annotation<name = "a", value = "b">
#llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#llvm.di_common_block<scope = #llvm.di_module<>, name = "a", line = 2>
#llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = <"a" in "">, isOptimized = false, \
emissionKind = None>
#llvm.di_composite_type<tag = DW_TAG_array_type, flags = Public, rank = <[DW_OP_deref]>>
#llvm.di_derived_type<baseType = #llvm.di_null_type, dwarfAddressSpace = 0>
#llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_stack_value]>
#llvm.di_file<"a.c" in "/src">
#llvm.di_generic_subrange<lowerBound = #llvm.di_expression<>, stride = 1 : i64>
#llvm.di_global_variable<file = <"a" in "">, line = 0, type = #llvm.di_null_type>
#llvm.di_global_variable_expression<var = <file = <"a" in "">, line = 0, type = #llvm.di_null_type>, expr = <>>
#llvm.di_imported_entity<scope = #llvm.di_module<>, entity = #llvm.di_null_type>
#llvm.di_label<scope = #llvm.di_subprogram<>, name = "a">
#llvm.di_lexical_block<scope = #llvm.di_subprogram<>, line = 1, column = 2>
#llvm.di_lexical_block_file<scope = #llvm.di_subprogram<>, discriminator = 0>
#llvm.di_local_variable<scope = #llvm.di_subprogram<>, arg = 1, flags = "Artificial|ObjectPointer">
#llvm.di_module<name = "a", isDecl = true>
#llvm.di_namespace<exportSymbols = false>
#llvm.di_null_type
#llvm.di_string_type<name = "a", stringLengthExp = <[DW_OP_constu(4)]>>
#llvm.di_subprogram<name = "f", subprogramFlags = "Definition|Optimized", type = <>>
#llvm.di_subrange<count = 4 : i64>
#llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #llvm.di_null_type>
#llvm<di_expression_elem DW_OP_constu(3)>
#llvm<dso_local_equivalent @f>
#llvm.mlir.module_flag<max, "a", 2 : i32>
#llvm.mmra_tag<"a":"b">
#llvm.profile_summary<format = InstrProf, total_count = 1, max_count = 2, max_internal_count = 3, \
max_function_count = 4, num_counts = 5, num_functions = 6, \
detailed_summary = <cut_off = 1, min_count = 2, num_counts = 3>>
#llvm.profile_summary_detailed<cut_off = 1, min_count = 2, num_counts = 3>
#llvm.target<triple = "a", chip = "b", features = <["+c"]>>
#llvm.target_features<["+a", "-b"]>
#llvm.tbaa_member<#llvm.tbaa_root, 4>
#llvm.tbaa_root<id = "a">
#llvm.tbaa_tag<base_type = <id = "a", members = {<#llvm.tbaa_root, 0>}>, \
access_type = <id = "b", members = {<#llvm.tbaa_root, 0>}>, offset = 0>
#llvm.tbaa_type_desc<id = "a", members = {<#llvm.tbaa_root, 0>}>
#llvm.loop_annotation<unroll = <full = true>, mustProgress = true>
#llvm.loop_annotation<parallelAccesses = <id = distinct[0]<>>, <id = distinct[0]<>>>
#llvm.loop_distribute<disable = true, followupAll = <>>
#llvm.loop_interleave<count = 2 : i32>
#llvm.loop_licm<disable = true, versioningDisable = false>
#llvm.loop_peeled<count = 2 : i32>
#llvm.loop_pipeline<disable = false, initiationinterval = 2 : i32>
#llvm.loop_unroll<count = 4 : i32, runtimeDisable = true>
#llvm.loop_unroll_and_jam<count = 4 : i32>
#llvm.loop_unswitch<partialDisable = true>
#llvm.loop_vectorize<disable = false, width = 4 : i32>
#llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = none, targetMem0 = none, \
targetMem1 = readwrite>
#llvm.mlir.workgroup_attribution<4 : i64, f32>
#llvm.poison
#llvm.undef
#llvm.vec_type_hint<hint = i32, is_signed = true>
#llvm.vscale_range<minRange = 1 : i32, maxRange = 2 : i32>
#llvm.zero
#nvvm.shape<m = 16, n = 8, k = 4>
#nvvm.target
#nvvm.target<O = 3, chip = "sm_90", flags = {fast}, link = ["a.bc"], verifyTarget = false>
#rocdl.target<O = 1, triple = "t", chip = "gfx90a", features = "+f", abi = "500", link = ["a.bc"]>
!spirv.array<4 x f32, stride=4>
!spirv.coopmatrix<8x16xf16, Subgroup, MatrixA>
!spirv.ptr<f32, Uniform>
!spirv.rtarray<f32>
!spirv.struct<()>
!spirv.struct<(f32 [0, NonWritable], i32 [4]), Block>
!spirv.struct<name, (f32 [NonReadable, NonWritable], i32)>
#spirv.coop_matrix_props_khr<m_size = 8, n_size = 8, k_size = 32, a_type = i8, b_type = i8, c_type = i32, \
result_type = i32, acc_sat = false, scope = <Subgroup>>
#spirv.entry_point_abi<>
#spirv.entry_point_abi<workgroup_size = [32, 1, 1], subgroup_size = 64>
#spirv.interface_var_abi<(0, 1)>
#spirv.interface_var_abi<(0, 1), StorageBuffer>
#spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>
#spirv.resource_limits<max_compute_workgroup_size = [8 : i32, 8 : i32, 8 : i32], subgroup_size = 64>
#spirv.target_env<#spirv.vce<v1.0, [], []>, #spirv.resource_limits<>>
#spirv.target_env<#spirv.vce<v1.0, [], []>, Intel, #spirv.resource_limits<>>
#spirv.target_env<#spirv.vce<v1.0, [], []>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<>>
#spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_8bit_storage]>
#ub.poison
!acc.data_bounds_ty
!acc.declare_token
#acc.declare<dataClause =  acc_copyin, implicit = true>
#acc.declare_action<preAlloc = @a, postDealloc = @b>
#acc.routine_info<[@a, @b]>
#acc.specialized_routine<@r, <worker>, "f">
#acc.var_name<"x">
!amx.tile<16x32xbf16>
!irdl.attribute
!irdl.region
#irdl<variadicity_array[ single,  optional]>
!pdl.attribute
!pdl.operation
!pdl.range<value>
!pdl.type
!pdl.value
!shape.shape
!shape.size
!shape.value_shape
!shape.witness
!shard.sharding
#shard<axisarray[[0, 1], []]>
!smt.array<[!smt.int -> !smt.bool]>
!smt.bool
!smt.bv<8>
!smt.func<(!smt.int) !smt.bool>
!smt.int
!smt.sort<"s">
#smt.bv<-1> : !smt.bv<8>
!tosa.mxint8
!tosa.shape<2>
#tosa.conv_quant<input_zp = 1, weight_zp = -2>
#tosa.matmul_quant<a_zp = 1, b_zp = 2>
#tosa.pad_quant<input_zp = 1>
#tosa.target_env<specification_version = "1.0", level = none, profiles = [pro_fp], extensions = [fft]>
#tosa.unary_quant<input_zp = 1, output_zp = 2>
!transform.affine_map
!transform.any_op
!transform.any_param
!transform.any_value
!transform.op<"a.b">
!transform.param<i64>
!transform.type
#transform.param_operand<index = 0 : i64>
!xegpu.mem_desc<16x16xf16>
!xegpu.nbarrier
!xegpu.tensor_desc<8x16xf32>
#xegpu.block_tdesc_attr<array_length = 2 : i64>
#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#xegpu.mem_layout<stride = [1, 16]>
#xegpu.range<[0 : i64, 4 : i64]>
#xegpu.scatter_tdesc_attr<chunk_size = 2 : i64>
#xegpu.slice<#xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>, dims = [0]>
#xevm.mma_shape<m = 8, n = 16, k = 16>
#xevm.mma_types<d = f32, a = f16, b = f16, c = f32>
#xevm.target<chip = "pvc">
!amdgpu.tdm_descriptor
!amdgpu.tdm_gather_base<i32, i16>
!amdgpu.tdm_base<i32>
#complex.number<:f32 1.000000e+00, 2.000000e+00> : complex<f32>
!nvgpu.mbarrier.token
!nvgpu.mbarrier.group<memorySpace = 3 : i64>
!nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>
!nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
!nvgpu.device.async.token
!nvgpu.tensormap.descriptor<tensor = memref<8xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
#nvvm.ld_st_matrix_shape<m = 8, n = 8>
""".strip().splitlines()
DECLARED = {
    key: declared
    for name in sorted(registry.OUR_DIALECTS)
    for key, declared in registry.find_dialect(name).declarations().items()
    if key[0] in "!#"
}
ENUMS = {key: declared for key, declared in DECLARED.items() if isinstance(declared, Enum)}


def holder(text):
    return gpuopt.parse(f"module attributes {{user.a =\n{text}}} {{}}")


def read(text):
    return holder(text).get_attr("user.a")


def test_every_class_has_an_example():
    names = {re.sub(r"^(.\w+)<", r"\1.", text).replace(" ", "<").replace("[", "<").partition("<")[0] for text in TEXTS}
    assert names == DECLARED.keys() - ENUMS.keys()


@pytest.mark.parametrize("text", TEXTS)
def test_round_trip(text):
    assert str(read(text)) == text
    printed = gpuopt.to_text(holder(text))  # with aliases
    assert gpuopt.to_text(gpuopt.parse(printed)) == printed


@pytest.mark.parametrize("key", ENUMS)
def test_each_case_of_an_enum_is_read_back(key):
    cases = [ENUMS[key].encode(case) for case in ENUMS[key].numbers]
    assert [read(str(case)) for case in cases] == cases


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("!llvm.ptr<0>", "!llvm.ptr"),
        ("!llvm.array<4x!llvm.ptr>", "!llvm.array<4 x ptr>"),
        ("!fir.char<1, 1>", "!fir.char<1>"),
        ("#gpu.mask<-1>", f"#gpu.mask<{2**64 - 1}>"),
        ('#gpu.object<#nvvm.target<>, fatbin = "">', '#gpu.object<#nvvm.target, "">'),
        ('#nvvm.target<chip = "sm_50", O = 1>', "#nvvm.target<O = 1>"),
        ("#llvm.constant_range<i8, 255, 1>", "#llvm.constant_range<i8, -1, 1>"),
        ("#llvm.loop_annotation<licm = #llvm.loop_licm<>>", "#llvm.loop_annotation<licm = <>>"),
        ('#llvm.di_composite_type<flags = "Vector | Bit0">', '#llvm.di_composite_type<flags = "Private|Vector">'),
        ("!spirv.struct<(f32 [NonReadable, NonWritable])>", "!spirv.struct<(f32 [NonWritable, NonReadable])>"),
        (
            '#gpu.kernel_table<[<"b", i1>, <"a", i1>]>',
            '#gpu.kernel_table<[#gpu.kernel_metadata<"a", i1>, #gpu.kernel_metadata<"b", i1>]>',
        ),
    ],
)
def test_other_spellings(text, printed):
    assert str(read(text)) == printed


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("#dlti.map<>", 7, "no DLTI entries provided"),
        ('#dlti.map<"a" = 1, "a" = 2>', 7, 'repeated DLTI key: "a"'),
        ('!gpu.mma_matrix<4x?xf16, "AOp">', 19, "expected static shape"),
        ('!gpu.mma_matrix<4xf16, "AOp">', 6, "MMAMatrixType must have exactly two dimensions"),
        ("#gpu.select_object<-1>", 19, "the object index must be positive"),
        ('#gpu.kernel_table<[<"a", i1>, <"a", i8>]>', 18, "expected all kernels to be uniquely named"),
        ("!llvm.array<2 x void>", 12, "invalid array element type: '!llvm.void'"),
        ("!llvm.func<void (void)>", 11, "invalid function argument type: '!llvm.void'"),
        ("#llvm.loop_peeled<count = 1, count = 2>", 38, "duplicate or unknown struct parameter name: count"),
        ("#nvvm.target<O = 4>", 13, "The optimization level must be a number between 0 and 3."),
        ("!spirv.ptr<f32, Nowhere>", 15, "unknown storage class: Nowhere"),
        ("!spirv.rtarray<f32, stride=0>", 28, "ArrayStride must be greater than zero"),
    ],
)
def test_refusals(text, column, message):
    with pytest.raises(CompileError) as caught:
        read(text)
    assert f":2:{column}: error: {message}\n" in f"{caught.value}\n"
