"""The range of a tensor's size."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import tensor
from gpuopt.interfaces.ranges import RESULT_RANGE, size_range
from gpuopt.semantics.ranges import IntRange


@RESULT_RANGE.on(tensor.Dim)
def size(op: tensor.Dim, operands: Sequence[IntRange]) -> IntRange | None:
    return size_range(op.source.type, operands[1])
