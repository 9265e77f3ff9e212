"""The intrinsic procedures that Flang leaves to its runtime, as far as GPU programs commonly call them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gpuopt.dialects import fir
from gpuopt.ir import IntegerType
from gpuopt.passes.cuf.layout import ALLOCATABLE, type_code
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.fortran.descriptors import Descriptor, read_bytes
from gpuopt.simulator.library.flang_memory import described
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, DType

_TICKS = {4: 10**3, 8: 10**9}  # of SYSTEM_CLOCK in a second, by the kind of its arguments
_NO_SUCH_ARGUMENT = 101  # what STATUS= gets


def _values(call: Call, t: Threads, address: Array) -> Array:
    return described(call, t, address).read(t, call.op)


def _give(call: Call, t: Threads, result: Array, like: Descriptor, values: ArrayLike, size: int | None = None) -> None:
    """Allocate a result, whose elements are of the type of `like`'s."""
    shape, size = np.shape(values), like.size if size is None else size
    new = (
        replace(like, size=size, attribute=ALLOCATABLE, allocator=0)
        .packed([1] * len(shape), shape)
        .allocated(t, call.op)
    )
    new.write(t, call.op, np.asarray(values))
    new.put(t, call.op, int(result[0]))


# Clocks and random numbers.


@library.of("_FortranACpuTime", ":f")
def _cpu_time(call: Call, t: Threads) -> float:
    t.machine.changes += 1
    return time.process_time()


@library.of("_FortranASystemClockCount(Rate|Max)?", "i:i")
def _system_clock(call: Call, t: Threads, kind: Array) -> int:
    t.machine.changes += 1
    rate, most = _TICKS.get(int(kind[0]), 10), (1 << 8 * min(int(kind[0]), 8) - 1) - 1
    return {"Rate": rate, "Max": most}.get(call.name[1], int(time.monotonic() * rate) % (most + 1))


class _Random:
    def __init__(self) -> None:
        self.generator = np.random.default_rng(0)


@library.of("_FortranARandomNumber", "ppi:")
def _random_number(call: Call, t: Threads, address: Array, *place: Array) -> None:
    """The same in each run, but not Flang's numbers."""
    array, generator = described(call, t, address), t.machine.state.of(_Random).generator
    if array.size not in (4, 8):
        raise Unsupported(f"how @{call.name[0]} fills reals of {array.size} bytes")
    array.write(t, call.op, generator.random(array.count, array.dtype))


@library.of("_FortranARandom(SeedDefaultPut|Init)", "(ii)?:")
@library.of("_FortranARandomSeed(Put)", "ppi:")
def _random_seed(call: Call, t: Threads, *arguments: Array) -> None:
    seed = np.abs(_values(call, t, arguments[0]).astype(np.int64)) if call.name[1] == "Put" else 0
    t.machine.state.of(_Random).generator = np.random.default_rng(seed)


@library.of("_FortranARandomSeedSize", "ppi:")
def _seed_size(call: Call, t: Threads, address: Array, *place: Array) -> None:
    size = described(call, t, address)
    size.write(t, call.op, np.array(1, size.dtype))


# The command line, which has no arguments.


@library.of("_FortranAArgumentCount", ":i")
def _argument_count(call: Call, t: Threads) -> int:
    return 0


@library.of("_FortranAGetCommandArgument", "ippppi:i")
def _argument(call: Call, t: Threads, number: Array, value: Array, length: Array, *rest: Array) -> int:
    if value[0]:
        text = described(call, t, value)
        text.write(t, call.op, np.full(text.size, ord(" "), np.uint8))
    if length[0]:
        count = described(call, t, length)
        count.write(t, call.op, np.array(0, count.dtype))
    return _NO_SUCH_ARGUMENT


# Strings.


def _string(call: Call, t: Threads, address: Array) -> tuple[Descriptor, bytes]:
    string = described(call, t, address)
    if string.axes or string.code != type_code(fir.CharacterType(1)):
        raise Unsupported(f"what @{call.name[0]} does with an array, or with wide characters")
    return string, read_bytes(t, call.op, string.base, string.size)


@library.of("_FortranA(Trim|Adjustl|Adjustr|Repeat)", "ppi?pi:")
def _new_string(call: Call, t: Threads, result: Array, given: Array, *rest: Array) -> None:
    string, text = _string(call, t, given)
    if call.name[1] == "Repeat":
        t.machine.budget.zeros((len(text) * max(int(rest[0][0]), 0),), np.uint8, call.op.loc, "this string")
        text *= int(rest[0][0])
    else:
        trimmed = text.rstrip(b" ")
        text = {"Adjustl": text.lstrip(b" ").ljust(len(text)), "Adjustr": trimmed.rjust(len(text))}.get(
            call.name[1], trimmed
        )
    _give(call, t, result, string, np.array(text), len(text))


@library.of("_FortranACharacterCompareScalar1", "ppii:i")
def _compare(call: Call, t: Threads, first: Array, second: Array, *lengths: Array) -> int:
    pairs = zip((first, second), lengths, strict=True)
    a, b = (read_bytes(t, call.op, int(at[0]), int(size[0])).ljust(int(max(lengths)[0])) for at, size in pairs)
    return (a > b) - (a < b)


@library.of("_FortranAIndex1", "pipii:i")
def _index(call: Call, t: Threads, *arguments: Array) -> int:
    text, part = (read_bytes(t, call.op, int(arguments[at][0]), int(arguments[at + 1][0])) for at in (0, 2))
    return 1 + (text.rfind(part) if arguments[-1][0] else text.find(part))


@library.of("_FortranA(Scan|Verify)1", "pipii:i")
def _scan(call: Call, t: Threads, *arguments: Array) -> int:
    text, letters = (read_bytes(t, call.op, int(arguments[at][0]), int(arguments[at + 1][0])) for at in (0, 2))
    found = [at for at, letter in enumerate(text, 1) if (letter in letters) == (call.name[1] == "Scan")]
    return found[-int(arguments[-1][0])] if found else 0


# Arrays. At its default level of optimization, Flang writes the commonest of these as loops.


_Number = np.generic | int


def _in_order(combine: np.ufunc, start: int) -> Callable[[Array], _Number]:
    return lambda values: combine.accumulate(np.append(values.dtype.type(start), values), dtype=values.dtype)[-1]


def _limits(dtype: DType) -> tuple[_Number, _Number]:
    """The least number, and the greatest."""
    if dtype.kind == "f":
        return np.finfo(dtype).min, np.finfo(dtype).max
    return np.iinfo(dtype).min, np.iinfo(dtype).max


_REDUCTIONS: dict[str, Callable[[Array], _Number]] = {
    "Sum": _in_order(np.add, 0),
    "Product": _in_order(np.multiply, 1),
    "IAll": _in_order(np.bitwise_and, -1),
    "IAny": _in_order(np.bitwise_or, 0),
    "IParity": _in_order(np.bitwise_xor, 0),
    "Maxval": lambda values: np.fmax.reduce(values) if values.size else _limits(values.dtype)[0],
    "Minval": lambda values: np.fmin.reduce(values) if values.size else _limits(values.dtype)[1],
}


@library.of(f"_FortranA({'|'.join(_REDUCTIONS)})(?:Integer|Real)?[1248]", "ppiip:[if]")
def _reduce(call: Call, t: Threads, array: Array, *rest: Array) -> _Number:
    values, mask = _values(call, t, array), rest[-1]
    chosen = np.broadcast_to(_values(call, t, mask) != 0 if mask[0] else True, values.shape)
    return _REDUCTIONS[call.name[1]](values.ravel("F")[chosen.ravel("F")])


@library.of("_FortranA(All|Any|Count|Parity)", "ppii:i")
def _count(call: Call, t: Threads, mask: Array, *rest: Array) -> int:
    flags = _values(call, t, mask) != 0
    return int({"All": flags.all(), "Any": flags.any(), "Count": flags.sum(), "Parity": flags.sum() % 2}[call.name[1]])


@library.of("_FortranASpread", "ppiipi:")
def _spread(call: Call, t: Threads, result: Array, source: Array, axis: Array, copies: Array, *place: Array) -> None:
    array = described(call, t, source)
    if not 1 <= axis[0] <= len(array.axes) + 1:
        raise Fault("out-of-bounds", f"SPREAD cannot add the dimension {axis[0]}", call.op.loc)
    shape = (*array.shape[: axis[0] - 1], max(int(copies[0]), 0), *array.shape[axis[0] - 1 :])
    _give(call, t, result, array, np.broadcast_to(np.expand_dims(array.read(t, call.op), int(axis[0]) - 1), shape))


@library.of("_FortranAPack", "pppppi:")
def _pack(call: Call, t: Threads, result: Array, source: Array, mask: Array, vector: Array, *place: Array) -> None:
    array, flags = described(call, t, source), _values(call, t, mask) != 0
    if flags.ndim and flags.shape != array.shape:
        raise Fault("out-of-bounds", "PACK's mask does not have the shape of its array", call.op.loc)
    chosen = array.read(t, call.op).ravel("F")[np.broadcast_to(flags, array.shape).ravel("F")]
    _give(call, t, result, array, np.append(chosen, _values(call, t, vector)[chosen.size :]) if vector[0] else chosen)


@library.of("_FortranAUnpack", "pppppi:")
def _unpack(call: Call, t: Threads, result: Array, source: Array, mask: Array, field: Array, *place: Array) -> None:
    vector = described(call, t, source)
    flags = _values(call, t, mask) != 0
    others = _values(call, t, field)
    count = int(flags.sum())
    if count > vector.count or others.shape not in ((), flags.shape):
        raise Fault("out-of-bounds", "UNPACK's vector or field does not fit its mask", call.op.loc)
    values = np.broadcast_to(others, flags.shape).copy()
    values.T[flags.T] = vector.read(t, call.op)[:count]
    _give(call, t, result, vector, values)


@library.of("_FortranAReshape", "ppppppi:")
def _reshape(call: Call, t: Threads, result: Array, source: Array, *rest: Array) -> None:
    array = described(call, t, source)
    shape = _values(call, t, rest[0])
    pad, order = rest[1:3]
    values, count = array.read(t, call.op).ravel("F"), math.prod(shape.tolist())
    axes = _values(call, t, order) - 1 if order[0] else np.arange(shape.size)
    padding = _values(call, t, pad).ravel("F") if pad[0] else values[:0]
    if shape.min() < 0 or sorted(axes) != list(range(shape.size)) or (count > values.size and not padding.size):
        raise Fault("out-of-bounds", "RESHAPE's shape or order does not fit its array", call.op.loc)
    filled = t.machine.budget.zeros((count,), values.dtype, call.op.loc, "this array")
    filled[: values.size], filled[values.size :] = values[:count], np.resize(padding, max(count - values.size, 0))
    _give(call, t, result, array, filled.reshape(shape[axes], order="F").transpose(np.argsort(axes)))


@library.of("_FortranAEoshiftVector", "ppippi:")
def _shift(call: Call, t: Threads, result: Array, source: Array, shift: Array, boundary: Array, *place: Array) -> None:
    array = described(call, t, source)
    values, positions = array.read(t, call.op), np.arange(array.count) + shift[0]
    filler = _values(call, t, boundary) if boundary[0] else np.array(b" " * array.size if array.kind == "S" else 0)
    is_inside = (positions >= 0) & (positions < array.count)
    _give(call, t, result, array, np.where(is_inside, values[positions * is_inside], filler).astype(values.dtype))


@library.of("_FortranAFindloc", "pppipipi:")
def _find(call: Call, t: Threads, result: Array, source: Array, wanted: Array, kind: Array, *rest: Array) -> None:
    array, (mask, is_from_back) = described(call, t, source), rest[2:]
    if array.kind not in "iufc":
        raise Unsupported(f"how @{call.name[0]} finds what is no number")
    hits = (array.read(t, call.op) == _values(call, t, wanted)) & (_values(call, t, mask) != 0 if mask[0] else True)
    found = np.flatnonzero(hits.ravel("F"))
    place = (
        np.add(np.unravel_index(found[-int(is_from_back[0])], array.shape, "F"), 1) if found.size else [0] * hits.ndim
    )
    integers = Descriptor(0, int(kind[0]), type_code(IntegerType(8 * int(kind[0]))), ())
    _give(call, t, result, integers, np.array(place, integers.dtype))
