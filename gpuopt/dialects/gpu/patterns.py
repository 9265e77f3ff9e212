"""The gpu dialect's canonical patterns."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.dialects.gpu import Alloc, Barrier, Launch, Memcpy, Wait
from gpuopt.ir import ALLOCATE, DYNAMIC, FREE, MemRefType, Op, Rewriter, Rules, Value

patterns = Rules()


@patterns.on(Launch)
def only_id_is_zero(op: Launch, rw: Rewriter) -> bool:
    pairs = zip(op.block_ids + op.thread_ids, op.grid_size + op.block_size, strict=True)
    ids = [id for id, size in pairs if id.is_used and size.const == 1]
    if ids:
        zero = rw.move_to_start(op.body.entry)(arith.index_constant(0))
        for id in ids:
            rw.replace_uses(id, zero)
    return bool(ids)


@patterns.on(Barrier)
def repeated_barrier(op: Barrier, rw: Rewriter) -> Sequence[Value] | None:
    return () if isinstance(op.next, Barrier) else None


@patterns.on(Wait)
def drop_tokens_of_nothing(op: Wait, rw: Rewriter) -> bool:
    kept = [each for each in op.operands if not isinstance(each.op, Wait) or each.op.operands]
    if len(kept) == len(op.operands):
        return False
    op.set_operands(kept)
    rw.changed(op)
    return True


@patterns.on(Wait)
def needless_wait(op: Wait, rw: Rewriter) -> Value | bool:
    if op.async_token and len(op.operands) == 1:
        return op.operands[0]
    is_needless = op.is_unused if op.async_token else not op.operands
    if is_needless:
        rw.erase(op)
    return is_needless


@patterns.on(Alloc)
def sizes_of_allocation(op: Alloc, rw: Rewriter) -> bool:
    """`memref.dim` of a dynamic dimension is the size that was asked for."""
    assert isinstance(op.memref.type, MemRefType)
    dynamic = [dim for dim, size in enumerate(op.memref.type.shape) if size == DYNAMIC]
    sizes = dict(zip(dynamic, op.dynamic_sizes, strict=True))
    queries = [user for user in op.memref.users if user.name == "memref.dim" and user.operands[1].const in sizes]
    for query in queries:
        rw.replace(query, sizes[query.operands[1].const])
    return bool(queries)


def _only_does(op: Op | None, effect: int, buffer: Value) -> bool:
    return op is not None and [kind for kind, value in op.effects() or () if value is buffer] == [effect]


@patterns.on(Memcpy)
def copy_that_nobody_reads(op: Memcpy, rw: Rewriter) -> Sequence[Value] | None:
    buffer = op.dst
    if len(op.async_dependencies) != len(op.results) or not _only_does(buffer.op, ALLOCATE, buffer):
        return None
    return op.async_dependencies if all(user is op or _only_does(user, FREE, buffer) for user in buffer.users) else None
