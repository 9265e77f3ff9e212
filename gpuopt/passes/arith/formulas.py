"""Writes formulas as arith and math ops. The ops stand in the order in which Python evaluates the calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from gpuopt.dialects import arith, math
from gpuopt.ir import Builder, Decline, Op, ShapedType, Type, UnrankedTensorType, Value, with_element

INFINITY, NAN = float("inf"), float("nan")


def has_constants(type: Type) -> bool:
    """Whether an `arith.constant` can have this shape."""
    return type.is_static if isinstance(type, ShapedType) else not isinstance(type, UnrankedTensorType)


class Formula:
    """Its constants are of `type`, and its float ops have the fast-math `flags`."""

    def __init__(self, b: Builder, type: Type, flags: frozenset[str] | None = None) -> None:
        self.b = b
        self.type = type
        self.flags = flags or frozenset()

    @property
    def strict(self) -> Self:
        """Without flags."""
        return self.__class__(self.b, self.type)

    @property
    def meeting_nans(self) -> Self:
        """For steps that may make a NaN or an infinity of ordinary numbers, and deal with it."""
        return self.__class__(self.b, self.type, self.flags - {"nnan", "ninf"})

    def number(self, value: float, element: Type | None = None) -> Value:
        if not has_constants(self.type):
            raise Decline(f"its expansion needs constants, and '{self.type}' has no static shape")
        return self.b(arith.constant(value, with_element(self.type, element) if element else self.type))

    def cast(self, kind: Callable[[Value, Type], Op], value: Value, element: Type) -> Value:
        return self.b(kind(value, with_element(value.type, element)))

    def __call__(self, kind: Callable[..., Op], *operands: Value) -> Value:
        """Any op that has fast-math flags."""
        return self.b(kind(*operands, fastmath=self.flags))

    def add(self, lhs: Value, rhs: Value) -> Value:
        return self(arith.AddF, lhs, rhs)

    def sub(self, lhs: Value, rhs: Value) -> Value:
        return self(arith.SubF, lhs, rhs)

    def mul(self, lhs: Value, rhs: Value) -> Value:
        return self(arith.MulF, lhs, rhs)

    def div(self, lhs: Value, rhs: Value) -> Value:
        return self(arith.DivF, lhs, rhs)

    def abs(self, value: Value) -> Value:
        return self(math.AbsF, value)

    def copysign(self, magnitude: Value, sign: Value) -> Value:
        return self(math.CopySign, magnitude, sign)

    def compare(self, predicate: str, lhs: Value, rhs: Value) -> Value:
        return self.b(arith.CmpF(predicate, lhs, rhs, fastmath=self.flags))

    def is_nan(self, value: Value) -> Value:
        return self.compare("uno", value, value)

    def select(self, condition: Value, chosen: Value, otherwise: Value) -> Value:
        return self.b(arith.Select(condition, chosen, otherwise))

    def both(self, first: Value, second: Value) -> Value:
        return self.b(arith.AndI(first, second))

    def either(self, first: Value, second: Value) -> Value:
        return self.b(arith.OrI(first, second))
