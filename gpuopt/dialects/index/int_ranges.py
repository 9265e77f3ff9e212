"""The ranges of the index dialect's results. Each holds whether an index has 32 bits or 64."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import index as idx
from gpuopt.dialects.index.operations import INTEGER_OPERATIONS
from gpuopt.interfaces.ranges import RESULT_RANGE
from gpuopt.ir import index
from gpuopt.semantics.integers import ON_SIGNED
from gpuopt.semantics.ranges import IntRange, binary_range, comparison_range, range_of_type


def _narrow(range: IntRange) -> IntRange:
    return range.resized(32, is_signed=True)


def _either(wide: IntRange, narrow: IntRange) -> IntRange:
    return wide.union(narrow._replace(width=64))


@RESULT_RANGE.on(idx.Constant, idx.BoolConstant)
def constant(op: idx.Constant | idx.BoolConstant, operands: Sequence[IntRange]) -> IntRange:
    return IntRange.exactly(op.value, range_of_type(op.out.type).width)


@RESULT_RANGE.on(idx.SizeOf)
def size(op: idx.SizeOf, operands: Sequence[IntRange]) -> IntRange:
    return IntRange.of(32, 64, 64)


@RESULT_RANGE.on(idx.Binary)
def binary(op: idx.Binary, operands: Sequence[IntRange]) -> IntRange:
    name, (a, b) = INTEGER_OPERATIONS[type(op)], operands
    wide, narrow = binary_range(name, a, b), binary_range(name, _narrow(a), _narrow(b))
    readings = (True, False) if name in ("add", "sub", "mul", "shl") else (name in ON_SIGNED,)
    agree = all([_narrow(wide).bounds(is_signed) == narrow.bounds(is_signed) for is_signed in readings])
    return wide if agree else _either(wide, narrow)


@RESULT_RANGE.on(idx.Cast)
def cast(op: idx.Cast, operands: Sequence[IntRange]) -> IntRange | None:
    (source,) = operands
    is_signed = isinstance(op, idx.CastS)
    width = range_of_type(op.out.type).width
    if not width or not source.width:
        return None
    wide = source.resized(width, is_signed)
    return _either(wide, source.resized(32, is_signed)) if op.out.type is index else wide


@RESULT_RANGE.on(idx.Cmp)
def comparison(op: idx.Cmp, operands: Sequence[IntRange]) -> IntRange:
    a, b = operands
    return comparison_range(op.pred, a, b).union(comparison_range(op.pred, _narrow(a), _narrow(b)))
