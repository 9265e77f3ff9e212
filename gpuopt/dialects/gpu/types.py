"""The gpu dialect's types."""

from __future__ import annotations

from gpuopt.ir import DYNAMIC, AttributeParser, DialectType, IntegerType, Op, Type, f16, f32, f64, i32, parameter
from gpuopt.ir.constraints import exactly
from gpuopt.ir.declare.parameters import DIMENSIONS, STRING, TYPE, ParameterKind

si8, ui8 = IntegerType(8, "s"), IntegerType(8, "u")


class AsyncTokenType(DialectType, name="gpu.async.token"):
    """Stands for the completion of an asynchronous op."""


class DnTensorHandleType(DialectType, name="gpu.sparse.dntensor_handle"):
    """The sparse library's handle of a dense vector or matrix."""


class SpMatHandleType(DialectType, name="gpu.sparse.spmat_handle"):
    """The sparse library's handle of a sparse matrix."""


class SpGEMMOpHandleType(DialectType, name="gpu.sparse.spgemmop_handle"):
    """The state of a product of two sparse matrices, between its steps."""


def _read_static_shape(p: AttributeParser) -> tuple[int, ...]:
    start, shape = p.pos, p.dimensions()
    if DYNAMIC in shape:
        raise p.error("expected static shape", start + len(DIMENSIONS.spell(shape[: shape.index(DYNAMIC)])))
    return shape


class MMAMatrixType(DialectType, name="gpu.mma_matrix"):
    """A matrix spread over a subgroup. `operand` is its role in `C += A * B`: AOp, BOp or COp."""

    shape: tuple[int, ...] = parameter(ParameterKind(_read_static_shape, DIMENSIONS.spell))
    element: Type = parameter(TYPE)
    operand: str = parameter(STRING)
    syntax = "`<` $shape `` $element `,` $operand `>`"
    faults_at_name = True

    def fault(self) -> str | None:
        if self.operand not in ("AOp", "BOp", "COp"):
            return "operand expected to be one of AOp, BOp or COp"
        if len(self.shape) != 2:
            return "MMAMatrixType must have exactly two dimensions"
        if self.element not in (si8, ui8, i32, f16, f32, f64):
            return "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64"
        return None


def has_matrices(op: Op) -> bool:
    """Whether it takes or gives a matrix of a subgroup."""
    return any(isinstance(type, MMAMatrixType) for type in (*op.operand_types, *op.result_types))


token = AsyncTokenType()
TOKEN = exactly(token, "async token type")
