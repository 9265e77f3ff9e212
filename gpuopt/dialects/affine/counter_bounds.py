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
        if not upper:
            return first
        if end is None:
            return None
        if first is None:
            return end - 1
        steps = max(0, end - first - 1) // loop.step
        return first + steps * loop.step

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
        form = linear_form(expr)
        if form is None:
            return None
        total = 0
        for term, factor in form.items():
            found = 1 if term is ONE else self._variable_bound(term, upper if factor > 0 else not upper)
            if found is None:
                return None
            total += found * factor
        return total if abs(total) < 2**63 else None

    def _divisor(self, expr: AffineExpr) -> int:
        loop = self.loops.get(expr) if isinstance(expr, AffineDim) else None
        return math.gcd(loop.step, *[each.divisor for each in loop.lower_bound_map.results]) if loop else expr.divisor

    def _is_below(self, expr: AffineExpr, limit: int) -> bool:
        """Whether it is a constant or an induction variable from 0 up to `limit`."""
        if isinstance(expr, AffineConstant):
            return 0 <= expr.value < limit
        loop = self.loops.get(expr) if isinstance(expr, AffineDim) else None
        if loop is None:
            return False
        first, end = loop.lower_bound_map.constant_value, loop.upper_bound_map.constant_value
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
                divisor = self._divisor(multiple)
                if self._is_below(rest, divisor):
                    if kind == "floordiv" and divisor and by % divisor == 0:
                        return multiple // by
                    return rest % by if kind == "mod" and divisor % by == 0 else None
        if kind == "floordiv" and self._is_below(lhs, by):
            return ZERO
        return ZERO if kind == "mod" and self._divisor(lhs) % by == 0 else None


def simplify_in_loops(map: AffineMap, values: Sequence[Value]) -> AffineMap:
    if not _divides(map) or not any(loop_of(value) for value in values):
        return _simplify_anywhere(map)
    ranges = Ranges(map, values)
    return map.with_results([ranges.simplify(expr) for expr in map.results])


@cache
def _divides(map: AffineMap) -> bool:
    parts = [each for expr in map.results for each in expr.walk()]
    return any(isinstance(each, AffineBinary) and each.kind not in ("+", "*") for each in parts)


@cache
def _simplify_anywhere(map: AffineMap) -> AffineMap:
    ranges = Ranges(AffineMap(0, 0, ()), ())
    return map.with_results([ranges.simplify(expr) for expr in map.results])


def drop_beaten_results(map: AffineMap, values: Sequence[Value], is_max: bool) -> AffineMap:
    """Without the results that can never be the greatest, or the least."""
    if not values:
        return map
    ranges, exprs = Ranges(map, values), map.results
    sign = 1 if is_max else -1

    def score(bound: int | None, if_unknown: float) -> float:
        """The greater score wins, whether the map is a maximum or a minimum."""
        return if_unknown if bound is None else sign * bound

    best = [score(ranges.bound(expr, is_max), math.inf) for expr in exprs]
    worst = [score(ranges.bound(expr, not is_max), -math.inf) for expr in exprs]
    kept = list(range(len(exprs)))
    for place in reversed(range(len(exprs))):
        if any([other != place and worst[other] >= best[place] for other in kept]):
            kept.remove(place)
    fixed = {place: AffineConstant(sign * int(best[place])) for place in kept if best[place] == worst[place]}
    return map.with_results([fixed.get(place, exprs[place]) for place in kept])
