"""The ops that ask for one element or size, or set one element."""

from __future__ import annotations

from gpuopt.dialects import memref, tensor
from gpuopt.interfaces.bufferization import BUFFERIZATION, Bufferizable, BufferRewriter, IntoDestination
from gpuopt.ir import Op, Value


@BUFFERIZATION.on(tensor.Dim, tensor.Rank)
class Size(Bufferizable[Op]):
    def reads(self, number: int) -> bool:
        return False

    def takes_any_sizes(self, number: int) -> bool:
        return isinstance(self.op, tensor.Dim)

    def bufferize(self, rw: BufferRewriter) -> Op:
        op, buffer = self.op, rw.buffer(self.op.operands[0])
        return memref.Dim(buffer, op.index) if isinstance(op, tensor.Dim) else memref.Rank(buffer)


@BUFFERIZATION.on(tensor.Extract)
class Extract(Bufferizable[tensor.Extract]):
    def takes_any_sizes(self, number: int) -> bool:
        return True

    def bufferize(self, rw: BufferRewriter) -> Op:
        return memref.Load(rw.buffer(self.op.tensor), self.op.indices)


@BUFFERIZATION.on(tensor.Insert)
class Insert(IntoDestination[tensor.Insert]):
    def bufferize(self, rw: BufferRewriter) -> Value:
        buffer = rw.buffer(self.op.dest)
        rw.insert(memref.Store(self.op.scalar, buffer, self.op.indices))
        return buffer
