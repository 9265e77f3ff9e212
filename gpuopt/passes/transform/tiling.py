"""The meanings of the ops that tile, and that fuse producers into the tiles."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import tensor
from gpuopt.dialects.transform.ops import tiling
from gpuopt.dialects.transform.types import sort_of
from gpuopt.interfaces.tiling import TILING, tiling_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, Op, Value
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.passes.linalg.rule_sets import canonical_of
from gpuopt.passes.linalg.tile_fusion import fuse_into, fuse_producers
from gpuopt.passes.linalg.tiling import Tiled, tile_with_for, tile_with_forall
from gpuopt.passes.tensor.bubbling import slice_before_reshape
from gpuopt.passes.tensor.slices import merge_consecutive
from gpuopt.passes.transform.meanings import Outcome, State, failure, for_each, meaning, meaning_for_each
from gpuopt.passes.transform.tracking import Recorder
from gpuopt.rewrite.greedy import apply_to_ops


def require_tileable(op: Op, target: Op, sizes: Sequence[Index] = ()) -> None:
    if TILING.of(target) is None:
        raise failure(op, "only ops implementing TilingInterface are supported", target, "target op")
    for size in sizes:
        if isinstance(size, Value) and not Dominance().dominates(size, target):
            error = failure(op, "a size is not known where the target stands", target, "target op")
            raise error.note(size.loc, "the size")


def _size_for_each(op: Op, handle: Value, targets: Sequence[Op], state: State) -> dict[Op, Index]:
    sizes = state.indices(op, handle)
    if len(sizes) != len(targets):
        noun = "parameter values" if sort_of(handle.type) == "params" else "dynamic size-producing operations"
        error = failure(op, f"expected as many {noun} ({len(sizes)}) as target ops ({len(targets)})")
        raise error.note(handle.loc, "for this parameter" if sort_of(handle.type) == "params" else "for this handle")
    return dict(zip(targets, sizes, strict=True))


def _with_loops(tiled: Tiled, handles: Sequence[Value]) -> Outcome:
    """A size that turns out to be 0 makes no loop."""
    return [tiled.tile.op, *tiled.loops, *[None] * (len(handles) - len(tiled.loops))]


@meaning(tiling.TileUsingFor)
def tile_using_for(op: tiling.TileUsingFor, state: State) -> Outcome:
    columns = [_size_for_each(op, handle, state.ops(op.target), state) for handle in op.dynamic_sizes]
    scalable = [loop for loop, is_scalable in enumerate(op.scalable_sizes) if is_scalable]

    def tile(op: tiling.TileUsingFor, target: Op, state: State) -> Outcome:
        given = iter(columns)
        sizes = [next(given)[target] if size == DYNAMIC else size for size in op.static_sizes]
        require_tileable(op, target, sizes)
        count = len(tiling_of(target).iterator_types())
        if len(sizes) > count:
            message = f"too many tiles provided, expected at most {count} found {len(sizes)}"
            raise failure(op, message, target, "target op")
        return _with_loops(tile_with_for(state.rw, target, sizes, op.interchange, scalable), op.loops)

    return for_each(op, state, tile)


@meaning_for_each(tiling.TileUsingForall)
def tile_using_forall(op: tiling.TileUsingForall, target: Op, state: State) -> Outcome:
    def listed(packed: Value | None, handles: Sequence[Value], numbers: Sequence[int]) -> list[Index]:
        return state.indices(op, packed) if packed else state.sizes(op, handles, numbers)

    threads = listed(op.packed_num_threads, op.num_threads, op.static_num_threads)
    sizes = listed(op.packed_tile_sizes, op.tile_sizes, op.static_tile_sizes)
    require_tileable(op, target, threads or sizes)
    tiled = tile_with_forall(state.rw, target, sizes, threads=threads, mapping=op.mapping)
    return tiled.tile.op, tiled.loops


def _tidied(slices: Sequence[Op], state: State) -> list[Op]:
    """Move slices up past other slices and reshapes, to the producers behind those."""
    rules = canonical_of(tensor.ExtractSlice) + merge_consecutive + slice_before_reshape
    recorder = Recorder(state.listener)
    if slices and (scope := slices[0].parent_op):
        apply_to_ops(scope.parent_op or scope, slices, rules, strict=True, listener=recorder)
    return [each for each in (*slices, *recorder.new_ops) if not each.is_erased]


@meaning_for_each(tiling.Fuse)
def fuse(op: tiling.Fuse, target: Op, state: State) -> Outcome:
    sizes = state.sizes(op, op.tile_sizes, op.static_tile_sizes)
    order = state.numbers(op, op.tile_interchange, op.static_tile_interchange)
    require_tileable(op, target, sizes)
    if op.use_forall:
        tiled = tile_with_forall(state.rw, target, sizes, interchange=order, normalize=False)
    else:
        tiled = tile_with_for(state.rw, target, sizes, order)
    fuse_producers(state.rw, tiled, tidy=lambda slices: _tidied(slices, state) if op.apply_cleanup else slices)
    return _with_loops(tiled, op.loops)


@meaning(tiling.FuseIntoContainingOp)
def fuse_into_containing_op(op: tiling.FuseIntoContainingOp, state: State) -> Outcome:
    containers = state.ops(op.containing_op)
    if len(containers) != 1:
        raise op.plain_error(f"requires exactly one containing_op handle (got {len(containers)})")
    container, remaining, fused = containers[0], dict.fromkeys(state.ops(op.producer_op)), []

    def uses_within(producer: Op) -> int:
        return sum([container.contains(use.op) for value in producer.results for use in value.uses])

    while remaining:
        producer = next(filter(uses_within, remaining), None)
        if producer is None or container.contains(producer):
            raise failure(op, "could not find next producer to fuse into container", container, "containing op")
        if uses_within(producer) == 1:
            del remaining[producer]
        new, container = fuse_into(state.rw, producer, container)
        fused.append(new)
    return fused, container
