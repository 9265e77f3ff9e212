"""What folds share: reading constants, and computing on them element by element."""

from __future__ import annotations

from collections.abc import Callable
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
    Op,
    ShapedType,
    Type,
    Value,
    type_of,
)
from gpuopt.ir.builtin.types import CONTAINERS

# From scalar attributes to an integer, or to the bits of a float. None if there is no result.
Calculation = Callable[..., int | None]

_ARRAYS_ABOVE = 2048  # elements; fewer do not repay importing NumPy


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


def evaluate(calculate: Calculation, op: Op, result: int = 0) -> Attribute | None:
    """The constant that constant operands give a result of `op`. Poison among them gives poison."""
    operands, type = op.operands, op.results[result].type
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
    if count > _ARRAYS_ABOVE:
        from gpuopt.dialects.arith import arrays

        if form := arrays.form_of(op, result):
            return arrays.evaluate(form, calculate, attrs, type)
    results = []
    for position in range(count):
        found = calculate(*[attr.scalar_at(position) for attr in attrs])
        if found is None:
            return None
        results.append(found)
    return DenseAttr.of_bits(type, results)
