"""What a binary must declare beside a capability, for all that a module can list and not only those that ops need."""

from __future__ import annotations

import re

from gpuopt.dialects.spirv.features import CAPABILITY_NEEDS

# An extension, or several of which any will do, and the capabilities that come with it.
_BY_EXTENSION = """
    AMD_gpu_shader_half_float_fetch: Float16ImageAMD
    AMD_shader_fragment_mask: FragmentMaskAMD
    AMD_shader_image_load_store_lod: ImageReadWriteLodAMD
    AMD_texture_gather_bias_lod: ImageGatherBiasLodAMD
    ARM_graph: GraphARM
    ARM_tensors: TensorsARM StorageTensorArrayDynamicIndexingEXT StorageTensorArrayNonUniformIndexingEXT
    EXT_demote_to_helper_invocation: DemoteToHelperInvocation
    EXT_descriptor_indexing: ShaderNonUniform RuntimeDescriptorArray InputAttachmentArrayDynamicIndexing
        UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
        UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing
        StorageBufferArrayNonUniformIndexing StorageImageArrayNonUniformIndexing
        InputAttachmentArrayNonUniformIndexing UniformTexelBufferArrayNonUniformIndexing
        StorageTexelBufferArrayNonUniformIndexing
    EXT_fragment_fully_covered: FragmentFullyCoveredEXT
    EXT_fragment_invocation_density|NV_shading_rate: FragmentDensityEXT
    EXT_fragment_shader_interlock: FragmentShaderSampleInterlockEXT FragmentShaderShadingRateInterlockEXT
        FragmentShaderPixelInterlockEXT
    EXT_mesh_shader: MeshShadingEXT
    EXT_replicated_composites: ReplicatedCompositesEXT
    EXT_shader_atomic_float16_add: AtomicFloat16AddEXT
    EXT_shader_atomic_float_add: AtomicFloat32AddEXT AtomicFloat64AddEXT
    EXT_shader_atomic_float_min_max: AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT AtomicFloat16MinMaxEXT
    EXT_shader_image_int64: Int64ImageEXT
    EXT_shader_stencil_export: StencilExportEXT
    EXT_shader_viewport_index_layer|NV_viewport_array2: ShaderViewportIndexLayerEXT
    INTEL_arbitrary_precision_fixed_point: ArbitraryPrecisionFixedPointINTEL
    INTEL_arbitrary_precision_floating_point: ArbitraryPrecisionFloatingPointINTEL
    INTEL_arbitrary_precision_integers: ArbitraryPrecisionIntegersINTEL
    INTEL_bfloat16_conversion: Bfloat16ConversionINTEL
    INTEL_blocking_pipes: BlockingPipesALTERA
    INTEL_cache_controls: CacheControlsINTEL
    INTEL_debug_module: DebugInfoModuleINTEL
    INTEL_device_side_avc_motion_estimation: SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL
        SubgroupAvcMotionEstimationChromaINTEL
    INTEL_float_controls2: RoundToInfinityINTEL FloatingPointModeINTEL FunctionFloatControlINTEL
    INTEL_fp_fast_math_mode: FPFastMathModeINTEL
    INTEL_fpga_buffer_location: FPGABufferLocationINTEL
    INTEL_fpga_cluster_attributes: FPGAClusterAttributesINTEL
    INTEL_fpga_loop_controls: FPGALoopControlsINTEL
    INTEL_fpga_memory_accesses: FPGAMemoryAccessesINTEL
    INTEL_fpga_memory_attributes: FPGAMemoryAttributesINTEL
    INTEL_fpga_reg: FPGARegINTEL
    INTEL_function_pointers: FunctionPointersINTEL IndirectReferencesINTEL
    INTEL_inline_assembly: AsmINTEL
    INTEL_io_pipes: IOPipesINTEL
    INTEL_kernel_attributes: KernelAttributesINTEL FPGAKernelAttributesINTEL
    INTEL_long_constant_composite: LongConstantCompositeINTEL
    INTEL_loop_fuse: LoopFuseINTEL
    INTEL_media_block_io: SubgroupImageMediaBlockIOINTEL
    INTEL_memory_access_aliasing: MemoryAccessAliasingINTEL
    INTEL_optnone: OptNoneINTEL
    INTEL_shader_integer_functions2: IntegerFunctions2INTEL
    INTEL_split_barrier: SplitBarrierINTEL
    INTEL_subgroups: SubgroupShuffleINTEL SubgroupBufferBlockIOINTEL SubgroupImageBlockIOINTEL
    INTEL_tensor_float32_conversion: TensorFloat32RoundingINTEL
    INTEL_unstructured_loop_controls: UnstructuredLoopControlsINTEL
    INTEL_usm_storage_classes: USMStorageClassesINTEL
    INTEL_variable_length_array: VariableLengthArrayINTEL
    INTEL_vector_compute: VectorAnyINTEL
    KHR_16bit_storage: StorageBuffer16BitAccess StorageUniform16 StoragePushConstant16 StorageInputOutput16
    KHR_8bit_storage: StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
    KHR_bfloat16: BFloat16TypeKHR BFloat16DotProductKHR BFloat16CooperativeMatrixKHR
    KHR_cooperative_matrix: CooperativeMatrixKHR
    KHR_device_group: DeviceGroup
    KHR_expect_assume: ExpectAssumeKHR
    KHR_float_controls: DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
    KHR_fragment_shader_barycentric|NV_fragment_shader_barycentric: FragmentBarycentricKHR
    KHR_fragment_shading_rate: FragmentShadingRateKHR
    KHR_multiview: MultiView
    KHR_physical_storage_buffer|EXT_physical_storage_buffer: PhysicalStorageBufferAddresses
    KHR_post_depth_coverage: SampleMaskPostDepthCoverage
    KHR_ray_cull_mask: RayCullMaskKHR
    KHR_ray_query: RayQueryProvisionalKHR RayQueryKHR
    KHR_ray_query|KHR_ray_tracing: RayTraversalPrimitiveCullingKHR
    KHR_ray_tracing: RayTracingKHR RayTracingProvisionalKHR
    KHR_shader_atomic_counter_ops: AtomicStorageOps
    KHR_shader_ballot: SubgroupBallotKHR
    KHR_shader_clock: ShaderClockKHR
    KHR_shader_draw_parameters: DrawParameters
    KHR_subgroup_vote: SubgroupVoteKHR
    KHR_variable_pointers: VariablePointersStorageBuffer VariablePointers
    KHR_vulkan_memory_model: VulkanMemoryModelDeviceScope
    KHR_workgroup_memory_explicit_layout: WorkgroupMemoryExplicitLayoutKHR
        WorkgroupMemoryExplicitLayout8BitAccessKHR WorkgroupMemoryExplicitLayout16BitAccessKHR
    NVX_multiview_per_view_attributes: PerViewAttributesNV
    NV_bindless_texture: BindlessTextureNV
    NV_compute_shader_derivatives: ComputeDerivativeGroupQuadsNV ComputeDerivativeGroupLinearNV
    NV_geometry_shader_passthrough: GeometryShaderPassthroughNV
    NV_ray_tracing: RayTracingNV
    NV_ray_tracing_motion_blur: RayTracingMotionBlurNV
    NV_sample_mask_override_coverage: SampleMaskOverrideCoverageNV
    NV_shader_image_footprint: ImageFootprintNV
    NV_shader_sm_builtins: ShaderSMBuiltinsNV
    NV_shader_subgroup_partitioned: GroupNonUniformPartitionedNV
    NV_stereo_view_rendering: ShaderStereoViewNV
    NV_viewport_array2: ShaderViewportMaskNV
"""
EXTENSIONS_OF = {
    capability: ["SPV_" + name for name in names.split("|")]
    for names, capabilities in re.findall(r"(\S+):([^:]*)\n", _BY_EXTENSION)
    for capability in capabilities.split()
}

# The version or the extension that a capability or an extension needs, whatever else is declared.
NEEDS = CAPABILITY_NEEDS | {
    "NamedBarrier": "v1.1",
    "PipeStorage": "v1.1",
    "ShaderLayer": "v1.5",
    "ShaderViewportIndex": "v1.5",
    "UniformDecoration": "v1.6",
    "SPV_EXT_mesh_shader": "v1.4",
    "SPV_KHR_workgroup_memory_explicit_layout": "v1.4",
}
