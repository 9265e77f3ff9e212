"""Sparse linear algebra, as calls into the vendor's library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuopt.dialects.gpu.attributes.enums import PRUNE_FLAG, SPGEMM_PHASE, TRANSPOSE_MODE
from gpuopt.dialects.gpu.ops.tokens import ASYNC, AsyncOp
from gpuopt.dialects.gpu.types import TOKEN, DnTensorHandleType, SpGEMMOpHandleType, SpMatHandleType
from gpuopt.ir import (
    OptionalResult,
    Result,
    Results,
    Type,
    Value,
    index,
    operand,
    operands,
    optional_result,
    prop,
    result,
    results,
)
from gpuopt.ir.constraints import MEMREF, exactly
from gpuopt.ir.properties import TYPE

_DENSE = exactly(DnTensorHandleType(), "dense tensor handle type")
_SPARSE = exactly(SpMatHandleType(), "sparse matrix handle type")
_DESCRIPTOR = exactly(SpGEMMOpHandleType(), "SpGEMM operation handle type")


def _named_token() -> Any:
    """The token of an op that has other results too."""
    return optional_result(TOKEN, hint="asyncToken")


def _plain_syntax(scalars: str, buffers: str) -> str:
    """All operands between commas, then the types of the buffers."""
    values = " `,` ".join([f"${name}" for name in f"{scalars} {buffers}".split()])
    types = " `,` ".join([f"type(${name})" for name in buffers.split()])
    return f"{ASYNC} {values} attr-dict `:` {types}"


class CreateDnTensor(AsyncOp, name="gpu.create_dn_tensor"):
    """A handle to a dense vector or matrix, for the sparse ops."""

    memref: Value = operand(MEMREF)
    dims: Sequence[Value] = operands(index)
    dn_tensor: Result = result(_DENSE, hint="dnTensor")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} $memref `,` $dims attr-dict `:` type($dims) `into` type($memref)"


class DestroyDnTensor(AsyncOp, name="gpu.destroy_dn_tensor"):
    """Frees the handle of a dense vector or matrix."""

    dn_tensor: Value = operand(_DENSE)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} $dn_tensor attr-dict"


class _CreateSparse(AsyncOp):
    """Makes a handle for a matrix with `nnz` stored entries."""

    rows: Value = operand(index)
    cols: Value = operand(index)
    nnz: Value = operand(index)
    spmat: Result = result(_SPARSE, hint="spmat")
    async_token: OptionalResult = _named_token()


class CreateCoo(_CreateSparse, name="gpu.create_coo"):
    """A handle to a sparse matrix, given as buffers of rows, columns and values."""

    row_idxs: Value = operand(MEMREF)
    col_idxs: Value = operand(MEMREF)
    values: Value = operand(MEMREF)
    syntax = _plain_syntax("rows cols nnz", "row_idxs col_idxs values")


class CreateCooAoS(_CreateSparse, name="gpu.create_coo_aos"):
    """A handle to a sparse matrix, given as a buffer of pairs of row and column, and one of values."""

    idxs: Value = operand(MEMREF)
    values: Value = operand(MEMREF)
    syntax = _plain_syntax("rows cols nnz", "idxs values")


class CreateCsr(_CreateSparse, name="gpu.create_csr"):
    """A handle to a sparse matrix that is compressed by row."""

    row_pos: Value = operand(MEMREF)
    col_idxs: Value = operand(MEMREF)
    values: Value = operand(MEMREF)
    syntax = _plain_syntax("rows cols nnz", "row_pos col_idxs values")


class CreateCsc(_CreateSparse, name="gpu.create_csc"):
    """A handle to a sparse matrix that is compressed by column."""

    col_pos: Value = operand(MEMREF)
    row_idxs: Value = operand(MEMREF)
    values: Value = operand(MEMREF)
    syntax = _plain_syntax("rows cols nnz", "col_pos row_idxs values")


class CreateBsr(_CreateSparse, name="gpu.create_bsr"):
    """Its rows, columns and entries are counted in blocks."""

    r_block_size: Value = operand(index)
    c_block_size: Value = operand(index)
    row_pos: Value = operand(MEMREF)
    col_idxs: Value = operand(MEMREF)
    values: Value = operand(MEMREF)
    syntax = _plain_syntax("rows cols nnz r_block_size c_block_size", "row_pos col_idxs values")


class Create2To4SpMat(AsyncOp, name="gpu.create_2to4_spmat"):
    """A handle to a matrix in which two of each four elements are zero."""

    prune_flag: str = prop(PRUNE_FLAG, "pruneFlag", default="PRUNE_AND_CHECK")
    rows: Value = operand(index)
    cols: Value = operand(index)
    memref: Value = operand(MEMREF)
    spmat: Result = result(_SPARSE, hint="spMat")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} `{{` $prune_flag `}}` $rows `,` $cols `,` $memref attr-dict `:` type($memref)"


class DestroySpMat(AsyncOp, name="gpu.destroy_sp_mat"):
    """Frees the handle of a sparse matrix."""

    spmat: Value = operand(_SPARSE)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} $spmat attr-dict"


class SpMatGetSize(AsyncOp, name="gpu.spmat_get_size"):
    """The numbers of rows, columns and stored elements of a sparse matrix."""

    spmat: Value = operand(_SPARSE)
    rows: Result = result(index, hint="rows")
    cols: Result = result(index, hint="cols")
    nnz: Result = result(index, hint="nnz")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} $spmat attr-dict"


class SetCsrPointers(AsyncOp, name="gpu.set_csr_pointers"):
    """Gives other buffers to a sparse matrix that is compressed by row."""

    spmat: Value = operand(_SPARSE)
    positions: Value = operand(MEMREF)
    coordinates: Value = operand(MEMREF)
    values: Value = operand(MEMREF)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = _plain_syntax("spmat", "positions coordinates values")


class Product(AsyncOp):
    """A step of computing `c` from the product of `a` and `b`."""

    mode_a: str = prop(TRANSPOSE_MODE, "modeA", default="NON_TRANSPOSE")
    compute_type: Type = prop(TYPE, "computeType")

    @property
    def modes(self) -> list[str]:
        """Whether each factor that is a matrix is transposed."""
        return [self.mode_a]


class MatrixProduct(Product):
    """`b` is a matrix too."""

    mode_b: str = prop(TRANSPOSE_MODE, "modeB", default="NON_TRANSPOSE")

    @property
    def modes(self) -> list[str]:
        return [self.mode_a, self.mode_b]


_VECTOR_FACTORS = "$a (`{` $mode_a^ `}`)? `,` $b `,` $c"
_MATRIX_FACTORS = "$a (`{` $mode_a^ `}`)? `,` $b (`{` $mode_b^ `}`)? `,` $c"


class _SparseTimesVector(Product):
    a: Value = operand(_SPARSE)
    b: Value = operand(_DENSE)
    c: Value = operand(_DENSE)


class SpMVBufferSize(_SparseTimesVector, name="gpu.spmv_buffer_size"):
    """How much room `gpu.spmv` needs for its work."""

    buffer_sz: Result = result(index, hint="bufferSz")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} {_VECTOR_FACTORS} attr-dict `into` $compute_type"


class SpMV(_SparseTimesVector, name="gpu.spmv"):
    """Multiplies a sparse matrix by a dense vector."""

    buffer: Value = operand(MEMREF)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} {_VECTOR_FACTORS} `,` $buffer attr-dict `:` type($buffer) `into` $compute_type"


class _SparseTimesDense(_SparseTimesVector, MatrixProduct):
    pass


class SpMMBufferSize(_SparseTimesDense, name="gpu.spmm_buffer_size"):
    """How much room `gpu.spmm` needs for its work."""

    buffer_szs: Results = results(index, hint="bufferSzs")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} {_MATRIX_FACTORS} attr-dict `:` type($buffer_szs) `into` $compute_type"


class SpMM(_SparseTimesDense, name="gpu.spmm"):
    """Multiplies a sparse matrix by a dense one."""

    buffers: Sequence[Value] = operands(MEMREF)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} {_MATRIX_FACTORS} `,` $buffers attr-dict `:` type($buffers) `into` $compute_type"


class _SampledProduct(MatrixProduct):
    a: Value = operand(_DENSE)
    b: Value = operand(_DENSE)
    c: Value = operand(_SPARSE)


class SDDMMBufferSize(_SampledProduct, name="gpu.sddmm_buffer_size"):
    """How much room `gpu.sddmm` needs for its work."""

    buffer_sz: Result = result(index, hint="bufferSz")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} {_MATRIX_FACTORS} attr-dict `into` $compute_type"


class SDDMM(_SampledProduct, name="gpu.sddmm"):
    """Multiplies two dense matrices, only where a sparse one has elements."""

    buffer: Value = operand(MEMREF)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} {_MATRIX_FACTORS} `,` $buffer attr-dict `:` type($buffer) `into` $compute_type"


class SpGEMMCreateDescr(AsyncOp, name="gpu.spgemm_create_descr"):
    """A handle to the state of a product of two sparse matrices."""

    desc: Result = result(_DESCRIPTOR, hint="desc")
    async_token: OptionalResult = _named_token()
    syntax = f"{ASYNC} attr-dict"


class SpGEMMDestroyDescr(AsyncOp, name="gpu.spgemm_destroy_descr"):
    """Frees what `gpu.spgemm_create_descr` gave."""

    desc: Value = operand(_DESCRIPTOR)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} $desc attr-dict"


class _SparseTimesSparse(MatrixProduct):
    desc: Value = operand(_DESCRIPTOR)
    a: Value = operand(_SPARSE)
    b: Value = operand(_SPARSE)
    c: Value = operand(_SPARSE)


class SpGEMMWorkEstimationOrCompute(_SparseTimesSparse, name="gpu.spgemm_work_estimation_or_compute"):
    """One of the two steps in multiplying two sparse matrices."""

    kind: str = prop(SPGEMM_PHASE)
    buffer_sz: Value = operand(index)
    buffer: Value = operand(MEMREF)
    buffer_sz_new: Result = result(index, hint="bufferSzNew")
    async_token: OptionalResult = _named_token()
    syntax = f"""
        {ASYNC} `{{` $kind `}}` {_MATRIX_FACTORS} `,` $desc `,` $buffer_sz `,` $buffer
        attr-dict `:` $compute_type `into` type($buffer)
    """


class SpGEMMCopy(_SparseTimesSparse, name="gpu.spgemm_copy"):
    """Copies a product of two sparse matrices into its result."""

    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} {_MATRIX_FACTORS} `,` $desc attr-dict `:` $compute_type"
