"""Counts what a kernel's accesses and branches cost on one of NVIDIA's GPUs.

A *request* is one instruction of one warp, which moves up to 16 bytes for each thread. In global memory its
transactions are the aligned 32-byte sectors that it touches. Shared memory has 32 banks of 32-bit words, and a request
takes as many passes as the most words that it needs of any one bank: threads that ask for one word share it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.values import Array

Space = Literal["global", "shared"]

WIDEST_ACCESS, SECTOR, WORD, BANKS = 16, 32, 4, 32
_PLACE_BITS = 38  # a key has the number of a request above this many bits, and below them a place in a buffer


@dataclass
class AccessCount:
    """`least` is how many transactions the same bytes would take if they were side by side."""

    op: Op
    space: Space
    requests: int = 0
    transactions: int = 0
    least: int = 0
    size: int = 0  # the bytes that a thread moves
    stride: int = 0  # the usual bytes from one thread's address to the next's, in the worst request


@dataclass
class BranchCount:
    op: Op
    runs: int = 0  # by a warp
    divergences: int = 0


def _distinct(keys: Array) -> Array:
    keys = np.sort(keys, axis=None)
    return keys.compress(np.append(True, keys[1:] != keys[:-1]))


def _instructions(starts: Array, enabled: Array, size: int) -> Iterator[tuple[Array, Array, int]]:
    """Rows of elements, joined or cut into what single instructions move: the starts, lanes and size of each."""
    row = 0
    while row < len(starts):
        end = row + 1
        while end < len(starts) and (end - row + 1) * size <= WIDEST_ACCESS:
            if (enabled[end] != enabled[row]).any() or (starts[end] - starts[end - 1] != size).any():
                break
            end += 1
        length = (end - row) * size
        for part in range(0, length, WIDEST_ACCESS):
            yield starts[row] + part, enabled[row], min(WIDEST_ACCESS, length - part)
        row = end


class Profile:
    def __init__(self) -> None:
        self.accesses: dict[tuple[Op, Space], AccessCount] = {}
        self.branches: dict[Op, BranchCount] = {}

    def access(self, op: Op, space: Space, warps: Array, starts: Array, enabled: Array, size: int) -> None:
        """`starts` and `enabled` have a row for each element that a thread moves, and a column for each of `warps`."""
        count = self.accesses.setdefault((op, space), AccessCount(op, space))
        for places, lanes, length in _instructions(starts, enabled, size):
            if lanes.any():
                self._count(count, warps[lanes], places[lanes], length)

    def tile_access(self, op: Op, space: Space, starts: Array, size: int, lanes: int) -> None:
        """Each column of `starts` is a matrix that a whole warp moves, its threads taking the pieces in turn."""
        count = self.accesses.setdefault((op, space), AccessCount(op, space))
        starts = np.sort(starts, axis=0)
        pieces = list(_instructions(starts, np.ones(starts.shape, bool), size))
        for first in range(0, len(pieces), lanes):
            places = np.stack([piece[0] for piece in pieces[first : first + lanes]], axis=-1)
            self._count(count, np.arange(len(places)).repeat(places.shape[1]), places.ravel(), pieces[first][2])

    def _count(self, count: AccessCount, warps: Array, starts: Array, size: int) -> None:
        grain = SECTOR if count.space == "global" else WORD
        requests = np.cumsum(np.append(False, warps[1:] != warps[:-1]))
        upper = requests << _PLACE_BITS
        reach = sorted({*range(0, size, grain), size - 1})
        touched = _distinct(np.stack([upper | (starts + byte) // grain for byte in reach]))
        if count.space == "global":
            costs = np.bincount(touched >> _PLACE_BITS)
        else:
            in_bank = (touched >> _PLACE_BITS) * BANKS + touched % BANKS
            costs = np.bincount(in_bank, minlength=(requests[-1] + 1) * BANKS).reshape(-1, BANKS).max(axis=1)
        needed = np.bincount(_distinct(upper | starts) >> _PLACE_BITS) * size
        least = np.minimum(costs, -(-needed // (SECTOR if count.space == "global" else BANKS * WORD)))
        count.requests += len(costs)
        count.transactions += int(costs.sum())
        count.least += int(least.sum())
        if (costs > least).any() and (steps := np.diff(starts[requests == (costs - least).argmax()])).any():
            values, times = np.unique(steps[steps != 0], return_counts=True)
            count.size, count.stride = size, abs(int(values[times.argmax()])) if 2 * times.max() > times.sum() else 0

    def branch(self, op: Op, leaders: Array, masks: list[Array]) -> None:
        """`masks` are the lanes that take each way, and `leaders` the first lane of each warp."""
        count = self.branches.setdefault(op, BranchCount(op))
        ways = np.sum([np.logical_or.reduceat(mask, leaders) for mask in masks], axis=0)
        count.runs += int(np.count_nonzero(ways))
        count.divergences += int(np.count_nonzero(ways > 1))
