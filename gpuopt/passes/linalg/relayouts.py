"""Rules that let `linalg.pack` and `linalg.unpack` absorb the ops around them, and that spell out those of one tile."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import is_permutation, operand_shape
from gpuopt.dialects.linalg.patterns.packing import cuts_only_last_tiles
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import size_of, sizes_of
from gpuopt.dialects.vector.maps import inverse, permuted, picked_dims
from gpuopt.interfaces.slices import without
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index, statics_of, with_constants
from gpuopt.ir import AffineDim, Builder, Op, Rewriter, Rules, Value
from gpuopt.passes.linalg.packing import packed_room

absorbing_patterns, empty_patterns, one_tile_patterns = Rules(), Rules(), Rules()


@empty_patterns.on(linalg.Relayout)
def of_empty(op: linalg.Relayout, rw: Rewriter) -> Value | None:
    is_padded = isinstance(op, linalg.Pack) and op.padding_value is not None
    return op.dest if isinstance(op.source.op, tensor.Empty) and not is_padded else None


@absorbing_patterns.on(tensor.ExtractSlice)
def slice_of_unpack(op: tensor.ExtractSlice, rw: Rewriter) -> Op | None:
    unpack = op.source.op
    if not isinstance(unpack, linalg.UnPack) or not cuts_only_last_tiles(unpack, op):
        return None
    room = rw(tensor.Empty.of(op.mixed_sizes, ranked(op.out).element))
    return linalg.UnPack.build(unpack.source, room, unpack.inner_dims_pos, unpack.tiles, unpack.outer_dims_perm)


@absorbing_patterns.on(linalg.Pack)
def pack_of_pad(op: linalg.Pack, rw: Rewriter) -> Op | None:
    """If the pad only fills up the last tiles."""
    pad = op.source.op
    if not isinstance(pad, tensor.Pad) or pad.nofold or any([low != 0 for low in pad.mixed_low]):
        return None
    padding, own = pad.constant_padding, op.padding_value
    if padding is None or padding.block is pad.region.entry:
        return None
    if own is not None and own is not padding and (own.const_attr is None or own.const_attr is not padding.const_attr):
        return None
    for dim, (size, high) in enumerate(zip(operand_shape(pad.source.type), pad.mixed_high, strict=True)):
        if (dim in op.inner_dims_pos or high != 0) and not op.reaches_last_tile(dim, size):
            return None
    return linalg.Pack.build(pad.source, op.dest, op.inner_dims_pos, op.tiles, op.outer_dims_perm, padding)


def _transposition(op: Op | None) -> list[int] | None:
    """For each dimension of the result, that of the input, if the op does no more than transpose a tensor."""
    if not isinstance(op, (linalg.Transpose, linalg.Generic)) or len(op.operands) != 2 or not op.results:
        return None
    if not op.inputs or list(op.yielded) != op.body.args[:1] or not all(map(is_permutation, op.indexing_maps)):
        return None
    read, written = map(picked_dims, op.indexing_maps)
    return permuted(inverse(read), written) if len(op.body.ops) == 1 else None


def _permuted_tiling(op: linalg.Relayout, order: Sequence[int]) -> tuple[list[int], list[Index], list[int]] | None:
    """The tiled dimensions, tiles and outer order for a packed tensor that is transposed, if tiles stay last."""
    rank = len(op.outer_order)
    if max(order[:rank], default=-1) >= rank:
        return None
    inner = [dim - rank for dim in order[rank:]]
    return permuted(op.inner_dims_pos, inner), permuted(op.tiles, inner), permuted(op.outer_order, order[:rank])


def _pack_like(
    b: Builder, op: linalg.Pack, source: Value, tiling: tuple[Sequence[int], Sequence[Index], Sequence[int]]
) -> Value:
    dims, tiles, order = tiling
    room = packed_room(b, source, dims, tiles, order)
    return b(linalg.Pack.build(source, room, dims, tiles, order, op.padding_value))


@absorbing_patterns.on(linalg.Structured)
def transpose_of_relayout(op: linalg.Structured, rw: Rewriter) -> Op | Value | None:
    order = _transposition(op)
    if not order:
        return None
    first = op.inputs[0].op
    if isinstance(first, linalg.UnPack):
        back = inverse(order)
        dims, outer = permuted(back, first.inner_dims_pos), permuted(back, first.outer_order)
        return linalg.UnPack.build(first.source, op.inits[0], dims, first.tiles, outer)
    if isinstance(first, linalg.Pack) and (tiling := _permuted_tiling(first, order)):
        return cast_to(rw, _pack_like(rw, first, first.source, tiling), op.result.type)
    return None


@absorbing_patterns.on(linalg.Relayout)
def relayout_of_transpose(op: linalg.Relayout, rw: Rewriter) -> Op | Value | None:
    first = op.source.op
    if first is None or not (order := _transposition(first)):
        return None
    if isinstance(op, linalg.Pack):
        moved = permuted(order, op.inner_dims_pos), op.tiles, permuted(order, op.outer_order)
        return cast_to(rw, _pack_like(rw, op, first.operands[0], moved), op.result.type)
    if tiling := _permuted_tiling(op, inverse(order)):
        room = rw(tensor.Empty.of(sizes_of(rw, op.dest), ranked(op.dest).element))
        return linalg.UnPack.build(first.operands[0], cast_to(rw, room, op.dest.type), *tiling)
    return None


def _is_one_tile(op: linalg.Relayout) -> bool:
    return all([op.tile_counts[dim] == 1 for dim in op.inner_dims_pos])


def _padded_to_tile(b: Builder, op: linalg.Pack) -> Value:
    if op.padding_value is None:
        return op.source
    type = ranked(op.source)
    tiles = dict(zip(op.inner_dims_pos, with_constants(op.tiles), strict=True))
    high = [
        apply(b, AffineDim(0) - AffineDim(1), [tiles[dim], size_of(b, op.source, dim)]) if dim in tiles else 0
        for dim in range(type.rank)
    ]
    padded = type.replace(shape=statics_of([tiles.get(dim, size) for dim, size in enumerate(type.shape)]))
    return insert_whole(b, tensor.Pad.of(op.source, [0] * type.rank, high, op.padding_value, padded)).out


@one_tile_patterns.on(linalg.Pack)
def pack_one_tile(op: linalg.Pack, rw: Rewriter) -> Op | None:
    if not _is_one_tile(op):
        return None
    source = _padded_to_tile(rw, op)
    untiled = [dim for dim in op.outer_order if dim not in op.inner_dims_pos]
    shape, tiles = operand_shape(source.type), with_constants(op.tiles)
    if all([shape[dim] == 1 for dim in untiled]):
        untiled.sort()
    sizes = {dim: size_of(rw, op.source, dim) for dim in untiled}
    order = [*untiled, *op.inner_dims_pos]
    room = rw(tensor.Empty.of([*sizes.values(), *tiles], ranked(source).element))
    source = cast_to(rw, source, ranked(room).replace(shape=tuple(permuted(operand_shape(room.type), inverse(order)))))
    tile = insert_whole(rw, linalg.Transpose.build(source, room, order)).result
    outer = [sizes.get(dim, 1) for dim in op.outer_order]
    return tensor.InsertSlice.of(tile, op.dest, *Box.at_origin([*outer, *tiles]).lists)


@one_tile_patterns.on(linalg.UnPack)
def unpack_one_tile(op: linalg.UnPack, rw: Rewriter) -> Op | None:
    if not _is_one_tile(op):
        return None
    shape, rank = operand_shape(op.source.type), len(op.outer_order)
    units = [place for place in range(rank) if shape[place] == 1]
    sizes = [*[size_of(rw, op.source, place) for place in range(rank)], *op.tiles]
    tile = rw(tensor.ExtractSlice.of(op.source, *Box.at_origin(sizes).lists, dropped=units))
    dims = [*without(op.outer_order, units), *op.inner_dims_pos]  # which those of the tile are in the result
    order = sorted(range(len(dims)), key=dims.__getitem__)
    room = rw(tensor.Empty.of(permuted(without(sizes, units), order), ranked(tile).element))
    turned = insert_whole(rw, linalg.Transpose.build(tile, room, order)).result
    wanted = {dim: size_of(rw, op.dest, dim) for dim in sorted(dims)}
    part = rw(tensor.ExtractSlice.of(turned, *Box.at_origin(list(wanted.values())).lists))
    return tensor.InsertSlice.of(part, op.dest, *Box.at_origin([wanted.get(dim, 1) for dim in range(rank)]).lists)
