"""Changes the order of the loops in a perfect affine nest."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine.dependences import Dependences
from gpuopt.dialects import affine
from gpuopt.passes.loops.affine_bounds import set_bounds
from gpuopt.passes.loops.nests import perfect_nest


def sink_sequential_loops(outer: affine.For, dependences: Dependences) -> None:
    """Move outwards the loops along which no dependence has a distance. That never changes what the nest does."""
    nest = perfect_nest(outer)
    if len(nest) < 2 or any([loop.results or not all(map(outer.defined_outside, loop.operands)) for loop in nest]):
        return
    # mlir-opt goes by the affine accesses alone. The others can only stand in the way.
    free, others = list(nest), []
    for meeting in dependences.meetings(outer):
        if not all([isinstance(access.op, affine.Access) for access in meeting.accesses]):
            others.append(meeting)
        elif not (free := [loop for loop in free if not meeting.may_differ(loop.body.args[0])]):
            return
    order = free + [loop for loop in nest if loop not in free]
    if order != nest and not any(each.may_differ(loop.body.args[0]) for each in others for loop in free):
        permute(nest, order)


def permute(nest: Sequence[affine.For], order: Sequence[affine.For]) -> None:
    """Each op stays where it is, and takes the range and the variable of the loop at its place in `order`."""
    ranges = [(loop.lower, loop.upper, loop.step, loop.discardable_attrs, loop.body.args[0].uses) for loop in order]
    for loop, (lower, upper, step, attrs, uses) in zip(nest, ranges, strict=True):
        set_bounds(loop, lower, upper)
        loop.step = step
        loop.set_attrs(dict.fromkeys(loop.discardable_attrs) | attrs)
        for use in uses:
            use.op.set_operand(use.index, loop.body.args[0])
