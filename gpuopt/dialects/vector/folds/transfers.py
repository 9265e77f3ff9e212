"""Folds of transfers, loads and stores."""

from __future__ import annotations

from gpuopt.dialects import vector
from gpuopt.dialects.tensor.casts import skip_forgetting_casts
from gpuopt.dialects.vector.kinds import dims_of, rank_of
from gpuopt.dialects.vector.known import dense, uniform_mask
from gpuopt.dialects.vector.maps import is_minor_identity, picks_of
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.ir import DYNAMIC, Folds, MemRefType, Op, TensorType, Value

folds = Folds()


def same_place(a: vector.Transfer, b: vector.Transfer) -> bool:
    return a.indices == b.indices and a.permutation_map is b.permutation_map and a.vector_type is b.vector_type


def are_disjoint(a: vector.Transfer, b: vector.Transfer) -> bool:
    """Whether constant indices keep two transfers of one shape apart."""
    if a.vector_type is not b.vector_type or a.permutation_map is not b.permutation_map or a.vector_type.is_scalable:
        return False
    extents = dict(zip(picks_of(a.permutation_map), a.vector_type.shape, strict=False))
    return any(
        x.const is not None and y.const is not None and abs(x.const - y.const) >= extents.get(dim, 1)
        for dim, (x, y) in enumerate(zip(a.indices, b.indices, strict=True))
    )


def reads_back(read: vector.TransferRead, write: vector.TransferWrite) -> bool:
    if write.may_be_out_of_bounds or not same_place(read, write):
        return False
    if read.mask is None:
        return write.mask is None
    # Lanes that are masked off get the padding, which is right if that is all that was written.
    written = dense(write.value_to_store)
    splat = written and written.splat
    return write.mask in (None, read.mask) and splat is not None and splat is read.padding.const_attr


@folds.on(vector.TransferRead)
def read_after_write(op: vector.TransferRead) -> Value | None:
    write = op.base.op
    while isinstance(write, vector.TransferWrite) and not op.masked_by:
        if reads_back(op, write):
            return write.value_to_store
        write = write.base.op if are_disjoint(write, op) else None
    return None


def _covers_all(op: vector.Transfer) -> bool:
    is_plain = is_minor_identity(op.permutation_map) and not op.may_be_out_of_bounds and op.mask is None
    is_whole = op.vector_type.shape == op.base_type.shape and all(index.const == 0 for index in op.indices)
    return bool(op.indices) and is_plain and is_whole


@folds.on(vector.TransferWrite)
def write_after_read(op: vector.TransferWrite) -> Value | None:
    read = op.value_to_store.op
    if not isinstance(op.base.type, TensorType) or not isinstance(read, vector.TransferRead):
        return None
    if read.base.type is op.base.type and _covers_all(read) and _covers_all(op) and not op.masked_by:
        return read.base
    if read.base is op.base and same_place(read, op) and read.mask is None and op.mask is None:
        return read.base
    return None


def _fits(op: vector.Transfer, dim: int, size: int, scalable: bool) -> bool:
    """mlir-opt takes a scalable size for its least value here, which lets the transfer run past the end."""
    start, bound = op.indices[dim].const, op.base_type.shape[dim]
    return not scalable and bound != DYNAMIC and start is not None and start + size <= bound


@folds.on(vector.Transfer)
def find_in_bounds(op: vector.Transfer) -> Op | None:
    old = op.in_bounds
    if all(old):
        return None
    picks = picks_of(op.permutation_map)
    dims = dims_of(op.vector_type)[: op.vector_type.rank - rank_of(op.base_type.element)]
    new = [
        given or (pick is not None and _fits(op, pick, *dim)) for given, pick, dim in zip(old, picks, dims, strict=True)
    ]
    if all(fits or pick is None for fits, pick in zip(new, picks, strict=True)):
        new = [True] * len(new)
    if tuple(new) == old:
        return None
    op.in_bounds = new
    return op


@folds.on(vector.Transfer)
def drop_full_mask(op: vector.Transfer) -> Op | None:
    if op.mask is None or not uniform_mask(op.mask):
        return None
    op.mask = None
    return op


@folds.on(vector.Transfer, vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)
def skip_cast(op: vector.Transfer | vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore) -> Op | None:
    cast = op.base.op
    if cast is None or cast.name != "memref.cast" or not isinstance(source := cast.operands[0].type, MemRefType):
        return None
    if isinstance(op, (vector.Load, vector.Store)) and not has_unit_inner_stride(source):
        return None
    op.base = cast.operands[0]
    return op


folds.add(vector.TransferRead, skip_forgetting_casts)
