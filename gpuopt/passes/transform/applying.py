"""The meanings of the ops that apply patterns, clean-ups and passes."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import builtin
from gpuopt.dialects.transform.attributes import ParamOperand
from gpuopt.dialects.transform.interfaces import listed_in
from gpuopt.dialects.transform.ops import applying
from gpuopt.interfaces.effects import is_trivially_dead
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import ISOLATED, ArrayAttr, Attribute, CompileError, Op, Rules, StringAttr, canonical
from gpuopt.passes.general.cse import eliminate_common
from gpuopt.passes.general.licm import hoist_invariants
from gpuopt.passes.manager import run_within_pass
from gpuopt.passes.pipeline import Pipeline, Step
from gpuopt.passes.registry import find_pass, has_pass
from gpuopt.passes.table import ANY
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each, patterns_named
from gpuopt.passes.transform.registry import rules_of
from gpuopt.rewrite.greedy import apply_greedily, apply_to_ops

_MAX_CSE_ROUNDS = 50


def require_apart(op: Op, target: Op) -> None:
    """The script must not be rewritten while it runs."""
    if target.contains(op):
        error = op.plain_error("cannot apply transform to itself (or one of its ancestors)")
        error.note(target.loc, "target payload op")
        raise error.hint(op.loc, 'match ops{["func.func"]} in it, and apply this to those')


class _InOrder(Rules):
    """Several sets, of which each may look its rules up in its own way."""

    def __init__(self, sets: Sequence[Rules]) -> None:
        super().__init__()
        self.sets = sets

    def before(self, kind: type[Op]) -> Sequence[Rules]:
        return [part for rules in self.sets for part in (*rules.before(kind), rules)]


@patterns_named("canonicalization")
def canonicalization(op: Op) -> Rules:
    return canonical


@meaning_for_each(applying.ApplyPatterns)
def apply_patterns(op: applying.ApplyPatterns, target: Op, state: State) -> None:
    require_apart(op, target)
    rules = _InOrder([rules_of(each) for each in listed_in(op.patterns)])
    for _ in range(_MAX_CSE_ROUNDS):
        if not target.traits & ISOLATED:
            apply_to_ops(target, target.walk_post()[:-1], rules, listener=state.listener)
        elif not apply_greedily(
            target, rules, max_iterations=op.max_iterations, max_rewrites=op.max_num_rewrites, listener=state.listener
        ):
            raise failure(target, "greedy pattern application failed")
        if not op.apply_cse or not eliminate_common(target, state.listener):
            return
    raise op.plain_error(f"patterns and CSE still undo each other after {_MAX_CSE_ROUNDS} rounds")


@meaning_for_each(applying.ApplyCSE)
def apply_cse(op: applying.ApplyCSE, target: Op, state: State) -> None:
    require_apart(op, target)
    eliminate_common(target, state.listener)


@meaning_for_each(applying.ApplyDCE)
def apply_dce(op: applying.ApplyDCE, target: Op, state: State) -> None:
    require_apart(op, target)
    pending = target.walk_post()[:-1]
    while pending:
        each = pending.pop()
        if not each.is_erased and is_trivially_dead(each):
            makers = [value.op for inner in each.walk() for value in inner.operands if value.op]
            state.rw.erase(each)
            pending += [maker for maker in makers if maker is not target and target.contains(maker)]


@meaning_for_each(applying.ApplyLICM, LoopLike)
def apply_licm(op: applying.ApplyLICM, target: LoopLike, state: State) -> None:
    hoist_invariants(target)


def _option_text(value: Attribute, op: applying.ApplyRegisteredPass, state: State) -> str:
    if isinstance(value, (ParamOperand, ArrayAttr)):
        items = value.items if isinstance(value, ArrayAttr) else state.params(op.dynamic_options[value.number])
        return ",".join([_option_text(item, op, state) for item in items])
    return value.value if isinstance(value, StringAttr) else value.untyped_text


@meaning_for_each(applying.ApplyRegisteredPass)
def apply_registered_pass(op: applying.ApplyRegisteredPass, target: Op, state: State) -> Outcome:
    if not has_pass(op.pass_name):
        error = op.plain_error(f"unknown pass or pass pipeline: {op.pass_name}")
        try:
            find_pass(op.pass_name)
        except CompileError as advice:
            raise error.hint(op.loc, advice.diagnostics[0].message) from None
    options = " ".join([f"{key}={_option_text(value, op, state)}" for key, value in op.options.items])
    try:
        step = Step(find_pass(op.pass_name), options)
    except CompileError as cause:
        error = op.plain_error(f"failed to add pass or pass pipeline to pipeline: {op.pass_name}")
        raise error.hint(op.loc, cause.diagnostics[0].message) from None
    require_apart(op, target)
    pipeline = Pipeline(ANY)
    # A pass on functions that is given a module runs on the functions in it.
    if isinstance(target, builtin.Module):
        pipeline.anchor = target.name
        pipeline.add(step)
    else:
        pipeline.items.append(step)
    try:
        run_within_pass(pipeline, target, verify_each=True)
    except CompileError as cause:
        raise cause.followed_by(failure(op, "pass pipeline failed", target, "target op")) from cause.__cause__
    return target
