"""From affine expressions to linear sums, and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.analysis.affine.linear import Linear, Quotient, Variable
from gpuopt.ir import AffineBinary, AffineConstant, AffineExpr, affine_expr

_DIVISIONS = {"floordiv": Linear.__floordiv__, "ceildiv": Linear.ceildiv, "mod": Linear.__mod__}


def combine(kind: str, lhs: Linear, rhs: Linear) -> Linear | None:
    """An operator of affine expressions, if its result is linear."""
    if kind == "+":
        return lhs + rhs
    if kind == "*":
        if not rhs.terms:
            return lhs * rhs.constant
        return rhs * lhs.constant if not lhs.terms else None
    return None if rhs.terms or rhs.constant < 1 else _DIVISIONS[kind](lhs, rhs.constant)


def linear_of(
    expr: AffineExpr, meaning: Callable[[AffineExpr], Linear], opaque: Callable[[Variable], Linear] = Linear.of
) -> Linear:
    """`meaning` gives each dimension and symbol. `opaque` gives what is not linear, from its operator and operands."""
    if isinstance(expr, AffineConstant):
        return Linear(expr.value)
    if not isinstance(expr, AffineBinary):
        return meaning(expr)
    parts = expr.kind, linear_of(expr.lhs, meaning, opaque), linear_of(expr.rhs, meaning, opaque)
    return combine(*parts) or opaque(parts)


def as_expression(linear: Linear, name: Callable[[Any], AffineExpr]) -> AffineExpr:
    """`name` gives the dimension or symbol of each variable."""
    total = affine_expr(0)
    for variable, factor in linear.terms.items():
        if isinstance(variable, Quotient):
            total += as_expression(variable.dividend, name) // variable.divisor * factor
        else:
            total += name(variable) * factor
    return total + linear.constant
