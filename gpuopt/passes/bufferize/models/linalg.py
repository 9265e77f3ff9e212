"""How linalg's ops are bufferized: the same op, on the buffers of its operands."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg
from gpuopt.interfaces.bufferization import BUFFERIZATION, BufferRewriter, IntoDestination, Relation, SubsetInsertion
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.ir import DYNAMIC, AffineConstant, AffineDim, Builder, Region, Value
from gpuopt.ir.operation import new_op


@BUFFERIZATION.on(linalg.Structured)
class Structured(IntoDestination[linalg.Structured]):
    def writes(self, number: int) -> bool:
        return number >= self.op.num_inputs

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        position = number - self.op.num_inputs
        return [(self.op.results[position], "same")] if position >= 0 else ()

    def reads(self, number: int) -> bool:
        return self.op.reads(number) or (self.writes(number) and not self._covers(number))

    def _covers(self, number: int) -> bool:
        """Whether the loops reach every element of an operand, as they do not of a diagonal, nor if one is empty."""
        map = self.op.indexing_maps[number]
        if map.is_identity:
            return True
        dims = zip(map.results, shape_of(self.op.operands[number]), strict=True)
        moving = [expr for expr, size in dims if size != 1 or not isinstance(expr, AffineConstant)]
        others = [size for loop, size in enumerate(self.op.static_loop_ranges) if AffineDim(loop) not in moving]
        if 0 in others or DYNAMIC in others:
            return False
        return all(isinstance(each, AffineDim) for each in moving) and len(set(moving)) == len(moving)

    def takes_any_sizes(self, number: int) -> bool:
        return not self.writes(number)

    def is_elementwise(self, read: int, written: int) -> bool:
        maps = self.op.indexing_maps
        return self.op.is_all_parallel and maps[read].is_identity and maps[written].is_identity

    def bufferize(self, rw: BufferRewriter) -> Sequence[Value]:
        op = self.op
        if op.operands and not op.is_on_tensors:
            raise op.plain_error("op does not have pure tensor semantics")
        buffers = [rw.buffer(value) for value in op.operands]
        new = new_op(type(op), buffers, (), op.property_attrs, op.discardable, [Region(op.body)], ())
        return rw.insert(new).inits


@BUFFERIZATION.on(linalg.Copy)
class Copy(Structured, SubsetInsertion):
    def is_subset(self, candidate: Value) -> bool:
        return candidate is self.op.operands[1]

    def extract_subset(self, b: Builder) -> Value:
        return self.op.operands[1]


@BUFFERIZATION.on(linalg.Softmax)
class Softmax(IntoDestination[linalg.Softmax]):
    def reads(self, number: int) -> bool:
        return number == 0

    def takes_any_sizes(self, number: int) -> bool:
        return number == 0

    def bufferize(self, rw: BufferRewriter) -> Sequence[Value]:
        op = self.op
        new = rw.insert(linalg.Softmax(rw.buffer(op.input), rw.buffer(op.output), op.dimension, ()))
        return [new.output] if op.results else []
