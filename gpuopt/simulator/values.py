"""How values are held while a program runs.

A number or a vector is an array whose last axis is the lanes, one for each thread. That axis has length 1 if all
threads have the same value, so NumPy's broadcasting does the right thing. A number that is the same in all is *bare*:
a NumPy scalar, which Python's operators take ten times quicker. Arrays are never changed in place.

An integer is held sign-extended in the smallest signed dtype, or past 64 bits as Python's `int`; `i1` is a bool. A
pointer is an `int64`. A struct or an array of the llvm dialect is a tuple of its members.

The type of a value in the IR decides its class here. A step states that in its signature, and where a value is looked
up, `as_array` and its kin say it. A bare number serves as an `Array`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from operator import index as as_int
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast, final, overload

import numpy as np
from numpy.typing import NDArray

from gpuopt.dialects.llvm.types import ArrayType, PointerType, StructType
from gpuopt.ir import ComplexType, FloatType, IndexType, IntegerType, Op, Type, VectorType, element_of, f32, f64
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.simulator.faults import Unsupported

Array = NDArray[Any]  # its dtype follows from a type of the IR
DType = np.dtype[Any]
Key = Hashable  # a `Value`, or any object that names a value of the simulator's own

# A mask says which lanes run. This one, known by its identity, says that all do.
ALL: Array = np.array([True])
NO_DATA: Array = np.zeros(0)  # that of poison which is no number, such as a memref; known by its identity too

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

# The kinds of value.


class Source(NamedTuple):
    """Where bad data comes from. `kind` is that of the fault that its use is."""

    kind: str
    op: Op
    message: str


@final
class Poisoned:
    """A number or a vector that is poison, or was read from unwritten memory, where `bad` holds."""

    __slots__ = ("bad", "data", "source")

    def __init__(self, data: Array, bad: Array, source: Source) -> None:
        self.data = data
        self.bad = bad  # it broadcasts with `data`, and may have more lanes
        self.source = source

    def changed(self, change: Callable[[Array], Array]) -> Poisoned:
        """With its elements moved about, and their flags with them."""
        data, bad = np.broadcast_arrays(self.data, self.bad)
        return Poisoned(change(data), change(bad), self.source)


class Handle:
    """The base of values that are no arrays, and of which one serves many lanes: memrefs and tokens."""


@final
class Split:
    """A handle that differs between lanes: a mask for each version."""

    def __init__(self, parts: list[tuple[Array, Held]]) -> None:
        self.parts = parts


class Note:
    """What is known of one group of lanes only. When groups join, a blank note takes the place of theirs."""


class Matrix:
    """A WMMA matrix. The last axis of `data` is the subgroups, whose first lanes are `leaders`."""

    def __init__(self, data: Array, leaders: Array) -> None:
        self.data = data
        self.leaders = leaders


Data = Array | Poisoned  # a number, a vector or a tensor
# A value of any type of the IR. None stands for one that nothing will look at.
Held: TypeAlias = Data | np.generic | Handle | Split | Matrix | Note | tuple["Held", ...] | None
Values = dict[Key, Held]
Returned: TypeAlias = Array | np.generic | int | tuple["Returned", ...] | None  # a result as Python gets it

_Kind = TypeVar("_Kind")
_Held = TypeVar("_Held", bound=Held)


def held_as(kind: type[_Kind], value: Held) -> _Kind:
    assert isinstance(value, kind), value
    return value


def as_members(value: Held) -> tuple[Held, ...]:
    assert isinstance(value, tuple), value
    return value


def as_numbers(value: Held) -> Array:
    """An array, or a bare number, as it is."""
    assert isinstance(value, (np.ndarray, np.generic)), value
    return cast("Array", value)


def as_array(value: Held) -> Array:
    """With an axis for the lanes."""
    return with_lanes(as_numbers(value))


def as_data(value: Held) -> Data:
    """With an axis for the lanes."""
    return with_lanes(value if type(value) is Poisoned else as_numbers(value))


# Types.


@cache
def dtype_of(type: Type) -> DType:
    """That of a number, or of the elements of a vector or a tensor."""
    if isinstance(type, TENSORS) or (isinstance(type, VectorType) and not type.is_scalable):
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


@overload
def with_lanes(value: Array | np.generic) -> Array: ...
@overload
def with_lanes(value: Data) -> Data: ...
@overload
def with_lanes(value: Held) -> Held: ...
def with_lanes(value: Held) -> Held:
    """A value as an array, if it is a bare number."""
    if isinstance(value, (np.generic, np.ndarray)):
        return value if value.ndim else np.array(value, ndmin=1)
    return value.changed(with_lanes) if type(value) is Poisoned and value.data is not NO_DATA else value


def bare(value: _Held) -> _Held:
    """The inverse of `with_lanes`."""
    if isinstance(value, np.ndarray) and value.size == 1 and value.ndim < 2 and value.dtype.kind != "O":
        number: _Held = value.flat[0]
        return number
    return value


@cache
def converter(dtype: DType) -> Callable[[Array], Array]:
    """`astype`. On a bare number that is ten times slower than to add Python's number to a zero."""
    is_float = dtype in NATIVE_FLOATS.values()
    if is_float:
        limit = 2**53
    elif dtype.kind in "iu":
        limit = 2 ** (8 * dtype.itemsize - 1)
    else:
        limit = 0
    zero: Array = dtype.type(-0.0 if is_float else 0)
    least = 0 if dtype.kind == "u" else -limit

    def convert(x: Array) -> Array:
        if x.__class__ in _BARE_INTEGERS and least <= (number := as_int(x)) < limit:
            return zero + number
        if is_float and x.__class__ in _BARE_FLOATS:
            return zero + float(x)
        return x.astype(dtype, copy=False)

    return convert


def converted(x: Array, dtype: DType) -> Array:
    return converter(dtype)(x)


def are_natural(a: Array, b: Array) -> bool:
    """Whether two integers are bare and not negative, so that it makes no difference whether they are signed."""
    return type(a) is type(b) and type(a) in _BARE_INTEGERS and bool(a >= 0 and b >= 0)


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


def wrap(x: Array, type: Type) -> Array:
    """Any integers, as values of an integer type."""
    dtype = dtype_of(type)
    if dtype.kind == "O":
        half = 1 << width_of(type) - 1
        return np.asarray((np.atleast_1d(x).astype(object) + half) % (2 * half) - half)
    if x.dtype.kind == "O":
        x = (x % 2**64).astype(np.uint64)
    if dtype.kind == "b":
        return (x & 1).astype(bool)
    spare = 8 * dtype.itemsize - width_of(type)
    return (converted(x, dtype) << spare) >> spare if spare else converted(x, dtype)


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


# Values that may be bad.


@overload
def data_of(value: Data) -> Array: ...
@overload
def data_of(value: Held) -> Held: ...
def data_of(value: Held) -> Held:
    return value.data if type(value) is Poisoned else value


@overload
def poisoned(value: Data, bad: Array | np.bool_, source: Source) -> Data: ...
@overload
def poisoned(value: Held, bad: Array | np.bool_, source: Source) -> Held: ...
def poisoned(value: Held, bad: Array | np.bool_, source: Source) -> Held:
    """`value`, which is also bad where `bad` holds."""
    if not bad.any():
        return value
    if isinstance(value, tuple):
        return tuple([poisoned(member, bad, source) for member in value])
    if isinstance(value, Poisoned):
        return Poisoned(value.data, value.bad | bad, value.source)
    flags = as_numbers(bad)
    if isinstance(value, (np.ndarray, np.generic)):
        return Poisoned(as_numbers(value), flags, source)
    poison = Poisoned(NO_DATA, ALL, source)
    if bad.all() or not isinstance(value, (Handle, Split)):
        return poison
    return Split([(flags, poison), (~flags, value)])


def moved(value: Data, move: Callable[[Array], Array]) -> Data:
    """Apply what only moves elements to a value that may be poisoned."""
    return value.changed(move) if isinstance(value, Poisoned) else move(value)
