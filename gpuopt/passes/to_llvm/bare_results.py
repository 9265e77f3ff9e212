"""Chooses the one pointer as which a memref is returned under the bare-pointer convention.

The caller both reads and frees through it. So it points to the elements, and a buffer from the heap must
start there: one that needs more alignment than `malloc` gives has to come from `aligned_alloc`.
"""

from __future__ import annotations

from gpuopt.dialects import func, llvm, memref
from gpuopt.ir import UNIT, MemRefType, Op, Value
from gpuopt.ir.symbols import lookup
from gpuopt.passes.to_llvm.descriptors import ALIGNED, ALLOCATED, Descriptor
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.memref.allocation import ALIGNED_ALLOC, is_aligned_by_hand

BARE = "llvm.bareptr"
_SAME_POINTERS = {"builtin.unrealized_conversion_cast"} | {
    f"memref.{name}"
    for name in (
        "assume_alignment", "cast", "collapse_shape", "expand_shape", "extract_strided_metadata", "reinterpret_cast",
        "reshape", "subview", "transpose",
    )
}  # fmt: skip
_RETURNS = "func.return", "gpu.return"
_NEVER_FREED = memref.GetGlobal, memref.View


def _maker(buffer: Value) -> Op | None:
    """The op that gave `buffer` its pointers. None for the argument of a block."""
    maker, seen = buffer.op, set()
    while maker and maker.name in _SAME_POINTERS and maker.operands and maker not in seen:
        seen.add(maker)  # an op in an unreachable block may use its own result
        maker = maker.operands[0].op
    return maker


def _lowered_pointers(maker: Op | None) -> tuple[Value | None, Value | None]:
    """The allocated and the aligned pointer, if `maker` ends the building of a descriptor."""
    fields: dict[tuple[int, ...], Value] = {}
    while isinstance(maker, llvm.InsertValue) and (position := tuple(maker.position)) not in fields:
        fields[position] = maker.value
        maker = maker.container.op
    return fields.get((ALLOCATED,)), fields.get((ALIGNED,))


def _has_one_pointer(maker: Op | None, end: Op, rw: Lowering) -> bool:
    """Whether the allocated pointer is known to be the aligned one."""
    match maker:
        case None:  # in the entry block, a parameter, which came as one pointer
            return end.parent is not None and end.parent.is_entry
        case memref.Alloc():
            return not is_aligned_by_hand(maker)
        case func.Call():
            callee = lookup(end, maker.callee)
            return rw.types.bare_pointers or (callee is not None and BARE in callee.attrs)
    allocated, aligned = _lowered_pointers(maker)
    return maker.name in ("memref.alloca", "gpu.alloc") or (allocated is not None and allocated is aligned)


def _starts_late(op: Op) -> bool:
    """Whether `op` makes a buffer, or the descriptor of one, whose elements lie past the start of its block."""
    if isinstance(op, llvm.InsertValue):
        return tuple(op.position) == (ALIGNED,) and isinstance(op.value.op, llvm.IntToPtr)
    return isinstance(op, memref.Alloc) and is_aligned_by_hand(op)


def align_returned_allocations(function: Op, rw: Lowering) -> None:
    """Have each aligned buffer that `function` may return come from `aligned_alloc`, whichever pass lowers it."""
    ends = [end for block in function.regions[0].blocks if (end := block.last) and end.name in _RETURNS]
    makers = [
        maker
        for end in ends
        for buffer in end.operands
        if isinstance(buffer.type, MemRefType)
        and not isinstance(maker := _maker(buffer), _NEVER_FREED)
        and not _has_one_pointer(maker, end, rw)
    ]
    allocations = [maker for maker in makers if isinstance(maker, memref.Alloc)]
    # A buffer that comes through a branch or the like may be any of the function's.
    for op in filter(_starts_late, allocations if len(allocations) == len(makers) else function.walk()):
        if not isinstance(op, memref.Alloc):
            error = function.plain_error("one bare pointer cannot serve both to read and to free an aligned buffer")
            raise error.hint(op.loc, "lower this allocation with -finalize-memref-to-llvm=use-aligned-alloc")
        op.set_attr(ALIGNED_ALLOC, UNIT)


def bare_result(end: Op, buffer: Value, descriptor: Descriptor, rw: Lowering) -> Value:
    """mlir-opt always returns the allocated pointer, so we do where that is the same."""
    return descriptor.allocated() if _has_one_pointer(_maker(buffer), end, rw) else descriptor.aligned()
