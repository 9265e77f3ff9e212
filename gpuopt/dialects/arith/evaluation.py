"""What folds share: reading constants, and computing on them element by element."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from gpuopt.dialects.arith import number_attr
from gpuopt.dialects.ub import POISON
from gpuopt.ir import (
    CONSTANT,
    Attribute,
    DenseAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    ShapedType,
    Type,
    Value,
    type_of,
)
from gpuopt.ir.builtin.types import CONTAINERS

# From scalar attributes to an integer, or to the bits of a float. None if there is no result.
Calculation = Callable[..., int | None]

_RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def uniform(value: Value) -> Any:
    """The scalar attribute of a constant number or splat; else None."""
    op = value.op
    if op is None or not op.traits & CONSTANT:
        return None
    attr = op.constant()
    if isinstance(attr, DenseAttr):
        return attr.splat
    return attr if isinstance(attr, (IntegerAttr, FloatAttr)) else None


def is_integer(value: Value, number: int) -> bool:
    """Whether `value` is that integer, or a splat of it. For `i1`, 1 and -1 are the same."""
    op = value.op
    if op is None or not op.traits & CONSTANT:
        return False
    attr = uniform(value)
    return isinstance(attr, IntegerAttr) and number in (attr.value, attr.signed)


def filled(number: float, type: Type) -> Attribute | None:
    """The number or its splat; None if the shape is not static."""
    if isinstance(type, CONTAINERS) and not (isinstance(type, ShapedType) and type.is_static):
        return None
    return number_attr(number, type)


def evaluate(calculate: Calculation, operands: Sequence[Value], type: Type) -> Attribute | None:
    """The constant of `type` that constant operands give. Poison among them gives poison."""
    attrs: list[Any] = [value.const_attr for value in operands]
    if POISON in attrs:
        return POISON
    # An LLVM constant's attribute need not have the type of its value.
    if None in attrs or any([type_of(attr) is not value.type for attr, value in zip(attrs, operands, strict=True)]):
        return None
    if not isinstance(type, CONTAINERS):
        found = calculate(*attrs) if all([isinstance(attr, (IntegerAttr, FloatAttr)) for attr in attrs]) else None
        if found is None:
            return None
        return FloatAttr(found, type) if isinstance(type, FloatType) else number_attr(found, type)
    if not isinstance(type, ShapedType) or not all([isinstance(attr, DenseAttr) for attr in attrs]):
        return None
    count = 1 if all([attr.is_splat for attr in attrs]) else type.size
    columns = [repeat(attr.scalars()[0], count) if attr.is_splat else attr.scalars() for attr in attrs]
    results: list[Any] = list(map(calculate, *columns))
    return None if None in results else DenseAttr.of_bits(type, results)


def compare_integers(predicate: str, a: IntegerAttr, b: IntegerAttr) -> bool:
    """By a predicate of `arith.cmpi` or `index.cmp`."""
    x, y = (a.unsigned, b.unsigned) if predicate[0] == "u" else (a.signed, b.signed)
    return bool(_RELATIONS[predicate[-2:]](x, y))


def truncated_quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def ceiling_quotient(a: int, b: int) -> int:
    return -(-a // b)


def truncated_remainder(a: int, b: int) -> int:
    return a - truncated_quotient(a, b) * b


def signed_division(divide: Callable[[int, int], int]) -> Calculation:
    """It has no result for a zero divisor, or one that does not fit."""

    def calculate(a: IntegerAttr, b: IntegerAttr) -> int | None:
        found = divide(a.signed, b.signed) if b.value else None
        return None if found == 1 << a.type.width >> 1 else found

    return calculate


def unsigned_division(divide: Callable[[int, int], int]) -> Calculation:
    return lambda a, b: divide(a.unsigned, b.unsigned) if b.value else None
