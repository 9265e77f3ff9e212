"""Which functions can be given deallocations, and which of their buffers are the pass's to free."""

from __future__ import annotations

from collections.abc import Iterable

from gpuopt.dialects import bufferization, cf, scf
from gpuopt.dialects.bufferization.checks import MANUAL_DEALLOCATION
from gpuopt.interfaces.bufferization import is_buffer
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.ir import FREE, TERMINATOR, Op, Region, Value
from gpuopt.ir.verify.dominance import reverse_postorder


def buffers_among(values: Iterable[Value]) -> list[Value]:
    return list(filter(is_buffer, values))


def is_managed_by_hand(op: Op) -> bool:
    """Whether the program frees what this op allocates or frees. `memref.dealloc` cannot free a GPU's memory."""
    return op.dialect == "gpu" or MANUAL_DEALLOCATION in op.discardable


def verify_supported(function: Op) -> None:
    ops = function.walk_post()
    if any(_has_cycle(region) for op in ops for region in op.regions):
        raise function.plain_error("Only structured control-flow loops are supported.")
    for op in ops[:-1]:
        if fault := _fault(op):
            raise op.plain_error(fault)


def _has_cycle(region: Region) -> bool:
    if region.has_one_block:
        return False
    ranks = {block: rank for rank, block in enumerate(reverse_postorder(region))}
    return any(ranks[following] <= rank for block, rank in ranks.items() for following in block.successors)


def _fault(op: Op) -> str | None:
    if isinstance(op, bufferization.Dealloc):
        return "No deallocation operations must be present when running this pass!"
    if isinstance(op, scf.InParallel) and op.regions[0].entry.first:
        return "only supported when nested region is empty"
    has_buffers = bool(buffers_among([*op.operands, *op.results]))
    if len(op.successors) > 1 and not isinstance(op, cf.CondBranch):
        if has_buffers:
            return "Terminators with more than one successor are not supported!"
        return "BranchOpInterface operations with multiple successors are not supported yet"
    if not has_buffers:
        return None
    if isinstance(op, scf.ReduceReturn):
        return "only supported when operand is not a MemRef"
    effects = op.effects()
    if effects is None and not isinstance(op, CallLike):
        return "ops with unknown memory side effects are not supported"
    if (len(op.regions) > 1 or (op.regions and op.results)) and not isinstance(op, RegionBranch):
        return "All operations with attached regions need to implement the RegionBranchOpInterface."
    if op.traits & TERMINATOR and None in map(op.successor_operands, range(len(op.successors))):
        return (
            "Terminators must implement either BranchOpInterface or RegionBranchTerminatorOpInterface (but not both)!"
        )
    if any(kind == FREE and value for kind, value in effects or ()) and not is_managed_by_hand(op):
        return "memory free side-effect on MemRef value not supported!"
    return None
