"""Pads all the tiles that some loops will use ahead of those loops, into one packed tensor."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.analysis.affine.bounds import Quantity, affine_bound, constant_difference
from gpuopt.dialects import affine, linalg, scf, tensor
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.speculation import is_pure
from gpuopt.interfaces.tiling import Box
from gpuopt.ir import (
    CONSTANT,
    AffineDim,
    AffineMap,
    AffineSymbol,
    Builder,
    Decline,
    Op,
    Rewriter,
    TensorType,
    Value,
    ValueMap,
    index,
)
from gpuopt.passes.linalg.convolutions import transposed
from gpuopt.passes.loops.nests import carrying_one_more
from gpuopt.passes.tensor.subset_hoisting import hoist_subsets

_STEPS_FROM = AffineMap(2, 1, ((AffineDim(0) - AffineDim(1)).ceildiv(AffineSymbol(0)),))


class Packing(NamedTuple):
    pad: tensor.Pad  # the copy
    packed: Value
    loops: Sequence[scf.For]  # the old ones that have a dimension in `packed`
    outer: scf.For  # the old one that it stands before


def loops_around(op: Op, count: int) -> list[scf.For]:
    """At most so many, with nothing between them; innermost first."""
    loops: list[scf.For] = []
    for parent in itertools.islice(op.ancestors(), max(count, 0)):
        if not isinstance(parent, scf.For):
            break
        loops.append(parent)
    return loops


def _inputs(op: Op) -> list[Value]:
    if isinstance(op, scf.For):
        return [op.lower_bound, op.upper_bound, op.step]
    inner = [value for each in op.walk()[1:] for value in each.operands]
    return [value for value in inner if not (value.block and op.contains(value.block.parent_op))] + list(op.operands)


def _needed(pad: tensor.Pad, loops: Sequence[scf.For]) -> list[Op]:
    """The ops in the loops that the pad depends on, and the loops whose counters they use, in an order to copy them."""
    outer = loops[-1]
    found: dict[Op, None] = {}

    def visit(op: Op, around: Sequence[Op]) -> None:
        """`around` are the loops that are copied, outermost first."""
        if op in around:
            for loop in around[: around.index(op)]:
                visit(loop, around)
        for value in _inputs(op):
            if outer.defined_outside(value) or (value is pad.source and value in outer.iter_args):
                continue
            maker = value.op or next((loop for loop in loops if loop.induction_var is value), None)
            if maker is None:
                raise Decline("what is padded changes from one iteration to the next")
            if value.op and not _can_compute_ahead(maker, value):
                raise Decline(f"'{maker.name}' cannot be computed ahead of the loops")
            if maker not in found:
                visit(maker, around)
        found[op] = None

    visit(pad, ())
    counted = [loop for loop in reversed(loops) if loop in found]
    found.clear()
    visit(pad, counted)
    return list(found)


def _can_compute_ahead(op: Op, result: Value) -> bool:
    """Only indices, slices and constants are."""
    is_cheap = result.type is index or isinstance(op, tensor.ExtractSlice) or op.traits & CONSTANT != 0
    return is_cheap and not op.regions and is_pure(op)


def _most_iterations(b: Builder, loop: scf.For, bound: tuple[AffineMap, Sequence[Quantity]]) -> Value:
    map, quantities = bound
    operands = [value if dim is None else size_value(b, value, dim) for value, dim in quantities]
    simplest = min(map.results, key=lambda expr: len(expr.variables))  # each is a bound
    upper = b.fold(composed_apply(map.with_results([simplest]), operands))
    steps = AffineMap(2, 1, ((AffineDim(1) - AffineDim(0)).ceildiv(AffineSymbol(0)),))
    return b.fold(affine.Apply(steps, [loop.lower_bound, upper, loop.step]))


def _iteration(b: Builder, loop: scf.For) -> Value:
    return b.fold(affine.Apply(_STEPS_FROM, [loop.induction_var, loop.lower_bound, loop.step]))


def _tile(numbers: Sequence[Value], type: TensorType) -> Box:
    return Box([*numbers, *[0] * type.rank], [*[1] * len(numbers), *type.shape])


def _tile_type(pad: tensor.Pad, order: Sequence[int]) -> TensorType:
    type = ranked(pad.out)
    return type.replace(shape=tuple(permuted(type.shape, order))) if order else type


def _check(pad: tensor.Pad, order: Sequence[int]) -> None:
    if pad.constant_padding is None or not ranked(pad.out).is_static:
        raise Decline("the pad needs one padding value and a static shape")
    if order and len(order) != ranked(pad.out).rank:
        raise Decline(f"the transposition needs {ranked(pad.out).rank} dimensions")


def pack_ahead(rw: Rewriter, pad: tensor.Pad, count: int, order: Sequence[int] = ()) -> Packing:
    """Compute each value that the pad has in so many loops ahead of them, transposed to `order` if that is given."""
    _check(pad, order)
    if not (loops := loops_around(pad, count)):
        raise Decline("the pad is in no 'scf.for'")
    if isinstance(slice := pad.source.op, tensor.ExtractSlice) and not loops[-1].defined_outside(slice.source):
        hoist_subsets(rw, loops[-1])
        loops = loops_around(pad, count)
    outer, ops = loops[-1], _needed(pad, loops)
    counted = [op for op in ops if isinstance(op, scf.For)]
    if pad.source in outer.iter_args and counted:
        raise Decline("what is padded changes from one iteration to the next")
    bounds = [_bound_outside(loop.upper_bound, outer) for loop in counted]
    starts_and_steps = [value for loop in counted for value in (loop.lower_bound, loop.step)]
    if None in bounds or not all(map(outer.defined_outside, starts_and_steps)):
        raise Decline("the number of iterations of a loop has no bound that is known ahead")
    rw.move_before(outer)
    rw.loc = pad.loc
    type = _tile_type(pad, order)
    sizes = [_most_iterations(rw, loop, bound) for loop, bound in zip(counted, bounds, strict=True) if bound]
    packed = rw(tensor.Empty.of([*sizes, *type.shape], type.element))
    values: ValueMap = dict(zip(outer.iter_args, outer.init_args, strict=True))
    nest: list[scf.For] = []
    numbers: list[Value] = []  # of the iterations of those loops
    for op in ops:
        if isinstance(op, scf.For):
            lower, upper, step = [values.get(each, each) for each in _inputs(op)]
            nest.append(rw.insert(scf.For.build(lower, upper, step, [packed], rw.loc)))
            values[op.induction_var], packed = nest[-1].induction_var, nest[-1].iter_args[0]
            numbers.append(_iteration(rw.move_to_end(nest[-1].body), nest[-1]))
        else:
            rw.clone(op, values)
    tile, box = values[pad.out], _tile(numbers, type)
    copy = tile.op
    assert isinstance(copy, tensor.Pad)
    if order:
        room = rw(tensor.ExtractSlice.of(packed, *box.lists, type))
        tile = insert_whole(rw, linalg.Transpose.build(tile, room, order)).result
    packed = rw(tensor.InsertSlice.of(tile, packed, *box.lists)) if nest else tile
    for loop in reversed(nest):
        rw.move_to_end(loop.body).insert(scf.Yield([packed]))
        packed = loop.result
    return Packing(copy, packed, counted, outer)


def _bound_outside(end: Value, outer: scf.For) -> tuple[AffineMap, list[Quantity]] | None:
    """For the end of a loop. Like mlir-opt it looks at the definition of the end, if that says anything."""

    def is_leaf(value: Value) -> bool:
        is_computed = value.const is not None or isinstance(value.op, (affine.Apply, affine.Min))
        return outer.defined_outside(value) and not is_computed

    deeper = affine_bound(end, upper=True, stop=lambda value: value is not end and is_leaf(value))
    return deeper or affine_bound(end, upper=True, stop=is_leaf)


def _updated_in_place(pad: tensor.Pad, loop: scf.For) -> tensor.ExtractSlice:
    """For a pad of what the loop carries: the slice that it passes on, of what an op has computed in the pad."""
    slice, uses = loop.yielded_values[loop.iter_args.index(pad.source)].op, pad.out.uses
    if isinstance(slice, tensor.ExtractSlice) and isinstance(user := slice.source.op, linalg.Structured):
        is_only_init = len(uses) == 1 and user.inits[slice.source.index] is pad.out and slice.source.use_count == 1
        same = [
            constant_difference((slice.out, dim), (loop.init_args[pad.source.index - 1], dim)) == 0
            for dim in range(ranked(pad.out).rank)
        ]
        is_corner = slice.has_zero_offsets and slice.has_unit_strides and set(pad.mixed_low) <= {0}
        if is_only_init and all(same) and is_corner and all(map(loop.defined_outside, slice.operands[1:])):
            return slice
    raise Decline("the loop carries what is padded, and does not just update it in the pad")


def hoist_pad(rw: Rewriter, pad: tensor.Pad, count: int, order: Sequence[int] = ()) -> tensor.Pad:
    """Replace a pad by a tile of what is packed ahead of so many loops. Gives the pad that is there."""
    copy, packed, loops, outer = pack_ahead(rw, pad, count, order)
    if pad.source in outer.iter_args:
        slice, number = _updated_in_place(pad, outer), outer.iter_args.index(pad.source)
        loop = carrying_one_more(rw, outer, copy.out, slice.source)
        rw.replace(pad, loop.iter_args[-1])
        last = rw.move_after(loop).clone(slice, {slice.source: loop.results[-1]})
        rw.replace_uses(loop.results[number], last.out)
        return copy
    type = _tile_type(pad, order)
    rw.move_after(pad)
    tile = rw(tensor.ExtractSlice.of(packed, *_tile([_iteration(rw, loop) for loop in loops], type).lists, type))
    rw.replace(pad, transposed(rw, tile, inverse(order)) if order else tile)
    return copy
