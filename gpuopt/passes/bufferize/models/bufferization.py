"""How the bufferization dialect's own ops are bufferized."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import bufferization, memref
from gpuopt.dialects.bufferization.casts import cast_or_copy
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of
from gpuopt.interfaces.bufferization import (
    BUFFERIZATION,
    Bufferizable,
    BufferRewriter,
    BufferType,
    IntoDestination,
    SubsetInsertion,
    is_tensor,
)
from gpuopt.ir import Builder, MemRefType, Op, Value
from gpuopt.passes.bufferize.buffer_types import plain_buffer


@BUFFERIZATION.on(bufferization.AllocTensor)
class AllocTensor(Bufferizable[bufferization.AllocTensor]):
    def is_undefined(self, result: Value) -> bool:
        return self.op.copy is None

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        op = self.op
        space = op.memory_space or (rw.buffer_type(op.copy).space if op.copy else rw.default_space(value))
        return plain_buffer(value.type, space)

    def bufferize(self, rw: BufferRewriter) -> Value | None:
        op = self.op
        if op.is_unused:
            rw.erase(op)
            return None
        source, type = op.copy and rw.buffer(op.copy), rw.buffer_type(op.out)
        if not isinstance(type, MemRefType):
            raise op.plain_error("copying of unranked tensors is not implemented")
        sizes = dynamic_sizes_of(rw, source) if source else op.dynamic_sizes
        buffer = rw(memref.Alloc.of(type, sizes, self.facts.options.alignment))
        if source:
            rw.copy(source, buffer)
        return buffer


@BUFFERIZATION.on(bufferization.DeallocTensor)
class DeallocTensor(Bufferizable[bufferization.DeallocTensor]):
    def reads(self, number: int) -> bool:
        return False

    def bufferize(self, rw: BufferRewriter) -> Op:
        return memref.Dealloc(rw.buffer(self.op.tensor))


@BUFFERIZATION.on(bufferization.MaterializeInDestination)
class Materialize(IntoDestination[bufferization.MaterializeInDestination], SubsetInsertion):
    def reads(self, number: int) -> bool:
        return number == 0

    def must_be_in_place(self, number: int) -> bool:
        return True

    def is_elementwise(self, read: int, written: int) -> bool:
        return True

    def is_subset(self, candidate: Value) -> bool:
        return candidate is self.op.dest

    def extract_subset(self, b: Builder) -> Value | None:
        op = self.op
        if is_tensor(op.dest):
            return op.dest
        if not op.restrict:
            return None
        op.restrict = False  # only one op may have it for a buffer
        shape = {"shape": op.dest.type.shape} if isinstance(op.dest.type, MemRefType) else {}
        return b(bufferization.ToTensor(op.dest, op.source.type.replace(**shape), restrict=True, writable=True))

    def bufferize(self, rw: BufferRewriter) -> Sequence[Value]:
        target = rw.buffer(self.op.dest)
        rw.copy(rw.buffer(self.op.source), target)
        return [target] if self.op.results else []


@BUFFERIZATION.on(bufferization.ToTensor)
class ToTensor(Bufferizable[bufferization.ToTensor]):
    def is_writable(self, value: Value) -> bool:
        return self.op.writable

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return rw.buffer_type(self.op.buffer)

    def bufferize(self, rw: BufferRewriter) -> None:
        pass


@BUFFERIZATION.on(bufferization.ToBuffer)
class ToBuffer(Bufferizable[bufferization.ToBuffer]):
    def writes(self, number: int) -> bool:
        return not self.op.read_only

    def bufferize(self, rw: BufferRewriter) -> Value | None:
        first, alignment = self.op.tensor.op, self.facts.options.alignment
        if isinstance(first, bufferization.ToTensor):
            return cast_or_copy(rw, first.buffer, self.op.out.type, alignment)
        return None
