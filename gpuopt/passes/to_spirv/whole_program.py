"""Takes a program at any level, from `gpu.launch` down, to SPIR-V modules that are ready to be serialized."""

from __future__ import annotations

from gpuopt.dialects import builtin, func, gpu, spirv
from gpuopt.dialects.spirv.environment import Environment
from gpuopt.ir import Op
from gpuopt.ir.verify.verifier import verify
from gpuopt.passes.general.canonicalize import canonicalize
from gpuopt.passes.gpu.outlining import gpu_kernel_outlining
from gpuopt.passes.gpu.sinking import gpu_launch_sink_index_computations
from gpuopt.passes.to_llvm.affine import lower_affine
from gpuopt.passes.to_spirv import vulkan_only
from gpuopt.passes.to_spirv.abi import spirv_lower_abi_attrs
from gpuopt.passes.to_spirv.block_reductions import expand_reductions
from gpuopt.passes.to_spirv.calls import inline_for_vulkan
from gpuopt.passes.to_spirv.gpu import MODULE_PREFIX, RULES, lower_module
from gpuopt.passes.to_spirv.memory_model import use_vulkan_memory_model
from gpuopt.passes.to_spirv.shared_memory import split_shared_memory
from gpuopt.passes.to_spirv.types import SPIRVTypes
from gpuopt.passes.to_spirv.validity import check_validity
from gpuopt.passes.to_spirv.vce import needs_of, spirv_update_vce
from gpuopt.passes.to_spirv.views import see_through_views

# For a program that names no target: Vulkan 1.1 with its optional features. A binary declares only those that it uses.
_CAPABILITIES = """Shader Int8 Int16 Int64 Int64Atomics Float16 Float64 StorageBuffer8BitAccess StorageBuffer16BitAccess
    GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformClustered GroupNonUniformShuffle
    GroupNonUniformShuffleRelative AtomicFloat32AddEXT AtomicFloat64AddEXT"""
_EXTENSIONS = "SPV_KHR_8bit_storage", "SPV_EXT_shader_atomic_float_add", "SPV_KHR_non_semantic_info"
VULKAN = spirv.TargetEnv(spirv.VCE("v1.3", tuple(_CAPABILITIES.split()), _EXTENSIONS))
# The same for Vulkan 1.3, which matrices need.
VULKAN_WITH_MATRICES = spirv.TargetEnv(
    spirv.VCE(
        "v1.6",
        (*VULKAN.triple.capabilities, "CooperativeMatrixKHR", "VulkanMemoryModel"),
        (*_EXTENSIONS, "SPV_KHR_cooperative_matrix"),
    )
)

# A launch of a kernel for each block size that it has. None stands for a size that is no constant.
_Launches = dict[tuple[int | None, ...], Op]


def lower_to_spirv(root: Op) -> list[spirv.Module]:
    """Do in place whichever steps are still to be done. Returns all the SPIR-V modules that there then are."""
    if isinstance(root, builtin.Module) and root.find(gpu.Launch):
        gpu_launch_sink_index_computations(root)
        gpu_kernel_outlining(root)
    lowered = {module.sym_name for module in root.find(spirv.Module)}
    block_sizes = _block_sizes(root)
    for module in root.find(gpu.Module):
        if MODULE_PREFIX + module.sym_name not in lowered and _kernels(module):
            _lower(module, block_sizes)
    modules = root.find(spirv.Module)
    for each in modules:
        finish_module(each)
    return modules


def _joined(one: spirv.VCE, other: spirv.VCE) -> spirv.VCE:
    capabilities = dict.fromkeys((*one.capabilities, *other.capabilities))
    extensions = dict.fromkeys((*one.extensions, *other.extensions))
    return spirv.VCE(max(one.version, other.version), tuple(capabilities), tuple(extensions))


def finish_module(module: spirv.Module) -> None:
    """Complete what the module requires, even if it says so itself, and refuse it if it is not valid."""
    declared, target = module.vce_triple, spirv.given_target(module)
    if declared is None:
        if target is None:
            module.set_attr(spirv.TARGET_ENV, VULKAN)
        env = Environment(target or VULKAN)
        spirv_lower_abi_attrs(module)
        spirv_update_vce(module)
    else:
        env = Environment(spirv.TargetEnv(_joined(declared, (target or VULKAN).triple)))
        module.vce_triple = _joined(declared, needs_of(module, env))
    verify(module)
    check_validity(module, env)


def _kernels(module: gpu.Module) -> list[gpu.Func]:
    return [function for function in module.find(gpu.Func) if function.is_kernel]


def _block_sizes(root: Op) -> dict[Op | None, _Launches]:
    """Those with which each kernel is launched."""
    computed = [op for op in root.find(gpu.LaunchFunc) if any(size.const is None for size in op.block_size)]
    for host in filter(None, dict.fromkeys([op.enclosing(func.Func) for op in computed])):
        canonicalize(host)  # the passes that map loops leave their sizes to be folded
    found: dict[Op | None, _Launches] = {}
    for launch in root.find(gpu.LaunchFunc):
        found.setdefault(launch.find_kernel(), {}).setdefault(tuple([size.const for size in launch.block_size]), launch)
    return found


def _lower(module: gpu.Module, block_sizes: dict[Op | None, _Launches]) -> None:
    has_matrices = any(map(gpu.has_matrices, module.walk()))
    if (target := spirv.given_target(module)) is None:
        target = VULKAN_WITH_MATRICES if has_matrices else VULKAN
        module.set_attr(spirv.TARGET_ENV, target)
    is_opencl = "Kernel" in target.triple.capabilities
    lower_affine(module)
    if not is_opencl:
        inline_for_vulkan(module)
        for op in module.find(gpu.SubgroupReduce):
            op.uniform = False  # the instructions that assume it are OpenCL's
    see_through_views(module)
    lower_affine(module)
    for kernel in _kernels(module):
        given = kernel.get_attr(spirv.ENTRY_POINT_ABI)
        abi = given if isinstance(given, spirv.EntryPointABI) else spirv.EntryPointABI()
        launches = block_sizes.get(kernel, {})
        if not is_opencl:
            size = _workgroup_size(kernel, abi, launches)
            abi = abi.replace(workgroup_size=size)
            expand_reductions(kernel, size)
        kernel.set_attr(spirv.ENTRY_POINT_ABI, abi)
        _check_workgroup_size(kernel, abi, launches)
    use_64bit_index = is_opencl and "Int64" in target.triple.capabilities
    split_shared_memory(module, SPIRVTypes(Environment(target), use_64bit_index))
    lowered = lower_module(module, use_64bit_index, RULES if is_opencl else RULES + vulkan_only.rules)
    if has_matrices and not is_opencl:
        use_vulkan_memory_model(lowered)


def _workgroup_size(kernel: gpu.Func, abi: spirv.EntryPointABI, launched: _Launches) -> tuple[int, ...]:
    sizes = abi.workgroup_size or kernel.known_block_size or (next(iter(launched)) if len(launched) == 1 else ())
    known = tuple([size for size in sizes if size is not None and 0 < size < 2**31])
    if len(known) != 3:
        raise kernel.plain_error(
            f"Vulkan needs the workgroup size of '{kernel.sym_name}' when it is compiled; "
            f"launch it with one constant block size, or give it '{spirv.ENTRY_POINT_ABI}'"
        )
    return known


def _check_workgroup_size(kernel: gpu.Func, abi: spirv.EntryPointABI, launches: _Launches) -> None:
    """The binary holds the size, and a launch cannot change it."""
    fixed = abi.workgroup_size or ()
    claims = [(kernel.known_block_size or (), kernel), *launches.items()]
    for sizes, op in claims:
        if any(size not in (None, wanted) for size, wanted in zip(sizes, fixed, strict=False)):
            asked, has = (" x ".join(["?" if n is None else str(n) for n in each]) for each in (sizes, fixed))
            error = op.plain_error(f"the block size is {asked}, but '{kernel.sym_name}' is compiled for {has} threads")
            raise error.hint(kernel.loc, f"make the launches, 'known_block_size' and '{spirv.ENTRY_POINT_ABI}' agree")
