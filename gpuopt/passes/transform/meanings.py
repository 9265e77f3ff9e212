"""Giving a transform op its meaning. A plugin does it in the same way; `docs/schedules.md` has an example.

    @meaning_for_each(Generalize, linalg.Structured)
    def generalize_op(op: Generalize, target: linalg.Structured, state: State) -> Outcome:
        return generalize(state.rw, target)

A meaning returns the items of the op's one result, or a tuple with those of each result. It raises
`failure(op, "why")`, or lets a `Decline` through, if it does not apply and has changed nothing; any other
`CompileError` ends the run. A module of this package is listed in `registry.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TypeVar

from gpuopt.analysis.cache import NestedRun, will_change
from gpuopt.ir import Decline, Op, Rules
from gpuopt.passes.transform.failures import Silenceable, declined, failure
from gpuopt.passes.transform.handles import Item, Outcome
from gpuopt.passes.transform.registry import MEANINGS, RULE_SETS
from gpuopt.passes.transform.state import State, by_result

__all__ = [
    "Outcome",
    "State",
    "conversion_named",
    "failure",
    "meaning",
    "meaning_for_each",
    "patterns_named",
    "plain_patterns",
]

Meaning = TypeVar("Meaning", bound=Callable[..., Outcome])
MakesRules = TypeVar("MakesRules", bound=Callable[..., Rules])


def meaning(*kinds: type[Op]) -> Callable[[Meaning], Meaning]:
    """For a function `(op, state)`, which reads the op's handles from the state."""

    def register(function: Meaning) -> Meaning:
        MEANINGS.update({kind.name: function for kind in kinds})
        return function

    return register


def meaning_for_each(kind: type[Op], *targets: type) -> Callable[[Meaning], Meaning]:
    """For a function `(op, target, state)`, which is called for each op of the first operand; the results are joined.

    A target must be of one of the classes, if any are given. `state.rw` stands before it, and has its location.
    """

    def register(function: Meaning) -> Meaning:
        MEANINGS[kind.name] = lambda op, state: for_each(op, state, function, *targets)
        return function

    return register


def for_each(op: Op, state: State, function: Callable[..., Outcome], *kinds: type) -> Outcome:
    """A failure at one target does not keep the function from the others."""
    joined: list[list[Item]] = [[] for _ in op.results]
    failures: list[Silenceable] = []
    with NestedRun():
        for target in state.ops(op.operands[0]):
            if target.is_erased:
                failures.append(failure(op, "a target was erased with an earlier one that held it", target))
                continue
            if target.parent is not None:
                state.rw.move_before(target)
            state.rw.loc = target.loc
            will_change(target)
            try:
                if kinds and not isinstance(target, kinds):
                    raise failure(op, "transform applied to the wrong op kind", target)
                for items, more in zip(joined, by_result(op, function(op, target, state)), strict=True):
                    items += more
            except Decline as reason:
                failures.append(declined(op, reason, target))
            except Silenceable as error:
                failures.append(error)
    if failures:
        state.bind_results(op, joined)
        raise reduce(Silenceable.followed_by, failures)
    return joined


def _rules_named(prefix: str, names: Sequence[str]) -> Callable[[MakesRules], MakesRules]:
    def register(function: MakesRules) -> MakesRules:
        RULE_SETS.update({f"transform.{prefix}.{name}": function for name in names})
        return function

    return register


def patterns_named(*names: str) -> Callable[[MakesRules], MakesRules]:
    """For a function `(op)` that gives the rules of `transform.apply_patterns.NAME`. The op has the options."""
    return _rules_named("apply_patterns", names)


def conversion_named(*names: str) -> Callable[[MakesRules], MakesRules]:
    """Likewise for `transform.apply_conversion_patterns.NAME`."""
    return _rules_named("apply_conversion_patterns", names)


def plain_patterns(dialect: str, **sets: Rules) -> None:
    """For the sets `transform.apply_patterns.DIALECT.NAME` that have no options."""
    RULE_SETS.update({f"transform.apply_patterns.{dialect}.{name}": partial(_given, sets[name]) for name in sets})


def _given(rules: Rules, op: Op) -> Rules:
    return rules
