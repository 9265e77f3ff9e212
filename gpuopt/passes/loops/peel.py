"""Splits the last or the first iteration off an `scf.for`."""

from __future__ import annotations

from gpuopt.analysis.affine.bounds import is_at_most
from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine, arith, scf
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.ir import UNIT, AffineMap, AffineSymbol, Op, Rewriter, Rules, Value, index
from gpuopt.passes.loops.extremes import decided
from gpuopt.passes.loops.nests import append_copy
from gpuopt.rewrite.greedy import apply_greedily

_LOWER, _UPPER, _STEP = map(AffineSymbol, range(3))
# Marks, which are attributes so that a copy of a loop has them too.
_PEELED, _PARTIAL = "gpuopt.peeled", "gpuopt.partial"


def scf_for_loop_peeling(root: Op, *, peel_front: bool = False, skip_partial: bool = True) -> None:
    """Split each scf.for into its whole steps and a last partial one, and decide the affine.min ops in both.

        scf.for %i = %c0 to %c10 step %c4 {           scf.for %i = %c0 to %c8 step %c4 { work(%c4) }
          work(affine.min (4, 10 - %i))         =>    scf.for %i = %c8 to %c10 step %c4 { work(10 - %i) }
        }

    peel-front: split off the first iteration instead.
    skip-partial: leave the loops within a partial iteration alone.
    """
    patterns = Rules()

    @patterns.on(scf.For)
    def peel(loop: scf.For, rw: Rewriter) -> bool:
        if loop.get_attr(_PEELED):
            return False
        if skip_partial and not peel_front and any(op.get_attr(_PARTIAL) for op in loop.ancestors()):
            return False
        partial = peel_first(rw, loop) if peel_front else peel_last(rw, loop)
        if partial is not None:
            partial.set_attrs({_PEELED: UNIT, _PARTIAL: UNIT})
            loop.set_attr(_PEELED, UNIT)
            rw.changed(partial)
            rw.changed(loop)
        return partial is not None

    apply_greedily(root, patterns)
    for loop in root.find(scf.For):
        loop.set_attrs({_PEELED: None, _PARTIAL: None})


def peel_last(rw: Rewriter, loop: scf.For) -> scf.For | None:
    """Returns the loop of the partial iteration. None if there can be none."""
    bounds = lower, upper, step = loop.operands[:3]
    if loop.unsigned_cmp or (step.const is not None and step.const <= 1):
        return None
    rw.build_at(loop)
    if step.type is index:
        rest = composed_apply(AffineMap(0, 3, ((_UPPER - _LOWER) % _STEP,)), bounds)
        rest.erase()
        if rest.map.constant_value == 0:
            return None
        middle = rw.fold(affine.Apply(AffineMap(0, 3, (_UPPER - (_UPPER - _LOWER) % _STEP,)), bounds))
    elif loop.trip_count is not None and (upper.const - lower.const) % step.const == 0:
        return None
    else:
        middle = rw.fold(arith.SubI(upper, rw.fold(arith.RemUI(rw.fold(arith.SubI(upper, lower)), step))))
    if not is_at_most(lower, upper):
        # With bounds that are the wrong way round, neither loop may run.
        middle = rw.fold(arith.Select(rw.fold(arith.CmpI("slt", lower, upper)), middle, lower))
    partial = append_copy(rw, loop)
    partial.lower_bound = loop.upper_bound = middle
    rw.changed(loop)
    _decide_extremes(rw, loop, upper, is_whole=True)
    _decide_extremes(rw, partial, upper, is_whole=False)
    return partial


def _decide_extremes(rw: Rewriter, loop: scf.For, end: Value, is_whole: bool) -> None:
    """In a whole iteration there is room for a step before the former `end`, and in the partial one there is not."""
    for op in loop.find(affine.MinMax):
        facts = Facts(stop=lambda value: True)
        spare = facts.of(end) - facts.of(loop.induction_var) - facts.of(loop.step)
        facts.assume(spare if is_whole else -spare - 1)
        rw.build_at(op)
        if simpler := decided(op, facts):
            rw.replace(op, simpler)


def peel_first(rw: Rewriter, loop: scf.For) -> scf.For | None:
    """Returns the loop of the first iteration. None if it is known that there is no other."""
    lower, upper, step = loop.operands[:3]
    if loop.unsigned_cmp or loop.trip_count in (0, 1) or (step.const is not None and step.const < 1):
        return None
    rw.build_at(loop)
    if step.type is index:
        second = rw.fold(affine.Apply(AffineMap(0, 2, (AffineSymbol(0) + AffineSymbol(1),)), [lower, step]))
    else:
        second = rw.fold(arith.AddI(lower, step))
    facts = Facts()
    span = facts.of(upper) - facts.of(lower)
    end = second if facts.system.implies(span - 1) else rw.fold(arith.MinSI(second, upper))
    first = rw.clone(loop)
    first.upper_bound = end
    loop.lower_bound, loop.init_args = second, first.results
    rw.changed(loop)
    return first
