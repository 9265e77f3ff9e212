"""Combining the values of lanes that belong together, in a number of steps that is only logarithmic."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gpuopt.simulator.values import Array


class Groups:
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

    def scan(self, values: Array, combine: Callable[[Array, Array], Any]) -> Array:
        """Each value, combined with all before it in its group, as a balanced tree."""
        distance = 1
        while distance <= self.rank.max():
            values = np.where(self.rank >= distance, combine(np.roll(values, distance, axis=-1), values), values)
            distance *= 2
        return values


def reduce_groups(keys: Array, values: Array, combine: Callable[[Array, Array], Any]) -> Array:
    """For each lane, all the values that have its key, combined."""
    groups = Groups(keys)
    return groups.restore(groups.scan(values[..., groups.order], combine)[..., groups.last])
