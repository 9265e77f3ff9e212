"""Blocks of a launch that run together: which lane is which thread, their barriers, and what they print."""

from __future__ import annotations

import math
from collections.abc import Hashable
from functools import cached_property
from typing import TypeVar

import numpy as np

from gpuopt.ir import Op
from gpuopt.passes.cuf.markers import name_on
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.kept import Kept
from gpuopt.simulator.launch import Launch, Sizes
from gpuopt.simulator.memory import Buffer
from gpuopt.simulator.nodes import Unit
from gpuopt.simulator.ordering import Sync
from gpuopt.simulator.races import RaceDetector
from gpuopt.simulator.values import ALL, Array, index_value

_Number = TypeVar("_Number", int, Array)


def _coordinates(number: _Number, sizes: Sizes) -> tuple[_Number, _Number, _Number]:
    x, y, _ = sizes
    return number % x, number // x % y, number // (x * y)


class Batch:
    """Consecutive blocks of a launch. The threads of a block are consecutive lanes, with x counting fastest."""

    def __init__(self, launch: Launch, blocks: range, subgroup_size: int, races: RaceDetector | None) -> None:
        self.launch = launch
        self.blocks = blocks
        self.races = races
        self.block_size = math.prod(launch.block)
        self.lanes = np.arange(len(blocks) * self.block_size)
        self.slot, self.thread = np.divmod(self.lanes, self.block_size)  # the slot is a block's place in the batch
        self.lane_id = self.thread % subgroup_size
        self.epochs = np.ones(len(blocks), np.int64)
        self.shared: dict[object, Buffer] = {}  # what is allocated once for its blocks, by what asks for it
        self.private: dict[int, Buffer] = {}  # what threads have taken from the heap, by serial number
        self.state = Kept()
        self.printed: list[tuple[tuple[int, int, int], str]] = []

    def _per_lane(self, number: Array, sizes: Sizes) -> list[Array]:
        return [each if size > 1 else each[:1] for each, size in zip(_coordinates(number, sizes), sizes, strict=True)]

    @cached_property
    def indices(self) -> dict[str, list[Array]]:
        """For x, y and z, by the name of the gpu op that reads them."""
        grid, block, cluster = self.launch.grid, self.launch.block, self.launch.cluster
        block_id = self._per_lane(self.blocks.start + (self.slot if len(self.blocks) > 1 else self.slot[:1]), grid)
        thread_id = self._per_lane(self.thread, block)
        return {
            "block_id": block_id,
            "thread_id": thread_id,
            "grid_dim": list(map(index_value, grid)),
            "block_dim": list(map(index_value, block)),
            "cluster_id": [id // size for id, size in zip(block_id, cluster, strict=True)],
            "cluster_dim_blocks": list(map(index_value, cluster)),
            "cluster_dim": [index_value(blocks // size) for blocks, size in zip(grid, cluster, strict=True)],
            "cluster_block_id": [id % size for id, size in zip(block_id, cluster, strict=True)],
            "global_id": [b * size + t for b, size, t in zip(block_id, block, thread_id, strict=True)],
        }

    @cached_property
    def leaders(self) -> Array:
        """The first lane of each subgroup."""
        return np.flatnonzero(self.lane_id == 0)

    @cached_property
    def subgroups(self) -> Array:
        """The number of each lane's subgroup."""
        return np.asarray(np.cumsum(self.lane_id == 0) - 1)

    def units(self) -> dict[Unit, Array]:
        return {"block": self.slot, "subgroup": self.subgroups}

    @cached_property
    def stamps(self) -> Array:
        assert self.races
        return self.races.stamp(self.blocks.start + self.slot, self.epochs[self.slot], self.thread)

    def ids(self, lane: int) -> tuple[Sizes, Sizes]:
        """The block and the thread."""
        slot, thread = divmod(lane, self.block_size)
        return _coordinates(self.blocks.start + slot, self.launch.grid), _coordinates(thread, self.launch.block)

    def who(self, lane: int) -> str:
        """`lane` may be that of another batch, counted from this one's first."""
        first = 1 if name_on(self.launch.kernel) else 0  # as Fortran counts
        block, thread = (tuple([first + each for each in ids]) for ids in self.ids(lane))
        return f"thread {thread} of block {block}"

    def synchronize(self, mask: Array, op: Op) -> None:
        """The threads of `mask` arrive at a barrier."""
        self.__dict__.pop("stamps", None)
        if mask is ALL:
            self.epochs += 1
            if self.races:
                for buffer in self.shared.values():
                    self.races.forget(buffer)
            return
        arrivals = mask.reshape(-1, self.block_size).sum(axis=1)
        self.epochs += arrivals > 0
        missing = (arrivals > 0)[self.slot] & ~mask
        if self.races and missing.any():
            lane = int(missing.argmax())
            count = f"only {arrivals[self.slot[lane]]} of the block's {self.block_size} threads do"
            raise Fault("divergent-barrier", f"{self.who(lane)} does not reach this '{op.name}'; {count}", op.loc)

    def order(self, op: Op | None, sync: Sync, space: Hashable, cells: Array, lanes: Array) -> None:
        """Record an atomic access or a fence, which `lanes` make one after the other."""
        if self.races:
            slots = self.slot[lanes]
            columns = np.broadcast_arrays(cells, self.blocks.start + slots, self.thread[lanes], self.epochs[slots])
            self.races.ordering.record(op, sync, space, np.stack(columns))

    def print(self, lane: int, text: str) -> None:
        slot, thread = divmod(lane, self.block_size)
        self.printed.append(((slot, int(self.epochs[slot]), thread), text))

    @property
    def output(self) -> str:
        """In an order that a GPU could give, and that does not depend on how branches were laid out."""
        return "".join([text for _, text in sorted(self.printed, key=lambda line: line[0])])
