"""Combining the values of lanes that belong together, in a number of steps that is only logarithmic."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from gpuopt.simulator.values import Array


class Runs:
    """Lanes, grouped by a key. The methods take and give values in `order`, in which each group is a run."""

    def __init__(self, keys: Array) -> None:
        self.order = np.argsort(keys, kind="stable")
        keys = keys[self.order]
        self.first = np.searchsorted(keys, keys, side="left")  # of each lane's group
        self.last = np.searchsorted(keys, keys, side="right") - 1
        self.rank = np.arange(keys.size) - self.first

    def restore(self, values: Array) -> Array:
        """Back from `order` to that of the keys."""
        restored = np.empty_like(values)
        restored[..., self.order] = values
        return restored

    def scan(self, values: Array, combine: Callable[[Array, Array], Array]) -> Array:
        """Each value, combined with all before it in its group, as a balanced tree."""
        distance = 1
        while distance <= self.rank.max():
            values = np.where(self.rank >= distance, combine(np.roll(values, distance, axis=-1), values), values)
            distance *= 2
        return values

    def fold(self, values: Array, combine: Callable[[Array, Array], Array]) -> Array:
        """As `scan`, but one value after the other: a tree would round less than any order that a GPU can take."""
        values, longest = values.copy(), int(self.rank.max())
        starts = np.flatnonzero(self.rank == 0)
        if isinstance(combine, np.ufunc) and len(starts) < longest:
            for start, last in zip(starts.tolist(), self.last[starts].tolist(), strict=True):
                values[..., start : last + 1] = combine.accumulate(values[..., start : last + 1], axis=-1)
            return values
        for rank in range(1, longest + 1):
            starts = starts[self.last[starts] >= starts + rank]
            values[..., starts + rank] = combine(values[..., starts + rank - 1], values[..., starts + rank])
        return values


def reduce_groups(keys: Array, values: Array, combine: Callable[[Array, Array], Array]) -> Array:
    """For each lane, all the values that have its key, combined."""
    runs = Runs(keys)
    return runs.restore(runs.scan(values[..., runs.order], combine)[..., runs.last])
