"""Patterns that do a vector op without its leading dimensions of size 1, between extracts and a broadcast."""

from __future__ import annotations

import math

from gpuopt.dialects import vector
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, inner_type, rank_of
from gpuopt.dialects.vector.maps import picking, picks_of
from gpuopt.dialects.vector.ops.elements import why_not_broadcastable
from gpuopt.dialects.vector.ops.transfers import transfer_mask_type
from gpuopt.ir import AffineMap, Builder, Op, Rewriter, Rules, Type, Value, VectorType
from gpuopt.passes.vector.contracting import contraction_like, loops_of
from gpuopt.passes.vector.masking import maskable, under_mask
from gpuopt.passes.vector.sinking import is_elementwise, redone

leading_unit_patterns = Rules()


def _leading_units(type: Type) -> int:
    """The last dimension always stays."""
    dims = dims_of(type)[:-1]
    return next((count for count, dim in enumerate(dims) if dim != UNIT_DIM), len(dims))


def _without(b: Builder, value: Value, count: int) -> Value:
    return b(vector.Extract.at(value, *[0] * count)) if isinstance(value.type, VectorType) else value


@leading_unit_patterns.on(vector.ExtractStridedSlice)
def extract_slice(op: vector.ExtractStridedSlice, rw: Rewriter) -> Op | None:
    if not (count := _leading_units(op.source.type)):
        return None
    part = vector.ExtractStridedSlice.at(_without(rw, op.source, count), op.offsets[count:], op.sizes[count:])
    return vector.Broadcast(rw(part), op.out.type)


@leading_unit_patterns.on(vector.InsertStridedSlice)
def insert_slice(op: vector.InsertStridedSlice, rw: Rewriter) -> Op | None:
    of_part, of_dest = _leading_units(op.value_to_store.type), _leading_units(op.dest.type)
    if not of_part and not of_dest:
        return None
    part, dest = _without(rw, op.value_to_store, of_part), _without(rw, op.dest, of_dest)
    return vector.Broadcast(rw(vector.InsertStridedSlice.at(part, dest, op.offsets[of_dest:])), op.out.type)


@leading_unit_patterns.on(vector.Insert)
def insert(op: vector.Insert, rw: Rewriter) -> Op | None:
    of_part, of_dest = _leading_units(op.value_to_store.type), _leading_units(op.dest.type)
    if not of_part and not of_dest:
        return None
    part, dest = _without(rw, op.value_to_store, of_part), _without(rw, op.dest, of_dest)
    position = [*op.position, *[0] * of_part][of_dest:]
    return vector.Broadcast(rw(vector.Insert.at(part, dest, *position)), op.out.type)


@leading_unit_patterns.on(vector.ConstantMask)
def constant_mask(op: vector.ConstantMask, rw: Rewriter) -> Op | None:
    if not (count := _leading_units(op.out.type)):
        return None
    sizes = math.prod(op.mask_dim_sizes[: count + 1]), *op.mask_dim_sizes[count + 1 :]
    return vector.Broadcast(rw(vector.ConstantMask(sizes, inner_type(op.out.type, count))), op.out.type)


def _smaller_mask(b: Builder, mask: Value | None, type: VectorType, map: AffineMap) -> Value | None:
    wanted = transfer_mask_type(type, map)
    if mask is None or why_not_broadcastable(wanted, as_vector(mask.type)):
        return mask and b(vector.ShapeCast(mask, wanted))
    return _without(b, mask, rank_of(mask.type) - wanted.rank)


@leading_unit_patterns.on(vector.Transfer)
def transfer(op: vector.Transfer, rw: Rewriter) -> Op | None:
    """A dimension whose bounds are checked stays."""
    count = min(_leading_units(op.vector_type), [*op.in_bounds, False].index(False))
    if not count or op.masked_by or op.vector_type.element is not op.base_type.element:
        return None
    type, in_bounds = as_vector(inner_type(op.vector_type, count)), op.in_bounds[count:]
    map = picking(op.permutation_map.num_dims, picks_of(op.permutation_map)[count:])
    if isinstance(op, vector.TransferWrite):
        value = _without(rw, op.value_to_store, count)
        mask = _smaller_mask(rw, op.mask, type, map)
        return vector.TransferWrite(value, op.base, op.indices, mask, map, in_bounds, *op.result_types)
    assert isinstance(op, vector.TransferRead)
    mask = _smaller_mask(rw, op.mask, type, map)
    read = vector.TransferRead(op.base, op.indices, op.padding, mask, map, in_bounds, type)
    return vector.Broadcast(rw(read), op.out.type)


@leading_unit_patterns.on(Op)
def elementwise(op: Op, rw: Rewriter) -> Op | None:
    if not is_elementwise(op) or not (count := _leading_units(op.result.type)):
        return None
    operands = [_without(rw, value, count) for value in op.operands]
    return vector.Broadcast(rw(redone(op, operands, dims_of(op.result.type)[count:])), op.result.type)


def _without_dim(b: Builder, value: Value, dim: int) -> Value:
    if any([each != UNIT_DIM for each in dims_of(value.type)[:dim]]):
        others = [each for each in range(rank_of(value.type)) if each != dim]
        value = b.fold(vector.Transpose.of(value, [dim, *others]))
    return _without(b, value, 1)


@leading_unit_patterns.on(vector.Contraction)
@maskable
def contraction(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    loops = loops_of(op)
    if not _leading_units(op.acc.type):
        return None
    gone = loops[2][0]  # the loop of the result's first dimension
    if op.iterator_types[gone] != "parallel" or [gone] in loops:
        return None
    pairs = zip(op.operands, loops, strict=True)
    operands = [_without_dim(b, value, own.index(gone)) if gone in own else value for value, own in pairs]
    new = contraction_like(op, operands, [[loop for loop in own if loop != gone] for own in loops])
    return b(vector.Broadcast(under_mask(b, mask and _without_dim(b, mask, gone), new), op.out.type))
