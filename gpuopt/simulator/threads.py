"""The interpreter: threads that go through the code together, as lanes under a mask.

Host code is one thread. `flow.py` makes the code, and the meaning of each op is in `ops/`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import overload

import numpy as np

from gpuopt.ir import UNKNOWN, Op, Region, Value
from gpuopt.ir.rules import blamed_op
from gpuopt.simulator.batch import Batch
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.groups import Frame, Group, Groups
from gpuopt.simulator.machine import Machine
from gpuopt.simulator.memory import Buffer, Index, View
from gpuopt.simulator.nodes import Unit, run_nodes
from gpuopt.simulator.streams import Agent
from gpuopt.simulator.values import (
    ALL,
    NO_DATA,
    Array,
    Data,
    Held,
    Poisoned,
    Values,
    as_array,
    as_data,
    bare,
    held_as,
    with_lanes,
)


def _no_units() -> Mapping[Unit, Array]:
    return dict.fromkeys(("block", "subgroup"), np.zeros(1, np.int64))


class Threads:
    """The host's one thread, or all those of a `batch` of blocks. `mask`, `values` and `frame` are one group's."""

    def __init__(self, machine: Machine, agent: Agent, batch: Batch | None = None) -> None:
        self.machine = machine
        self.agent = agent
        self.batch = batch
        self.count = batch.lanes.size if batch else 1
        self.is_host_itself = batch is None and agent.work is None
        self.mask = ALL
        self.values: Values = {}
        self.frame: Frame | None = None
        self.groups = Groups(batch.units if batch else _no_units)
        self.stack: list[Buffer] = []
        self.idle_polls = 0  # counts the atomics that looked at memory, and changed it in no lane
        self._active: tuple[Array, Array] = ALL, np.arange(self.count)

    # Lanes.

    @property
    def active(self) -> Array:
        """The numbers of the lanes that run."""
        if self._active[0] is not self.mask:
            self._active = self.mask, np.arange(self.count) if self.mask is ALL else np.flatnonzero(self.mask)
        return self._active[1]

    @overload
    def pick(self, value: Array) -> Array: ...
    @overload
    def pick(self, value: Index) -> Index: ...
    def pick(self, value: Index) -> Index:
        """A value in the active lanes only. One that is the same in all stays as it is."""
        if self.mask is ALL or isinstance(value, int) or not value.ndim or value.shape[-1] == 1:
            return value
        return value.take(self.active, axis=-1)

    def each(self, value: Array) -> Array:
        """A value with an entry for each active lane."""
        return np.broadcast_to(self.pick(value), (*value.shape[:-1], self.active.size))

    def everywhere(self, value: Array) -> Array:
        """A value with an entry for each lane."""
        return np.broadcast_to(value, (*value.shape[:-1], self.count))

    def spread(self, picked: Array) -> Array:
        """The inverse of `pick`."""
        if self.mask is ALL or picked.shape[-1] == 1:
            return picked
        value = np.zeros((*picked.shape[:-1], self.count), picked.dtype)
        value[..., self.active] = picked
        return value

    def first_where(self, condition: Array) -> int | None:
        """The first active lane in which `condition` holds for some element."""
        if not condition.any():
            return None
        hits = condition.any(axis=tuple(range(condition.ndim - 1))) & self.mask
        return int(hits.argmax()) if hits.any() else None

    @contextmanager
    def only(self, mask: Array) -> Iterator[None]:
        outer, self.mask = self.mask, mask
        yield
        self.mask = outer

    @contextmanager
    def acting_as(self, agent: Agent) -> Iterator[None]:
        outer = self.agent, self.is_host_itself
        self.agent, self.is_host_itself = agent, agent.work is None
        yield
        self.agent, self.is_host_itself = outer

    # Operands of the op that runs.

    def array(self, value: Value) -> Array:
        return as_array(self.values[value])

    def arrays(self, values: Iterable[Value]) -> list[Array]:
        return [as_array(self.values[value]) for value in values]

    def data(self, value: Value) -> Data:
        """Of one that the step takes even if it is `Poisoned`."""
        return as_data(self.values[value])

    def view(self, value: Value) -> View:
        return held_as(View, self.values[value])

    # Faults.

    def who(self, lane: int | None = None) -> str:
        """A lane, or else the first that is active."""
        return self.batch.who(int(self.active[0]) if lane is None else lane) if self.batch else "the host"

    def forbid(self, condition: Array, kind: str, problem: str, op: Op) -> None:
        """A fault if the condition holds in an active lane. `problem` follows the thread's name."""
        if (lane := self.first_where(condition)) is not None:
            raise Fault(kind, f"{self.who(lane)} {problem}", op.loc)

    @overload
    def use(self, op: Op, value: Data) -> Array: ...
    @overload
    def use(self, op: Op, value: Held) -> Held: ...
    def use(self, op: Op, value: Held) -> Held:
        """The data of a value that decides what the program does. It is a fault if that is bad in an active lane."""
        if type(value) is tuple:
            return tuple([self.use(op, member) for member in value])
        if type(value) is not Poisoned:
            return value
        lane = self.first_where(value.bad)
        if lane is None or not (self.machine.checks or value.data is NO_DATA):
            return value.data
        kind, origin, message = value.source
        if kind == "poison":
            raise Fault(kind, f"{self.who(lane)} gives poison to '{op.name}'", op.loc).note(origin.loc, message)
        raise Fault(kind, message, origin.loc).note(op.loc, f"{self.who(lane)} gives that to '{op.name}' here")

    def in_kernel(self, op: Op) -> Batch:
        if self.batch is None:
            raise op.error("has no meaning outside a kernel")
        return self.batch

    def on_host(self, op: Op) -> None:
        if self.batch:
            raise op.error("has no meaning inside a kernel")

    def deadlock(self) -> Fault:
        group, op, _ = self.groups.sleepers[0]
        waits = "waits in this loop for a change of memory that nothing will make"
        fault = Fault("deadlock", f"{self.who(int(group.mask.argmax()))} {waits}", op.loc)
        for group in self.groups.meeting.values():
            fault.note(group.node.ops[0].loc, f"{self.who(int(group.mask.argmax()))} waits here for other threads")
        return fault

    # Running.

    def start(self, region: Region, values: Values) -> None:
        self.groups.add(Group(self.machine.entry_of(region), self.mask, values, None))

    def resume(self) -> None:
        """Run until all groups have ended or must wait."""
        groups = self.groups
        groups.wake(self.machine.changes, polite_too=True)
        while (group := groups.take(self.machine.changes)) is not None:
            self._advance(group, groups)

    def _advance(self, group: Group, groups: Groups) -> None:
        node, self.mask, self.values, self.frame = group
        try:
            if (following := run_nodes(self, node, not groups.are_several)) is not None:
                groups.add(Group(following, self.mask, self.values, self.frame))
        except (Unsupported, MemoryError) as error:
            op = blamed_op(error) or node.ops[0]
            if isinstance(error, MemoryError):
                raise Fault("out-of-memory", "the system has no room for this value", op.loc) from None
            if error.diagnostics[0].loc is UNKNOWN:
                error.diagnostics[0].loc = op.loc
            raise

    def run(self, region: Region, arguments: Sequence[Held] = ()) -> list[Held]:
        """Run a region to its end in the active lanes, and return what it yields. No other lane runs meanwhile."""
        if region.first is None:
            return []
        outer = self.mask, self.values, self.frame, self.groups
        self.groups = groups = Groups(self.groups.units)
        self.values.update(zip(region.first.args, map(bare, arguments), strict=False))
        self.start(region, self.values)
        self.resume()
        while not groups.are_done:
            if groups.are_stuck and not groups.stop_waiting():
                raise self.deadlock()
            self.resume()
        self.mask, self.values, self.frame, self.groups = outer
        return list(map(with_lanes, groups.results or ()))
