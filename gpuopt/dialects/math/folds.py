"""The math dialect's folds: all of constant operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import ceil, floor

from gpuopt.dialects import math
from gpuopt.dialects.arith.evaluation import Calculation, evaluate, uniform
from gpuopt.dialects.arith.folds import materialize as materialize
from gpuopt.ir import Attribute, FloatAttr, FloatType, Folds, IntegerAttr, Op, f32, f64
from gpuopt.semantics import ieee

folds = Folds()


@cache
def _c_function(name: str, type: FloatType, arity: int) -> Callable[..., int] | None:
    """A function of the C library, from bits to bits. mlir-opt calls the same one, so the last digits agree."""
    import ctypes
    import os

    real, raw = (ctypes.c_float, ctypes.c_uint32) if type is f32 else (ctypes.c_double, ctypes.c_uint64)
    try:
        library = ctypes.CDLL("ucrtbase" if os.name == "nt" else None)
        function = library[f"{name}f" if type is f32 else name]
    except (AttributeError, OSError):
        return None
    function.restype, function.argtypes = real, [real] * arity
    return lambda *bits: raw.from_buffer(real(function(*[real.from_buffer(raw(each)) for each in bits]))).value


def _library(name: str, defined: Callable[[FloatAttr], bool] = lambda x: True) -> Calculation:
    def calculate(*args: FloatAttr) -> int | None:
        type = args[0].type
        function = _c_function(name, type, len(args)) if type in (f32, f64) and defined(args[0]) else None
        return function(*[arg.bits for arg in args]) if function else None

    return calculate


def _has_no_sign(x: FloatAttr) -> bool:
    return not ieee.is_negative(x)


def _trailing_zeros(x: IntegerAttr) -> int:
    lowest_one = x.unsigned & -x.unsigned
    return lowest_one.bit_length() - 1 if lowest_one else x.type.width


def _integer_power(base: IntegerAttr, power: IntegerAttr) -> int | None:
    if power.signed >= 0:
        return pow(base.unsigned, power.signed, 1 << base.type.width)
    if abs(base.signed) == 1:
        return base.signed if power.signed % 2 else 1
    return 0 if base.value else None


_LIBRARY: list[type[Op]] = [
    math.Acos, math.Acosh, math.Asin, math.Asinh, math.Atan, math.Atan2, math.Atanh, math.Cos, math.Cosh, math.Erf,
    math.Erfc, math.Exp, math.Exp2, math.ExpM1, math.Round, math.Sin, math.Sinh, math.Tan, math.Tanh, math.Trunc,
]  # fmt: skip
_CALCULATIONS: dict[type[Op], Calculation] = {
    **{kind: _library(kind.name.removeprefix("math.")) for kind in _LIBRARY},
    math.PowF: _library("pow"),
    math.Log: _library("log", _has_no_sign),
    math.Log2: _library("log2", _has_no_sign),
    math.Log10: _library("log10", _has_no_sign),
    math.Log1p: _library("log1p", lambda x: _has_no_sign(x) or x.value >= -1),
    math.Sqrt: _library("sqrt", _has_no_sign),
    math.AbsF: lambda x: ieee.with_sign(x, False),
    math.CopySign: lambda x, y: ieee.with_sign(x, ieee.is_negative(y)),
    math.Ceil: lambda x: ieee.to_integral(x, ceil),
    math.Floor: lambda x: ieee.to_integral(x, floor),
    math.RoundEven: lambda x: ieee.to_integral(x, round),
    math.AbsI: lambda x: abs(x.signed),
    math.CountLeadingZeros: lambda x: x.type.width - x.unsigned.bit_length(),
    math.CountTrailingZeros: _trailing_zeros,
    math.CtPop: lambda x: x.unsigned.bit_count(),
    math.IPowI: _integer_power,
}


@folds.on_constant(*_CALCULATIONS)
def calculate_constants(op: Op) -> Attribute | None:
    return evaluate(_CALCULATIONS[op.__class__], op)


_CLASSES: dict[type[Op], Callable[[FloatAttr], bool]] = {
    math.IsFinite: ieee.is_finite,
    math.IsInf: ieee.is_infinite,
    math.IsNaN: ieee.is_nan,
    math.IsNormal: ieee.is_normal,
}


@folds.on_constant(math.Classification)
def classify_constant(op: math.Classification) -> Attribute | None:
    return evaluate(_CLASSES[op.__class__], op) if uniform(op.operand) else None
