"""Tells a loop that waits for other threads from one that works.

A group is stuck if a lap changed neither memory nor any value on which the loop's course depends: the next lap will
be the same. A loop that polls memory in vain but counts its tries is not stuck, and gives way now and then.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpuopt.ir import READ, Op
from gpuopt.simulator.groups import Group, Sleeper
from gpuopt.simulator.nodes import Node
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Held, Key, Note, Values, data_of

_PATIENCE = 16  # laps of polling in vain


class Dependence(NamedTuple):
    """`outputs` follow from `inputs`. With an `op`, those also decide a branch or an effect."""

    inputs: Sequence[Key]
    outputs: Sequence[Key]
    op: Op | None


class _Sample(Note):
    """How things stood at the end of a lap."""

    def __init__(self, t: Threads, state: list[Held], idle_laps: int) -> None:
        self.mask, self.changes, self.idle_polls = t.mask, t.machine.changes, t.idle_polls
        self.state = state
        self.idle_laps = idle_laps


def _is_same(a: Held, b: Held, mask: Array) -> bool:
    a, b = data_of(a), data_of(b)
    if isinstance(a, (np.ndarray, np.generic)) and a is not b:
        return not ((a != b) & mask).any()
    if isinstance(a, tuple) and isinstance(b, tuple) and a is not b:
        return all(_is_same(*pair, mask) for pair in zip(a, b, strict=True))
    return a is b


def _may_read(op: Op) -> bool:
    effects = () if op.successors or op.regions else op.effects()
    return effects is None or any(kind == READ for kind, _ in effects)


class Laps:
    """Watches one loop. A group's last sample is among its values, with this as the key."""

    def __init__(self, op: Op, head: Node, carried: Sequence[Key], dependences: Sequence[Dependence]) -> None:
        self.op, self.head, self.carried = op, head, carried
        self.dependences = dependences  # of the whole function, of which the loop's are `span`
        self.span = slice(len(dependences), None)

    @cached_property
    def state(self) -> list[Key] | None:
        """The carried values on which its course depends. None if it reads no memory, and so waits for nothing."""
        sources: dict[Key, list[Key]] = defaultdict(list)
        pending: list[Key] = []
        reads = False
        for inputs, outputs, op in self.dependences[self.span]:
            for output in outputs:
                sources[output] += inputs
            if op:
                pending += inputs
                reads = reads or _may_read(op)
        matter = set()
        while pending:
            if (key := pending.pop()) not in matter:
                matter.add(key)
                pending += sources[key]
        return [key for key in self.carried if key in matter] if reads else None

    def enter(self, t: Threads, values: Values) -> None:
        values[self] = None

    def go_round(self, t: Threads, values: Values) -> Node | None:
        t.machine.tick(self.op)
        if self.state is None:
            return self.head
        last, state = values.get(self), [values[key] for key in self.state]
        is_stuck, idle_laps = False, 0
        if isinstance(last, _Sample):
            idle_laps = 0 if last.idle_polls == t.idle_polls else last.idle_laps + 1
            if last.changes == t.machine.changes and all(map(_is_same, last.state, state, [t.mask] * len(state))):
                is_stuck = np.array_equal(last.mask, t.mask)
        values[self] = _Sample(t, state, idle_laps % _PATIENCE)
        if not is_stuck and idle_laps < _PATIENCE:
            return self.head
        group = Group(self.head, t.mask, values, t.frame)
        t.groups.sleep(Sleeper(group, self.op, t.machine.changes if is_stuck else None))
        return None
