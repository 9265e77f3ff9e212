"""The canonical patterns of the ops that make tensors of buffers, and buffers of tensors."""

from __future__ import annotations

from gpuopt.dialects import bufferization, memref, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.bufferization.casts import cast_or_copy
from gpuopt.dialects.bufferization.result_shapes import allocated_size
from gpuopt.interfaces.views import mixed, split, with_constants
from gpuopt.ir import DYNAMIC, MemRefType, Op, Rewriter, Rules, TensorType, Value
from gpuopt.ir.builtin.types import MEMREFS

patterns = Rules()


@patterns.on(bufferization.AllocTensor)
def constant_sizes(op: bufferization.AllocTensor, rw: Rewriter) -> Op | None:
    type = op.out.type
    if op.copy or not isinstance(type, TensorType):
        return None
    sizes, shape = split(with_constants(mixed(op.dynamic_sizes, type.shape), at_least=0))
    if shape == type.shape:
        return None
    smaller = bufferization.AllocTensor(sizes, None, op.size_hint, type.replace(shape=shape), op.memory_space)
    return tensor.Cast(rw(smaller), type)


@patterns.on(tensor.Dim)
def dim_of_allocation(op: tensor.Dim, rw: Rewriter) -> Value | None:
    maker, type, dim = op.source.op, op.source.type, op.index.const
    if not isinstance(maker, bufferization.AllocTensor) or not isinstance(type, TensorType):
        return None
    is_dynamic = dim in range(type.rank) and type.shape[dim] == DYNAMIC
    return as_value(rw, allocated_size(maker, dim, rw)) if is_dynamic else None


@patterns.on(tensor.Dim)
def dim_of_buffer(op: tensor.Dim, rw: Rewriter) -> Op | None:
    maker = op.source.op
    return memref.Dim(maker.buffer, op.index) if isinstance(maker, bufferization.ToTensor) else None


@patterns.on(bufferization.ToBuffer)
def buffer_of_cast(op: bufferization.ToBuffer, rw: Rewriter) -> Op | None:
    cast, type = op.tensor.op, op.out.type
    if not isinstance(cast, tensor.Cast) or not isinstance(source := cast.source.type, TensorType):
        return None
    assert isinstance(type, MEMREFS)
    layout = type.layout if isinstance(type, MemRefType) else None
    before = MemRefType(source.shape, source.element, layout, type.space)
    return memref.Cast(rw(bufferization.ToBuffer(cast.source, before, op.read_only)), type)


@patterns.on(bufferization.ToBuffer)
def buffer_of_tensor_of_buffer(op: bufferization.ToBuffer, rw: Rewriter) -> Value | None:
    first = op.tensor.op
    return cast_or_copy(rw, first.buffer, op.out.type) if isinstance(first, bufferization.ToTensor) else None
