"""The arith dialect's canonical patterns."""

from __future__ import annotations

import math

from gpuopt.dialects import arith
from gpuopt.dialects.arith import AddI, CmpI, MulI, Select, SubI, XOrI, constant
from gpuopt.dialects.arith.evaluation import filled, is_integer
from gpuopt.ir import (
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Replacement,
    Rewriter,
    Rules,
    Value,
    element_of,
    i1,
    to_signed,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.semantics import ieee
from gpuopt.semantics.integers import negated

patterns = Rules()


def _fits_signed(number: int, x: Value) -> bool:
    return number == to_signed(number, element_width(x.type))


class _Sum:
    """A sum or difference with one constant, as `sign * variable + offset`."""

    def __init__(self, op: AddI | SubI, variable: Value, sign: int, number: IntegerAttr, number_sign: int) -> None:
        self.op, self.variable, self.sign = op, variable, sign
        self.subtracts_number = number_sign < 0
        # By how the constant's bits are read.
        self.signed_offset, self.unsigned_offset = number_sign * number.signed, number_sign * number.unsigned


def _as_sum(op: Op | None) -> _Sum | None:
    if not isinstance(op, (AddI, SubI)):
        return None
    lhs, rhs = op.operands
    if isinstance(rhs.const_attr, IntegerAttr):
        return _Sum(op, lhs, 1, rhs.const_attr, 1 if isinstance(op, AddI) else -1)
    if isinstance(op, SubI) and isinstance(lhs.const_attr, IntegerAttr):
        return _Sum(op, rhs, -1, lhs.const_attr, 1)
    return None


@patterns.on(AddI, SubI)
def gather_added_constants(op: arith.WrappingBinary, rw: Rewriter) -> Op | None:
    """Two sums or differences, each with a constant, become one. It keeps the flags that still hold."""
    outer = _as_sum(op)
    inner = _as_sum(outer.variable.op) if outer else None
    if outer is None or inner is None:
        return None
    x = inner.variable
    signed = outer.sign * inner.signed_offset + outer.signed_offset
    unsigned = outer.sign * inner.unsigned_offset + outer.unsigned_offset
    negates_x = outer.sign != inner.sign
    subtracts = outer.subtracts_number and inner.subtracts_number
    if subtracts:  # (x - a) - b is x - (a + b)
        signed, unsigned = -signed, -unsigned
    flags = op.overflow_flags & inner.op.overflow_flags
    if isinstance(inner.op, AddI) and outer.subtracts_number:
        flags = frozenset()
    if not _fits_signed(signed, x):
        flags -= {"nsw"}
    wraps_unsigned = unsigned >= 1 << element_width(x.type) if negates_x else unsigned < 0
    if wraps_unsigned:
        flags -= {"nuw"}
    number = rw(constant(signed, x.type))
    if negates_x:
        return SubI(number, x, overflow_flags=flags)
    return (SubI if subtracts else AddI)(x, number, overflow_flags=flags)


@patterns.on(AddI)
def add_negation(op: AddI, rw: Rewriter) -> Op | None:
    """x + y * -1 -> x - y"""
    for x, product in ((op.lhs, op.rhs.op), (op.rhs, op.lhs.op)):
        if isinstance(product, MulI) and is_integer(product.rhs, -1):
            return SubI(x, product.lhs)
    return None


@patterns.on(SubI)
def subtract_minuend(op: SubI, rw: Rewriter) -> Op | None:
    """(a - b) - a -> 0 - b"""
    inner = op.lhs.op
    if isinstance(inner, SubI) and inner.lhs is op.rhs and (zero := filled(0, op.out.type)):
        return SubI(rw(arith.Constant(zero)), inner.rhs, overflow_flags=op.overflow_flags & inner.overflow_flags)
    return None


@patterns.on(MulI)
def gather_factors(op: MulI, rw: Rewriter) -> Op | None:
    inner = op.lhs.op
    if isinstance(inner, MulI) and op.rhs.const is not None and inner.rhs.const is not None:
        factor = op.rhs.const * inner.rhs.const
        flags = op.overflow_flags & inner.overflow_flags
        if not _fits_signed(factor, op.out):
            flags -= {"nsw"}
        return MulI(inner.lhs, rw(constant(factor, op.out.type)), overflow_flags=flags)
    return None


@patterns.on(arith.AddUIExtended, arith.MulExtended)
def drop_unused_high_part(op: Op, rw: Rewriter) -> Replacement | None:
    if op.results[1].is_used:
        return None
    lhs, rhs = op.operands
    return rw((AddI if isinstance(op, arith.AddUIExtended) else MulI)(lhs, rhs)), lhs


@patterns.on(arith.MulSIExtended)
def multiply_wide_by_one(op: arith.MulSIExtended, rw: Rewriter) -> Replacement | None:
    """The high half is the sign."""
    x, element = op.lhs, element_of(op.lhs.type)
    if not is_integer(op.rhs, 1) or not isinstance(element, IntegerType) or element.width < 2:
        return None
    is_negative = rw(CmpI("slt", x, rw(constant(0, x.type))))
    return x, rw(arith.ExtSI(is_negative, x.type))


@patterns.on(Select)
def select_again(op: Select, rw: Rewriter) -> Op | None:
    condition, yes, no = op.operands
    if isinstance(no.op, Select) and no.op.condition is condition:
        return Select(condition, yes, no.op.false_value)
    if isinstance(yes.op, Select) and yes.op.condition is condition:
        return Select(condition, yes.op.true_value, no)
    return None


@patterns.on(Select)
def select_on_negation(op: Select, rw: Rewriter) -> Op | None:
    test = op.condition.op
    return Select(test.lhs, op.false_value, op.true_value) if isinstance(test, XOrI) and test.rhs.const == 1 else None


@patterns.on(Select)
def select_zero_or_one(op: Select, rw: Rewriter) -> Replacement | None:
    condition, yes, no = op.operands
    type = yes.type
    if not isinstance(type, IntegerType) or (yes.const, no.const) not in ((0, 1), (1, 0)):
        return None
    if no.const:
        condition = rw(XOrI(condition, rw(constant(1, i1))))
    return condition if type is i1 else arith.ExtUI(condition, type)


@patterns.on(XOrI)
def negate_comparison(op: XOrI, rw: Rewriter) -> Op | None:
    test = op.lhs.op
    if isinstance(test, CmpI) and op.rhs.const == 1:
        return CmpI(negated(test.predicate), test.lhs, test.rhs)
    return None


def _extended_alike(op: Op) -> tuple[type[arith.IntExtension], Value, Value] | None:
    """The kind of extension that makes both operands, and what each is made of."""
    lhs, rhs = op.operands[0].op, op.operands[1].op
    if isinstance(lhs, arith.IntExtension) and isinstance(rhs, type(lhs)) and lhs.input.type is rhs.input.type:
        return type(lhs), lhs.input, rhs.input
    return None


@patterns.on(arith.AndI, arith.OrI, XOrI)
def combine_bits_before_extending(op: arith.IntBinary, rw: Rewriter) -> Op | None:
    if found := _extended_alike(op):
        extend, lhs, rhs = found
        return extend(rw(type(op)(lhs, rhs)), op.out.type)
    return None


@patterns.on(CmpI)
def compare_before_extending(op: CmpI, rw: Rewriter) -> Op | None:
    if op.predicate in ("eq", "ne") and (found := _extended_alike(op)):
        _, lhs, rhs = found
        return CmpI(op.predicate, lhs, rhs)
    return None


@patterns.on(arith.IndexConversion)
def cast_index_back(op: arith.IndexConversion, rw: Rewriter) -> Value | None:
    inner = op.input.op
    if isinstance(inner, type(op)) and inner.input.type is op.out.type:
        return inner.input if element_width(inner.out.type) >= element_width(op.out.type) else None
    return None


# An op, and the op before it that it can do without.
_SUBSUMED: dict[type[Op], type[arith.Cast]] = {
    arith.IndexCast: arith.ExtSI,
    arith.IndexCastUI: arith.ExtUI,
    arith.Bitcast: arith.Bitcast,
}


@patterns.on(*_SUBSUMED)
def cast_directly(op: arith.Cast, rw: Rewriter) -> Op | None:
    inner = op.input.op
    return type(op)(inner.input, op.out.type) if isinstance(inner, _SUBSUMED[type(op)]) else None


@patterns.on(arith.ExtSI)
def extend_zero_extension(op: arith.ExtSI, rw: Rewriter) -> Op | None:
    inner = op.input.op
    return arith.ExtUI(inner.input, op.out.type) if isinstance(inner, arith.ExtUI) else None


@patterns.on(arith.TruncI)
def extend_less(op: arith.TruncI, rw: Rewriter) -> Op | None:
    inner = op.input.op
    if isinstance(inner, arith.IntExtension) and element_width(inner.input.type) < element_width(op.out.type):
        return type(inner)(inner.input, op.out.type)
    return None


@patterns.on(arith.TruncI)
def truncate_shifted_sign(op: arith.TruncI, rw: Rewriter) -> Op | None:
    """The bits that are shifted in are the ones cut off, so they may as well be zeros."""
    shift, cut = op.input.op, element_width(op.input.type) - element_width(op.out.type)
    if isinstance(shift, arith.ShRSI) and is_integer(shift.rhs, cut):
        amount = rw(constant(cut, op.input.type))
        shifted = rw(arith.ShRUI(shift.lhs, amount, is_exact=shift.is_exact))
        return arith.TruncI(shifted, op.out.type, op.overflow_flags)
    return None


def _magnitude_bits(cast: arith.IntToFloat) -> int:
    width = element_width(cast.input.type)
    return width - 1 if isinstance(cast, arith.SIToFP) else width


def _holds_every_integer(cast: arith.IntToFloat) -> bool:
    type = element_of(cast.out.type)
    assert isinstance(type, FloatType)
    return _magnitude_bits(cast) <= type.format.precision


@patterns.on(arith.TruncF)
def convert_integer_directly(op: arith.TruncF, rw: Rewriter) -> Op | None:
    """Only if the first conversion is exact: to round twice is not to round once."""
    inner = op.input.op
    if isinstance(inner, arith.IntToFloat) and op.roundingmode is None and _holds_every_integer(inner):
        return type(inner)(inner.input, op.out.type)
    return None


@patterns.on(arith.MulF, arith.DivF)
def cancel_negations(op: arith.FloatBinary, rw: Rewriter) -> Op | None:
    lhs, rhs = op.lhs.op, op.rhs.op
    if isinstance(lhs, arith.NegF) and isinstance(rhs, arith.NegF):
        return type(op)(lhs.operand, rhs.operand, fastmath=op.fastmath)
    return None


def _rounding_matters(x: Value, bits: int, limit: FloatAttr) -> bool:
    """Whether an integer of `bits` besides its sign can be rounded to, or past, the limit."""
    format = limit.type.format
    if element_width(x.type) <= format.precision:
        return False
    if ieee.is_infinite(limit):
        return format.is_infinite(ieee.nearest(1 << bits, limit.type))
    return 1 << format.precision <= abs(ieee.exact(limit)) < 2 << bits


@patterns.on(arith.CmpF)
def compare_as_integers(op: arith.CmpF, rw: Rewriter) -> Op | None:
    """An integer that is converted only to be compared with a constant is compared as it is."""
    cast, limit, relation = op.lhs.op, op.rhs.const_attr, op.predicate[1:]
    if not isinstance(cast, arith.IntToFloat) or not isinstance(limit, FloatAttr) or ieee.is_nan(limit):
        return None
    x, signed = cast.input, isinstance(cast, arith.SIToFP)
    bits = _magnitude_bits(cast)
    low = -(1 << bits) if signed else 0
    high = (1 << bits) - 1
    bound = ieee.magnitude(limit)
    if _rounding_matters(x, bits, limit):
        return None
    if op.predicate in ("ord", "uno", "true", "false"):
        return constant(op.predicate in ("ord", "true"), i1)
    if not low <= bound <= high:
        always_true = ("ne", "lt", "le") if bound > high else ("ne", "gt", "ge")
        return constant(relation in always_true, i1)
    whole = math.trunc(bound)
    if whole != bound:
        if relation in ("eq", "ne"):
            return constant(relation == "ne", i1)
        # Towards zero, the limit has moved down if it was positive, and else up.
        below, above = ("le", "gt") if bound > 0 else ("lt", "ge")
        relation = below if relation in ("lt", "le") else above
    signedness = "s" if signed else "u"
    predicate = relation if relation in ("eq", "ne") else signedness + relation
    return CmpI(predicate, x, rw(constant(whole, x.type)))
