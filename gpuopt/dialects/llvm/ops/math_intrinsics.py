"""The intrinsics on floats: C's math functions, and roundings."""

from __future__ import annotations

from gpuopt.dialects.llvm.ops.arithmetic import fastmath
from gpuopt.dialects.llvm.ops.extremum_intrinsics import CALL_LIKE, FloatBinaryIntrinsic
from gpuopt.dialects.llvm.types import FLOAT as SCALAR_FLOAT, FLOATS, VALUE, StructType, bools_like
from gpuopt.ir import PURE, SAME_TYPE, Enum, Op, Result, Value, operand, prop, result
from gpuopt.ir.constraints import SIGNLESS_INTEGER
from gpuopt.ir.properties import I32

_ROUNDING_MODE = Enum(
    {"towardzero": 0, "tonearest": 1, "upward": 2, "downward": 3, "tonearestaway": 4, "dynamic": 7},
    title="roundingmode",
)
EXCEPTION_BEHAVIOR = Enum("ignore maytrap strict", title="fpExceptionBehavior")


class FloatUnaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """C's function of that name, on a float or on each element of a vector."""

    arg: Value = operand(FLOATS)
    out: Result = result(VALUE, like="arg")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = CALL_LIKE


class FloatTernaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """`a * b + c`: `fma` rounds once, and `fmuladd` once or twice."""

    a: Value = operand(FLOATS)
    b: Value = operand(FLOATS)
    c: Value = operand(FLOATS)
    out: Result = result(VALUE, like="a")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = CALL_LIKE


class Scaling(Op, traits=PURE):
    """A float to the power of an integer (`powi`), or times that power of two (`ldexp`)."""

    val: Value = operand(FLOATS)
    power: Value = operand(SIGNLESS_INTEGER)
    out: Result = result(VALUE, like="val", checked=False)
    fastmath_flags: frozenset[str] = fastmath()
    syntax = CALL_LIKE


class Rounding(Op, traits=PURE):
    """Rounds a float to an integer."""

    val: Value = operand(FLOATS)
    out: Result = result(VALUE)
    syntax = CALL_LIKE


class FractionExp(Rounding, name="llvm.intr.frexp"):
    """Splits a float into a struct of its significand and its exponent."""

    fastmath_flags: frozenset[str] = fastmath()


class Llround(Rounding, name="llvm.intr.llround"):
    """To the nearest integer, and away from zero at a half. It takes no vector."""

    val: Value = operand(SCALAR_FLOAT)


class Sincos(Op, name="llvm.intr.sincos", traits=PURE):
    """A struct of the sine and the cosine."""

    val: Value = operand(FLOATS)
    out: Result = result(VALUE, like="val", via=lambda type: StructType((type, type)), checked=False)
    fastmath_flags: frozenset[str] = fastmath()
    syntax = CALL_LIKE

    def verify(self) -> None:
        if getattr(self.out.type, "members", None) != (self.val.type,) * 2:
            wanted = "an homogeneous struct with two elements matching the operand type"
            raise self.error(f"expected result type to be {wanted}, but got '{self.out.type}'")


class ConstrainedRounding(Op, traits=PURE):
    """A conversion that keeps to the given rounding, and handling of exceptions."""

    arg: Value = operand(VALUE)
    roundingmode: str = prop(_ROUNDING_MODE)
    exception_behavior: str = prop(EXCEPTION_BEHAVIOR, "fpExceptionBehavior")
    out: Result = result(VALUE)
    syntax = "$arg $roundingmode $exception_behavior attr-dict `:` type($arg) `to` type($out)"


class IsFPClass(Op, name="llvm.intr.is.fpclass", traits=PURE):
    """Whether a float is of one of the kinds that `bit` lists, such as NaN or subnormal."""

    arg: Value = operand(FLOATS)
    bit: int = prop(I32)
    out: Result = result(VALUE, like="arg", via=bools_like, checked=False)


# fmt: off
class Sin(FloatUnaryIntrinsic, name="llvm.intr.sin"): ...
class Cos(FloatUnaryIntrinsic, name="llvm.intr.cos"): ...
class Tan(FloatUnaryIntrinsic, name="llvm.intr.tan"): ...
class ASin(FloatUnaryIntrinsic, name="llvm.intr.asin"): ...
class ACos(FloatUnaryIntrinsic, name="llvm.intr.acos"): ...
class ATan(FloatUnaryIntrinsic, name="llvm.intr.atan"): ...
class Sinh(FloatUnaryIntrinsic, name="llvm.intr.sinh"): ...
class Cosh(FloatUnaryIntrinsic, name="llvm.intr.cosh"): ...
class Tanh(FloatUnaryIntrinsic, name="llvm.intr.tanh"): ...
class Exp(FloatUnaryIntrinsic, name="llvm.intr.exp"): ...
class Exp2(FloatUnaryIntrinsic, name="llvm.intr.exp2"): ...
class Exp10(FloatUnaryIntrinsic, name="llvm.intr.exp10"): ...
class Log(FloatUnaryIntrinsic, name="llvm.intr.log"): ...
class Log2(FloatUnaryIntrinsic, name="llvm.intr.log2"): ...
class Log10(FloatUnaryIntrinsic, name="llvm.intr.log10"): ...
class Sqrt(FloatUnaryIntrinsic, name="llvm.intr.sqrt"): ...
class FAbs(FloatUnaryIntrinsic, name="llvm.intr.fabs"): ...
class Round(FloatUnaryIntrinsic, name="llvm.intr.round"): ...
class RoundEven(FloatUnaryIntrinsic, name="llvm.intr.roundeven"): ...
class Rint(FloatUnaryIntrinsic, name="llvm.intr.rint"): ...
class Nearbyint(FloatUnaryIntrinsic, name="llvm.intr.nearbyint"): ...
class FCeil(FloatUnaryIntrinsic, name="llvm.intr.ceil"): ...
class FFloor(FloatUnaryIntrinsic, name="llvm.intr.floor"): ...
class FTrunc(FloatUnaryIntrinsic, name="llvm.intr.trunc"): ...

class ATan2(FloatBinaryIntrinsic, name="llvm.intr.atan2"): ...
class CopySign(FloatBinaryIntrinsic, name="llvm.intr.copysign"): ...
class Pow(FloatBinaryIntrinsic, name="llvm.intr.pow"): ...
class FMA(FloatTernaryIntrinsic, name="llvm.intr.fma"): ...
class FMulAdd(FloatTernaryIntrinsic, name="llvm.intr.fmuladd"): ...
class PowI(Scaling, name="llvm.intr.powi"): ...
class LoadExp(Scaling, name="llvm.intr.ldexp"): ...
class ConstrainedFPTrunc(ConstrainedRounding, name="llvm.intr.experimental.constrained.fptrunc"): ...
class Lrint(Rounding, name="llvm.intr.lrint"): ...
class Llrint(Rounding, name="llvm.intr.llrint"): ...
class Lround(Rounding, name="llvm.intr.lround"): ...



# fmt: on
