"""How the vector ops that read or write tensors are bufferized."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from gpuopt.dialects import tensor, vector
from gpuopt.dialects.vector.ops import masks
from gpuopt.dialects.vector.subsets import box_of
from gpuopt.interfaces.bufferization import (
    BUFFERIZATION,
    Bufferizable,
    BufferRewriter,
    Operand,
    Relation,
    SubsetOverwrite,
)
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.views import are_known_equal
from gpuopt.ir import DYNAMIC, AffineDim, Op, Region, Value
from gpuopt.ir.operation import AnyOp
from gpuopt.passes.bufferize.facts import Opaque
from gpuopt.passes.bufferize.models.views import Terminator


def _on_buffers(op: Op, rw: BufferRewriter, keeps_results: bool) -> Op:
    properties = {name: attr for name, attr in op.attrs.items if name not in op.discardable}
    return op.create(list(map(rw.buffer, op.operands)), op.result_types if keeps_results else (), properties)


@BUFFERIZATION.on(vector.TransferRead, vector.Gather)
class Read(Bufferizable[Op]):
    def takes_any_sizes(self, number: int) -> bool:
        return isinstance(self.op, vector.TransferRead)

    def bufferize(self, rw: BufferRewriter) -> Op:
        return _on_buffers(self.op, rw, keeps_results=True)


@BUFFERIZATION.on(vector.Scatter)
class Write(Bufferizable[AnyOp]):
    """Its one tensor is `base`."""

    def writes(self, number: int) -> bool:
        return True

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return [(self.op.result, "same")]

    def bufferize(self, rw: BufferRewriter) -> Value:
        new = rw.insert(_on_buffers(self.op, rw, keeps_results=False))
        return new.operands[new.field_span("base").start]


@BUFFERIZATION.on(vector.TransferWrite)
class TransferWrite(Write[vector.TransferWrite], SubsetOverwrite):
    def is_subset(self, candidate: Value) -> bool:
        op, slice, box = self.op, candidate.op, box_of(self.op)
        if not isinstance(slice, tensor.ExtractSlice) or slice.source is not op.base:
            return False
        if box is None or op.mask or op.masked_by:
            return False
        pairs = zip([*box.offsets, *box.sizes, *box.strides], chain(*slice.lists), strict=True)
        return all(are_known_equal(ours, theirs) for ours, theirs in pairs)

    def reads(self, number: int) -> bool:
        """Unless it overwrites every element."""
        op = self.op
        if op.mask or op.masked_by or any(each.const != 0 for each in op.indices):
            return True
        lengths = dict(zip(op.permutation_map.results, op.vector_type.shape, strict=False))
        sizes = enumerate(op.base_type.shape)
        return any(size == DYNAMIC or size > lengths.get(AffineDim(dim), 1) for dim, size in sizes)


@BUFFERIZATION.on(vector.Mask)
class Mask(Bufferizable[vector.Mask]):
    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return [(Operand(last_op(self.op.mask_region), value.index), "same")]

    def repeats(self, region: Region) -> bool:
        return False

    def insert_copies(self, rw: BufferRewriter) -> None:
        """The region may hold only the masked op, so a copy for that moves out."""
        for op in self.op.mask_region.entry.ops[:-2]:
            op.move_before(self.op)
            rw.changed(op)

    def bufferize(self, rw: BufferRewriter) -> list[Value] | None:
        op, body, end = self.op, self.op.mask_region.entry, last_op(self.op.mask_region)
        if _stays_on_tensors(end, self):
            return None
        yielded = list(end.operands)
        inner = [value for value in yielded if value.block is body]
        end.set_operands(inner)
        new = rw.insert(vector.Mask(op.mask, op.passthru, [value.type for value in inner], Region(body)))
        results = dict(zip(inner, new.results, strict=True))
        return [results.get(value, value) for value in yielded]


def _stays_on_tensors(end: Op, model: Bufferizable[AnyOp]) -> bool:
    return end.prev is not None and isinstance(model.facts.model(end.prev), Opaque)


@BUFFERIZATION.on(masks.Yield)
class Yield(Terminator[masks.Yield]):
    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        assert self.op.parent_op
        return [(self.op.parent_op.results[number], "same")]

    def bufferize(self, rw: BufferRewriter) -> None:
        op = self.op
        if not isinstance(op.parent_op, vector.Mask):
            raise op.plain_error("unsupported vector::YieldOp parent")
        if not _stays_on_tensors(op, self):
            op.set_operands(list(map(rw.buffer, op.operands)))
            rw.changed(op)
