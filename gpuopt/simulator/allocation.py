"""Makes and frees buffers."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from gpuopt.dialects.gpu.attributes.enums import address_space_of
from gpuopt.ir import DYNAMIC, IntegerAttr, MemRefType, Op, Value
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.memory import Buffer, Index, Place, View, row_major, uniform
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, dtype_of, index_value, shape_of

_WORKGROUP_SPACE = 3  # as NVVM and ROCDL number it


def is_workgroup_memory(type: MemRefType) -> bool:
    space = type.space
    return space.value == _WORKGROUP_SPACE if isinstance(space, IntegerAttr) else address_space_of(space) == "workgroup"


def mixed(statics: Sequence[int], dynamics: Sequence[Array]) -> list[Index]:
    """`statics`, with the next of `dynamics` in place of each `DYNAMIC`."""
    remaining = iter(dynamics)
    return [uniform(next(remaining)) if static == DYNAMIC else static for static in statics]


def _layout(type: MemRefType, sizes: Sequence[Index]) -> tuple[Sequence[Index], int]:
    if type.layout is None:
        return row_major(sizes), 0
    layout = type.strides_and_offset
    if layout is None or min([*layout[0], layout[1]]) < 0:
        raise Unsupported(f"how to lay out '{type}'")
    return layout


def allocate(t: Threads, origin: Value, place: Place, dynamic_sizes: Sequence[Array] = ()) -> View:
    """A new buffer of zeros for a memref. With checks, none of its cells counts as written."""
    type, machine = origin.type, t.machine
    assert isinstance(type, MemRefType)
    sizes = mixed(type.shape, dynamic_sizes)
    active = [t.pick(index_value(size)) for size in sizes]
    if any(size.min() < 0 for size in active):
        raise Fault("out-of-bounds", f"a size of '{type}' is negative", origin.loc)
    largest = [int(size.max()) for size in active]
    strides, offset = _layout(type, largest)
    extent = offset + 1 + sum((size - 1) * int(stride) for size, stride in zip(largest, strides, strict=True))
    size = extent * math.prod(shape_of(type.element)) if all(largest) else 0

    copies, owner = 1, None
    if t.batch and place in ("shared", "private"):
        copies, owner = (len(t.batch.blocks), t.batch.slot) if place == "shared" else (t.count, t.batch.lanes)
    source = machine.device.allocate if place in ("device", "unified") else np.zeros
    data = machine.budget.zeros(copies * size, dtype_of(type.element), origin.loc, f"'{type}'", source)
    buffer = Buffer(origin, place, data, size, None if owner is None else owner * size)
    if machine.checks:
        buffer.written = machine.budget.zeros(data.size, np.dtype(bool), origin.loc, f"checking '{type}'")
    return View(buffer, type.element, sizes, *_layout(type, sizes))


def check_alive(buffer: Buffer, op: Op, action: str) -> None:
    if buffer.freed_by:
        raise Fault("use-after-free", f"{action} {buffer}, which has been freed", op.loc).note(
            buffer.freed_by.loc, "freed here"
        )


def free(t: Threads, op: Op, buffer: Buffer) -> None:
    # Threads free their copies at different times, so those stay until the batch ends.
    if buffer.home is None and t.machine.checks:
        check_alive(buffer, op, f"{t.who(int(t.active[0]))} frees")
        buffer.freed_by, buffer.written = op, None
        buffer.data = buffer.data[:0].copy()
