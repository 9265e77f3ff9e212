"""How values are held while a program runs.

A number or a vector is an array whose last axis is the lanes, one for each thread. That axis has length 1 if all
threads have the same value, so NumPy's broadcasting does the right thing. A number that is the same in all is *bare*:
a NumPy scalar, which Python's operators take ten times quicker. Arrays are never changed in place.

An integer is held sign-extended in the smallest signed dtype, or past 64 bits as Python's `int`; `i1` is a bool. A
pointer is an `int64`. A struct or an array of the llvm dialect is a tuple of its members.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from operator import index as as_int
from typing import Any, NamedTuple, cast, overload

import numpy as np
from numpy.typing import NDArray

from gpuopt.dialects.llvm.types import ArrayType, PointerType, StructType
from gpuopt.ir import (
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    Op,
    TensorType,
    Type,
    UnrankedTensorType,
    VectorType,
    element_of,
    f32,
    f64,
)
from gpuopt.simulator.faults import Unsupported

Array = NDArray[Any]
DType = np.dtype[Any]
# A value of any type of the IR. Its class follows from that type, which mypy cannot see. Where the type is known to be
# a number, a vector or a tensor, say `Array`, or `Data` if it may be bad.
Held = Any
Key = Hashable  # a `Value`, or any object that names a value of the simulator's own

# A mask says which lanes run. This one, known by its identity, says that all do.
ALL: Array = np.array([True])

NATIVE_FLOATS: dict[str, DType] = {
    "f16": np.dtype(np.float16),
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
}
_COMPLEX: dict[Type, DType] = {f32: np.dtype(np.complex64), f64: np.dtype(np.complex128)}
_NATIVE_WIDTHS = (8, 16, 32, 64)
UNSIGNED = {width // 8: np.dtype(f"uint{width}") for width in _NATIVE_WIDTHS}  # by size
_BARE_INTEGERS = frozenset([np.dtype(f"{sign}int{width}").type for sign in ("", "u") for width in _NATIVE_WIDTHS])
_BARE_FLOATS = frozenset([dtype.type for dtype in NATIVE_FLOATS.values()])
_MAX_MEMBERS = 1 << 20

# Types.


@cache
def dtype_of(type: Type) -> DType:
    """That of a number, or of the elements of a vector or a tensor."""
    if isinstance(type, (TensorType, UnrankedTensorType)) or (isinstance(type, VectorType) and not type.is_scalable):
        return dtype_of(type.element)
    if isinstance(type, PointerType):
        return np.dtype(np.int64)
    if isinstance(type, (IntegerType, IndexType)) and type.width:
        if type.width == 1 or type.width > 64:
            return np.dtype(bool if type.width == 1 else object)
        return np.dtype(f"int{min(width for width in _NATIVE_WIDTHS if width >= type.width)}")
    if isinstance(type, ComplexType) and type.element in _COMPLEX:
        return _COMPLEX[type.element]
    if isinstance(type, FloatType):
        if type.name in NATIVE_FLOATS:
            return NATIVE_FLOATS[type.name]
        import ml_dtypes

        name = "bfloat16" if type.name == "bf16" else f"float{type.width}_{type.name[2:].lower()}"
        if hasattr(ml_dtypes, name):
            found: DType = np.dtype(getattr(ml_dtypes, name))
            return found
    raise Unsupported(f"the type '{type}'")


def shape_of(type: Type) -> tuple[int, ...]:
    return type.shape if isinstance(type, VectorType) else ()


@cache
def members_of(type: Type) -> Sequence[Type] | None:
    """Of a type whose values are tuples."""
    if isinstance(type, ArrayType):
        if type.size > _MAX_MEMBERS:
            raise Unsupported(f"values of more than {_MAX_MEMBERS} members")
        return (type.element,) * type.size
    return type.members if isinstance(type, StructType) else None


@cache
def width_of(type: Type) -> int:
    scalar = element_of(type)
    return scalar.width if isinstance(scalar, (IntegerType, FloatType)) else 8 * dtype_of(scalar).itemsize


@cache
def is_native(type: Type) -> bool:
    """Whether each element fills its dtype, so that NumPy's own arithmetic wraps at its width."""
    return width_of(type) == 8 * dtype_of(type).itemsize


def is_integer(x: Array) -> bool:
    return x.dtype.kind in "iubO"


# Bare numbers.


def with_lanes(value: Held) -> Held:
    """A value as an array, if it is a bare number."""
    if isinstance(value, (np.generic, np.ndarray)):
        return value if value.ndim else np.array(value, ndmin=1)
    return value.changed(with_lanes) if value.__class__ is Poisoned and value.data is not None else value


def bare(value: Held) -> Held:
    """The inverse of `with_lanes`."""
    if value.__class__ is np.ndarray and value.size == 1 and value.ndim < 2 and value.dtype.kind != "O":
        return value.flat[0]
    return value


@cache
def converter(dtype: DType) -> Callable[[Any], Array]:
    """`astype`. On a bare number that is ten times slower than to add Python's number to a zero."""
    is_float = dtype in NATIVE_FLOATS.values()
    if is_float:
        limit = 2**53
    elif dtype.kind in "iu":
        limit = 2 ** (8 * dtype.itemsize - 1)
    else:
        limit = 0
    zero, least = dtype.type(-0.0 if is_float else 0), 0 if dtype.kind == "u" else -limit

    def convert(x: Any) -> Any:
        if x.__class__ in _BARE_INTEGERS and least <= (number := as_int(x)) < limit:
            return zero + number
        if is_float and x.__class__ in _BARE_FLOATS:
            return zero + float(x)
        return x.astype(dtype, copy=False)

    return convert


def converted(x: Array, dtype: DType) -> Array:
    return converter(dtype)(x)


def are_natural(a: Held, b: Held) -> bool:
    """Whether two integers are bare and not negative, so that it makes no difference whether they are signed."""
    return a.__class__ is b.__class__ in _BARE_INTEGERS and a >= 0 and b >= 0


# Integers and bits.


def bits_of(x: Array) -> Array:
    return x.view(UNSIGNED[x.itemsize])


def as_signed(x: Array) -> Array:
    return -x.astype(np.int8) if x.dtype.kind == "b" else x


def as_unsigned(x: Array, type: Type) -> Array:
    if x.dtype.kind == "O":
        return np.mod(x, 1 << width_of(type), dtype=object)
    bits = bits_of(x) if x.ndim else converted(x, UNSIGNED[x.itemsize])
    return bits if is_native(type) else bits & bits.dtype.type((1 << width_of(type)) - 1)


def wrap(x: Any, type: Type) -> Array:
    """Any integers, as values of an integer type."""
    dtype = dtype_of(type)
    if dtype.kind == "O":
        half = 1 << width_of(type) - 1
        return np.asarray((np.atleast_1d(x).astype(object) + half) % (2 * half) - half)
    if x.dtype.kind == "O":
        x = (x % 2**64).astype(np.uint64)
    if dtype.kind == "b":
        x = (x & 1).astype(bool)
    else:
        spare = 8 * dtype.itemsize - width_of(type)
        x = (converted(x, dtype) << spare) >> spare if spare else converted(x, dtype)
    return cast("Array", x)


def from_bits(bits: Array, type: Type) -> Array:
    dtype = dtype_of(type)
    return wrap(bits, type) if dtype.kind in "ibO" else bits.astype(UNSIGNED[dtype.itemsize]).view(dtype)


def index_value(number: int | Array) -> Array:
    return np.array(number, np.int64, ndmin=1, copy=None)


def positions(shape: Sequence[int]) -> list[Array]:
    """For each axis of a vector, the index along it, ready to broadcast."""
    return [index[..., None] for index in np.indices(shape, np.int64, sparse=True)]


def with_same_lanes(*values: Array) -> list[Array]:
    lanes = max(value.shape[-1] for value in values)
    return [np.broadcast_to(value, (*value.shape[:-1], lanes)) for value in values]


# Values that are no plain arrays.


class Source(NamedTuple):
    """Where bad data comes from. `kind` is that of the fault that its use is."""

    kind: str
    op: Op
    message: str


class Poisoned:
    """A number or a vector that is poison, or was read from unwritten memory, where `bad` holds."""

    __slots__ = ("bad", "data", "source")

    def __init__(self, data: Held, bad: Any, source: Source) -> None:
        self.data = data  # None for poison of another type, such as a memref
        self.bad = bad  # it broadcasts with `data`, and may have more lanes
        self.source = source

    def changed(self, change: Callable[[Array], Array]) -> Poisoned:
        """With its elements moved about, and their flags with them."""
        data, bad = np.broadcast_arrays(self.data, self.bad)
        return Poisoned(change(data), change(bad), self.source)


Data = Array | Poisoned


def data_of(value: Held) -> Held:
    return value.data if value.__class__ is Poisoned else value


@overload
def poisoned(value: Data, bad: Array | np.bool_, source: Source) -> Data: ...
@overload
def poisoned(value: tuple[Held, ...], bad: Array | np.bool_, source: Source) -> tuple[Held, ...]: ...
def poisoned(value: Held, bad: Array | np.bool_, source: Source) -> Held:
    """`value`, which is also bad where `bad` holds."""
    if not bad.any():
        return value
    if isinstance(value, tuple):
        return tuple([poisoned(member, bad, source) for member in value])
    if isinstance(value, Poisoned):
        return Poisoned(value.data, value.bad | bad, value.source)
    return Poisoned(value, bad, source)


def moved(value: Data, move: Callable[[Array], Array]) -> Data:
    """Apply what only moves elements to a value that may be poisoned."""
    return value.changed(move) if isinstance(value, Poisoned) else move(value)


class Split:
    """A value that is no array, such as a memref, and that differs between lanes: a mask for each version."""

    def __init__(self, parts: list[tuple[Array, Held]]) -> None:
        self.parts = parts


class Note:
    """What is known of one group of lanes only. When groups join, a blank note takes the place of theirs."""


class Matrix:
    """A WMMA matrix. The last axis of `data` is the subgroups, whose first lanes are `leaders`."""

    def __init__(self, data: Array, leaders: Array) -> None:
        self.data = data
        self.leaders = leaders
