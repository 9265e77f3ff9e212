"""What an op knows of the ranges of the integers that it defines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gpuopt.interfaces.models import Models
from gpuopt.ir import DYNAMIC, ShapedType, Type, Value
from gpuopt.semantics.ranges import IntRange, range_of_type

# `infer(op, operands)` gets the range of each operand, and gives that of the op's one result. None says nothing.
Infer = Callable[[Any, Sequence[IntRange]], IntRange | None]
# The same for an op with regions: it gives the ranges of some of their arguments.
InferArguments = Callable[[Any, Sequence[IntRange]], dict[Value, IntRange]]

_DIALECTS = "affine", "arith", "gpu", "index", "memref", "nvvm", "tensor", "vector"
_MODULES = {name: f"gpuopt.dialects.{name}.int_ranges" for name in _DIALECTS}
RESULT_RANGE: Models[Infer] = Models(_MODULES)
ARGUMENT_RANGES: Models[InferArguments] = Models(_MODULES)


def evident_range(value: Value) -> IntRange:
    """What the op that defines the value says of it, knowing nothing of its own operands."""
    op = value.op
    infer = op and RESULT_RANGE.of(op)
    found = infer(op, [range_of_type(type) for type in op.operand_types]) if op and infer else None
    return found or range_of_type(value.type)


def size_range(shaped: Type, dimension: IntRange) -> IntRange | None:
    """Of the size of one of some dimensions."""
    if not isinstance(shaped, ShapedType):
        return None
    low, high = dimension.signed
    sizes = shaped.shape[max(low, 0) : max(high + 1, 0)]
    if DYNAMIC in sizes:
        return IntRange.of(0, 2**63 - 1, 64)
    return IntRange.of(min(sizes), max(sizes), 64) if sizes else None
