"""Chooses the one pointer as which a memref is returned under the bare-pointer convention.

It points to the elements. `bare_frees` sees to it that the caller can also free through it.
"""

from __future__ import annotations

from gpuopt.dialects import func, gpu, llvm, memref
from gpuopt.ir import Op, Value
from gpuopt.ir.symbols import lookup
from gpuopt.passes.to_llvm.descriptors import ALIGNED, ALLOCATED, Descriptor
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.memref.allocation import is_aligned_by_hand

SAME_POINTERS = {"builtin.unrealized_conversion_cast"} | {
    f"memref.{name}"
    for name in (
        "assume_alignment", "cast", "collapse_shape", "expand_shape", "extract_strided_metadata", "reinterpret_cast",
        "reshape", "subview", "transpose",
    )
}  # fmt: skip


def has_bare_pointers(function: Op | None, rw: Lowering) -> bool:
    """Whether it takes and returns each memref as one pointer, by the pass's option or by its own attribute."""
    return rw.types.bare_pointers or (function is not None and function.get_attr("llvm.bareptr") is not None)


def _maker(buffer: Value) -> Op | None:
    """The op that gave `buffer` its pointers. None for the argument of a block."""
    maker, seen = buffer.op, set()
    while maker and maker.name in SAME_POINTERS and maker.operands and maker not in seen:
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
            return has_bare_pointers(lookup(end, maker.callee), rw)
        case memref.Alloca() | gpu.Alloc():
            return True
    allocated, aligned = _lowered_pointers(maker)
    return allocated is not None and allocated is aligned


def bare_result(end: Op, buffer: Value, descriptor: Descriptor, rw: Lowering) -> Value:
    """mlir-opt always returns the allocated pointer, so we do where that is the same."""
    return descriptor.allocated() if _has_one_pointer(_maker(buffer), end, rw) else descriptor.aligned()
