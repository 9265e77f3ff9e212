"""What folds share: reading constants, and computing on them element by element."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects.arith import number_attr
from gpuopt.dialects.ub import POISON
from gpuopt.ir import Attribute, DenseAttr, FloatAttr, FloatType, IntegerAttr, Op, ShapedType, Type, Value, type_of
from gpuopt.ir.builtin.types import CONTAINERS

# From scalar attributes to an integer, or to the bits of a float. None if there is no result.
Calculation = Callable[..., int | None]

_ARRAYS_ABOVE = 2048  # elements; fewer do not repay importing NumPy


def uniform(value: Value) -> IntegerAttr | FloatAttr | None:
    """The scalar attribute of a constant number or splat."""
    attr = value.const_attr
    if isinstance(attr, DenseAttr):
        return attr.splat
    return attr if isinstance(attr, (IntegerAttr, FloatAttr)) else None


def is_integer(value: Value, number: int) -> bool:
    """Whether `value` is that integer, or a splat of it. For `i1`, 1 and -1 are the same."""
    if value.const_attr is None:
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
    attrs = [value.const_attr for value in op.operands]
    if POISON in attrs:
        return POISON
    for attr, value in zip(attrs, op.operands, strict=True):
        if attr is None or type_of(attr) is not value.type:  # an LLVM constant's may differ
            return None
    type = op.results[result].type
    if isinstance(type, CONTAINERS):
        dense = [attr for attr in attrs if isinstance(attr, DenseAttr)]
        return _evaluate_elements(calculate, dense, op, result) if len(dense) == len(attrs) else None
    if not all([isinstance(attr, (IntegerAttr, FloatAttr)) for attr in attrs]):
        return None
    found = calculate(*attrs)
    if found is None:
        return None
    return FloatAttr(found, type) if isinstance(type, FloatType) else number_attr(found, type)


def _evaluate_elements(calculate: Calculation, attrs: list[DenseAttr], op: Op, result: int) -> DenseAttr | None:
    type = op.results[result].type
    if not isinstance(type, ShapedType):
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
