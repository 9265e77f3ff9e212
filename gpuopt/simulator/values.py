"""How values are held while a program runs.

A number or a vector is an array whose last axis is the lanes, one for each thread. That axis has
length 1 if all threads have the same value, so NumPy's broadcasting does the right thing. Arrays are
never changed in place. An integer is held sign-extended in the smallest signed dtype, and `i1` as a bool.
"""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuopt.ir import (
    Attribute,
    DenseAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Type,
    VectorType,
    i1,
)
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.simulator.faults import Unsupported

Array = NDArray[Any]
DType = np.dtype[Any]

# A mask says which lanes run. This one, known by its identity, says that all do.
ALL: Array = np.array([True])
TOKEN = object()  # work is done as soon as it is issued, so all async tokens are alike

GPU_LAYOUT = DataLayout()  # where a real GPU has the bytes of a value

_NATIVE_FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
_NATIVE_WIDTHS = (8, 16, 32, 64)
_UNSIGNED = {width // 8: np.dtype(f"uint{width}") for width in _NATIVE_WIDTHS}  # by size


@cache
def dtype_of(type: Type) -> DType:
    """That of a number, or of a vector's elements."""
    if isinstance(type, VectorType) and not type.is_scalable:
        return dtype_of(type.element)
    if type is i1:
        return np.dtype(bool)
    if isinstance(type, IntegerType | IndexType) and 0 < type.width <= 64:
        return np.dtype(f"int{min(width for width in _NATIVE_WIDTHS if width >= type.width)}")
    if isinstance(type, FloatType):
        if type.name in _NATIVE_FLOATS:
            return np.dtype(_NATIVE_FLOATS[type.name])
        import ml_dtypes

        name = "bfloat16" if type.name == "bf16" else f"float{type.width}_{type.name[2:].lower()}"
        if hasattr(ml_dtypes, name):
            found: DType = np.dtype(getattr(ml_dtypes, name))
            return found
    raise Unsupported(f"the type '{type}'")


def shape_of(type: Type) -> tuple[int, ...]:
    return type.shape if isinstance(type, VectorType) else ()


def held_bytes(type: Type) -> int:
    """What NumPy takes for a value. A GPU packs the bits of a vector, and pads it to a power of two."""
    return math.prod(shape_of(type)) * dtype_of(type).itemsize


@cache
def width_of(type: Type) -> int:
    scalar = type.element if isinstance(type, VectorType) else type
    assert isinstance(scalar, IntegerType | IndexType | FloatType)
    return scalar.width


@cache
def is_native(type: Type) -> bool:
    """Whether NumPy's own arithmetic wraps at the width of this integer type."""
    return width_of(type) in _NATIVE_WIDTHS


def bits_of(x: Array) -> Array:
    return x.view(_UNSIGNED[x.itemsize])


def as_signed(x: Array) -> Array:
    return -x.astype(np.int8) if x.dtype.kind == "b" else x


def as_unsigned(x: Array, type: Type) -> Array:
    bits = bits_of(x)
    return bits if is_native(type) else bits & bits.dtype.type((1 << width_of(type)) - 1)


def wrap(x: Array, type: Type) -> Array:
    """Any integers, as values of an integer type."""
    dtype = dtype_of(type)
    if dtype.kind == "b":
        return (bits_of(x) & 1).astype(bool)
    spare = 8 * dtype.itemsize - width_of(type)
    x = x.astype(dtype, copy=False)
    return (x << spare) >> spare if spare else x


def from_bits(bits: Array, type: Type) -> Array:
    dtype = dtype_of(type)
    return wrap(bits, type) if dtype.kind in "ib" else bits.astype(_UNSIGNED[dtype.itemsize]).view(dtype)


def elements_of(attr: DenseAttr) -> Array:
    """In the attribute's shape, with no axis for lanes."""
    type = attr.type
    flat = from_bits(np.frombuffer(attr.data, f"<u{dtype_of(type.element).itemsize}"), type.element)
    return np.broadcast_to(flat[0], type.shape) if attr.is_splat else flat.reshape(type.shape)


def constant(attr: Attribute) -> Array:
    if isinstance(attr, IntegerAttr):
        return from_bits(np.array([attr.unsigned], np.uint64), attr.type)
    if isinstance(attr, FloatAttr):
        return from_bits(np.array([attr.bits], np.uint64), attr.type)
    if isinstance(attr, DenseAttr):
        return elements_of(attr)[..., None]
    raise Unsupported("constants other than numbers and dense elements")


def index_value(number: int | Array) -> Array:
    return np.atleast_1d(np.asarray(number, np.int64))


def zeros(type: Type) -> Array:
    return np.zeros((*shape_of(type), 1), dtype_of(type))


def narrow(mask: Array, condition: Array) -> Array | None:
    """The lanes of `mask` where `condition` holds: `mask` itself if that is all of them, and None if none."""
    if condition.size == 1:
        return mask if condition[0] else None
    both = condition if mask is ALL else mask & condition
    count = np.count_nonzero(both)
    if count == (both.size if mask is ALL else np.count_nonzero(mask)):
        return mask
    return both if count else None


class Split:
    """A value that is no array, such as a memref, and that differs between lanes: a mask for each version."""

    def __init__(self, parts: list[tuple[Array, Any]]) -> None:
        self.parts = parts


class Matrix:
    """A WMMA matrix. The last axis of `data` is the subgroups, whose first lanes are `leaders`."""

    def __init__(self, data: Array, leaders: Array) -> None:
        self.data = data
        self.leaders = leaders


def merge(mask: Array, new: Any, old: Any) -> Any:
    """`new` in the lanes of `mask`, and `old`, if there is one, in the others."""
    if old is None or new is old:
        return new
    if mask.size == 1:
        return new if mask[0] else old
    if isinstance(new, np.ndarray):
        return np.where(mask, new, old)
    if isinstance(new, Matrix):
        return Matrix(np.where(mask[new.leaders], new.data, old.data), new.leaders)
    versions: dict[Any, Array] = {}
    for side, value in (mask, new), (~mask, old):
        for lanes, version in value.parts if isinstance(value, Split) else [(ALL, value)]:
            if (both := side & lanes).any():
                versions[version] = both | versions.get(version, False)
    parts = [(lanes, version) for version, lanes in versions.items()]
    return Split(parts) if len(parts) > 1 else parts[0][1]
