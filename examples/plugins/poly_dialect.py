"""A small dialect of polynomials, with a type, two ops, a check and a lowering. `poly_meaning.py` lets it run."""

from collections.abc import Sequence

import gpuopt
from gpuopt.dialects import arith
from gpuopt.ir import PURE, DialectType, Op, Result, Rewriter, Rules, Value, f32, operand, operands, parameter, result
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.declare.parameters import INTEGER


class Polynomial(DialectType, name="poly.of"):
    """`!poly.of<2>` is a polynomial of degree 2."""

    degree: int = parameter(INTEGER)
    syntax = "`<` $degree `>`"


POLYNOMIAL = instance_of(Polynomial, "a polynomial")


class Make(Op, name="poly.make", traits=PURE):
    """From its coefficients, the highest first."""

    coefficients: Sequence[Value] = operands(f32)
    out: Result = result(POLYNOMIAL, hint="poly")
    syntax = "`[` $coefficients `]` attr-dict `:` type($out)"

    def verify(self) -> None:
        if len(self.coefficients) != self.out.type.degree + 1:
            raise self.error(f"needs {self.out.type.degree + 1} coefficients")


class Eval(Op, name="poly.eval", traits=PURE):
    polynomial: Value = operand(POLYNOMIAL)
    x: Value = operand(f32)
    out: Result = result(f32)
    syntax = "$polynomial `at` $x attr-dict `:` type($polynomial)"


rules = Rules()


@rules.on(Eval)
def horner(op: Eval, rw: Rewriter) -> Value | None:
    if not isinstance(op.polynomial.op, Make):
        return None
    total, *others = op.polynomial.op.coefficients
    for coefficient in others:
        total = rw(arith.AddF(rw(arith.MulF(total, op.x)), coefficient))
    return total


@gpuopt.register_pass()
def lower_poly(root: Op) -> None:
    """Evaluate polynomials by Horner's rule."""
    gpuopt.rewrite_greedily(root, rules)
