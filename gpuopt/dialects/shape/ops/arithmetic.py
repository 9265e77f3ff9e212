"""The shape ops that make, take apart and compute with shapes and sizes."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.shape.types import EXTENTS, ShapeType, SizeType, ValueShapeType, can_hold_error
from gpuopt.ir import (
    COMMUTATIVE,
    CONSTANT,
    PURE,
    Attribute,
    DenseAttr,
    Directive,
    IntegerAttr,
    Op,
    Parser,
    Result,
    TensorType,
    Value,
    i1,
    index,
    operand,
    operands,
    prop,
    result,
)
from gpuopt.ir.builtin.types import CONTAINERS
from gpuopt.ir.constraints import INTEGER, container_of, instance_of
from gpuopt.ir.properties import INDEX, STRING

SIZE = (instance_of(SizeType, "size") | index).called("size or index")
SHAPE = (instance_of(ShapeType, "shape") | EXTENTS).called("shape or extent tensor")
_EITHER = instance_of((ShapeType, SizeType), "shape or size")
_SHAPED = instance_of(CONTAINERS, "shaped of any type values")
_VALUE = _SHAPED | ValueShapeType()
_FIXED_RESULT = "operands attr-dict `:` type(operands)"
_WITH_RESULT = f"{_FIXED_RESULT} `->` type($out)"


def extents_attr(extents: Sequence[int]) -> DenseAttr:
    return DenseAttr.of(TensorType((len(extents),), index), extents)


class _Propagating(Op, traits=PURE):
    """If an operand can hold an error, the result must be able to."""

    def verify(self) -> None:
        if any(map(can_hold_error, self.operand_types)) and not can_hold_error(self.result.type):
            kind = "size" if self.result.type is index else "shape"
            wanted = f"the result must be of type `{kind}` to propagate them"
            raise self.error(f"if at least one of the operands can hold error values then {wanted}")


class SizeArithmetic(_Propagating):
    lhs: Value = operand(SIZE)
    rhs: Value = operand(SIZE)
    out: Result = result(SIZE)
    syntax = _WITH_RESULT


class Extreme(Op, traits=PURE | COMMUTATIVE):
    lhs: Value = operand(_EITHER)
    rhs: Value = operand(_EITHER)
    out: Result = result(_EITHER)
    syntax = _WITH_RESULT


def _parse_extents(p: Parser) -> DenseAttr:
    return extents_attr(p.delimited("[", p.integer, "]"))


_EXTENT_LIST = Directive(_parse_extents, lambda p, op, attr: p.write(str(attr.values())))


class ConstShape(Op, name="shape.const_shape", traits=PURE | CONSTANT):
    """A constant shape."""

    shape: DenseAttr = prop(DenseAttr)
    out: Result = result(SHAPE)
    syntax = f"attr-dict {_EXTENT_LIST}($shape) `:` type($out)"

    def constant(self) -> Attribute:
        return self.shape


class ConstSize(Op, name="shape.const_size", traits=PURE | CONSTANT):
    """A constant size."""

    value: int = prop(INDEX)
    out: Result = result(SizeType())
    syntax = "$value attr-dict"

    def constant(self) -> Attribute:
        return IntegerAttr(self.value, index)

    def name_hints(self) -> Sequence[str]:
        return [f"c{self.value}"]


class Add(SizeArithmetic, name="shape.add", traits=COMMUTATIVE):
    """The sum."""


class Mul(SizeArithmetic, name="shape.mul", traits=COMMUTATIVE):
    """The product."""


class Div(SizeArithmetic, name="shape.div"):
    """The quotient, rounded down."""


class Max(Extreme, name="shape.max"):
    """The greater of each pair of sizes."""


class Min(Extreme, name="shape.min"):
    """The lesser of each pair of sizes."""


class Broadcast(_Propagating, name="shape.broadcast", traits=COMMUTATIVE):
    """The shape to which all can be broadcast."""

    shapes: Sequence[Value] = operands(SHAPE)
    out: Result = result(SHAPE)
    error_text: str | None = prop(STRING, "error", optional=True)
    syntax = _WITH_RESULT


class ShapeEq(Op, name="shape.shape_eq", traits=PURE | COMMUTATIVE):
    """Whether all are equal."""

    shapes: Sequence[Value] = operands(SHAPE)
    out: Result = result(i1)
    syntax = _FIXED_RESULT


class IsBroadcastable(Op, name="shape.is_broadcastable", traits=COMMUTATIVE):
    """Whether they can be broadcast to one shape."""

    shapes: Sequence[Value] = operands(SHAPE)
    out: Result = result(i1)
    syntax = _FIXED_RESULT


class FromExtents(Op, name="shape.from_extents", traits=PURE):
    """The shape of these sizes."""

    extents: Sequence[Value] = operands(SIZE)
    out: Result = result(ShapeType())
    syntax = _FIXED_RESULT


class FromExtentTensor(Op, name="shape.from_extent_tensor", traits=PURE):
    """The shape that a tensor holds."""

    input: Value = operand(EXTENTS)
    out: Result = result(ShapeType())
    syntax = _FIXED_RESULT


class ToExtentTensor(Op, name="shape.to_extent_tensor", traits=PURE):
    """The sizes, as a tensor."""

    input: Value = operand(SHAPE)
    out: Result = result(container_of(TensorType, "tensor", index))
    syntax = _WITH_RESULT


class Rank(_Propagating, name="shape.rank"):
    """The number of sizes."""

    shape: Value = operand(SHAPE)
    out: Result = result(SIZE)
    syntax = _WITH_RESULT


class NumElements(_Propagating, name="shape.num_elements"):
    """The product of the sizes."""

    shape: Value = operand(SHAPE)
    out: Result = result(SIZE)
    syntax = _WITH_RESULT


class Dim(Op, name="shape.dim", traits=PURE):
    """One size of a value."""

    value: Value = operand(_SHAPED)
    position: Value = operand(SIZE)
    out: Result = result(SIZE)
    syntax = _WITH_RESULT


class GetExtent(_Propagating, name="shape.get_extent"):
    """One size of a shape."""

    shape: Value = operand(SHAPE)
    dim: Value = operand(SIZE)
    out: Result = result(SIZE)
    syntax = _WITH_RESULT


class IndexToSize(Op, name="shape.index_to_size", traits=PURE):
    """An index as a size."""

    arg: Value = operand(index)
    out: Result = result(SizeType())
    syntax = "$arg attr-dict"


class SizeToIndex(Op, name="shape.size_to_index", traits=PURE):
    """A size as an index."""

    arg: Value = operand(SIZE)
    out: Result = result(index)
    syntax = _FIXED_RESULT


class Meet(Op, name="shape.meet", traits=COMMUTATIVE):
    """What both say of a shape or a size."""

    lhs: Value = operand(SHAPE | SIZE)
    rhs: Value = operand(SHAPE | SIZE)
    out: Result = result(SHAPE | SIZE)
    error_text: str | None = prop(STRING, "error", optional=True)
    syntax = "$lhs `,` $rhs (`,` `error` `=` $error_text^)? attr-dict `:` type($lhs) `,` type($rhs) `->` type($out)"


class ShapeOf(_Propagating, name="shape.shape_of"):
    """The shape of a value."""

    arg: Value = operand(_VALUE)
    out: Result = result(SHAPE)
    syntax = _WITH_RESULT


class ValueOf(Op, name="shape.value_of", traits=PURE):
    """The value of a value and a shape."""

    arg: Value = operand(ValueShapeType())
    out: Result = result(_SHAPED)
    syntax = "$arg attr-dict `:` type($out)"


class ValueAsShape(Op, name="shape.value_as_shape", traits=PURE):
    """The shape whose sizes a value holds."""

    arg: Value = operand(container_of(TensorType, "1D tensor", INTEGER | index) | ValueShapeType())
    out: Result = result(SHAPE)
    syntax = _WITH_RESULT


class WithShape(Op, name="shape.with_shape", traits=PURE):
    """A value, with what is known of its shape."""

    value: Value = operand(_VALUE)
    shape: Value = operand(SHAPE)
    out: Result = result(ValueShapeType())
    syntax = _FIXED_RESULT


class Concat(Op, name="shape.concat", traits=PURE):
    """One shape after another."""

    lhs: Value = operand(SHAPE)
    rhs: Value = operand(SHAPE)
    out: Result = result(SHAPE)
    syntax = _WITH_RESULT


class AnyOf(Op, name="shape.any", traits=PURE | COMMUTATIVE):
    """Any of some shapes that agree."""

    inputs: Sequence[Value] = operands(SHAPE)
    out: Result = result(SHAPE)
    syntax = _WITH_RESULT


class SplitAt(Op, name="shape.split_at", traits=PURE):
    """The sizes before a position, and the rest. A negative one counts from the end."""

    shape: Value = operand(SHAPE)
    position: Value = operand(SIZE)
    head: Result = result(SHAPE)
    tail: Result = result(SHAPE)

    def name_hints(self) -> Sequence[str]:
        return "head", "tail"


class DebugPrint(Op, name="shape.debug_print"):
    """Prints its operand, and gives it back."""

    input: Value = operand(_EITHER)
    out: Result = result(_EITHER)
