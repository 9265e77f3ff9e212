"""The constant elements with which operands are padded and filled, complex numbers among them."""

from __future__ import annotations

from gpuopt.dialects import arith, complex, ub
from gpuopt.ir import ArrayAttr, Attribute, ComplexType, Decline, FloatType, IndexType, IntegerType, Op, Type


def is_zero(attr: Attribute | None) -> bool:
    parts = getattr(attr, "items", (attr,))
    return all([getattr(part, "value", None) == 0 for part in parts])


def zero_attr(type: Type) -> Attribute:
    """Raises `Decline` if the type is no number."""
    if isinstance(type, ComplexType):
        return ArrayAttr((zero_attr(type.element),) * 2)
    if not isinstance(type, (FloatType, IntegerType, IndexType)) or (isinstance(type, IntegerType) and type.sign):
        raise Decline(f"there is no constant 0 of type '{type}'")
    return arith.number_attr(0, type)


def constant_of(attr: Attribute, type: Type) -> Op:
    """A detached op for a number, a complex number or poison."""
    if attr is ub.POISON:
        return ub.Poison(type)
    return complex.Constant(attr, type) if isinstance(attr, ArrayAttr) else arith.Constant(attr)
