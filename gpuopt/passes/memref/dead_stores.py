"""Forwards vector writes to reads, and erases the writes and the buffers that nothing reads."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import memref, vector
from gpuopt.dialects.vector.folds.transfers import are_disjoint, reads_back, same_place
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.memory import view_source
from gpuopt.ir import FREE, READ, WRITE, MemRefType, Op, Rewriter, Value

_MAX_DISTANCE = 500  # ops between a write and what is compared with it, which keeps the time linear


def _before(op: Op) -> Iterator[tuple[Op, bool]]:
    """The ops that may run before this one, nearest first; each with whether it must have."""
    while True:
        while op.prev is not None:
            op = op.prev
            yield op, True
        block, owner = op.parent, op.parent_op
        if block is None or block.parent is None or not block.is_entry or not isinstance(owner, RegionBranch):
            return
        if owner.may_repeat(block.parent) or owner.dialect == "gpu":
            yield owner, False
        op = owner


def _after(op: Op) -> Iterator[Op]:
    while op.next is not None:
        op = op.next
        yield op


def _is_apart(other: Op, transfer: vector.Transfer) -> bool:
    return isinstance(other, vector.Transfer) and other.base is transfer.base and are_disjoint(other, transfer)


def _written(read: vector.TransferRead, aliases: Aliases) -> Value | None:
    for op, has_run in islice(_before(read), _MAX_DISTANCE):
        if has_run and isinstance(op, vector.TransferWrite) and op.base is read.base and reads_back(read, op):
            return op.value_to_store
        if not _is_apart(op, read) and aliases.may_touch(op, read.base, WRITE | FREE):
            break
    return None


def _is_overwritten(write: vector.TransferWrite, aliases: Aliases) -> bool:
    for op in islice(_after(write), _MAX_DISTANCE):
        if isinstance(op, vector.TransferWrite) and op.base is write.base and same_place(op, write):
            return op.mask in (None, write.mask)
        if not _is_apart(op, write) and aliases.may_touch(op, write.base, READ):
            break
    return False


def forward_transfers(rw: Rewriter, root: Op) -> None:
    aliases = Aliases()
    transfers = [op for op in root.find(vector.Transfer) if isinstance(op.base.type, MemRefType) and not op.masked_by]
    for op in transfers:
        if isinstance(op, vector.TransferRead) and (value := _written(op, aliases)):
            rw.replace(op, value)
    for op in transfers:
        if isinstance(op, vector.TransferWrite) and _is_overwritten(op, aliases):
            rw.erase(op)


def _writers(buffer: Value) -> list[Op] | None:
    """All that use it or its views, users first, if they do nothing but write to it or free it."""
    found: list[Op] = []
    for user in buffer.users:
        effects = user.effects()
        only_writes = effects and all([kind in (WRITE, FREE) and on is buffer for kind, on in effects])
        if len(user.results) == 1 and view_source(user.result) is buffer:
            if (further := _writers(user.result)) is None:
                return None
            found += further
        elif user.results or user.regions or user.operands.count(buffer) > 1 or not only_writes:
            return None
        mask = user.masked_by if isinstance(user, vector.Transfer) else None
        found.append(mask or user)
    return found


def erase_unread_buffers(rw: Rewriter, root: Op) -> None:
    for alloc in root.find(memref.AllocLike):
        if (writers := _writers(alloc.out)) is not None:
            for op in (*writers, alloc):
                rw.erase(op)
