"""Reading and writing through pointers. Lanes may point into different buffers."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from gpuopt.dialects.llvm.types import StructType
from gpuopt.ir import IntegerType, Op, Type, i8
from gpuopt.ir.strings import from_bytes
from gpuopt.simulator.access import Access
from gpuopt.simulator.addresses import OFFSET_BITS, START
from gpuopt.simulator.constants import zeros
from gpuopt.simulator.encoding import encoding_of, footprint
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.masks import merge, narrow
from gpuopt.simulator.memory import Buffer, Kind, View
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, Held, as_data, as_members, bare, members_of, moved, with_lanes

_WIDEST_ALIGNMENT = 16  # that any instruction needs


def buffer_at(t: Threads, op: Op, address: int, action: str) -> Buffer:
    """`action` is such as `the host reads`."""
    addresses = t.machine.addresses
    if isinstance(buffer := addresses.find(address), Buffer):
        return buffer
    if buffer is None and addresses.was_given_out(address):
        raise Fault("use-after-free", f"{action} a buffer that was freed long ago", op.loc)
    what = "a null pointer" if 0 <= address < 4096 else f"the address {address % 2**64:#x}, which is in no buffer"
    raise Fault("out-of-bounds", f"{action} {what}", op.loc)


def distinct_buffers(t: Threads, op: Op, pointers: Array, verb: str) -> Iterator[tuple[Buffer, Array]]:
    """Each buffer that active lanes point into, with the mask of those lanes."""
    numbers = pointers >> OFFSET_BITS
    for number in np.unique(t.pick(numbers)).tolist():
        mask = narrow(t.mask, numbers == number)
        assert mask is not None
        lane = int(mask.argmax())
        yield buffer_at(t, op, int(t.everywhere(pointers)[lane]), f"{t.who(lane)} {verb}"), mask


def accesses(
    t: Threads,
    op: Op,
    kind: Kind,
    pointers: Array,
    type: Type,
    alignment: int | None = None,
    enabled: Array | None = None,
    access: type[Access] = Access,
) -> Iterator[Access]:
    """One for each buffer. `pointers` and `enabled` have the shape of what is moved, for all lanes."""
    encoding, pointers = encoding_of(type), t.pick(with_lanes(pointers))
    alignment = min(alignment or footprint(type).alignment, _WIDEST_ALIGNMENT)
    if enabled is not None:
        pointers, enabled = np.broadcast_arrays(pointers, t.pick(enabled))
    while enabled is None or enabled.any():
        first = 0 if enabled is None else int(enabled.argmax())
        address = int(pointers.flat[first])
        buffer = t.machine.addresses.find(address)
        if not isinstance(buffer, Buffer):
            buffer = buffer_at(t, op, address, f"{t.who(int(t.active[first % pointers.shape[-1]]))} {kind}")
        offsets, here, rest = pointers - buffer.address, enabled, None
        bits = int(np.bitwise_or.reduce(offsets if enabled is None else offsets[enabled], axis=None))
        if not 0 <= bits < START:
            is_inside = pointers >> OFFSET_BITS == address >> OFFSET_BITS
            here, rest = (each if enabled is None else each & enabled for each in (is_inside, ~is_inside))
        buffer.refine(math.gcd(encoding.grain, bits))
        found = access(t, op, kind, buffer, encoding, offsets >> buffer.unit.bit_length() - 1, here)
        if bits % alignment:
            found.check_alignment(alignment)
        yield found
        if rest is None:
            return
        enabled = rest


def _member_offsets(type: Type, count: int) -> list[int]:
    if isinstance(type, StructType):
        return list(footprint(type).offsets)
    return [number * footprint(type).size // count for number in range(count)]


def load(
    t: Threads,
    op: Op,
    pointers: Array,
    type: Type,
    alignment: int | None = None,
    enabled: Array | None = None,
    is_copy: bool = False,
) -> Held:
    if (members := members_of(type)) is not None:
        places = zip(members, _member_offsets(type, len(members)), strict=True)
        return tuple([bare(load(t, op, pointers + offset, member, 1, is_copy=True)) for member, offset in places])
    found: Data | None = None
    for access in accesses(t, op, "reads", pointers, type, alignment, enabled):
        part = access.read(is_copy)
        found = part if found is None or access.enabled is None else merge(access.enabled, part, found)
    return with_lanes(zeros(type)) if found is None else moved(found, t.spread)


def store(
    t: Threads,
    op: Op,
    value: Held,
    pointers: Array,
    type: Type,
    alignment: int | None = None,
    enabled: Array | None = None,
    is_copy: bool = False,
) -> None:
    if (members := members_of(type)) is not None:
        for part, member, offset in zip(as_members(value), members, _member_offsets(type, len(members)), strict=True):
            store(t, op, part, pointers + offset, member, 1, is_copy=True)
        return
    for access in accesses(t, op, "writes", pointers, type, alignment, enabled):
        access.store(as_data(value), is_copy)


def string_at(t: Threads, op: Op, address: int) -> str:
    """A C string, which the first active lane asks for."""
    buffer = buffer_at(t, op, address, f"{t.who()} reads a string at")
    start = address - buffer.address
    home = 0 if buffer.home is None else int(buffer.home[t.active[0]]) * buffer.unit
    text, terminator, _ = buffer.data[home + max(start, 0) : home + buffer.size].tobytes().partition(b"\0")
    if start < 0 or not terminator:
        outside = address if start < 0 else address + len(text)
        load(t, op, np.array([outside]), i8)  # which gives the fault
    return from_bytes(text)


def byte_views(t: Threads, op: Op, size: int, *addresses: int) -> list[View]:
    """For the host: `size` bytes at each address, as integers that are as wide as all their buffers allow."""
    buffers = [buffer_at(t, op, address, "the host copies or fills") for address in addresses]
    offsets = [address - buffer.address for address, buffer in zip(addresses, buffers, strict=True)]
    unit = math.gcd(size, *offsets, *[buffer.unit for buffer in buffers])
    element = IntegerType(8 * unit)
    return [View(buffer, element, [size // unit], shift=shift) for buffer, shift in zip(buffers, offsets, strict=True)]
