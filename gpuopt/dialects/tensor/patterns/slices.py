"""The canonical patterns of the ops that extract and insert slices."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import tensor, vector
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import before_forgetting, cast_to, knows_as_much
from gpuopt.dialects.tensor.ops.slices import TensorSlice
from gpuopt.interfaces.slices import out_of_bounds, unit_dims_dropped, without
from gpuopt.interfaces.views import Index, known, statics_of, with_constants
from gpuopt.ir import DYNAMIC, AffineDim, Op, Rewriter, Rules, Value

patterns = Rules()

Lists = Sequence[Sequence[Index]]  # offsets, sizes and strides


def _lies_in(whole: Value, lists: Lists) -> bool:
    return out_of_bounds(ranked(whole).shape, *map(statics_of, lists)) is None


def _has_constant_operand(op: TensorSlice) -> bool:
    return any(value.const is not None for value in op.operands)


def _with_constants(op: TensorSlice) -> Lists | None:
    """With numbers for the constants of the first list that has any, as in mlir-opt. Only strides may be negative."""
    if not _has_constant_operand(op):
        return None
    lists = list(op.lists)
    for position, given in enumerate(lists):
        lists[position] = with_constants(given) if position == 2 else with_constants(given, at_least=0)
        if lists[position] != given:
            return lists if _lies_in(op.whole, lists) else None
    return None


@patterns.on(tensor.Cast)
def cast_of_slice(op: tensor.Cast, rw: Rewriter) -> Op | None:
    slice = op.source.op
    if not isinstance(slice, tensor.ExtractSlice) or not knows_as_much(op.out.type, op.source.type):
        return None
    type = ranked(op.out)
    offsets, sizes, strides = slice.lists
    for dim, size in zip(slice.kept_dims, type.shape, strict=True):
        if size != DYNAMIC:
            sizes[dim] = size
    if type is op.source.type or not _lies_in(slice.source, (offsets, sizes, strides)):
        return None
    return tensor.ExtractSlice.of(slice.source, offsets, sizes, strides, type)


@patterns.on(tensor.ExtractSlice)
def extract_with_constants(op: tensor.ExtractSlice, rw: Rewriter) -> Value | None:
    if (lists := _with_constants(op)) is None:
        return None
    offsets, sizes, strides = lists
    slice = tensor.ExtractSlice.of(op.source, offsets, sizes, strides, dropped=op.dropped_dims)
    return cast_to(rw, rw(slice), op.out.type)


@patterns.on(tensor.ExtractSlice)
def extract_slice_before_cast(op: tensor.ExtractSlice, rw: Rewriter) -> Op | None:
    source = before_forgetting(op.source)
    if source is None or _has_constant_operand(op) or not _lies_in(source, op.lists):
        return None
    return tensor.ExtractSlice.of(source, *op.lists, ranked(op.out))


@patterns.on(tensor.Insertion)
def insert_with_constants(op: tensor.Insertion, rw: Rewriter) -> Op | None:
    if (lists := _with_constants(op)) is None:
        return None
    offsets, sizes, strides = lists
    type = ranked(op.source).replace(shape=without(statics_of(sizes), op.dropped_dims))
    with rw.excursion():
        source = cast_to(rw.move_before(op.outer_op), op.source, type)
    return op.of(source, op.dest, offsets, sizes, strides)


@patterns.on(tensor.Insertion)
def insert_before_casts(op: tensor.Insertion, rw: Rewriter) -> Op | Value | None:
    source = before_forgetting(op.source) or op.source
    dest = before_forgetting(op.dest) or op.dest
    if (source is op.source and dest is op.dest) or _has_constant_operand(op):
        return None
    offsets, sizes, strides = op.lists
    shape = ranked(source).shape
    for dim, size in zip(op.kept_dims, shape, strict=True):
        if size == DYNAMIC:
            break  # as mlir-opt does
        sizes[dim] = size
    if unit_dims_dropped(statics_of(sizes), shape) is None or not _lies_in(dest, (offsets, sizes, strides)):
        return None
    new = rw.insert(op.of(source, dest, offsets, sizes, strides))
    return cast_to(rw, new.result, op.dest.type) if new.results else new


def _writes_all(write: vector.TransferWrite) -> bool:
    shape, dims = write.base_type.shape, write.permutation_map.results
    extents = tuple([shape[dim.position] for dim in dims if isinstance(dim, AffineDim)])
    is_plain = write.mask is None and all(known(each) == 0 for each in write.indices)
    return is_plain and len(dims) == len(shape) and extents == write.vector_type.shape


@patterns.on(tensor.InsertSlice)
def write_into_destination(op: tensor.InsertSlice, rw: Rewriter) -> bool | None:
    """A vector that passes through a tensor of its own is written into a slice of `dest`, to bufferize in place."""
    slice = op.source.op
    if not isinstance(slice, tensor.ExtractSlice) or slice.out.use_count != 1 or slice.source.use_count != 1:
        return None
    write = slice.source.op
    if write is None or write.dialect != "vector" or not isinstance(write, vector.TransferWrite):
        return None
    if not (op.has_unit_strides and slice.has_unit_strides and slice.has_zero_offsets and _writes_all(write)):
        return None
    if slice.dropped_dims or with_constants(op.mixed_sizes) != with_constants(slice.mixed_sizes):
        return None
    rw.loc = slice.loc
    target = rw(tensor.ExtractSlice.of(op.dest, *op.lists, ranked(op.source)))
    rw.loc = write.loc
    in_bounds = [False] * len(write.in_bounds)
    fields = write.indices, None, write.permutation_map, in_bounds, target.type
    op.source = rw(vector.TransferWrite(write.value_to_store, target, *fields))
    rw.changed(op)
    return True
