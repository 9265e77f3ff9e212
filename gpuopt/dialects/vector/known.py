"""What folds and patterns can tell about a vector or a mask from the op that makes it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

from gpuopt.dialects import arith, ub, vector
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, rank_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import DenseAttr, Op, Value
from gpuopt.ir.builtin.elements import storage_bytes
from gpuopt.ir.builtin.types import row_major_strides, vector_shape

# A constant of more elements is rebuilt for an insertion only if that makes no second copy.
LARGE_CONSTANT = 256


def dense(value: Value) -> DenseAttr | None:
    attr = value.const_attr
    return attr if isinstance(attr, DenseAttr) else None


def is_poison(value: Value) -> bool:
    return value.const_attr is ub.POISON


def overwritten(whole: DenseAttr, starts: Sequence[int], part: DenseAttr) -> DenseAttr:
    """With the elements of `part`, in rows of one length, from each of `starts` on."""
    data = bytearray(whole.bytes_of(0, whole.type.size))
    size, length = storage_bytes(whole.type.element), part.type.size // len(starts)
    for row, start in enumerate(starts):
        data[start * size : (start + length) * size] = part.bytes_of(row * length, length)
    return DenseAttr(whole.type, bytes(data))


def linear(position: Iterable[int], shape: tuple[int, ...]) -> int:
    """The row-major number of the first element at a whole or partial position."""
    return sum([each * stride for each, stride in zip(position, row_major_strides(shape), strict=False)])


def positions(shape: Iterable[int]) -> Iterable[tuple[int, ...]]:
    return itertools.product(*map(range, shape))


def row_starts(offsets: Sequence[int], sizes: Sequence[int], shape: tuple[int, ...]) -> list[int]:
    """The row-major number of the first element in each row of a slice."""
    first = linear(offsets, shape)
    return [first + linear(position, shape) for position in positions(sizes[:-1])]


def broadcast_input(op: Op | None) -> Value | None:
    """The operand of a broadcast, or of a shape cast that only adds leading dimensions."""
    if isinstance(op, vector.Broadcast):
        return op.source
    if isinstance(op, vector.ShapeCast):
        source, out = vector_shape(op.source.type), vector_shape(op.out.type)
        if len(source) <= len(out) and out[len(out) - len(source) :] == source:
            return op.source
    return None


def splat_scalar(value: Value) -> Value | None:
    """The scalar of which `value` is a broadcast."""
    op = value.op
    return op.source if isinstance(op, vector.Broadcast) and op.source.type is as_vector(value.type).element else None


def keeps_order(op: vector.Transpose) -> bool:
    """Whether it moves only dimensions of size 1, and so no element."""
    dims = dims_of(op.vector.type)
    moved = [dim for dim in op.permutation if dims[dim] != UNIT_DIM]
    return moved == sorted(moved)


def uniform_mask(mask: Value) -> bool | None:
    """True or False if every lane is known to be that."""
    match mask.op:
        case arith.Constant(DenseAttr() as attr) if attr.is_splat:
            return bool(attr.stored[0])
        case vector.ConstantMask() as constant:
            if constant.is_all_true:
                return True
            return None if any(constant.mask_dim_sizes) else False
        case vector.CreateMask(sizes) if any(size.const is not None and size.const <= 0 for size in sizes):
            return False
    return None


def vscale_multiple(value: Value) -> int | None:
    """`n`, if the value is `n` times `vector.vscale`."""
    match value.op:
        case vector.VectorScale():
            return 1
        case arith.MulI(Value(op=vector.VectorScale()), factor) | arith.MulI(factor, Value(op=vector.VectorScale())):
            number: int | None = factor.const
            return number
    return None


def position_in_input(input: Value, op: vector.Extract) -> list[Index]:
    """Where `op`, which extracts from a broadcast of `input`, finds its rows in `input`."""
    added = rank_of(op.source.type) - rank_of(input.type)
    pairs = zip(op.position[added:], dims_of(input.type), strict=False)
    return [0 if dim == UNIT_DIM else each for each, dim in pairs]
