"""The order that releases and acquires give the threads of a launch.

Atomics and fences are only logged as they run. The log is read when two accesses look like a race: they are none if a
path leads from the first to the second, through barriers and from releases to the acquires that read them.

An atomic that only reads is a *poll*. Threads that wait for a lock make a quadratic number of those, so each thread's
last poll is held in an array until it does something else, and a repeat of it takes its place.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.values import Array


class Point(NamedTuple):
    """A moment of a thread. `epoch` counts its block's barriers, and `time` the launch's events so far."""

    block: int
    thread: int
    epoch: int
    time: int


class Sync(NamedTuple):
    """What an atomic access or a fence does. A fence neither reads nor writes."""

    reads: bool = False
    writes: bool = False
    acquires: bool = False
    releases: bool = False
    is_within_block: bool = False  # its scope


class _Site(NamedTuple):
    op: Op | None
    sync: Sync
    space: Hashable


class _Event(NamedTuple):
    site: int  # counted from 1
    columns: Array  # the cell, the block, the thread and the epoch of each lane, in the order in which they act


# The releases to one cell since the last plain store to it, of one block or of all. Acquires see a prefix of that.
_Channel = tuple[Hashable, int | None]
_Link = tuple[Point, _Channel, int]


class _Links:
    """Where threads release to channels, with the number of each release; or acquire, with how many they see."""

    def __init__(self) -> None:
        self.of_thread: dict[tuple[int, int], list[_Link]] = defaultdict(list)
        self.of_epoch: dict[int, dict[int, list[_Link]]] = defaultdict(lambda: defaultdict(list))

    def add(self, point: Point, channel: _Channel, number: int) -> None:
        self.of_thread[point.block, point.thread].append((point, channel, number))
        self.of_epoch[point.block][point.epoch].append((point, channel, number))

    def beside(self, point: Point, direction: int) -> list[_Link]:
        """Those that are known to come after a point, or with a direction of -1 before it."""
        own = self.of_thread.get((point.block, point.thread), ())
        found = [link for link in own if (link[0].time - point.time) * direction >= 0]
        for epoch, links in self.of_epoch.get(point.block, {}).items():
            if (epoch - point.epoch) * direction > 0:
                found += links
        return found


class Ordering:
    def __init__(self, blocks: int, threads: int) -> None:
        self.time = 0
        self.has_acquired = False
        self._shape = blocks, threads
        self._log: list[_Event] = []
        self._sites: dict[_Site, int] = {}
        self._site_list: list[_Site] = []
        self._releases, self._acquires = _Links(), _Links()
        self._channels: dict[_Channel, list[Point]] = defaultdict(list)
        self._times: dict[_Channel, list[int]] = defaultdict(list)  # of the write that made each of those releases
        self._stores: dict[Hashable, list[int]] = defaultdict(list)  # their times, by cell
        self._epochs: dict[int, int] = {}  # by block: none of its polls from before this epoch is held
        # By thread: its last releasing fence, and what its relaxed reads have seen, for an acquiring fence to come.
        self._fences: dict[tuple[int, int], tuple[Point, bool]] = {}
        self._seen: dict[tuple[int, int], dict[_Channel, int]] = defaultdict(dict)

    def record(self, op: Op | None, sync: Sync, space: Hashable, columns: Array) -> None:
        """`space` is what the cells are numbers in."""
        site = _Site(op, sync, space)
        if site not in self._sites:
            self._site_list.append(site)
            self._sites[site] = len(self._site_list)
        self._log.append(_Event(self._sites[site], columns))
        self.has_acquired |= sync.acquires
        self.time += 1

    @cached_property
    def _polls(self) -> Array:
        """By block and thread: the site, cell, epoch and time of the poll that is held, or zeros."""
        return np.zeros((*self._shape, 4), np.int64)

    def _read_log(self) -> None:
        for time, (site, columns) in enumerate(self._log, self.time - len(self._log)):
            _, sync, space = self._site_list[site - 1]
            cells, blocks, threads, epochs = columns
            held = self._polls[blocks, threads]
            is_repeat = (held[:, 0] == site) & (held[:, 1] == cells) & (held[:, 2] == epochs)
            goes_on = (held[:, 0] != 0) & ~is_repeat
            self._settle(blocks[goes_on], threads[goes_on])
            if sync.reads and not sync.writes:
                self._polls[blocks, threads] = np.stack(np.broadcast_arrays(site, cells, epochs, time), axis=1)
                continue
            for cell, block, thread, epoch in columns.T.tolist():
                point = Point(block, thread, epoch, time)
                self._settle_earlier_epochs(point)
                if sync.writes:
                    self._write(sync, (space, cell), point)
                else:
                    self._fence(sync, point)
        self._log.clear()

    def _settle(self, blocks: Array, threads: Array) -> None:
        """Make links of the polls that these threads hold."""
        polls = self._polls[blocks, threads].tolist()
        self._polls[blocks, threads] = 0
        for block, thread, (site, cell, epoch, time) in zip(blocks.tolist(), threads.tolist(), polls, strict=True):
            if site:
                _, sync, space = self._site_list[site - 1]
                self._read(sync, (space, cell), Point(block, thread, epoch, time))

    def _settle_earlier_epochs(self, point: Point) -> None:
        """Past a barrier, a thread knows what any other of its block has acquired."""
        if point.epoch > self._epochs.get(point.block, 1):
            self._epochs[point.block] = point.epoch
            epochs = self._polls[point.block, :, 2]
            threads = np.flatnonzero((epochs > 0) & (epochs < point.epoch))
            self._settle(np.full_like(threads, point.block), threads)

    def _channels_of(self, cell: Hashable, point: Point) -> tuple[_Channel, _Channel]:
        """That of the point's block, and that of all."""
        stores = bisect_right(self._stores.get(cell, ()), point.time)
        return ((cell, stores), point.block), ((cell, stores), None)

    def _read(self, sync: Sync, cell: Hashable, point: Point) -> None:
        near, far = self._channels_of(cell, point)
        for channel in near, far:
            if count := bisect_right(self._times.get(channel, ()), point.time):
                self._seen[point.block, point.thread][channel] = count
                if sync.acquires and (channel is near or not sync.is_within_block):
                    self._acquires.add(point, channel, count)

    def _write(self, sync: Sync, cell: Hashable, point: Point) -> None:
        if sync.reads:
            self._read(sync, cell, point)
        else:
            self._stores[cell].append(point.time)
        release = (point, sync.is_within_block) if sync.releases else self._fences.get((point.block, point.thread))
        if release:
            near, far = self._channels_of(cell, point)
            for channel in (near,) if release[1] else (near, far):
                self._releases.add(release[0], channel, len(self._channels[channel]))
                self._channels[channel].append(release[0])
                self._times[channel].append(point.time)

    def _fence(self, sync: Sync, point: Point) -> None:
        thread = point.block, point.thread
        for channel, count in self._seen[thread].items() if sync.acquires else ():
            if channel[1] is not None or not sync.is_within_block:
                self._acquires.add(point, channel, count)
        if sync.releases:
            self._fences[thread] = point, sync.is_within_block

    def is_ordered(self, earlier: Point, later: Point) -> bool:
        self._read_log()
        self._settle(np.array([later.block]), np.array([later.thread]))
        self._settle_earlier_epochs(later)
        wanted: dict[_Channel, int] = {}
        for _, channel, number in self._releases.beside(earlier, 1):
            wanted[channel] = min(number, wanted.get(channel, number))
        reached: dict[_Channel, int] = {}
        pending = [later] if wanted else []
        while pending:
            links = self._acquires.beside(pending.pop(), -1)
            if any(wanted.get(channel, count) < count for _, channel, count in links):
                return True
            for _, channel, count in links:
                if count > reached.get(channel, 0):
                    pending += self._channels[channel][reached.get(channel, 0) : count]
                    reached[channel] = count
        return False
