"""The range of a special register."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.registers import RegisterRead
from gpuopt.interfaces.ranges import RESULT_RANGE
from gpuopt.semantics.ranges import IntRange, range_of_type


@RESULT_RANGE.on(RegisterRead)
def declared(op: RegisterRead, operands: Sequence[IntRange]) -> IntRange | None:
    bounds, width = op.range, range_of_type(op.out.type).width
    if bounds is None or bounds.width != width or bounds.lower >= bounds.upper:
        return None
    return IntRange.of(bounds.lower, bounds.upper, width)  # mlir-opt counts the upper end in
