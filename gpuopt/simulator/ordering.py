"""The order that releases and acquires give the threads of a launch.

Atomics and fences are only logged as they run. The log is read when two accesses look like a race: they are none if a
path leads from the first to the second, through barriers and from releases to the acquires that read them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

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


class _Event(NamedTuple):
    sync: Sync
    space: Hashable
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
    def __init__(self) -> None:
        self.time = 0
        self.has_acquired = False
        self._log: list[_Event] = []
        self._releases, self._acquires = _Links(), _Links()
        self._channels: dict[_Channel, list[Point]] = defaultdict(list)
        self._stores: dict[Hashable, int] = defaultdict(int)
        # By thread: its last releasing fence, and what its relaxed reads have seen, for an acquiring fence to come.
        self._fences: dict[tuple[int, int], tuple[Point, bool]] = {}
        self._seen: dict[tuple[int, int], dict[_Channel, int]] = defaultdict(dict)

    def record(self, sync: Sync, space: Hashable, columns: Array) -> None:
        """`space` is what the cells are numbers in."""
        self._log.append(_Event(sync, space, columns))
        self.has_acquired |= sync.acquires
        self.time += 1

    def _read_log(self) -> None:
        for time, (sync, space, columns) in enumerate(self._log, self.time - len(self._log)):
            for cell, block, thread, epoch in columns.T.tolist():
                point = Point(block, thread, epoch, time)
                if sync.reads or sync.writes:
                    self._access(sync, (space, cell), point)
                else:
                    self._fence(sync, point)
        self._log.clear()

    def _access(self, sync: Sync, cell: Hashable, point: Point) -> None:
        thread = point.block, point.thread
        if not sync.reads:
            self._stores[cell] += 1
        near, far = (((cell, self._stores[cell]), scope) for scope in (point.block, None))
        for channel in (near, far) if sync.reads else ():
            if count := len(self._channels.get(channel, ())):
                self._seen[thread][channel] = count
                if sync.acquires and (channel is near or not sync.is_within_block):
                    self._acquires.add(point, channel, count)
        release = (point, sync.is_within_block) if sync.releases else self._fences.get(thread)
        if sync.writes and release:
            for channel in (near,) if release[1] else (near, far):
                self._releases.add(release[0], channel, len(self._channels[channel]))
                self._channels[channel].append(release[0])

    def _fence(self, sync: Sync, point: Point) -> None:
        thread = point.block, point.thread
        for channel, count in self._seen[thread].items() if sync.acquires else ():
            if channel[1] is not None or not sync.is_within_block:
                self._acquires.add(point, channel, count)
        if sync.releases:
            self._fences[thread] = point, sync.is_within_block

    def is_ordered(self, earlier: Point, later: Point) -> bool:
        self._read_log()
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
