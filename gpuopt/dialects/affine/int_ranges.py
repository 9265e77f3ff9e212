"""The ranges of what affine maps compute."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import affine
from gpuopt.interfaces.ranges import ARGUMENT_RANGES, RESULT_RANGE
from gpuopt.ir import AffineBinary, AffineConstant, AffineExpr, Value
from gpuopt.semantics.ranges import IntRange, binary_range

_OPERATIONS = {"+": "add", "*": "mul", "floordiv": "sfloordiv", "ceildiv": "sceildiv", "mod": "smod"}


def _range_of(expr: AffineExpr, inputs: dict[AffineExpr, IntRange]) -> IntRange:
    if isinstance(expr, AffineConstant):
        return IntRange.exactly(expr.value, 64)
    if not isinstance(expr, AffineBinary):
        return inputs[expr]
    lhs, rhs = _range_of(expr.lhs, inputs), _range_of(expr.rhs, inputs)
    if expr.kind not in ("+", "*") and rhs.signed[1] > 0:
        rhs = rhs.intersection(IntRange.of(1, rhs.signed[1], 64))  # any other divisor is undefined
    return binary_range(_OPERATIONS[expr.kind], lhs, rhs, ["nsw"])


@RESULT_RANGE.on(affine.Apply)
def applied(op: affine.Apply, operands: Sequence[IntRange]) -> IntRange:
    return _range_of(op.map.results[0], dict(zip(op.map.inputs, operands, strict=True)))


@ARGUMENT_RANGES.on(affine.Parallel)
def unbounded(op: affine.Parallel, operands: Sequence[IntRange]) -> dict[Value, IntRange]:
    """mlir-opt makes no use of this loop's bounds."""
    return {}
