"""Simplifying affine expressions by flattening them to a sum of terms with constant factors.

A term is a dimension, a symbol, or a *local*: a quotient, or a product or remainder whose right
side is not constant. Terms are put back together in mlir-opt's order, which shows in its output.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache

from gpuopt.ir.builtin.affine import (
    AFFINE_OPERATORS,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
)

ZERO, ONE = AffineConstant(0), AffineConstant(1)
_LONGEST_CYCLE = 12
Flat = dict[AffineExpr, int]  # the factor of each term; that of ONE is the constant


class _NotFlat(Exception):
    """The expression divides by a constant that is not positive, or overflows."""


class _Flattener:
    def __init__(self) -> None:
        self.locals: dict[AffineExpr, int] = {}  # numbered as they turn up

    def flatten(self, expr: AffineExpr) -> Flat:
        if not isinstance(expr, AffineBinary):
            return {ONE: expr.value} if isinstance(expr, AffineConstant) else {expr: 1}
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if expr.kind == "+":
            return _sum(lhs, rhs, 1)
        if not isinstance(expr.rhs, AffineConstant):
            return self._local(AFFINE_OPERATORS[expr.kind](self.rebuild(lhs), self.rebuild(rhs)))
        by = expr.rhs.value
        if expr.kind == "*":
            return _sum({}, lhs, by)
        if by <= 0:
            raise _NotFlat
        common = math.gcd(by, *lhs.values())
        reduced = {term: factor // common for term, factor in lhs.items()}
        if common == by:
            return {} if expr.kind == "mod" else reduced
        dividend, divisor = self.rebuild(reduced), by // common
        quotient = self._local(dividend.ceildiv(divisor) if expr.kind == "ceildiv" else dividend // divisor)
        return _sum(lhs, quotient, -by) if expr.kind == "mod" else quotient

    def _local(self, expr: AffineExpr) -> Flat:
        term = _Local(expr)
        self.locals.setdefault(term, len(self.locals))
        return {term: 1}

    def _rank(self, term: AffineExpr) -> tuple[int, int]:
        if isinstance(term, AffineDim):
            return 0, term.position
        if isinstance(term, AffineSymbol):
            return 1, term.position
        return (3, 0) if term is ONE else (2, self.locals[term])

    def rebuild(self, flat: Flat) -> AffineExpr:
        """Dimensions, symbols, locals, and then the constant."""
        return _total(flat, sorted(flat, key=self._rank))

    def rebuild_by_variable(self, flat: Flat) -> AffineExpr:
        """The order for a semi-affine expression: terms go by the position of their first variable."""
        terms = sorted([term for term in flat if flat[term]], key=self._rank)

        def rank(term: AffineExpr) -> tuple[int, ...]:
            number = self._rank(term)[1]
            match term:
                case AffineDim(position):
                    return 0, position, 0
                case _Local(AffineBinary(_, AffineDim(position), AffineConstant())):
                    return 0, position, 1, -number
                case _Local(AffineBinary(_, AffineDim(position), AffineDim(other) | AffineSymbol(other))):
                    return 0, position, 2, other
                case AffineSymbol(position):
                    return 0, position, 3
                case _Local(AffineBinary(_, AffineSymbol(position), AffineSymbol() | AffineDim() | AffineConstant())):
                    return 0, position, 4, number
            return (1,)

        return _total(flat, sorted(terms, key=rank))


class _Local(AffineExpr):
    """Keeps a local apart from a variable or constant that it happens to simplify to."""

    expr: AffineExpr


def _sum(lhs: Flat, rhs: Flat, scale: int) -> Flat:
    total = dict(lhs)
    for term, factor in rhs.items():
        total[term] = total.get(term, 0) + factor * scale
        if not -(2**63) <= total[term] < 2**63:
            raise _NotFlat
    return total


def _total(flat: Flat, terms: Sequence[AffineExpr]) -> AffineExpr:
    total: AffineExpr = ZERO
    for term in terms:
        if flat[term]:
            total += (term.expr if isinstance(term, _Local) else term) * flat[term]
    return total


def linear_form(expr: AffineExpr) -> Flat | None:
    """The factors of the dimensions, the symbols and ONE, if the expression needs no local."""
    flattener = _Flattener()
    try:
        flat = flattener.flatten(expr)
    except _NotFlat:
        return None
    return None if flattener.locals else {term: factor for term, factor in flat.items() if factor}


def summands(expr: AffineExpr) -> Iterator[AffineExpr]:
    if isinstance(expr, AffineBinary) and expr.kind == "+":
        yield from summands(expr.lhs)
        yield from summands(expr.rhs)
    else:
        yield expr


def is_pure(expr: AffineExpr) -> bool:
    """Whether it multiplies and divides by constants only."""
    return all(
        each.kind == "+" or isinstance(each.rhs, AffineConstant)
        for each in expr.walk()
        if isinstance(each, AffineBinary)
    )


def _quotient(expr: AffineExpr, symbol: AffineExpr, kind: str, strictly: bool = False) -> AffineExpr | None:
    """`expr` divided by `symbol`, if that can be seen to cancel: `strictly`, or once `kind` has rounded it."""
    if not isinstance(expr, AffineBinary):
        if expr is symbol:
            return ONE
        return ZERO if expr is ZERO else None
    if expr.kind == "*":
        if left := _quotient(expr.lhs, symbol, kind, True):
            return left * expr.rhs
        right = _quotient(expr.rhs, symbol, kind, True)
        return right and expr.lhs * right
    if expr.kind in ("+", "mod"):
        left, right = (_quotient(side, symbol, kind, True) for side in (expr.lhs, expr.rhs))
        if expr.kind == "+" and not strictly and (left is None) != (right is None):  # one term may be rounded
            left, right = left or _quotient(expr.lhs, symbol, kind), right or _quotient(expr.rhs, symbol, kind)
    elif expr.kind == kind and not strictly:
        left, right = _quotient(expr.lhs, symbol, kind), expr.rhs
    else:
        return None
    return left and right and AFFINE_OPERATORS[expr.kind](left, right)


def _drops_its_remainder(expr: AffineExpr, divisor: AffineExpr) -> bool:
    """Whether it is `x - x mod divisor`."""
    for term in summands(expr):
        match term:
            case AffineBinary("*", AffineBinary("mod", x, by), AffineConstant(-1)) if by is divisor:
                if _simplify_once(expr - term - x) is ZERO:
                    return True
    return False


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    if not isinstance(expr, AffineBinary):
        return expr
    lhs, rhs = _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if expr.kind == "mod" and _drops_its_remainder(lhs, rhs):
        return ZERO
    divides_by_symbol = expr.kind not in ("+", "*") and isinstance(rhs, AffineSymbol)
    if divides_by_symbol and (quotient := _quotient(lhs, rhs, expr.kind)):
        return ZERO if expr.kind == "mod" else quotient
    return AFFINE_OPERATORS[expr.kind](lhs, rhs)


@cache
def _simplify_once(expr: AffineExpr) -> AffineExpr:
    if not is_pure(expr):
        expr = _cancel_symbols(expr)
    flattener = _Flattener()
    try:
        flat = flattener.flatten(expr)
    except _NotFlat:
        return expr
    rebuilt = flattener.rebuild(flat)
    return rebuilt if rebuilt is expr or is_pure(expr) else flattener.rebuild_by_variable(flat)


def simplify_expr(expr: AffineExpr) -> AffineExpr:
    """Collect like terms and cancel common factors: `(d0 * 4 + d0 * 2) floordiv 3` is `d0 * 2`."""
    # Some semi-affine sums only swap their terms back and forth, which would keep a driver busy for ever.
    later = _simplify_once(expr)
    for _ in range(_LONGEST_CYCLE):
        if later is expr:
            return expr
        later = _simplify_once(later)
    return _simplify_once(expr)


@cache
def simplify_map(map: AffineMap) -> AffineMap:
    return map.with_results([simplify_expr(expr) for expr in map.results])
