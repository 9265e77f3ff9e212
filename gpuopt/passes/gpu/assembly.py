"""From a program at any level to the assembly of its kernels, all in one text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gpuopt.dialects import builtin, gpu, llvm, nvvm, rocdl
from gpuopt.ir import Block, Op, Region, StringAttr, SymbolRef
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.ir.strings import to_bytes
from gpuopt.ir.symbols import FreshNames, rewrite_references, symbols_of
from gpuopt.ir.verify.verifier import verify
from gpuopt.passes.gpu.launch_loops import gpu_launch_parallel_loops
from gpuopt.passes.gpu.outlining import gpu_kernel_outlining
from gpuopt.passes.gpu.sinking import gpu_launch_sink_index_computations
from gpuopt.passes.to_llvm.debug_scopes import add_debug_scopes
from gpuopt.passes.to_llvm.whole_program import convert_gpu_to_llvm
from gpuopt.targets.binary import Backend, Settings, Target, chips, compile_module


class CodeOptions(NamedTuple):
    """How kernels are lowered and compiled."""

    opt_level: int | None = None  # None for the target's own
    index_bitwidth: int = 0  # 0 for that of the data layout
    bare_pointers: bool = False
    line_info: bool = False


DEFAULT_CODE = CodeOptions()


def emit_assembly(
    root: Op, is_nvidia: bool, chip: str | None, wanted: str | None, code: CodeOptions = DEFAULT_CODE
) -> str:
    """PTX or AMDGPU assembly for the device module `wanted`, or for all. This takes `root` apart."""
    assert isinstance(root, builtin.Module)
    kind = nvvm.TargetAttr if is_nvidia else rocdl.TargetAttr
    if chip is not None:
        chips.check_chip(chip, is_nvidia, root)
    if not any(isinstance(op, (gpu.Launch, gpu.Module, gpu.Binary)) for op in root.walk()):
        gpu_launch_parallel_loops(root)
    gpu_launch_sink_index_computations(root)
    gpu_kernel_outlining(root)
    chosen = device_modules(root, wanted)
    refuse_options(chosen, code)
    modules = [op for op in chosen if isinstance(op, gpu.Module)]
    if len(modules) < len(chosen):
        return _stored_assembly(chosen, kind, chip)

    attached = [target for module in modules for target in module.targets or () if isinstance(target, kind)]
    matching = [target for target in attached if chip in (None, target.chip)]
    default_chip = chips.DEFAULT_NVIDIA if is_nvidia else chips.DEFAULT_AMD
    target = matching[0] if matching else kind(chip=chip or default_chip)
    if code.opt_level is not None:
        target = target.replace(opt_level=code.opt_level)
    return assembly_of(modules, target, code)


def refuse_options(modules: Sequence[Op], code: CodeOptions) -> None:
    """Those that come too late for these device modules."""
    if code == DEFAULT_CODE:
        return
    for op in [op for module in modules for op in module.walk()]:
        if isinstance(op, gpu.Binary):
            raise op.error("is compiled already, so -g, -O, --index-bitwidth and --bare-pointers cannot apply to it")
        if isinstance(op, llvm.Func) and "gpu.kernel" in op.attrs and (code.index_bitwidth or code.bare_pointers):
            raise op.error("is lowered already, so --index-bitwidth and --bare-pointers cannot apply to it")


def assembly_of(modules: Sequence[gpu.Module], target: Target, code: CodeOptions = DEFAULT_CODE) -> str:
    """Move the modules out of their program, lower them, and compile them as one."""
    chips.checked_features(target, modules[0])
    holder = builtin.Module(Region(Block()))
    module_names = FreshNames(holder)  # modules of different scopes may have one name
    for module in modules:
        name = module_names.unique(module.sym_name)
        module.detach()
        holder.block.insert(module.set_attrs({"sym_name": StringAttr(name)}))
    platform: Literal["nvvm", "rocdl"] = "nvvm" if isinstance(target, nvvm.TargetAttr) else "rocdl"
    convert_gpu_to_llvm(
        holder,
        target=platform,
        chipset=target.chip,
        index_bitwidth=code.index_bitwidth,
        use_bare_ptr_memref_call_conv=code.bare_pointers,
        host=False,
    )
    names = FreshNames(modules[0])
    for module in modules[1:]:
        _merge(module, modules[0], names)
    if code.line_info:
        add_debug_scopes(modules[0], "DebugDirectivesOnly")  # with any other kind, ptxas would not optimize
    verify(modules[0])
    with Backend() as backend:
        return compile_module(modules[0], target, "assembly", Settings(), backend).decode()


def device_modules(root: Op, wanted: str | None) -> list[gpu.Module | gpu.Binary]:
    found = [op for op in root.walk() if isinstance(op, (gpu.Module, gpu.Binary))]
    chosen = [op for op in found if wanted in (None, op.sym_name)]
    if not found:
        raise root.plain_error(
            "the input has no kernel; -convert-affine-for-to-gpu makes one of a nest of affine loops"
        )
    if not chosen:
        names = [op.sym_name for op in found]
        raise root.plain_error(f"there is no module '{wanted}'{did_you_mean(str(wanted), names)}")
    return chosen


def _stored_assembly(chosen: Sequence[gpu.Module | gpu.Binary], kind: type[Target], chip: str | None) -> str:
    op = chosen[0]
    if len(chosen) > 1 or not isinstance(op, gpu.Binary):
        names = ", ".join([each.sym_name for each in chosen])
        raise op.plain_error(f"compiled modules cannot be joined; pick one of {names} with --module")
    for each in op.objects:
        if each.format == "assembly" and isinstance(each.target, kind) and chip in (None, each.target.chip):
            return to_bytes(each.object).decode(errors="replace")
    raise op.error(f"is compiled already, and holds no assembly for {chip or 'this kind of GPU'}")


def _declare_one_function(*ops: Op) -> bool:
    are_declarations = all(isinstance(op, llvm.Func) and op.is_declaration for op in ops)
    return are_declarations and len({op.get_attr("function_type") for op in ops}) == 1


def _merge(source: gpu.Module, target: gpu.Module, names: FreshNames) -> None:
    """A symbol whose name is taken gets that of its module in front; the outlined kernel, that of its module."""
    taken, renamed = symbols_of(target), dict[str, str]()
    own, moved = dict(symbols_of(source)), []
    for op in source.block.ops:
        name = op.symbol_name
        if name in taken and _declare_one_function(op, taken[name]):
            continue
        op.detach()
        if name is not None and name in taken:
            fresh = source.sym_name if source.sym_name.startswith(name) else f"{source.sym_name}_{name}"
            while fresh in own or fresh in taken:
                fresh = names.numbered(fresh + "_")
            op.set_attr("sym_name", StringAttr(renamed.setdefault(name, fresh)))
        target.block.insert(op)
        moved.append(op)
    if renamed:
        for op in moved:
            rewrite_references(op, lambda ref: SymbolRef(renamed.get(ref.root, ref.root), ref.nested))
