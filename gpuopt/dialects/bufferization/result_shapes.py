"""The sizes of the tensors that the bufferization dialect's ops give."""

from __future__ import annotations

from gpuopt.dialects import bufferization
from gpuopt.dialects.tensor.sizes import dim_op, sizes_of
from gpuopt.interfaces.shapes import RESULT_SHAPES
from gpuopt.interfaces.views import Index, mixed
from gpuopt.ir import DYNAMIC, Builder, Rewriter, TensorType


def allocated_size(op: bufferization.AllocTensor, dim: int, b: Builder) -> Index:
    type = op.out.type
    assert isinstance(type, TensorType)
    if type.shape[dim] != DYNAMIC:
        return type.shape[dim]
    if op.copy:
        return b(dim_op(b, op.copy, dim))
    return mixed(op.dynamic_sizes, type.shape)[dim]


@RESULT_SHAPES.on(bufferization.AllocTensor)
def _alloc_tensor(op: bufferization.AllocTensor, rw: Rewriter) -> list[list[Index]] | None:
    type = op.out.type
    return [[allocated_size(op, dim, rw) for dim in range(type.rank)]] if isinstance(type, TensorType) else None


@RESULT_SHAPES.on(bufferization.MaterializeInDestination)
def _materialize(op: bufferization.MaterializeInDestination, rw: Rewriter) -> list[list[Index]] | None:
    if not op.results:
        return []
    return [sizes_of(rw, op.dest)] if isinstance(op.dest.type, TensorType) else None
