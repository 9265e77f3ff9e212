"""Builds `affine.min` and `affine.max` in simplest form, and reads off such ops what is known of an index."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects.affine.compose import Inputs, canonicalize, composed_apply, insert_or_fold
from gpuopt.dialects.affine.ops.indices import Apply, MapOp, Max, Min, MinMax
from gpuopt.interfaces.loops import Counter, LoopLike
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import AffineExpr, AffineMap, AffineSymbol, Builder, Value
from gpuopt.ir.builtin.flattening import ONE, linear_form

_DEPTH = 6  # of the definitions that a bound looks through, which keeps its cost constant


def extreme(b: Builder, kind: type[MinMax], map: AffineMap, operands: Sequence[Index]) -> Index:
    """The least or greatest result, through an op only if one is needed: MLIR's `makeComposedFoldedAffineMin`."""
    inputs = Inputs()
    results: list[AffineExpr] = []
    for expr in map.results:
        one = composed_apply(map.with_results([expr]), operands)
        results += inputs.adopt(*canonicalize(one.map, one.operands))
        one.erase()
    return insert_or_fold(b, kind(*canonicalize(*inputs.applied(results))))


def minimum(b: Builder, *values: Index) -> Index:
    return extreme(b, Min, AffineMap.identity(len(values)), values)


def maximum(b: Builder, *values: Index) -> Index:
    return extreme(b, Max, AffineMap.identity(len(values)), values)


def _counter_of(value: Value) -> Counter | None:
    loop = value.block.parent_op if value.op is None and value.block else None
    counters = loop.counters() if isinstance(loop, LoopLike) else ()
    return next((counter for counter in counters if counter.variable is value), None)


def _greatest(index: Index | None, sign: int, depth: int) -> float:
    """A bound on `sign * index`, from the ops that define it, to this depth."""
    if index is None or not depth:
        return math.inf
    if (number := known(index)) is not None:
        return sign * number
    assert isinstance(index, Value)
    if counter := _counter_of(index):
        return _greatest(counter.upper, 1, depth - 1) - 1 if sign > 0 else _greatest(counter.lower, -1, depth - 1)
    op = index.op
    if not isinstance(op, MapOp):
        return math.inf
    operands = dict(zip(op.map.inputs, op.operands, strict=True))
    bounds = [_greatest_sum(expr * sign, operands, depth - 1) for expr in op.map.results]
    # A negated minimum is the maximum of the negated results, and the other way round.
    is_minimum = isinstance(op, Min) == (sign > 0)
    return min(bounds) if is_minimum else max(bounds)


def _greatest_sum(expr: AffineExpr, operands: dict[AffineExpr, Value], depth: int) -> float:
    terms = linear_form(expr)
    if terms is None:
        return math.inf
    total: float = 0
    for term, factor in terms.items():
        total += abs(factor) * _greatest(1 if term is ONE else operands[term], 1 if factor > 0 else -1, depth)
    return total


def upper_bound(index: Index) -> int | None:
    """A number that the index does not exceed, if the nearest affine ops and loops give one."""
    bound = _greatest(index, 1, _DEPTH)
    return int(bound) if math.isfinite(bound) else None


def known_divisor(index: Index) -> int:
    """A number of which the index is always a multiple. It is 0 only for the constant 0."""
    if (number := known(index)) is not None:
        return abs(number)
    assert isinstance(index, Value)
    if isinstance(index.op, Apply):
        map = index.op.map
        scaled = [AffineSymbol(n) * known_divisor(value) for n, value in enumerate(index.op.operands)]
        return map.results[0].substitute(scaled[: map.num_dims], scaled[map.num_dims :]).divisor
    counter = _counter_of(index)
    if counter is None or counter.lower is None:
        return 1
    return math.gcd(known_divisor(counter.lower), known_divisor(counter.step)) or 1
