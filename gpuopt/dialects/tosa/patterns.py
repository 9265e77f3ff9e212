"""The tosa dialect's canonicalization patterns."""

from __future__ import annotations

from math import inf

from gpuopt.dialects import tosa
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tosa.known import are_ranked, integer_range, is_static, numbers, sizes, splat
from gpuopt.ir import DYNAMIC, FloatType, IntegerType, Op, Rewriter, Rules, Value, element_of

patterns = Rules()


@patterns.on(tosa.Select)
def negated_condition(op: tosa.Select, rw: Rewriter) -> Op | None:
    if not isinstance(op.input1.op, tosa.LogicalNot):
        return None
    return tosa.Select(op.input1.op.input1, op.input3, op.input2, op.output.type)


@patterns.on(tosa.Concat)
def single_input(op: tosa.Concat, rw: Rewriter) -> Value | None:
    return cast_to(rw, op.input1[0], op.output.type) if len(op.input1) == 1 else None


@patterns.on(tosa.Clamp)
def no_bounds(op: tosa.Clamp, rw: Rewriter) -> Value | None:
    element, bounds = element_of(op.input.type), (op.min_val.value, op.max_val.value)
    if isinstance(element, FloatType):
        is_idle = bounds == (-inf, inf) and op.nan_mode == "PROPAGATE"
    else:
        is_idle = isinstance(element, IntegerType) and bounds == integer_range(element)
    return op.input if is_idle and op.input.type is op.output.type else None


@patterns.on(tosa.Clamp)
def clamp_of_clamp(op: tosa.Clamp, rw: Rewriter) -> Op | None:
    inner = op.input.op
    if not isinstance(inner, tosa.Clamp) or (inner.nan_mode, op.nan_mode) == ("PROPAGATE", "IGNORE"):
        return None
    low = op.min_val if op.min_val.value > inner.min_val.value else inner.min_val
    high = op.max_val if op.max_val.value < inner.max_val.value else inner.max_val
    return tosa.Clamp(inner.input, low, high, op.output.type, inner.nan_mode) if low.value < high.value else None


@patterns.on(tosa.MaxPool2D)
def pool_of_one(op: tosa.MaxPool2D, rw: Rewriter) -> Value | None:
    is_one = is_static(op.input) and sizes(op.input)[1:3] == (1, 1)
    return op.input if is_one and op.input.type is op.output.type else None


@patterns.on(tosa.Conv2D, tosa.DepthwiseConv2D)
def absorb_padding(op: tosa.Convolution, rw: Rewriter) -> Op | None:
    """A convolution pads with its input's zero point."""
    inner = op.input.op
    if not isinstance(inner, tosa.Pad) or not (padding := numbers(inner.padding)):
        return None
    if splat(inner.pad_const) is None or splat(inner.pad_const) is not splat(op.input_zp):
        return None
    if any(padding[:2] + padding[6:]) or min(padding) < 0:
        return None
    new = op.clone({op.input: inner.input1})
    new.pad = [ours + theirs for ours, theirs in zip(op.pad, padding[2:6], strict=True)]
    return new


@patterns.on(tosa.Slice)
def slice_of_concat(op: tosa.Slice, rw: Rewriter) -> Op | None:
    """A box that lies within one of the inputs is taken from that."""
    inner, start, size = op.input1.op, numbers(op.start), numbers(op.size)
    if not isinstance(inner, tosa.Concat) or not start or not size or not all(map(is_static, inner.input1)):
        return None
    axis = inner.axis
    for value in inner.input1:
        if 0 <= start[axis] < start[axis] + size[axis] <= sizes(value)[axis]:
            return tosa.Slice(value, rw(tosa.ConstShape.of(start)), rw(tosa.ConstShape.of(size)), op.output.type)
        start[axis] -= sizes(value)[axis]
    return None


@patterns.on(tosa.Slice)
def sizes_from_type(op: tosa.Slice, rw: Rewriter) -> Op | None:
    if not (size := numbers(op.size)):
        return None
    pairs = zip(size, sizes(op.output, len(size)), strict=True)
    known = [ours if given == -1 and ours != DYNAMIC else given for given, ours in pairs]
    return tosa.Slice(op.input1, op.start, rw(tosa.ConstShape.of(known)), op.output.type) if known != size else None


@patterns.on(tosa.Transpose)
def transpose_of_transpose(op: tosa.Transpose, rw: Rewriter) -> Op | None:
    if not isinstance(inner := op.input1.op, tosa.Transpose):
        return None
    return tosa.Transpose(inner.input1, [inner.perms[dim] for dim in op.perms], op.output.type)


@patterns.on(tosa.Transpose)
def transpose_of_unit_axes(op: tosa.Transpose, rw: Rewriter) -> Op | None:
    """If only axes of size 1 move, it is a reshape. Next to another transpose, it is better joined with that."""
    shape = sizes(op.input1)
    if any(isinstance(other, tosa.Transpose) for other in (op.input1.op, *op.output.users)):
        return None
    if not are_ranked(op.input1) or shape.count(DYNAMIC) > 1:
        return None
    moved = [dim for dim in op.perms if shape[dim] != 1]
    if moved != sorted(moved):
        return None
    return tosa.Reshape(op.input1, rw(tosa.ConstShape.of([max(shape[dim], -1) for dim in op.perms])), op.output.type)
