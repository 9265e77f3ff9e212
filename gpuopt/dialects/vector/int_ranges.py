"""The ranges of the elements of the vector dialect's results."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import vector
from gpuopt.interfaces.ranges import RESULT_RANGE
from gpuopt.ir import Op, VectorType
from gpuopt.semantics.ranges import IntRange, range_of_type


@RESULT_RANGE.on(vector.Broadcast, vector.Extract, vector.ShapeCast, vector.Transpose)
def rearranged(op: Op, operands: Sequence[IntRange]) -> IntRange:
    return operands[0]


@RESULT_RANGE.on(vector.Insert)
def merged(op: Op, operands: Sequence[IntRange]) -> IntRange:
    return operands[0].union(operands[1])


@RESULT_RANGE.on(vector.Step)
def positions(op: Op, operands: Sequence[IntRange]) -> IntRange | None:
    type = op.result.type
    assert isinstance(type, VectorType)
    return None if type.is_scalable else IntRange.of(0, type.size - 1, range_of_type(type).width, is_signed=False)
