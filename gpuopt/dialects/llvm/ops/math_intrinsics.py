"""The intrinsics that compute: math functions, bit counts, checked arithmetic and reductions."""

from __future__ import annotations

from gpuopt.dialects.llvm.ops.arithmetic import fastmath
from gpuopt.dialects.llvm.types import (
    FLOAT as SCALAR_FLOAT,
    FLOATS,
    INTS,
    MASK,
    VALUE,
    StructType,
    bools_like,
    scalar_of,
    vector_of,
)
from gpuopt.ir import (
    PURE,
    SAME_ELEMENT_TYPE,
    SAME_OPERAND_TYPES,
    SAME_TYPE,
    Enum,
    Op,
    Result,
    Value,
    i32,
    operand,
    prop,
    result,
)
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER
from gpuopt.ir.properties import BOOL, I32

_CALL_LIKE = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
_ROUNDING_MODE = Enum(
    {"towardzero": 0, "tonearest": 1, "upward": 2, "downward": 3, "tonearestaway": 4, "dynamic": 7},
    title="roundingmode",
)
EXCEPTION_BEHAVIOR = Enum("ignore maytrap strict", title="fpExceptionBehavior")
I1 = BOOL.called("1-bit signless integer attribute")


class FloatUnaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """C's function of that name, on a float or on each element of a vector."""

    arg: Value = operand(FLOATS)
    out: Result = result(VALUE, like="arg")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = _CALL_LIKE


class FloatBinaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """A function of two floats, or of two vectors element by element."""

    a: Value = operand(FLOATS)
    b: Value = operand(FLOATS)
    out: Result = result(VALUE, like="a")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = _CALL_LIKE


class FloatTernaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """`a * b + c`: `fma` rounds once, and `fmuladd` once or twice."""

    a: Value = operand(FLOATS)
    b: Value = operand(FLOATS)
    c: Value = operand(FLOATS)
    out: Result = result(VALUE, like="a")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = _CALL_LIKE


class Scaling(Op, traits=PURE):
    """A float to the power of an integer (`powi`), or times that power of two (`ldexp`)."""

    val: Value = operand(FLOATS)
    power: Value = operand(SIGNLESS_INTEGER)
    out: Result = result(VALUE, like="val", checked=False)
    fastmath_flags: frozenset[str] = fastmath()
    syntax = _CALL_LIKE


class Rounding(Op, traits=PURE):
    """To an integer."""

    val: Value = operand(FLOATS)
    out: Result = result(VALUE)
    syntax = _CALL_LIKE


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
    syntax = _CALL_LIKE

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


class IntUnaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """Counts or reverses the bits of an integer, or reverses its bytes."""

    arg: Value = operand(INTS)
    out: Result = result(VALUE, like="arg")
    syntax = _CALL_LIKE


class IntBinaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """The greater or lesser of two integers, or arithmetic that stops at the ends of their range."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    out: Result = result(VALUE, like="a")
    syntax = _CALL_LIKE


class FunnelShift(Op, traits=PURE | SAME_TYPE):
    """Shifts `a` and `b` as one integer of twice the width, and keeps one half."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    c: Value = operand(INTS)
    out: Result = result(VALUE, like="a")
    syntax = _CALL_LIKE


class ThreeWayComparison(Op, traits=PURE | SAME_OPERAND_TYPES):
    """-1, 0 or 1, as `a` is less than `b`, equal or greater."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    out: Result = result(INTS)
    syntax = _CALL_LIKE


class Abs(Op, name="llvm.intr.abs", traits=PURE):
    """The magnitude of an integer."""

    arg: Value = operand(INTS)
    is_int_min_poison: bool = prop(I1)
    out: Result = result(VALUE, like="arg", checked=False)


class CountZeros(Op, traits=PURE | SAME_TYPE):
    """How many zeros an integer has at its high end (`ctlz`) or its low end (`cttz`)."""

    arg: Value = operand(INTS)
    is_zero_poison: bool = prop(I1)
    out: Result = result(VALUE, like="arg")


class WithOverflow(Op, traits=PURE | SAME_OPERAND_TYPES):
    """Yields a struct of the wrapped result and whether it overflowed."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    out: Result = result(VALUE, like="a", via=lambda type: StructType((type, bools_like(type))), checked=False)


class IntReduction(Op, traits=PURE | SAME_ELEMENT_TYPE):
    """Combines the integers of a vector into one."""

    arg: Value = operand(vector_of(SIGNLESS_INTEGER))
    out: Result = result(VALUE, like="arg", via=scalar_of, checked=False)


class FloatReduction(Op, traits=PURE | SAME_ELEMENT_TYPE):
    """The greatest or the least float of a vector."""

    arg: Value = operand(vector_of(FLOAT))
    out: Result = result(VALUE, like="arg", via=scalar_of, checked=False)
    fastmath_flags: frozenset[str] = fastmath()
    syntax = _CALL_LIKE


class OrderedReduction(Op, traits=PURE | SAME_ELEMENT_TYPE):
    """Combines a start value with the floats of a vector, in order unless `reassoc` is set."""

    start_value: Value = operand(FLOAT)
    input: Value = operand(vector_of(FLOAT))
    out: Result = result(VALUE, like="start_value", checked=False)
    fastmath_flags: frozenset[str] = fastmath()


class PredicatedIntReduction(Op, traits=PURE):
    """Of the first `evl` elements, where the mask is set."""

    start_value: Value = operand(SIGNLESS_INTEGER)
    val: Value = operand(vector_of(SIGNLESS_INTEGER))
    mask: Value = operand(MASK)
    evl: Value = operand(i32)
    out: Result = result(VALUE, like="start_value", checked=False)


class PredicatedFloatReduction(PredicatedIntReduction):
    """Combines a start value with those of the first `evl` floats that the mask lets through."""

    start_value: Value = operand(FLOAT)
    val: Value = operand(vector_of(FLOAT))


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
class MaxNum(FloatBinaryIntrinsic, name="llvm.intr.maxnum"): ...
class MinNum(FloatBinaryIntrinsic, name="llvm.intr.minnum"): ...
class Maximum(FloatBinaryIntrinsic, name="llvm.intr.maximum"): ...
class Minimum(FloatBinaryIntrinsic, name="llvm.intr.minimum"): ...
class FMA(FloatTernaryIntrinsic, name="llvm.intr.fma"): ...
class FMulAdd(FloatTernaryIntrinsic, name="llvm.intr.fmuladd"): ...
class PowI(Scaling, name="llvm.intr.powi"): ...
class LoadExp(Scaling, name="llvm.intr.ldexp"): ...
class ConstrainedFPTrunc(ConstrainedRounding, name="llvm.intr.experimental.constrained.fptrunc"): ...
class Lrint(Rounding, name="llvm.intr.lrint"): ...
class Llrint(Rounding, name="llvm.intr.llrint"): ...
class Lround(Rounding, name="llvm.intr.lround"): ...

class CtPop(IntUnaryIntrinsic, name="llvm.intr.ctpop"): ...
class BitReverse(IntUnaryIntrinsic, name="llvm.intr.bitreverse"): ...
class ByteSwap(IntUnaryIntrinsic, name="llvm.intr.bswap"): ...
class CountLeadingZeros(CountZeros, name="llvm.intr.ctlz"): ...
class CountTrailingZeros(CountZeros, name="llvm.intr.cttz"): ...
class SMax(IntBinaryIntrinsic, name="llvm.intr.smax"): ...
class SMin(IntBinaryIntrinsic, name="llvm.intr.smin"): ...
class UMax(IntBinaryIntrinsic, name="llvm.intr.umax"): ...
class UMin(IntBinaryIntrinsic, name="llvm.intr.umin"): ...
class SAddSat(IntBinaryIntrinsic, name="llvm.intr.sadd.sat"): ...
class UAddSat(IntBinaryIntrinsic, name="llvm.intr.uadd.sat"): ...
class SSubSat(IntBinaryIntrinsic, name="llvm.intr.ssub.sat"): ...
class USubSat(IntBinaryIntrinsic, name="llvm.intr.usub.sat"): ...
class SSHLSat(IntBinaryIntrinsic, name="llvm.intr.sshl.sat"): ...
class USHLSat(IntBinaryIntrinsic, name="llvm.intr.ushl.sat"): ...
class Fshl(FunnelShift, name="llvm.intr.fshl"): ...
class Fshr(FunnelShift, name="llvm.intr.fshr"): ...
class SCmp(ThreeWayComparison, name="llvm.intr.scmp"): ...
class UCmp(ThreeWayComparison, name="llvm.intr.ucmp"): ...
class SAddWithOverflow(WithOverflow, name="llvm.intr.sadd.with.overflow"): ...
class UAddWithOverflow(WithOverflow, name="llvm.intr.uadd.with.overflow"): ...
class SSubWithOverflow(WithOverflow, name="llvm.intr.ssub.with.overflow"): ...
class USubWithOverflow(WithOverflow, name="llvm.intr.usub.with.overflow"): ...
class SMulWithOverflow(WithOverflow, name="llvm.intr.smul.with.overflow"): ...
class UMulWithOverflow(WithOverflow, name="llvm.intr.umul.with.overflow"): ...

class VectorReduceAdd(IntReduction, name="llvm.intr.vector.reduce.add"): ...
class VectorReduceMul(IntReduction, name="llvm.intr.vector.reduce.mul"): ...
class VectorReduceAnd(IntReduction, name="llvm.intr.vector.reduce.and"): ...
class VectorReduceOr(IntReduction, name="llvm.intr.vector.reduce.or"): ...
class VectorReduceXor(IntReduction, name="llvm.intr.vector.reduce.xor"): ...
class VectorReduceSMax(IntReduction, name="llvm.intr.vector.reduce.smax"): ...
class VectorReduceSMin(IntReduction, name="llvm.intr.vector.reduce.smin"): ...
class VectorReduceUMax(IntReduction, name="llvm.intr.vector.reduce.umax"): ...
class VectorReduceUMin(IntReduction, name="llvm.intr.vector.reduce.umin"): ...
class VectorReduceFAdd(OrderedReduction, name="llvm.intr.vector.reduce.fadd"): ...
class VectorReduceFMul(OrderedReduction, name="llvm.intr.vector.reduce.fmul"): ...
class VectorReduceFMax(FloatReduction, name="llvm.intr.vector.reduce.fmax"): ...
class VectorReduceFMin(FloatReduction, name="llvm.intr.vector.reduce.fmin"): ...
class VectorReduceFMaximum(FloatReduction, name="llvm.intr.vector.reduce.fmaximum"): ...
class VectorReduceFMinimum(FloatReduction, name="llvm.intr.vector.reduce.fminimum"): ...

class VPReduceAdd(PredicatedIntReduction, name="llvm.intr.vp.reduce.add"): ...
class VPReduceMul(PredicatedIntReduction, name="llvm.intr.vp.reduce.mul"): ...
class VPReduceAnd(PredicatedIntReduction, name="llvm.intr.vp.reduce.and"): ...
class VPReduceOr(PredicatedIntReduction, name="llvm.intr.vp.reduce.or"): ...
class VPReduceXor(PredicatedIntReduction, name="llvm.intr.vp.reduce.xor"): ...
class VPReduceSMax(PredicatedIntReduction, name="llvm.intr.vp.reduce.smax"): ...
class VPReduceSMin(PredicatedIntReduction, name="llvm.intr.vp.reduce.smin"): ...
class VPReduceUMax(PredicatedIntReduction, name="llvm.intr.vp.reduce.umax"): ...
class VPReduceUMin(PredicatedIntReduction, name="llvm.intr.vp.reduce.umin"): ...
class VPReduceFAdd(PredicatedFloatReduction, name="llvm.intr.vp.reduce.fadd"): ...
class VPReduceFMul(PredicatedFloatReduction, name="llvm.intr.vp.reduce.fmul"): ...
class VPReduceFMax(PredicatedFloatReduction, name="llvm.intr.vp.reduce.fmax"): ...
class VPReduceFMin(PredicatedFloatReduction, name="llvm.intr.vp.reduce.fmin"): ...
# fmt: on
