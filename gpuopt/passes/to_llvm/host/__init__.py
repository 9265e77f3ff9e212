"""Lowers host code: the gpu dialect to calls into the runtime, and all around it to the LLVM dialect."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import builtin, gpu
from gpuopt.ir import Attribute, Op, Rules, element_of, index
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.passes.to_llvm.cf import host_assert_rules
from gpuopt.passes.to_llvm.contributions import llvm_rules
from gpuopt.passes.to_llvm.host import launches, memory
from gpuopt.passes.to_llvm.host.runtime import HostLowering, HostTypes
from gpuopt.passes.to_llvm.leftovers import has_dialect, kinds_in
from gpuopt.passes.to_llvm.lowering import LEGAL
from gpuopt.passes.to_llvm.types import Extension
from gpuopt.rewrite.conversion import Target
from gpuopt.rewrite.greedy import apply_greedily

__all__ = ["gpu_to_llvm", "lower_host"]


def gpu_to_llvm(
    root: Op,
    *,
    use_bare_pointers_for_host: bool = False,
    use_bare_pointers_for_kernels: bool = False,
    intersperse_sizes_for_kernels: bool = False,
) -> None:
    """Lower host code to the LLVM dialect, with calls into the GPU runtime.

        %t = gpu.wait async
        gpu.wait [%t]
        // becomes
        %stream = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
        llvm.call @mgpuStreamSynchronize(%stream) : (!llvm.ptr) -> ()
        llvm.call @mgpuStreamDestroy(%stream) : (!llvm.ptr) -> ()

    A `gpu.launch_func` stays, with lowered operands. Synchronous memory ops are left, with a hint.

    use-bare-pointers-for-host: pass each memref to a host function, and to a kernel, as one pointer.
    use-bare-pointers-for-kernels: pass each memref to a kernel as one pointer.
    intersperse-sizes-for-kernels: follow each such pointer with its buffer's size in bytes.
    """
    types = HostTypes(bare_pointers=use_bare_pointers_for_host)
    _lower(root, types, use_bare_pointers_for_kernels, intersperse_sizes=intersperse_sizes_for_kernels)


def lower_host(
    root: Op, *, index_bitwidth: int = 0, bare_pointers: bool = False, extension: Extension | None = None
) -> None:
    """`gpu_to_llvm`, leaving nothing out, for kernels that were lowered with these options.

    The runtime and the C library want a 64-bit index, so the host keeps that, and each launch narrows
    its arguments. Only if the host shares memory that holds `index` does it take the kernels' width.
    """
    is_narrow = index_bitwidth not in (0, 64) and any(map(_shares_indices, root.find(gpu.LaunchFunc)))
    types = HostTypes(index_bitwidth if is_narrow else 0, address_spaces=_address_space, extension=extension)
    _lower(root, types, bare_pointers, thorough=True)


def _shares_indices(launch: gpu.LaunchFunc) -> bool:
    types = [value.type for value in launch.kernel_operands]
    return any(isinstance(type, MEMREFS) and element_of(type.element) is index for type in types)


def _address_space(space: Attribute) -> int | None:
    """The host has one address space, and only passes the device's pointers on."""
    return 0 if gpu.address_space_of(space) else None


class _HostRules(Rules):
    """Those for the gpu dialect and for all dialects that have any, each imported when it is met."""

    def before(self, kind: type[Op]) -> Sequence[Rules]:
        found = [launches.rules, memory.rules, *llvm_rules.before(kind), host_assert_rules, llvm_rules]
        if issubclass(kind, gpu.AsyncOp) and kind is not gpu.Launch and not any(each.of(kind) for each in found):
            from gpuopt.passes.to_llvm.host import sparse

            return [sparse.rules]
        return found


def _preparing_patterns(kinds: set[type[Op]]) -> Rules:
    if not has_dialect(kinds, "vector"):
        return Rules()
    from gpuopt.passes.to_llvm.vector import preparing_patterns

    return preparing_patterns


def _has_tokens(root: Op) -> bool:
    tops = root.children
    queued = [op for top in tops if not isinstance(top, gpu.Module) for op in top.find(gpu.AsyncOp)]
    return any(op.token or op.async_dependencies for op in queued)


def _left_for_the_device(root: Op, types: HostTypes) -> set[Op]:
    """The ops of each `gpu.module` that still has vector ops, and lowers an index or a pointer unlike the host."""

    def agrees(cast: Op) -> bool:
        return len({types.convert(value.type) for value in (*cast.operands, *cast.results)}) == 1

    modules = {op.enclosing(gpu.Module) for op in root.walk() if op.dialect == "vector"}
    unlike = [module for module in modules if module and not all(map(agrees, module.find(builtin.UnrealizedCast)))]
    return {op for module in unlike for op in module.walk()}


def _lower(root: Op, types: HostTypes, bare: bool, intersperse_sizes: bool = False, thorough: bool = False) -> None:
    def has_lowered_types(op: Op) -> bool:
        return all([types.convert(type) is type for type in {*op.operand_types, *op.result_types}])

    kinds = kinds_in(root)
    rules = _HostRules()
    if types.extension:
        rules.extend(types.extension.rules)
    apply_greedily(root, _preparing_patterns(kinds))
    retyped = "gpu.launch_func", "async.execute", "async.await", "async.yield"
    target = Target(legal=(*LEGAL, "gpu.module", "gpu.binary"), dynamic=dict.fromkeys(retyped, has_lowered_types))
    if thorough and has_dialect(kinds, "vector") and (kept := _left_for_the_device(root, types)):
        target.otherwise = lambda op: op in kept or None
    lowering = HostLowering(
        rules, types, target, bare_kernel_pointers=bare, intersperse_sizes=intersperse_sizes, thorough=thorough
    )
    if gpu.Wait in kinds or _has_tokens(root):
        from gpuopt.passes.to_llvm.host.tokens import Tokens

        tokens = Tokens(root)
        lowering.events, lowering.recorded, lowering.reused = tokens.events, tokens.recorded, tokens.reused
    lowering.lower(root)
