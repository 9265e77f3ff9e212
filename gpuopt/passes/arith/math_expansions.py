"""Expands math ops into fewer and commoner ones."""

from __future__ import annotations

import math as constants
from collections.abc import Callable, Sequence
from functools import partial

from gpuopt.dialects import arith, math
from gpuopt.dialects.arith.evaluation import uniform
from gpuopt.ir import FloatAttr, FloatType, IntegerAttr, IntegerType, Op, Rewriter, Rules, Value, element_of
from gpuopt.ir.diagnostics import did_you_mean, hint
from gpuopt.passes.arith import math_rounding
from gpuopt.passes.arith.formulas import NAN, Formula, has_constants
from gpuopt.rewrite.greedy import apply_greedily


def math_expand_ops(root: Op, *, ops: Sequence[str] = ()) -> None:
    """Expand math ops into `exp`, `log`, `sqrt`, `sin`, `cos` and arith ops.

        %0 = math.tan %x : f32

    becomes

        %1 = math.sin %x : f32
        %2 = math.cos %x : f32
        %0 = arith.divf %1, %2 : f32

    ops: the ops to expand, such as `tanh,ceil`; by default all that can be.
    """
    known = {kind.name.removeprefix("math."): kind for kind in _EXPANSIONS}
    for name in ops:
        if name not in known:
            hint(root.loc, f"-math-expand-ops has no expansion for '{name}'{did_you_mean(name, known)}")
    patterns = Rules()
    for name, kind in known.items():
        if not ops or name in ops:
            patterns.add(kind, _expand)
    apply_greedily(root, patterns)
    for op in {op.name: op for op in reversed(root.walk()) if patterns.of(type(op))}.values():
        hint(op.loc, f"'{op.name}' was not expanded: there is no expansion for '{op.result.type}'")


def _expand(op: Op, rw: Rewriter) -> Value | None:
    type = op.result.type
    element = element_of(type)
    if not has_constants(type) or (isinstance(element, FloatType) and element.width < 16):
        return None
    flags = op.fastmath if isinstance(op, math.ClampF) else None
    return _EXPANSIONS[op.__class__](Formula(rw, type, flags), *op.operands)


def _hyperbolic(combine: type[Op], f: Formula, x: Value) -> Value:
    return f.mul(f(combine, f(math.Exp, x), f(math.Exp, f(arith.NegF, x))), f.number(0.5))


def _tanh(f: Formula, x: Value) -> Value:
    """From `exp(-2 |x|)`, which cannot overflow."""
    zero, one, minus_two = f.number(0), f.number(1), f.number(-2)
    is_negative = f.b(arith.UIToFP(f.compare("olt", x, zero), f.type))
    sign = f.add(f.mul(is_negative, minus_two), one)
    decay = f(math.Exp, f.mul(minus_two, f.mul(sign, x)))
    return f.mul(sign, f.div(f.sub(one, decay), f.add(one, decay)))


def _inverse_hyperbolic(offset: int, f: Formula, x: Value) -> Value:
    return f(math.Log, f.add(x, f(math.Sqrt, f(math.Fma, x, x, f.number(offset)))))


def _atanh(f: Formula, x: Value) -> Value:
    one = f.number(1)
    return f.mul(f(math.Log, f.div(f.add(x, one), f.add(f(arith.NegF, x), one))), f.number(0.5))


def _whole_power(f: Formula, base: Value, exponent: int) -> Value:
    found, remaining = f.number(1), abs(exponent)
    while remaining:
        if remaining & 1:
            found = f.mul(base, found)
        remaining >>= 1
        base = f.mul(base, base)
    return f.div(f.number(1), found) if exponent < 0 else found


def _powf(f: Formula, base: Value, exponent: Value) -> Value:
    known = uniform(exponent)
    number = known.value if isinstance(known, FloatAttr) else None
    match number:
        case 0:
            return f.number(1)
        case 1:
            return base
        case -1:
            return f.div(f.number(1), base)
        case 0.5 | -0.5:
            return f(math.Sqrt if number > 0 else math.Rsqrt, base)
        case 2:
            return f.mul(base, base)
        case -2:
            return f.div(f.number(1), f.mul(base, base))
        case 3:
            return f.mul(f.mul(base, base), base)
        case float() if not number.is_integer():
            return f(math.Exp, f.mul(exponent, f(math.Log, base)))
    return _power_of_any_sign(f, base, exponent)


def _power_of_any_sign(f: Formula, base: Value, exponent: Value) -> Value:
    """A negative base has no logarithm, but it has whole powers."""
    zero, one, size = f.number(0), f.number(1), f.abs(base)
    is_one = f.either(f.compare("oeq", exponent, zero), f.compare("oeq", size, one))
    found = f.select(is_one, one, f(math.Exp, f.mul(exponent, f(math.Log, size))))
    half = f.mul(exponent, f.number(0.5))
    is_whole = f.compare("oeq", f(math.Floor, exponent), exponent)
    is_odd = f.both(is_whole, f.compare("one", f(math.Floor, half), half))
    if_fractional = f.select(f.compare("olt", base, zero), f.number(NAN), found)
    return f.select(is_whole, f.select(is_odd, f.copysign(found, base), found), if_fractional)


def _fpowi(f: Formula, base: Value, exponent: Value) -> Value:
    if isinstance(known := uniform(exponent), IntegerAttr):
        return _whole_power(f, base, known.signed)
    return f(math.PowF, base, f.b(arith.SIToFP(exponent, f.type)))


def _count_leading_zeros(f: Formula, x: Value) -> Value | None:
    """A binary search, which shifts out the zeros that it has counted."""
    if not isinstance(element := element_of(x.type), IntegerType):
        return None
    b, width, rest, count = f.b, element.width, x, f.number(0)
    for step in [1 << power for power in reversed(range((width - 1).bit_length()))]:
        bits, limit = f.number(step), f.number(2 ** (width - step) - 1)
        are_zeros = b(arith.CmpI("ule", rest, limit))
        more, shifted = b(arith.AddI(count, bits)), b(arith.ShLI(rest, bits))
        rest, count = f.select(are_zeros, shifted, rest), f.select(are_zeros, more, count)
    return f.select(b(arith.CmpI("eq", x, f.number(0))), f.number(width), count)


_EXPANSIONS: dict[type[Op], Callable[..., Value | None]] = {
    math.CountLeadingZeros: _count_leading_zeros,
    math.Sinh: partial(_hyperbolic, arith.SubF),
    math.Cosh: partial(_hyperbolic, arith.AddF),
    math.Tan: lambda f, x: f.div(f(math.Sin, x), f(math.Cos, x)),
    math.Tanh: _tanh,
    math.Asinh: partial(_inverse_hyperbolic, 1),
    math.Acosh: partial(_inverse_hyperbolic, -1),
    math.Atanh: _atanh,
    math.Fma: lambda f, a, b, c: f.add(f.mul(a, b), c),
    math.Ceil: math_rounding.ceil,
    math.Exp2: lambda f, x: f(math.Exp, f.mul(x, f.number(constants.log(2)))),
    math.PowF: _powf,
    math.FPowI: _fpowi,
    math.Round: math_rounding.round_away,
    math.RoundEven: math_rounding.round_to_even,
    math.Rsqrt: lambda f, x: f.div(f.number(1), f(math.Sqrt, x)),
    math.ClampF: lambda f, x, low, high: f(arith.MaximumF, f(arith.MinimumF, x, high), low),
}
