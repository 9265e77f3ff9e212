"""Builds `affine.min` and `affine.max` in simplest form, and reads off such ops what is known of an index."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects.affine.compose import Inputs, canonicalize, composed_apply
from gpuopt.dialects.affine.ops.indices import Apply, Max, Min, MinMax
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import AffineConstant, AffineExpr, AffineMap, AffineSymbol, Builder, IntegerAttr, Value
from gpuopt.ir.folding import fold


def extreme(b: Builder, kind: type[MinMax], map: AffineMap, operands: Sequence[Index]) -> Index:
    """The least or greatest result, through an op only if one is needed: MLIR's `makeComposedFoldedAffineMin`."""
    inputs = Inputs()
    results: list[AffineExpr] = []
    for expr in map.results:
        one = composed_apply(map.with_results([expr]), operands)
        results += inputs.adopt(*canonicalize(one.map, one.operands))
        one.erase()
    op = kind(*canonicalize(*inputs.applied(results)))
    found = fold(op)
    if found and isinstance(only := found[0], Value | IntegerAttr):
        op.erase()
        return only if isinstance(only, Value) else only.value
    return b(op)


def minimum(b: Builder, *values: Index) -> Index:
    return extreme(b, Min, AffineMap.identity(len(values)), values)


def maximum(b: Builder, *values: Index) -> Index:
    return extreme(b, Max, AffineMap.identity(len(values)), values)


def upper_bound(index: Index) -> int | None:
    """A number that the index does not exceed, if the ops that bound it give one."""
    op = index.op if isinstance(index, Value) else None
    if not isinstance(op, MinMax):
        return known(index)
    operands = dict(zip(op.map.inputs, op.operands, strict=True))
    bounds = [
        expr.value if isinstance(expr, AffineConstant) else upper_bound(operands[expr]) if expr in operands else None
        for expr in op.map.results
    ]
    numbers = [bound for bound in bounds if bound is not None]
    if op.is_max:
        return max(numbers) if len(numbers) == len(bounds) else None
    return min(numbers, default=None)


def known_divisor(index: Index) -> int:
    """A number of which the index is always a multiple. It is 0 only for the constant 0."""
    if (number := known(index)) is not None:
        return abs(number)
    assert isinstance(index, Value)
    if isinstance(index.op, Apply):
        map = index.op.map
        scaled = [AffineSymbol(n) * known_divisor(value) for n, value in enumerate(index.op.operands)]
        return map.results[0].substitute(scaled[: map.num_dims], scaled[map.num_dims :]).divisor
    loop = index.block.parent_op if index.op is None and index.block else None
    for counter in loop.counters() if isinstance(loop, LoopLike) else ():
        if counter.variable is index and counter.lower is not None:
            return math.gcd(known_divisor(counter.lower), known_divisor(counter.step)) or 1
    return 1
