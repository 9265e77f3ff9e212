"""Spells out softmax, pack and unpack in structured ops and reshapes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, linalg, math, memref, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import generic_of, insert_whole
from gpuopt.dialects.linalg.indexing import identity, operand_shape
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.ops.reshapes import regrouped_shape
from gpuopt.dialects.tensor.sizes import size_of, sizes_of
from gpuopt.dialects.vector.maps import inverse, permuted, picking
from gpuopt.interfaces.reshapes import Groups, groups_of
from gpuopt.interfaces.slices import unit_dims_dropped, without
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index, split
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    AffineMap,
    AffineSymbol,
    Builder,
    Decline,
    FloatType,
    MemRefType,
    Op,
    Rewriter,
    Rules,
    TensorType,
    Value,
    element_of,
)

decomposition = Rules()


def _written(op: linalg.Structured) -> Value:
    return op.results[0] if op.results else op.inits[0]


def _generic(b: Builder, operands: Sequence[Value], maps: Sequence[AffineMap], compute: Callable[..., Op]) -> Value:
    return _written(generic_of(b, operands, maps, lambda inner, *elements: inner(compute(inner, *elements))))


def decompose_softmax(rw: Rewriter, op: linalg.Softmax) -> Value:
    """Replace it by a maximum, exponentials, their sum and a division. Gives what holds the result."""
    source, output, element = op.input, op.output, element_of(op.input.type)
    if not isinstance(element, FloatType) or not (op.is_on_tensors or op.is_on_buffers):
        raise Decline("it needs floats, and either tensors or buffers")
    rw.build_at(op)
    sizes = sizes_of(rw, source)
    whole = identity(len(sizes))
    row = picking(len(sizes), without(range(len(sizes)), [op.dimension]))
    dynamic, shape = split(without(sizes, [op.dimension]))
    if op.results:
        room = rw(tensor.Empty(dynamic, TensorType(shape, element)))
    else:
        room = rw(memref.Alloc.of(MemRefType(shape, element), dynamic))

    def reduced(value: Value, start: float, kind: type[arith.FloatBinary]) -> Value:
        init = _written(insert_whole(rw, linalg.Fill.build([rw(arith.constant(start, element))], [room])))
        return _generic(rw, [value, init], [whole, row], lambda b, each, total: kind(each, total))

    def power(b: Builder, each: Value, greatest: Value, old: Value) -> Op:
        return math.Exp(b(arith.SubF(each, greatest)))

    maps = [whole, row, whole]
    powers = _generic(rw, [source, reduced(source, -float("nan"), arith.MaxNumF), output], maps, power)
    total = reduced(powers, 0.0, arith.AddF)
    quotients = _generic(rw, [powers, total, output], maps, lambda b, each, divisor, old: arith.DivF(each, divisor))
    if not op.results:
        rw.insert(memref.Dealloc(room))
    rw.replace(op, [quotients] if op.results else [])
    return quotients


class LoweredPack(NamedTuple):
    """The last two are None if the pack only pads."""

    pad: tensor.Pad
    expand: tensor.ExpandShape | None
    transpose: linalg.Transpose | None


class LoweredUnPack(NamedTuple):
    """The first three are None if the unpack only drops padding."""

    empty: tensor.Empty | None
    transpose: linalg.Transpose | None
    collapse: tensor.CollapseShape | None
    slice: tensor.ExtractSlice


def split_order(op: linalg.Relayout) -> tuple[list[int], Groups]:
    """The packed dimensions, with each tile's after its count's and those in their unpacked order; and their groups."""
    rank = len(op.outer_order)
    inner = {dim: [rank + number] for number, dim in enumerate(op.inner_dims_pos)}
    parts = [[outer, *inner.get(dim, ())] for dim, outer in enumerate(inverse(op.outer_order))]
    return [dim for part in parts for dim in part], groups_of([len(part) for part in parts])


def _only_pads(op: linalg.Relayout) -> bool:
    """Whether the packed tensor is the padded one under dimensions of size 1."""
    keeps_order = list(op.inner_dims_pos) == list(range(len(op.inner_dims_pos)))
    return keeps_order and all([count == 1 for count in op.tile_counts])


def _split_sizes(rw: Rewriter, op: linalg.Pack, padded: Value, order: Sequence[int], groups: Groups) -> list[Index]:
    if DYNAMIC in op.static_inner_tiles:
        return permuted(sizes_of(rw, op.dest), order)
    sizes: list[Index] = list(permuted(operand_shape(op.dest.type), order))
    for dim, (size, group) in enumerate(zip(sizes_of(rw, padded), groups, strict=True)):
        if isinstance(size, Value):
            sizes[group[0]] = rw.fold(arith.DivSI(size, as_value(rw, op.static_tile_of_dim.get(dim, 1))))
    return sizes


def lower_pack(rw: Rewriter, op: linalg.Pack, pad_by_insert: bool = True) -> LoweredPack:
    """Replace it by a pad, a reshape and a transpose; with `pad_by_insert`, one tile by a pad and an insert."""
    rw.build_at(op)
    order, groups = split_order(op)
    type = ranked(op.dest)
    low: list[Index] = [0] * len(groups)
    high = list(low)
    for dim, tile in op.tile_of_dim.items():
        size, count = size_of(rw, op.source, dim), size_of(rw, op.dest, order[groups[dim][0]])
        high[dim] = apply(rw, AffineDim(0) * AffineSymbol(0) - AffineDim(1), [count, size], [tile])
    padding = op.padding_value or rw(arith.constant(0, type.element))
    shape = regrouped_shape(permuted(type.shape, order), groups)
    pad = tensor.Pad.of(op.source, low, high, padding)
    if all([inferred in (DYNAMIC, size) for inferred, size in zip(ranked(pad.out).shape, shape, strict=True)]):
        pad.out = type.replace(shape=shape)
    padded = cast_to(rw, rw(pad), type.replace(shape=shape))
    if pad_by_insert and _only_pads(op) and unit_dims_dropped(type.shape, shape) is not None:
        rw.replace(op, tensor.InsertSlice.of(padded, op.dest, *Box.at_origin(sizes_of(rw, op.dest)).lists))
        return LoweredPack(pad, None, None)
    expand = rw.insert(tensor.ExpandShape.of(padded, groups, _split_sizes(rw, op, padded, order, groups)))
    transpose = linalg.Transpose.build(expand.out, op.dest, inverse(order))
    rw.replace(op, transpose)
    return LoweredPack(pad, expand, transpose)


def lower_unpack(rw: Rewriter, op: linalg.UnPack, unpad_by_extract: bool = True) -> LoweredUnPack:
    """Replace it by a transpose, a `collapse_shape` and a slice; or with `unpad_by_extract`, one tile by a slice."""
    rw.build_at(op)
    type = ranked(op.dest)
    if unpad_by_extract and _only_pads(op) and len(op.inner_dims_pos) == type.rank:
        slice = tensor.ExtractSlice.of(op.source, *Box.at_origin([1] * type.rank + sizes_of(rw, op.dest)).lists, type)
        rw.replace(op, slice)
        return LoweredUnPack(None, None, None, slice)
    order, groups = split_order(op)
    empty = rw.insert(tensor.Empty.of(permuted(sizes_of(rw, op.source), order), type.element))
    transpose = rw.insert(linalg.Transpose.build(op.source, empty.out, order))
    collapse = rw.insert(tensor.CollapseShape.of(transpose.result, groups))
    slice = rw.insert(tensor.ExtractSlice.of(collapse.out, *Box.at_origin(sizes_of(rw, op.dest)).lists, type))
    rw.replace(op, insert_whole(rw, linalg.Copy.build([slice.out], [op.dest])))
    return LoweredUnPack(empty, transpose, collapse, slice)


decomposition.add(linalg.Softmax, lambda op, rw: bool(decompose_softmax(rw, op)))
decomposition.add(linalg.Pack, lambda op, rw: bool(lower_pack(rw, op)))
decomposition.add(linalg.UnPack, lambda op, rw: bool(lower_unpack(rw, op)))
