"""What lasts for a whole run: its GPU, its settings and limits, its memory, and where its output goes."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gpuopt.ir import Op, Region, Value
from gpuopt.simulator.addresses import Addresses
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.kept import Kept
from gpuopt.simulator.launch import Launch
from gpuopt.simulator.memory import Budget, Buffer, Storage
from gpuopt.simulator.nodes import Node
from gpuopt.simulator.profile import Profile
from gpuopt.simulator.streams import Agent

DEFAULT_MAX_MEMORY = 4 << 30


class Device(ABC):
    """What runs kernels. `grid.py` has the simulated GPU."""

    @abstractmethod
    def launch(self, launch: Launch, machine: Machine, agent: Agent) -> None:
        """Run a launch, which is within the hardware's limits, to its end. What it prints goes to `machine.write`."""


class Allocation(NamedTuple):
    """What is known of a buffer that has not been freed, even once nothing refers to it."""

    origin: Value
    size: int
    storage: Storage


@dataclass
class Machine:
    compile: Callable[[Region, Machine], Node]
    device: Device
    output: Callable[[str], object]
    budget: Budget
    checks: bool
    subgroup_size: int
    timeout: float | None
    progress: Callable[[int, int], None] | None  # hears of the blocks done and in all, during a launch
    profile: Profile | None
    may_acquire: bool  # whether the program has an op that can; if not, releases need no record
    unfreed: dict[int, Allocation] | None  # by serial number, if leaks are looked for

    deadline: float = math.inf
    launch_state: tuple[int, int] | None = None  # for `progress`, while a launch runs
    changes: int = 0  # counts what a spinning thread may be waiting for, or be doing: stores, output, the time of day
    host: Agent = field(default_factory=Agent)
    addresses: Addresses = field(default_factory=Addresses)
    globals: dict[Op, Buffer] = field(default_factory=dict)
    state: Kept = field(default_factory=Kept)
    _entries: dict[Region, Node] = field(default_factory=dict)

    def entry_of(self, region: Region) -> Node:
        return self._entries.get(region) or self._entries.setdefault(region, self.compile(region, self))

    def write(self, text: str) -> None:
        self.changes += 1
        self.output(text)

    def start_clock(self) -> None:
        self.launch_state = None
        self.deadline = time.monotonic() + self.timeout if self.timeout else math.inf

    def tick(self, op: Op) -> None:
        """Every loop and call comes by here."""
        if self.progress and self.launch_state:
            self.progress(*self.launch_state)
        if time.monotonic() > self.deadline:
            raise Fault("timeout", f"still running after the {self.timeout:g} s that --timeout allows", op.loc)
