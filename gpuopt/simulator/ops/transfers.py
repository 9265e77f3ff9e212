"""The ops that move vectors to and from memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuopt.dialects import affine, vector
from gpuopt.ir import AffineDim, Op, Type, VectorType
from gpuopt.simulator.access import load, store
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.control import apply_map, values_of
from gpuopt.simulator.ops.vector import positions
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, as_signed, index_value, shape_of

meanings = Meanings()


def _block(view: View, type: Type) -> Array | None:
    """How far from the first element of a vector in memory each is. None if the vector is one element."""
    shape = shape_of(type)
    if isinstance(view.element, VectorType):
        return None
    strides = [1] * len(shape) + view.strides
    return index_value(
        sum(index * stride for index, stride in zip(positions(shape)[::-1], strides[::-1], strict=False))
    )


@meanings.of("vector.load")
def _load(op: Op, t: Threads, view: View, *indices: Array) -> Array:
    return load(t, op, view, indices, _block(view, op.result.type))


@meanings.of("vector.store")
def _store(op: Op, t: Threads, value: Array, view: View, *indices: Array) -> None:
    store(t, op, value, view, indices, _block(view, op.operands[0].type))


@meanings.of("affine.vector_load")
def _affine_load(op: affine.VectorLoad, t: Threads, view: View, *operands: Array) -> Array:
    return _load(op, t, view, *apply_map(op.map, operands))


@meanings.of("affine.vector_store")
def _affine_store(op: affine.VectorStore, t: Threads, value: Array, view: View, *operands: Array) -> None:
    _store(op, t, value, view, *apply_map(op.map, operands))


def _masked_places(op: Any, t: Threads) -> tuple[View, Sequence[Array], Array | None, Array]:
    """The arguments that `load` and `store` take for where to go."""
    view, mask = values_of(t, (op.base, op.mask))
    stride = view.strides[-1] if view.strides else 1
    if isinstance(op, vector.Gather | vector.Scatter):
        return view, values_of(t, op.offsets), index_value(as_signed(t.values[op.indices])) * stride, mask
    is_packed = isinstance(op, vector.ExpandLoad | vector.CompressStore)
    further = (np.cumsum(mask, axis=-2) - 1) * stride if is_packed else _block(view, op.mask.type)
    return view, values_of(t, op.indices), further, mask


@meanings.of("vector.maskedload", "vector.gather", "vector.expandload")
def _masked_load(op: Any, t: Threads, *operands: Any) -> Array:
    return np.where(t.values[op.mask], load(t, op, *_masked_places(op, t)), t.values[op.pass_thru])


@meanings.of("vector.maskedstore", "vector.scatter", "vector.compressstore")
def _masked_store(op: Any, t: Threads, *operands: Any) -> None:
    store(t, op, t.values[op.value_to_store], *_masked_places(op, t))


def _transfer_places(op: Any, t: Threads, type: Type) -> tuple[View, list[Array], None, Array]:
    view, indices, shape = t.values[op.base], values_of(t, op.indices), shape_of(type)
    if isinstance(view.element, VectorType):
        raise Unsupported("transfers on memrefs of vectors")
    enabled = np.ones((*shape, 1), bool)
    along: dict[int, Array] = {}
    for expr, position, in_bounds in zip(op.permutation_map.results, positions(shape), op.in_bounds, strict=True):
        if isinstance(expr, AffineDim):
            axis = expr.position
            along[axis], indices[axis] = position, indices[axis] + position
            if not in_bounds:
                enabled = enabled & (indices[axis] < view.sizes[axis])
    if op.mask:
        # The mask's axes are in the order of the memref's.
        mask = t.values[op.mask]
        flat = [along[axis][..., 0] for axis in sorted(along)]
        enabled = enabled & (mask[tuple(flat)] if flat else mask.reshape(-1, mask.shape[-1])[0])
    return view, indices, None, enabled


@meanings.of("vector.transfer_read")
def _transfer_read(op: vector.TransferRead, t: Threads, *operands: Any) -> Array:
    places = _transfer_places(op, t, op.result.type)
    return np.where(places[-1], load(t, op, *places), t.values[op.padding])


@meanings.of("vector.transfer_write")
def _transfer_write(op: vector.TransferWrite, t: Threads, value: Array, *operands: Any) -> None:
    store(t, op, value, *_transfer_places(op, t, op.value_to_store.type))


def _buffer_places(op: Any, t: Threads, type: Type) -> tuple[View, list[Array], None, Array | None]:
    """AMD's buffer ops see a memref as one row. With their bounds check, what is past its end is left out."""
    view, indices = t.values[op.memref], values_of(t, op.indices)
    start = sum(index_value(index) * stride for index, stride in zip(indices, view.strides, strict=True))
    start += (op.index_offset or 0) + (t.values[op.sgpr_offset] if op.sgpr_offset else 0)
    index = index_value(start + sum(positions(shape_of(type))))
    size = view.sizes[0] * view.strides[0] if view.sizes else 1
    return (
        view.restrided([size], [1], view.offset),
        [index],
        None,
        (index >= 0) & (index < size) if op.bounds_check else None,
    )


@meanings.of("amdgpu.raw_buffer_load")
def _buffer_load(op: Op, t: Threads, *operands: Any) -> Array:
    return load(t, op, *_buffer_places(op, t, op.result.type))


@meanings.of("amdgpu.raw_buffer_store")
def _buffer_store(op: Op, t: Threads, value: Array, *operands: Any) -> None:
    store(t, op, value, *_buffer_places(op, t, op.operands[0].type))
