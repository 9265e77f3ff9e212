"""The ops that make a new tensor, which gets a new buffer."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from gpuopt.dialects import affine, arith, bufferization, linalg, memref, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor.sizes import dim_op, size_of, sizes_of
from gpuopt.interfaces.bufferization import BUFFERIZATION, Bufferizable, BufferRewriter, BufferType
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineMap, AffineSymbol, MemRefType, Region, Value, element_of
from gpuopt.passes.bufferize.buffer_types import plain_buffer


def _new_buffer(rw: BufferRewriter, result: Value) -> Value:
    new = rw.new_tensor(result, copy=False)
    return rw(bufferization.ToBuffer(new, rw.buffer_type(new)))


def _generated(rw: BufferRewriter, result: Value, generator: Region) -> Value:
    """A new tensor, filled by a `linalg.map` that runs the generator for each index."""
    filler = rw.insert(linalg.Map.build([], rw.new_tensor(result, copy=False)))
    end = last_op(generator)
    with rw.excursion():
        rw.move_to_end(filler.body)
        indices = [rw(linalg.Index(dim)) for dim in range(len(generator.args))]
        rw.inline_block(generator.entry, filler.body, None, indices)
        rw.loc = end.loc
        rw.replace(end, linalg.Yield(end.operands))
    return filler.result


def _starts_past_the_end(whole: Value, offsets: Sequence[Index]) -> bool:
    """An empty part may, but no slice is allowed to."""
    pairs = zip(offsets, shape_of(whole), strict=True)
    return any(isinstance(offset, int) and offset >= size != DYNAMIC for offset, size in pairs)


@BUFFERIZATION.on(tensor.Empty)
class Empty(Bufferizable[tensor.Empty]):
    def is_undefined(self, result: Value) -> bool:
        return True

    def bufferize(self, rw: BufferRewriter) -> Value | None:
        op, options = self.op, self.facts.options
        if op.is_unused:
            rw.erase(op)
            return None
        if op.operands or options.dialect_filter:
            return rw.new_tensor(op.out, copy=False)
        # The commonest case needs no `alloc_tensor` on the way.
        type = MemRefType(shape_of(op.out), element_of(op.out.type), None, rw.default_space(op.out))
        return rw(memref.Alloc.of(type, (), options.alignment))


@BUFFERIZATION.on(tensor.FromElements)
class FromElements(Bufferizable[tensor.FromElements]):
    def bufferize(self, rw: BufferRewriter) -> Value:
        op, shape = self.op, shape_of(self.op.out)
        buffer = _new_buffer(rw, op.out)
        numbers = [rw(arith.index_constant(each)) for each in range(max(shape, default=0) if op.elements else 0)]
        for element, indices in zip(op.elements, itertools.product(*[numbers[:size] for size in shape]), strict=True):
            rw.insert(memref.Store(element, buffer, indices))
        return buffer


@BUFFERIZATION.on(tensor.Splat)
class Splat(Bufferizable[tensor.Splat]):
    def bufferize(self, rw: BufferRewriter) -> Value:
        filler = rw.insert(linalg.Map.build([], rw.new_tensor(self.op.out, copy=False)))
        with rw.excursion():
            rw.move_to_end(filler.body).insert(linalg.Yield([self.op.input]))
        return filler.result


@BUFFERIZATION.on(tensor.Generate)
class Generate(Bufferizable[tensor.Generate]):
    def bufferize(self, rw: BufferRewriter) -> Value:
        return _generated(rw, self.op.out, self.op.body)


@BUFFERIZATION.on(tensor.Pad)
class Pad(Bufferizable[tensor.Pad]):
    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType:
        return plain_buffer(value.type, rw.buffer_type(self.op.source).space)

    def bufferize(self, rw: BufferRewriter) -> Value:
        op, low, high = self.op, self.op.mixed_low, self.op.mixed_high
        total = AffineMap(0, 3, (AffineSymbol(0) + AffineSymbol(1) + AffineSymbol(2),))
        for dim, size in enumerate(shape_of(op.out)):
            if size == DYNAMIC:  # mlir-opt computes these sizes twice, and leaves the first unused
                parts = [rw(dim_op(rw, op.source, dim)), as_value(rw, low[dim]), as_value(rw, high[dim])]
                rw.insert(affine.Apply(total, parts))
        filled = _generated(rw, op.out, op.region)
        if _starts_past_the_end(op.out, low):
            return filled
        return rw(tensor.InsertSlice.of(op.source, filled, low, sizes_of(rw, op.source), [1] * len(low)))


@BUFFERIZATION.on(tensor.Concat)
class Concat(Bufferizable[tensor.Concat]):
    def bufferize(self, rw: BufferRewriter) -> Value:
        op, whole = self.op, _new_buffer(rw, self.op.out)
        sizes = sizes_of(rw, whole)
        offsets: list[Index] = [0] * len(sizes)
        for value in op.inputs:
            part = rw.buffer(value)
            sizes[op.dim] = size_of(rw, part, op.dim)
            if not _starts_past_the_end(op.out, offsets):
                rw.copy(part, rw(memref.SubView.of(whole, offsets, sizes, [1] * len(sizes))))
            offsets[op.dim] = apply(rw, AffineSymbol(0) + AffineSymbol(1), (), [offsets[op.dim], sizes[op.dim]])
        return whole
