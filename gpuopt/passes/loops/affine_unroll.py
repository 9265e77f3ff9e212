"""Unrolls affine loops."""

from __future__ import annotations

from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import Inputs, canonicalize, compose
from gpuopt.ir import AffineDim, AffineMap, Op, Rewriter, Value, index
from gpuopt.passes.loops.affine_bounds import (
    constant_trip_count,
    promote_single_iteration,
    set_bounds,
    spans_at_least,
    trip_counts,
    trips_are_multiple_of,
)
from gpuopt.passes.loops.nests import (
    append_copy,
    check_unrolled_size,
    fits_type,
    innermost_loops,
    is_empty,
    repeat_body,
)

_FULLY = -1


def affine_loop_unroll(
    root: Op,
    *,
    cleanup_unroll: bool = False,
    unroll_factor: int = 4,
    unroll_full_threshold: int | None = None,
    unroll_num_reps: int = 1,
    unroll_up_to_factor: bool = False,
) -> None:
    """Unroll each innermost affine.for. A second loop does the iterations that are left over.

        affine.for %i = 0 to 7 {          affine.for %i = 0 to 6 step 2 {
          "work"(%i)                =>      "work"(%i)
        }                                   "work"(%i + 1)
                                          }
                                          "work"(6)

    cleanup-unroll: also unroll the loop of the iterations that are left over, if their number is a constant.
    unroll-factor: how many iterations to make one; -1 for all.
    unroll-full-threshold: with a factor of -1, unroll each loop, innermost or not, that has at most so many trips.
    unroll-num-reps: how many times to do all this.
    unroll-up-to-factor: fully unroll a loop that has fewer trips than the factor.
    """
    if unroll_factor < 1 and unroll_factor != _FULLY:
        raise root.plain_error(f"Invalid option: 'unroll-factor' should be greater than 0 or equal to {_FULLY}")
    rw = Rewriter()
    if unroll_factor == _FULLY and unroll_full_threshold is not None:
        counts = {loop: constant_trip_count(loop) for loop in root.find(affine.For)}
        for loop, count in counts.items():
            if count is not None and count <= unroll_full_threshold:
                unroll_fully(rw, loop)
        return

    def unroll_one(loop: affine.For) -> bool:
        if unroll_factor == _FULLY:
            return unroll_fully(rw, loop)
        if unroll_up_to_factor:
            return unroll(rw, loop, min(unroll_factor, constant_trip_count(loop) or unroll_factor))
        return unroll(rw, loop, unroll_factor, cleanup_unroll)

    for _ in range(unroll_num_reps):
        if not any([unroll_one(loop) for loop in innermost_loops(root, affine.For)]):
            break


def unroll_fully(rw: Rewriter, loop: affine.For) -> bool:
    count = constant_trip_count(loop)
    return count is not None and (count == 0 or unroll(rw, loop, count))


def unroll(rw: Rewriter, loop: affine.For, factor: int, unroll_rest: bool = False) -> bool:
    """Make one iteration of each `factor`. Says whether that could be done."""
    count, step = constant_trip_count(loop), loop.step
    if factor == 1:
        promote_single_iteration(rw, loop)
        return True
    if is_empty(loop):
        return True
    if count is not None and count < factor:
        return unroll_rest and unroll_fully(rw, loop)
    if unroll_rest and not trips_are_multiple_of(loop, factor) and count is not None:
        return unroll_fully(rw, loop)
    check_unrolled_size(loop, factor)
    if not split_off_rest(rw, loop, factor):
        return False
    loop.step = step * factor
    repeat_body(rw, loop, factor, lambda number: advanced(rw, loop, number * step))
    promote_single_iteration(rw, loop)
    return True


def advanced(rw: Rewriter, loop: affine.For, distance: int) -> Value:
    return rw(affine.Apply(AffineMap(1, 0, (AffineDim(0) + distance,)), loop.body.args[:1]))


def split_off_rest(rw: Rewriter, loop: affine.For, factor: int) -> bool:
    """Leave the loop a multiple of `factor` trips, and give the others to a copy after it."""
    if not fits_type(loop.step * factor, index):
        return False
    if trips_are_multiple_of(loop, factor):
        return True
    counts = trip_counts(loop)
    if counts is None or len(counts[0].results) != 1:
        return False
    inputs = Inputs()
    (first,), (count,) = inputs.adopt(*loop.lower), inputs.adopt(*counts)
    middle = first + (count - count % factor) * loop.step
    # If the bounds are the wrong way round, the middle is below both, and the copy must not start there.
    starts = [middle] if spans_at_least(loop, 1 - loop.step) else [middle, first]
    rest = append_copy(rw, loop)
    set_bounds(rest, lower=canonicalize(*compose(*inputs.applied(starts))))
    set_bounds(loop, upper=canonicalize(*compose(*inputs.applied([middle]))))
    promote_single_iteration(rw, rest)
    return True
