"""Code that is ready to run: nodes of instructions, each with an exit.

This module is compiled, for the sake of host loops. Each instruction here does the commonest case of an op by itself,
and hands any other to `general`, a function of the threads and the running group's values.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import index as as_int
from typing import Any, Literal, Protocol

from numpy import False_, True_, int64, integer

from gpuopt.ir import Op
from gpuopt.ir.rules import blame
from gpuopt.simulator.addresses import OFFSET_BITS, Addresses
from gpuopt.simulator.memory import Buffer, Index, View
from gpuopt.simulator.values import Key, Poisoned, Values

Unit = Literal["block", "subgroup"]
Action = Callable[[Any, Values], object]  # it gets the `Threads`, whose module imports this one
ExitAction = Callable[[Any, Values], "Node | None"]

_HOST_LAPS = 32  # between two looks at a loop of the host's, whose laps are short


class _Machine(Protocol):
    addresses: Addresses
    changes: int


class Runner(Protocol):
    """What this module needs of `Threads`."""

    values: Values
    is_host_itself: bool

    @property
    def machine(self) -> _Machine: ...

    @property
    def batch(self) -> object: ...


class Instruction:
    def __init__(self, general: Action) -> None:
        self.general = general

    def run(self, t: Runner, values: Values) -> None:
        self.general(t, values)


class Copy(Instruction):
    def __init__(self, source: Key, target: Key) -> None:
        self.source, self.target = source, target

    def run(self, t: Runner, values: Values) -> None:
        values[self.target] = values[self.source]


class Compute(Instruction):
    """A function of one to three operands, of which none is poisoned."""

    def __init__(self, general: Action, function: Callable[..., Any], inputs: Sequence[Key], output: Key) -> None:
        self.general, self.function, self.output, self.count = general, function, output, len(inputs)
        self.first, self.second, self.third = (*inputs, None, None)[:3]

    def run(self, t: Runner, values: Values) -> None:
        first = values[self.first]
        second = values[self.second] if self.count > 1 else None
        third = values[self.third] if self.count > 2 else None
        poisoned = Poisoned
        if type(first) is poisoned or type(second) is poisoned or type(third) is poisoned:
            self.general(t, values)
        elif self.count == 2:
            values[self.output] = self.function(first, second)
        else:
            values[self.output] = self.function(first) if self.count == 1 else self.function(first, second, third)


class Division(Compute):
    """Of bare numbers, by one that is not zero."""

    def run(self, t: Runner, values: Values) -> None:
        first, second = values[self.first], values[self.second]
        if type(first) is type(second) and isinstance(second, integer) and second:
            values[self.output] = self.function(first, second)
        else:
            self.general(t, values)


class HostAccess(Instruction):
    """The host's load or store of a bare number of the class `kind`, through a window on a buffer.

    `place` is a view, with its `indices`, or a pointer. `value` is what is stored, or where what is loaded goes.
    """

    def __init__(self, general: Action, kind: type, place: Key, indices: Sequence[Key], value: Key, is_store: bool):
        self.general, self.kind, self.size = general, kind, kind(0).itemsize
        self.place, self.indices, self.value, self.is_store = place, tuple(indices), value, is_store

    def run(self, t: Runner, values: Values) -> None:
        place, is_done = values[self.place], False
        if t.is_host_itself and type(place) is View:
            is_done = self._move(t, values, place.buffer, self._number_in_view(place, values))
        elif t.is_host_itself and type(place) is int64:
            address = as_int(place)
            buffer = t.machine.addresses.targets.get(address >> OFFSET_BITS)
            if type(buffer) is Buffer and not address % self.size:
                is_done = self._move(t, values, buffer, (address - buffer.address) // self.size)
        if not is_done:
            self.general(t, values)

    def _number_in_view(self, view: View, values: Values) -> Index:
        """Of the element that the indices name; negative if there is none."""
        number, sizes, strides = view.first, view.sizes, view.strides
        if number is None:
            return -1
        for axis in range(len(self.indices)):
            given = values[self.indices[axis]]
            if type(given) is not int64:
                return -1
            index = as_int(given)
            if not 0 <= index < sizes[axis]:
                return -1
            number += index * strides[axis]
        return number

    def _move(self, t: Runner, values: Values, buffer: Buffer, number: Index) -> bool:
        window = buffer.windows.get(self.kind) or buffer.window(self.kind)
        numbers, flags, full, count = window
        if not 0 <= number < count:
            return False
        if not self.is_store:
            if flags is not None and flags[number] != full:
                return False
            values[self.value] = numbers[number]
            return True
        value = values[self.value]
        if type(value) is not self.kind or buffer.is_constant:
            return False
        if (numbers[number] != value) is True_:
            t.machine.changes += 1
        numbers[number] = value
        buffer.stored = self.kind
        if flags is not None:
            flags[number] = full
        return True


class Exit:
    """`general` gives the next node, or None if the group has ended, parted or gone to sleep."""

    def __init__(self, general: ExitAction) -> None:
        self.general = general

    def leave(self, t: Runner, values: Values) -> Node | None:
        return self.general(t, values)


class Jump(Exit):
    def __init__(self, target: Node, parameters: Sequence[Key], arguments: Sequence[Key]) -> None:
        self.target, self.parameters, self.arguments = target, tuple(parameters), tuple(arguments)

    def leave(self, t: Runner, values: Values) -> Node | None:
        count = len(self.arguments)
        if count == 1:
            values[self.parameters[0]] = values[self.arguments[0]]
        elif count:
            passed = [values[argument] for argument in self.arguments]  # all are read before any is set
            for position in range(count):
                values[self.parameters[position]] = passed[position]
        return self.target


class Branch(Exit):
    """On a bare condition."""

    def __init__(self, general: ExitAction, condition: Key, taken: Jump, other: Jump) -> None:
        self.general, self.condition, self.taken, self.other = general, condition, taken, other

    def leave(self, t: Runner, values: Values) -> Node | None:
        condition = values[self.condition]
        if condition is True_:
            return self.taken.leave(t, values)
        return self.other.leave(t, values) if condition is False_ else Exit.leave(self, t, values)


class Latch(Exit):
    """The end of a lap. `general` looks at each lap of a kernel's, and at some of the host's."""

    def __init__(self, general: ExitAction, head: Node) -> None:
        self.general, self.head, self.laps = general, head, 0

    def leave(self, t: Runner, values: Values) -> Node | None:
        self.laps = (self.laps + 1) % _HOST_LAPS
        return self.head if self.laps and t.batch is None else Exit.leave(self, t, values)


class Node:
    """Straight code."""

    def __init__(self, crossing: dict[Key, int]) -> None:
        self.number = -1  # its place in its function
        self.code: list[Instruction] = []
        self.ops: list[Op] = []  # of each instruction, and last that of the exit
        self.exit: Exit
        self.meets: Unit | None = None  # whose threads must all be here together
        self.crossing = crossing  # for each value that outlives its node, the first node that can have it on entry


def run_nodes(t: Runner, node: Node, is_alone: bool) -> Node | None:
    """Run one node, or if no other group may need a turn, all that follow. Gives the node that is next, if any.

    What is raised has the op at fault as `blamed_op`.
    """
    following: Node | None = node
    position = 0
    try:
        while following is not None:
            node, values, position = following, t.values, 0
            for instruction in node.code:
                instruction.run(t, values)
                position += 1
            following = node.exit.leave(t, values)
            if not is_alone:
                break
    except Exception as error:
        blame(error, node.ops[position])
        raise
    return following
