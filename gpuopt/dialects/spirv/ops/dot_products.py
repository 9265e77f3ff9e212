"""Dot products of integers, which are either vectors or four bytes packed into a word."""

from __future__ import annotations

from gpuopt.dialects.spirv.attributes.enums import PACKED_FORMAT
from gpuopt.dialects.spirv.ops.instructions import Instruction, instructions
from gpuopt.dialects.spirv.types import INTEGER, INTEGERS
from gpuopt.ir import PURE, IntegerType, Result, Value, VectorType, element_of, operand, prop, result
from gpuopt.ir.builtin.types import bit_width, vector_size


class _IntegerDot(Instruction, traits=PURE):
    vector1: Value = operand(INTEGERS)
    vector2: Value = operand(like="vector1")
    out: Result = result(INTEGER)
    needs = "SPV_KHR_integer_dot_product DotProduct"

    def own_needs(self) -> list[str]:
        type = self.vector1.type
        if not isinstance(type, VectorType):
            return [*super().own_needs(), "DotProductInput4x8BitPacked"]
        return [*super().own_needs(), "DotProductInput4x8Bit" if bit_width(type.element) == 8 else "DotProductInputAll"]

    def verify(self) -> None:
        type, is_packed = self.vector1.type, "format" in self.attrs
        if not isinstance(type, IntegerType):
            if is_packed:
                raise self.error(f"with invalid format attribute for vector operands of type '{type}'")
        elif not is_packed:
            raise self.error("requires Packed Vector Format attribute for integer vector operands")
        elif type.width != 32:
            format = "with specified Packed Vector Format (PackedVectorFormat4x8Bit)"
            raise self.error(f"{format} requires integer vector operands to be 32-bits wide")
        needed = (bit_width(element_of(type)) or 0) * vector_size(type)
        if (given := bit_width(self.out.type) or 0) < needed:
            raise self.error(
                f"result type has insufficient bit-width ({given} bits) "
                f"for the specified vector operand type ({needed} bits)"
            )


_TAIL = "(`,` $format^)? attr-dict `:` type($vector1) `->` type($out)"


class _Plain(_IntegerDot):
    """The sum of the products of two vectors' integers: signed, unsigned, or one of each."""

    format: str | None = prop(PACKED_FORMAT, optional=True)
    syntax = f"$vector1 `,` $vector2 {_TAIL}"


class _Accumulating(_IntegerDot):
    """A dot product of integers plus an accumulator. That last sum saturates."""

    accumulator: Value = operand(like="out")
    format: str | None = prop(PACKED_FORMAT, optional=True)
    syntax = f"$vector1 `,` $vector2 `,` $accumulator {_TAIL}"


DECLARED = instructions(_Plain, "", "SDot=4450 UDot SUDot")
DECLARED += instructions(_Accumulating, "", "SDotAccSat=4453 UDotAccSat SUDotAccSat")
