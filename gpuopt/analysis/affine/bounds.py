"""The bounds of an index, or of one size of a shaped value. `facts.VALUE_BOUNDS` says what each op contributes."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.analysis.affine.expressions import as_expression
from gpuopt.analysis.affine.facts import Facts, Unknown
from gpuopt.analysis.affine.linear import Variable
from gpuopt.interfaces.views import Index
from gpuopt.ir import AffineExpr, AffineMap, AffineSymbol, Value
from gpuopt.ir.builtin.flattening import simplify_map

Quantity = tuple[Value, int | None]  # an index, or one size of a shaped value


def constant_bound(value: Index, dim: int | None = None, *, upper: bool) -> int | None:
    """The greatest or the least that it can be."""
    facts = Facts()
    subject = facts.of(value, dim)
    return facts.system.maximum(subject) if upper else facts.system.minimum(subject)


def affine_bound(
    value: Value, dim: int | None = None, *, upper: bool, stop: Callable[[Value], bool]
) -> tuple[AffineMap, list[Quantity]] | None:
    """An inclusive bound in terms of the values that `stop` picks, each a symbol of the map.

    An upper bound is the least of the map's results, and a lower bound the greatest.
    """

    def is_kept(variable: Variable) -> bool:
        return isinstance(variable, Unknown) and variable.value is not None and stop(variable.value)

    def name(variable: Unknown) -> AffineExpr:
        assert variable.value is not None
        return AffineSymbol(operands.setdefault((variable.value, variable.dim), len(operands)))

    facts = Facts(stop)
    subject = facts.of(value, dim)
    operands: dict[Quantity, int] = {}
    lower_limits, upper_limits = facts.system.limits(subject, is_kept)
    results = tuple([as_expression(each, name) for each in (upper_limits if upper else lower_limits)])
    return (simplify_map(AffineMap(0, len(operands), results)), list(operands)) if results else None


def is_at_most(first: Index, second: Index) -> bool:
    """Whether `first <= second` is proved."""
    facts = Facts()
    margin = facts.of(second) - facts.of(first)
    return facts.system.implies(margin)


def constant_difference(first: Quantity, second: Quantity) -> int | None:
    """`first - second`, if that is always the same."""
    facts = Facts()
    difference = facts.of(*first) - facts.of(*second)
    least = facts.system.minimum(difference)
    return least if least is not None and facts.system.implies(-difference + least) else None
