"""The types of handles: to ops, to values, and to attributes, which are called parameters."""

from __future__ import annotations

from typing import ClassVar, Literal

from gpuopt.ir import DialectType, IntegerType, Type, parameter
from gpuopt.ir.constraints import Constraint
from gpuopt.ir.declare.parameters import STRING, TYPE

Sort = Literal["ops", "values", "params"]


class Handle(DialectType):
    """The base of these types."""

    sort: ClassVar[Sort]


class AnyOpType(Handle, name="transform.any_op"):
    """Any ops."""

    sort = "ops"


class OperationType(Handle, name="transform.op"):
    """Ops of one name."""

    op_name: str = parameter(STRING)
    sort = "ops"
    syntax = "`<` $op_name `>`"


class AnyValueType(Handle, name="transform.any_value"):
    """Any values."""

    sort = "values"


class AnyParamType(Handle, name="transform.any_param"):
    """Any attributes."""

    sort = "params"


class ParamType(Handle, name="transform.param"):
    """Integers of one type."""

    element: Type = parameter(TYPE)
    sort = "params"
    syntax = "`<` $element `>`"

    def fault(self) -> str | None:
        is_allowed = isinstance(self.element, IntegerType) and self.element.width <= 64
        return None if is_allowed else "only supports integer types with width <=64"


class AffineMapParamType(Handle, name="transform.affine_map"):
    """Affine maps."""

    sort = "params"


class TypeParamType(Handle, name="transform.type"):
    """Types."""

    sort = "params"


def sort_of(type: Type) -> Sort | None:
    """What a handle of this type stands for."""
    if isinstance(type, Handle):
        return type.sort
    return "ops" if str(type) == "!pdl.operation" else None


def _sorts(words: str, *sorts: Sort) -> Constraint:
    return Constraint(words, lambda type: sort_of(type) in sorts)


def ops_named(name: str) -> Constraint:
    return Constraint(f"Transform IR handle to {name} operations", lambda type: type is OperationType(name))


OPS = _sorts("TransformHandleTypeInterface instance", "ops")
VALUES = _sorts("TransformValueHandleTypeInterface instance", "values")
PARAMS = _sorts("TransformParamTypeInterface instance", "params")
OPS_OR_VALUES = _sorts("transform operation or value handle", "ops", "values")
ANY_HANDLE = _sorts("any transform handle or parameter", "ops", "values", "params")
SIZES = _sorts("transform any param type or any handle type", "ops", "params")  # numbers, or the ops that compute them
