"""The intrinsics on integers: counts and shifts of bits, and arithmetic that saturates or reports an overflow."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.facts import I1
from gpuopt.dialects.llvm.ops.extremum_intrinsics import CALL_LIKE, IntBinaryIntrinsic
from gpuopt.dialects.llvm.types import INTS, VALUE, StructType, bools_like
from gpuopt.ir import PURE, SAME_OPERAND_TYPES, SAME_TYPE, Op, Result, Value, operand, prop, result


class IntUnaryIntrinsic(Op, traits=PURE | SAME_TYPE):
    """Counts or reverses the bits of an integer, or reverses its bytes."""

    arg: Value = operand(INTS)
    out: Result = result(VALUE, like="arg")
    syntax = CALL_LIKE


class FunnelShift(Op, traits=PURE | SAME_TYPE):
    """Shifts `a` and `b` as one integer of twice the width, and keeps one half."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    c: Value = operand(INTS)
    out: Result = result(VALUE, like="a")
    syntax = CALL_LIKE


class ThreeWayComparison(Op, traits=PURE | SAME_OPERAND_TYPES):
    """-1, 0 or 1, as `a` is less than `b`, equal or greater."""

    a: Value = operand(INTS)
    b: Value = operand(INTS)
    out: Result = result(INTS)
    syntax = CALL_LIKE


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


# fmt: off
class CtPop(IntUnaryIntrinsic, name="llvm.intr.ctpop"): ...
class BitReverse(IntUnaryIntrinsic, name="llvm.intr.bitreverse"): ...
class ByteSwap(IntUnaryIntrinsic, name="llvm.intr.bswap"): ...
class CountLeadingZeros(CountZeros, name="llvm.intr.ctlz"): ...
class CountTrailingZeros(CountZeros, name="llvm.intr.cttz"): ...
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
# fmt: on
