"""The instructions on cooperative matrices, which the invocations of a subgroup hold together."""

from __future__ import annotations

from collections.abc import Collection

from gpuopt.dialects.spirv.attributes.enums import MATRIX_LAYOUT, MATRIX_OPERANDS, MATRIX_USE, MEMORY_ACCESS
from gpuopt.dialects.spirv.ops.instructions import Instruction
from gpuopt.dialects.spirv.ops.memory import ALIGNMENT, pointer_of
from gpuopt.dialects.spirv.types import (
    FLOAT,
    INTEGER,
    POINTER,
    SCALAR,
    VECTOR,
    CooperativeMatrixType,
    is_unmodelled,
    matrix_of,
)
from gpuopt.ir import PURE, IntegerType, Result, Type, Value, i32, operand, prop, result
from gpuopt.ir.constraints import Constraint, instance_of
from gpuopt.ir.properties import TYPE

_MATRIX = instance_of(CooperativeMatrixType, "any SPIR-V cooperative matrix type")
_ACCESS = "$stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? attr-dict `:` type(operands)"


def _matrix_type(value: Value) -> CooperativeMatrixType:
    assert isinstance(value.type, CooperativeMatrixType)
    return value.type


class _Cooperative(Instruction):
    needs = "v1.6 SPV_KHR_cooperative_matrix CooperativeMatrixKHR"


class MatrixLength(_Cooperative, name="spirv.KHR.CooperativeMatrixLength", traits=PURE):
    """How many elements each invocation holds."""

    cooperative_matrix_type: Type = prop(TYPE.where("of any SPIR-V cooperative matrix type", _MATRIX.holds))
    out: Result = result(i32)
    syntax = "attr-dict `:` $cooperative_matrix_type"
    opcode = 4460


def _verify_access(op: MatrixLoad | MatrixStore) -> None:
    pointee, flags = pointer_of(op.pointer).pointee, op.memory_operand or ()
    if not (SCALAR | VECTOR).holds(pointee):
        raise op.plain_error(f"Pointer must point to a scalar or vector type but provided '{pointee}'")
    if (unfit := "MakePointerAvailable" if isinstance(op, MatrixLoad) else "MakePointerVisible") in flags:
        raise op.error(f"not compatible with memory operand '{unfit}'")
    if "Aligned" in flags and op.alignment is None:
        raise op.error("missing value for the 'Aligned' memory operand")
    if "Aligned" not in flags and op.alignment is not None:
        raise op.error("found alignment attribute for non-'Aligned' memory operand")


class MatrixLoad(_Cooperative, name="spirv.KHR.CooperativeMatrixLoad"):
    """Reads a matrix that the invocations of a scope hold together."""

    pointer: Value = operand(POINTER)
    matrix_layout: str = prop(MATRIX_LAYOUT)
    stride: Value = operand(INTEGER)
    out: Result = result(_MATRIX)
    memory_operand: Collection[str] | None = prop(MEMORY_ACCESS, optional=True)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = f"$pointer `,` {_ACCESS} `->` type($out)"
    opcode = 4457
    verify = _verify_access


class MatrixStore(_Cooperative, name="spirv.KHR.CooperativeMatrixStore"):
    """Writes a matrix that the invocations of a scope hold together."""

    pointer: Value = operand(POINTER)
    matrix: Value = operand(_MATRIX)
    matrix_layout: str = prop(MATRIX_LAYOUT)
    stride: Value = operand(INTEGER)
    memory_operand: Collection[str] | None = prop(MEMORY_ACCESS, optional=True)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = f"$pointer `,` $matrix `,` {_ACCESS}"
    opcode = 4458
    verify = _verify_access


class MatrixMulAdd(_Cooperative, name="spirv.KHR.CooperativeMatrixMulAdd", traits=PURE):
    """`a * b + c`. Integers are unsigned unless `matrix_operands` says otherwise."""

    a: Value = operand(_MATRIX)
    b: Value = operand(_MATRIX)
    c: Value = operand(_MATRIX)
    out: Result = result(like="c", says="all of {c, result} have same type")
    matrix_operands: Collection[str] | None = prop(MATRIX_OPERANDS, optional=True)
    syntax = "$a `,` $b `,` $c (`,` $matrix_operands^)? attr-dict `:` type($a) `,` type($b) `->` type($c)"
    opcode = 4459

    def verify(self) -> None:
        a, b, c = types = [_matrix_type(value) for value in self.operands]
        for position, (type, use) in enumerate(zip(types, MATRIX_USE.numbers, strict=True)):
            if type.use != use:
                raise self.error(f"operand #{position} must be of use '{use}'")
        if not a.scope == b.scope == c.scope:
            raise self.error("matrix scope mismatch")
        for name, one, other in (("M", a.rows, c.rows), ("N", b.columns, c.columns), ("K", a.columns, b.rows)):
            if one != other:
                raise self.error(f"matrix size mismatch on dimension '{name}'")
        if self.matrix_operands is not None and not all(isinstance(type.element, IntegerType) for type in types):
            raise self.error("Matrix Operands require all matrix element types to be Integer Types")


class MatrixTimesScalar(Instruction, name="spirv.MatrixTimesScalar", traits=PURE):
    """Multiplies each element of a matrix by one float."""

    matrix: Value = operand(Constraint("any SPIR-V matrix type", is_unmodelled) | matrix_of(FLOAT))
    scalar: Value = operand(FLOAT)
    out: Result = result(like="matrix")
    syntax = "operands attr-dict `:` type($matrix) `,` type($scalar)"
    opcode, needs = 143, "Matrix"

    def verify(self) -> None:
        if isinstance(type := self.matrix.type, CooperativeMatrixType) and type.element is not self.scalar.type:
            raise self.error("input matrix components' type and scaling value must have the same type")
