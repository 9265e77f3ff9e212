"""SPIR-V's conversions between numbers, between pointers, and from one to the other."""

from __future__ import annotations

from gpuopt.dialects.spirv.ops.instructions import Instruction, instruction, instructions
from gpuopt.dialects.spirv.types import (
    ANY_FLOAT,
    INTEGER,
    INTEGERS_OR_MATRIX,
    POINTER,
    SCALAR,
    UNSIGNED,
    VECTOR,
    CooperativeMatrixType,
    PointerType,
    member_type,
    or_matrix,
    scalar_or_vector,
)
from gpuopt.ir import PURE, SAME_SHAPE, Result, Value, f32, i16, operand, result
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import exactly

_ANY_FLOATS_OR_MATRIX = or_matrix(ANY_FLOAT)


class Cast(Instruction):
    value: Value = operand(POINTER)
    out: Result = result(POINTER)
    syntax = "$value attr-dict `:` type($value) `to` type($out)"


class _NumberCast(Cast, traits=PURE | SAME_SHAPE):
    def verify(self) -> None:
        types = self.value.type, self.out.type
        if len({(each.rows, each.columns) if isinstance(each, CooperativeMatrixType) else () for each in types}) > 1:
            raise self.error("requires the same shape for all operands and results")


class _FloatToInteger(_NumberCast):
    """A float as an integer, rounded toward zero."""

    value: Value = operand(_ANY_FLOATS_OR_MATRIX)
    out: Result = result(INTEGERS_OR_MATRIX)


class _IntegerToFloat(_NumberCast):
    """An integer as a float."""

    value: Value = operand(INTEGERS_OR_MATRIX)
    out: Result = result(_ANY_FLOATS_OR_MATRIX)


class _Resize(_NumberCast):
    """An integer at another width."""

    value: Value = operand(INTEGERS_OR_MATRIX)
    out: Result = result(INTEGERS_OR_MATRIX)

    def verify(self) -> None:
        super().verify()
        source, target = (member_type(type, 0) or type for type in (self.value.type, self.out.type))
        if bit_width(source) and bit_width(source) == bit_width(target):
            different = "expected the different bit widths for operand type and result type"
            raise self.error(f"{different}, but provided '{source}' and '{target}'")


class FConvert(_Resize, name="spirv.FConvert"):
    """A float at another width."""

    value: Value = operand(_ANY_FLOATS_OR_MATRIX)
    out: Result = result(_ANY_FLOATS_OR_MATRIX)
    opcode = 115


ConvertFToU = instruction(_FloatToInteger, "ConvertFToU", 109)
ConvertFToS = instruction(_FloatToInteger, "ConvertFToS", 110)
ConvertSToF = instruction(_IntegerToFloat, "ConvertSToF", 111)
ConvertUToF = instruction(_IntegerToFloat, "ConvertUToF", 112)
UConvert = instruction(_Resize, "UConvert", 113)
SConvert = instruction(_Resize, "SConvert", 114)


class _ToBFloat(Cast, traits=SAME_SHAPE):
    """A bf16 is held as its bits."""

    value: Value = operand(scalar_or_vector(exactly(f32, "Float32")))
    out: Result = result(scalar_or_vector(exactly(i16, "Int16")))
    needs = "SPV_INTEL_bfloat16_conversion Bfloat16ConversionINTEL"


class _FromBFloat(_ToBFloat):
    """Widens a bf16, which is held as its bits."""

    value: Value = operand(scalar_or_vector(exactly(i16, "Int16")))
    out: Result = result(scalar_or_vector(exactly(f32, "Float32")))


DECLARED = instructions(_ToBFloat, "INTEL.", "ConvertFToBF16=6116")
DECLARED += instructions(_FromBFloat, "INTEL.", "ConvertBF16ToF=6117")


class RoundToTF32(Cast, name="spirv.INTEL.RoundFToTF32", traits=SAME_SHAPE):
    """Rounds an f32 to the precision of a tf32."""

    value: Value = operand(scalar_or_vector(exactly(f32, "Float32")))
    out: Result = result(scalar_or_vector(exactly(f32, "Float32")))
    opcode, needs = 6426, "SPV_INTEL_tensor_float32_conversion TensorFloat32RoundingINTEL"


class ConvertPtrToU(Cast, name="spirv.ConvertPtrToU"):
    """The address in a pointer."""

    out: Result = result(INTEGER)
    opcode, needs = 117, "Addresses|PhysicalStorageBufferAddresses"

    def verify(self) -> None:
        if not UNSIGNED.holds(self.out.type):
            raise self.plain_error("result must be a scalar type of unsigned integer")


class ConvertUToPtr(Cast, name="spirv.ConvertUToPtr"):
    """The pointer to an address."""

    value: Value = operand(INTEGER)
    opcode, needs = 120, ConvertPtrToU.needs

    def verify(self) -> None:
        if not UNSIGNED.holds(self.value.type):
            raise self.plain_error("result must be a scalar type of unsigned integer")  # mlir-opt means the operand


class _GenericCast(Cast, traits=PURE):
    """The same place, as a pointer into or out of the `Generic` storage class."""

    needs = "Kernel"

    def verify(self) -> None:
        source, target = self.value.type, self.out.type
        assert isinstance(source, PointerType) and isinstance(target, PointerType)
        to_generic = isinstance(self, PtrCastToGeneric)
        for noun, type, is_generic in (("pointer", source, not to_generic), ("result", target, to_generic)):
            if is_generic and type.storage != "Generic":
                raise self.plain_error(f"{noun} type must be of storage class Generic")
            if not is_generic and type.storage not in ("Workgroup", "CrossWorkgroup", "Function"):
                raise self.plain_error(f"{noun} must point to the Workgroup, CrossWorkgroup, or Function Storage Class")
        if source.pointee is not target.pointee:
            same = "pointer operand's pointee type must have the same as the op result type"
            raise self.error(f"{same}, but found '{source.pointee}' vs '{target.pointee}'")


PtrCastToGeneric = instruction(_GenericCast, "PtrCastToGeneric", 121)
GenericCastToPtr = instruction(_GenericCast, "GenericCastToPtr", 122)
GenericCastToPtrExplicit = instruction(_GenericCast, "GenericCastToPtrExplicit", 123)


_LAYOUT = DataLayout()


class Bitcast(Cast, name="spirv.Bitcast", traits=PURE):
    """The same bits, as another type."""

    value: Value = operand(SCALAR | VECTOR | POINTER)
    out: Result = result(SCALAR | VECTOR | POINTER)
    opcode = 124

    def verify(self) -> None:
        source, target = self.value.type, self.out.type
        if source is target:
            raise self.plain_error("result type must be different from operand type")
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            kinds = ["pointer" if isinstance(type, PointerType) else "non-pointer" for type in (source, target)]
            raise self.plain_error(f"unhandled bit cast conversion from {kinds[0]} type to {kinds[1]} type")
        if isinstance(source, PointerType):
            return
        if (before := _LAYOUT.bits(source)) != (after := _LAYOUT.bits(target)):
            raise self.error(f"mismatch in result type bitwidth {after} and operand type bitwidth {before}")
