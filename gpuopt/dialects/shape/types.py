"""The shape dialect's types. Unlike an `index` or a tensor of them, each may hold an error in place of a value."""

from __future__ import annotations

from gpuopt.ir import DialectType, TensorType, Type, index
from gpuopt.ir.constraints import Constraint


class ShapeType(DialectType, name="shape.shape"):
    """The sizes of a tensor."""


class SizeType(DialectType, name="shape.size"):
    """One size."""


class ValueShapeType(DialectType, name="shape.value_shape"):
    """A value together with a shape."""


class WitnessType(DialectType, name="shape.witness"):
    """Stands for the fact that a constraint has been checked."""


def can_hold_error(type: Type) -> bool:
    return isinstance(type, (ShapeType, SizeType, ValueShapeType))


EXTENTS = Constraint(
    "1D tensor of index values", lambda type: isinstance(type, TensorType) and type.rank == 1 and type.element is index
)
