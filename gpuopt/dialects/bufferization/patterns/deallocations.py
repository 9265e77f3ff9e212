"""The canonical patterns of `bufferization.clone` and `bufferization.dealloc`."""

from __future__ import annotations

from collections.abc import Iterable

from gpuopt.dialects import arith, bufferization, memref
from gpuopt.dialects.memref.shapes import can_cast
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import ALLOCATE, FALSE, FREE, Op, Rewriter, Rules, Value

patterns = Rules()
dealloc_patterns = Rules()


def _frees(op: Op, buffer: Value | None = None) -> bool:
    return any(kind == FREE and buffer in (None, value) for kind, value in op.effects() or ())


@patterns.on(bufferization.Clone)
def redundant_clone(op: bufferization.Clone, rw: Rewriter) -> bool | None:
    """If the block frees the clone or its source, and nothing before that, one buffer serves as both."""
    if op.is_unused:
        rw.erase(op)
        return True
    source, type = op.input, op.out.type
    if source.type is not type and not can_cast(source.type, type):
        return None
    frees = [[user for user in each.users if _frees(user, each)] for each in (op.out, buffer_of(source))]
    if any(len(each) > 1 for each in frees):
        return None
    here = [free for each in frees for free in each if free.parent is op.parent]
    if len(here) != 1:
        return None
    between = op.next
    while between is not here[0]:
        if between is None or _frees(between):
            return None
        between = between.next
    rw.replace(op, source if source.type is type else memref.Cast(source, type))
    rw.erase(here[0])
    return True


def listed(op: bufferization.Dealloc) -> list[tuple[Value, Value]]:
    """Each buffer to free, with its condition."""
    return list(zip(op.memrefs, op.conditions, strict=True))


def relist(op: bufferization.Dealloc, entries: Iterable[tuple[Value, Value]], rw: Rewriter) -> bool:
    """Make the op free these buffers. Says whether that is a change."""
    entries = list(entries)
    if entries == listed(op):
        return False
    op.memrefs = [buffer for buffer, _ in entries]
    op.conditions = [condition for _, condition in entries]
    rw.changed(op)
    return True


@dealloc_patterns.on(bufferization.Dealloc)
def listed_twice(op: bufferization.Dealloc, rw: Rewriter) -> bool:
    merged: dict[Value, Value] = {}
    for buffer, condition in listed(op):
        earlier = merged.get(buffer, condition)
        merged[buffer] = condition if earlier is condition else rw(arith.OrI(earlier, condition))
    return relist(op, merged.items(), rw)


@dealloc_patterns.on(bufferization.Dealloc)
def retained_twice(op: bufferization.Dealloc, rw: Rewriter) -> list[Value] | None:
    distinct = list(dict.fromkeys(op.retained))
    if len(distinct) == len(op.results):
        return None
    shorter = rw.insert(bufferization.Dealloc(op.memrefs, op.conditions, distinct))
    owned = dict(zip(distinct, shorter.results, strict=True))
    return [owned[buffer] for buffer in op.retained]


@dealloc_patterns.on(bufferization.Dealloc)
def frees_nothing(op: bufferization.Dealloc, rw: Rewriter) -> list[Value] | None:
    return None if op.memrefs else [rw(arith.Constant(FALSE))] * len(op.results)


@dealloc_patterns.on(bufferization.Dealloc)
def never_owned(op: bufferization.Dealloc, rw: Rewriter) -> bool:
    return relist(op, [(buffer, condition) for buffer, condition in listed(op) if condition.const != 0], rw)


@dealloc_patterns.on(bufferization.Dealloc)
def base_of_allocation(op: bufferization.Dealloc, rw: Rewriter) -> bool:
    """What `memref.alloc` gives is a whole allocation already."""

    def simplest(buffer: Value) -> Value:
        maker = buffer.op
        if isinstance(maker, memref.ExtractStridedMetadata) and isinstance(maker.source.op, memref.Alloc):
            return maker.source
        return buffer

    return relist(op, [(simplest(buffer), condition) for buffer, condition in listed(op)], rw)


@dealloc_patterns.on(bufferization.Dealloc)
def allocated_only_to_be_freed(op: bufferization.Dealloc, rw: Rewriter) -> bool:
    unused = {
        buffer: maker
        for buffer in op.memrefs
        if buffer.use_count == 1 and (maker := buffer.op) and maker.effects() == [(ALLOCATE, buffer)]
    }
    relist(op, [entry for entry in listed(op) if entry[0] not in unused], rw)
    for maker in unused.values():
        rw.erase(maker)
    return bool(unused)


patterns.extend(dealloc_patterns)
