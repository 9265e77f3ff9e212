"""The arith dialect's folds. For each op, its identities come first and constant operands last."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.dialects.arith.evaluation import Calculation, evaluate, filled, is_integer, uniform
from gpuopt.dialects.arith.operations import INTEGER_OPERATIONS
from gpuopt.dialects.ub import POISON, Poison
from gpuopt.ir import (
    Attribute,
    DenseAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    Folds,
    IntegerAttr,
    IntegerType,
    Op,
    Type,
    Value,
    element_of,
    i1,
    type_of,
)
from gpuopt.ir.builtin.elements import Scalar
from gpuopt.ir.builtin.types import element_width
from gpuopt.ir.rules import Folded
from gpuopt.semantics import ieee
from gpuopt.semantics.integers import compare_integers, extremes, is_reflexive, on_attributes, swapped

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    """An `arith.constant` or a `ub.poison`, if one can hold `value`."""
    if value is POISON:
        return Poison(type)
    if type_of(value) is not type or (isinstance(type, IntegerType) and type.sign):
        return None
    return arith.Constant(value) if isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)) else None


def _other_operand(value: Value, kind: type[Op], known: Value) -> Value | None:
    """`x`, if `value` is `kind(x, known)` or `kind(known, x)`."""
    op = value.op
    if not isinstance(op, kind):
        return None
    lhs, rhs = op.operands
    if rhs is known:
        return lhs
    return rhs if lhs is known else None


def _float_type(value: Value) -> FloatType:
    element = element_of(value.type)
    assert isinstance(element, FloatType)
    return element


# Integers.


@folds.on(arith.AddI)
def add_identities(op: arith.AddI) -> Value | None:
    lhs, rhs = op.operands
    if is_integer(rhs, 0):
        return lhs
    for difference, addend in ((lhs.op, rhs), (rhs.op, lhs)):
        if isinstance(difference, arith.SubI) and difference.rhs is addend:
            return difference.lhs
    return None


@folds.on(arith.SubI)
def subtract_identities(op: arith.SubI) -> Folded | None:
    lhs, rhs = op.operands
    if lhs is rhs and (zero := filled(0, lhs.type)):
        return zero
    return lhs if is_integer(rhs, 0) else _other_operand(lhs, arith.AddI, rhs)


@folds.on_constant(arith.MulI)
def multiply_identities(op: arith.MulI) -> Value | None:
    lhs, rhs = op.operands
    if is_integer(rhs, 0):
        return rhs
    return lhs if is_integer(rhs, 1) else None


@folds.on_constant(arith.DivUI, arith.DivSI, arith.CeilDivUI, arith.CeilDivSI, arith.FloorDivSI)
def divide_by_one(op: arith.IntBinary) -> Value | None:
    return op.lhs if is_integer(op.rhs, 1) else None


@folds.on(arith.DivUI, arith.DivSI)
def divide_product_by_factor(op: arith.IntBinary) -> Value | None:
    product = op.lhs.op
    no_wrap = "nuw" if isinstance(op, arith.DivUI) else "nsw"
    if isinstance(product, arith.MulI) and no_wrap in product.overflow_flags:
        return _other_operand(op.lhs, arith.MulI, op.rhs)
    return None


@folds.on_constant(arith.RemUI, arith.RemSI)
def remainder_of_one(op: arith.IntBinary) -> Attribute | None:
    return filled(0, op.out.type) if is_integer(op.rhs, 1) else None


@folds.on_constant(arith.ShLI, arith.ShRUI, arith.ShRSI, arith.OrI, arith.XOrI)
def zero_changes_nothing(op: arith.IntBinary) -> Value | None:
    return op.lhs if is_integer(op.rhs, 0) else None


def _complement_mask(op: arith.IntBinary) -> Value | None:
    """The all-ones constant, if one operand is the other xor that."""
    for plain, inverted in ((op.lhs, op.rhs.op), (op.rhs, op.lhs.op)):
        if isinstance(inverted, arith.XOrI) and inverted.lhs is plain and is_integer(inverted.rhs, -1):
            return inverted.rhs
    return None


@folds.on(arith.AndI)
def and_identities(op: arith.AndI) -> Folded | None:
    lhs, rhs = op.operands
    if is_integer(rhs, 0):
        return rhs
    if is_integer(rhs, -1):
        return lhs
    if _complement_mask(op):
        return filled(0, lhs.type)
    if _other_operand(lhs, arith.AndI, rhs):
        return lhs
    return rhs if _other_operand(rhs, arith.AndI, lhs) else None


@folds.on(arith.OrI)
def or_identities(op: arith.OrI) -> Folded | None:
    return op.rhs.const_attr if is_integer(op.rhs, -1) else _complement_mask(op)


@folds.on(arith.XOrI)
def xor_identities(op: arith.XOrI) -> Folded | None:
    lhs, rhs = op.operands
    if lhs is rhs:
        return filled(0, lhs.type)
    return _other_operand(lhs, arith.XOrI, rhs) or _other_operand(rhs, arith.XOrI, lhs)


@folds.on(arith.MaxSI, arith.MaxUI, arith.MinSI, arith.MinUI)
def extreme_identities(op: arith.IntBinary) -> Value | None:
    lhs, rhs = op.operands
    if lhs is rhs:
        return rhs
    least, greatest = extremes(element_width(lhs.type), is_signed=isinstance(op, (arith.MaxSI, arith.MinSI)))
    loses, wins = (least, greatest) if isinstance(op, (arith.MaxSI, arith.MaxUI)) else (greatest, least)
    if is_integer(rhs, wins):
        return rhs
    return lhs if is_integer(rhs, loses) else None


def _both(first: Folded | None, second: Folded | None) -> Sequence[Folded] | None:
    return None if first is None or second is None else (first, second)


@folds.on(arith.AddUIExtended)
def add_with_carry(op: arith.AddUIExtended) -> Sequence[Folded] | None:
    if is_integer(op.rhs, 0):
        return _both(op.lhs, filled(0, op.overflow.type))
    total = evaluate(lambda a, b: a.value + b.value, op)
    carry = evaluate(lambda a, b: (a.unsigned + b.unsigned) >> a.type.width, op, result=1)
    return _both(total, carry)


@folds.on(arith.MulExtended)
def multiply_wide(op: arith.MulExtended) -> Sequence[Folded] | None:
    is_signed = isinstance(op, arith.MulSIExtended)
    if is_integer(op.rhs, 0):
        return _both(op.rhs.const_attr, op.rhs.const_attr)
    if not is_signed and is_integer(op.rhs, 1):
        return _both(op.lhs, filled(0, op.high.type))
    read = operator.attrgetter("signed" if is_signed else "unsigned")
    low = evaluate(lambda a, b: a.value * b.value, op)
    high = evaluate(lambda a, b: (read(a) * read(b)) >> a.type.width, op, result=1)
    return _both(low, high)


@folds.on(arith.CmpI)
def compare_integer_operands(op: arith.CmpI) -> Folded | Op | None:
    (lhs, rhs), predicate = op.operands, op.predicate
    if lhs is rhs:
        return filled(is_reflexive(predicate), op.out.type)
    if predicate == "ne" and is_integer(rhs, 0):
        flag = lhs.op.input if isinstance(lhs.op, arith.IntExtension) else lhs
        if element_of(flag.type) is i1:
            return flag
    if predicate == "eq" and element_of(lhs.type) is i1 and is_integer(rhs, 1):
        return lhs
    if lhs.const_attr is None:
        return None
    if rhs.const_attr is None:
        op.predicate = swapped(predicate)
        op.set_operands([rhs, lhs])
        return op
    if POISON in (lhs.const_attr, rhs.const_attr):
        return None
    return evaluate(lambda a, b: compare_integers(predicate, a, b), op)


@folds.on(arith.Select)
def select_identities(op: arith.Select) -> Folded | None:
    condition, yes, no = op.operands
    if yes is no or is_integer(condition, 1):
        return yes
    if is_integer(condition, 0) or yes.const_attr is POISON:
        return no
    if no.const_attr is POISON:
        return yes
    if yes.type is i1 and is_integer(yes, 1) and is_integer(no, 0):
        return condition
    test = condition.op
    if isinstance(test, arith.CmpI) and test.predicate in ("eq", "ne") and test.operands in ([yes, no], [no, yes]):
        return yes if test.predicate == "ne" else no
    if not isinstance(condition.const_attr, DenseAttr) or not isinstance(element_of(yes.type), Scalar):
        return None
    return evaluate(lambda holds, a, b: _bits(a if holds.value else b), op)


def _bits(x: IntegerAttr | FloatAttr) -> int:
    return x.bits if isinstance(x, FloatAttr) else x.unsigned


# Floats.


def _is_float(value: Value, number: float) -> bool:
    """Whether `value` is exactly that number, with its sign, or a splat of it."""
    attr = uniform(value)
    if not isinstance(attr, FloatAttr) or attr.value != number:
        return False
    return ieee.convert_exactly(FloatAttr.of(number), attr.type) == attr.bits


_NEUTRAL: dict[type[Op], float] = {
    arith.AddF: -0.0,
    arith.SubF: 0.0,
    arith.MulF: 1.0,
    arith.DivF: 1.0,
    arith.MaximumF: -math.inf,
    arith.MinimumF: math.inf,
}


@folds.on(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
def extreme_of_twins(op: arith.FloatBinary) -> Value | None:
    return op.rhs if op.lhs is op.rhs else None


@folds.on_constant(*_NEUTRAL)
def neutral_changes_nothing(op: arith.FloatBinary) -> Value | None:
    return op.lhs if _is_float(op.rhs, _NEUTRAL[type(op)]) else None


@folds.on_constant(arith.MaxNumF, arith.MinNumF)
def nan_changes_nothing(op: arith.FloatBinary) -> Value | None:
    attr = uniform(op.rhs)
    return op.lhs if isinstance(attr, FloatAttr) and ieee.is_nan(attr) else None


@folds.on_constant(arith.MulF)
def multiply_by_zero(op: arith.MulF) -> Value | None:
    attr = uniform(op.rhs)
    is_zero = isinstance(attr, FloatAttr) and ieee.is_zero(attr)
    return op.rhs if is_zero and op.fastmath >= {"nnan", "nsz"} else None


@folds.on(arith.NegF)
def negate_twice(op: arith.NegF) -> Value | None:
    inner = op.operand.op
    return inner.operand if isinstance(inner, arith.NegF) else None


@folds.on_constant(arith.CmpF)
def compare_float_operands(op: arith.CmpF) -> Attribute | None:
    """One NaN decides the comparison, whatever the other operand is."""
    known = [attr for attr in (op.lhs.const_attr, op.rhs.const_attr) if isinstance(attr, FloatAttr)]
    if len(known) == 2 or (known and ieee.is_nan(known[0])):
        return IntegerAttr(ieee.compare(op.predicate, known[0], known[-1]), i1)
    return None


# Casts.


def _skip_inner_cast(op: arith.Cast) -> Op:
    inner = op.input.op
    assert inner
    op.set_operand(0, inner.operands[0])
    return op


@folds.on(arith.IntExtension, arith.TruncI)
def cast_twice(op: arith.Cast) -> Op | None:
    return _skip_inner_cast(op) if type(op.input.op) is type(op) else None


@folds.on(arith.TruncI, arith.TruncF)
def truncate_extension(op: arith.Cast) -> Value | Op | None:
    inner = op.input.op
    if not isinstance(inner, (arith.IntExtension, arith.ExtF)):
        return None
    if isinstance(inner, arith.ExtF) and not ieee.is_subset(_float_type(inner.input), _float_type(inner.out)):
        return None
    if element_width(inner.input.type) > element_width(op.out.type):
        return _skip_inner_cast(op)
    return inner.input if inner.input.type is op.out.type else None


@folds.on(arith.ExtF)
def extend_contracted_truncation(op: arith.ExtF) -> Value | None:
    inner = op.input.op
    if isinstance(inner, arith.TruncF) and inner.input.type is op.out.type:
        return inner.input if all("contract" in (flags or ()) for flags in (op.fastmath, inner.fastmath)) else None
    return None


def _to_integer(x: FloatAttr, width: int, is_signed: bool) -> int | None:
    """None if it does not fit."""
    if not ieee.is_finite(x):
        return None
    whole = math.trunc(ieee.exact(x))
    least, _ = extremes(width, is_signed)
    return whole if least <= whole < least + (1 << width) else None


# From a scalar and the type that it is cast to.
_CASTS: dict[type[Op], Calculation] = {
    arith.ExtUI: lambda x, to: x.unsigned,
    arith.ExtSI: lambda x, to: x.signed,
    arith.TruncI: lambda x, to: x.value,
    arith.IndexCast: lambda x, to: x.signed,
    arith.IndexCastUI: lambda x, to: x.unsigned,
    arith.Bitcast: lambda x, to: _bits(x),
    arith.ExtF: ieee.convert_exactly,
    arith.TruncF: ieee.convert_exactly,
    arith.UIToFP: lambda x, to: ieee.nearest(x.unsigned, to),
    arith.SIToFP: lambda x, to: ieee.nearest(x.signed, to),
    arith.FPToUI: lambda x, to: _to_integer(x, to.width, is_signed=False),
    arith.FPToSI: lambda x, to: _to_integer(x, to.width, is_signed=True),
}


@folds.on_constant(*_CASTS)
def cast_constant(op: arith.Cast) -> Attribute | None:
    calculate, type = _CASTS[op.__class__], op.out.type
    found = evaluate(lambda x: calculate(x, element_of(type)), op)
    # mlir-opt leaves a bitcast of a poison vector as it is.
    return None if found is POISON and isinstance(op, arith.Bitcast) and type is not element_of(type) else found


def _ceiling_division(a: IntegerAttr, b: IntegerAttr) -> int | None:
    # mlir-opt negates what is negative, and leaves the op alone if that overflows.
    least, _ = extremes(a.type.width, is_signed=True)
    return None if a.value and least in (a.signed, b.signed) else on_attributes("sceildiv")(a, b)


_CALCULATIONS: dict[type[Op], Calculation] = {
    **{kind: on_attributes(name) for kind, name in INTEGER_OPERATIONS.items()},
    arith.CeilDivSI: _ceiling_division,
    arith.NegF: ieee.negate,
    arith.AddF: ieee.add,
    arith.SubF: ieee.subtract,
    arith.MulF: ieee.multiply,
    arith.DivF: ieee.divide,
    arith.RemF: ieee.remainder,
    arith.MaximumF: ieee.maximum,
    arith.MinimumF: ieee.minimum,
    arith.MaxNumF: ieee.max_number,
    arith.MinNumF: ieee.min_number,
}


@folds.on_constant(*_CALCULATIONS)
def calculate_constants(op: Op) -> Attribute | None:
    if op.operands[0].const_attr is None and op.operands[-1].const_attr is not POISON:
        return None  # by far the commonest case
    found = evaluate(_CALCULATIONS[op.__class__], op)
    # mlir-opt leaves a shift of poison as it is.
    return None if found is POISON and isinstance(op, (arith.ShLI, arith.ShRUI, arith.ShRSI)) else found


@folds.on(arith.Bitcast)
def cast_to_same_type(op: arith.Bitcast) -> Value | None:
    return op.input if op.input.type is op.out.type else None
