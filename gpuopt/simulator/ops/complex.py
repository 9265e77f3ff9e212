"""The complex dialect, for `complex<f32>` and `complex<f64>`."""

from __future__ import annotations

import operator

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.arithmetic import Function
from gpuopt.simulator.constants import constant
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.values import Array, bare, converted, dtype_of, with_lanes


def create(real: Array, imaginary: Array) -> Array:
    """Not `real + 1j * imaginary`, which makes a NaN of an infinity."""
    real, imaginary = np.broadcast_arrays(real, imaginary)
    found = np.empty(real.shape, np.result_type(real, np.complex64))
    found.real, found.imag = real, imaginary
    number: Array = bare(found)
    return number


def _power(base: Array, exponent: Array) -> Array:
    return np.where(exponent == 0, 1, np.power(base, exponent))


_EXACT: dict[str, Function] = {
    "create": create,
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "eq": operator.eq,
    "neq": operator.ne,
    "re": np.real,
    "im": np.imag,
    "conj": np.conj,
    # Each product is rounded, as it is once lowered.
    "mul": lambda a, b: create(a.real * b.real - a.imag * b.imag, a.imag * b.real + a.real * b.imag),
}
# Computed in `complex128`, and then rounded.
_ROUNDED: dict[str, Function] = {
    **{name: getattr(np, name) for name in "abs angle cos exp expm1 log log1p sin sqrt tan tanh".split()},  # noqa: SIM905
    "div": np.divide,
    "pow": _power,
    "powi": _power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sign": lambda x: np.where(x == 0, x, x / np.abs(x)),
    "atan2": lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
}


def _rounded(op: Op) -> Function:
    function = _ROUNDED[op.name.partition(".")[2]]
    dtype = dtype_of(op.result.type)
    wide = np.dtype(np.complex128)
    return lambda *xs: converted(function(*[converted(x, wide) for x in xs]), dtype)


meanings.computed([f"complex.{name}" for name in _EXACT], lambda op: _EXACT[op.name.partition(".")[2]])
meanings.computed([f"complex.{name}" for name in _ROUNDED], _rounded)
meanings.computed(["complex.constant"], lambda op: lambda: create(*map(constant, op.constant().items)))
meanings.computed(["complex.bitcast"], lambda op: lambda x: bare(with_lanes(x).view(dtype_of(op.result.type))))
