"""The bounds that arithmetic on indices gives."""

from __future__ import annotations

from gpuopt.analysis.affine.expressions import combine
from gpuopt.analysis.affine.facts import VALUE_BOUNDS, Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import arith
from gpuopt.ir import Op, Value

_OPERATORS = {arith.AddI: "+", arith.MulI: "*", arith.FloorDivSI: "floordiv", arith.CeilDivSI: "ceildiv"}
# These agree with the affine operator where the dividend is not negative.
_TRUNCATING = {arith.DivSI: "floordiv", arith.DivUI: "floordiv", arith.RemSI: "mod", arith.RemUI: "mod"}


@VALUE_BOUNDS.on(*_OPERATORS)
def _operator(op: Op, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    kind = next(kind for base, kind in _OPERATORS.items() if isinstance(op, base))
    return combine(kind, *map(facts.of, op.operands))


@VALUE_BOUNDS.on(*_TRUNCATING)
def _truncating(op: Op, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    kind = next(kind for base, kind in _TRUNCATING.items() if isinstance(op, base))
    lhs, rhs = map(facts.of, op.operands)
    return combine(kind, lhs, rhs) if not rhs.terms and facts.system.implies(lhs) else None


@VALUE_BOUNDS.on(arith.SubI)
def _difference(op: arith.SubI, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    return facts.of(op.lhs) - facts.of(op.rhs)


@VALUE_BOUNDS.on(arith.MinSI, arith.MaxSI)
def _extreme(op: Op, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    return facts.extreme([facts.of(each) for each in op.operands], isinstance(op, arith.MaxSI), value)


@VALUE_BOUNDS.on(arith.Select)
def _select(op: arith.Select, value: Value, dim: int | None, facts: Facts) -> Linear:
    first, second = (facts.of(each, dim) for each in op.operands[1:])
    if first == second:
        return first
    found, facts.is_exact = facts.unknown(value, dim), False
    facts.system.choices += [[found - first, found - second], [first - found, second - found]]
    return found
