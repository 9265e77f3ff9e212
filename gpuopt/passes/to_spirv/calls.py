"""Follows the calls between a module's functions, and inlines those that Vulkan cannot make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from gpuopt.dialects import cf, func, gpu, memref
from gpuopt.ir import Builder, MemRefType, Op
from gpuopt.ir.symbols import lookup
from gpuopt.passes.to_llvm.scf import convert_scf_to_cf

MAX_INLINED_OPS = 200_000

# These need the workgroup's size, which only a kernel knows, or a workgroup buffer for each call.
_ONLY_IN_KERNELS = gpu.BlockDim, gpu.AllReduce, gpu.DynamicSharedMemory, memref.Alloc


def callees_first(callees: Mapping[Op, Sequence[Op]]) -> list[Op]:
    """The functions, each after all that it calls."""
    try:
        return list(TopologicalSorter(callees).static_order())
    except CycleError as error:
        function: Op = error.args[1][0]
        raise function.plain_error(f"SPIR-V has no recursion, and '{function.symbol_name}' calls itself") from None


def _callee(call: func.Call) -> func.Func:
    found = lookup(call, call.callee)
    assert isinstance(found, func.Func)
    return found


def _call_graph(kernels: Sequence[gpu.Func]) -> dict[Op, list[Op]]:
    """For each function that a kernel can reach, the callee of each call in it."""
    callees: dict[Op, list[Op]] = {}
    pending: list[Op] = list(kernels)
    while pending:
        if (function := pending.pop()) not in callees:
            callees[function] = [_callee(call) for call in function.find(func.Call)]
            pending += callees[function]
    return callees


def _needs_its_caller(function: func.Func) -> bool:
    signature = function.function_type
    passes_buffers = any(isinstance(type, MemRefType) for type in (*signature.inputs, *signature.results))
    return passes_buffers or any(isinstance(op, _ONLY_IN_KERNELS) for op in function.walk())


def inline_for_vulkan(module: gpu.Module, kernels: Sequence[gpu.Func]) -> None:
    """Afterwards only numbers are passed to functions, and the functions that no kernel calls are gone."""
    callees = _call_graph(kernels)
    sizes: dict[Op, int] = {}  # of those to be inlined, with all that is inlined in them
    kept, added = [], 0
    for function in callees_first(callees):
        inside = sum([sizes.get(callee, 0) for callee in callees[function]])
        if isinstance(function, func.Func) and not function.is_declaration and (inside or _needs_its_caller(function)):
            sizes[function] = len(function.walk()) + inside
            continue
        kept.append(function)
        added += inside
        if added > MAX_INLINED_OPS:
            reason = f"Vulkan needs the calls in '{function.symbol_name}' inlined"
            raise function.plain_error(f"{reason}, which would add more than {MAX_INLINED_OPS} ops")
    for function in kept:
        _inline_all(function, sizes)
    for op in set(module.find(func.Func)).difference(kept):
        op.erase()


def _inline_all(function: Op, inlined: Mapping[Op, object]) -> None:
    """The calls are taken last first, so that splitting a block moves each op only once."""
    pending = function.find(func.Call)
    while pending:
        call = pending.pop()
        if (callee := _callee(call)) not in inlined:
            continue
        if not callee.body.has_one_block and call.parent_op is not function:
            convert_scf_to_cf(function)  # a region of scf's has no room for more blocks
        if not callee.body.has_one_block and call.parent_op is not function:
            raise call.plain_error(f"Vulkan needs this call inlined, but the blocks of '{call.callee}' do not fit here")
        pending += _inline(call, callee)


def _inline(call: func.Call, callee: func.Func) -> list[func.Call]:
    """Returns the calls that have come in its place."""
    body, block = callee.body.clone(dict(zip(callee.body.args, call.args, strict=True))), call.parent
    assert block
    assert block.parent
    calls = [op for op in body.walk() if isinstance(op, func.Call)]
    returns = [each.last for each in body.blocks if isinstance(each.last, func.Return)]
    if body.has_one_block and returns:
        block.take_ops(body.entry, call)
        call.replace_uses(returns[0].operands)
        returns[0].erase()
    else:
        rest = block.split(call)
        call.replace_uses([rest.add_arg(type, call.loc) for type in call.result_types])
        for end in returns:
            Builder(end.loc).move_before(end).insert(cf.Branch(rest, end.operands))
            end.erase()
        Builder(call.loc).move_to_end(block).insert(cf.Branch(body.entry))
        block.parent.take_blocks(body, rest)
    call.erase()
    return calls
