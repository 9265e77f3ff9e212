"""The complex dialect's folds."""

from __future__ import annotations

from gpuopt.dialects import complex
from gpuopt.dialects.arith import folds as arith_folds
from gpuopt.ir import ArrayAttr, Attribute, FloatAttr, Folds, Op, Type, Value

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    if isinstance(value, ArrayAttr) and complex.is_constant_of(value, type):
        return complex.Constant(value, type)
    return arith_folds.materialize(value, type)


def _is_real_constant(value: Value, number: float) -> bool:
    attr = value.const_attr
    if not isinstance(attr, ArrayAttr):
        return False
    return [part.value for part in attr.items if isinstance(part, FloatAttr)] == [number, 0]


@folds.on(complex.Re, complex.Im)
def known_part(op: complex.Unary) -> Attribute | Value | None:
    position = 0 if isinstance(op, complex.Re) else 1
    if isinstance(parts := op.value.const_attr, ArrayAttr):
        return parts.items[position]
    return op.value.op.operands[position] if isinstance(op.value.op, complex.Create) else None


@folds.on(complex.Create)
def parts_of_one_number(op: complex.Create) -> Value | None:
    match op.real.op, op.imaginary.op:
        case complex.Re(number), complex.Im(other) if number is other:
            return number
    return None


@folds.on(complex.Bitcast)
def cast_to_same_type(op: complex.Bitcast) -> Value | None:
    return op.operand if op.operand.type is op.out.type else None


@folds.on(complex.Add)
def add_what_was_subtracted(op: complex.Add) -> Value | None:
    for difference, other in (op.lhs.op, op.rhs), (op.rhs.op, op.lhs):
        if isinstance(difference, complex.Sub) and difference.rhs is other:
            return difference.lhs
    return None


@folds.on(complex.Sub)
def subtract_what_was_added(op: complex.Sub) -> Value | None:
    total = op.lhs.op
    return total.lhs if isinstance(total, complex.Add) and total.rhs is op.rhs else None


_NEUTRAL: dict[type[Op], float] = {complex.Add: 0, complex.Sub: 0, complex.Mul: 1, complex.Div: 1}


@folds.on_constant(*_NEUTRAL)
def neutral_operand(op: complex.Binary) -> Value | None:
    return op.lhs if _is_real_constant(op.rhs, _NEUTRAL[type(op)]) else None


# `log` does not undo `exp`, which forgets multiples of 2 pi i.
_UNDOES: dict[type[Op], type[Op]] = {complex.Neg: complex.Neg, complex.Conj: complex.Conj, complex.Exp: complex.Log}


@folds.on(*_UNDOES)
def inverse_functions(op: complex.Unary) -> Value | None:
    inner = op.value.op
    return inner.operands[0] if isinstance(inner, _UNDOES[type(op)]) else None
