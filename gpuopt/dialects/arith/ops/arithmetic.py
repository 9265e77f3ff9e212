"""Constants, arithmetic, comparisons and selection."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.arith.attributes import (
    FASTMATH,
    FASTMATH_SYNTAX,
    FLOAT_PREDICATE,
    INT_PREDICATE,
    OVERFLOW,
    OVERFLOW_SYNTAX,
)
from gpuopt.interfaces.memory import SelectLike
from gpuopt.interfaces.speculation import Division, SignedDivision
from gpuopt.ir import (
    COMMUTATIVE,
    CONSTANT,
    ELEMENTWISE,
    IDEMPOTENT,
    PURE,
    SAME_OPERAND_TYPES,
    SAME_TYPE,
    Attribute,
    Builder,
    DenseAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Op,
    OpaqueAttr,
    Parser,
    Printer,
    Result,
    ShapedType,
    StringAttr,
    TensorType,
    Type,
    UnrankedTensorType,
    Value,
    VectorType,
    element_of,
    i1,
    index,
    operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import bools_like, none
from gpuopt.ir.constraints import ANY, BOOL_LIKE, FLOAT_LIKE, INT_LIKE
from gpuopt.ir.properties import FLAG, PropKind

_TYPED = PropKind((IntegerAttr, FloatAttr, ElementsAttr, StringAttr, OpaqueAttr), "TypedAttr instance")
BOOLS_OF_OPERANDS = "result type has i1 element type and same shape as operands"


class Constant(Op, name="arith.constant", traits=PURE | CONSTANT):
    """A number, or a vector or tensor of numbers."""

    value: Attribute = prop(_TYPED)
    out: Result = result(
        like="value", via=lambda value: value.type or none, says="all of {value, result} have same type"
    )
    syntax = "attr-dict $value"

    def name_hints(self) -> Sequence[str | None]:
        value = self.value
        if not isinstance(value, IntegerAttr):
            return ("cst",)
        if value.type.width == 1:
            return ("true" if value.value else "false",)
        return (f"c{value.signed}" if value.type is index else f"c{value.signed}_{value.type}",)

    def verify(self) -> None:
        type, value = self.out.type, self.value
        if isinstance(type, IntegerType) and type.sign:
            raise self.error("integer return type must be signless")
        if not isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)):
            raise self.error("value must be an integer, float, or elements attribute")
        if isinstance(type, VectorType) and type.is_scalable and not getattr(value, "is_splat", False):
            # The spelling is mlir-opt's.
            raise self.error(
                "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
            )


def number_attr(value: float, type: Type) -> Attribute:
    """`value` as an integer or float of `type`, or as a splat of that shape."""
    if isinstance(type, ShapedType):
        return DenseAttr.of(type, [value])
    if isinstance(type, FloatType):
        return FloatAttr.of(value, type)
    assert isinstance(type, (IntegerType, IndexType)), type
    return IntegerAttr(int(value), type)


def constant(value: float, type: Type) -> Constant:
    """A number, or a splat of it."""
    if not isinstance(value, int) and not _suits(value, element_of(type)):
        raise TypeError(f"constant: {value!r} is no 'value' of the 'type' {type!r}")
    return Constant(number_attr(value, type))


def _suits(value: object, element: Type) -> bool:
    """A fraction is never cut off in silence."""
    if not hasattr(value, "__float__"):
        return False
    return not isinstance(element, (IntegerType, IndexType)) or float(value).is_integer()


def index_constant(value: int) -> Constant:
    return Constant(IntegerAttr(value, index), index)


def as_value(b: Builder, number: int | Value, type: Type = index) -> Value:
    """A number becomes a new constant."""
    return number if isinstance(number, Value) else b(Constant(number_attr(number, type), type))


class IntBinary(Op, traits=PURE | ELEMENTWISE | SAME_TYPE):
    lhs: Value = operand(INT_LIKE)
    rhs: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    syntax = "$lhs `,` $rhs attr-dict `:` type($out)"


class WrappingBinary(IntBinary):
    """Wraps around, unless its flags make an overflow poison."""

    overflow_flags: frozenset[str] = prop(OVERFLOW, "overflowFlags", default="none")
    syntax = f"$lhs `,` $rhs {OVERFLOW_SYNTAX} attr-dict `:` type($out)"


class ExactBinary(IntBinary):
    """Drops a remainder, unless `exact` makes one poison."""

    is_exact: bool = prop(FLAG, "isExact")
    syntax = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($out)"


class AddI(WrappingBinary, name="arith.addi", traits=COMMUTATIVE):
    """Integer addition."""


class SubI(WrappingBinary, name="arith.subi"):
    """Integer subtraction."""


class MulI(WrappingBinary, name="arith.muli", traits=COMMUTATIVE):
    """Integer multiplication."""

    def name_hints(self) -> Sequence[str | None]:
        lhs, rhs = self.operands
        for scale, factor in (lhs, rhs), (rhs, lhs):
            if scale.op is not None and scale.op.name == "vector.vscale" and factor.const is not None:
                return (f"c{factor.const}_vscale",)
        return ()


class ShLI(WrappingBinary, name="arith.shli"):
    """Shift to the left."""


class DivUI(ExactBinary, Division, name="arith.divui"):
    """Unsigned division, rounding down."""


class DivSI(ExactBinary, SignedDivision, name="arith.divsi"):
    """Signed division, rounding towards zero."""


class ShRUI(ExactBinary, name="arith.shrui"):
    """Shift to the right, filling with zeros."""


class ShRSI(ExactBinary, name="arith.shrsi"):
    """Shift to the right, filling with the sign."""


class CeilDivUI(IntBinary, Division, name="arith.ceildivui"):
    """Unsigned division, rounding up."""


class CeilDivSI(IntBinary, SignedDivision, name="arith.ceildivsi"):
    """Signed division, rounding up."""


class FloorDivSI(IntBinary, SignedDivision, name="arith.floordivsi"):
    """Signed division, rounding down."""

    moves_if_reached = True


class RemUI(IntBinary, Division, name="arith.remui"):
    """Unsigned remainder."""

    moves_if_reached = True


class RemSI(IntBinary, SignedDivision, name="arith.remsi"):
    """Signed remainder, with the sign of `lhs`."""

    moves_if_reached = True


class AndI(IntBinary, name="arith.andi", traits=COMMUTATIVE | IDEMPOTENT):
    """Bitwise and."""


class OrI(IntBinary, name="arith.ori", traits=COMMUTATIVE | IDEMPOTENT):
    """Bitwise or."""


class XOrI(IntBinary, name="arith.xori", traits=COMMUTATIVE):
    """Bitwise exclusive or."""


class MaxSI(IntBinary, name="arith.maxsi", traits=COMMUTATIVE):
    """Signed maximum."""


class MaxUI(IntBinary, name="arith.maxui", traits=COMMUTATIVE):
    """Unsigned maximum."""


class MinSI(IntBinary, name="arith.minsi", traits=COMMUTATIVE):
    """Signed minimum."""


class MinUI(IntBinary, name="arith.minui", traits=COMMUTATIVE):
    """Unsigned minimum."""


class AddUIExtended(Op, name="arith.addui_extended", traits=PURE | ELEMENTWISE | COMMUTATIVE):
    """Unsigned addition, with its carry."""

    lhs: Value = operand(INT_LIKE)
    rhs: Value = operand(like="lhs")
    sum: Result = result(like="lhs", hint="sum")
    overflow: Result = result(BOOL_LIKE, like="lhs", via=bools_like, checked=False, hint="overflow")
    syntax = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"


class MulExtended(Op, traits=PURE | ELEMENTWISE | COMMUTATIVE):
    lhs: Value = operand(INT_LIKE)
    rhs: Value = operand(like="lhs")
    low: Result = result(like="lhs", hint="low")
    high: Result = result(like="lhs", hint="high")
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class MulSIExtended(MulExtended, name="arith.mulsi_extended"):
    """Both halves of a signed product."""


class MulUIExtended(MulExtended, name="arith.mului_extended"):
    """Both halves of an unsigned product."""


class FloatUnary(Op, traits=PURE | ELEMENTWISE | SAME_TYPE):
    operand: Value = operand(FLOAT_LIKE)
    out: Result = result(like="operand")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$operand {FASTMATH_SYNTAX} attr-dict `:` type($out)"


class FloatBinary(Op, traits=PURE | ELEMENTWISE | SAME_TYPE):
    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($out)"


class NegF(FloatUnary, name="arith.negf"):
    """Flips the sign."""


class AddF(FloatBinary, name="arith.addf", traits=COMMUTATIVE):
    """Float addition."""


class SubF(FloatBinary, name="arith.subf"):
    """Float subtraction."""


class MulF(FloatBinary, name="arith.mulf", traits=COMMUTATIVE):
    """Float multiplication."""


class DivF(FloatBinary, name="arith.divf"):
    """Float division."""


class RemF(FloatBinary, name="arith.remf"):
    """Float remainder, with the sign of `lhs`."""


class MaximumF(FloatBinary, name="arith.maximumf", traits=COMMUTATIVE):
    """The greater, or NaN if either is."""


class MinimumF(FloatBinary, name="arith.minimumf", traits=COMMUTATIVE):
    """The lesser, or NaN if either is."""


class MaxNumF(FloatBinary, name="arith.maxnumf", traits=COMMUTATIVE):
    """The greater, ignoring a NaN."""


class MinNumF(FloatBinary, name="arith.minnumf", traits=COMMUTATIVE):
    """The lesser, ignoring a NaN."""


class CmpI(Op, name="arith.cmpi", traits=PURE | ELEMENTWISE | SAME_OPERAND_TYPES):
    """Compares integers, as signed for an `s` predicate and as unsigned for a `u` one."""

    predicate: str = prop(INT_PREDICATE)
    lhs: Value = operand(INT_LIKE)
    rhs: Value = operand(like="lhs")
    out: Result = result(BOOL_LIKE, like="lhs", via=bools_like, says=BOOLS_OF_OPERANDS)
    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"


class CmpF(Op, name="arith.cmpf", traits=PURE | ELEMENTWISE | SAME_OPERAND_TYPES):
    """Compares floats. If either is NaN, an `o` predicate is false and a `u` predicate true."""

    predicate: str = prop(FLOAT_PREDICATE)
    lhs: Value = operand(FLOAT_LIKE)
    rhs: Value = operand(like="lhs")
    out: Result = result(BOOL_LIKE, like="lhs", via=bools_like, says=BOOLS_OF_OPERANDS)
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$predicate `,` $lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs)"


_SAME_CHOICES = "all of {true_value, false_value, result} have same type"


class Select(SelectLike, name="arith.select", traits=PURE | ELEMENTWISE):
    """One of two values, as a whole or element by element."""

    condition: Value = operand(BOOL_LIKE)
    true_value: Value = operand(ANY)
    false_value: Value = operand(like="true_value", says=_SAME_CHOICES)
    out: Result = result(like="true_value", says=_SAME_CHOICES)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, uses = p.pos, p.operands()
        if len(uses) != 3:
            raise p.error("expected 3 operands", start)
        attrs = p.attr_dict()
        p.expect(":")
        condition: Type = i1
        type = p.type()
        if p.accept(","):
            condition, type = type, p.type()
        return cls.create(p.resolve_all(uses, (condition, type, type), p.op_start), (type,), attrs)

    def print(self, p: Printer) -> None:
        p.write(" " + p.names(self.operands))
        p.attr_dict(self)
        condition, type = self.condition.type, self.out.type
        p.write(f" : {type.text}" if condition is i1 else f" : {condition.text}, {type.text}")

    def verify_types(self) -> None:
        condition, type = self.condition.type, self.out.type
        if condition is not i1 and getattr(condition, "shape", None) != getattr(type, "shape", None):
            raise self.error("failed to verify that condition is signless i1 or has matching shape")

    def verify(self) -> None:
        condition, type = self.condition.type, self.out.type
        if condition is i1:
            return
        if not isinstance(type, (VectorType, TensorType, UnrankedTensorType)):
            raise self.error(f"expected condition to be a signless i1, but got '{condition}'")
        if condition is not bools_like(type):
            expected = f"expected '{bools_like(type)}', but got '{condition}'"
            raise self.error(f"expected condition type to have the same shape as the result type, {expected}")
