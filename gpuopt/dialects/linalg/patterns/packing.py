"""The canonical patterns of `linalg.pack` and `linalg.unpack`."""

from __future__ import annotations

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.linalg.patterns.shapes import with_shape
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.views import with_constants
from gpuopt.ir import DYNAMIC, Op, Rewriter, Rules, Value

patterns = Rules()


def _have_same_tiling(first: linalg.Relayout, second: linalg.Relayout) -> bool:
    ours, theirs = [(op.inner_dims_pos, tuple(op.outer_order), with_constants(op.tiles)) for op in (first, second)]
    return ours == theirs


def _shared_shapes(op: linalg.Relayout) -> tuple[list[int], list[int]] | None:
    """The shapes of the source and the dest, if either can learn the size of an untiled dimension from the other."""
    whole, packed = list(operand_shape(op.unpacked.type)), list(operand_shape(op.packed.type))
    learns = False
    for outer, dim in enumerate(op.outer_order):
        if dim not in op.inner_dims_pos and (whole[dim] == DYNAMIC) != (packed[outer] == DYNAMIC):
            whole[dim] = packed[outer] = max(whole[dim], packed[outer])
            learns = True
    if not learns:
        return None
    return (whole, packed) if isinstance(op, linalg.Pack) else (packed, whole)


@patterns.on(linalg.Pack)
def pack_of_unpack(op: linalg.Pack, rw: Rewriter) -> Value | None:
    first = op.source.op
    if not isinstance(first, linalg.UnPack) or first.source.type is not op.dest.type or op.padding_value is not None:
        return None
    return first.source if _have_same_tiling(op, first) else None


@patterns.on(linalg.Pack)
def drop_needless_padding(op: linalg.Pack, rw: Rewriter) -> bool:
    sizes = [operand_shape(op.source.type)[dim] for dim in op.inner_dims_pos]
    if op.padding_value is None or DYNAMIC in (*sizes, *op.static_inner_tiles) or op.needs_padding:
        return False
    op.padding_value = None
    rw.changed(op)
    return True


@patterns.on(linalg.Pack)
def share_sizes_of_pack(op: linalg.Pack, rw: Rewriter) -> bool:
    shapes, type = _shared_shapes(op), op.out.type
    if shapes is None:
        return False
    op.source, op.dest = with_shape(rw, op.source, shapes[0]), with_shape(rw, op.dest, shapes[1])
    op.out = op.dest.type
    rw.changed(op)
    if op.dest.type is not type:
        cast = rw.move_after(op).insert(tensor.Cast(op.out, type))
        rw.replace_uses(op.out, cast.out, lambda user: user is not cast)
    return True


@patterns.on(linalg.UnPack)
def unpack_simplified(op: linalg.UnPack, rw: Rewriter) -> Op | Value | bool | None:
    """As in mlir-opt, the unpack of a pack is either undone or left alone."""
    first = op.source.op
    if isinstance(first, linalg.Pack):
        is_undone = first.source.type is op.dest.type and first.padding_value is None and _have_same_tiling(op, first)
        return first.source if is_undone else None
    return _unpack_into_init(op, rw) or _unpack_into_slice(op, rw) or _share_sizes_of_unpack(op, rw)


def _unpack_into_init(op: linalg.UnPack, rw: Rewriter) -> bool:
    """It overwrites all of its dest."""
    writer = op.dest.op
    if not isinstance(writer, DestinationStyle):
        return False
    op.dest = writer.operands[writer.tied_operand(op.dest)]
    rw.changed(op)
    return True


def cuts_only_last_tiles(op: linalg.UnPack, slice: tensor.ExtractSlice) -> bool:
    if slice.dropped_dims or not slice.has_zero_offsets or not slice.has_unit_strides:
        return False
    return all([op.reaches_last_tile(dim, size) for dim, size in enumerate(operand_shape(slice.out.type))])


def _unpack_into_slice(op: linalg.UnPack, rw: Rewriter) -> bool:
    slice = op.out.users[0] if op.out.use_count == 1 else None
    if not isinstance(slice, tensor.ExtractSlice) or not cuts_only_last_tiles(op, slice):
        return False
    offsets, sizes, strides = map(with_constants, slice.lists)
    op.dest = rw(tensor.ExtractSlice.of(op.dest, offsets, sizes, strides))
    op.out = op.dest.type
    rw.changed(op)
    rw.replace(slice, op.out)
    return True


def _share_sizes_of_unpack(op: linalg.UnPack, rw: Rewriter) -> Op | None:
    shapes = _shared_shapes(op)
    if shapes is None:
        return None
    source, dest = with_shape(rw, op.source, shapes[0]), with_shape(rw, op.dest, shapes[1])
    new = linalg.UnPack.build(source, dest, op.inner_dims_pos, op.tiles, op.outer_dims_perm)
    return tensor.Cast(rw(new), op.out.type)
