"""Follows the calls between a module's functions, and inlines those that Vulkan cannot make."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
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


def _call_graph(roots: Collection[Op]) -> dict[Op, list[Op]]:
    """For each function that the roots can reach, the callee of each call in it."""
    callees: dict[Op, list[Op]] = {}
    pending = list(roots)
    while pending:
        if (function := pending.pop()) not in callees:
            callees[function] = [_callee(call) for call in function.find(func.Call)]
            pending += callees[function]
    return callees


def _is_visible(function: Op) -> bool:
    """From outside the binary."""
    return (isinstance(function, gpu.Func) and function.is_kernel) or "linkage_attributes" in function.attrs


def _can_go(function: func.Func) -> bool:
    return not function.is_declaration and not _is_visible(function)


def _needs_its_caller(function: func.Func) -> bool:
    signature = function.function_type
    passes_buffers = any(isinstance(type, MemRefType) for type in (*signature.inputs, *signature.results))
    return passes_buffers or any(isinstance(op, _ONLY_IN_KERNELS) for op in function.walk())


def inline_for_vulkan(module: gpu.Module) -> None:
    """Afterwards only numbers are passed to functions, and the functions that nothing can call are gone."""
    functions = [op for op in module.block.ops if isinstance(op, (func.Func, gpu.Func))]
    callees = _call_graph([function for function in functions if _is_visible(function)])
    sizes: dict[Op, int] = {}  # of those to be inlined, with all that is inlined in them
    kept, added = [], 0
    for function in callees_first(callees):
        inside = sum([sizes.get(callee, 0) for callee in callees[function]])
        if isinstance(function, func.Func) and _can_go(function) and (inside or _needs_its_caller(function)):
            sizes[function] = len(function.walk()) + inside
            continue
        kept.append(function)
        added += inside
        if added > MAX_INLINED_OPS:
            reason = f"Vulkan needs the calls in '{function.symbol_name}' inlined"
            raise function.plain_error(f"{reason}, which would add more than {MAX_INLINED_OPS} ops")
    if not all(function.regions[0].has_one_block for function in sizes):
        for function in callees:
            convert_scf_to_cf(function)  # a region of scf's has no room for more blocks
    for function in kept:
        _inline_all(function, sizes)
    for op in set[Op](functions).difference(kept):
        op.erase()


def _inline_all(function: Op, inlined: Collection[Op]) -> None:
    """The calls are taken last first, so that splitting a block moves each op only once."""
    pending = function.find(func.Call)
    while pending:
        call = pending.pop()
        if (callee := _callee(call)) not in inlined:
            continue
        if not callee.body.has_one_block and call.parent_op is not function:
            raise call.plain_error(f"Vulkan needs this call inlined, but the blocks of '{call.callee}' do not fit here")
        pending += _inline(call, callee)


def _inline(call: func.Call, callee: func.Func) -> list[func.Call]:
    """Returns the calls that have come in its place."""
    body = callee.body.clone(dict(zip(callee.body.args, call.args, strict=True)))
    block = call.parent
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
