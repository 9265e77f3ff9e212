"""Reads and writes of a whole tensor or buffer, masked where the vector is larger."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import ub, vector
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.linalg.ops.structured import result_types_for
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.kinds import as_vector, dims_of, mask_like
from gpuopt.dialects.vector.maps import minor_identity
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import DYNAMIC, AffineMap, Builder, FloatType, IndexType, IntegerType, Op, Value, VectorType

VECTOR_ELEMENTS = IntegerType, IndexType, FloatType


def zeros(b: Builder, count: int) -> list[Value]:
    return [as_value(b, 0)] * count


def read_op(
    b: Builder,
    source: Value,
    indices: Sequence[Value],
    type: VectorType,
    padding: Value | None = None,
    in_bounds: Sequence[bool] = (),
    map: AffineMap | None = None,
) -> vector.TransferRead:
    """Detached, but for the poison that it has if no padding is given."""
    map = map or minor_identity(len(indices), type.rank)
    padding = padding or b(ub.Poison(type.element))
    return vector.TransferRead(source, indices, padding, None, map, in_bounds or [False] * type.rank, type)


def write_op(
    value: Value, dest: Value, indices: Sequence[Value], in_bounds: Sequence[bool] = (), map: AffineMap | None = None
) -> vector.TransferWrite:
    rank = as_vector(value.type).rank
    map = map or minor_identity(len(indices), rank)
    return vector.TransferWrite(value, dest, indices, None, map, in_bounds or [False] * rank, *result_types_for([dest]))


def insert_masked(b: Builder, op: Op, mask: Value | None) -> Op:
    """Gives the op whose results count. A transfer under a mask does not check its bounds."""
    if mask is None:
        return b.insert(op)
    if isinstance(op, vector.Transfer):
        op.in_bounds = [True] * len(op.in_bounds)
    return insert_whole(b, vector.Mask.around(op, mask))


def mask_of(b: Builder, type: VectorType, sizes: Sequence[Index]) -> Value:
    return b(vector.CreateMask([as_value(b, size) for size in sizes], mask_like(type)))


def _is_exactly(type: VectorType, shape: Sequence[int]) -> bool:
    return dims_of(type) == [(size, False) for size in shape]


def read_all(b: Builder, source: Value, type: VectorType, padding: Value | None, use_mask: bool = True) -> Value:
    """Without `use_mask` the transfer checks the bounds itself."""
    shape = operand_shape(source.type)
    in_bounds = [use_mask or have == want for have, want in zip(shape, type.shape, strict=True)]
    read = read_op(b, source, zeros(b, type.rank), type, padding, in_bounds)
    if not use_mask or _is_exactly(type, shape):
        return b(read)
    return insert_masked(b, read, mask_of(b, type, sizes_of(b, source))).result


def fits(size: int, offset: Index, extent: int) -> bool:
    """Whether this many elements from an offset are known to lie within a dimension."""
    start = known(offset)
    return extent != DYNAMIC and start is not None and start + size <= extent


def write_all(b: Builder, value: Value, dest: Value, indices: Sequence[Value] = (), use_mask: bool = True) -> Op:
    """Along the last dimensions. A mask has the sizes of those, whatever the indices are."""
    type, shape = as_vector(value.type), operand_shape(dest.type)
    indices, leading = indices or zeros(b, len(shape)), len(shape) - type.rank
    room = list(map(fits, type.shape, indices[leading:], shape[leading:]))
    write = write_op(value, dest, indices, [True] * type.rank if use_mask else room)
    if not use_mask or _is_exactly(type, shape[leading:]):
        return b.insert(write)
    sizes = sizes_of(b, dest)[leading:]
    if all(room) and DYNAMIC not in shape and not type.is_scalable:
        return b.insert(write)
    return insert_masked(b, write, mask_of(b, type, sizes))
