"""Finds data races, whatever the order in which threads happen to run.

Two accesses to a cell are ordered if one thread makes both, or if they are in one block with a barrier
between them. Each access is stamped with one integer, whose bits are, from the top: block, epoch
(barriers passed), thread, op. For each cell and kind of access, two stamps stand for all so far: the
greatest, and the greatest with the block's and the thread's bits inverted. Those name the highest and the
lowest block, and the highest and lowest thread of its last epoch. So if any access is unordered with a
new one, one of the two is.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.machine import Budget
from gpuopt.simulator.memory import Buffer
from gpuopt.simulator.values import Array

Kind = Literal["reads", "writes", "atomically updates"]

_CONFLICTS: dict[Kind, tuple[Kind, ...]] = {
    "reads": ("writes", "atomically updates"),
    "writes": ("reads", "writes", "atomically updates"),
    "atomically updates": ("reads", "writes"),
}
_STAMP_BITS, _OP_BITS, _MIN_EPOCH_BITS = 63, 14, 12


class Race(NamedTuple):
    """The position of an access among those checked, and the earlier one that it races with."""

    position: int
    kind: Kind
    op: Op
    block: int
    thread: int


class RaceDetector:
    """Watches one launch."""

    def __init__(self, launch: Op, blocks: int, threads: int, budget: Budget) -> None:
        self.budget = budget
        self.thread_bits = (threads - 1).bit_length()
        block_bits = (blocks - 1).bit_length()
        self.block_shift = _STAMP_BITS - block_bits
        if self.block_shift < _OP_BITS + self.thread_bits + _MIN_EPOCH_BITS:
            raise Fault("launch-limit", f"{blocks * threads} threads are too many to check for races", launch.loc)
        self.inversion = (2**block_bits - 1) << self.block_shift | (2**self.thread_bits - 1) << _OP_BITS
        self.ops: dict[Op, int] = {}
        self.stamps: dict[tuple[Buffer, Kind], tuple[Array, Array]] = {}

    def stamp(self, block: Array, epoch: Array, thread: Array) -> Array:
        """Without the op. Epochs count from 1, so that 0 is no stamp."""
        stamps: Array = block << self.block_shift | (epoch << self.thread_bits | thread) << _OP_BITS
        return stamps

    def forget_shared(self) -> None:
        self.stamps = {key: stamps for key, stamps in self.stamps.items() if key[0].place != "shared"}

    def find(self, buffer: Buffer, kind: Kind, cells: Array, stamps: Array, changes: Array | None) -> Race | None:
        """A write races with another only where it `changes` the cell."""
        for other in _CONFLICTS[kind]:
            for known, inversion in zip(self.stamps.get((buffer, other), ()), (0, self.inversion), strict=False):
                earlier = known[cells]
                if not earlier.any():
                    break
                apart = (earlier ^ stamps ^ inversion) >> _OP_BITS
                other_block = apart >> (self.block_shift - _OP_BITS) != 0
                other_thread_in_epoch = (apart != 0) & (apart >> self.thread_bits == 0)
                racing = (earlier != 0) & (other_block | other_thread_in_epoch)
                if changes is not None and other == "writes":
                    racing &= changes
                if racing.any():
                    position = int(racing.argmax())
                    return self._race(position, other, int(earlier[position]) ^ inversion)
        return None

    def _race(self, position: int, kind: Kind, stamp: int) -> Race:
        op = list(self.ops)[stamp % 2**_OP_BITS]
        return Race(position, kind, op, stamp >> self.block_shift, (stamp >> _OP_BITS) % 2**self.thread_bits)

    def record(self, op: Op, buffer: Buffer, kind: Kind, cells: Array, stamps: Array) -> None:
        if (buffer, kind) not in self.stamps:
            what = f"looking for races in {buffer} (--no-checks does not)"
            both = self.budget.zeros(2 * buffer.data.size, np.dtype(np.int64), op.loc, what)
            self.stamps[buffer, kind] = both[: buffer.data.size], both[buffer.data.size :]
        highest, lowest = self.stamps[buffer, kind]
        stamps = stamps | self.ops.setdefault(op, len(self.ops)) % 2**_OP_BITS
        np.maximum.at(highest, cells, stamps)
        np.maximum.at(lowest, cells, stamps ^ self.inversion)
