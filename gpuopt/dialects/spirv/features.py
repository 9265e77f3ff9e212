"""SPIR-V's extensions and capabilities, and how they depend on each other and on the version.

Target environments list what a device offers, graphics included, so all the names are known here.
Dependencies are given only where a compute kernel can meet them.
"""

from __future__ import annotations

from gpuopt.ir.declare.enums import numbered

_EXTENSIONS_BY_VENDOR = {
    "KHR": """16bit_storage 8bit_storage bfloat16 bit_instructions cooperative_matrix device_group expect_assume
        float_controls fragment_shader_barycentric fragment_shading_rate integer_dot_product linkonce_odr multiview
        no_integer_wrap_decoration non_semantic_info physical_storage_buffer post_depth_coverage ray_cull_mask
        ray_query ray_tracing shader_atomic_counter_ops shader_ballot shader_clock shader_draw_parameters
        storage_buffer_storage_class subgroup_rotate subgroup_uniform_control_flow subgroup_vote terminate_invocation
        uniform_group_instructions variable_pointers vulkan_memory_model workgroup_memory_explicit_layout""",
    "EXT": """demote_to_helper_invocation descriptor_indexing fragment_fully_covered fragment_invocation_density
        fragment_shader_interlock mesh_shader physical_storage_buffer replicated_composites shader_atomic_float16_add
        shader_atomic_float_add shader_atomic_float_min_max shader_image_int64 shader_stencil_export
        shader_viewport_index_layer""",
    "ALTERA": "blocking_pipes",
    "AMD": """gpu_shader_half_float_fetch shader_ballot shader_early_and_late_fragment_tests
        shader_explicit_vertex_parameter shader_fragment_mask shader_image_load_store_lod texture_gather_bias_lod""",
    "ARM": "graph tensors",
    "GOOGLE": "decorate_string hlsl_functionality1 user_type",
    "INTEL": """arbitrary_precision_fixed_point arbitrary_precision_floating_point arbitrary_precision_integers
        bfloat16_conversion cache_controls debug_module device_side_avc_motion_estimation float_controls2
        fp_fast_math_mode fpga_buffer_location fpga_cluster_attributes fpga_loop_controls fpga_memory_accesses
        fpga_memory_attributes fpga_reg function_pointers inline_assembly io_pipes kernel_attributes
        long_constant_composite loop_fuse media_block_io memory_access_aliasing optnone shader_integer_functions2
        split_barrier subgroups tensor_float32_conversion unstructured_loop_controls usm_storage_classes
        variable_length_array vector_compute""",
    "NV": """bindless_texture compute_shader_derivatives cooperative_matrix fragment_shader_barycentric
        geometry_shader_passthrough ray_tracing ray_tracing_motion_blur sample_mask_override_coverage
        shader_image_footprint shader_sm_builtins shader_subgroup_partitioned shading_rate stereo_view_rendering
        viewport_array2""",
    "NVX": "multiview_per_view_attributes",
}
EXTENSIONS = frozenset(
    [f"SPV_{vendor}_{name}" for vendor, names in _EXTENSIONS_BY_VENDOR.items() for name in names.split()]
)

# The extensions that each version took into the core.
IN_CORE_SINCE = {
    "v1.3": """SPV_KHR_16bit_storage SPV_KHR_device_group SPV_KHR_multiview SPV_KHR_shader_draw_parameters
        SPV_KHR_storage_buffer_storage_class SPV_KHR_variable_pointers""",
    "v1.4": """SPV_KHR_float_controls SPV_KHR_no_integer_wrap_decoration SPV_GOOGLE_decorate_string
        SPV_GOOGLE_hlsl_functionality1""",
    "v1.5": """SPV_KHR_8bit_storage SPV_KHR_physical_storage_buffer SPV_KHR_vulkan_memory_model
        SPV_EXT_descriptor_indexing SPV_EXT_physical_storage_buffer SPV_EXT_shader_viewport_index_layer""",
    "v1.6": """SPV_KHR_integer_dot_product SPV_KHR_non_semantic_info SPV_KHR_terminate_invocation
        SPV_EXT_demote_to_helper_invocation""",
}

CAPABILITIES = numbered("""
    Matrix Shader Geometry Tessellation Addresses Linkage Kernel Vector16 Float16Buffer Float16 Float64 Int64
    Int64Atomics ImageBasic ImageReadWrite ImageMipmap Pipes=17 Groups DeviceEnqueue LiteralSampler AtomicStorage Int16
    TessellationPointSize GeometryPointSize ImageGatherExtended StorageImageMultisample=27
    UniformBufferArrayDynamicIndexing SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing
    StorageImageArrayDynamicIndexing ClipDistance CullDistance ImageCubeArray SampleRateShading ImageRect SampledRect
    GenericPointer Int8 InputAttachment SparseResidency MinLod Sampled1D Image1D SampledCubeArray SampledBuffer
    ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery DerivativeControl InterpolationFunction
    TransformFeedback GeometryStreams StorageImageReadWithoutFormat StorageImageWriteWithoutFormat MultiViewport
    SubgroupDispatch NamedBarrier PipeStorage GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic
    GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformClustered
    GroupNonUniformQuad ShaderLayer ShaderViewportIndex UniformDecoration

    TensorsARM=4174 StorageTensorArrayDynamicIndexingEXT StorageTensorArrayNonUniformIndexingEXT GraphARM=4191
    FragmentShadingRateKHR=4422 SubgroupBallotKHR DrawParameters=4427 WorkgroupMemoryExplicitLayoutKHR
    WorkgroupMemoryExplicitLayout8BitAccessKHR WorkgroupMemoryExplicitLayout16BitAccessKHR SubgroupVoteKHR
    StorageBuffer16BitAccess=4433 StorageUniform16 StoragePushConstant16 StorageInputOutput16 DeviceGroup
    MultiView=4439 VariablePointersStorageBuffer=4441 VariablePointers AtomicStorageOps=4445
    SampleMaskPostDepthCoverage=4447 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
    DenormPreserve=4464 DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
    RayQueryProvisionalKHR=4471 RayQueryKHR RayTraversalPrimitiveCullingKHR=4478 RayTracingKHR

    Float16ImageAMD=5008 ImageGatherBiasLodAMD FragmentMaskAMD StencilExportEXT=5013 ImageReadWriteLodAMD=5015
    Int64ImageEXT ShaderClockKHR=5055 BFloat16TypeKHR=5116 BFloat16DotProductKHR BFloat16CooperativeMatrixKHR
    SampleMaskOverrideCoverageNV=5249 GeometryShaderPassthroughNV=5251 ShaderViewportIndexLayerEXT=5254
    ShaderViewportMaskNV ShaderStereoViewNV=5259 PerViewAttributesNV FragmentFullyCoveredEXT=5265
    ImageFootprintNV=5282 MeshShadingEXT FragmentBarycentricKHR ComputeDerivativeGroupQuadsNV=5288
    FragmentDensityEXT=5291 GroupNonUniformPartitionedNV=5297 ShaderNonUniform=5301 RuntimeDescriptorArray
    InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
    UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
    StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing
    UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing RayTracingNV=5340
    RayTracingMotionBlurNV VulkanMemoryModel=5345 VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses
    ComputeDerivativeGroupLinearNV=5350 RayTracingProvisionalKHR=5353 FragmentShaderSampleInterlockEXT=5363
    FragmentShaderShadingRateInterlockEXT=5372 ShaderSMBuiltinsNV FragmentShaderPixelInterlockEXT=5378
    DemoteToHelperInvocation BindlessTextureNV=5390

    SubgroupShuffleINTEL=5568 SubgroupBufferBlockIOINTEL SubgroupImageBlockIOINTEL SubgroupImageMediaBlockIOINTEL=5579
    RoundToInfinityINTEL=5582 FloatingPointModeINTEL IntegerFunctions2INTEL FunctionPointersINTEL=5603
    IndirectReferencesINTEL AsmINTEL=5606 AtomicFloat32MinMaxEXT=5612 AtomicFloat64MinMaxEXT
    AtomicFloat16MinMaxEXT=5616 VectorComputeINTEL VectorAnyINTEL=5619 ExpectAssumeKHR=5629
    SubgroupAvcMotionEstimationINTEL=5696 SubgroupAvcMotionEstimationIntraINTEL SubgroupAvcMotionEstimationChromaINTEL
    VariableLengthArrayINTEL=5817 FunctionFloatControlINTEL=5821 FPGAMemoryAttributesINTEL=5824
    FPFastMathModeINTEL=5837 ArbitraryPrecisionIntegersINTEL=5844 ArbitraryPrecisionFloatingPointINTEL
    UnstructuredLoopControlsINTEL=5886 FPGALoopControlsINTEL=5888 KernelAttributesINTEL=5892
    FPGAKernelAttributesINTEL=5897 FPGAMemoryAccessesINTEL FPGAClusterAttributesINTEL=5904 LoopFuseINTEL=5906
    MemoryAccessAliasingINTEL=5910 FPGABufferLocationINTEL=5920 ArbitraryPrecisionFixedPointINTEL=5922
    USMStorageClassesINTEL=5935 IOPipesINTEL=5943 BlockingPipesALTERA=5945 FPGARegINTEL=5948

    DotProductInputAll=6016 DotProductInput4x8Bit DotProductInput4x8BitPacked DotProduct RayCullMaskKHR
    CooperativeMatrixKHR=6022 ReplicatedCompositesEXT=6024 BitInstructions GroupNonUniformRotateKHR
    AtomicFloat32AddEXT=6033 AtomicFloat64AddEXT LongConstantCompositeINTEL=6089 OptNoneINTEL=6094 AtomicFloat16AddEXT
    DebugInfoModuleINTEL=6114 Bfloat16ConversionINTEL SplitBarrierINTEL=6141 GroupUniformArithmeticKHR=6400
    TensorFloat32RoundingINTEL=6425 CacheControlsINTEL=6441
""")

# A capability, and those that bring it with them.
_IMPLIED_BY = {
    "Matrix": "Shader",
    "Shader": """Geometry Tessellation AtomicStorage UniformBufferArrayDynamicIndexing
        StorageBufferArrayDynamicIndexing VariablePointersStorageBuffer PhysicalStorageBufferAddresses
        WorkgroupMemoryExplicitLayoutKHR ShaderNonUniform RuntimeDescriptorArray ShaderClockKHR""",
    "Kernel": "Vector16 Float16Buffer ImageBasic Pipes DeviceEnqueue LiteralSampler NamedBarrier FPFastMathModeINTEL",
    "Addresses": "GenericPointer",
    "DeviceEnqueue": "SubgroupDispatch",
    "Int8": "DotProductInput4x8Bit TensorsARM",
    "Int64": "Int64Atomics",
    "GroupNonUniform": """GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
        GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad GroupNonUniformRotateKHR""",
    "StorageBuffer8BitAccess": "UniformAndStorageBuffer8BitAccess",
    "StorageBuffer16BitAccess": "StorageUniform16",
    "VariablePointersStorageBuffer": "VariablePointers",
    "BFloat16TypeKHR": "BFloat16DotProductKHR BFloat16CooperativeMatrixKHR",
    "VectorAnyINTEL": "VectorComputeINTEL",
}
IMPLIES = {capability: implied for implied, group in _IMPLIED_BY.items() for capability in group.split()}

# What a binary that declares a capability must also have.
CAPABILITY_NEEDS = {
    "GroupNonUniform": "v1.3",
    **{name: "v1.3" for name, implied in IMPLIES.items() if implied == "GroupNonUniform"},
    "GroupNonUniformRotateKHR": "SPV_KHR_subgroup_rotate",
    "GroupUniformArithmeticKHR": "SPV_KHR_uniform_group_instructions",
    "SubgroupDispatch": "v1.1",
    "VulkanMemoryModel": "v1.5",
    **{name: "v1.6" for name in CAPABILITIES if name.startswith(("DotProduct", "CooperativeMatrix"))},
    "BitInstructions": "SPV_KHR_bit_instructions",
    "VectorComputeINTEL": "SPV_INTEL_vector_compute",
}


def with_implied(capabilities: tuple[str, ...]) -> tuple[str, ...]:
    """The capabilities, and after them all that they imply."""
    found = dict.fromkeys(capabilities)
    for capability in capabilities:
        while capability in IMPLIES:
            capability = IMPLIES[capability]
            found[capability] = None
    return tuple(found)
