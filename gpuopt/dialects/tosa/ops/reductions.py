"""The tosa ops that reduce along an axis."""

from __future__ import annotations

from gpuopt.dialects.tosa.attributes import NAN_MODE
from gpuopt.dialects.tosa.known import (
    are_ranked,
    may_equal,
    may_match,
    shape_text,
    sizes,
    verify_result_shape,
    verify_same_element,
)
from gpuopt.dialects.tosa.ops.operators import Operator, WithModes
from gpuopt.dialects.tosa.types import NUMBERS, WITH_AXES
from gpuopt.ir import IntegerType, Op, Result, Value, element_of, operand, prop, result
from gpuopt.ir.properties import I32


class Reduction(Op):
    """The base of the ops that leave the axis with a size of 1."""

    input: Value = operand(WITH_AXES)
    axis: int = prop(I32)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        axis, theirs, ours = self.axis, sizes(self.input), sizes(self.output)
        if axis < 0:
            raise self.error("reduce axis must not be negative")
        for role, shape in ("input", theirs), ("output", ours):
            if shape and axis >= len(shape):
                raise self.error(f"expect {role} tensor rank ({len(shape)}) to be larger than reduce axis ({axis})")
        if theirs and ours and len(theirs) != len(ours):
            raise self.error("expect output tensor rank to be equal to input tensor rank")
        if ours and not may_equal(ours[axis], 1):
            raise self.error(f"expect reduced dimension size to be 1, got {ours[axis]}")
        verify_same_element(self, self.input, self.output)
        if theirs:
            verify_result_shape(self, self.output, (*theirs[:axis], 1, *theirs[axis + 1 :]))


class ReduceAll(Operator, Reduction, name="tosa.reduce_all"):
    """Whether all hold."""


class ReduceAny(Operator, Reduction, name="tosa.reduce_any"):
    """Whether any holds."""


class ReduceSum(Operator, Reduction, name="tosa.reduce_sum"):
    """The sum."""


class ReduceProduct(Operator, Reduction, name="tosa.reduce_product"):
    """The product."""


class ReduceExtreme(WithModes, Reduction):
    nan_mode: str = prop(NAN_MODE, default="PROPAGATE")


class ReduceMax(ReduceExtreme, name="tosa.reduce_max"):
    """The greatest."""


class ReduceMin(ReduceExtreme, name="tosa.reduce_min"):
    """The least."""


class ArgMax(WithModes, name="tosa.argmax"):
    """Where the first of the greatest is. The result lacks the axis."""

    input: Value = operand(WITH_AXES)
    axis: int = prop(I32)
    output: Result = result(NUMBERS)
    nan_mode: str = prop(NAN_MODE, default="PROPAGATE")

    def verify(self) -> None:
        if not isinstance(element_of(self.output.type), IntegerType):
            raise self.error("result tensor is not of integer type")
        if not (shape := sizes(self.input)):
            return
        if not 0 <= self.axis < len(shape):
            raise self.error("specified axis is outside the rank of the tensor")
        wanted, ours = shape[: self.axis] + shape[self.axis + 1 :], sizes(self.output)
        if are_ranked(self.output) and not may_match(wanted, ours):
            raise self.error(f"expected output shape '{shape_text(wanted, ', ')}', got '{shape_text(ours, ', ')}'")
