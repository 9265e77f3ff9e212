"""Matrix multiply-accumulate on matrices that a subgroup holds together."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.attributes.enums import MMA_ELEMENTWISE
from gpuopt.dialects.gpu.ops.collectives import SCALAR
from gpuopt.dialects.gpu.types import MMAMatrixType, si8, ui8
from gpuopt.interfaces.speculation import Convergent
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    MemRefType,
    Op,
    Result,
    Type,
    Value,
    VectorType,
    f16,
    f32,
    f64,
    i8,
    i32,
    index,
    operand,
    operands,
    prop,
    result,
)
from gpuopt.ir.constraints import Constraint, container_of, instance_of, one_of
from gpuopt.ir.properties import FLAG, INDEX

_MATRIX = instance_of(MMAMatrixType, "MMAMatrix type")
_STORED = one_of(i8, i32, f16, f32, f64)
_STORED_ROW = Constraint(
    f"vector of {_STORED.words} values of ranks 1",
    lambda type: isinstance(type, VectorType) and type.rank == 1 and _STORED.holds(type.element),
)
_BUFFER = container_of(MemRefType, "memref", _STORED | _STORED_ROW)
_ELEMENT = {"via": lambda matrix: matrix.element, "says": "value type matches element type of mma_matrix"}


def _matrix_of(*elements: Type) -> Constraint:
    words = one_of(*elements).words
    return Constraint(
        f"gpu.mma_matrix of {words} values", lambda t: isinstance(t, MMAMatrixType) and t.element in elements
    ).among(MMAMatrixType)


def matrix_type(value: Value) -> MMAMatrixType:
    assert isinstance(value.type, MMAMatrixType)
    return value.type


def _verify_rows_are_dense(op: Op, noun: str, buffer: Value) -> None:
    assert isinstance(buffer.type, MemRefType)
    layout = buffer.type.strides_and_offset
    if layout is None or layout[0][-1:] not in ((), (1,)):
        raise op.plain_error(f"expected {noun} memref most minor dim must have unit stride")


class SubgroupMmaLoadMatrix(Op, name="gpu.subgroup_mma_load_matrix"):
    """A subgroup reads a matrix together, whose rows are `leadDimension` elements apart."""

    src_memref: Value = operand(_BUFFER, effects=READ)
    indices: Sequence[Value] = operands(index)
    lead_dimension: int = prop(INDEX, "leadDimension")
    out: Result = result(_MATRIX)
    transpose: bool = prop(FLAG)
    syntax = "$src_memref `[` $indices `]` attr-dict `:` type($src_memref) `->` type($out)"
    global_effects = READ

    def verify(self) -> None:
        _verify_rows_are_dense(self, "source", self.src_memref)


class SubgroupMmaStoreMatrix(Op, name="gpu.subgroup_mma_store_matrix"):
    """A subgroup writes a matrix together, with its rows `leadDimension` elements apart."""

    src: Value = operand(_matrix_of(si8, ui8, i32, f16, f32, f64))
    dst_memref: Value = operand(_BUFFER, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    lead_dimension: int = prop(INDEX, "leadDimension")
    transpose: bool = prop(FLAG)
    syntax = "$src `,` $dst_memref `[` $indices `]` attr-dict `:` type($src) `,` type($dst_memref)"
    global_effects = WRITE

    def verify(self) -> None:
        _verify_rows_are_dense(self, "destination", self.dst_memref)
        if matrix_type(self.src).operand != "COp":
            raise self.plain_error("expected the operand matrix being stored to have 'COp' operand type")


class SubgroupMmaCompute(Convergent, name="gpu.subgroup_mma_compute", traits=PURE):
    """`C + A * B`."""

    op_a: Value = operand(_matrix_of(si8, ui8, f16, f32, f64))
    op_b: Value = operand(_matrix_of(si8, ui8, f16, f32, f64))
    op_c: Value = operand(_matrix_of(i32, f16, f32, f64))
    out: Result = result(_MATRIX, like="op_c", says="all of {opC, res} have same type")
    a_transpose: bool = prop(FLAG)
    b_transpose: bool = prop(FLAG)
    syntax = "$op_a `,` $op_b `,` $op_c attr-dict `:` type($op_a) `,` type($op_b) `->` type($out)"

    def verify(self) -> None:
        a, b, c = map(matrix_type, self.operands)
        if (a.operand, b.operand, c.operand) != ("AOp", "BOp", "COp"):
            raise self.plain_error("operands must be in the order AOp, BOp, COp")
        if a.shape[1] != b.shape[0] or c.shape != (a.shape[0], b.shape[1]):
            raise self.plain_error("operand shapes do not satisfy matmul constraints")


class SubgroupMmaConstantMatrix(Op, name="gpu.subgroup_mma_constant_matrix", traits=PURE):
    """A matrix with `value` everywhere."""

    value: Value = operand(one_of(si8, ui8, i32, f16, f32), like="out", **_ELEMENT)
    out: Result = result(_MATRIX, title="res")
    syntax = "$value attr-dict `:` type($out)"


class SubgroupMmaExtractThreadLocal(Op, name="gpu.subgroup_mma_extract_thread_local", traits=PURE):
    """One of the elements of a subgroup's matrix that this thread holds."""

    matrix: Value = operand(_MATRIX)
    indices: Sequence[Value] = operands(index)
    out: Result = result(SCALAR, like="matrix", **_ELEMENT)
    syntax = "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($out)"


class SubgroupMmaInsertThreadLocal(Op, name="gpu.subgroup_mma_insert_thread_local", traits=PURE):
    """A subgroup's matrix, with one of the elements that this thread holds replaced."""

    value: Value = operand(SCALAR, like="matrix", **_ELEMENT)
    matrix: Value = operand(_MATRIX)
    indices: Sequence[Value] = operands(index)
    out: Result = result(_MATRIX)
    syntax = "$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) `->` type($out)"


class SubgroupMmaElementwise(Op, name="gpu.subgroup_mma_elementwise", traits=PURE):
    """Applies a function to each element of a subgroup's matrices."""

    op_type: str = prop(MMA_ELEMENTWISE, "opType")
    args: Sequence[Value] = operands(_MATRIX)
    out: Result = result(_MATRIX)
    syntax = "$op_type $args attr-dict `:` functional-type($args, $out)"
