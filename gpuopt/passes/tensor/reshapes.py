"""Rules that fold into a slice op the reshape that only adds or drops dimensions of size 1."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.dialects.tensor import ranked
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.slices import unit_dims_dropped
from gpuopt.ir import Op, Rewriter, Rules

patterns = Rules()


@patterns.on(tensor.ExpandShape)
def expand_reduced_slice(op: tensor.ExpandShape, rw: Rewriter) -> Op | None:
    slice = op.src.op
    if not isinstance(slice, tensor.ExtractSlice) or slice.static_sizes != shape_of(op.out):
        return None
    return tensor.ExtractSlice.of(slice.source, *slice.lists, ranked(op.out))


@patterns.on(tensor.CollapseShape)
def collapse_units_of_slice(op: tensor.CollapseShape, rw: Rewriter) -> Op | None:
    slice = op.src.op
    if not isinstance(slice, tensor.ExtractSlice) or slice.out.use_count != 1:
        return None
    if unit_dims_dropped(shape_of(op.src), shape_of(op.out)) is None:
        return None
    return tensor.ExtractSlice.of(slice.source, *slice.lists, ranked(op.out))


@patterns.on(tensor.Insertion)
def insert_before_reshape(op: tensor.Insertion, rw: Rewriter) -> Op | None:
    reshape = op.source.op
    if isinstance(reshape, tensor.CollapseShape) and shape_of(reshape.src) == op.static_sizes:
        return op.of(reshape.src, op.dest, *op.lists)
    if isinstance(reshape, tensor.ExpandShape) and unit_dims_dropped(shape_of(op.source), shape_of(reshape.src)):
        return op.of(reshape.src, op.dest, *op.lists).set_attrs(op.discardable_attrs)
    return None
