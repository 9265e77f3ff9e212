"""The meanings of the ops that tile a reduction into partial results."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.transform.ops import tiling
from gpuopt.passes.linalg.partial_reductions import (
    PartialReduction,
    tile_reduction_with_for,
    tile_reduction_with_forall,
)
from gpuopt.passes.transform.meanings import Outcome, State, meaning_for_each


def _handles(op: tiling.TileReduction, made: PartialReduction) -> Outcome:
    """Each init has its own handles, if the script has that many."""
    if len(op.fill_op) == 1:
        return made
    return [*made.fills, made.partial, *made.merges, made.loop]


@meaning_for_each(tiling.TileReductionUsingFor, linalg.Structured)
def using_for(op: tiling.TileReductionUsingFor, target: linalg.Structured, state: State) -> Outcome:
    return _handles(op, tile_reduction_with_for(state.rw, target, op.tile_sizes, op.reduction_dims))


@meaning_for_each(tiling.TileReductionUsingForall, linalg.Structured)
def using_forall(op: tiling.TileReductionUsingForall, target: linalg.Structured, state: State) -> Outcome:
    made = tile_reduction_with_forall(state.rw, target, op.tile_sizes, op.num_threads, op.reduction_dims, op.mapping)
    return _handles(op, made)
