"""Which threads run next. Threads at one place in the code are a *group*, and go through it together.

The group that is earliest in the code runs first, so threads that part at a branch meet again as soon as they can. A
group that spins is put to sleep, and the others pass it. From then on they wait for it where threads must meet.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.masks import merge
from gpuopt.simulator.nodes import Node, Unit
from gpuopt.simulator.values import ALL, Array, Held, Key, Values


class Frame(NamedTuple):
    """A caller, waiting at `node` for the values `results`."""

    node: Node
    values: Values
    results: tuple[Key, ...]
    caller: Frame | None
    path: tuple[int, ...]  # the places of all the calls that are under way


class Group(NamedTuple):
    node: Node
    mask: Array
    values: Values  # which no other group has
    frame: Frame | None

    @property
    def position(self) -> tuple[int, ...]:
        return (*self.frame.path, self.node.number) if self.frame else (self.node.number,)


def _join_values(mask: Array, new: Values, old: Values, node: Node) -> Values:
    """Changes `old`."""
    crossing, number = node.crossing, node.number
    for key, value in new.items():
        if (other := old.get(key)) is not value and crossing.get(key, number + 1) <= number:
            old[key] = merge(mask, value, other)
    return old


def _join_frames(mask: Array, new: Frame | None, old: Frame | None) -> Frame | None:
    if new is old or new is None or old is None:
        return old
    values = _join_values(mask, new.values, dict(old.values), old.node)
    return old._replace(values=values, caller=_join_frames(mask, new.caller, old.caller))


def _join(new: Group, old: Group | None) -> Group:
    if old is None:
        return new
    mask = new.mask | old.mask
    values = _join_values(new.mask, new.values, old.values, old.node)
    return Group(old.node, ALL if mask.all() else mask, values, _join_frames(new.mask, new.frame, old.frame))


class Sleeper(NamedTuple):
    """A group in the loop `op`. It is stuck until memory has had more than `changes`; or, with None, only polite."""

    group: Group
    op: Op
    changes: int | None


class Groups:
    """Those that do not run now. `units` gives the number of each lane's block and subgroup."""

    def __init__(self, units: Callable[[], Mapping[Unit, Array]]) -> None:
        self.units = units
        self.ready: dict[tuple[int, ...], Group] = {}
        self.meeting: dict[tuple[int, ...], Group] = {}
        self.sleepers: list[Sleeper] = []
        self.has_slept = False
        self.are_several = False  # whether the group that runs must ask before it goes on to another node
        self.results: list[Held] | None = None  # of those that have ended
        self._impatient: Group | None = None

    def add(self, group: Group) -> None:
        position = group.position
        self.ready[position] = _join(group, self.ready.get(position))

    def sleep(self, sleeper: Sleeper) -> None:
        self.sleepers.append(sleeper)
        self.has_slept = True

    def wake(self, changes: int, polite_too: bool) -> None:
        sleepers, self.sleepers = self.sleepers, []
        for each in sleepers:
            if polite_too if each.changes is None else each.changes != changes:
                self.add(each.group)
            else:
                self.sleepers.append(each)

    def take(self, changes: int) -> Group | None:
        """The group that runs next, if any can."""
        group, self._impatient = self._impatient, None
        while group is None:
            if self.ready:
                group = self.ready.pop(min(self.ready))
                group = self._meet(group) if self.has_slept and group.node.meets else group
            elif (group := self._complete_meeting()) is None:
                self.wake(changes, polite_too=False)
                if not self.ready:
                    return None
        self.are_several = self.has_slept or bool(self.ready)
        return group

    def _masks(self) -> Iterator[Array]:
        for group in *self.ready.values(), *self.meeting.values(), *[each.group for each in self.sleepers]:
            yield group.mask

    def _meet(self, group: Group) -> Group | None:
        """The part of a group whose blocks or subgroups have no thread elsewhere. The rest waits."""
        group = _join(group, self.meeting.pop(group.position, None))
        assert group.node.meets
        unit = self.units()[group.node.meets]
        is_short = np.zeros(unit[-1] + 1, bool)
        for mask in self._masks():
            is_short[unit[mask]] = True
        waiting = group.mask & is_short[unit]
        if not waiting.any():
            return group
        self.meeting[group.position] = group._replace(mask=waiting, values=dict(group.values))
        going = group.mask & ~waiting
        return group._replace(mask=going) if going.any() else None

    def _complete_meeting(self) -> Group | None:
        for position in sorted(self.meeting):
            if group := self._meet(self.meeting.pop(position)):
                return group
        return None

    def stop_waiting(self) -> bool:
        """When nothing else can run: let threads go on without their fellows, if that may help or shows the fault."""
        for position, group in sorted(self.meeting.items()):
            if group.node.meets == "subgroup" or not self.sleepers:
                self._impatient = self.meeting.pop(position)
                return True
        return False

    @property
    def are_done(self) -> bool:
        return not (self.sleepers or self.meeting)

    @property
    def are_stuck(self) -> bool:
        return all(each.changes is not None for each in self.sleepers)
