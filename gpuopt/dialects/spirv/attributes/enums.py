"""The enumerants of the SPIR-V specification, with their numbers and what each needs.

*Needs* are written as words: a least version (`v1.3`), a last one (`<v1.3`), and extensions or
capabilities, where `A|B` asks for either.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gpuopt.ir import AttributeParser, Enum, Flags
from gpuopt.ir.declare.enums import numbered
from gpuopt.ir.declare.parameters import KEYWORD, ParameterKind

# For each enum, the needs of those of its cases that have any.
NEEDS: dict[Enum, dict[str, str]] = {}


def _enum(mnemonic: str, title: str, cases: str, needs: Mapping[str, str] | None = None, flags: bool = False) -> Enum:
    """`needs` gives, for some needs, the cases that have them."""
    numbers, name, words = numbered(cases), f"spirv.{mnemonic}", f"valid SPIR-V {title}"
    title = f"::mlir::spirv::{title}"
    if flags:
        enum: Enum = Flags(numbers, separator="|", name=name, words=words, title=title)
    else:
        enum = Enum(numbers, name=name, words=words, title=title)
    NEEDS[enum] = {case: need for need, group in (needs or {}).items() for case in group.split()}
    return enum


def enumerant(known: Collection[str], unknown: str) -> ParameterKind:
    """A bare keyword. `unknown` begins the error for any other."""

    def read(p: AttributeParser) -> str:
        if p.at_keyword() and p.token not in known:
            raise p.error(f"{unknown}: {p.token}")
        return p.keyword()

    return ParameterKind(read, str, KEYWORD.starts)


VERSION = _enum("version", "Version", "v1.0 v1.1 v1.2 v1.3 v1.4 v1.5 v1.6")
CLIENT_API = _enum("client_api", "ClientAPI", "Metal OpenCL Vulkan WebGPU Unknown")
VENDOR = _enum("vendor", "Vendor", "AMD Apple ARM Broadcom Imagination Intel NVIDIA Qualcomm SwiftShader Unknown")
DEVICE_TYPE = _enum("device_type", "DeviceType", "CPU DiscreteGPU IntegratedGPU Other Unknown")

_PHYSICAL_BUFFERS = "SPV_EXT_physical_storage_buffer|SPV_KHR_physical_storage_buffer PhysicalStorageBufferAddresses"
_VULKAN_MODEL = "v1.5 VulkanMemoryModel"

ADDRESSING_MODEL = _enum(
    "addressing_model",
    "AddressingModel",
    "Logical Physical32 Physical64 PhysicalStorageBuffer64=5348",
    {"Addresses": "Physical32 Physical64", _PHYSICAL_BUFFERS: "PhysicalStorageBuffer64"},
)
MEMORY_MODEL = _enum(
    "memory_model",
    "MemoryModel",
    "Simple GLSL450 OpenCL Vulkan",
    {"Shader": "Simple GLSL450", "Kernel": "OpenCL", "SPV_KHR_vulkan_memory_model VulkanMemoryModel": "Vulkan"},
)
EXECUTION_MODEL = _enum(
    "execution_model",
    "ExecutionModel",
    "Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel",
    {
        "Shader": "Vertex Fragment GLCompute",
        "Tessellation": "TessellationControl TessellationEvaluation",
        "Geometry": "Geometry",
        "Kernel": "Kernel",
    },
)
FLOAT_CONTROLS = "DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve", "RoundingModeRTE", "RoundingModeRTZ"
EXECUTION_MODE = _enum(
    "execution_mode",
    "ExecutionMode",
    """OriginUpperLeft=7 OriginLowerLeft LocalSize=17 LocalSizeHint VecTypeHint=30 ContractionOff Initializer=33
    Finalizer SubgroupSize SubgroupsPerWorkgroup SubgroupsPerWorkgroupId LocalSizeId LocalSizeHintId
    DenormPreserve=4459 DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
    SharedLocalMemorySizeINTEL=5618 NamedBarrierCountINTEL=6417""",
    {
        "Shader": "OriginUpperLeft OriginLowerLeft",
        "Kernel": "LocalSizeHint VecTypeHint ContractionOff",
        "v1.1 Kernel": "Initializer Finalizer",
        "v1.1 SubgroupDispatch": "SubgroupSize SubgroupsPerWorkgroup",
        "v1.2 SubgroupDispatch": "SubgroupsPerWorkgroupId",
        "v1.2": "LocalSizeId",
        "v1.2 Kernel": "LocalSizeHintId",
        "VectorComputeINTEL": "SharedLocalMemorySizeINTEL NamedBarrierCountINTEL",
        **{f"SPV_KHR_float_controls {mode}": mode for mode in FLOAT_CONTROLS},
    },
)
STORAGE_CLASS = _enum(
    "storage_class",
    "StorageClass",
    """UniformConstant Input Uniform Output Workgroup CrossWorkgroup Private Function Generic PushConstant
    AtomicCounter Image StorageBuffer PhysicalStorageBuffer=5349 CodeSectionINTEL=5605 DeviceOnlyINTEL=5936
    HostOnlyINTEL""",
    {
        "Shader": "Uniform Output PushConstant",
        "Shader|VectorComputeINTEL": "Private",
        "GenericPointer": "Generic",
        "AtomicStorage": "AtomicCounter",
        "SPV_KHR_storage_buffer_storage_class|SPV_KHR_variable_pointers Shader": "StorageBuffer",
        _PHYSICAL_BUFFERS: "PhysicalStorageBuffer",
        "SPV_INTEL_function_pointers FunctionPointersINTEL": "CodeSectionINTEL",
        "SPV_INTEL_usm_storage_classes USMStorageClassesINTEL": "DeviceOnlyINTEL HostOnlyINTEL",
    },
)
SCOPE = _enum(
    "scope", "Scope", "CrossDevice Device Workgroup Subgroup Invocation QueueFamily", {_VULKAN_MODEL: "QueueFamily"}
)
GROUP_OPERATION = _enum(
    "group_operation",
    "GroupOperation",
    "Reduce InclusiveScan ExclusiveScan ClusteredReduce",
    {
        "GroupNonUniformArithmetic|GroupNonUniformBallot|Kernel": "Reduce InclusiveScan ExclusiveScan",
        "v1.3 GroupNonUniformClustered": "ClusteredReduce",
    },
)
MEMORY_SEMANTICS = _enum(
    "memory_semantics",
    "MemorySemantics",
    """None Acquire=0x2 Release=0x4 AcquireRelease=0x8 SequentiallyConsistent=0x10 UniformMemory=0x40
    SubgroupMemory=0x80 WorkgroupMemory=0x100 CrossWorkgroupMemory=0x200 AtomicCounterMemory=0x400 ImageMemory=0x800
    OutputMemory=0x1000 MakeAvailable=0x2000 MakeVisible=0x4000 Volatile=0x8000""",
    {
        "Shader": "UniformMemory",
        "AtomicStorage": "AtomicCounterMemory",
        _VULKAN_MODEL: "OutputMemory MakeAvailable MakeVisible",
        "SPV_KHR_vulkan_memory_model VulkanMemoryModel": "Volatile",
    },
    flags=True,
)
MEMORY_ACCESS = _enum(
    "memory_access",
    "MemoryAccess",
    "None Volatile Aligned Nontemporal=4 MakePointerAvailable=8 MakePointerVisible=16 NonPrivatePointer=32",
    {_VULKAN_MODEL: "MakePointerAvailable MakePointerVisible NonPrivatePointer"},
    flags=True,
)
MATRIX_USE = _enum("coop_matrix_use_khr", "CooperativeMatrixUseKHR", "MatrixA MatrixB MatrixAcc")
MATRIX_LAYOUT = _enum("coop_matrix_layout_khr", "CooperativeMatrixLayoutKHR", "RowMajor ColumnMajor")
MATRIX_OPERANDS = _enum(
    "cooperative_matrix_operands_khr",
    "CooperativeMatrixOperandsKHR",
    "None ASigned BSigned CSigned=4 ResultSigned=8 AccSat=16",
    flags=True,
)
PACKED_FORMAT = _enum(
    "packed_vector_format",
    "PackedVectorFormat",
    "PackedVectorFormat4x8Bit",
    {"v1.6 SPV_KHR_integer_dot_product": "PackedVectorFormat4x8Bit"},
)
FUNCTION_CONTROL = _enum("function_control", "FunctionControl", "None Inline DontInline Pure=4 Const=8", flags=True)
SELECTION_CONTROL = _enum("selection_control", "SelectionControl", "None Flatten DontFlatten", flags=True)
LOOP_CONTROL = _enum(
    "loop_control",
    "LoopControl",
    "None Unroll DontUnroll DependencyInfinite=4",
    {"v1.1": "DependencyInfinite"},
    flags=True,
)
FAST_MATH_MODE = _enum("fastmath_mode", "FPFastMathMode", "None NotNaN NotInf NSZ=4 AllowRecip=8 Fast=16", flags=True)
ROUNDING_MODE = _enum("fp_rounding_mode", "FPRoundingMode", "RTE RTZ RTP RTN")
LINKAGE_TYPE = _enum("linkage_type", "LinkageType", "Export Import LinkOnceODR")
BUILT_IN = _enum(
    "built_in",
    "BuiltIn",
    """NumWorkgroups=24 WorkgroupSize WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex WorkDim
    GlobalSize EnqueuedWorkgroupSize GlobalOffset GlobalLinearId SubgroupSize=36 SubgroupMaxSize NumSubgroups
    NumEnqueuedSubgroups SubgroupId SubgroupLocalInvocationId SubgroupEqMask=4416 SubgroupGeMask SubgroupGtMask
    SubgroupLeMask SubgroupLtMask DeviceIndex=4438""",
)
SUBGROUP_BUILT_INS = "SubgroupSize", "SubgroupId", "NumSubgroups", "SubgroupLocalInvocationId"
DECORATION = _enum(
    "decoration",
    "Decoration",
    """RelaxedPrecision SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride GLSLShared GLSLPacked
    CPacked BuiltIn NoPerspective=13 Flat Patch Centroid Sample Invariant Restrict Aliased Volatile Constant Coherent
    NonWritable NonReadable Uniform UniformId SaturatedConversion Stream Location Component Index Binding
    DescriptorSet Offset FuncParamAttr=38 FPRoundingMode FPFastMathMode LinkageAttributes NoContraction Alignment=44
    MaxByteOffset NoSignedWrap=4469 NoUnsignedWrap NonUniform=5300 RestrictPointer=5355 AliasedPointer
    VectorComputeVariableINTEL=5624 VectorComputeFunctionINTEL=5626 StackCallINTEL""",
)
