"""The meanings of the ops that split a loop of an op, and that find the sizes for that."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg
from gpuopt.dialects.transform.ops import tiling
from gpuopt.interfaces.tiling import tiling_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineSymbol, IntegerAttr, Op, Value, i64, index
from gpuopt.passes.linalg import splitting
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning, meaning_for_each
from gpuopt.passes.transform.tiling import require_tileable


def _extent(op: Op, target: Op, loop: int) -> int:
    require_tileable(op, target)
    sizes = tiling_of(target).static_sizes()
    if not 0 <= loop < len(sizes):
        raise failure(op, f"dimension {loop} does not exist in target op", target, "target op")
    return sizes[loop]


def _extent_to_cover(op: tiling.ComputingSizes, target: Op, loop: int) -> int:
    """It must be known if the sizes are to be parameters."""
    extent = _extent(op, target, loop)
    if extent == DYNAMIC and not op.modifies_payload():
        raise failure(
            op, "cannot compute parametric tile sizes for dynamically shaped payload op", target, "payload op"
        )
    return extent


def _items(op: Op, sizes: Sequence[Index]) -> list[Outcome]:
    type = getattr(op.results[0].type, "element", i64)
    return [size.op if isinstance(size, Value) else IntegerAttr(size, type) for size in sizes]


@meaning_for_each(tiling.MultiTileSizes, linalg.Structured)
def multitile_sizes(op: tiling.MultiTileSizes, target: linalg.Structured, state: State) -> Outcome:
    extent = _extent_to_cover(op, target, op.dimension)
    are_positive = op.target_size > 0 and op.divisor > 0
    if not are_positive or extent == 0 or (extent != DYNAMIC and extent % op.divisor):
        raise failure(op, "failed to compute multi-size tiling sizes", target)
    compute: splitting.Compute = splitting.by_numbers
    if op.modifies_payload():
        compute = splitting.by_ops(state.rw)
        sizes = splitting.two_sizes_at_run_time(state.rw, target, op.dimension, op.target_size, op.divisor)
    else:
        sizes = splitting.two_sizes(compute, extent, op.target_size, op.divisor)
    split_point = compute(AffineSymbol(0) * AffineSymbol(1), sizes.low, sizes.low_count)
    return _items(op, [sizes.low, sizes.high, split_point])


@meaning(tiling.ContinuousTileSizes)
def continuous_tile_sizes(op: tiling.ContinuousTileSizes, state: State) -> Outcome:
    target = state.only_op(op, op.target, Op)
    extent = _extent_to_cover(op, target, op.dimension)
    if op.target_size < 1:
        raise failure(op, "failed to compute multi-size tiling sizes", target)
    state.rw.build_at(target)
    pairs: Sequence[tuple[Index, Index]]
    if op.modifies_payload():
        pairs = splitting.falling_sizes_at_run_time(state.rw, target, op.dimension, op.target_size)
    else:
        pairs = splitting.falling_sizes(extent, op.target_size)
    return [_items(op, column) for column in zip(*pairs, strict=True)]


def _halves(op: tiling.Split, target: Op, point: Index, state: State) -> tuple[Op, Op | None]:
    if not isinstance(target, linalg.Structured):
        raise failure(op, "only applies to structured ops", target, "target op")
    _extent(op, target, op.dimension)
    require_tileable(op, target, [point])
    return splitting.split(state.rw, target, op.dimension, point)


@meaning(tiling.Split)
def split(op: tiling.Split, state: State) -> Outcome:
    targets = state.ops(op.target)
    points: Sequence[Index] = [op.static_chunk_sizes] * len(targets)
    if op.dynamic_chunk_sizes is not None:
        for maker in state.ops(op.dynamic_chunk_sizes):
            if maker.result_types != (index,):
                message = "expected dynamic split point handle to point to a single-result index-typed op"
                raise failure(op, message, maker, "dynamic split point")
        points = state.indices(op, op.dynamic_chunk_sizes)
    if op.multiway:
        if len(targets) != 1:
            raise failure(op, f"requires exactly one target when multiway split is enabled (got {len(targets)})")
        parts: list[Op | None] = [*targets]
        for point in points:
            if parts[-1] is not None:
                parts[-1:] = _halves(op, parts[-1], point, state)
        return parts
    if len(points) != len(targets):
        counts = f"({len(points)}) as the target handle ({len(targets)})"
        raise op.plain_error(f"expected the dynamic split point handle to point to as many operations {counts}")
    halves = [_halves(op, target, point, state) for target, point in zip(targets, points, strict=True)]
    whole = [first for first, second in halves if second is None]
    if 0 < len(whole) < len(halves):
        error = failure(op, "splitting does not produce the second part for a subset of targets")
        error.note(op.loc, "expected splitting to produce the second part of all or none of the targets")
        raise error.note(whole[0].loc, "first target with no second part")
    return list(zip(*halves, strict=True))
