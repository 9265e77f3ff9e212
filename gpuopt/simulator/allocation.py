"""Makes and frees buffers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.ir import DYNAMIC, MemRefType, Op, Value
from gpuopt.simulator.encoding import encoding_of
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.machine import Allocation, Machine
from gpuopt.simulator.memory import Buffer, Index, Place, Storage, View, row_major, serial_numbers, uniform
from gpuopt.simulator.placement import check_alive, check_streams
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, index_value

_CURES: dict[Storage, str] = {
    "heap": "it is from the host's heap, so 'memref.dealloc' frees it",
    "gpu": "it is from 'gpu.alloc', so 'gpu.dealloc' frees it",
    "stack": "it is on the stack, and goes with its scope",
    "static": "it was never allocated",
}


def mixed(statics: Sequence[int], dynamics: Sequence[Array]) -> list[Index]:
    """`statics`, with the next of `dynamics` in place of each `DYNAMIC`."""
    remaining = iter(dynamics)
    return [uniform(next(remaining)) if static == DYNAMIC else static for static in statics]


def allocate_bytes(t: Threads, origin: Value | Op, place: Place, storage: Storage, size: int) -> Buffer:
    """A new buffer of zeros. With checks, none of its cells counts as written."""
    machine, batch = t.machine, t.batch
    copies, owner = 1, None
    if batch and place in ("shared", "private"):
        copies, owner = (len(batch.blocks), batch.slot) if place == "shared" else (t.count, batch.lanes)
    what = f"'{origin.type}'" if isinstance(origin, Value) and isinstance(origin.type, MemRefType) else "this buffer"
    data = machine.budget.zeros((copies * size,), np.uint8, origin.loc, what)
    buffer = Buffer(origin, place, storage, data, size, machine.budget)
    if owner is not None:
        buffer.home = owner * (size // buffer.unit)
    if machine.checks:
        buffer.written = buffer.shadow(bool, origin.loc)
    if place == "private":
        buffer.owners = t.mask
    if storage == "stack":
        t.stack.append(buffer)
    elif batch and place == "private":
        batch.private[buffer.serial] = buffer
    elif machine.unfreed is not None and storage != "static" and isinstance(origin, Value):
        machine.unfreed[buffer.serial] = Allocation(origin, size, storage)
    return buffer


def own_place(t: Threads) -> Place:
    """Where the stack and the heap are."""
    return "private" if t.batch else "host"


def _layout(type: MemRefType, sizes: Sequence[Index]) -> tuple[Sequence[Index], int]:
    if type.layout is None:
        return row_major(sizes), 0
    layout = type.strides_and_offset
    if layout is None or min([*layout[0], layout[1]]) < 0:
        raise Unsupported(f"how to lay out '{type}'")
    return layout


def view_of(buffer: Buffer, type: MemRefType, dynamic_sizes: Sequence[Array] = ()) -> View:
    """The memref that a buffer was allocated for."""
    sizes = mixed(type.shape, dynamic_sizes)
    return View(buffer, type.element, sizes, *_layout(type, sizes))


def allocate(t: Threads, origin: Value, place: Place, storage: Storage, dynamic_sizes: Sequence[Array] = ()) -> View:
    """A new buffer for a memref. Shared memory is allocated once for each block."""
    type = origin.type
    assert isinstance(type, MemRefType)
    if t.batch and origin in t.batch.shared:
        return view_of(t.batch.shared[origin], type, dynamic_sizes)
    active = [t.pick(size) for size in mixed(type.shape, dynamic_sizes)]
    if any(np.min(size) < 0 for size in active if not isinstance(size, int) or size < 0):
        raise Fault("out-of-bounds", f"a size of '{type}' is negative", origin.loc)
    largest = [size if isinstance(size, int) else int(size.max()) for size in active]
    strides, offset = _layout(type, largest)
    extent = offset + 1 + sum((size - 1) * int(stride) for size, stride in zip(largest, strides, strict=True))
    byte_count = extent * encoding_of(type.element).stride
    buffer = allocate_bytes(t, origin, place, storage, byte_count if all(largest) else 0)
    if t.batch and place == "shared":
        t.batch.shared[origin] = buffer
    return view_of(buffer, type, dynamic_sizes)


def shared_bytes(t: Threads, origin: Value | Op, key: object, size: int) -> Buffer:
    """The running blocks' buffer for `key`, which is allocated when it is first asked for."""
    assert t.batch
    if key not in t.batch.shared:
        t.batch.shared[key] = allocate_bytes(t, origin, "shared", "static", size)
    return t.batch.shared[key]


def dynamic_shared_memory(t: Threads, op: Op) -> Buffer:
    launch = t.in_kernel(op).launch
    return shared_bytes(t, op.result, launch.op, launch.dynamic_shared_bytes)


def release(machine: Machine, op: Op, buffer: Buffer) -> None:
    buffer.release(op)
    if buffer.address:
        machine.addresses.retire(buffer.address)


def _disown(t: Threads, op: Op, buffer: Buffer, lanes: Array) -> bool:
    """Threads free their copies at different times, and the buffer goes with the last. Returns whether it has."""
    if buffer.owners is not None:
        buffer.owners = buffer.owners & ~lanes
        if buffer.owners.any():
            return False
    release(t.machine, op, buffer)
    return True


def free(t: Threads, op: Op, buffer: Buffer, storage: Storage) -> None:
    """`storage` is what the op is for."""
    if buffer.place == "shared":  # it lasts as long as its block
        return
    if t.machine.checks:
        action = f"{t.who()} frees"
        check_alive(buffer, op, action)
        if buffer.storage not in (storage, "borrowed"):
            raise Fault("bad-free", f"{action} {buffer} in the wrong way: {_CURES[buffer.storage]}", op.loc)
        if buffer.owners is not None:
            t.forbid(~buffer.owners, "use-after-free", f"frees {buffer}, which it has already freed", op)
        check_streams(t, op, buffer, "writes", slice(None), lambda position: action, is_last=True)
    elif buffer.freed_by or buffer.storage not in ("heap", "gpu"):
        return
    if _disown(t, op, buffer, t.mask) and t.batch:
        t.batch.private.pop(buffer.serial, None)
    if t.machine.unfreed is not None:
        t.machine.unfreed.pop(buffer.serial, None)


def mark_stack() -> np.int64:
    return np.int64(next(serial_numbers))


def unwind_stack(t: Threads, op: Op, mark: Array) -> None:
    """Free what each active lane has put on its stack since its `mark`."""
    lowest, kept = int(t.pick(index_value(mark)).min()), []
    while t.stack and t.stack[-1].serial > lowest:
        buffer = t.stack.pop()
        if buffer.in_flight:
            check_streams(t, op, buffer, "writes", slice(None), lambda position: "the host gives up", is_last=True)
        if not _disown(t, op, buffer, t.mask & (mark < buffer.serial)):
            kept.append(buffer)
    t.stack += reversed(kept)
