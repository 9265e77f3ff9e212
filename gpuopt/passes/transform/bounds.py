"""The meanings of the ops that decide `affine.min` and `affine.max`."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine
from gpuopt.dialects.transform.interfaces import Consuming
from gpuopt.dialects.transform.ops import loops
from gpuopt.ir import Op, Rewriter, Value, index
from gpuopt.passes.linalg.rule_sets import canonical_of
from gpuopt.passes.loops.extremes import decided
from gpuopt.passes.transform.meanings import State, meaning
from gpuopt.rewrite.greedy import apply_to_ops


def _decide(op: Consuming, state: State, known: Callable[[], Facts]) -> None:
    targets = state.ops(op.target)
    for target in targets:
        if not isinstance(target, affine.MinMax):
            raise op.plain_error("target must be affine.min or affine.max").note(target.loc, "target op")

    def decide(target: affine.MinMax, rw: Rewriter) -> Op | None:
        return decided(target, known())

    rules = canonical_of(affine.Min, affine.Max)
    rules.add(affine.MinMax, decide)
    apply_to_ops(state.root, targets[::-1], rules, strict=True, listener=state.listener)


@meaning(loops.SimplifyMinMax)
def simplify_min_max(op: loops.SimplifyMinMax, state: State) -> None:
    _decide(op, state, Facts)


@meaning(loops.SimplifyBounded)
def simplify_bounded(op: loops.SimplifyBounded, state: State) -> None:
    bounds: list[tuple[Value, int, int]] = []
    for handle, lower, upper in zip(op.bounded_values, op.lower_bounds, op.upper_bounds, strict=True):
        for bounded in state.ops(handle):
            if bounded.result_types != (index,):
                message = "expected bounded value handle to point to one or multiple single-result index-typed ops"
                raise op.plain_error(message).note(bounded.loc, "multiple/non-index result")
            bounds.append((bounded.result, lower, upper))

    def known() -> Facts:
        facts = Facts(stop=lambda value: True)
        for value, lower, upper in bounds:
            facts.assume(facts.of(value) - lower, -facts.of(value) + upper - 1)
        return facts

    _decide(op, state, known)
