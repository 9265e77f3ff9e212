"""Splits a reduction in two: partial results that are computed side by side, and their combination."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, bufferization, linalg, tensor
from gpuopt.dialects.linalg.building import generic_of, insert_whole
from gpuopt.dialects.linalg.indexing import composed, identity, operand_shape, payload_type
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of, sizes_of
from gpuopt.dialects.vector.maps import is_projected_permutation, picking
from gpuopt.interfaces.reshapes import groups_of
from gpuopt.interfaces.views import statics_of
from gpuopt.ir import DYNAMIC, AffineDim, AffineExpr, AffineMap, Builder, Decline, Op, Rewriter, TensorType, Value, i1
from gpuopt.passes.linalg.combiners import Combiner, combiners_of
from gpuopt.passes.linalg.reordering import renumber_indices


class SplitReduction(NamedTuple):
    """The ops for the first init."""

    room: Op
    fill: Op
    partial: Op
    combining: Op


def _combiners(op: linalg.Structured, factor: int, place: int) -> list[Combiner]:
    loops = op.loops_of("reduction")
    if not op.is_on_tensors or not loops or not op.inits:
        raise Decline("it is no reduction on tensors")
    size = op.static_loop_ranges[loops[0]]
    if factor < 2 or size == DYNAMIC or size % factor:
        raise Decline(f"the factor must be at least 2, and divide the static size of loop #{loops[0]}")
    if not all([0 <= place <= len(operand_shape(init.type)) for init in op.inits]):
        raise Decline(f"an init has no place for a dimension {place}")
    if any([AffineDim(loops[0]) in expr.variables for map in op.init_maps for expr in map.results]):
        raise Decline(f"loop #{loops[0]} is a reduction, but indexes an init")
    combiners = combiners_of(op)
    if len(combiners) != len(op.inits):
        raise Decline("an init is not reduced by one op that has a neutral element")
    return combiners


def _neutral_partials(b: Builder, init: Value, combiner: Combiner, place: int, count: int, allocate: bool) -> Op:
    shape, sizes = list(operand_shape(init.type)), dynamic_sizes_of(b, init)
    shape.insert(place, count)
    type = TensorType(tuple(shape), payload_type(init.type))
    room = b(bufferization.AllocTensor.of(type, sizes) if allocate else tensor.Empty(sizes, type))
    return insert_whole(b, linalg.Fill.build([b(arith.Constant(combiner.neutral))], [room]))


def _combine(b: Builder, partials: Value, init: Value, combiner: Combiner, place: int) -> Op:
    rank = len(operand_shape(partials.type))
    maps = [identity(rank), picking(rank, [dim for dim in range(rank) if dim != place])]
    return generic_of(b, [partials, init], maps, lambda inner, each, total: inner(combiner.joining(each, total)))


def _finish(
    rw: Rewriter,
    op: linalg.Structured,
    inputs: Sequence[tuple[Value, AffineMap]],
    fills: Sequence[Op],
    combiners: Sequence[Combiner],
    old_loops: AffineMap,
    new_loop: int,
    place: int,
) -> SplitReduction:
    """`inputs` may have one more than the op, whose elements are not used."""
    maps = [map for _, map in inputs]
    iterators = list(op.iterator_types)
    body = op.regions[0].clone()
    for map in op.init_maps:
        written = composed(map, old_loops)
        maps.append(written.with_results([*written.results[:place], AffineDim(new_loop), *written.results[place:]]))
    iterators.insert(new_loop, "parallel")
    if len(inputs) > op.num_inputs:
        body.entry.add_arg(i1, op.loc, op.num_inputs)
    partial = linalg.Generic.build(
        [value for value, _ in inputs], [fill.result for fill in fills], maps, iterators, body
    )
    renumber_indices(rw, insert_whole(rw, partial), old_loops)
    totals = [_combine(rw, *each, place) for each in zip(partial.results, op.inits, combiners, strict=True)]
    rw.replace(op, [total.result for total in totals])
    room = fills[0].operands[1].op
    assert room is not None
    return SplitReduction(room, fills[0], partial, totals[0])


def _old_loops(op: linalg.Structured, new_loop: int, outer: int, inner: int, inner_size: int) -> AffineMap:
    """From the new loops, of which two stand for the first reduction."""
    count = len(op.iterator_types)
    loops: list[AffineExpr] = [AffineDim(loop if loop < new_loop else loop + 1) for loop in range(count)]
    loops[op.loops_of("reduction")[0]] = AffineDim(outer) * inner_size + AffineDim(inner)
    return AffineMap(count + 1, 0, tuple(loops))


def split_by_reshaping(
    rw: Rewriter, op: linalg.Structured, factor: int, place: int, inner_parallel: bool = False, allocate: bool = False
) -> SplitReduction:
    """Into `factor` partial results, along a new dimension at `place`. Raises `Decline` before any change.

    Each sums a run of the terms, or with `inner_parallel` every `factor`-th.
    """
    combiners, loops = _combiners(op, factor, place), op.loops_of("reduction")
    if len(loops) != 1 or len(combiners) != 1 or not all([is_projected_permutation(each) for each in op.indexing_maps]):
        raise Decline("it needs one reduction, one init, and operands whose every index is one loop")
    (loop,) = loops
    new_loop = loop + 1 if inner_parallel else place
    pair = [new_loop, loop if loop < new_loop else loop + 1]  # the outer and the inner loop that stand for it
    sizes = [factor, op.static_loop_ranges[loop] // factor]
    if inner_parallel:
        pair, sizes = pair[::-1], sizes[::-1]
    old_loops = _old_loops(op, new_loop, pair[0], pair[1], sizes[1])
    inputs = []
    rw.build_at(op)
    for value, map in zip(op.inputs, op.indexing_maps, strict=False):
        results = list(composed(map, old_loops).results)
        if AffineDim(loop) in map.results:
            dim, shape = map.results.index(AffineDim(loop)), sizes_of(rw, value)
            groups = groups_of([2 if each == dim else 1 for each in range(len(shape))])
            if isinstance(shape[dim], Value):
                shape[dim] = sizes[0] * sizes[1]
                static = tensor.ranked(value).replace(shape=statics_of(shape))
                value = cast_to(rw, value, static)
            shape[dim : dim + 1] = sizes
            results[dim : dim + 1] = [AffineDim(each) for each in pair]
            value = rw(tensor.ExpandShape.of(value, groups, shape))
        inputs.append((value, old_loops.with_results(results)))
    fill = _neutral_partials(rw, op.inits[0], combiners[0], place, factor, allocate)
    return _finish(rw, op, inputs, [fill], combiners, old_loops, new_loop, place)


def split_by_scaling(
    rw: Rewriter, op: linalg.Structured, factor: int, place: int, allocate: bool = False
) -> SplitReduction:
    """Into partial results of `factor` terms each. The inputs stay as they are, and their maps do the splitting."""
    combiners, loop = _combiners(op, factor, place), op.loops_of("reduction")[0]
    count = op.static_loop_ranges[loop] // factor
    old_loops = _old_loops(op, loop, loop, loop + 1, factor)
    rw.build_at(op)
    fills = [_neutral_partials(rw, *each, place, count, allocate) for each in zip(op.inits, combiners, strict=True)]
    inputs = [(value, composed(map, old_loops)) for value, map in zip(op.inputs, op.indexing_maps, strict=False)]
    # No other operand tells the size of the inner loop.
    inputs.append((rw(tensor.Empty.of([count, factor], i1)), picking(old_loops.num_dims, [loop, loop + 1])))
    return _finish(rw, op, inputs, fills, combiners, old_loops, loop, place)
