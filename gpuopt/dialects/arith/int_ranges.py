"""The ranges of the arith dialect's results."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.dialects.arith.operations import INTEGER_OPERATIONS
from gpuopt.interfaces.ranges import RESULT_RANGE
from gpuopt.ir import DenseAttr, IntegerAttr, to_signed
from gpuopt.semantics.ranges import IntRange, binary_range, comparison_range, range_of_type


@RESULT_RANGE.on(arith.Constant)
def constant(op: arith.Constant, operands: Sequence[IntRange]) -> IntRange | None:
    value, width = op.value, range_of_type(op.out.type).width
    if isinstance(value, IntegerAttr):
        return IntRange.exactly(value.value, width)
    if not isinstance(value, DenseAttr) or not width or not value.stored:
        return None
    unsigned = {number % (1 << width) for number in value.stored}
    signed = [to_signed(number, width) for number in unsigned]
    return IntRange((min(unsigned), max(unsigned)), (min(signed), max(signed)), width)


@RESULT_RANGE.on(*INTEGER_OPERATIONS)
def binary(op: arith.IntBinary, operands: Sequence[IntRange]) -> IntRange:
    flags = op.overflow_flags & {"nsw", "nuw"} if isinstance(op, arith.WrappingBinary) else ()
    return binary_range(INTEGER_OPERATIONS[type(op)], operands[0], operands[1], flags)


@RESULT_RANGE.on(arith.IntExtension, arith.TruncI, arith.IndexConversion)
def cast(op: arith.Cast, operands: Sequence[IntRange]) -> IntRange | None:
    width = range_of_type(op.out.type).width
    is_signed = isinstance(op, (arith.ExtSI, arith.IndexCast))
    return operands[0].resized(width, is_signed) if width and operands[0].width else None


@RESULT_RANGE.on(arith.CmpI)
def comparison(op: arith.CmpI, operands: Sequence[IntRange]) -> IntRange:
    return comparison_range(op.predicate, operands[0], operands[1])


@RESULT_RANGE.on(arith.Select)
def selection(op: arith.Select, operands: Sequence[IntRange]) -> IntRange:
    condition, yes, no = operands
    if condition.constant is None:
        return yes.union(no)
    return yes if condition.constant else no
