"""The ops that take a slice, which is a view, or put one in, which is a copy into a view."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from gpuopt.dialects import memref, scf, tensor
from gpuopt.dialects.memref.shapes import is_strided, subview_type
from gpuopt.interfaces.bufferization import (
    BUFFERIZATION,
    Bufferizable,
    BufferRewriter,
    BufferType,
    ParallelInsertion,
    Relation,
    SubsetInsertion,
)
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.slices import unit_dims_dropped
from gpuopt.interfaces.views import Index, are_known_equal, known
from gpuopt.ir import FREE, PURE, Builder, MemRefType, Op, TensorType, Type, Value
from gpuopt.passes.bufferize.models.views import View

# The ops that mlir-opt sees through.
_COMPARED = "affine.apply", "arith.addi", "arith.subi", "arith.muli", "tensor.dim", "memref.dim"
_MAX_DEPTH = 6


def _view_type(op: tensor.TensorSlice, whole: Type) -> MemRefType:
    if not isinstance(whole, MemRefType) or not is_strided(whole):
        raise op.error(f"cannot take a slice of '{whole}', which is not strided")
    dropped = unit_dims_dropped(op.static_sizes, shape_of(op.part)) or ()
    return subview_type(whole, op.static_offsets, op.static_sizes, op.static_strides, dropped)


def _view(op: tensor.TensorSlice, whole: Value) -> memref.SubView:
    return memref.SubView.of(whole, *op.lists, _view_type(op, whole.type))


@BUFFERIZATION.on(tensor.ExtractSlice)
class ExtractSlice(View[tensor.ExtractSlice]):
    relation = "part"

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return _view_type(self.op, rw.buffer_type(self.op.source))

    def bufferize(self, rw: BufferRewriter) -> Op:
        return _view(self.op, rw.buffer(self.op.source))


class _Insertion(Bufferizable[tensor.Insertion], SubsetInsertion):
    def writes(self, number: int) -> bool:
        return number == 1

    def is_subset(self, candidate: Value) -> bool:
        other = candidate.op
        if not isinstance(other, tensor.ExtractSlice) or other.source is not self.op.dest:
            return False
        lists = zip(self.op.lists, other.lists, strict=True)
        return all(self._are_equal(*pair) for ours, theirs in lists for pair in zip(ours, theirs, strict=True))

    def _are_equal(self, first: Index, second: Index, depth: int = 0) -> bool:
        if are_known_equal(first, second):
            return True
        if not (isinstance(first, Value) and isinstance(second, Value)) or depth == _MAX_DEPTH:
            return False
        ours, theirs = first.op, second.op
        if ours is None or theirs is None or ours.name != theirs.name or not self.is_compared(ours):
            return False
        is_same_result = first.index == second.index and first.type is second.type
        if not is_same_result or ours.attrs is not theirs.attrs or ours.operand_types != theirs.operand_types:
            return False
        return all(self._are_equal(*pair, depth + 1) for pair in zip(ours.operands, theirs.operands, strict=True))

    def is_compared(self, op: Op) -> bool:
        """Whether two such ops with the same operands are taken to give the same number."""
        return op.name in _COMPARED

    def extract_subset(self, b: Builder) -> Value:
        op, type = self.op, self.op.source.type
        assert isinstance(type, TensorType)
        return b(tensor.ExtractSlice.of(op.dest, *op.lists, type))


@BUFFERIZATION.on(tensor.InsertSlice)
class InsertSlice(_Insertion):
    def reads(self, number: int) -> bool:
        op = self.op
        if number == 0 or not (op.has_zero_offsets and op.has_unit_strides):
            return True
        return tuple(map(known, op.mixed_sizes)) != shape_of(op.dest)

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return [(self.op.result, "same")] if number == 1 else ()

    def bufferize(self, rw: BufferRewriter) -> Value:
        whole = rw.buffer(self.op.dest)
        view = rw(_view(self.op, whole))
        rw.copy(rw.buffer(self.op.source), view)
        return whole


@BUFFERIZATION.on(tensor.ParallelInsertSlice)
class ParallelInsertSlice(_Insertion, ParallelInsertion):
    def reads(self, number: int) -> bool:
        """What no iteration inserts must stay as it was. mlir-opt lets the body write anywhere in a shared output."""
        op = self.op
        return number == 0 or not all(map(self._is_whole, itertools.count(), op.mixed_sizes, shape_of(op.dest)))

    def _is_whole(self, dim: int, size: Index, whole: int) -> bool:
        asker = size.op if isinstance(size, Value) else None
        loop = self.op.enclosing(scf.Forall)
        if isinstance(asker, tensor.Dim) and asker.index.const == dim and loop is not None:
            return asker.source in (self.op.dest, loop.outputs[self.op.dest.index - loop.rank])
        return known(size) == whole

    def is_compared(self, op: Op) -> bool:
        return bool(op.traits & PURE) and not op.regions

    def is_elementwise(self, read: int, written: int) -> bool:
        """It is asked only if the source is the whole destination."""
        return self.op.has_unit_strides

    def copies_operands(self) -> bool:
        return False

    def bufferize(self, rw: BufferRewriter) -> Sequence[Value]:
        op, end = self.op, self.op.parent_op
        assert end is not None
        whole, part = rw.move_before(end).buffer(op.dest), rw.buffer(op.source)
        rw.copy(part, rw(_view(op, whole)))
        for user in part.users:
            if user.parent is end.parent and (FREE, part) in (user.effects() or ()):
                user.move_before(end)  # which is after the copy
        return ()
