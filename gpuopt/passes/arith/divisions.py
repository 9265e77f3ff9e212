"""The integer divisions that round up or down."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.ir import Builder, Value
from gpuopt.passes.arith.formulas import Formula


def expand_division(op: arith.IntBinary, b: Builder) -> Value:
    """A division that rounds up or down, in the arith ops that round towards zero."""
    x, y = op.operands
    number = Formula(b, x.type).number

    def compare(predicate: str, lhs: Value, rhs: Value) -> Value:
        return b(arith.CmpI(predicate, lhs, rhs))

    if isinstance(op, arith.CeilDivUI):
        zero = number(0)
        is_zero, one = compare("eq", x, zero), number(1)
        return b(arith.Select(is_zero, zero, b(arith.AddI(b(arith.DivUI(b(arith.SubI(x, one)), y)), one))))
    # mlir-opt makes the constants first when it rounds up, and else each where it is needed.
    up = (number(0), number(1)) if isinstance(op, arith.CeilDivSI) else None
    quotient = b(arith.DivSI(x, y))
    inexact = compare("ne", x, b(arith.MulI(quotient, y)))
    zero = up[0] if up else number(0)
    rounded_wrongly = compare("eq" if up else "ne", compare("slt", x, zero), compare("slt", y, zero))
    needs_step = b(arith.AndI(inexact, rounded_wrongly))
    return b(arith.Select(needs_step, b(arith.AddI(quotient, up[1] if up else number(-1))), quotient))
