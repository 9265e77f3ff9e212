"""SPIR-V's arithmetic, bit, comparison and conversion instructions."""

from __future__ import annotations

from gpuopt.dialects.spirv.ops.base import Instruction, instruction, instructions
from gpuopt.dialects.spirv.types import (
    ANY_FLOAT,
    BOOLS,
    FLOAT,
    FLOATS,
    INTEGER,
    INTEGERS,
    POINTER,
    SCALAR,
    STRUCT,
    UNSIGNED,
    VECTOR,
    CooperativeMatrixType,
    PointerType,
    StructType,
    member_type,
    or_matrix,
    scalar_or_vector,
    vector_of,
)
from gpuopt.ir import (
    COMMUTATIVE,
    PURE,
    SAME_OPERAND_TYPES,
    SAME_SHAPE,
    SAME_TYPE,
    Op,
    Parser,
    Printer,
    Result,
    Type,
    Value,
    VectorType,
    bf16,
    element_of,
    f32,
    i1,
    i16,
    operand,
    result,
    with_element,
)
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import exactly

_INTEGER_MATRICES, _FLOAT_MATRICES, _ANY_FLOATS = map(or_matrix, (INTEGER, FLOAT, ANY_FLOAT))


class Binary(Instruction, traits=PURE):
    """Arithmetic on two integers, or on two vectors or matrices element by element."""

    operand1: Value = operand(_INTEGER_MATRICES)
    operand2: Value = operand(like="operand1")
    out: Result = result(like="operand1")
    syntax = "operands attr-dict `:` type($out)"


class _FloatBinary(Binary):
    """Arithmetic on two floats, or on two vectors or matrices element by element."""

    operand1: Value = operand(_FLOAT_MATRICES)


class _Remainder(Binary):
    """Has the sign of the dividend (`SRem`), of the divisor (`SMod`) or none (`UMod`)."""

    operand1: Value = operand(INTEGERS)


class _FloatRemainder(Binary):
    """Has the sign of the dividend (`FRem`) or of the divisor (`FMod`)."""

    operand1: Value = operand(FLOATS)


class _Bitwise(Binary, traits=COMMUTATIVE | SAME_TYPE):
    """Combines two integers bit by bit."""

    operand1: Value = operand(INTEGERS)


IAdd = instruction(Binary, "IAdd", 128, COMMUTATIVE)
ISub = instruction(Binary, "ISub", 130)
IMul = instruction(Binary, "IMul", 132, COMMUTATIVE)
UDiv = instruction(Binary, "UDiv", 134)
SDiv = instruction(Binary, "SDiv", 135)
UMod = instruction(_Remainder, "UMod", 137)
SRem = instruction(_Remainder, "SRem", 138)
SMod = instruction(_Remainder, "SMod", 139)
FAdd = instruction(_FloatBinary, "FAdd", 129, COMMUTATIVE)
FSub = instruction(_FloatBinary, "FSub", 131)
FMul = instruction(_FloatBinary, "FMul", 133, COMMUTATIVE)
FDiv = instruction(_FloatBinary, "FDiv", 136)
FRem = instruction(_FloatRemainder, "FRem", 140)
FMod = instruction(_FloatRemainder, "FMod", 141)
BitwiseOr = instruction(_Bitwise, "BitwiseOr", 197)
BitwiseXor = instruction(_Bitwise, "BitwiseXor", 198)
BitwiseAnd = instruction(_Bitwise, "BitwiseAnd", 199)


class Unary(Instruction, traits=PURE | SAME_TYPE):
    """Flips, counts or reverses the bits of an integer."""

    value: Value = operand(INTEGERS)
    out: Result = result(like="value")
    syntax = "$value `:` type($value) attr-dict"


class _IntegerNegation(Unary):
    """Zero less an integer."""

    value: Value = operand(_INTEGER_MATRICES)
    syntax = "$value attr-dict `:` type($out)"


class _FloatNegation(_IntegerNegation):
    """Flips the sign of a float."""

    value: Value = operand(_FLOAT_MATRICES)


_BIT_INSTRUCTIONS = "BitInstructions|Shader"
SNegate = instruction(_IntegerNegation, "SNegate", 126)
FNegate = instruction(_FloatNegation, "FNegate", 127)
Not = instruction(Unary, "Not", 200)
BitReverse = instruction(Unary, "BitReverse", 204, needs=_BIT_INSTRUCTIONS)
BitCount = instruction(Unary, "BitCount", 205)


class _Shift(Instruction, traits=PURE | SAME_SHAPE):
    """Shifts an integer by an amount, which may be of another width."""

    operand1: Value = operand(INTEGERS)
    operand2: Value = operand(INTEGERS)
    out: Result = result(like="operand1")
    syntax = "operands attr-dict `:` type($operand1) `,` type($operand2)"


ShiftRightLogical = instruction(_Shift, "ShiftRightLogical", 194)
ShiftRightArithmetic = instruction(_Shift, "ShiftRightArithmetic", 195)
ShiftLeftLogical = instruction(_Shift, "ShiftLeftLogical", 196)


class BitFieldInsert(Instruction, name="spirv.BitFieldInsert", traits=PURE):
    """`base`, with `count` bits from `offset` on replaced by the low bits of `insert`."""

    base: Value = operand(INTEGERS)
    insert: Value = operand(like="base")
    offset: Value = operand(INTEGER)
    count: Value = operand(INTEGER)
    out: Result = result(like="base")
    syntax = "operands attr-dict `:` type($base) `,` type($offset) `,` type($count)"
    opcode, needs = 201, _BIT_INSTRUCTIONS


class _BitFieldExtract(Instruction, traits=PURE):
    """`count` bits from `offset` on, extended with their sign or with zeros."""

    base: Value = operand(INTEGERS)
    offset: Value = operand(INTEGER)
    count: Value = operand(INTEGER)
    out: Result = result(like="base")
    syntax = BitFieldInsert.syntax


DECLARED = instructions(_BitFieldExtract, "BitField", "SExtract=202 UExtract", needs=_BIT_INSTRUCTIONS)


class _Extended(Instruction, traits=PURE):
    """Yields the low half of the result, and the carry or the high half."""

    operand1: Value = operand(INTEGERS)
    operand2: Value = operand(INTEGERS)
    out: Result = result(STRUCT)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs, uses = p.attr_dict(), p.operands()
        p.expect(":")
        start, type = p.pos, p.type()
        if not isinstance(type, StructType) or len(type.members) != 2:
            raise p.error("expected spirv.struct type with two members", start)
        return cls.create(p.resolve_all(uses, type.members[0]), [type], attrs)

    def print(self, p: Printer) -> None:
        p.attr_dict(self)
        p.write(f" {p.names(self.operands)} : {self.out.type.text}")

    def verify(self) -> None:
        type = self.out.type
        if not isinstance(type, StructType) or len(type.members) != 2:
            raise self.error("expected result struct type containing two members")
        if len({*type.members, *self.operand_types}) > 1:
            raise self.error("expected all operand types and struct member types are the same")


IAddCarry = instruction(_Extended, "IAddCarry", 149, COMMUTATIVE)
ISubBorrow = instruction(_Extended, "ISubBorrow", 150)
UMulExtended = instruction(_Extended, "UMulExtended", 151, COMMUTATIVE)
SMulExtended = instruction(_Extended, "SMulExtended", 152, COMMUTATIVE)


class VectorTimesScalar(Instruction, name="spirv.VectorTimesScalar", traits=PURE):
    """Multiplies each element of a vector by one float."""

    vector: Value = operand(vector_of(FLOAT))
    scalar: Value = operand(FLOAT, like="vector", via=element_of, says="scalar operand and result element type match")
    out: Result = result(like="vector")
    syntax = "operands attr-dict `:` `(` type(operands) `)` `->` type($out)"
    opcode = 142


class Dot(Instruction, name="spirv.Dot", traits=PURE):
    """The sum of the products of two vectors' elements."""

    vector1: Value = operand(vector_of(ANY_FLOAT))
    vector2: Value = operand(like="vector1")
    out: Result = result(
        ANY_FLOAT, like="vector1", via=element_of, says="all of {vector1, result} have same element type"
    )
    syntax = "operands attr-dict `:` type($vector1) `->` type($out)"
    opcode = 148

    def own_needs(self) -> list[str]:
        return ["SPV_KHR_bfloat16", "BFloat16DotProductKHR"] if self.out.type is bf16 else []


def _bools_like(type: Type) -> Type:
    return with_element(type, i1)


_AS_BOOLS = "type of result to correspond to the `i1` equivalent of the operand"


class Comparison(Instruction, traits=PURE | SAME_OPERAND_TYPES):
    """Compares two integers, or two vectors element by element."""

    operand1: Value = operand(INTEGERS)
    operand2: Value = operand(like="operand1")
    out: Result = result(BOOLS, like="operand1", via=_bools_like, says=_AS_BOOLS)
    syntax = "$operand1 `,` $operand2 `:` type($operand1) attr-dict"


class _FloatComparison(Comparison):
    """Compares two floats. A NaN makes an ordered comparison false and an unordered one true."""

    operand1: Value = operand(FLOATS)


class _Logical(Comparison, traits=COMMUTATIVE):
    """Combines two booleans, or two vectors of them element by element."""

    operand1: Value = operand(BOOLS)


class _FloatTest(Instruction, traits=PURE):
    """Whether a float is of the kind that the name says."""

    value: Value = operand(FLOATS)
    out: Result = result(BOOLS, like="value", via=_bools_like, says=_AS_BOOLS)
    syntax = Unary.syntax


class LogicalNot(Unary, name="spirv.LogicalNot"):
    """The opposite of a boolean."""

    value: Value = operand(BOOLS)
    opcode = 168


IsNan = instruction(_FloatTest, "IsNan", 156)
IsInf = instruction(_FloatTest, "IsInf", 157)
IsFinite = instruction(_FloatTest, "IsFinite", 158)
LogicalEqual = instruction(_Logical, "LogicalEqual", 164)
LogicalNotEqual = instruction(_Logical, "LogicalNotEqual", 165)
LogicalOr = instruction(_Logical, "LogicalOr", 166)
LogicalAnd = instruction(_Logical, "LogicalAnd", 167)
IEqual = instruction(Comparison, "IEqual", 170, COMMUTATIVE)
INotEqual = instruction(Comparison, "INotEqual", 171, COMMUTATIVE)
DECLARED += instructions(Comparison, "U", "GreaterThan=172 GreaterThanEqual=174 LessThan=176 LessThanEqual=178")
DECLARED += instructions(Comparison, "S", "GreaterThan=173 GreaterThanEqual=175 LessThan=177 LessThanEqual=179")
DECLARED += instructions(_FloatComparison, "", "Ordered=162 Unordered", COMMUTATIVE, "Kernel")
DECLARED += instructions(_FloatComparison, "F", "OrdEqual=180 UnordEqual OrdNotEqual UnordNotEqual", COMMUTATIVE)
DECLARED += instructions(
    _FloatComparison, "FOrd", "LessThan=184 GreaterThan=186 LessThanEqual=188 GreaterThanEqual=190"
)
DECLARED += instructions(
    _FloatComparison, "FUnord", "LessThan=185 GreaterThan=187 LessThanEqual=189 GreaterThanEqual=191"
)


class Select(Instruction, name="spirv.Select", traits=PURE):
    """One of two values, as a condition says."""

    condition: Value = operand(BOOLS)
    true_value: Value = operand(SCALAR | VECTOR | POINTER)
    false_value: Value = operand(like="true_value")
    out: Result = result(like="true_value")
    syntax = "operands attr-dict `:` type($condition) `,` type($out)"
    opcode = 169

    def verify(self) -> None:
        condition, type = self.condition.type, self.out.type
        if isinstance(condition, VectorType):
            if not isinstance(type, VectorType):
                raise self.error("result expected to be of vector type when condition is of vector type")
            if type.size != condition.size:
                elements = "result should have the same number of elements as the condition"
                raise self.error(f"{elements} when condition is of vector type")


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

    value: Value = operand(_ANY_FLOATS)
    out: Result = result(_INTEGER_MATRICES)


class _IntegerToFloat(_NumberCast):
    """An integer as a float."""

    value: Value = operand(_INTEGER_MATRICES)
    out: Result = result(_ANY_FLOATS)


class _Resize(_NumberCast):
    """An integer at another width."""

    value: Value = operand(_INTEGER_MATRICES)
    out: Result = result(_INTEGER_MATRICES)

    def verify(self) -> None:
        super().verify()
        source, target = (member_type(type, 0) or type for type in (self.value.type, self.out.type))
        if bit_width(source) and bit_width(source) == bit_width(target):
            different = "expected the different bit widths for operand type and result type"
            raise self.error(f"{different}, but provided '{source}' and '{target}'")


class FConvert(_Resize, name="spirv.FConvert"):
    """A float at another width."""

    value: Value = operand(_ANY_FLOATS)
    out: Result = result(_ANY_FLOATS)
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


DECLARED += instructions(_ToBFloat, "INTEL.", "ConvertFToBF16=6116")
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
