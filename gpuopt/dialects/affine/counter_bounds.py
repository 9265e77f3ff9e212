"""Simplifying maps by what the bounds and steps of affine loops say of their operands."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from gpuopt.dialects.affine.operands import loop_of
from gpuopt.dialects.affine.ops.control import For
from gpuopt.ir import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineMap, Value
from gpuopt.ir.builtin.affine import AFFINE_OPERATORS
from gpuopt.ir.builtin.flattening import ONE, ZERO, linear_form
from gpuopt.semantics.integers import ceiling_quotient


class Ranges:
    """What is known of the inputs of one map."""

    def __init__(self, map: AffineMap, values: Sequence[Value]) -> None:
        loops = zip(map.inputs, [loop_of(value) for value in values], strict=True)
        self.loops = {each: loop for each, loop in loops if isinstance(loop, For) and loop.step > 0}

    def _variable_bound(self, variable: AffineExpr, upper: bool) -> int | None:
        loop = self.loops.get(variable)
        if loop is None:
            return None
        first, end = loop.lower_bound_map.constant_value, loop.upper_bound_map.constant_value
        if not upper or end is None:
            return None if upper else first
        return end - 1 if first is None else first + max(0, end - first - 1) // loop.step * loop.step

    def bound(self, expr: AffineExpr, upper: bool) -> int | None:
        """The least or the greatest value of `expr`."""
        match expr:
            case AffineBinary("floordiv" | "ceildiv" as kind, lhs, AffineConstant(by)) if by > 0:
                found = self.bound(lhs, upper)
                if found is None:
                    return None
                return found // by if kind == "floordiv" else ceiling_quotient(found, by)
            case AffineBinary("mod", lhs, AffineConstant(by)) if by > 0:
                low, high = self.bound(lhs, False), self.bound(lhs, True)
                if low is None or high is None or low // by != high // by:
                    low, high = 0, by - 1
                return (high if upper else low) % by
        form, total = linear_form(expr), 0
        for term, factor in form.items() if form else ():
            found = 1 if term is ONE else self._variable_bound(term, upper == (factor > 0))
            if found is None:
                return None
            total += found * factor
        return None if form is None or abs(total) >> 63 else total

    def _divisor(self, expr: AffineExpr) -> int:
        loop = self.loops.get(expr) if isinstance(expr, AffineDim) else None
        return math.gcd(loop.step, *[each.divisor for each in loop.lower_bound_map.results]) if loop else expr.divisor

    def _is_below(self, expr: AffineExpr, limit: int) -> bool:
        """Whether it is a constant or an induction variable from 0 up to `limit`."""
        if isinstance(expr, AffineConstant):
            return 0 <= expr.value < limit
        loop = self.loops.get(expr) if isinstance(expr, AffineDim) else None
        first, end = (
            (loop.lower_bound_map.constant_value, loop.upper_bound_map.constant_value) if loop else (None, None)
        )
        return first is not None and end is not None and first >= 0 and end <= limit

    def simplify(self, expr: AffineExpr) -> AffineExpr:
        """Drop the divisions and remainders whose outcome the ranges decide."""
        if isinstance(expr, AffineBinary):
            expr = AFFINE_OPERATORS[expr.kind](self.simplify(expr.lhs), self.simplify(expr.rhs))
        match expr:
            case AffineBinary("floordiv" | "ceildiv" | "mod" as kind, lhs, AffineConstant(by)) if by > 0:
                return self._divided(kind, lhs, by) or expr
        return expr

    def _divided(self, kind: str, lhs: AffineExpr, by: int) -> AffineExpr | None:
        low, high = self.bound(lhs, False), self.bound(lhs, True)
        if low is not None and high is not None:
            least, most = (AFFINE_OPERATORS[kind](AffineConstant(each), AffineConstant(by)) for each in (low, high))
            if kind != "mod" and least is most:
                return least
            if kind == "mod" and 0 <= low < by and high < by:
                return lhs
        if isinstance(lhs, AffineBinary) and lhs.kind == "+":
            for multiple, rest in (lhs.lhs, lhs.rhs), (lhs.rhs, lhs.lhs):
                if self._is_below(rest, divisor := self._divisor(multiple)):
                    if kind == "floordiv" and divisor and by % divisor == 0:
                        return multiple // by
                    return rest % by if kind == "mod" and divisor % by == 0 else None
        vanishes = self._is_below(lhs, by) if kind == "floordiv" else kind == "mod" and self._divisor(lhs) % by == 0
        return ZERO if vanishes else None


def simplify_in_loops(map: AffineMap, values: Sequence[Value]) -> AffineMap:
    if not any([loop_of(value) for value in values if value.op is None]):
        return _simplify_anywhere(map)
    ranges = Ranges(map, values)
    return map.with_results([ranges.simplify(expr) for expr in map.results])


@cache
def _simplify_anywhere(map: AffineMap) -> AffineMap:
    ranges = Ranges(AffineMap(0, 0, ()), ())
    return map.with_results([ranges.simplify(expr) for expr in map.results])


def drop_beaten_results(map: AffineMap, values: Sequence[Value], is_max: bool) -> AffineMap:
    """Without the results that can never be the greatest, or the least."""
    if not values:
        return map
    ranges, exprs = Ranges(map, values), map.results
    # The best and the worst that each can do in the contest, signed so that more is better.
    sign = 1 if is_max else -1
    best = [math.inf if (found := ranges.bound(e, is_max)) is None else sign * found for e in exprs]
    worst = [-math.inf if (found := ranges.bound(e, not is_max)) is None else sign * found for e in exprs]
    kept = list(range(len(exprs)))
    for place in reversed(range(len(exprs))):
        if any([other != place and worst[other] >= best[place] for other in kept]):
            kept.remove(place)
    fixed = {place: AffineConstant(sign * int(best[place])) for place in kept if best[place] == worst[place]}
    return map.with_results([fixed.get(place, exprs[place]) for place in kept])
