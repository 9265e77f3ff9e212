"""What pointers point to. An address is a number for the allocation, and below it an offset.

An allocation starts in the middle of its range, so a pointer that strays before or after it still names it.
"""

from __future__ import annotations

from collections import deque

from gpuopt.simulator.memory import Buffer

OFFSET_BITS = 37
START = 1 << OFFSET_BITS - 1
_NUMBERS = 1 << 63 - OFFSET_BITS
_REMEMBERED = 1 << 14  # freed buffers, so that a use of one can name it


class Addresses:
    """Buffers get addresses when they are first asked for. So do functions, streams and events."""

    def __init__(self) -> None:
        self.targets: dict[int, object] = {}  # by the upper part of an address
        self.last = 0
        self._others: dict[object, int] = {}
        self._freed: deque[int] = deque()

    def add(self, target: object) -> int:
        self.last += 1
        while not self.last % _NUMBERS or self.last % _NUMBERS in self.targets:
            self.last += 1
        self.targets[self.last % _NUMBERS] = target
        return self.last % _NUMBERS << OFFSET_BITS | START

    def of_buffer(self, buffer: Buffer) -> int:
        buffer.address = buffer.address or self.add(buffer)
        return buffer.address

    def of_other(self, target: object) -> int:
        return self._others.get(target) or self._others.setdefault(target, self.add(target))

    def find(self, address: int) -> object:
        return self.targets.get(address >> OFFSET_BITS)

    def was_given_out(self, address: int) -> bool:
        return 0 < address >> OFFSET_BITS <= self.last

    def retire(self, address: int) -> None:
        """Its target is dead, and may be forgotten in time."""
        self._freed.append(address)
        if len(self._freed) > _REMEMBERED:
            self.forget(self._freed.popleft())

    def forget(self, address: int) -> None:
        self.targets.pop(address >> OFFSET_BITS, None)
