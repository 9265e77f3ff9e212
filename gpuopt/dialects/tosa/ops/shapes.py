"""The tosa ops that compute shapes."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.tosa.attributes import INDEX_ELEMENTS
from gpuopt.dialects.tosa.known import are_ranked, numbers, sizes
from gpuopt.dialects.tosa.ops.operators import Operator
from gpuopt.dialects.tosa.types import SCALAR_I32, SHAPE, WITH_AXES, ShapeType
from gpuopt.ir import CONSTANT, Attribute, DenseAttr, Result, TensorType, Value, index, operand, operands, prop, result
from gpuopt.ir.properties import I32


def length_of(shape: Value) -> int:
    assert isinstance(shape.type, ShapeType)
    return shape.type.rank


class ConstShape(Operator, name="tosa.const_shape", traits=CONSTANT):
    """A constant shape."""

    values: DenseAttr = prop(INDEX_ELEMENTS)
    output: Result = result(SHAPE)

    @classmethod
    def of(cls, values: Sequence[int]) -> ConstShape:
        return cls(DenseAttr.of(TensorType((len(values),), index), values), ShapeType(len(values)))

    def constant(self) -> Attribute:
        return self.values

    def verify(self) -> None:
        if self.values.type.rank != 1:
            raise self.error("expect elements in attribute values with rank 1")
        count, rank = self.values.type.size, length_of(self.output)
        if count != rank and (count, rank) != (1, 0):
            theirs = f"the rank ({rank}) for the result shape type"
            raise self.error(f"expect number of elements in attribute values ({count}) to be equal to {theirs}")


class _OfEachSize(Operator):
    def verify(self) -> None:
        if len(set(self.operand_types)) > 1:
            raise self.error("operands don't have matching ranks")
        if self.result.type is not self.operands[0].type:
            raise self.error("result shape has different rank than operands")


class _Unary(_OfEachSize):
    input: Value = operand(SHAPE)
    output: Result = result(SHAPE)


class _Binary(_OfEachSize):
    input1: Value = operand(SHAPE)
    input2: Value = operand(SHAPE)
    output: Result = result(SHAPE)


class AddShape(_Binary, name="tosa.add_shape"):
    """The sums."""


class SubShape(_Binary, name="tosa.sub_shape"):
    """The differences."""


class MulShape(_Binary, name="tosa.mul_shape"):
    """The products."""


class DivCeilShape(_Binary, name="tosa.div_ceil_shape"):
    """The quotients, rounded up."""


class DivFloorShape(_Binary, name="tosa.div_floor_shape"):
    """The quotients, rounded down."""


class ModShape(_Binary, name="tosa.mod_shape"):
    """The remainders."""


class MaxShape(_Binary, name="tosa.max_shape"):
    """The greater of each pair."""


class MinShape(_Binary, name="tosa.min_shape"):
    """The lesser of each pair."""


class Exp2Shape(_Unary, name="tosa.exp2_shape"):
    """The powers of two."""


class Log2CeilShape(_Unary, name="tosa.log2_ceil_shape"):
    """The binary logarithms, rounded up."""


class Log2FloorShape(_Unary, name="tosa.log2_floor_shape"):
    """The binary logarithms, rounded down."""


class ConcatShape(Operator, name="tosa.concat_shape"):
    """The shapes, one after another."""

    input: Sequence[Value] = operands(SHAPE)
    output: Result = result(SHAPE)

    def verify(self) -> None:
        total, ours = sum(map(length_of, self.input)), length_of(self.output)
        if total != ours:
            wanted = f"equal to the sum of the input shape ranks ({total})"
            raise self.error(f"requires output shape rank to be {wanted}, got {ours}")


class SliceShape(Operator, name="tosa.slice_shape"):
    """Some consecutive sizes."""

    input: Value = operand(SHAPE)
    start: Value = operand(SCALAR_I32)
    size: Value = operand(SCALAR_I32)
    output: Result = result(SHAPE)

    def verify(self) -> None:
        [start] = numbers(self.start) or [0]
        [size] = numbers(self.size) or [length_of(self.output)]
        if start < 0:
            raise self.error(f"expected non-negative start index, got {start}")
        if size != length_of(self.output):
            got = f"got {length_of(self.output)} vs {size}"
            raise self.error(f"expected output type size to be equal to size attribute, {got}")
        if start + size > length_of(self.input):
            wanted = f"less than or equal to input shape rank ({length_of(self.input)})"
            raise self.error(f"expected start + size to be {wanted}, got {start + size}")


class Dim(Operator, name="tosa.dim"):
    """One size of a tensor."""

    input1: Value = operand(WITH_AXES)
    axis: int = prop(I32)
    output: Result = result(SHAPE)

    def verify(self) -> None:
        if length_of(self.output) != 1:
            raise self.error(f"expect output shape type to contain one element, got '{self.output.type}'")
        rank = len(sizes(self.input1))
        if are_ranked(self.input1) and not 0 <= self.axis < rank:
            raise self.error(f"expect axis to be in the range [0, {rank}), got {self.axis}")
