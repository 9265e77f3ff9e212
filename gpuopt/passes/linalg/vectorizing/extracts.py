"""Vectorizes a `tensor.extract` in a body: as one element for all lanes, as a row, or as a gather."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, linalg, tensor, vector
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor.sizes import dim_op
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, vector_of
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import Op, Value, VectorType, i1, index
from gpuopt.passes.linalg.combiners import depends_on
from gpuopt.passes.linalg.vectorizing.space import Space
from gpuopt.passes.linalg.vectorizing.transfers import insert_masked, read_op, zeros


def _is_invariant(op: linalg.Structured, value: Value) -> bool:
    counters = [each.out for each in op.index_ops() if op.static_loop_ranges[each.dim] != 1]
    return not depends_on(op, value, [*op.body.args, *counters])


def _counts_lanes(op: linalg.Structured, value: Value) -> bool:
    """Whether it is the last loop's iteration plus what never changes."""
    while isinstance(total := value.op, arith.AddI) and total.parent is op.body:
        moving = [each for each in total.operands if not _is_invariant(op, each)]
        if len(moving) != 1:
            return False
        (value,) = moving
    return isinstance(value.op, linalg.Index) and value.op.dim == len(op.iterator_types) - 1


def _first_lane(space: Space, indices: Value) -> Value:
    if not isinstance(indices.type, VectorType):
        return indices
    if indices.type.size == space.dims[-1][0]:
        indices = space.b(vector.ShapeCast(indices, vector_of(space.dims[-1:], index)))
    return space.b(vector.Extract.at(indices, *[0] * as_vector(indices.type).rank))


def _offsets(space: Space, source: Value, indices: Sequence[Value]) -> Value:
    """From the first element, in row-major order."""
    b, offset = space.b, space.spread(indices[0])
    for dim, each in enumerate(indices[1:], 1):
        offset = b(arith.MulI(offset, space.spread(b(dim_op(b, source, dim)))))
        offset = b(arith.AddI(space.spread(each), offset))
    return offset


def vectorize_extract(space: Space, op: tensor.Extract, indices: Sequence[Value]) -> Op:
    """`indices` are the op's, vectorized. Gives the op whose result counts."""
    b, source, type = space.b, op.tensor, space.type(op.out.type)
    if not space.dims:
        return b.insert(tensor.Extract(source, indices))
    every_lane, filling = b(arith.constant(1, space.type(i1))), b(arith.constant(0, type))
    origin, shape = zeros(b, len(indices)), operand_shape(source.type)
    is_line = [dim != UNIT_DIM for dim in space.dims].count(True) == 1
    outer = [each for each, size in zip(op.indices[:-1], shape, strict=False) if size != 1]
    is_in_one_row = is_line and all([_is_invariant(space.op, each) for each in outer])
    if not indices or (is_in_one_row and _is_invariant(space.op, op.indices[-1])):
        starts = [_first_lane(space, each) for each in indices]
        read = read_op(b, source, starts, type, None, [True] * type.rank, picking(len(shape), [None] * type.rank))
        return insert_masked(b, read, b(vector.ConstantMask((1,), VectorType((1,), i1))))
    if is_in_one_row and dims_of(type)[-1] != UNIT_DIM and _counts_lanes(space.op, op.indices[-1]):
        starts = [_first_lane(space, each) for each in indices]
        shared = min(type.rank, len(shape))
        map = picking(len(shape), [*[None] * (type.rank - shared), *range(len(shape) - shared, len(shape))])
        return space.masked(read_op(b, source, starts, type, None, [True] * type.rank, map), space.loops[-shared:])
    return space.masked(vector.Gather(source, origin, _offsets(space, source, indices), every_lane, filling, type))
