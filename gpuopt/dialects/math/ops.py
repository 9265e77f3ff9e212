"""The math dialect's ops."""

from __future__ import annotations

from gpuopt.dialects.arith import BOOLS_OF_OPERANDS, FASTMATH, FASTMATH_SYNTAX, FloatBinary, FloatUnary, IntBinary
from gpuopt.ir import ELEMENTWISE, PURE, SAME_SHAPE, SAME_TYPE, Op, Result, Value, operand, prop, result
from gpuopt.ir.builtin.types import bools_like
from gpuopt.ir.constraints import BOOL_LIKE, FLOAT_LIKE, INT_LIKE


class AbsF(FloatUnary, name="math.absf"):
    """Clears the sign."""


class Acos(FloatUnary, name="math.acos"):
    """Inverse cosine."""


class Acosh(FloatUnary, name="math.acosh"):
    """Inverse hyperbolic cosine."""


class Asin(FloatUnary, name="math.asin"):
    """Inverse sine."""


class Asinh(FloatUnary, name="math.asinh"):
    """Inverse hyperbolic sine."""


class Atan(FloatUnary, name="math.atan"):
    """Inverse tangent."""


class Atanh(FloatUnary, name="math.atanh"):
    """Inverse hyperbolic tangent."""


class Cbrt(FloatUnary, name="math.cbrt"):
    """Cube root."""


class Ceil(FloatUnary, name="math.ceil"):
    """Rounds up."""


class Cos(FloatUnary, name="math.cos"):
    """Cosine."""


class Cosh(FloatUnary, name="math.cosh"):
    """Hyperbolic cosine."""


class Erf(FloatUnary, name="math.erf"):
    """The error function."""


class Erfc(FloatUnary, name="math.erfc"):
    """`1 - erf(x)`."""


class Exp(FloatUnary, name="math.exp"):
    """`e ** x`."""


class Exp2(FloatUnary, name="math.exp2"):
    """`2 ** x`."""


class ExpM1(FloatUnary, name="math.expm1"):
    """`e ** x - 1`."""


class Floor(FloatUnary, name="math.floor"):
    """Rounds down."""


class Log(FloatUnary, name="math.log"):
    """Natural logarithm."""


class Log10(FloatUnary, name="math.log10"):
    """Logarithm to base 10."""


class Log1p(FloatUnary, name="math.log1p"):
    """`log(1 + x)`."""


class Log2(FloatUnary, name="math.log2"):
    """Logarithm to base 2."""


class Round(FloatUnary, name="math.round"):
    """Rounds to the nearest integer, ties away from zero."""


class RoundEven(FloatUnary, name="math.roundeven"):
    """Rounds to the nearest integer, ties to even."""


class Rsqrt(FloatUnary, name="math.rsqrt"):
    """`1 / sqrt(x)`."""


class Sin(FloatUnary, name="math.sin"):
    """Sine."""


class Sinh(FloatUnary, name="math.sinh"):
    """Hyperbolic sine."""


class Sqrt(FloatUnary, name="math.sqrt"):
    """Square root."""


class Tan(FloatUnary, name="math.tan"):
    """Tangent."""


class Tanh(FloatUnary, name="math.tanh"):
    """Hyperbolic tangent."""


class Trunc(FloatUnary, name="math.trunc"):
    """Rounds towards zero."""


class Atan2(FloatBinary, name="math.atan2"):
    """The angle of the point (`rhs`, `lhs`)."""


class CopySign(FloatBinary, name="math.copysign"):
    """`lhs` with the sign of `rhs`."""


class PowF(FloatBinary, name="math.powf"):
    """`lhs ** rhs`."""


class IPowI(IntBinary, name="math.ipowi"):
    """`lhs ** rhs` of signed integers."""


class FPowI(Op, name="math.fpowi", traits=PURE | ELEMENTWISE | SAME_SHAPE):
    """A float to the power of a signed integer."""

    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(INT_LIKE)
    out: Result = result(like="lhs")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)"


class Fma(Op, name="math.fma", traits=PURE | ELEMENTWISE | SAME_TYPE):
    """`a * b + c`, rounded once."""

    a: Value = operand(FLOAT_LIKE)
    b: Value = operand(like="a")
    c: Value = operand(like="a")
    out: Result = result(like="a")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$a `,` $b `,` $c {FASTMATH_SYNTAX} attr-dict `:` type($out)"


class ClampF(Op, name="math.clampf", traits=PURE | ELEMENTWISE | SAME_TYPE):
    """Its first operand, kept between the other two."""

    value: Value = operand(FLOAT_LIKE)
    min: Value = operand(like="value")
    max: Value = operand(like="value")
    out: Result = result(like="value")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$value `to` ` ` `[` $min `,` $max `]` {FASTMATH_SYNTAX} attr-dict `:` type($out)"


class Sincos(Op, name="math.sincos", traits=PURE | ELEMENTWISE | SAME_SHAPE):
    """The sine and the cosine of one angle."""

    operand: Value = operand(FLOAT_LIKE)
    sin: Result = result(like="operand", hint="sin")
    cos: Result = result(like="operand", hint="cos")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$operand {FASTMATH_SYNTAX} attr-dict `:` type($operand)"


class Classification(Op, traits=PURE | ELEMENTWISE):
    operand: Value = operand(FLOAT_LIKE)
    out: Result = result(BOOL_LIKE, like="operand", via=bools_like, says=BOOLS_OF_OPERANDS)
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = "$operand attr-dict `:` type($operand)"


class IsFinite(Classification, name="math.isfinite"):
    """Neither infinite nor NaN."""


class IsInf(Classification, name="math.isinf"):
    """Infinite, of either sign."""


class IsNaN(Classification, name="math.isnan"):
    """Not a number."""


class IsNormal(Classification, name="math.isnormal"):
    """Finite, and neither zero nor subnormal."""


class IntUnary(Op, traits=PURE | ELEMENTWISE | SAME_TYPE):
    operand: Value = operand(INT_LIKE)
    out: Result = result(like="operand")
    syntax = "$operand attr-dict `:` type($out)"


class AbsI(IntUnary, name="math.absi"):
    """Absolute value; the least integer is its own."""


class CountLeadingZeros(IntUnary, name="math.ctlz"):
    """The zero bits above the highest one."""


class CountTrailingZeros(IntUnary, name="math.cttz"):
    """The zero bits below the lowest one."""


class CtPop(IntUnary, name="math.ctpop"):
    """The number of one bits."""
