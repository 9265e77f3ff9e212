"""The tosa ops that work element by element. A size of 1 is repeated to match the other operands'."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

from gpuopt.dialects.tosa.attributes import NAN_MODE
from gpuopt.dialects.tosa.known import (
    are_ranked,
    is_all,
    may_equal,
    may_match,
    shape_text,
    sizes,
    splat,
    verify_result_shape,
    verify_same_element,
    verify_zero_point,
)
from gpuopt.dialects.tosa.ops.operators import Operator, WithModes
from gpuopt.dialects.tosa.types import (
    BOOLS,
    FLOATS,
    NUMBERS,
    RANK_1,
    SCALAR_I8,
    WIDE_INTEGERS,
    ZERO_POINT,
    is_quantized,
)
from gpuopt.ir import (
    COMMUTATIVE,
    DYNAMIC,
    SAME_ELEMENT_TYPE,
    SAME_SHAPE,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Op,
    Result,
    Value,
    element_of,
    operand,
    prop,
    result,
)
from gpuopt.ir.properties import BOOL, PropKind

_NUMBER = PropKind((IntegerAttr, FloatAttr), "arbitrary integer attribute or arbitrary float attribute")


def _common_size(lengths: Sequence[int]) -> int:
    return max((size for size in lengths if size > 1), default=DYNAMIC if DYNAMIC in lengths else 1)


class Elementwise(Op):
    """The base of these ops."""

    @property
    def tensors(self) -> Sequence[Value]:
        """The operands that have an element for each of the result's."""
        return self.operands

    def verify(self) -> None:
        shapes = [sizes(value) for value in self.tensors if are_ranked(value)]
        if len(set(map(len, shapes))) > 1:
            raise self.error("operands don't have matching ranks")
        columns = list(zip(*shapes, strict=True))
        if not all(may_equal(*[size for size in column if size != 1]) for column in columns):
            raise self.error("operands don't have broadcast-compatible shapes")
        if not shapes or not are_ranked(self.result):
            return
        ours, common = sizes(self.result), list(map(_common_size, columns))
        if len(ours) != len(common):
            raise self.error("result type has different rank than operands")
        if len(shapes) == len(self.tensors) and not may_match(ours, common):
            theirs = f"broadcasted operands's shapes '{shape_text(common)}'"
            raise self.error(f"result type '{shape_text(ours)}' not broadcast compatible with {theirs}")


class Unary(Operator, Elementwise, traits=SAME_SHAPE | SAME_ELEMENT_TYPE):
    input1: Value = operand(NUMBERS)
    output: Result = result(NUMBERS)


class _OfFloats(Operator, Elementwise, traits=SAME_SHAPE | SAME_ELEMENT_TYPE):
    input1: Value = operand(FLOATS)
    output: Result = result(FLOATS)


class Binary(Operator, Elementwise, traits=SAME_ELEMENT_TYPE):
    input1: Value = operand(NUMBERS)
    input2: Value = operand(NUMBERS)
    output: Result = result(NUMBERS)


class _Logical(Operator, Elementwise, traits=COMMUTATIVE):
    input1: Value = operand(BOOLS)
    input2: Value = operand(BOOLS)
    output: Result = result(BOOLS)


class Comparison(Operator, Elementwise):
    input1: Value = operand(NUMBERS)
    input2: Value = operand(NUMBERS)
    output: Result = result(BOOLS)

    def verify(self) -> None:
        if element_of(self.input1.type) is not element_of(self.input2.type):
            raise self.error("requires the same element type for all operands")
        super().verify()


class Extreme(WithModes, Elementwise, traits=COMMUTATIVE | SAME_ELEMENT_TYPE):
    input1: Value = operand(NUMBERS)
    input2: Value = operand(NUMBERS)
    output: Result = result(NUMBERS)
    nan_mode: str = prop(NAN_MODE, default="PROPAGATE")


class Abs(Unary, name="tosa.abs"):
    """The magnitude."""


class BitwiseNot(Unary, name="tosa.bitwise_not"):
    """Flips every bit."""


class Ceil(Unary, name="tosa.ceil"):
    """Rounds up."""


class Clz(Unary, name="tosa.clz"):
    """The number of leading zero bits."""


class Erf(Unary, name="tosa.erf"):
    """The error function."""


class Exp(Unary, name="tosa.exp"):
    """The natural exponential."""


class Floor(Unary, name="tosa.floor"):
    """Rounds down."""


class Log(Unary, name="tosa.log"):
    """The natural logarithm."""


class Reciprocal(Unary, name="tosa.reciprocal"):
    """`1 / x`."""


class Rsqrt(Unary, name="tosa.rsqrt"):
    """`1 / sqrt(x)`."""


class Sigmoid(Unary, name="tosa.sigmoid"):
    """`1 / (1 + exp(-x))`."""


class Tanh(Unary, name="tosa.tanh"):
    """The hyperbolic tangent."""


class Cos(_OfFloats, name="tosa.cos"):
    """The cosine."""


class Sin(_OfFloats, name="tosa.sin"):
    """The sine."""


class Add(Binary, name="tosa.add", traits=COMMUTATIVE):
    """The sum."""


class Sub(Binary, name="tosa.sub"):
    """The difference."""


class Pow(Binary, name="tosa.pow"):
    """The first to the power of the second."""


class BitwiseAnd(Binary, name="tosa.bitwise_and", traits=COMMUTATIVE):
    """The bits that both have."""


class BitwiseOr(Binary, name="tosa.bitwise_or", traits=COMMUTATIVE):
    """The bits that either has."""


class BitwiseXor(Binary, name="tosa.bitwise_xor", traits=COMMUTATIVE):
    """The bits that just one has."""


class LogicalLeftShift(Binary, name="tosa.logical_left_shift"):
    """Shifts zeros in at the bottom."""


class LogicalRightShift(Binary, name="tosa.logical_right_shift"):
    """Shifts zeros in at the top."""


class LogicalAnd(_Logical, name="tosa.logical_and"):
    """Whether both hold."""


class LogicalOr(_Logical, name="tosa.logical_or"):
    """Whether either holds."""


class LogicalXor(_Logical, name="tosa.logical_xor"):
    """Whether just one holds."""


class Equal(Comparison, name="tosa.equal", traits=COMMUTATIVE):
    """`==`."""


class Greater(Comparison, name="tosa.greater"):
    """`>`."""


class GreaterEqual(Comparison, name="tosa.greater_equal"):
    """`>=`."""


class Maximum(Extreme, name="tosa.maximum"):
    """The greater."""


class Minimum(Extreme, name="tosa.minimum"):
    """The lesser."""


class ArithmeticRightShift(Binary, name="tosa.arithmetic_right_shift"):
    """Shifts the sign in at the top. To `round` is to add the last bit that was shifted out."""

    round: bool = prop(BOOL)


class LogicalNot(Operator, Elementwise, name="tosa.logical_not", traits=SAME_SHAPE):
    """The opposite."""

    input1: Value = operand(BOOLS)
    output: Result = result(BOOLS)


class IntDiv(Operator, Elementwise, name="tosa.intdiv", traits=SAME_ELEMENT_TYPE):
    """The quotient, rounded towards zero."""

    input1: Value = operand(WIDE_INTEGERS)
    input2: Value = operand(WIDE_INTEGERS)
    output: Result = result(WIDE_INTEGERS)


class Mul(Operator, Elementwise, name="tosa.mul"):
    """The product. That of integers may be wider than they are, and is shifted right, with rounding."""

    input1: Value = operand(NUMBERS)
    input2: Value = operand(NUMBERS)
    shift: Value = operand(SCALAR_I8)
    output: Result = result(NUMBERS)

    @property
    def tensors(self) -> Sequence[Value]:
        return self.operands[:2]

    def verify(self) -> None:
        first, second, ours = (element_of(value.type) for value in (*self.tensors, self.output))
        if isinstance(ours, IntegerType):
            if first is not second or not isinstance(first, IntegerType):
                raise self.error("requires the same element type for all operands")
            if first.width > ours.width:
                raise self.error("invalid data type size for operands or result")
        elif not is_quantized(ours):
            if first is not ours or second is not ours:
                raise self.error("requires the same element type for all operands and results")
            if splat(self.shift) is not None and not is_all(self.shift, 0):
                raise self.error("require shift to be 0 for float type")
        super().verify()


class Negate(Operator, Elementwise, name="tosa.negate"):
    """Mirrors about the zero points."""

    input1: Value = operand(NUMBERS)
    input1_zp: Value = operand(ZERO_POINT)
    output_zp: Value = operand(ZERO_POINT)
    output: Result = result(NUMBERS)

    @property
    def tensors(self) -> Sequence[Value]:
        return self.operands[:1]

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.output)
        super().verify()
        verify_zero_point(self, "input1", self.input1_zp, self.input1)
        verify_zero_point(self, "output", self.output_zp, self.output)


class Clamp(WithModes, Elementwise, name="tosa.clamp", traits=SAME_SHAPE | SAME_ELEMENT_TYPE):
    """The nearest value between two bounds."""

    input: Value = operand(NUMBERS)
    min_val: IntegerAttr | FloatAttr = prop(_NUMBER)
    max_val: IntegerAttr | FloatAttr = prop(_NUMBER)
    output: Result = result(NUMBERS)
    nan_mode: str = prop(NAN_MODE, default="PROPAGATE")

    def verify(self) -> None:
        low, high, element = self.min_val, self.max_val, element_of(self.input.type)
        if is_quantized(element):
            return
        if low.type is not element or high.type is not element:
            raise self.error("min/max attributes types are incompatible with input/output element types.")
        got = f"got min_val={low}, max_val={high}"
        if isnan(low.value) or isnan(high.value):
            raise self.error(f"min/max attributes should not be 'NaN', {got}")
        if high.value < low.value:
            raise self.error(f"expected min_val <= max_val, {got}")


class Select(Operator, Elementwise, name="tosa.select"):
    """The second operand where the first holds, and else the third."""

    input1: Value = operand(BOOLS)
    input2: Value = operand(NUMBERS)
    input3: Value = operand(NUMBERS)
    output: Result = result(NUMBERS)

    def verify(self) -> None:
        super().verify()
        verify_same_element(self, self.input2, self.input3, self.output)


class Cast(Operator, Elementwise, name="tosa.cast", traits=SAME_SHAPE):
    """To another element type. A float becomes the nearest integer that the type has."""

    input: Value = operand(NUMBERS)
    output: Result = result(NUMBERS)


class Table(Operator, name="tosa.table"):
    """Looks each element up. For 16 bits it interpolates between the entries."""

    input1: Value = operand(NUMBERS)
    table: Value = operand(RANK_1)
    output: Result = result(NUMBERS)

    def verify(self) -> None:
        if are_ranked(self.input1):
            verify_result_shape(self, self.output, sizes(self.input1))
