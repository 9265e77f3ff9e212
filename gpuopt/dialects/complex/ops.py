"""The complex dialect's ops."""

from __future__ import annotations

from gpuopt.dialects.arith import FASTMATH, FASTMATH_SYNTAX
from gpuopt.ir import PURE, ComplexType, FloatType, Op, Result, Value, operand, prop, result
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER, Constraint

_COMPLEX = Constraint(
    "complex type with floating-point elements",
    lambda type: isinstance(type, ComplexType) and isinstance(type.element, FloatType),
)


class _Unary(Op, traits=PURE):
    value: Value = operand(_COMPLEX)
    out: Result = result(like="value")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$value {FASTMATH_SYNTAX} attr-dict `:` type($value)"


class Abs(_Unary, name="complex.abs"):
    out: Result = result(FLOAT, like="value", via=lambda type: type.element)


class Cos(_Unary, name="complex.cos"): ...


class Exp(_Unary, name="complex.exp"): ...


class Log(_Unary, name="complex.log"): ...


class Sin(_Unary, name="complex.sin"): ...


class Sqrt(_Unary, name="complex.sqrt"): ...


class Tan(_Unary, name="complex.tan"): ...


class Tanh(_Unary, name="complex.tanh"): ...


class _Binary(Op, traits=PURE):
    lhs: Value = operand(_COMPLEX)
    rhs: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs)"


class Div(_Binary, name="complex.div"): ...


class Pow(_Binary, name="complex.pow"): ...


class Powi(_Binary, name="complex.powi"):
    rhs: Value = operand(SIGNLESS_INTEGER)
    fastmath: frozenset[str] = prop(FASTMATH, optional=True, default="none")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)"
