"""The shape dialect's folds."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import zip_longest
from math import prod

from gpuopt.dialects import shape
from gpuopt.dialects.arith.folds import materialize as arith_constant
from gpuopt.dialects.shape.ops.arithmetic import extents_attr
from gpuopt.dialects.shape.types import EXTENTS
from gpuopt.ir import DYNAMIC, FALSE, TRUE, Attribute, DenseAttr, Folds, IntegerAttr, Op, ShapedType, Type, Value, index

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    if isinstance(value, DenseAttr) and (isinstance(type, shape.ShapeType) or EXTENTS.holds(type)):
        return shape.ConstShape(value, type)
    if isinstance(value, IntegerAttr) and isinstance(type, shape.SizeType):
        return shape.ConstSize(value.value)
    if isinstance(value, IntegerAttr) and isinstance(type, shape.WitnessType):
        return shape.ConstWitness(bool(value.value))
    return arith_constant(value, type)


def extents(value: Value) -> list[int] | None:
    attr = value.const_attr
    return attr.values() if isinstance(attr, DenseAttr) else None


def _all_extents(values: Sequence[Value]) -> list[list[int]] | None:
    known = [each for value in values if (each := extents(value)) is not None]
    return known if len(known) == len(values) else None


def _broadcast(shapes: Sequence[Sequence[int]]) -> list[int] | None:
    """None if they do not fit."""
    columns = [set(column) - {1} for column in zip_longest(*map(reversed, shapes), fillvalue=1)]
    if any(len(column) > 1 for column in columns):
        return None
    return [min(column, default=1) for column in reversed(columns)]


def _same(op: Op, value: Value) -> Value | None:
    return value if value.type is op.result.type else None


_OPERATIONS: dict[type[Op], Callable[[int, int], int]] = {
    shape.Add: operator.add,
    shape.Mul: operator.mul,
    shape.Div: operator.floordiv,
}


@folds.on_constant(shape.SizeArithmetic)
def known_size(op: shape.SizeArithmetic) -> Attribute | Value | None:
    if op.rhs.const == 0 and not isinstance(op, shape.Mul):
        return _same(op, op.lhs) if isinstance(op, shape.Add) else None
    if op.lhs.const is None or op.rhs.const is None:
        return None
    return IntegerAttr(_OPERATIONS[type(op)](op.lhs.const, op.rhs.const), index)


@folds.on(shape.Extreme)
def extreme_of_one(op: shape.Extreme) -> Value | None:
    return _same(op, op.lhs) if op.lhs is op.rhs else None


@folds.on(shape.Broadcast)
def known_broadcast(op: shape.Broadcast) -> Attribute | Value | None:
    if len(op.shapes) == 1:
        return _same(op, op.shapes[0])
    known = _all_extents(op.shapes)
    common = _broadcast(known) if known else None
    return None if common is None else extents_attr(common)


@folds.on(shape.ShapeEq, shape.CstrEq)
def known_equality(op: shape.ShapeEq | shape.CstrEq) -> Attribute | None:
    if not (known := _all_extents(op.shapes)):
        return None
    # A check that fails stays, to report that.
    if known.count(known[0]) == len(known):
        return TRUE
    return FALSE if isinstance(op, shape.ShapeEq) else None


@folds.on(shape.IsBroadcastable)
def nothing_to_fit(op: shape.IsBroadcastable) -> Attribute | None:
    return TRUE if len(op.shapes) < 2 else None


@folds.on(shape.CstrBroadcastable)
def known_to_fit(op: shape.CstrBroadcastable) -> Attribute | None:
    not_scalars = [value for value in op.shapes if extents(value) != []]
    if len(not_scalars) < 2:
        return TRUE
    known = _all_extents(op.shapes)
    return TRUE if known and _broadcast(known) is not None else None


@folds.on_constant(shape.CstrRequire, shape.IndexToSize, shape.SizeToIndex)
def same_constant(op: Op) -> Attribute | None:
    return op.operands[0].const_attr


@folds.on_constant(shape.AssumingAll)
def known_checks(op: shape.AssumingAll) -> Attribute | None:
    outcomes = [value.const for value in op.inputs]
    if None in outcomes:
        return None
    return TRUE if all(outcomes) else FALSE


@folds.on_constant(shape.AnyOf)
def known_choice(op: shape.AnyOf) -> Attribute | None:
    return op.inputs[-1].const_attr


@folds.on(shape.FromExtents)
def known_extents(op: shape.FromExtents) -> Attribute | None:
    known = [value.const for value in op.extents]
    return None if None in known else extents_attr(known)


@folds.on_constant(shape.ToExtentTensor, shape.Concat)
def joined_extents(op: Op) -> Attribute | None:
    known = _all_extents(op.operands)
    return None if known is None else extents_attr([size for each in known for size in each])


@folds.on_constant(shape.Rank, shape.NumElements)
def of_known_shape(op: shape.Rank | shape.NumElements) -> Attribute | None:
    known = extents(op.shape)
    return None if known is None else IntegerAttr(len(known) if isinstance(op, shape.Rank) else prod(known), index)


def _size_at(sizes: Sequence[int], position: int | None) -> Attribute | None:
    if position is None or not 0 <= position < len(sizes) or sizes[position] == DYNAMIC:
        return None
    return IntegerAttr(sizes[position], index)


@folds.on_constant(shape.GetExtent)
def known_extent(op: shape.GetExtent) -> Attribute | None:
    return _size_at(extents(op.shape) or (), op.dim.const)


@folds.on_constant(shape.Dim)
def static_dim(op: shape.Dim) -> Attribute | None:
    return _size_at(op.value.type.shape, op.position.const) if isinstance(op.value.type, ShapedType) else None


@folds.on_constant(shape.SplitAt)
def known_parts(op: shape.SplitAt) -> list[Attribute] | None:
    known, position = extents(op.shape), op.position.const
    if known is None or position is None or abs(position) > len(known):
        return None
    return [extents_attr(known[:position]), extents_attr(known[position:])]
