"""The tosa ops that scale quantized numbers, and those on block-scaled tensors."""

from __future__ import annotations

from gpuopt.dialects.tosa.attributes import BLOCK_SIZE, ROUNDING_MODE
from gpuopt.dialects.tosa.known import (
    are_ranked,
    may_equal,
    sizes,
    verify_axes,
    verify_result_shape,
    verify_same_element,
)
from gpuopt.dialects.tosa.ops.operators import WithModes
from gpuopt.dialects.tosa.types import MULTIPLIERS, NUMBERS, RANK_3, SHIFTS, WITH_AXES, ZERO_POINT, is_quantized
from gpuopt.ir import (
    DYNAMIC,
    ELEMENTWISE,
    IntegerType,
    Op,
    Result,
    Value,
    element_of,
    i8,
    i16,
    i32,
    operand,
    prop,
    result,
)
from gpuopt.ir.constraints import INT_LIKE, like
from gpuopt.ir.properties import BOOL


class Rescale(WithModes, name="tosa.rescale"):
    """`(input - input_zp) * multiplier >> shift + output_zp`, rounded, and clamped to the result's type."""

    input: Value = operand(NUMBERS)
    multiplier: Value = operand(MULTIPLIERS)
    shift: Value = operand(SHIFTS)
    input_zp: Value = operand(ZERO_POINT)
    output_zp: Value = operand(ZERO_POINT)
    scale32: bool = prop(BOOL)
    rounding_mode: str = prop(ROUNDING_MODE)
    per_channel: bool = prop(BOOL)
    input_unsigned: bool = prop(BOOL)
    output_unsigned: bool = prop(BOOL)
    output: Result = result(NUMBERS)

    def verify(self) -> None:
        for role, value, point in ("input", self.input, self.input_zp), ("output", self.output, self.output_zp):
            element = element_of(value.type)
            if not isinstance(element, IntegerType) and not is_quantized(element):
                raise self.error(f"expect {role} to have integer element type, got '{element}'")
            if not isinstance(element_of(point.type), IntegerType):
                verify_same_element(self, value, point)
        wanted = i32 if self.scale32 else i16
        given = element_of(self.multiplier.type)
        if given is not wanted:
            raise self.error(
                f"expect {wanted} element type for multiplier for scale32={str(self.scale32).lower()}, got '{given}'"
            )
        if not are_ranked(self.input):
            return
        shape = sizes(self.input)
        verify_result_shape(self, self.output, shape)
        if self.per_channel and not shape:
            raise self.error("requires input to be at least rank 1 when per_channel is true, but got rank 0")
        channels = shape[-1] if self.per_channel else 1
        for role, value in ("multiplier", self.multiplier), ("shift", self.shift):
            [count] = sizes(value, 1)
            if not may_equal(count, channels):
                raise self.error(f"expect shape of {{ {channels} }} for {role} input, got {{ {count} }}")


class ApplyScale(WithModes, name="tosa.apply_scale", traits=ELEMENTWISE):
    """`value * multiplier >> shift` in 64 bits, rounded."""

    value: Value = operand(INT_LIKE)
    multiplier: Value = operand(INT_LIKE)
    shift: Value = operand(like(i8, "signless-integer-8-bit-like"))
    rounding_mode: str = prop(ROUNDING_MODE)
    output: Result = result(INT_LIKE)


def _verify_blocks(op: Op, data: Value, scale: Value, block_size: str) -> None:
    """There is a scale for each block along the last axis."""
    if not (shape := sizes(data)):
        return
    size = BLOCK_SIZE.numbers[block_size]
    if shape[-1] != DYNAMIC and shape[-1] % size:
        raise op.error(f"expect last dimension of input_data ({shape[-1]}) to be divisible by block_size ({size})")
    verify_result_shape(op, scale, (*shape[:-1], DYNAMIC if shape[-1] == DYNAMIC else shape[-1] // size))


class CastFromBlockScaled(WithModes, name="tosa.cast_from_block_scaled"):
    """Multiplies each block by its scale."""

    input_data: Value = operand(WITH_AXES)
    input_scale: Value = operand(WITH_AXES)
    block_size: str = prop(BLOCK_SIZE)
    output_data: Result = result(WITH_AXES)

    def verify(self) -> None:
        _verify_blocks(self, self.input_data, self.input_scale, self.block_size)


class CastToBlockScaled(WithModes, name="tosa.cast_to_block_scaled"):
    """Finds a scale for each block, and divides by it."""

    input_data: Value = operand(WITH_AXES)
    block_size: str = prop(BLOCK_SIZE)
    output_data: Result = result(WITH_AXES, hint="output_data")
    output_scale: Result = result(WITH_AXES, hint="output_scale")

    def verify(self) -> None:
        _verify_blocks(self, self.input_data, self.output_scale, self.block_size)


class MatmulTBlockScaled(WithModes, name="tosa.matmul_t_block_scaled"):
    """The product of block-scaled matrices, of which the second is transposed."""

    a_data: Value = operand(RANK_3)
    a_scale: Value = operand(RANK_3)
    b_data: Value = operand(RANK_3)
    b_scale: Value = operand(RANK_3)
    block_size: str = prop(BLOCK_SIZE)
    output_data: Result = result(RANK_3)

    def verify(self) -> None:
        _verify_blocks(self, self.a_data, self.a_scale, self.block_size)
        _verify_blocks(self, self.b_data, self.b_scale, self.block_size)
        verify_axes(self, a_data=(self.a_data, "nhc"), b_data=(self.b_data, "dwc"), output=(self.output_data, "nhw"))
