"""How arith's ops on tensors are bufferized. Those that compute must become linalg ops first."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, memref
from gpuopt.interfaces.bufferization import BUFFERIZATION, Bufferizable, BufferRewriter, BufferType, Relation
from gpuopt.ir import Op, Value, element_of, i1
from gpuopt.passes.bufferize.buffer_types import cast_to, common_type
from gpuopt.passes.bufferize.models.views import View


@BUFFERIZATION.on(arith.Constant)
class Constant(Bufferizable[arith.Constant]):
    def is_writable(self, value: Value) -> bool:
        return False

    def bufferize(self, rw: BufferRewriter) -> Op:
        holder = rw.global_of(self.op)
        assert isinstance(holder, memref.Global)
        return memref.GetGlobal(holder.sym_name, holder.type)


@BUFFERIZATION.on(arith.IndexCast)
class IndexCast(View[arith.IndexCast]):
    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return rw.buffer_type(self.op.input).replace(element=element_of(value.type))

    def bufferize(self, rw: BufferRewriter) -> Op:
        source = rw.buffer(self.op.input)
        return arith.IndexCast(source, source.type.replace(element=element_of(self.op.out.type)))


@BUFFERIZATION.on(arith.Select)
class Select(Bufferizable[arith.Select]):
    def reads(self, number: int) -> bool:
        return number == 0

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return [(self.op.out, "maybe")] if number else ()

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        error = self.op.plain_error("inconsistent memory space on true/false operands")
        return common_type(list(map(rw.buffer_type, self.op.choices)), error)

    def bufferize(self, rw: BufferRewriter) -> Op:
        op = self.op
        if op.condition.type is not i1:
            error = op.error("only i1 condition values are supported")
            raise error.hint(op.loc, "run -convert-elementwise-to-linalg first")
        first, second = map(rw.buffer, op.choices)
        if first.type is not second.type:
            type = rw.buffer_type(op.out)
            first, second = cast_to(rw, first, type), cast_to(rw, second, type)
        return arith.Select(op.condition, first, second)
