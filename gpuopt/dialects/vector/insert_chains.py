"""An index of each chain of `vector.insert` ops, so that an extract finds its element without walking the chain.

A run is a stretch of a chain whose positions are known and of one length. It watches its ops, and a change to the
position or the destination of one cuts the run off there.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeGuard

from gpuopt.dialects import vector
from gpuopt.ir import Op, Value

_STORED_OPERAND = 0


class _Run:
    def __init__(self) -> None:
        self.ops: list[vector.Insert] = []  # each is the destination of the next
        self.positions: list[tuple[int, ...]] = []
        self.writers: dict[tuple[int, ...], list[int]] = {}  # the numbers of the ops that write each position

    def append(self, op: vector.Insert) -> None:
        position, number = tuple(op.static_position), len(self.ops)
        op.watcher = _Member(self, number)
        self.ops.append(op)
        self.positions.append(position)
        self.writers.setdefault(position, []).append(number)

    def cut(self, number: int) -> None:
        while len(self.ops) > number:
            self.ops.pop().watcher = None
            self.writers[self.positions.pop()].pop()


class _Member:
    def __init__(self, run: _Run, number: int) -> None:
        self.run, self.number = run, number

    def __call__(self, operand: int | None) -> None:
        if operand != _STORED_OPERAND:
            self.run.cut(self.number)


def _may_join(op: Op | None, depth: int) -> TypeGuard[vector.Insert]:
    if not isinstance(op, vector.Insert):
        return False
    return len(op.static_position) == depth and min(op.static_position, default=0) >= 0 and op.fits


def _member(op: vector.Insert, depth: int) -> _Member | None:
    """The place of `op` in its run. It is indexed, with the ops before it, if it has not been."""
    new: dict[vector.Insert, None] = {}
    link: Op | None = op
    while _may_join(link, depth) and not isinstance(link.watcher, _Member) and link not in new:
        new[link] = None
        link = link.dest.op
    if new:
        earlier = link.watcher if _may_join(link, depth) else None
        run = earlier.run if isinstance(earlier, _Member) and earlier.run.ops[-1] is link else _Run()
        for each in reversed(new):
            run.append(each)
    return op.watcher if isinstance(op.watcher, _Member) else None


def skip_other_inserts(op: vector.Insert, place: Sequence[int]) -> Value:
    """The earliest vector, as far as one run tells, that has at `place` what the destination of `op` has there.

    `op` writes elsewhere. A negative number in `place` stands for a whole dimension.
    """
    depth = len(op.static_position)
    position = tuple(place[:depth])
    member = _member(op, depth) if min(position, default=0) >= 0 else None
    if member is None:
        return op.dest
    run = member.run
    writers = run.writers.get(position, ())
    count = bisect_right(writers, member.number)
    return run.ops[writers[count - 1]].out if count else run.ops[0].dest
