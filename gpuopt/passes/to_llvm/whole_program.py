"""The pass that takes a GPU program all the way to the LLVM dialect."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from gpuopt.dialects import builtin, gpu, llvm
from gpuopt.dialects.nvvm.inline import HasPtxForm
from gpuopt.ir import TERMINATOR, CompileError, Diagnostic, Op, Rewriter, TensorType, report
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.operation import AnyOp
from gpuopt.passes.gpu.outlining import gpu_kernel_outlining
from gpuopt.passes.manager import run_stage
from gpuopt.passes.to_llvm.contributions import STANDARD_DIALECTS
from gpuopt.passes.to_llvm.host import lower_host
from gpuopt.passes.to_llvm.leftovers import NotLowered, first_of_each_kind, has_dialect, is_final, kinds_in
from gpuopt.passes.to_llvm.to_branches import lower_to_branches
from gpuopt.passes.to_llvm.types import Extension
from gpuopt.rewrite.casts import reconcile_casts
from gpuopt.rewrite.greedy import apply_greedily

# Versions of NVIDIA's chips. From Ampere on they have `mma.sync` of 16 rows, and `redux.sync`.
_ANY_CHIP, _AMPERE = 0, 80


def convert_gpu_to_llvm(
    root: builtin.Module,
    *,
    target: Literal["nvvm", "rocdl", "spv"] = "nvvm",
    chipset: str = "",
    runtime: Literal["HIP", "OpenCL"] = "HIP",
    index_bitwidth: int = 0,
    use_bare_ptr_memref_call_conv: bool = False,
    host: bool = True,
) -> None:
    """Outline the kernels, and lower both them and the host code to the LLVM dialect.

        gpu.launch blocks(...) in (...) threads(%tx, ...) in (...) { ... }
        // becomes
        gpu.launch_func @main_kernel::@main_kernel blocks in (...) threads in (...) : i64 args(...)
        gpu.module @main_kernel { llvm.func @main_kernel(...) attributes {gpu.kernel, nvvm.kernel} { ... } }

    It does what `gpu-kernel-outlining, convert-vector-to-scf, expand-strided-metadata, lower-affine,
    convert-scf-to-cf, gpu.module(convert-gpu-to-nvvm), gpu-to-llvm, reconcile-unrealized-casts` does, and
    then lowers what that leaves: nvgpu, amdgpu, and linalg on buffers too. A hint names each kind of op that is left
    all the same. For NVIDIA's GPUs from sm_80 on, a `vector.contract` of `f16` that all lanes of a warp would compute
    alike goes on tensor cores.

    target: the platform: NVIDIA's, AMD's, or OpenCL by way of SPIR-V.
    chipset: the GPU. For rocdl, such as gfx90a; for nvvm, sm_80 and later reduce with `redux.sync`.
    runtime: for rocdl, the one that will run the code, which decides how `gpu.printf` prints.
    index-bitwidth: the width of `index` in kernels; 0 takes it from the data layout.
    use-bare-ptr-memref-call-conv: pass each memref, whose shape must be static, to a kernel as one pointer.
    host: lower the host code too.
    """
    kinds = kinds_in(root)
    bare = use_bare_ptr_memref_call_conv
    names = {kind.name for kind in kinds}  # some are of dialects that need not be imported
    version = _sm_version(chipset, root) if target == "nvvm" else None
    may_have_tensor_cores = version is not None and (version == _ANY_CHIP or version >= _AMPERE)
    may_share = may_have_tensor_cores and "vector.contract" in names
    has_nvgpu = may_share or (target == "nvvm" and has_dialect(kinds, "nvgpu"))
    on_device, on_host = _nvgpu_extensions() if has_nvgpu else (None, None)
    lower_device, subgroup_size = _device_lowering(root, target, chipset, runtime, index_bitwidth, bare, on_device)
    if gpu.LaunchFunc in kinds:
        for launch in root.find(gpu.LaunchFunc):
            launch.require_matching_kernel()
    run_stage("gpu-kernel-outlining", [root], gpu_kernel_outlining)
    modules = list(_gpu_modules(root))
    scopes: list[Op] = [root] if host else [*modules]
    if has_dialect(kinds, "linalg"):
        _refuse_tensors(scopes)
    if may_share:
        from gpuopt.passes.tensor_cores.whole_warps import share_products

        run_stage("convert-vector-to-gpu", modules, share_products)
    if "gpu.warp_execute_on_lane_0" in names:
        from gpuopt.passes.to_llvm.device.single_lane import expand_single_lane_regions

        for module in modules:
            expand_single_lane_regions(module, subgroup_size)

    def lower_all() -> list[Op]:
        """Returns the ops that are left."""
        for scope in scopes:
            lower_to_branches(scope)
        run_stage(f"convert-gpu-to-{'llvm-spv' if target == 'spv' else target}", modules, lower_device)
        if (on_device or has_dialect(kinds, "nvvm")) and any(module.find(HasPtxForm) for module in modules):
            from gpuopt.passes.tensor_cores.nvvm_to_llvm import convert_nvvm_to_llvm

            run_stage("convert-nvvm-to-llvm", modules, convert_nvvm_to_llvm)
        if host:
            lower = partial(lower_host, index_bitwidth=index_bitwidth, bare_pointers=bare, extension=on_host)
            run_stage("gpu-to-llvm", [root], lower)
        left: list[Op] = []
        run_stage("reconcile-unrealized-casts", scopes, lambda scope: left.extend(_finish(scope)))
        return left

    # Whether an op is left, and so deserves its hint, is known only at the end.
    held: list[Diagnostic] = []
    left: list[Op] = []
    try:
        with handling_diagnostics(held.append):
            left = lower_all()
            if left and _expand(scopes, left):
                left = lower_all()
            if any(op.dialect == "vector" for op in left):
                _break_vectors_down(scopes)
                left = lower_all()
    finally:
        _report(held, left)


def _gpu_modules(table: Op) -> Iterator[gpu.Module]:
    for op in table.regions[0].entry.ops:
        if isinstance(op, gpu.Module):
            yield op
        elif isinstance(op, builtin.Module):
            yield from _gpu_modules(op)


def _refuse_tensors(scopes: list[Op]) -> None:
    for op in [op for scope in scopes for op in scope.walk() if op.dialect == "linalg"]:
        if any(isinstance(type, TensorType) for type in op.result_types):
            raise op.error("is on tensors; run -convert-linalg-to-gpu first, or bufferize and lower it to loops")


def _sm_version(chipset: str, root: Op) -> int:
    version = chipset.removeprefix("sm_").rstrip("af")
    if chipset and not (chipset.startswith("sm_") and version.isdecimal() and len(version) < 5):
        cure = "; for AMD's GPUs, add target=rocdl" if chipset.startswith("gfx") else ""
        raise CompileError(f"'{chipset}' is no chipset of NVIDIA's, such as sm_80{cure}", root.loc)
    return int(version) if chipset else _ANY_CHIP


def _nvgpu_extensions() -> tuple[Extension, Extension]:
    from gpuopt.passes.tensor_cores.nvgpu_to_nvvm import NVGPU, NVGPU_ON_HOST

    return NVGPU, NVGPU_ON_HOST


def _device_lowering(
    root: Op,
    target: str,
    chipset: str,
    runtime: Literal["HIP", "OpenCL"],
    bitwidth: int,
    bare: bool,
    nvgpu: Extension | None,
) -> tuple[Callable[[Op], None], int]:
    """What lowers a `gpu.module`, and the size of a subgroup."""
    if target == "rocdl":
        from gpuopt.passes.to_llvm.device.amd_chips import read_chipset
        from gpuopt.passes.to_llvm.device.rocdl import lower_for_rocdl

        chip = read_chipset(chipset or "gfx900", root)
        size = chip.subgroup_size
        return lambda module: lower_for_rocdl(module, STANDARD_DIALECTS, bitwidth, bare, chip, runtime), size
    if target == "spv":
        from gpuopt.passes.to_llvm.device.spv import lower_all_for_spv

        return lambda module: lower_all_for_spv(module, bitwidth, bare), 32
    from gpuopt.passes.to_llvm.device.nvvm import lower_for_nvvm

    has_redux = _sm_version(chipset, root) >= _AMPERE
    return lambda module: lower_for_nvvm(module, STANDARD_DIALECTS, bitwidth, bare, has_redux, nvgpu), 32


def _finish(scope: Op) -> list[Op]:
    """Remove the casts that cancel out and what LLVM's tools stumble over, and return the ops that are left."""
    ops = scope.walk()
    kinds = set(map(type, ops))

    def those(*wanted: type[AnyOp]) -> list[AnyOp]:
        return [] if kinds.isdisjoint(wanted) else [op for op in ops if isinstance(op, wanted)]

    for cast in those(llvm.FPExt) + those(llvm.FPTrunc):
        cast.set_attr("fastmath", None)  # an attribute of the arith dialect, which mlir-runner does not load
    for switch in those(llvm.Switch):
        if not switch.case_destinations:  # mlir-translate crashes on it
            branch = llvm.Br(switch.default_destination, switch.default_operands)
            Rewriter(switch.loc).move_before(switch).replace(switch, branch)
    reconcile_casts(those(builtin.UnrealizedCast))
    return those(*[kind for kind in kinds if not is_final(kind)])


def _expand(scopes: list[Op], left: list[Op]) -> bool:
    from gpuopt.passes.to_llvm.expansions import expand_leftovers

    return any([expand_leftovers(scope, [op for op in left if scope.contains(op)]) for scope in scopes])


def _break_vectors_down(scopes: list[Op]) -> None:
    from gpuopt.passes.to_llvm.vector import breakdown_patterns
    from gpuopt.passes.to_llvm.vector.leftovers import leftover_patterns

    patterns = breakdown_patterns() + leftover_patterns
    run_stage("convert-vector-to-llvm", scopes, lambda scope: apply_greedily(scope, patterns))


def _report(diagnostics: list[Diagnostic], left: list[Op]) -> None:
    """Pass the diagnostics on, each once, but for hints about ops that were lowered after all."""
    names, explained = {op.name for op in left}, set()
    for diagnostic in {(each.loc, each.message): each for each in diagnostics}.values():
        if not isinstance(diagnostic, NotLowered):
            report(diagnostic)
        elif diagnostic.op_name in names:
            explained.add(diagnostic.op_name)
            report(diagnostic)
    for op in first_of_each_kind(left):
        if op.name not in explained and not op.traits & TERMINATOR:
            report(NotLowered(op, "gpuopt has no rule for it; lower it before this pass"))
