"""The order of the host's work and the GPU's. Work is done as it is issued, and clocks tell where that was luck.

Each piece of asynchronous work has a number. A clock is a set of those numbers, as the bits of an `int`: the work that
is known to be over.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.memory import CONFLICTS, Buffer, Chain, Kind, Work
from gpuopt.simulator.values import Array, Handle, Held


class Token(Handle):
    """A token or an event, which stands for the work of a clock; a stream, whose clock goes on; or an async value."""

    def __init__(self, clock: int = 0, payload: Held = None) -> None:
        self.clock = clock
        self.payload = payload  # of an async value
        self.recorded_at: float | None = None  # of an event, in seconds
        self.destroyed_by: Op | None = None


class Agent:
    """The host, whose `work` is None since all that it issues later comes after what it does; or what it has issued."""

    def __init__(self, parent: Agent | None = None, work: Work | None = None, clock: int = 0) -> None:
        self.host: Agent = parent.host if parent else self
        self._numbers: count[int] = parent._numbers if parent else count(1)
        self.work = work
        self.clock = clock

    def issue(self, op: Op, after: int) -> Agent:
        """Start work that follows a clock and all that this agent has done. The agent goes on beside it."""
        work = Work(next(self._numbers), op)
        issued = Agent(self, work, self.clock | after | 1 << work.number)
        if self.work:
            self.work = Work(next(self._numbers), self.work.op)
            self.clock |= 1 << self.work.number
        return issued

    def all_issued(self) -> int:
        """The clock of all work so far."""
        return (1 << next(self._numbers)) - 1

    def wait_for_all(self) -> None:
        self.clock = self.all_issued()

    def knows(self, work: Work) -> bool:
        return bool(self.clock >> work.number & 1)


Cells = Array | slice | EllipsisType  # an index into the cells of a buffer


class Overlap(NamedTuple):
    """The position of an access among those checked, and the work that it does not wait for."""

    position: int
    kind: Kind
    op: Op


def touch(
    agent: Agent, op: Op, buffer: Buffer, kind: Kind, cells: Cells, part_of: Callable[[Array], Array] = np.asarray
) -> Overlap | None:
    """Check and record an access to `part_of(shadow)[cells]`."""
    own = None
    for chain in list(buffer.in_flight):
        if agent.host.knows(chain.works[-1]):
            buffer.in_flight.remove(chain)
            del buffer.shadows[chain]
        elif agent.knows(chain.works[-1]):
            own = chain if chain.kind == kind else own
        elif chain.kind in CONFLICTS[kind]:
            counts = np.ravel(part_of(buffer.shadows[chain])[cells])
            if counts.size and counts.max() and not agent.knows(work := chain.works[counts.max() - 1]):
                return Overlap(int(counts.argmax()), chain.kind, work.op)
    if agent.work:
        if own is None:
            own = Chain(kind)
            buffer.shadows[own] = buffer.shadow(np.int32, op.loc)
            buffer.in_flight.append(own)
            buffer.windows.clear()
        if not own.works or own.works[-1] is not agent.work:
            own.works.append(agent.work)
        part_of(buffer.shadows[own])[cells] = len(own.works)
    return None
