"""The vector ops that do not touch memory. In a vector's array, the lanes are the axis after its own."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from gpuopt.dialects import vector
from gpuopt.ir import AffineDim, Op, Type, VectorType
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.ops.scalar import ROWS, combiner
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, as_signed, dtype_of, index_value, is_native, shape_of, width_of

meanings = Meanings()


def _with_same_lanes(*values: Array) -> list[Array]:
    lanes = max(value.shape[-1] for value in values)
    return [np.broadcast_to(value, (*value.shape[:-1], lanes)) for value in values]


def _shaped(value: Array, type: Type) -> Array:
    return value.reshape(*shape_of(type), value.shape[-1])


def positions(shape: tuple[int, ...]) -> list[Array]:
    """For each axis of a vector, the index along it, ready to broadcast."""
    return [index[..., None] for index in np.indices(shape, np.int64, sparse=True)]


@meanings.of("vector.broadcast")
def _broadcast(op: Op, t: Threads, value: Array) -> Array:
    return np.broadcast_to(value, (*shape_of(op.result.type), value.shape[-1]))


@meanings.of("vector.shape_cast")
def _shape_cast(op: Op, t: Threads, value: Array) -> Array:
    return _shaped(value, op.result.type)


@meanings.of("vector.bitcast")
def _bitcast(op: Op, t: Threads, value: Array) -> Array:
    source, target = op.operands[0].type, op.result.type
    if not (is_native(source) and is_native(target)):
        raise Unsupported(f"bit casts between elements of {width_of(source)} and {width_of(target)} bits")
    lanes_first = np.ascontiguousarray(np.moveaxis(value, -1, 0)).view(dtype_of(target))
    return np.moveaxis(lanes_first, 0, -1)


@meanings.of("vector.transpose")
def _transpose(op: vector.Transpose, t: Threads, value: Array) -> Array:
    return value.transpose(*op.permutation, -1)


@meanings.of("vector.step")
def _step(op: Op, t: Threads) -> Array:
    return positions(shape_of(op.result.type))[0]


@meanings.of("vector.create_mask", "vector.constant_mask")
def _mask(op: Any, t: Threads, *dynamic_sizes: Array) -> Array:
    shape, sizes = shape_of(op.result.type), dynamic_sizes or list(map(index_value, op.mask_dim_sizes))
    inside = [index < size for index, size in zip(positions(shape) or [index_value(0)], sizes, strict=True)]
    return _shaped(reduce(np.logical_and, inside), op.result.type)


@meanings.of("vector.from_elements")
def _from_elements(op: Op, t: Threads, *elements: Array) -> Array:
    return _shaped(np.stack(_with_same_lanes(*elements)), op.result.type)


@meanings.of("vector.to_elements")
def _to_elements(op: Op, t: Threads, value: Array) -> list[Array]:
    return list(value.reshape(-1, value.shape[-1]))


def _position(op: Any, value: Array, dynamic: tuple[Array, ...]) -> tuple[Array, tuple[Any, ...]]:
    """`value` with all the lanes that the position has, and an index into that which gives lanes first."""
    value = _with_same_lanes(value, *dynamic)[0]
    # Outside the vector, the result is poison, so any element will do.
    indices = [
        np.clip(index, 0, size - 1)
        for index, size in zip(mixed(op.static_position, dynamic), value.shape, strict=False)
    ]
    return np.moveaxis(value, -1, 0), (np.arange(value.shape[-1]), *indices)


@meanings.of("vector.extract")
def _extract(op: vector.Extract, t: Threads, value: Array, *dynamic: Array) -> Array:
    if not dynamic:
        return _shaped(value[tuple(op.static_position)], op.result.type)
    lanes_first, position = _position(op, value, dynamic)
    return _shaped(np.moveaxis(lanes_first[position], 0, -1), op.result.type)


@meanings.of("vector.insert")
def _insert(op: vector.Insert, t: Threads, part: Array, whole: Array, *dynamic: Array) -> Array:
    part, whole, *_ = _with_same_lanes(part, whole, *dynamic)
    lanes_first, position = _position(op, whole, dynamic)
    changed = lanes_first.copy()
    changed[position] = np.moveaxis(part, -1, 0)
    return np.moveaxis(changed, 0, -1)


@meanings.of("vector.extract_strided_slice")
def _extract_slice(op: vector.ExtractStridedSlice, t: Threads, value: Array) -> Array:
    return value[tuple([slice(start, start + size) for start, size in zip(op.offsets, op.sizes, strict=True)])]


@meanings.of("vector.insert_strided_slice")
def _insert_slice(op: vector.InsertStridedSlice, t: Threads, part: Array, whole: Array) -> Array:
    changed = _with_same_lanes(whole, part)[0].copy()
    sizes = (1,) * (whole.ndim - part.ndim) + part.shape[:-1]
    changed[tuple([slice(start, start + size) for start, size in zip(op.offsets, sizes, strict=True)])] = part
    return changed


@meanings.of("vector.shuffle")
def _shuffle(op: vector.Shuffle, t: Threads, a: Array, b: Array) -> Array:
    return np.concatenate(_with_same_lanes(np.atleast_2d(a), np.atleast_2d(b)))[list(op.mask)]


@meanings.of("vector.interleave")
def _interleave(op: Op, t: Threads, a: Array, b: Array) -> Array:
    return _shaped(np.stack(_with_same_lanes(a, b), axis=-2), op.result.type)


@meanings.of("vector.deinterleave")
def _deinterleave(op: Op, t: Threads, value: Array) -> list[Array]:
    return [value[..., ::2, :], value[..., 1::2, :]]


# Reductions go through the elements in order, as LLVM's do without fast-math flags.


@meanings.of("vector.reduction")
def _reduction(op: vector.Reduction, t: Threads, value: Array, *start: Array) -> Any:
    return reduce(combiner(op.kind, op.result.type), [*start, *np.atleast_2d(value)])


@meanings.of("vector.multi_reduction")
def _multi_reduction(op: vector.MultiDimReduction, t: Threads, value: Array, start: Array) -> Any:
    count = len(op.reduction_dims)
    reduced_first = np.moveaxis(value, sorted(op.reduction_dims), list(range(count)))
    return reduce(combiner(op.kind, op.result.type), reduced_first.reshape(-1, *reduced_first.shape[count:]), start)


def _multiply_into(kind: str, type: Type, total: Array, a: Array, b: Array) -> Any:
    if kind == "add" and total.dtype.kind not in "ib":
        return ROWS["vector.fma"](type)(a, b, total)
    return combiner(kind, type)(total, combiner("mul", type)(a, b))


@meanings.of("vector.outerproduct")
def _outer_product(op: vector.OuterProduct, t: Threads, a: Array, b: Array, *start: Array) -> Any:
    a, type = a[:, None] if isinstance(op.rhs.type, VectorType) else a, op.result.type
    return _multiply_into(op.kind, type, start[0], a, b) if start else combiner("mul", type)(a, b)


@meanings.of("vector.contract")
def _contract(op: vector.Contraction, t: Threads, a: Array, b: Array, total: Array) -> Array:
    a_axes, b_axes, kept = ([e.position for e in map.results if isinstance(e, AffineDim)] for map in op.indexing_maps)
    reduced = [axis for axis in range(len(op.iterator_types)) if axis not in kept]

    def aligned(value: Array, axes: list[int]) -> Array:
        """With an axis for each loop: those that are reduced, then those of the result."""
        value = value if value.dtype == total.dtype else as_signed(value).astype(total.dtype)
        axes = axes + [axis for axis in reduced + kept if axis not in axes]
        value = value.reshape(*value.shape[:-1], *[1] * (len(axes) + 1 - value.ndim), value.shape[-1])
        return value.transpose(*[axes.index(axis) for axis in reduced + kept], -1)

    a, b = np.broadcast_arrays(aligned(a, a_axes), aligned(b, b_axes))
    for point in np.ndindex(a.shape[: len(reduced)]):
        total = _multiply_into(op.kind, op.result.type, total, a[point], b[point])
    return total
