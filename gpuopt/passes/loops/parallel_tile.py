"""Tiles `scf.parallel`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine.bounds import is_at_most
from gpuopt.dialects import affine, arith, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import AffineDim, AffineMap, Block, Op, Region, Rewriter, Value, hint, i1, index
from gpuopt.passes.loops.nests import innermost_loops

_WITHIN_BOUND = AffineMap(3, 0, (AffineDim(0), AffineDim(1) - AffineDim(2)))  # of a tile's length, end and start


def scf_parallel_loop_tiling(
    root: Op, *, no_min_max_bounds: bool = False, parallel_loop_tile_sizes: Sequence[int] = ()
) -> None:
    """Split each innermost scf.parallel that has no reduction into a loop over tiles and one within a tile.

        scf.parallel (%i) = (%c0) to (%n) step (%c1) {        scf.parallel (%t) = (%c0) to (%n) step (%c32) {
          ...                                            =>     scf.parallel (%k) = (%c0) to (min(32, %n - %t)) ... {
                                                                  %i = arith.addi %k, %t

    no-min-max-bounds: give each tile the full size, and guard the body with an scf.if.
    parallel-loop-tile-sizes: a size for each dimension; 1 for the rest.
    """
    if min(parallel_loop_tile_sizes, default=1) < 1:
        raise root.plain_error(f"tile size cannot be {min(parallel_loop_tile_sizes)}")
    rw = Rewriter()
    for loop in innermost_loops(root, scf.Parallel):
        if loop.results:
            hint(loop.loc, "this loop is not tiled, since it has a reduction")
        else:
            tile_parallel(rw, loop, parallel_loop_tile_sizes, no_min_max_bounds)


def tile_parallel(
    rw: Rewriter, loop: scf.Parallel, sizes: Sequence[int], is_guarded: bool = False
) -> tuple[scf.Parallel, scf.Parallel]:
    """Returns the loop over tiles, and the one within a tile."""
    rank, steps = len(loop.step), loop.step
    sizes = [*sizes, *[1] * rank][:rank]
    rw.build_at(loop)
    zero, factors = as_value(rw, 0), [as_value(rw, size) for size in sizes]
    lengths = [rw(arith.MulI(step, factor)) for step, factor in zip(steps, factors, strict=True)]
    outer = rw.insert(
        scf.Parallel(loop.lower_bound, loop.upper_bound, lengths, (), (), Region(Block([index] * rank, loop.loc)))
    )
    rw.move_to_end(outer.body)
    starts, ends, is_ragged = outer.body.args, list(lengths), False
    for dim, counter in enumerate(loop.counters()):
        if counter.trip_count is None or counter.trip_count % sizes[dim]:
            is_ragged = True
            if not is_guarded:
                ends[dim] = rw(affine.Min(_WITHIN_BOUND, [lengths[dim], loop.upper_bound[dim], starts[dim]]))
    body = loop.body
    inner = rw.insert(scf.Parallel([zero] * rank, ends, steps, (), (), Region(body)))
    rw.insert(scf.Reduce((), ()))
    ops = body.ops[:-1]
    rw.move_to_start(body)
    for offset, start in zip(body.args, starts, strict=True):
        users = set(offset.users)
        rw.replace_uses(offset, rw(arith.AddI(offset, start)), users.__contains__)
    if is_guarded and is_ragged:
        guard = rw.insert(scf.If.build(_in_bounds(rw, outer, inner, sizes)))
        for op in ops:
            op.move_before(last_op(guard.then_region))
    rw.erase(loop)
    return outer, inner


def _in_bounds(rw: Rewriter, outer: scf.Parallel, inner: scf.Parallel, sizes: Sequence[int]) -> Value:
    holds = rw(arith.constant(1, i1))
    for dim, (offset, start, step) in enumerate(zip(inner.body.args, outer.body.args, inner.step, strict=True)):
        # mlir-opt scales the offset by the step once more, and compares without sign. We do so where it is harmless.
        scaled = rw(arith.MulI(offset, step)) if 1 in (step.const, sizes[dim]) else offset
        predicate = "ult" if is_at_most(0, outer.lower_bound[dim]) else "slt"
        holds = rw(arith.AndI(holds, rw(arith.CmpI(predicate, rw(arith.AddI(scaled, start)), outer.upper_bound[dim]))))
    return holds
