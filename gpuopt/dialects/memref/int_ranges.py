"""The range of a buffer's size."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import memref
from gpuopt.interfaces.ranges import RESULT_RANGE, size_range
from gpuopt.semantics.ranges import IntRange


@RESULT_RANGE.on(memref.Dim)
def size(op: memref.Dim, operands: Sequence[IntRange]) -> IntRange | None:
    return size_range(op.source.type, operands[1])
