"""The math dialect in SPIR-V, through the extended instructions of GLSL or OpenCL."""

from __future__ import annotations

import math as numbers
from collections.abc import Callable

from gpuopt.dialects import math, spirv
from gpuopt.ir import Decline, IntegerType, Op, Rules, Value, element_of, f64, i32, with_element
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.to_spirv.arith import exact_operands
from gpuopt.passes.to_spirv.lowering import Lowering, is_bool

rules = Rules()

# GLSL has these for 16 and 32 bits only. OpenCL's have the same names, in lower case.
_TRANSCENDENTAL = math.Sin, math.Cos, math.Tan, math.Asin, math.Acos, math.Atan, math.Exp, math.Log
_HYPERBOLIC = math.Sinh, math.Cosh, math.Tanh, math.Asinh, math.Acosh, math.Atanh
_LIBRARY: dict[type[Op], tuple[str, str]] = {
    math.AbsF: ("FAbs", "fabs"),
    math.Ceil: ("Ceil", "ceil"),
    math.Floor: ("Floor", "floor"),
    math.RoundEven: ("RoundEven", "rint"),
    math.Sqrt: ("Sqrt", "sqrt"),
    math.Rsqrt: ("InverseSqrt", "rsqrt"),
    math.Fma: ("Fma", "fma"),
}
_OPENCL_ONLY: dict[type[Op], str] = {math.Erf: "erf", math.Atan2: "atan2", math.PowF: "pow", math.Round: "round"}


def _check_glsl_width(value: Value, rw: Lowering) -> None:
    if "Shader" in rw.env and element_of(value.type) is f64:
        raise Decline("GLSL has this function only for 16 and 32 bits; truncate the operand first")


def _transcendental(rw: Lowering, name: str, x: Value) -> Value:
    return rw.library(name.capitalize(), name, x)


@rules.on(*_LIBRARY)
def in_both(op: Op, new: Op, rw: Lowering) -> Value:
    return rw.library(*_LIBRARY[type(op)], *new.operands)


@rules.on(*_TRANSCENDENTAL, *_HYPERBOLIC)
def transcendental(op: Op, new: Op, rw: Lowering) -> Value:
    _check_glsl_width(new.operands[0], rw)
    return _transcendental(rw, op.name.removeprefix("math."), new.operands[0])


@rules.on(*_OPENCL_ONLY, benefit=2)
def in_opencl(op: Op, new: Op, rw: Lowering) -> Value:
    if "Shader" in rw.env:
        raise Decline(f"GLSL has no function for '{op.name}'; expand it first, or target OpenCL")
    return rw.emit(f"CL.{_OPENCL_ONLY[type(op)]}", new.operands)


def _scaled(rw: Lowering, x: Value, factor: float) -> Value:
    return rw(spirv.FMul(x, rw.constant(factor, x.type)))


def _plus(rw: Lowering, x: Value, term: float) -> Value:
    return rw(spirv.FAdd(x, rw.constant(term, x.type)))


def _choose(rw: Lowering, condition: Value, chosen: Value | float, otherwise: Value) -> Value:
    value = chosen if isinstance(chosen, Value) else rw.constant(chosen, otherwise.type)
    return rw(spirv.Select(condition, value, otherwise))


# Below this, adding or taking away 1 would lose the digits of a number, so a series is summed.
_SMALL = 0.25
_TERMS = {16: 4, 32: 7, 64: 13}  # that reach each width's precision there


def _is_small(rw: Lowering, x: Value) -> Value:
    return rw.compare("FOrdLessThan", rw.library("FAbs", "fabs", x), rw.constant(_SMALL, x.type))


def _series(rw: Lowering, x: Value, coefficient: Callable[[int], float]) -> Value:
    """The sum of `coefficient(n) * x**n`."""
    last, *others = map(coefficient, reversed(range(_TERMS[element_width(x.type)])))
    total = rw.constant(last, x.type)
    for each in others:
        total = _plus(rw, rw(spirv.FMul(total, x)), each)
    return total


def _expm1(rw: Lowering, x: Value) -> Value:
    near_zero = rw(spirv.FMul(x, _series(rw, x, lambda n: 1 / numbers.factorial(n + 1))))
    return _choose(rw, _is_small(rw, x), near_zero, _plus(rw, _transcendental(rw, "exp", x), -1))


def _log1p(rw: Lowering, x: Value) -> Value:
    """It is twice the inverse hyperbolic tangent of `x / (x + 2)`."""
    ratio = rw.emit("FDiv", [x, _plus(rw, x, 2)])
    near_zero = rw(spirv.FMul(ratio, _series(rw, rw(spirv.FMul(ratio, ratio)), lambda n: 2 / (2 * n + 1))))
    return _choose(rw, _is_small(rw, x), near_zero, _transcendental(rw, "log", _plus(rw, x, 1)))


_FORMULAS: dict[type[Op], Callable[[Lowering, Value], Value]] = {
    math.Log2: lambda rw, x: _scaled(rw, _transcendental(rw, "log", x), 1 / numbers.log(2)),
    math.Log10: lambda rw, x: _scaled(rw, _transcendental(rw, "log", x), 1 / numbers.log(10)),
    math.Log1p: _log1p,
    math.ExpM1: _expm1,
    math.Exp2: lambda rw, x: (
        rw.emit("GL.Exp2", [x]) if "Shader" in rw.env else rw.emit("CL.pow", [rw.constant(2, x.type), x])
    ),
}


@rules.on(*_FORMULAS)
def by_formula(op: Op, new: Op, rw: Lowering) -> Value:
    _check_glsl_width(new.operands[0], rw)
    return _FORMULAS[type(op)](rw, new.operands[0])


def _with_sign(rw: Lowering, magnitude: Value, sign: Value) -> Value:
    width = element_width(sign.type)
    bits, top = with_element(sign.type, IntegerType(width)), 1 << width - 1
    parts = [
        rw(spirv.BitwiseAnd(rw(spirv.Bitcast(value, bits)), rw.constant(mask, bits)))
        for value, mask in ((magnitude, top - 1), (sign, top))
    ]
    return rw(spirv.Bitcast(rw.emit("BitwiseOr", parts), sign.type))


@rules.on(math.CopySign)
def copy_sign(op: Op, new: Op, rw: Lowering) -> Value:
    return _with_sign(rw, *new.operands)


@rules.on(math.Trunc, math.Round)
def to_whole(op: Op, new: Op, rw: Lowering) -> Value:
    """GLSL's own `Round` may take a half either way."""
    (x,) = new.operands
    magnitude = rw.library("FAbs", "fabs", x)
    whole = rw.library("Floor", "floor", magnitude)
    if isinstance(op, math.Round):
        upward = rw.compare("FOrdGreaterThanEqual", rw(spirv.FSub(magnitude, whole)), rw.constant(0.5, x.type))
        whole = rw(spirv.Select(upward, _plus(rw, whole, 1), whole))
    return _with_sign(rw, whole, x)


def _power_of_magnitude(rw: Lowering, base: Value, exponent: Value) -> Value:
    """Of a base that is not negative."""
    zero, one = rw.constant(0, base.type), rw.constant(1, base.type)
    is_large = rw.compare("FOrdGreaterThan", base, one)
    is_upward = rw.compare("FOrdGreaterThan", exponent, zero)
    grows = rw.compare("LogicalEqual", is_large, is_upward)
    has_infinity = rw(spirv.LogicalOr(rw(spirv.IsInf(base)), rw(spirv.IsInf(exponent))))
    is_limit = rw(spirv.LogicalOr(has_infinity, rw.compare("FOrdEqual", base, zero)))
    found = _choose(rw, is_limit, _choose(rw, grows, numbers.inf, zero), rw.emit("GL.Pow", [base, exponent]))
    found = _choose(rw, rw(spirv.LogicalOr(rw(spirv.IsNan(base)), rw(spirv.IsNan(exponent)))), numbers.nan, found)
    is_one = rw(spirv.LogicalOr(rw.compare("FOrdEqual", base, one), rw.compare("FOrdEqual", exponent, zero)))
    return _choose(rw, is_one, one, found)


def _is_whole(rw: Lowering, x: Value) -> Value:
    return rw.compare("FOrdEqual", rw.emit("GL.Floor", [x]), x)


@rules.on(math.PowF)
def power(op: math.PowF, new: math.PowF, rw: Lowering) -> Value:
    """As C has it. GLSL's own `Pow` is defined only for a positive base and finite operands."""
    _check_glsl_width(new.lhs, rw)
    base, exponent = new.operands
    found = _power_of_magnitude(rw, rw.emit("GL.FAbs", [base]), exponent)
    is_whole = _is_whole(rw, exponent)
    is_odd = rw(spirv.LogicalAnd(is_whole, rw(spirv.LogicalNot(_is_whole(rw, _scaled(rw, exponent, 0.5))))))
    bits = rw(spirv.Bitcast(base, with_element(base.type, IntegerType(element_width(base.type)))))
    has_sign = rw.compare("SLessThan", bits, rw.constant(0, bits.type))  # as -0 has
    found = _choose(rw, rw(spirv.LogicalAnd(is_odd, has_sign)), rw(spirv.FNegate(found)), found)
    is_negative = rw.compare("FOrdLessThan", base, rw.constant(0, base.type))
    has_value = rw(spirv.LogicalOr(is_whole, rw(spirv.IsInf(base))))
    return _choose(rw, rw(spirv.LogicalAnd(is_negative, rw(spirv.LogicalNot(has_value)))), numbers.nan, found)


@rules.on(math.IsNaN, math.IsInf, math.IsFinite)
def classify(op: Op, new: Op, rw: Lowering) -> Op:
    (x,) = new.operands
    if isinstance(op, math.IsFinite):
        return spirv.LogicalNot(rw(spirv.LogicalOr(rw(spirv.IsNan(x)), rw(spirv.IsInf(x)))))
    return spirv.IsNan(x) if isinstance(op, math.IsNaN) else spirv.IsInf(x)


@rules.on(math.AbsI)
def magnitude(op: Op, new: Op, rw: Lowering) -> Value:
    return rw.library("SAbs", "s_abs", *exact_operands(op, new, rw, signed=True))


@rules.on(math.CtPop, math.CountLeadingZeros, math.CountTrailingZeros)
def count_bits(op: Op, new: Op, rw: Lowering) -> Value:
    if is_bool(op.result):
        return new.operands[0] if isinstance(op, math.CtPop) else rw(spirv.LogicalNot(new.operands[0]))
    if not isinstance(op, math.CtPop):
        rw.require_native(op.result.type)
    (x,) = exact_operands(op, new, rw, signed=False)
    if isinstance(op, math.CountTrailingZeros):
        x = rw(spirv.BitwiseAnd(rw(spirv.Not(x)), rw(spirv.ISub(x, rw.constant(1, x.type)))))
    elif isinstance(op, math.CountLeadingZeros):
        for doubling in range(element_width(x.type).bit_length() - 1):
            x = rw(spirv.BitwiseOr(x, rw(spirv.ShiftRightLogical(x, rw.constant(1 << doubling, x.type)))))
        x = rw(spirv.Not(x))
    return _ones(rw, x)


def _ones(rw: Lowering, x: Value) -> Value:
    """Vulkan counts them only in 32 bits."""
    width, words = element_width(x.type), with_element(x.type, i32)
    if width == 32 or rw.types.is_opencl:
        return rw(spirv.BitCount(x))
    count = rw(spirv.BitCount(rw(spirv.UConvert(x, words))))
    if width == 64:
        upper = rw(spirv.UConvert(rw(spirv.ShiftRightLogical(x, rw.constant(32, x.type))), words))
        count = rw(spirv.IAdd(count, rw(spirv.BitCount(upper))))
    return rw(spirv.UConvert(count, x.type))
