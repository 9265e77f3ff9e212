"""What lasts for a whole run: its GPU, its settings and limits, its globals, and where its output goes."""

from __future__ import annotations

import math
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from gpuopt.ir import Block, Location, Op, Region
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.launch import Launch
from gpuopt.simulator.meanings import Instruction, Meanings
from gpuopt.simulator.memory import Buffer, View
from gpuopt.simulator.schedule import Schedule
from gpuopt.simulator.values import Array, DType

DEFAULT_MAX_MEMORY = 4 << 30


class Budget:
    """Counts the bytes of the arrays that it hands out, for as long as each lives."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0

    def zeros(
        self, count: int, dtype: DType, loc: Location, what: str, source: Callable[[int, DType], Array] = np.zeros
    ) -> Array:
        size = count * dtype.itemsize
        if self.used + size > self.limit:
            room = f"{self.limit - self.used} of the {self.limit} that --max-memory allows are left"
            raise Fault("out-of-memory", f"{what} needs {size} bytes, and {room}", loc)
        try:
            array = source(count, dtype)
        except (MemoryError, ValueError):
            raise Fault("out-of-memory", f"{what} needs {size} bytes, which the system refuses", loc) from None
        self.used += size
        weakref.finalize(array, self._release, size)
        return array

    def _release(self, size: int) -> None:
        self.used -= size


class Device(ABC):
    """What host code asks of a GPU. `grid.py` has the simulated one.

    It owns device memory and runs kernels. Host code reads, copies and fills that memory as NumPy arrays.
    """

    def allocate(self, count: int, dtype: DType) -> Array:
        """The flat array behind a `gpu.alloc`. It is free again when nothing refers to it."""
        return np.zeros(count, dtype)

    def register(self, buffer: Buffer, is_mapped: bool) -> None:
        """Let kernels use a host buffer, or stop letting them."""
        if buffer.place in ("host", "unified"):
            buffer.place = "unified" if is_mapped else "host"

    @abstractmethod
    def launch(self, launch: Launch, machine: Machine) -> None:
        """Run a launch, which is within the hardware's limits, to its end. What it prints goes to `machine.write`."""


@dataclass
class Machine:
    meanings: Meanings
    device: Device
    write: Callable[[str], object]
    budget: Budget
    checks: bool
    subgroup_size: int
    timeout: float | None
    progress: Callable[[int, int], None] | None  # hears of the blocks done and in all, during a launch

    deadline: float = math.inf
    launch_state: tuple[int, int] | None = None  # for `progress`, while a launch runs
    globals: dict[tuple[Op, bool], View] = field(default_factory=dict)  # as the host sees each, and as kernels do
    code: dict[Block, list[Instruction]] = field(default_factory=dict)
    schedules: dict[Region, Schedule] = field(default_factory=dict)

    def start_clock(self) -> None:
        self.launch_state = None
        self.deadline = time.monotonic() + self.timeout if self.timeout else math.inf

    def tick(self, op: Op) -> None:
        """Every loop and call comes by here."""
        if self.progress and self.launch_state:
            self.progress(*self.launch_state)
        if time.monotonic() > self.deadline:
            raise Fault("timeout", f"still running after the {self.timeout:g} s that --timeout allows", op.loc)
