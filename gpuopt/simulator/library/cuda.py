"""What the kernels of CUDA Fortran call of libdevice, beyond C's mathematics."""

from __future__ import annotations

import ctypes
import ctypes.util
import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

import numpy as np

from gpuopt.simulator import pointers
from gpuopt.simulator.arithmetic import ROWS
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.meanings import Function
from gpuopt.simulator.rounding import fused_multiply_add
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, bits_of, dtype_of


def _of(names: str, signature: str) -> Callable[[Function], Function]:
    return library.of(f"(?:__nv_)?(?:{names})", signature, poison="elementwise", is_for_host=False)


def _each(function: Callable[..., float], *arguments: Array) -> Array:
    """For what NumPy lacks."""
    return np.array([function(*row) for row in np.broadcast(*arguments)])


def _gamma(name: str, x: float) -> float:
    try:
        return math.gamma(x) if name == "t" else math.lgamma(x)
    except (OverflowError, ValueError):
        return math.nan if name == "t" and x < 0 else math.copysign(math.inf, x if name == "t" else 1)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(ctypes.util.find_library("m"))


def _bessel(name: str, *arguments: Array) -> Array:
    function = _c_library()[name]
    function.restype = ctypes.c_double
    function.argtypes = (ctypes.c_int, ctypes.c_double) if len(arguments) == 2 else (ctypes.c_double,)
    return _each(function, *arguments)


def _half_turns(x: Array, is_cosine: bool) -> Array:
    """The sine or cosine of `pi * x`, which is exact where `2 * x` is whole."""
    angle = np.pi * np.fmod(x.astype(float), 2)
    found = np.cos(angle) if is_cosine else np.sin(angle)
    return np.asarray(np.where(np.fmod(2 * x, 1) == 0, np.round(found), found), x.dtype)


def _high_half(a: Array, b: Array, is_unsigned: bool) -> Array:
    bits = 8 * a.itemsize
    factors = [(bits_of(x) if is_unsigned else x).astype(object) for x in (a, b)]
    return np.asarray((factors[0] * factors[1] >> bits) % 2**bits).astype(f"u{a.itemsize}")


def _low_bits(x: Array, is_unsigned: bool) -> Array:
    return x & 0xFFFFFF if is_unsigned else x << 8 >> 8


def _reversed_bits(x: Array) -> Array:
    """Reversing all the bits of an array also reverses its elements, which is then undone."""
    bits = np.unpackbits(x.copy().view(np.uint8))
    return np.packbits(bits[::-1]).view(x.dtype)[::-1]


def _integer_row(name: str, call: Call, x: Array) -> Array:
    return ROWS[name](call.types[0])(x)


# By a pattern of names and a signature, a function of the call and the arguments.
_FUNCTIONS: dict[tuple[str, str], Callable[..., Array]] = {
    ("hypotf?", "ff:f"): lambda call, x, y: np.hypot(x, y),
    ("([tl])gammaf?", "f:f"): lambda call, x: _each(lambda each: _gamma(call.name[1], float(each)), x),
    ("([jy][01n])f?", "i?f:f"): lambda call, *arguments: _bessel(call.name[1], *arguments),
    ("ilogbf?", "f:i"): lambda call, x: np.frexp(x)[1] - 1,
    ("scalbnf?", "fi:f"): lambda call, x, power: np.ldexp(x, power),
    ("fast_fdividef", "ff:f"): lambda call, x, y: x / y,
    ("saturatef", "f:f"): lambda call, x: np.fmin(np.fmax(x, 0), 1),
    ("signbit[fd]", "f:i"): lambda call, x: np.signbit(x),
    ("(sin|cos)pif?", "f:f"): lambda call, x: _half_turns(x, call.name[1] == "cos"),
    (r"\w+_as_\w+", "[if]:[if]"): lambda call, x: x.view(dtype_of(call.op.result.type)),
    ("double2(lo|hi)int", "f:i"): lambda call, x: x.view(np.int64) >> (32 if call.name[1] == "hi" else 0),
    ("hiloint2double", "ii:f"): lambda call, high, low: (high.astype(np.int64) << 32 | bits_of(low)).view(np.float64),
    ("(u?)mul(?:64)?hi", "ii:i"): lambda call, a, b: _high_half(a, b, bool(call.name[1])),
    ("(u?)mul24", "ii:i"): lambda call, a, b: _low_bits(a, bool(call.name[1])) * _low_bits(b, bool(call.name[1])),
    ("sad", "iii:i"): lambda call, a, b, c: np.abs(a.astype(np.int64) - b) + c,
    ("usad", "iii:i"): lambda call, a, b, c: np.abs(bits_of(a).astype(np.int64) - bits_of(b)) + c,
    ("popc(?:ll)?", "i:i"): lambda call, x: _integer_row("ctpop", call, x),
    ("clz(?:ll)?", "i:i"): lambda call, x: _integer_row("ctlz", call, x),
    ("ffs(?:ll)?", "i:i"): lambda call, x: np.where(x == 0, 0, _integer_row("cttz", call, x) + 1),
    ("brev(?:ll)?", "i:i"): lambda call, x: _reversed_bits(x),
    ("half2float", "f:f"): lambda call, x: x,
}
for (_names, _signature), _function in _FUNCTIONS.items():
    _of(_names, _signature)(lambda call, t, *arguments, function=_function: function(call, *arguments))


@library.of("__nv_sincospif?", "fpp:", is_for_host=False)
def _sincospi(call: Call, t: Threads, x: Array, *targets: Array) -> None:
    for is_cosine, target in enumerate(targets):
        pointers.store(t, call.op, _half_turns(x, bool(is_cosine)), target, call.types[0])


# Those whose names end in a way to round: to the nearest, to zero, up or down.


@_of("(?:float|double)2(u?)(?:int|ll)_r([nzud])", "f:i")
def _to_integer(call: Call, t: Threads, x: Array) -> Array:
    """What is out of range gives the nearest that is not, and NaN gives 0."""
    whole = {"n": np.rint, "z": np.trunc, "u": np.ceil, "d": np.floor}[call.name[2]](np.nan_to_num(x.astype(float)))
    dtype = np.dtype(f"{call.name[1] or 'i'}{dtype_of(call.op.result.type).itemsize}")
    limits = np.iinfo(dtype)
    inside = np.maximum(whole, limits.min).astype(dtype)
    return np.asarray(np.where(whole >= limits.max, dtype.type(limits.max), inside))


_EXACTLY: dict[str, Callable[..., Fraction]] = {
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "rcp": lambda a: 1 / a,
    "fma": lambda a, b, c: a * b + c,
    "2": lambda a: a,
}
_NEARLY: dict[str, Callable[..., object]] = {**_EXACTLY, "sqrt": np.sqrt, "fma": fused_multiply_add}


@_of("[fd]?(add|mul|div|rcp|sqrt|fma)f?_r([nzud])", "f+:f")
@_of("(?:u?int|u?ll|float|double)(2)(?:half|float|double)_r([nzud])", "[if]:f")
def _rounded(call: Call, t: Threads, *arguments: Array) -> Array:
    """The nearest result, moved by one step where it lies on the wrong side of the exact one."""

    def excess(nearest: Array, *given: Array) -> int:
        if not np.isfinite([nearest, *given]).all() or (name in ("div", "rcp") and not given[-1]):
            return int(np.sign(nearest)) if np.isinf(nearest) and np.isfinite(given).all() and given[-1] else 0
        found, exact = Fraction(float(nearest)), [Fraction(each.item()) for each in given]
        difference = found * found - exact[0] if name == "sqrt" else found - _EXACTLY[name](*exact)
        return (difference > 0) - (difference < 0)

    name, mode, dtype = call.name[1], call.name[2], dtype_of(call.op.result.type)
    arguments = tuple(map(bits_of, arguments)) if call.name[0].startswith("__nv_u") else arguments
    nearest: Array = np.asarray(_NEARLY[name](*arguments)).astype(dtype)
    if mode == "n":
        return nearest
    upward = {"z": np.where(nearest < 0, 1, -1), "u": np.array(1), "d": np.array(-1)}[mode]
    is_wrong = _each(excess, nearest, *arguments) == -upward
    return np.where(is_wrong, np.nextafter(nearest, (upward * np.full(1, np.inf)).astype(dtype)), nearest)
