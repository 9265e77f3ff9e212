"""Finds data races, whatever the order in which threads happen to run.

Two accesses to a cell are ordered if one thread makes both, if they are in one block with a barrier between them, or by
`ordering.py` or `handovers.py`.

Each access is stamped with one integer, whose bits are, from the top: block, epoch (barriers passed), thread, site (an
op at a time). For each cell and kind of access, two stamps stand for all so far: the greatest, and the greatest with
the block's and the thread's bits inverted. Those name the highest and the lowest block, and the highest and lowest
thread of its last epoch. So if barriers leave any access unordered with a new one, one of the two is.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.handovers import shuffled_into
from gpuopt.simulator.memory import CONFLICTS, Buffer, Kind
from gpuopt.simulator.ordering import Ordering, Point
from gpuopt.simulator.values import Array

_STAMP_BITS, _LEAST_FIELD_BITS = 63, 13


class Race(NamedTuple):
    """The position of an access among those checked, and the earlier one that it races with."""

    position: int
    kind: Kind
    op: Op
    block: int
    thread: int


class RaceDetector:
    """Watches one launch. Its stamps are shadows of the buffers, under the kind of access."""

    def __init__(self, launch: Op, blocks: int, threads: int, subgroup_size: int) -> None:
        self.launch = launch
        self.subgroup_size = subgroup_size
        self.shuffled_into = cache(shuffled_into)
        self.thread_bits = (threads - 1).bit_length()
        block_bits = (blocks - 1).bit_length()
        self.block_shift = _STAMP_BITS - block_bits
        self.site_bits = (self.block_shift - self.thread_bits) // 2
        self.epoch_bits = self.block_shift - self.thread_bits - self.site_bits
        if self.site_bits < _LEAST_FIELD_BITS:
            raise self._too_many(f"{blocks * threads} threads")
        self.inversion = (2**block_bits - 1) << self.block_shift | (2**self.thread_bits - 1) << self.site_bits
        self.ordering = Ordering(blocks, threads)
        self._sites: dict[tuple[Op, int], int] = {}
        self._site_list: list[tuple[Op, int]] = []
        self._buffers: set[Buffer] = set()

    def _too_many(self, what: str) -> Fault:
        return Fault("launch-limit", f"{what} are too many to check for races (--no-checks does not)", self.launch.loc)

    def stamp(self, block: Array, epoch: Array, thread: Array) -> Array:
        """Without the site. Epochs count from 1, so that 0 is no stamp."""
        if epoch.max() >> self.epoch_bits:
            raise self._too_many(f"{epoch.max()} barriers")
        stamps: Array = block << self.block_shift | (epoch << self.thread_bits | thread) << self.site_bits
        return stamps

    def forget(self, buffer: Buffer) -> None:
        self._buffers.discard(buffer)
        for kind in CONFLICTS:
            buffer.shadows.pop(kind, None)

    def close(self) -> None:
        for buffer in list(self._buffers):
            self.forget(buffer)

    def find(
        self, op: Op, buffer: Buffer, kind: Kind, cells: Array, stamps: Array, changes: Array | None
    ) -> Race | None:
        """A write races with another only where it `changes` the cell."""
        for other in CONFLICTS[kind]:
            for known, inversion in zip(buffer.shadows.get(other, ()), (0, self.inversion), strict=False):
                earlier = known[cells]
                if not earlier.any():
                    break
                apart = (earlier ^ stamps ^ inversion) >> self.site_bits
                other_block = apart >> (self.block_shift - self.site_bits) != 0
                other_thread_in_epoch = (apart != 0) & (apart >> self.thread_bits == 0)
                racing = (earlier != 0) & (other_block | other_thread_in_epoch)
                if changes is not None and other == "writes":
                    racing &= changes
                if racing.any() and (race := self._unordered(op, racing, other, earlier ^ inversion, stamps)):
                    return race
        return None

    def _point(self, stamp: int, time: int) -> Point:
        epoch, thread = divmod(stamp % 2**self.block_shift >> self.site_bits, 2**self.thread_bits)
        return Point(stamp >> self.block_shift, thread, epoch, time)

    def _unordered(self, later: Op, racing: Array, kind: Kind, earlier: Array, stamps: Array) -> Race | None:
        ordered: set[tuple[int, int]] = set()
        for position in map(int, np.flatnonzero(racing)):
            pair = first, second = int(earlier[position]), int(stamps[position])
            if pair not in ordered:
                op, time = self._site_list[first % 2**self.site_bits]
                before, now = self._point(first, time), self._point(second, self.ordering.time)
                is_near = (before.block, before.thread // self.subgroup_size) == (
                    now.block,
                    now.thread // self.subgroup_size,
                )
                is_handed_over = kind == "reads" and is_near and op in self.shuffled_into(later)
                if not (is_handed_over or (self.ordering.has_acquired and self.ordering.is_ordered(before, now))):
                    return Race(position, kind, op, before.block, before.thread)
                ordered.add(pair)
        return None

    def record(self, op: Op, buffer: Buffer, kind: Kind, cells: Array, stamps: Array, changes: Array | None) -> None:
        if changes is not None and self.ordering.has_acquired:
            # All that came before is ordered before this write, which may not have the greatest stamp.
            for other in CONFLICTS.keys() & buffer.shadows.keys():
                buffer.shadows[other][:, cells[changes]] = 0
        if kind not in buffer.shadows:
            buffer.shadows[kind] = buffer.shadow(np.int64, op.loc, (2,))
            self._buffers.add(buffer)
        site = op, self.ordering.time
        if site not in self._sites:
            if len(self._sites) >> self.site_bits:
                raise self._too_many(f"{self.ordering.time} atomics and fences")
            self._sites[site] = len(self._sites)
            self._site_list.append(site)
        highest, lowest = buffer.shadows[kind]
        stamps = stamps | self._sites[site]
        np.maximum.at(highest, cells, stamps)
        np.maximum.at(lowest, cells, stamps ^ self.inversion)
