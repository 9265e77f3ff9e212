"""SPIR-V's arithmetic and bit instructions."""

from __future__ import annotations

from gpuopt.dialects.spirv.ops.instructions import Instruction, instruction, instructions
from gpuopt.dialects.spirv.types import (
    ANY_FLOAT,
    FLOAT,
    FLOATS,
    INTEGER,
    INTEGERS,
    INTEGERS_OR_MATRIX,
    STRUCT,
    StructType,
    or_matrix,
    vector_of,
)
from gpuopt.ir import (
    COMMUTATIVE,
    PURE,
    SAME_SHAPE,
    SAME_TYPE,
    Op,
    Parser,
    Printer,
    Result,
    Value,
    bf16,
    element_of,
    operand,
    result,
)

_FLOATS_OR_MATRIX = or_matrix(FLOAT)


class Binary(Instruction, traits=PURE):
    """Arithmetic on two integers, or on two vectors or matrices element by element."""

    operand1: Value = operand(INTEGERS_OR_MATRIX)
    operand2: Value = operand(like="operand1")
    out: Result = result(like="operand1")
    syntax = "operands attr-dict `:` type($out)"


class _FloatBinary(Binary):
    """Arithmetic on two floats, or on two vectors or matrices element by element."""

    operand1: Value = operand(_FLOATS_OR_MATRIX)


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

    value: Value = operand(INTEGERS_OR_MATRIX)
    syntax = "$value attr-dict `:` type($out)"


class _FloatNegation(_IntegerNegation):
    """Flips the sign of a float."""

    value: Value = operand(_FLOATS_OR_MATRIX)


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
