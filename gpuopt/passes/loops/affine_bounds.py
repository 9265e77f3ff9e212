"""Counting the trips of an `affine.for`, and building and changing its bounds."""

from __future__ import annotations

import math

from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine, arith
from gpuopt.dialects.affine.compose import Applied, Inputs, canonicalize, compose
from gpuopt.dialects.affine.ops.control import Bound
from gpuopt.interfaces.functions import Function
from gpuopt.ir import AffineConstant, AffineMap, Block, Location, Region, Rewriter, Value, index
from gpuopt.passes.loops.nests import inline_iteration


def new_loop(lower: Bound, upper: Bound, step: int, loc: Location) -> affine.For:
    """One that is empty, and in no block."""
    body = Block([index], loc)
    body.insert(affine.Yield.create(loc=loc))
    loop = affine.For(*lower, *upper, step, (), (), Region(body))
    loop.loc = loc
    return loop


def set_bounds(loop: affine.For, lower: Bound | None = None, upper: Bound | None = None) -> None:
    if lower is not None:
        loop.lower_bound_map, loop.lower_bound_operands = lower
    if upper is not None:
        loop.upper_bound_map, loop.upper_bound_operands = upper


def difference(first: Bound, second: Bound) -> Applied:
    """Each result of `first` less that of `second`, which may also have just one."""
    inputs = Inputs()
    ours, theirs = inputs.adopt(*first), inputs.adopt(*second)
    theirs *= len(ours) // len(theirs)
    return canonicalize(*compose(*inputs.applied([one - other for one, other in zip(ours, theirs, strict=True)])))


def trip_counts(loop: affine.For) -> Applied | None:
    """The least of these is how often it runs, unless that is negative. None if it has several lower bounds."""
    if loop.trip_count is not None:
        return AffineMap.constant(loop.trip_count), []
    if len(loop.lower_bound_map.results) != 1 or loop.step < 1:
        return None
    spans, operands = difference(loop.upper, loop.lower)
    return spans.with_results([span.ceildiv(loop.step) for span in spans.results]), operands


def constant_trip_count(loop: affine.For) -> int | None:
    counts = trip_counts(loop)
    numbers = [each.value for each in counts[0].results if isinstance(each, AffineConstant)] if counts else []
    return max(0, min(numbers)) if counts and len(numbers) == len(counts[0].results) else None


def trips_are_multiple_of(loop: affine.For, factor: int) -> bool:
    counts = trip_counts(loop)
    return (math.gcd(*[each.divisor for each in counts[0].results]) if counts else 1) % factor == 0


def spans_at_least(loop: affine.For, least: int) -> bool:
    """Whether each upper bound is proved to be so much above each lower one."""
    facts = Facts()
    lower, upper = facts.results(*loop.lower), facts.results(*loop.upper)
    return facts.system.implies(*[end - first - least for first in lower for end in upper])


def promote_single_iteration(rw: Rewriter, loop: affine.For) -> bool:
    """Replace a loop that runs once by its body."""
    if constant_trip_count(loop) != 1:
        return False
    (map, operands), variable = loop.lower, loop.body.args[0]
    rw.build_at(loop)
    first: Value = variable
    if variable.is_used and map.constant_value is not None:
        if function := loop.enclosing(Function):  # where mlir-opt puts the constant
            rw.move_to_start(function.body.entry)
        first = rw(arith.index_constant(map.constant_value))
    elif variable.is_used:
        first = operands[0] if map is AffineMap.identity(1) else rw(affine.Apply(map, operands))
    inline_iteration(rw, loop, first)
    return True
