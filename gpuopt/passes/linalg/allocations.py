"""Bufferizes one op ahead of the others, into a new buffer in some memory space."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.dialects import bufferization, linalg, memref, tensor, vector
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of, sizes_of
from gpuopt.interfaces.bufferization import Options
from gpuopt.ir import Attribute, Decline, MemRefType, Op, Rewriter, TensorType, Value
from gpuopt.passes.bufferize.buffer_types import any_buffer
from gpuopt.passes.bufferize.conversion import convert_op
from gpuopt.passes.bufferize.facts import Opaque, TensorFacts, has_tensors
from gpuopt.passes.bufferize.rewriter import Bufferizer
from gpuopt.passes.linalg.destinations import reified_dynamic_sizes, write_padding


class Allocating(NamedTuple):
    """Ops are given by their names."""

    space: Attribute | None
    alloc_op: str
    copy_op: str
    frees: bool  # at the end of the block
    destination_only: bool  # the op itself stays on tensors


def _allocate(rw: Rewriter, value: Value, how: Allocating) -> Value:
    type = ranked(value)
    sizes: list[Value] = []
    if not type.is_static:
        sizes = reified_dynamic_sizes(rw, value) or dynamic_sizes_of(rw, value)
    kind = memref.Alloc if how.alloc_op == memref.Alloc.name else memref.Alloca
    buffer = rw(kind.of(MemRefType(type.shape, type.element, None, how.space), sizes))
    if how.frees and kind is memref.Alloc:
        with rw.excursion():
            rw.move_before(rw.block.ops[-1]).insert(memref.Dealloc(buffer))
    return buffer


def _copy(rw: Rewriter, source: Value, buffer: Value, how: Allocating) -> None:
    if how.copy_op == bufferization.MaterializeInDestination.name:
        rw.insert(bufferization.MaterializeInDestination(source, buffer, writable=True))
        return
    old = rw(bufferization.ToBuffer(source, any_buffer(source.type, None), read_only=True))
    copy = memref.Copy(old, buffer) if how.copy_op == memref.Copy.name else linalg.Copy.build([old], [buffer])
    insert_whole(rw, copy)


def _tensor_in(buffer: Value, like: Value) -> Op:
    return bufferization.ToTensor(buffer, like.type, restrict=True, writable=True)


def _pad_in_buffer(rw: Rewriter, op: tensor.Pad, how: Allocating) -> Value:
    buffer = _allocate(rw, op.out, how)
    if op.padded_dims:
        write_padding(rw, op, buffer)
    sizes = sizes_of(rw, op.source)
    _copy(rw, op.source, rw(memref.SubView.of(buffer, op.mixed_low, sizes, [1] * len(sizes))), how)
    rw.replace(op, _tensor_in(buffer, op.out))
    return buffer


def _is_undefined(value: Value) -> bool:
    while isinstance(value.op, (tensor.ExtractSlice, tensor.Cast, tensor.ExpandShape, tensor.CollapseShape)):
        value = value.op.operands[0]
    return isinstance(value.op, tensor.Empty) or (isinstance(value.op, bufferization.AllocTensor) and not value.op.copy)


def _destination(op: Op, facts: TensorFacts) -> int:
    """The number of the one operand in whose buffer the results are."""
    model = facts.model(op)
    results = [] if isinstance(model, Opaque) else [value for value in op.results if isinstance(value.type, TensorType)]
    sources = [[operand.number for operand, _ in model.sources(value)] for value in results]
    numbers = {number for each in sources for number in each}
    if len(numbers) != 1 or not all(sources) or not isinstance(op.operands[min(numbers)].type, TensorType):
        raise Decline("its results must be written into one of its operands, which has a rank")
    return numbers.pop()


def bufferize_to_allocation(rw: Rewriter, op: Op, how: Allocating) -> Value:
    """Gives the buffer. Raises `Decline` before any change."""
    rw.build_at(op)
    if isinstance(op, tensor.Pad):
        return _pad_in_buffer(rw, op, how)
    if isinstance(op, bufferization.AllocTensor):
        buffer = _allocate(rw, op.out, how)
        if op.copy:
            _copy(rw, op.copy, buffer, how)
        rw.replace(op, _tensor_in(buffer, op.out))
        return buffer
    facts = TensorFacts(Options())
    writer = (op.masked if isinstance(op, vector.Mask) else None) or op
    number = _destination(writer, facts)
    if not how.destination_only and any(map(has_tensors, writer.walk()[1:])):
        raise Decline("it holds ops on tensors, so only its destination can be bufferized")
    old = writer.operands[number]
    buffer = _allocate(rw, old, how)
    if not _is_undefined(old):
        _copy(rw, old, buffer, how)
    new = _tensor_in(buffer, old) if how.destination_only else bufferization.ToTensor(buffer, old.type)
    writer.set_operand(number, rw(new))
    rw.changed(writer)
    if not how.destination_only:
        _bufferize(rw, op, Bufferizer(facts, rw.listener))
    return buffer


def _bufferize(rw: Rewriter, op: Op, bufferizer: Bufferizer) -> None:
    uses = [use for result in op.results for use in result.uses]
    for each in op.walk_post():
        if has_tensors(each) and not each.is_erased:
            convert_op(bufferizer.facts.model(each), bufferizer)
    rw.inserted += bufferizer.inserted
    for each in bufferizer.inserted:
        if isinstance(each, bufferization.ToTensor) and not each.is_erased and isinstance(each.parent_op, vector.Mask):
            rw.erase(each)  # nothing uses it, and a mask holds just one op
    for use in uses:
        if isinstance(result := use.op.operands[use.index].op, bufferization.ToTensor):
            result.restrict = result.writable = True
