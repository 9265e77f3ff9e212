"""Scalar replacement of aggregates."""

from __future__ import annotations

from gpuopt.interfaces.layout import layout_at
from gpuopt.interfaces.slots import SLOT_ALLOCATORS, SLOT_USERS, Slot, SlotUser, droppable
from gpuopt.ir import Builder, Op
from gpuopt.passes.manager import Statistic

_SPLIT = Statistic("destructured slots", "Total amount of memory slots destructured")
_SHRUNK = Statistic("slots with memory benefit", "Number of split slots that had unused parts")
_MOST_PARTS = Statistic("max subelement number", "The most parts that a split slot had", is_maximum=True)


def sroa(root: Op) -> None:
    """Split a small buffer on the stack into one for each element that is used, if all indices are constants.

        %pair = memref.alloca() : memref<2xi32>
        memref.store %x, %pair[%c1] : memref<2xi32>

    becomes

        %second = memref.alloca() : memref<i32>
        memref.store %x, %second[] : memref<i32>

    -mem2reg can then make values of them.
    """
    for statistic in (_SPLIT, _SHRUNK, _MOST_PARTS):
        statistic.add(0)
    pending = [op for op in root.walk_post() if SLOT_ALLOCATORS.of(op)]
    while True:
        remaining: list[Op] = []
        for op in pending:
            parts = _split(op)
            remaining += [op] if parts is None else parts
        if remaining == pending:
            return
        pending = remaining


def _split(op: Op) -> list[Op] | None:
    """The allocators of the parts; None if the slot stays whole."""
    model = SLOT_ALLOCATORS.of(op)
    found = model(op).aggregate() if model and op.result.is_used else None
    if model is None or found is None:
        return None
    slot, types = found
    layout = layout_at(op)
    rewired: list[SlotUser[Op]] = []
    others: list[Op] = []
    used: list[int] = []  # the numbers of parts
    pointers: list[Slot] = []  # into one part each, which their users must not leave
    for each in slot.pointer.users:
        kind = SLOT_USERS.of(each)
        user = kind(each, layout) if kind else None
        if user and (reach := user.reach(slot, types)) is not None:
            rewired.append(user)
            used += reach.parts
            pointers += reach.pointers
        else:
            others.append(each)
    for pointer in pointers:
        for each in pointer.pointer.users:
            kind = SLOT_USERS.of(each)
            if kind and (reach := kind(each, layout).stays_within(pointer)) is not None:
                pointers += reach.pointers
            else:
                others.append(each)
    markers = droppable(others, layout)
    if markers is None:
        return None
    for marker in markers:
        marker.drop(Builder(marker.op.loc).move_before(marker.op))
    allocators = model(op).allocate_parts({part: types[part] for part in used}, Builder(op.loc).move_after(op))
    parts = {part: Slot(allocator.result, types[part]) for part, allocator in allocators.items()}
    for user in rewired:
        user.split(slot, parts, Builder(user.op.loc).move_after(user.op))
    op.erase()
    _SPLIT.add()
    _SHRUNK.add(int(len(parts) < len(types)))
    _MOST_PARTS.add(len(types))
    return list(allocators.values())
