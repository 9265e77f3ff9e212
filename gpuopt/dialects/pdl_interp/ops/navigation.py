"""The ops that go from one part of the matched IR to another."""

from __future__ import annotations

from gpuopt.dialects.pdl.types import (
    ATTRIBUTE,
    HANDLE,
    OPERATION,
    RANGE,
    TYPE,
    TYPE_OR_TYPES,
    VALUE,
    VALUE_OR_VALUES,
    OperationHandle,
    RangeHandle,
    ValueHandle,
)
from gpuopt.ir import PURE, Op, Result, Type, Value, operand, prop, result
from gpuopt.ir.properties import I32, STRING


def _values_typed_by(type: Type) -> Type:
    return RangeHandle(ValueHandle()) if isinstance(type, RangeHandle) else ValueHandle()


class _GetOne(Op, traits=PURE):
    input_op: Value = operand(OPERATION)
    index: int = prop(I32)
    value: Result = result(VALUE)
    syntax = "$index `of` $input_op attr-dict"


class _GetGroup(Op, traits=PURE):
    input_op: Value = operand(OPERATION)
    value: Result = result(VALUE_OR_VALUES)
    index: int | None = prop(I32, optional=True)
    syntax = "($index^)? `of` $input_op `:` type($value) attr-dict"


class Extract(Op, name="pdl_interp.extract", traits=PURE):
    """One element of a range."""

    range: Value = operand(RANGE, like="out", via=RangeHandle)
    index: int = prop(I32)
    out: Result = result(HANDLE)
    syntax = "$index `of` $range `:` type($out) attr-dict"


class GetAttribute(Op, name="pdl_interp.get_attribute", traits=PURE):
    """An op's attribute of this name."""

    input_op: Value = operand(OPERATION)
    target: str = prop(STRING, "name")
    attribute: Result = result(ATTRIBUTE)
    syntax = "$target `of` $input_op attr-dict"


class GetAttributeType(Op, name="pdl_interp.get_attribute_type", traits=PURE):
    """The type of an attribute."""

    value: Value = operand(ATTRIBUTE)
    out: Result = result(TYPE)
    syntax = "`of` $value attr-dict"


class GetDefiningOp(Op, name="pdl_interp.get_defining_op", traits=PURE):
    """The op that a value is a result of."""

    value: Value = operand(VALUE_OR_VALUES)
    out: Result = result(OPERATION)
    syntax = "`of` $value `:` type($value) attr-dict"


class GetOperand(_GetOne, name="pdl_interp.get_operand"):
    """One operand."""


class GetResult(_GetOne, name="pdl_interp.get_result"):
    """One result."""


class GetOperands(_GetGroup, name="pdl_interp.get_operands"):
    """One group of operands, or all."""


class GetResults(_GetGroup, name="pdl_interp.get_results"):
    """One group of results, or all."""


class GetUsers(Op, name="pdl_interp.get_users", traits=PURE):
    """The ops that use a value."""

    value: Value = operand(VALUE_OR_VALUES)
    out: Result = result(RangeHandle(OperationHandle()))
    syntax = "`of` $value `:` type($value) attr-dict"


class GetValueType(Op, name="pdl_interp.get_value_type", traits=PURE):
    """The type of each value."""

    value: Value = operand(VALUE_OR_VALUES, like="out", via=_values_typed_by)
    out: Result = result(TYPE_OR_TYPES)
    syntax = "`of` $value `:` type($out) attr-dict"
