"""The tosa dialect's folds. Of constants, only splats are computed with."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import copysign, inf, isnan

from gpuopt.dialects import tosa
from gpuopt.dialects.tosa.known import integer_range, is_all, is_static, numbers, sizes, splat
from gpuopt.ir import (
    DYNAMIC,
    Attribute,
    DenseAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    Folds,
    IntegerAttr,
    IntegerType,
    Op,
    TensorType,
    Type,
    Value,
    element_of,
    i1,
)
from gpuopt.semantics.integers import truncated_quotient

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    if isinstance(type, tosa.ShapeType) and isinstance(value, DenseAttr):
        return tosa.ConstShape(value, type)
    return tosa.Const(value, type) if isinstance(value, ElementsAttr) else None


def _filled(op: Op, number: float) -> DenseAttr | None:
    """A result that has this number everywhere."""
    type = op.result.type
    if not isinstance(type, TensorType) or not type.is_static or not isinstance(type.element, (IntegerType, FloatType)):
        return None
    return DenseAttr.of(type, [number])


def _as_result(op: Op, value: Value) -> Value | None:
    return value if value.type is op.result.type else None


def _quotient(dividend: int, divisor: int) -> int | None:
    return truncated_quotient(dividend, divisor) if divisor else None


def _reciprocal(number: float) -> float | None:
    if isinstance(number, int):
        return None
    return 1 / number if number else copysign(inf, number)


_OPERATIONS: dict[type[Op], Callable[..., float | None]] = {
    tosa.Add: operator.add,
    tosa.Sub: operator.sub,
    tosa.IntDiv: _quotient,
    tosa.Equal: operator.eq,
    tosa.Greater: operator.gt,
    tosa.GreaterEqual: operator.ge,
    tosa.Reciprocal: _reciprocal,
}


@folds.on_constant(tosa.Add, tosa.Sub, tosa.IntDiv)
def neutral_operand(op: Op) -> Value | None:
    first, second = op.operands
    if is_all(second, 1 if isinstance(op, tosa.IntDiv) else 0) and _as_result(op, first):
        return first
    return _as_result(op, second) if isinstance(op, tosa.Add) and is_all(first, 0) else None


@folds.on_constant(*_OPERATIONS)
def of_splats(op: Op) -> Attribute | None:
    known = [attr.value for value in op.operands if (attr := splat(value)) is not None]
    number = _OPERATIONS[type(op)](*known) if len(known) == len(op.operands) else None
    if number is None:
        return None
    element = element_of(op.result.type)
    if isinstance(element, IntegerType) and element is not i1:
        low, high = integer_range(element)
        if not low <= number <= high:  # an overflow is an error when the program runs
            return None
    return _filled(op, number)


@folds.on_constant(tosa.IntDiv)
def zero_dividend(op: tosa.IntDiv) -> Attribute | None:
    return _filled(op, 0) if is_all(op.input1, 0) else None


@folds.on_constant(tosa.Mul)
def known_product(op: tosa.Mul) -> Attribute | Value | None:
    is_integer, shift = isinstance(element_of(op.output.type), IntegerType), 0
    if is_integer:
        if (given := splat(op.shift)) is None or not 0 <= given.value < 64:
            return None
        shift = int(given.value)
    for factor, other in (op.input1, op.input2), (op.input2, op.input1):
        if is_integer and is_all(factor, 0) and _as_result(op, other):  # a float may be infinite, or NaN
            return _filled(op, 0)
        if is_all(factor, 1 << shift) and _as_result(op, other):
            return other
    first, second = splat(op.input1), splat(op.input2)
    if first is None or second is None:
        return None
    product = first.value * second.value
    half = (1 << shift) // 2
    return _filled(op, (int(product) + half) >> shift if is_integer else product)


@folds.on(tosa.Equal)
def same_integers(op: tosa.Equal) -> Attribute | None:
    return _filled(op, 1) if op.input1 is op.input2 and isinstance(element_of(op.input1.type), IntegerType) else None


@folds.on(tosa.Abs)
def repeated_abs(op: tosa.Abs) -> Value | None:
    return _as_result(op, op.input1) if isinstance(op.input1.op, tosa.Abs) else None


@folds.on(tosa.Negate)
def repeated_negation(op: tosa.Negate) -> Value | None:
    inner = op.input1.op
    if isinstance(inner, tosa.Negate) and all(is_all(point, 0) for point in (*op.operands[1:], *inner.operands[1:])):
        return _as_result(op, inner.input1)
    return None


@folds.on(tosa.Select)
def known_choice(op: tosa.Select) -> Value | None:
    if op.input2 is op.input3 or is_all(op.input1, 1):
        return _as_result(op, op.input2)
    return _as_result(op, op.input3) if is_all(op.input1, 0) else None


@folds.on(tosa.Cast)
def known_cast(op: tosa.Cast) -> Attribute | Value | None:
    attr, element = splat(op.input), element_of(op.output.type)
    if attr is None or _as_result(op, op.input):
        return _as_result(op, op.input)
    if element is i1:
        return _filled(op, attr.value != 0)
    if isinstance(attr, FloatAttr) and isinstance(element, IntegerType):
        low, high = integer_range(element)
        return _filled(op, 0 if isnan(attr.value) else round(min(max(attr.value, low), high)))
    if isinstance(attr, IntegerAttr) and isinstance(element, FloatType) and abs(attr.value) > 2**53:
        return None  # it would be rounded twice
    return _filled(op, attr.value)


@folds.on(tosa.Reduction)
def reduction_of_one(op: tosa.Reduction) -> Value | None:
    return _as_result(op, op.input) if sizes(op.input)[op.axis : op.axis + 1] == (1,) else None


@folds.on(tosa.ArgMax)
def only_position(op: tosa.ArgMax) -> Attribute | None:
    return _filled(op, 0) if is_static(op.input) and sizes(op.input)[op.axis] == 1 else None


@folds.on(tosa.Concat)
def nested_concats(op: tosa.Concat) -> Op | None:
    inputs: list[Value] = []
    for value in op.input1:
        inner = value.op
        inputs += inner.input1 if isinstance(inner, tosa.Concat) and inner.axis == op.axis else [value]
    if inputs == op.operands:
        return None
    op.set_operands(inputs)
    return op


@folds.on_constant(tosa.Pad, tosa.Tile)
def nothing_added(op: Op) -> Value | None:
    return _as_result(op, op.operands[0]) if is_all(op.operands[1], 1 if isinstance(op, tosa.Tile) else 0) else None


@folds.on(tosa.Reshape)
def known_reshape(op: tosa.Reshape) -> Attribute | Value | Op | None:
    source, type = op.input1, op.output.type
    if not isinstance(type, TensorType) or not isinstance(source.type, TensorType):
        return None
    if source.type is type and type.shape.count(DYNAMIC) < 2:
        return source
    if isinstance(source.op, tosa.Reshape):
        op.set_operand(0, source.op.input1)
        return op
    attr = source.const_attr
    if not isinstance(attr, DenseAttr) or not type.is_static or attr.type.element is not type.element:
        return None
    # A large constant that has other users would be there twice.
    return DenseAttr(type, attr.data) if attr.is_splat or source.use_count == 1 else None


@folds.on(tosa.Reverse)
def nothing_to_reverse(op: tosa.Reverse) -> Attribute | Value | None:
    if (attr := splat(op.input1)) is not None:
        return _filled(op, attr.value)
    return _as_result(op, op.input1) if sizes(op.input1)[op.axis : op.axis + 1] == (1,) else None


@folds.on(tosa.Slice)
def known_slice(op: tosa.Slice) -> Attribute | Value | None:
    if is_static(op.output) and _as_result(op, op.input1):
        return op.input1
    if (attr := splat(op.input1)) is not None:
        return _filled(op, attr.value)
    source, start = op.input1.const_attr, numbers(op.start)
    if not isinstance(source, DenseAttr) or start is None or set(sizes(op.output)) != {1}:
        return None
    position = 0
    for at, size in zip(start, source.type.shape, strict=True):
        if not 0 <= at < size:
            return None
        position = position * size + at
    return _filled(op, source.scalar_at(position).value)


@folds.on(tosa.Transpose)
def nothing_to_transpose(op: tosa.Transpose) -> Attribute | Value | None:
    if (attr := splat(op.input1)) is not None and (filled := _filled(op, attr.value)):
        return filled
    return _as_result(op, op.input1) if list(op.perms) == sorted(op.perms) else None


@folds.on_constant(tosa.Resize)
def same_size(op: tosa.Resize) -> Value | None:
    scale = numbers(op.scale)
    if scale and scale[::2] == scale[1::2] and is_all(op.offset, 0) and is_all(op.border, 0):
        return _as_result(op, op.input)
    return None
