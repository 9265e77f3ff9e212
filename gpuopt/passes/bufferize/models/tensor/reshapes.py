"""The ops that change a tensor's type. They are views, but some need their source to be contiguous first."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import bufferization, memref, tensor
from gpuopt.dialects.memref import ranked, shapes
from gpuopt.interfaces.bufferization import BUFFERIZATION, BufferRewriter, BufferType
from gpuopt.interfaces.reshapes import shape_of, times
from gpuopt.ir import DYNAMIC, MemRefType, Op, TensorType, Type, Value
from gpuopt.passes.bufferize.buffer_types import any_buffer, cast_to, plain_buffer
from gpuopt.passes.bufferize.models.views import View


def _contiguous_copy(rw: BufferRewriter, source: Value, buffer: Value) -> Value:
    return rw(bufferization.ToBuffer(rw.new_tensor(source, copy=True), ranked(buffer).replace(layout=None)))


@BUFFERIZATION.on(tensor.Cast)
class Cast(View[tensor.Cast]):
    def takes_any_sizes(self, number: int) -> bool:
        return True

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        source = rw.buffer_type(self.op.source)
        if isinstance(source, MemRefType) and isinstance(value.type, TensorType):
            return source.replace(shape=value.type.shape)
        return any_buffer(value.type, source.space)

    def bufferize(self, rw: BufferRewriter) -> Value:
        return cast_to(rw, rw.buffer(self.op.source), rw.buffer_type(self.op.out))


@BUFFERIZATION.on(tensor.ExpandShape)
class ExpandShape(View[tensor.ExpandShape]):
    def _type(self, source: Type) -> MemRefType:
        if not isinstance(source, MemRefType) or not shapes.is_strided(source):
            raise self.op.error(f"cannot expand '{source}', which is not strided")
        return shapes.expanded_type(source, shape_of(self.op.out), self.op.reassociation)

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return self._type(rw.buffer_type(self.op.src))

    def bufferize(self, rw: BufferRewriter) -> Op:
        op, source = self.op, rw.buffer(self.op.src)
        return memref.ExpandShape.of(source, op.reassociation, op.mixed_output_shape, self._type(source.type))


def _sure_collapse(source: Type, groups: Sequence[Sequence[int]]) -> MemRefType | None:
    """The collapsed type, if each group is contiguous whatever the unknowns turn out to be."""
    if not isinstance(source, MemRefType) or not shapes.is_strided(source):
        return None
    strides, _ = shapes.layout_of(source)
    collapsed = shapes.collapsed_type(source, groups)
    if collapsed is None or source.has_identity_layout:
        return collapsed
    for group, stride in zip(groups, shapes.layout_of(collapsed)[0], strict=True):
        for dim in reversed(group[1:]):
            stride = times(stride, source.shape[dim])
            if source.shape[dim - 1] != 1 and DYNAMIC in (stride, strides[dim - 1]):
                return None
    return collapsed


@BUFFERIZATION.on(tensor.CollapseShape)
class CollapseShape(View[tensor.CollapseShape]):
    def reads(self, number: int) -> bool:
        """It may have to copy."""
        return True

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        source = rw.buffer_type(self.op.src)
        return _sure_collapse(source, self.op.reassociation) or plain_buffer(value.type, source.space)

    def bufferize(self, rw: BufferRewriter) -> Op:
        op, source = self.op, rw.buffer(self.op.src)
        if _sure_collapse(source.type, op.reassociation) is None:
            source = _contiguous_copy(rw, op.src, source)
        type = _sure_collapse(source.type, op.reassociation)
        assert type is not None
        return memref.CollapseShape(source, op.reassociation, type)


@BUFFERIZATION.on(tensor.Reshape)
class Reshape(View[tensor.Reshape]):
    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return plain_buffer(value.type, rw.buffer_type(self.op.source).space)

    def bufferize(self, rw: BufferRewriter) -> Op:
        op = self.op
        source, shape = rw.buffer(op.source), rw.buffer(op.shape)
        if isinstance(source.type, MemRefType) and not source.type.has_identity_layout:
            source = _contiguous_copy(rw, op.source, source)
        return memref.Reshape(source, shape, rw.buffer_type(op.out))
