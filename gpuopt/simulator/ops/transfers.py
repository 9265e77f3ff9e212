"""The ops that move vectors to and from memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import amdgpu, scf, vector
from gpuopt.ir import PURE, AffineDim, Op, Type, VectorType
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.access import load, store
from gpuopt.simulator.constants import zeros
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.masks import merge
from gpuopt.simulator.meanings import Step, meanings, on_arrays
from gpuopt.simulator.memory import Index, View
from gpuopt.simulator.ops.vector import mask_of
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, as_signed, index_value, moved, positions

_MaskedRead = vector.MaskedLoad | vector.Gather | vector.ExpandLoad
_MaskedWrite = vector.MaskedStore | vector.Scatter | vector.CompressStore
_STORED = "value_to_store", "value"


def _block(view: View, type: Type) -> Array | None:
    """How far from the first element of a vector in memory each is. None if the vector is one element."""
    shape = vector_shape(type)
    if isinstance(view.element, VectorType):
        return None
    strides = [1] * len(shape) + view.strides
    return index_value(
        sum(index * stride for index, stride in zip(positions(shape)[::-1], strides[::-1], strict=False))
    )


@meanings.of("vector.load")
def _load(op: Op, t: Threads, view: View, *indices: Array) -> Data:
    return load(t, op, view, indices, _block(view, op.result.type))


@meanings.of("vector.store", keeps=_STORED)
def _store(op: Op, t: Threads, value: Array, view: View, *indices: Array) -> None:
    store(t, op, value, view, indices, _block(view, op.operands[0].type))


def _masked_places(op: _MaskedRead | _MaskedWrite, t: Threads) -> tuple[View, Sequence[Array], Array | None, Array]:
    """The arguments that `load` and `store` take for where to go."""
    view, mask = t.view(op.base), t.array(op.mask)
    mask = mask if (outer := mask_of(op, t)) is None else mask & outer
    stride = view.strides[-1] if view.strides else 1
    if isinstance(op, (vector.Gather, vector.Scatter)):
        return view, t.arrays(op.offsets), index_value(as_signed(t.array(op.indices))) * stride, mask
    is_packed = isinstance(op, (vector.ExpandLoad, vector.CompressStore))
    further = (np.cumsum(mask, axis=-2) - 1) * stride if is_packed else _block(view, op.mask.type)
    return view, t.arrays(op.indices), further, mask


@meanings.of("vector.maskedload", "vector.gather", "vector.expandload", keeps=("pass_thru",))
def _masked_load(op: _MaskedRead, t: Threads, *operands: object) -> Data:
    places = _masked_places(op, t)
    return merge(places[-1], load(t, op, *places), t.data(op.pass_thru))


@meanings.of("vector.maskedstore", "vector.scatter", "vector.compressstore", keeps=_STORED)
def _masked_store(op: _MaskedWrite, t: Threads, *operands: object) -> None:
    store(t, op, t.data(op.value_to_store), *_masked_places(op, t))


def transfer_indices(op: vector.Transfer, t: Threads, sizes: Sequence[Index], type: Type) -> tuple[list[Array], Array]:
    """Of each element of a vector of `type`, in a memref or a tensor; and which elements are moved."""
    indices, shape = t.arrays(op.indices), vector_shape(type)
    enabled = np.ones((*shape, 1), bool)
    along: dict[int, Array] = {}
    for expr, position, in_bounds in zip(op.permutation_map.results, positions(shape), op.in_bounds, strict=True):
        if isinstance(expr, AffineDim):
            axis = expr.position
            along[axis], indices[axis] = position, indices[axis] + position
            if not in_bounds:
                enabled = enabled & (indices[axis] < sizes[axis])
    if (mask := t.array(op.mask) if op.mask else mask_of(op, t)) is not None:
        # The mask's axes are in the order of the memref's.
        flat = [along[axis][..., 0] for axis in sorted(along)]
        enabled = enabled & (mask[tuple(flat)] if flat else mask.reshape(-1, mask.shape[-1])[0])
    return indices, enabled


def _transfer_places(op: vector.Transfer, t: Threads, type: Type) -> tuple[View, list[Array], None, Array]:
    view = t.view(op.base)
    if isinstance(view.element, VectorType):
        raise Unsupported("transfers on memrefs of vectors")
    indices, enabled = transfer_indices(op, t, view.sizes, type)
    return view, indices, None, enabled


def _feeds_only_dead_products(read: Op) -> bool:
    """`-convert-vector-to-gpu` leaves such reads, which no GPU will make, and which would race with the new stores."""
    reached, pending, has_product = {read.result}, [read.result], False
    while pending:
        for use in pending.pop().uses:
            loop = use.op.parent_op if isinstance(use.op, scf.Yield) else use.op
            if isinstance(loop, scf.For):
                number = use.index - len(use.op.operands)
                fed = [loop.iter_args[number], loop.results[number]]
            elif use.op.traits & PURE and use.op.results and not use.op.regions:
                fed = list(use.op.results)
                has_product = has_product or isinstance(use.op, vector.Contraction)
            else:
                return False
            if not all(isinstance(value.type, VectorType) for value in fed):
                return False
            pending += [value for value in fed if value not in reached]
            reached.update(fed)
    return has_product


@meanings.made("vector.transfer_read", keeps=("padding",))
def _read_unless_dead(op: Op) -> Step:
    return (lambda *operands: zeros(op.result.type)) if _feeds_only_dead_products(op) else on_arrays(_transfer_read, op)


def _transfer_read(op: vector.TransferRead, t: Threads, *operands: object) -> Data:
    places = _transfer_places(op, t, op.result.type)
    padding = moved(t.data(op.padding), lambda x: np.broadcast_to(x, (*vector_shape(op.result.type), x.shape[-1])))
    return merge(places[-1], load(t, op, *places), padding)


@meanings.of("vector.transfer_write", keeps=_STORED)
def _transfer_write(op: vector.TransferWrite, t: Threads, value: Array, *operands: object) -> None:
    store(t, op, value, *_transfer_places(op, t, op.value_to_store.type))


def _buffer_places(op: amdgpu.BufferAccess, t: Threads, type: Type) -> tuple[View, list[Array], None, Array | None]:
    """AMD's buffer ops see a memref as one row. With their bounds check, what is past its end is left out."""
    buffer, subscripts, offset = op.place
    view, indices = t.view(buffer), t.arrays(subscripts)
    start: Index = sum(index_value(index) * stride for index, stride in zip(indices, view.strides, strict=True))
    start += (op.index_offset or 0) + (t.array(offset) if offset else 0)
    index = index_value(start + sum(positions(vector_shape(type))))
    size = view.sizes[0] * view.strides[0] if view.sizes else 1
    enabled = (index >= 0) & (index < size) if op.bounds_check else None
    return view.restrided([size], [1], view.offset), [index], None, enabled


@meanings.of("amdgpu.raw_buffer_load")
def _buffer_load(op: amdgpu.RawBufferLoad, t: Threads, *operands: object) -> Data:
    return load(t, op, *_buffer_places(op, t, op.result.type))


@meanings.of("amdgpu.raw_buffer_store")
def _buffer_store(op: amdgpu.RawBufferStore, t: Threads, value: Array, *operands: object) -> None:
    store(t, op, value, *_buffer_places(op, t, op.operands[0].type))
