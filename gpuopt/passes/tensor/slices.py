"""Rules that make one slice op of two."""

from __future__ import annotations

from gpuopt.analysis.affine.bounds import constant_difference
from gpuopt.dialects import tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.tensor import ranked
from gpuopt.interfaces.slices import unit_dims_dropped, without
from gpuopt.ir import AffineSymbol, Op, Rewriter, Rules

merge_consecutive = Rules()
drop_rank_expansion = Rules()


@merge_consecutive.on(tensor.ExtractSlice)
def slice_of_slice(op: tensor.ExtractSlice, rw: Rewriter) -> Op | None:
    first = op.source.op
    if not isinstance(first, tensor.ExtractSlice):
        return None
    offsets, sizes, strides = first.lists
    steps, stride, start = map(AffineSymbol, range(3))
    for dim, offset, size, by in zip(first.kept_dims, *op.lists, strict=True):
        offsets[dim] = apply(rw, steps * stride + start, symbols=[offset, strides[dim], offsets[dim]])
        sizes[dim] = size
        strides[dim] = apply(rw, steps * stride, symbols=[by, strides[dim]])
    return tensor.ExtractSlice.of(first.source, offsets, sizes, strides, ranked(op.out))


@merge_consecutive.on(tensor.Insertion)
def insert_of_rank_expansion(op: tensor.Insertion, rw: Rewriter) -> Op | None:
    first = op.source.op
    if not isinstance(first, tensor.InsertSlice) or not op.has_unit_strides or not first.has_unit_strides:
        return None
    part, whole = ranked(first.source), ranked(first.dest)
    if not whole.is_static or unit_dims_dropped(whole.shape, part.shape) is None:
        return None
    return op.of(first.source, op.dest, *op.lists)


def only_adds_unit_dims(op: tensor.InsertSlice) -> bool:
    """Whether the result has the elements of the source, and no others."""
    if any(ranked(op.out).shape[dim] != 1 for dim in op.dropped_dims):
        return False
    pairs = enumerate(op.kept_dims)
    return all(constant_difference((op.source, ours), (op.out, theirs)) == 0 for ours, theirs in pairs)


@drop_rank_expansion.on(tensor.ExtractSlice)
def slice_drops_what_was_added(op: tensor.ExtractSlice, rw: Rewriter) -> Op | None:
    insert, dropped = op.source.op, op.dropped_dims
    if not isinstance(insert, tensor.InsertSlice) or not dropped or insert.dropped_dims != dropped:
        return None
    if insert.out.use_count != 1 or not only_adds_unit_dims(insert):
        return None
    offsets, sizes, strides = [without(each, dropped) for each in op.lists]
    return tensor.ExtractSlice.of(insert.source, offsets, sizes, strides, ranked(op.out))


@drop_rank_expansion.on(tensor.InsertSlice)
def insert_adds_what_was_dropped(op: tensor.InsertSlice, rw: Rewriter) -> Op | None:
    slice = op.source.op
    if not isinstance(slice, tensor.ExtractSlice) or slice.out.use_count != 1:
        return None
    if unit_dims_dropped(slice.static_sizes, ranked(op.out).shape) is None or not only_adds_unit_dims(op):
        return None
    return tensor.ExtractSlice.of(slice.source, *slice.lists, ranked(op.out))
