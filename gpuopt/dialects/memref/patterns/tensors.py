"""The canonical patterns that ask a tensor in place of the buffer that `bufferization.to_buffer` makes of it."""

from __future__ import annotations

from gpuopt.dialects import memref, tensor
from gpuopt.ir import Op, Rewriter, Rules, Value

patterns = Rules()


def _conversion(buffer: Value) -> Op | None:
    """By name, so that a program without tensors does not load their ops."""
    return buffer.op if buffer.op and buffer.op.name == "bufferization.to_buffer" else None


@patterns.on(memref.Dim)
def dim_of_tensor(op: memref.Dim, rw: Rewriter) -> Op | None:
    conversion = _conversion(op.source)
    return conversion and tensor.Dim(conversion.operands[0], op.index)


@patterns.on(memref.Load)
def load_of_tensor(op: memref.Load, rw: Rewriter) -> Op | None:
    """mlir-opt does this also if the buffer is written in between."""
    conversion = _conversion(op.memref)
    if conversion is None:
        return None
    if conversion.get_attr("read_only") or all(isinstance(use.op, (memref.Load, memref.Dim)) for use in op.memref.uses):
        return tensor.Extract(conversion.operands[0], op.indices)
    return None
