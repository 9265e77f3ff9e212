"""The vector ops that do not touch memory. In a vector's array, the lanes are the axis after its own."""

from __future__ import annotations

from functools import reduce

import numpy as np

from gpuopt.dialects import llvm, vector
from gpuopt.ir import Op, Type
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.masks import merge
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import Index
from gpuopt.simulator.ops.scalar import add_rows
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    Array,
    Data,
    Held,
    Source,
    as_unsigned,
    data_of,
    index_value,
    poisoned,
    positions,
    with_same_lanes,
    wrap,
)

_Extract = vector.Extract | llvm.ExtractElement
_Insert = vector.Insert | llvm.InsertElement

add_rows({"vector.fma": "fma"})


def _shaped(value: Array, type: Type) -> Array:
    return value.reshape(*vector_shape(type), value.shape[-1])


@meanings.of("vector.broadcast", poison="moves")
def _broadcast(op: Op, t: Threads, value: Array) -> Array:
    return np.broadcast_to(value, (*vector_shape(op.result.type), value.shape[-1]))


@meanings.of("vector.shape_cast", poison="moves")
def _shape_cast(op: Op, t: Threads, value: Array) -> Array:
    return _shaped(value, op.result.type)


@meanings.of("vector.bitcast")
def _bitcast(op: Op, t: Threads, value: Array) -> Array:
    return bitcast(value, op.operands[0].type, op.result.type)


@meanings.of("vector.transpose", poison="moves")
def _transpose(op: vector.Transpose, t: Threads, value: Array) -> Array:
    return value.transpose(*op.permutation, -1)


@meanings.of("vector.step", "llvm.intr.stepvector")
def _step(op: Op, t: Threads) -> Array:
    return wrap(positions(vector_shape(op.result.type))[0], op.result.type)


@meanings.of("vector.create_mask", "vector.constant_mask")
def _mask(op: vector.CreateMask | vector.ConstantMask, t: Threads, *dynamic_sizes: Array) -> Array:
    shape = vector_shape(op.result.type)
    sizes = list(map(index_value, op.mask_dim_sizes)) if isinstance(op, vector.ConstantMask) else dynamic_sizes
    inside = [index < size for index, size in zip(positions(shape) or [index_value(0)], sizes, strict=True)]
    return _shaped(reduce(np.logical_and, inside), op.result.type)


@meanings.of("vector.from_elements", poison="moves")
def _from_elements(op: Op, t: Threads, *elements: Array) -> Array:
    return _shaped(np.stack(with_same_lanes(*elements)), op.result.type)


@meanings.of("vector.to_elements", poison="moves")
def _to_elements(op: Op, t: Threads, value: Array) -> list[Array]:
    return list(value.reshape(-1, value.shape[-1]))


def _position(value: Array, indices: list[Index]) -> tuple[Array, tuple[Index, ...], Array]:
    """`value` with lanes first and all the lanes that the indices have; an index into that; and where it is outside."""
    value = with_same_lanes(value, *map(index_value, indices))[0]
    pairs = list(zip(indices, value.shape, strict=False))
    outside = reduce(np.logical_or, [(index < 0) | (index >= size) for index, size in pairs], ~ALL)
    inside = [np.clip(index, 0, size - 1) for index, size in pairs]
    return np.moveaxis(value, -1, 0), (np.arange(value.shape[-1]), *inside), outside


def _outside(op: Op) -> Source:
    return Source("poison", op, "it is from here, where a position is outside the vector")


def _indices(op: _Extract | _Insert, dynamic: tuple[Array, ...]) -> list[Index]:
    """The llvm dialect has one index, which is unsigned."""
    if isinstance(op, (llvm.ExtractElement, llvm.InsertElement)):
        return [index_value(as_unsigned(dynamic[0], op.position.type))]
    return mixed(op.static_position, dynamic)


@meanings.of("vector.extract", "llvm.extractelement", poison="moves", moved=1)
def _extract(op: _Extract, t: Threads, value: Array, *dynamic: Array) -> Data:
    indices = _indices(op, dynamic)
    if all(isinstance(index, int) and 0 <= index < size for index, size in zip(indices, value.shape, strict=False)):
        return _shaped(value[tuple(indices)], op.result.type)
    lanes_first, position, outside = _position(value, indices)
    return poisoned(_shaped(np.moveaxis(lanes_first[position], 0, -1), op.result.type), outside & t.mask, _outside(op))


@meanings.of("vector.insert", "llvm.insertelement", poison="moves", moved=2)
def _insert(op: _Insert, t: Threads, first: Array, second: Array, *dynamic: Array) -> Data:
    part, whole = with_same_lanes(*((second, first) if op.dialect == "llvm" else (first, second)), *dynamic)[:2]
    lanes_first, position, outside = _position(whole, _indices(op, dynamic))
    changed = lanes_first.copy()
    changed[position] = np.moveaxis(part, -1, 0)
    return poisoned(np.moveaxis(changed, 0, -1), outside & t.mask, _outside(op))


@meanings.of("vector.extract_strided_slice", poison="moves")
def _extract_slice(op: vector.ExtractStridedSlice, t: Threads, value: Array) -> Array:
    return value[tuple([slice(start, start + size) for start, size in zip(op.offsets, op.sizes, strict=True)])]


@meanings.of("vector.insert_strided_slice", poison="moves")
def _insert_slice(op: vector.InsertStridedSlice, t: Threads, part: Array, whole: Array) -> Array:
    changed = with_same_lanes(whole, part)[0].copy()
    sizes = (1,) * (whole.ndim - part.ndim) + part.shape[:-1]
    changed[tuple([slice(start, start + size) for start, size in zip(op.offsets, sizes, strict=True)])] = part
    return changed


@meanings.of("vector.shuffle", "llvm.shufflevector", poison="moves")
def _shuffle(op: vector.Shuffle | llvm.ShuffleVector, t: Threads, a: Array, b: Array) -> Data:
    found: Array = np.concatenate(with_same_lanes(np.atleast_2d(a), np.atleast_2d(b)))[list(op.mask)]
    return poisoned(found, np.reshape(op.mask, (-1, *[1] * (found.ndim - 1))) < 0, _outside(op))


@meanings.of("vector.interleave", "llvm.intr.vector.interleave2", poison="moves")
def _interleave(op: Op, t: Threads, a: Array, b: Array) -> Array:
    return _shaped(np.stack(with_same_lanes(a, b), axis=-2), op.result.type)


@meanings.of("vector.deinterleave", poison="moves")
def _deinterleave(op: Op, t: Threads, value: Array) -> list[Array]:
    return [value[..., ::2, :], value[..., 1::2, :]]


@meanings.flow("vector.mask")
def _masked(op: vector.Mask, flow: Flow) -> None:
    """The op inside finds the mask with `mask_of`."""
    yielded = flow.region(op.mask_region)
    if op.passthru:
        flow.step(op, _with_passthru, [op.mask, yielded[0], op.passthru], op.results, forwards=True)
    else:
        flow.copy(op, op.results, yielded)
        flow.step(op, lambda t, mask: None, [op.mask], forwards=True)  # so that the mask is kept until here


def _with_passthru(t: Threads, mask: Data, value: Held, passthru: Held) -> Held:
    return merge(data_of(mask), value, passthru)


def mask_of(op: Op, t: Threads) -> Array | None:
    """That of the `vector.mask` around an op, if there is one."""
    parent = op.parent_op
    return t.use(op, t.data(parent.mask)) if isinstance(parent, vector.Mask) else None
