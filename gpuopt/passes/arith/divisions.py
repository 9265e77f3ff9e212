"""The integer divisions that round up or down."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.ir import Builder, Value
from gpuopt.passes.arith.formulas import Formula


def expand_division(op: arith.IntBinary, b: Builder) -> Value:
    """A division that rounds up or down, in the arith ops that round towards zero."""
    f, x, y = Formula(b, op.lhs.type), op.lhs, op.rhs
    if isinstance(op, arith.CeilDivUI):
        return _unsigned_ceiling(f, x, y)
    return _signed_ceiling(f, x, y) if isinstance(op, arith.CeilDivSI) else _signed_floor(f, x, y)


def _unsigned_ceiling(f: Formula, x: Value, y: Value) -> Value:
    """`(x - 1) / y + 1`, unless `x` is zero."""
    b, zero = f.b, f.number(0)
    is_zero, one = b(arith.CmpI("eq", x, zero)), f.number(1)
    quotient = b(arith.DivUI(b(arith.SubI(x, one)), y))
    return f.select(is_zero, zero, b(arith.AddI(quotient, one)))


def _signed_ceiling(f: Formula, x: Value, y: Value) -> Value:
    zero, one = f.number(0), f.number(1)
    quotient, is_inexact = _truncated(f.b, x, y)
    was_rounded_down = f.both(is_inexact, _compare_signs(f.b, "eq", x, y, zero))
    return f.select(was_rounded_down, f.b(arith.AddI(quotient, one)), quotient)


def _signed_floor(f: Formula, x: Value, y: Value) -> Value:
    quotient, is_inexact = _truncated(f.b, x, y)
    was_rounded_up = f.both(is_inexact, _compare_signs(f.b, "ne", x, y, f.number(0)))
    return f.select(was_rounded_up, f.b(arith.AddI(quotient, f.number(-1))), quotient)


def _truncated(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """The quotient, and whether it leaves a remainder."""
    quotient = b(arith.DivSI(x, y))
    return quotient, b(arith.CmpI("ne", x, b(arith.MulI(quotient, y))))


def _compare_signs(b: Builder, predicate: str, x: Value, y: Value, zero: Value) -> Value:
    return b(arith.CmpI(predicate, b(arith.CmpI("slt", x, zero)), b(arith.CmpI("slt", y, zero))))
