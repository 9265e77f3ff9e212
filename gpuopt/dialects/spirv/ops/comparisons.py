"""SPIR-V's comparisons, its instructions on booleans, and the choice between two values."""

from __future__ import annotations

from gpuopt.dialects.spirv.ops.arithmetic import Unary
from gpuopt.dialects.spirv.ops.instructions import Instruction, instruction, instructions
from gpuopt.dialects.spirv.types import BOOLS, FLOATS, INTEGERS, POINTER, SCALAR, VECTOR
from gpuopt.ir import COMMUTATIVE, PURE, SAME_OPERAND_TYPES, Result, Value, VectorType, operand, result
from gpuopt.ir.builtin.types import bools_like

_AS_BOOLS = "type of result to correspond to the `i1` equivalent of the operand"


class Comparison(Instruction, traits=PURE | SAME_OPERAND_TYPES):
    """Compares two integers, or two vectors element by element."""

    operand1: Value = operand(INTEGERS)
    operand2: Value = operand(like="operand1")
    out: Result = result(BOOLS, like="operand1", via=bools_like, says=_AS_BOOLS)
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
    out: Result = result(BOOLS, like="value", via=bools_like, says=_AS_BOOLS)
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
DECLARED = instructions(Comparison, "U", "GreaterThan=172 GreaterThanEqual=174 LessThan=176 LessThanEqual=178")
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
