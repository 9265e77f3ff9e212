"""The intrinsics that give the greater or the lesser of two numbers, and the bases of all that take two."""

from __future__ import annotations

from gpuopt.dialects.llvm.ops.arithmetic import fastmath
from gpuopt.dialects.llvm.types import FLOATS, INTS, VALUE
from gpuopt.ir import PURE, SAME_TYPE, Op, Result, Value, operand, result

CALL_LIKE = "`(` operands `)` attr-dict `:` functional-type(operands, results)"


class FloatBinaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """A function of two floats, or of two vectors element by element."""

    a: Value = operand(FLOATS)
    b: Value = operand(FLOATS)
    out: Result = result(VALUE, like="a")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = CALL_LIKE


class IntBinaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """The greater or lesser of two integers, or arithmetic that stops at the ends of their range."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    out: Result = result(VALUE, like="a")
    syntax = CALL_LIKE


# fmt: off
class MaxNum(FloatBinaryIntrinsic, name="llvm.intr.maxnum"): ...
class MinNum(FloatBinaryIntrinsic, name="llvm.intr.minnum"): ...
class Maximum(FloatBinaryIntrinsic, name="llvm.intr.maximum"): ...
class Minimum(FloatBinaryIntrinsic, name="llvm.intr.minimum"): ...
class SMax(IntBinaryIntrinsic, name="llvm.intr.smax"): ...
class SMin(IntBinaryIntrinsic, name="llvm.intr.smin"): ...
class UMax(IntBinaryIntrinsic, name="llvm.intr.umax"): ...
class UMin(IntBinaryIntrinsic, name="llvm.intr.umin"): ...
# fmt: on
