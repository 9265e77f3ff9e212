"""Slots: places in memory that hold one value, or a few, and can become SSA values if all their users allow it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple

from gpuopt.interfaces.layout import ScopedLayout
from gpuopt.interfaces.models import Models
from gpuopt.ir import Builder, Op, Type, Value
from gpuopt.ir.operation import AnyOp


class Slot(NamedTuple):
    pointer: Value
    type: Type  # of what it holds


class Reach(NamedTuple):
    """The parts of a slot that a user needs, and the pointers that it makes into them, with the room behind each."""

    parts: Sequence[int] = ()
    pointers: Sequence[Slot] = ()


class SlotAllocator(Generic[AnyOp]):
    """The model of an op whose one result points to a new slot."""

    def __init__(self, op: AnyOp) -> None:
        self.op = op

    def whole(self) -> Slot | None:
        """The slot, if it could become one value."""
        return None

    def undefined(self, slot: Slot, b: Builder) -> Value:
        """What the slot holds before anything is stored."""
        raise NotImplementedError

    def aggregate(self) -> tuple[Slot, Sequence[Type]] | None:
        """The slot and the types of its parts, if it could be split."""
        return None

    def allocate_parts(self, types: Mapping[int, Type], b: Builder) -> Mapping[int, Op]:
        """Insert an allocator for each of these parts."""
        raise NotImplementedError


class SlotUser(Generic[AnyOp]):
    """The model of an op that has a pointer to a slot as an operand. By default it allows nothing."""

    def __init__(self, op: AnyOp, layout: ScopedLayout) -> None:
        self.op, self.layout = op, layout

    # An op that does not touch what is in the slot.

    def is_droppable(self) -> bool:
        """Whether it can go with the slot, if the users of its results can."""
        return False

    def drop(self, b: Builder) -> None:
        self.op.erase()

    def note_value(self, value: Value, b: Builder) -> None:
        """From here on, this value stands for the slot."""

    # Making a value of the slot.

    def access(self, slot: Slot) -> int:
        """`READ`, `WRITE` or both if it can work on a value instead, and else 0. A partial write also reads."""
        return 0

    def promote(self, slot: Slot, held: Value, b: Builder) -> Value:
        """Do the op's work on the value that the slot holds, and return the one that it then holds."""
        raise NotImplementedError

    # Splitting the slot.

    def reach(self, slot: Slot, parts: Sequence[Type]) -> Reach | None:
        """None unless it can work on the parts instead."""
        return None

    def stays_within(self, slot: Slot) -> Reach | None:
        """None unless it touches nothing but this slot, which is a part of another."""
        return None

    def split(self, slot: Slot, parts: Mapping[int, Slot], b: Builder) -> None:
        """Work on the parts that some user reaches, and erase the op if it is no longer needed."""
        raise NotImplementedError


_MODULES = {name: f"gpuopt.dialects.{name}.slots" for name in ("llvm", "memref")}
SLOT_ALLOCATORS: Models[type[SlotAllocator[Any]]] = Models(_MODULES)
SLOT_USERS: Models[type[SlotUser[Any]]] = Models(_MODULES)


def droppable(users: Sequence[Op], layout: ScopedLayout) -> list[SlotUser[Op]] | None:
    """These ops and all that use their results, if all can be dropped."""
    found: dict[Op, SlotUser[Op]] = {}
    pending = list(users)
    for op in pending:
        if op not in found:
            model = SLOT_USERS.of(op)
            if model is None or not (user := model(op, layout)).is_droppable():
                return None
            found[op] = user
            pending += [each for value in op.results for each in value.users]
    return list(found.values())
