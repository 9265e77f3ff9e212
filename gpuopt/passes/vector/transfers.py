"""Rewrites transfers into simpler ones, and the simplest into loads and stores."""

from __future__ import annotations

from functools import partial

from gpuopt.dialects import arith, vector
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, mask_like, rank_of, vector_of
from gpuopt.dialects.vector.maps import (
    inverse,
    is_minor_identity,
    is_minor_identity_with_broadcasts,
    minor_identity,
    permuted,
    picked_dims,
    picking,
    picks_of,
)
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.ir import AffineMap, Builder, MemRefType, Op, Rewriter, Rules, Value, VectorType

# These leave only maps that run along the innermost dimensions, in order, where that can be had.
permutation_patterns = Rules()
# This turns the bounds check of a transfer of rank 1 into a mask.
bounds_patterns = Rules()


def _is_simple(op: vector.Transfer) -> bool:
    """Whether it has dimensions, moves elements as they are, and is in no `vector.mask`."""
    return not op.masked_by and op.vector_type.rank > 0 and op.vector_type.element is op.base_type.element


def _to_minor_identity(map: AffineMap) -> list[int] | None:
    """Where each result must go for the map to become a minor identity with broadcasts."""
    count, picks = len(map.results), picks_of(map)
    first = map.num_dims - count
    if any(pick is not None and pick < first for pick in picks):
        return None
    free = (place for place in range(count) if place + first not in picks)
    return [next(free) if pick is None else pick - first for pick in picks]


def _with_leading_units(b: Builder, value: Value, count: int) -> Value:
    type = as_vector(value.type)
    return b(vector.Broadcast(value, vector_of([UNIT_DIM] * count + dims_of(type), type.element)))


@permutation_patterns.on(vector.TransferRead)
def read_then_transpose(op: vector.TransferRead, rw: Rewriter) -> Op | None:
    permutation = _to_minor_identity(op.permutation_map) if _is_simple(op) else None
    if permutation is None or permutation == sorted(permutation):
        return None
    return _read_permuted(op, rw, permutation)


def read_in_mask_order(op: vector.TransferRead, rw: Rewriter) -> Op | None:
    """A mask's dimensions are in the order of the base's. Read in that order, so that its rows are the vector's."""
    picks, dims = picks_of(op.permutation_map), picked_dims(op.permutation_map)
    if not _is_simple(op) or op.mask is None or dims == sorted(dims):
        return None
    return _read_permuted(op, rw, inverse(sorted(range(len(picks)), key=lambda at: (picks[at] is None, picks[at]))))


def _read_permuted(op: vector.TransferRead, rw: Rewriter, permutation: list[int]) -> Op:
    map, back = op.permutation_map, inverse(permutation)
    type = vector_of(permuted(dims_of(op.out.type), back), op.vector_type.element)
    map = picking(map.num_dims, permuted(picks_of(map), back))
    read = vector.TransferRead(op.base, op.indices, op.padding, op.mask, map, permuted(op.in_bounds, back), type)
    return vector.Transpose.of(rw(read), permutation)


@permutation_patterns.on(vector.TransferRead)
def read_then_broadcast(op: vector.TransferRead, rw: Rewriter) -> Op | None:
    picks = picks_of(op.permutation_map)
    leading = next((place for place, pick in enumerate(picks) if pick is not None), len(picks))
    map = picking(op.permutation_map.num_dims, picks[leading:])
    if not _is_simple(op) or not leading or not is_minor_identity_with_broadcasts(map):
        return None
    type = vector_of(dims_of(op.out.type)[leading:], op.vector_type.element)
    read = vector.TransferRead(op.base, op.indices, op.padding, op.mask, map, op.in_bounds[leading:], type)
    return vector.Broadcast(rw(read), op.out.type)


@permutation_patterns.on(vector.TransferWrite)
def transpose_then_write(op: vector.TransferWrite, rw: Rewriter) -> Op | None:
    map = op.permutation_map
    permutation = _to_minor_identity(map) if _is_simple(op) and not is_minor_identity(map) else None
    if permutation is None:
        return None
    back = inverse(permutation)
    value = rw(vector.Transpose.of(op.value_to_store, back))
    map = minor_identity(map.num_dims, len(back))
    in_bounds = permuted(op.in_bounds, back)
    return vector.TransferWrite(value, op.base, op.indices, op.mask, map, in_bounds, *op.result_types)


@permutation_patterns.on(vector.TransferWrite)
def write_skipped_dimensions(op: vector.TransferWrite, rw: Rewriter) -> Op | None:
    """Give the vector a dimension of size 1 for each inner one that the map leaves out."""
    map = op.permutation_map
    if not _is_simple(op) or _to_minor_identity(map) is not None:
        return None
    present = picked_dims(map)
    missing = [dim for dim in range(min(present), map.num_dims) if dim not in present]
    value, mask = _with_leading_units(rw, op.value_to_store, len(missing)), op.mask
    if mask:
        mask = rw(vector.Transpose.of(_with_leading_units(rw, mask, len(missing)), inverse(missing + sorted(present))))
    map = picking(map.num_dims, missing + present)
    in_bounds = [True] * len(missing) + list(op.in_bounds)
    return vector.TransferWrite(value, op.base, op.indices, mask, map, in_bounds, *op.result_types)


def _is_one_access(op: vector.Transfer, type: VectorType, max_rank: int) -> bool:
    """Whether a load or a store of `type` does all that `op` does to memory."""
    base = op.base.type
    if type.rank > max_rank or op.masked_by or op.may_be_out_of_bounds or (op.mask and type.rank != 1):
        return False
    if not isinstance(base, MemRefType) or not has_unit_inner_stride(base):
        return False
    return base.element is type or (base.element is type.element and base.rank >= type.rank)


def _read_to_load(max_rank: int, op: vector.TransferRead, rw: Rewriter) -> Value | None:
    picks, out = picks_of(op.permutation_map), op.vector_type
    broadcast = [dim for dim, pick in enumerate(picks) if pick is None]
    type = out.replace(shape=tuple([1 if dim in broadcast else size for dim, size in enumerate(out.shape)]))
    if not is_minor_identity_with_broadcasts(op.permutation_map) or not _is_one_access(op, type, max_rank):
        return None
    if op.mask:
        loaded = rw(vector.MaskedLoad(op.base, op.indices, op.mask, rw(vector.Broadcast(op.padding, type)), type))
    else:
        loaded = rw(vector.Load(op.base, op.indices, type))
    return rw(vector.Broadcast(loaded, out)) if None in picks else loaded


def _write_to_store(max_rank: int, op: vector.TransferWrite, rw: Rewriter) -> Op | None:
    if not is_minor_identity(op.permutation_map) or not _is_one_access(op, op.vector_type, max_rank):
        return None
    if op.mask:
        return vector.MaskedStore(op.base, op.indices, op.mask, op.value_to_store)
    return vector.Store(op.value_to_store, op.base, op.indices)


def load_store_patterns(max_rank: int = 1) -> Rules:
    """Make loads and stores of the transfers that are in bounds and in order, up to this rank."""
    patterns = Rules()
    patterns.add(vector.TransferRead, partial(_read_to_load, max_rank))
    patterns.add(vector.TransferWrite, partial(_write_to_store, max_rank))
    return patterns


@bounds_patterns.on(vector.Transfer)
def mask_out_of_bounds(op: vector.Transfer, rw: Rewriter) -> bool | None:
    dims = picked_dims(op.permutation_map)
    if not op.may_be_out_of_bounds or op.vector_type.rank != 1 or not dims or rank_of(op.base_type.element):
        return None
    if op.masked_by:
        return None
    room = rw(arith.SubI(size_value(rw, op.base, dims[0]), op.indices[dims[0]]))
    mask = rw(vector.CreateMask([room], mask_like(op.vector_type)))
    op.mask, op.in_bounds = rw(arith.AndI(mask, op.mask)) if op.mask else mask, [True]
    rw.changed(op)
    return True
