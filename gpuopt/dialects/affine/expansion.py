"""Builds the arith ops that compute affine expressions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce

from gpuopt.dialects import arith
from gpuopt.ir import AffineBinary, AffineConstant, AffineExpr, AffineMap, Builder, CompileError, Value


def _constants(b: Builder, *numbers: int) -> list[Value]:
    return [b(arith.index_constant(number)) for number in numbers]


def positive_remainder(b: Builder, remainder: Value, by: Value, zero: Value, flags: str = "none") -> Value:
    """The `mod` that goes with a remainder that has the dividend's sign."""
    negative = b(arith.CmpI("slt", remainder, zero))
    return b(arith.Select(negative, b(arith.AddI(remainder, by, overflow_flags=frozenset([flags]))), remainder))


def _modulo(b: Builder, lhs: Value, rhs: Value) -> Value:
    return positive_remainder(b, b(arith.RemSI(lhs, rhs)), rhs, b(arith.index_constant(0)))


def _floor_quotient(b: Builder, lhs: Value, rhs: Value) -> Value:
    """`-1 - (-1 - lhs) / rhs` if `lhs` is negative."""
    zero, minus_one = _constants(b, 0, -1)
    negative = b(arith.CmpI("slt", lhs, zero))
    quotient = b(arith.DivSI(b(arith.Select(negative, b(arith.SubI(minus_one, lhs)), lhs)), rhs))
    return b(arith.Select(negative, b(arith.SubI(minus_one, quotient)), quotient))


def _ceiling_quotient(b: Builder, lhs: Value, rhs: Value) -> Value:
    """`(lhs - 1) / rhs + 1` if `lhs` is positive, else `-(-lhs / rhs)`."""
    zero, one = _constants(b, 0, 1)
    not_positive = b(arith.CmpI("sle", lhs, zero))
    dividend = b(arith.Select(not_positive, b(arith.SubI(zero, lhs)), b(arith.SubI(lhs, one))))
    quotient = b(arith.DivSI(dividend, rhs))
    return b(arith.Select(not_positive, b(arith.SubI(zero, quotient)), b(arith.AddI(quotient, one))))


NSW = frozenset(["nsw"])
_OPERATORS = {
    "+": lambda b, lhs, rhs: b(arith.AddI(lhs, rhs)),
    "*": lambda b, lhs, rhs: b(arith.MulI(lhs, rhs, overflow_flags=NSW)),
    "mod": _modulo,
    "floordiv": _floor_quotient,
    "ceildiv": _ceiling_quotient,
}


@cache
def bad_division(map: AffineMap) -> str | None:
    """Why the map cannot be expanded, if it cannot."""
    for expr in [each for result in map.results for each in result.walk()]:
        match expr:
            case AffineBinary("mod" | "floordiv" | "ceildiv" as kind, _, AffineConstant(by)) if by <= 0:
                return f"{'modulo' if kind == 'mod' else 'division'} by non-positive value is not supported"
    return None


def expand(b: Builder, map: AffineMap, values: Sequence[Value]) -> list[Value]:
    """A value for each result of `map`."""

    def value_of(expr: AffineExpr) -> Value:
        if isinstance(expr, AffineConstant):
            return b(arith.index_constant(expr.value))
        if not isinstance(expr, AffineBinary):
            return values[map.inputs.index(expr)]
        found: Value = _OPERATORS[expr.kind](b, value_of(expr.lhs), value_of(expr.rhs))
        return found

    if problem := bad_division(map):
        raise CompileError(problem, b.loc)
    return [value_of(expr) for expr in map.results]


def expand_extreme(b: Builder, map: AffineMap, values: Sequence[Value], is_max: bool) -> Value:
    """The greatest or the least result of `map`."""
    kind = arith.MaxSI if is_max else arith.MinSI
    return reduce(lambda lhs, rhs: b(kind(lhs, rhs)), expand(b, map, values))
