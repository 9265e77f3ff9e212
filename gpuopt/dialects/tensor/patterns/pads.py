"""The canonical patterns of `tensor.pad`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import tensor
from gpuopt.dialects.tensor import Pad, ranked
from gpuopt.dialects.tensor.casts import before_forgetting, cast_to, knows_as_much
from gpuopt.dialects.tensor.ops.generators import padded_type
from gpuopt.dialects.tensor.sizes import sum_of
from gpuopt.interfaces.views import Index, known, mixed, statics_of
from gpuopt.ir import DYNAMIC, Attribute, Op, Region, Rewriter, Rules, TensorType, Value
from gpuopt.ir.builtin.types import shapes_compatible

patterns = Rules()


def _as_written(op: Pad) -> tuple[list[Index], list[Index]]:
    return mixed(op.low, op.static_low), mixed(op.high, op.static_high)


def _best_type(op: Pad, source: Value, low: Sequence[Index], high: Sequence[Index]) -> TensorType | None:
    """That of the result, with what these operands add to it. None if they contradict it."""
    type = ranked(op.out)
    inferred = padded_type(ranked(source), statics_of(low), statics_of(high))
    if not shapes_compatible(type, inferred) or any(DYNAMIC < size < 0 for size in inferred.shape):
        return None
    return type.replace(shape=tuple(map(max, type.shape, inferred.shape)))  # DYNAMIC is less than any size


def _repadded(
    op: Pad, rw: Rewriter, source: Value, low: Sequence[Index], high: Sequence[Index], type: TensorType | None
) -> Value:
    """A new op, which takes the region of `op`."""
    new = Pad.of(source, low, high, Region(op.region.entry), type, op.nofold)
    return rw(new.set_attrs(op.discardable_attrs))


@patterns.on(Pad)
def pad_by_nothing(op: Pad, rw: Rewriter) -> Op | None:
    is_idle = not op.nofold and not op.padded_dims and shapes_compatible(op.source.type, op.out.type)
    return tensor.Cast(op.source, op.out.type) if is_idle else None


@patterns.on(Pad)
def pad_before_cast(op: Pad, rw: Rewriter) -> Op | bool | None:
    source = before_forgetting(op.source)
    low, high = _as_written(op)
    if source is None or (type := _best_type(op, source, low, high)) is None:
        return None
    if type is not op.out.type:
        return tensor.Cast(_repadded(op, rw, op.source, low, high, type), op.out.type)
    op.source = source
    rw.changed(op)
    return True


@patterns.on(Pad)
def pad_to_type_of_cast(op: Pad, rw: Rewriter) -> bool | None:
    cast = op.out.users[0] if op.out.use_count == 1 else None
    if not isinstance(cast, tensor.Cast) or not knows_as_much(cast.out.type, op.out.type):
        return None
    padded = _repadded(op, rw, op.source, *_as_written(op), ranked(cast.out))
    rw.replace(op, padded)
    rw.replace(cast, padded)
    return True


def _padding_attr(op: Pad) -> Attribute | None:
    padding = op.constant_padding
    return padding.const_attr if padding else None


def _slice_padded_at_end(op: Op | None) -> tensor.ExtractSlice | None:
    if not isinstance(op, Pad) or any([low != 0 for low in op.mixed_low]):
        return None
    slice = op.source.op
    if isinstance(slice, tensor.ExtractSlice) and slice.has_unit_strides and not slice.dropped_dims:
        return slice
    return None


@patterns.on(Pad)
def merge_padded_slices(op: Pad, rw: Rewriter) -> Value | None:
    """A padded slice of a padded slice, where the two are padded in different dimensions."""
    inner = _slice_padded_at_end(op)
    first = inner.source.op if inner else None
    outer = _slice_padded_at_end(first)
    if inner is None or outer is None or not isinstance(first, Pad) or first.nofold:
        return None
    padding = _padding_attr(op)
    if padding is None or padding is not _padding_attr(first) or op.padded_dims & first.padded_dims:
        return None
    offsets, sizes, strides = inner.lists
    high = op.mixed_high
    for dim, outer_offset in enumerate(outer.mixed_offsets):
        if dim not in op.padded_dims and known(offsets[dim]) == 0:
            offsets[dim] = outer_offset
        elif dim in first.padded_dims or known(outer_offset) != 0:
            return None
        if dim in first.padded_dims:
            if known(sizes[dim]) != ranked(inner.source).shape[dim]:
                return None
            sizes[dim], high[dim] = outer.mixed_sizes[dim], first.mixed_high[dim]
        elif dim not in op.padded_dims:
            high[dim] = 0
    slice = rw(tensor.ExtractSlice.of(outer.source, offsets, sizes, strides))
    type = _best_type(op, slice, op.mixed_low, high)
    return cast_to(rw, _repadded(op, rw, slice, op.mixed_low, high, type), op.out.type)


@patterns.on(Pad)
def pad_by_constants(op: Pad, rw: Rewriter) -> Op | None:
    """Only if the result gains a static size."""
    low, high = op.mixed_low, op.mixed_high
    type = _best_type(op, op.source, low, high)
    if type is None or type is op.out.type:
        return None
    return tensor.Cast(_repadded(op, rw, op.source, low, high, type), op.out.type)


@patterns.on(Pad)
def pad_twice(op: Pad, rw: Rewriter) -> Value | None:
    first, padding = op.source.op, op.constant_padding
    if not isinstance(first, Pad) or op.nofold or first.nofold or not padding or padding is not first.constant_padding:
        return None
    if any((known(each) or 0) < 0 for each in (*first.mixed_low, *first.mixed_high)):
        return None  # what the first cuts off must not come back
    high = [sum_of(rw, pair) for pair in zip(op.mixed_high, first.mixed_high, strict=True)]
    low = [sum_of(rw, pair) for pair in zip(op.mixed_low, first.mixed_low, strict=True)]
    type = _best_type(op, first.source, low, high)
    return cast_to(rw, _repadded(op, rw, first.source, low, high, type), op.out.type)
