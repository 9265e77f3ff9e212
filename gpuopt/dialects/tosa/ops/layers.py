"""The tosa ops that are layers of a network: convolutions, poolings, matrix products, transforms and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.tosa.attributes import NAN_MODE, RESIZE_MODE, integers
from gpuopt.dialects.tosa.known import (
    may_equal,
    numbers,
    shape_text,
    sizes,
    verify_axes,
    verify_result_shape,
    verify_same_element,
    verify_zero_point,
)
from gpuopt.dialects.tosa.ops.operators import Operator, WithModes
from gpuopt.dialects.tosa.types import RANK_1, RANK_3, RANK_4, RANK_5, ZERO_POINT, shape_of_rank
from gpuopt.ir import (
    DYNAMIC,
    SAME_ELEMENT_TYPE,
    SAME_SHAPE,
    FloatType,
    IntegerType,
    Op,
    Result,
    Type,
    Value,
    element_of,
    f16,
    f32,
    i32,
    operand,
    prop,
    result,
)
from gpuopt.ir.properties import BOOL, TYPE

_ACCUMULATOR = TYPE.where("", lambda type: type in (i32, IntegerType(48), f16, f32)).called(
    "type attribute of 32-bit signless integer or 48-bit signless integer or 16-bit float or 32-bit float"
)


def _has_floats(value: Value) -> bool:
    return isinstance(element_of(value.type), FloatType)


def _verify_least(op: Op, name: str, values: Sequence[int], least: int) -> None:
    if min(values) < least:
        raise op.error(f"expect all {name} values to be >= {least}, got {shape_text(values, ', ')}")


def _verify_windows(
    op: Op, kernel: Sequence[int], pad: Sequence[int], stride: Sequence[int], dilation: Sequence[int]
) -> None:
    """The windows must end just where the padded input does, and the result has an element for each."""
    _verify_least(op, "padding", pad, 0)
    _verify_least(op, "stride", stride, 1)
    _verify_least(op, "dilation", dilation, 1)
    rank = len(kernel) + 2
    theirs, ours = sizes(op.operands[0], rank), sizes(op.result, rank)
    for dim, name in enumerate(["depth", "height", "width"][-len(kernel) :]):
        if DYNAMIC in (theirs[dim + 1], kernel[dim]):
            continue
        room = theirs[dim + 1] + pad[2 * dim] + pad[2 * dim + 1] - (kernel[dim] - 1) * dilation[dim] - 1
        if room % stride[dim]:
            raise op.error(
                f"expected the padded {name} less the kernel's to divide by the stride, got {room} / {stride[dim]}"
            )
        count = room // stride[dim] + 1
        if not may_equal(count, ours[dim + 1]):
            raise op.error(
                f"calculated output {name} did not match expected: calculated={count}, expected={ours[dim + 1]}"
            )


def _verify_weighted(op: Convolution | TransposeConv2D) -> None:
    if _has_floats(op.input) != _has_floats(op.weight):
        got = f"got '{element_of(op.input.type)}' and '{element_of(op.weight.type)}'"
        raise op.error(f"expect both input and weight to be float or not together, {got}")
    if _has_floats(op.bias) != _has_floats(op.output):
        verify_same_element(op, op.bias, op.output)
    verify_zero_point(op, "input", op.input_zp, op.input)
    verify_zero_point(op, "weight", op.weight_zp, op.weight)
    [count], channels = sizes(op.bias, 1), sizes(op.output, 1)[-1]
    if count != 1 and not may_equal(count, channels):
        raise op.error(f"bias channels expected to be equal to output channels ({channels}) or 1, got {count}")


class Convolution(Operator):
    """The base of the convolutions, whose channels come last."""

    input: Value = operand(RANK_4)
    weight: Value = operand(RANK_4)
    bias: Value = operand(RANK_1)
    input_zp: Value = operand(ZERO_POINT)
    weight_zp: Value = operand(ZERO_POINT)
    pad: Sequence[int] = prop(integers(4))
    stride: Sequence[int] = prop(integers(2))
    dilation: Sequence[int] = prop(integers(2))
    acc_type: Type = prop(_ACCUMULATOR)
    output: Result = result(RANK_4)
    local_bound: bool = prop(BOOL, optional=True, default=False)
    kernel_axes: ClassVar[Sequence[int]]  # of the weight

    def verify(self) -> None:
        _verify_weighted(self)
        weight = sizes(self.weight, 5)
        _verify_windows(self, [weight[dim] for dim in self.kernel_axes], self.pad, self.stride, self.dilation)


class Conv2D(Convolution, name="tosa.conv2d"):
    """The weight is output channels by height by width by input channels."""

    kernel_axes = 1, 2


class Conv3D(Convolution, name="tosa.conv3d"):
    """Like `tosa.conv2d`, with a depth before the height."""

    input: Value = operand(RANK_5)
    weight: Value = operand(RANK_5)
    pad: Sequence[int] = prop(integers(6))
    stride: Sequence[int] = prop(integers(3))
    dilation: Sequence[int] = prop(integers(3))
    output: Result = result(RANK_5)
    kernel_axes = 1, 2, 3


class DepthwiseConv2D(Convolution, name="tosa.depthwise_conv2d"):
    """Each channel by itself. The weight is height by width by channels by results for each channel."""

    kernel_axes = 0, 1


class TransposeConv2D(Operator, name="tosa.transpose_conv2d"):
    """Spreads each input element over a window of the result."""

    input: Value = operand(RANK_4)
    weight: Value = operand(RANK_4)
    bias: Value = operand(RANK_1)
    input_zp: Value = operand(ZERO_POINT)
    weight_zp: Value = operand(ZERO_POINT)
    out_pad: Sequence[int] = prop(integers(4))
    stride: Sequence[int] = prop(integers(2))
    acc_type: Type = prop(_ACCUMULATOR)
    output: Result = result(RANK_4)
    local_bound: bool = prop(BOOL, optional=True, default=False)

    def verify(self) -> None:
        _verify_weighted(self)
        _verify_least(self, "stride", self.stride, 1)


class Pooling(Op):
    """The base of the ops that combine the elements of each window."""

    input: Value = operand(RANK_4)
    kernel: Sequence[int] = prop(integers(2))
    stride: Sequence[int] = prop(integers(2))
    pad: Sequence[int] = prop(integers(4))
    output: Result = result(RANK_4)

    def verify(self) -> None:
        verify_same_element(self, self.input, self.output)
        _verify_least(self, "kernel", self.kernel, 1)
        if any(width >= self.kernel[side // 2] for side, width in enumerate(self.pad)):
            raise self.error("expected the padding to be less than the size of the kernel")
        _verify_windows(self, self.kernel, self.pad, self.stride, (1, 1))


class MaxPool2D(WithModes, Pooling, name="tosa.max_pool2d"):
    """The greatest of each window."""

    nan_mode: str = prop(NAN_MODE, default="PROPAGATE")


class AvgPool2D(Operator, Pooling, name="tosa.avg_pool2d"):
    """The mean of each window, in which padding does not count."""

    input_zp: Value = operand(ZERO_POINT)
    output_zp: Value = operand(ZERO_POINT)
    acc_type: Type = prop(_ACCUMULATOR)

    def verify(self) -> None:
        super().verify()
        if isinstance(element_of(self.input.type), IntegerType) and self.acc_type is not i32:
            raise self.error("accumulator type for integer tensor is not i32")
        verify_zero_point(self, "input", self.input_zp, self.input)
        verify_zero_point(self, "output", self.output_zp, self.output)


class MatMul(Operator, name="tosa.matmul"):
    """A matrix product for each batch."""

    a: Value = operand(RANK_3)
    b: Value = operand(RANK_3)
    a_zp: Value = operand(ZERO_POINT)
    b_zp: Value = operand(ZERO_POINT)
    output: Result = result(RANK_3)

    def verify(self) -> None:
        verify_zero_point(self, "a", self.a_zp, self.a)
        verify_zero_point(self, "b", self.b_zp, self.b)


class _Fourier(Operator, traits=SAME_ELEMENT_TYPE):
    input_real: Value = operand(RANK_3)
    output_real: Result = result(RANK_3, hint="output_real")
    output_imag: Result = result(RANK_3, hint="output_imag")
    local_bound: bool = prop(BOOL, optional=True, default=False)

    def verify(self) -> None:
        if not _has_floats(self.input_real):
            raise self.error("requires a floating point type")
        for name, size in zip(("height", "width"), sizes(self.input_real, 3)[1:], strict=True):
            if size != DYNAMIC and size.bit_count() != 1:
                raise self.error(f"expected {name} to be a power of two, got {size}")


class FFT2D(_Fourier, name="tosa.fft2d", traits=SAME_SHAPE):
    """The Fourier transform of each complex matrix."""

    input_imag: Value = operand(RANK_3)
    inverse: bool = prop(BOOL)


class RFFT2D(_Fourier, name="tosa.rfft2d"):
    """The Fourier transform of each real matrix, less the columns that mirror others."""

    def verify(self) -> None:
        super().verify()
        batch, height, width = sizes(self.input_real, 3)
        for output in self.results:
            verify_result_shape(self, output, (batch, height, width if width == DYNAMIC else width // 2 + 1))


class Resize(WithModes, name="tosa.resize"):
    """Samples images anew. `scale` is a numerator and a denominator for the height, and then for the width."""

    input: Value = operand(RANK_4)
    scale: Value = operand(shape_of_rank(4))
    offset: Value = operand(shape_of_rank(2))
    border: Value = operand(shape_of_rank(2))
    mode: str = prop(RESIZE_MODE)
    output: Result = result(RANK_4)

    def verify(self) -> None:
        if (scale := numbers(self.scale)) and min(scale) <= 0:
            raise self.error(f"expect all scale values to be > 0, got {shape_text(scale, ', ')}")
        verify_axes(self, input=(self.input, "nhwc"), output=(self.output, "nyxc"))
