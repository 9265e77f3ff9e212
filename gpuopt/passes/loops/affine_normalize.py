"""Makes affine loops count from zero by one."""

from __future__ import annotations

from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import Inputs
from gpuopt.dialects.affine.ops.control import Bound
from gpuopt.ir import AffineConstant, AffineDim, AffineMap, Op, Rewriter, Value
from gpuopt.passes.loops.affine_bounds import difference, promote_single_iteration, set_bounds

_ZERO = AffineConstant(0)


def affine_loop_normalize(root: Op, *, promote_single_iter: bool = False) -> None:
    """Make each affine.for and affine.parallel start at 0 and step by 1, unless it has several lower bounds.

        affine.for %i = 1 to 100 step 2 {          affine.for %n = 0 to 50 {
          ...                                =>      %i = affine.apply (%n * 2 + 1)

    promote-single-iter: replace an affine.for that runs once by its body.
    """
    rw = Rewriter()
    for op in root.walk_post():
        if isinstance(op, affine.Parallel):
            _normalize_parallel(rw, op)
        elif isinstance(op, affine.For) and not (promote_single_iter and promote_single_iteration(rw, op)):
            normalize(rw, op)


def normalize(rw: Rewriter, loop: affine.For) -> None:
    lower, step, variable = loop.lower, loop.step, loop.body.args[0]
    if len(lower[0].results) != 1 or step < 1 or (lower[0].constant_value == 0 and step == 1):
        return
    spans, operands = difference(loop.upper, lower)
    counts = spans.with_results([span.ceildiv(step) for span in spans.results])
    set_bounds(loop, (AffineMap.constant(0), ()), (counts, operands))
    loop.step = 1
    rw.move_to_start(loop.body)
    rw.loc = loop.loc
    _stand_in(rw, variable, difference(lower, (AffineMap(1, 0, (AffineDim(0) * -step,)), [variable])))


def _stand_in(rw: Rewriter, variable: Value, meaning: Bound) -> None:
    former = rw.insert(affine.Apply(*meaning))
    rw.replace_uses(variable, former.out, lambda user: user is not former)


def _normalize_parallel(rw: Rewriter, loop: affine.Parallel) -> None:
    lower, steps = loop.lower, loop.steps
    starts = lower[0].results
    if not len(starts) == len(loop.upper_bounds_map.results) == len(steps) or min(steps, default=0) < 1:
        return
    if set(starts) == {_ZERO} and set(steps) == {1}:
        return
    spans, operands = difference(loop.upper, lower)
    rw.move_to_start(loop.region.entry)
    rw.loc = loop.loc
    for variable, start, step in zip(loop.region.args, starts, steps, strict=True):
        inputs = Inputs(*lower)
        _stand_in(rw, variable, inputs.applied([start + inputs.add(variable, as_symbol=False) * step]))
    loop.lower_bounds_map = AffineMap(0, 0, (_ZERO,) * len(steps))
    loop.upper_bounds_map = spans.with_results(
        [span.ceildiv(step) for span, step in zip(spans.results, steps, strict=True)]
    )
    loop.map_operands, loop.steps = operands, [1] * len(steps)
