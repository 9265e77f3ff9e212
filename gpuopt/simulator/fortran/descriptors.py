"""Flang's descriptors in the simulator's memory, and the arrays that they describe. One lane is active."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gpuopt.ir import IntegerType, Op, i64
from gpuopt.passes.cuf.layout import ELEMENT_KINDS, HEADER_FORMAT, VERSION
from gpuopt.passes.cuf.markers import name_on
from gpuopt.simulator import pointers
from gpuopt.simulator.allocation import allocate_bytes
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.fortran.naming import subscripted
from gpuopt.simulator.memory import WIDEST_CELL, Place, View
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, DType, Poisoned, as_data, data_of, moved

_HEADER_SIZE = struct.calcsize(HEADER_FORMAT)
# By a descriptor's allocator: the default, and those for pinned, device, managed and unified data.
_PLACES: tuple[Place, ...] = ("host", "unified", "device", "unified", "unified")


class Axis(NamedTuple):
    lower: int
    extent: int
    stride: int  # in bytes


def _words(t: Threads, op: Op, addresses: Array, size: int) -> Data:
    """`size` bytes at each address, as a row of integers."""
    unit = math.gcd(WIDEST_CELL, size, int(np.bitwise_or.reduce(addresses, axis=None)))
    places = addresses.reshape(-1, 1, 1) + np.arange(0, size, unit)[:, None]
    words = pointers.load(t, op, places, IntegerType(8 * unit), is_copy=True)
    return moved(as_data(words), lambda x: t.pick(x)[..., 0])


def read_bytes(t: Threads, op: Op, address: int, size: int) -> bytes:
    found = _words(t, op, np.array(address), size) if size > 0 else np.zeros(0)
    if isinstance(found, Poisoned) and t.machine.checks and found.bad.any():
        raise Fault(found.source.kind, found.source.message, op.loc)
    return bytes(data_of(found).tobytes())


def write_bytes(t: Threads, op: Op, address: int, data: bytes) -> None:
    Descriptor(address, len(data), 0, ()).write(t, op, np.frombuffer(data, np.uint8))


@dataclass
class Descriptor:
    base: int
    size: int  # of an element
    code: int
    axes: Sequence[Axis]
    attribute: int = 0
    allocator: int = 0  # twice its number

    @classmethod
    def at(cls, t: Threads, op: Op, address: int) -> Descriptor:
        base, size, _, rank, code, attribute, allocator = struct.unpack(
            HEADER_FORMAT, read_bytes(t, op, address, _HEADER_SIZE)
        )
        rows = struct.iter_unpack("<3q", read_bytes(t, op, address + _HEADER_SIZE, 24 * rank))
        return cls(base, size, code, [Axis(*row) for row in rows], attribute, allocator)

    def put(self, t: Threads, op: Op, address: int) -> None:
        header = self.base, self.size, VERSION, len(self.axes), self.code, self.attribute, self.allocator
        words = np.append(np.frombuffer(struct.pack(HEADER_FORMAT, *header), np.int64), np.array(self.axes, np.int64))
        pointers.store(t, op, words[:, None], address + 8 * np.arange(words.size)[:, None], i64)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple([axis.extent for axis in self.axes])

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def kind(self) -> str:
        return ELEMENT_KINDS.get(self.code, "?")[0]

    @property
    def dtype(self) -> DType:
        """A logical is an integer."""
        if (
            self.kind == "?"
            or (self.kind in "iufb" and self.size > 8)
            or (self.kind == "c" and self.size not in (8, 16))
        ):
            raise Unsupported(f"Fortran's type with the code {self.code}")
        return np.dtype(f"{'i' if self.kind == 'b' else self.kind}{self.size}")

    def packed(self, lowers: Sequence[int], shape: Sequence[int]) -> Descriptor:
        """With other bounds, and each element right after the one before."""
        strides = [self.size * math.prod(shape[:axis]) for axis in range(len(shape))]
        return replace(self, axes=list(map(Axis, lowers, shape, strides)))

    @property
    def is_contiguous(self) -> bool:
        wanted = self.packed(self.shape, self.shape).axes
        pairs = zip(self.axes, wanted, strict=True)
        return not self.count or all(axis.extent == 1 or axis.stride == other.stride for axis, other in pairs)

    def allocated(self, t: Threads, op: Op) -> Descriptor:
        place = _PLACES[self.allocator // 2 % len(_PLACES)]
        origin = op.result if op.results else op
        buffer = allocate_bytes(t, origin, place, "gpu" if place == "device" else "heap", self.count * self.size)
        packed = self.packed([axis.lower for axis in self.axes], self.shape)
        return replace(packed, base=t.machine.addresses.of_buffer(buffer))

    def _require_memory(self, t: Threads, op: Op) -> None:
        if not self.base:
            raise Fault("out-of-bounds", f"{t.who()} uses an array that is not allocated", op.loc)
        if min(self.shape, default=0) < 0:
            raise Fault("out-of-bounds", f"{t.who()} uses all of an assumed-size array", op.loc)

    def view(self, t: Threads, op: Op, unit: int) -> View:
        """Of integers of `unit` bytes. A last dimension is for those of one element."""
        self._require_memory(t, op)
        buffer = pointers.buffer_at(t, op, self.base, "the host copies")
        sizes = [*self.shape, self.size // unit]
        strides = [*[axis.stride // unit for axis in self.axes], 1]
        return View(buffer, IntegerType(8 * unit), sizes, strides, shift=self.base - buffer.address)

    @property
    def grain(self) -> int:
        return math.gcd(WIDEST_CELL, self.base, self.size, *[axis.stride for axis in self.axes])

    def _addresses(self, t: Threads, op: Op) -> Array:
        """Of the elements, in Fortran's order."""
        self._require_memory(t, op)
        found = np.array([self.base])
        for axis in self.axes:
            found = (np.arange(axis.extent)[:, None] * axis.stride + found).ravel()
        return found

    def read(self, t: Threads, op: Op) -> Array:
        """In the array's shape. All must have been written."""
        if not self.count * self.size:
            return np.zeros(self.shape, self.dtype)
        found = _words(t, op, self._addresses(t, op), self.size)
        if isinstance(found, Poisoned) and t.machine.checks and found.bad.any():
            positions = np.unravel_index(int(found.bad.any(axis=-1).argmax()), self.shape, order="F")
            subscripts = [axis.lower + int(at) for axis, at in zip(self.axes, positions, strict=True)]
            element = subscripted(name_on(op) or "element ", subscripts)
            raise Fault("uninitialized-read", f"{t.who()} reads {element}, which nothing has written", op.loc)
        elements: Array = np.ascontiguousarray(data_of(found)).view(self.dtype)
        return elements.reshape(self.shape, order="F")

    def write(self, t: Threads, op: Op, values: Array) -> None:
        """`values` have the bytes of all the elements."""
        if self.count * self.size:
            unit = self.grain
            words = np.frombuffer(values.tobytes("F"), f"i{unit}").reshape(self.count, -1, 1)
            places = self._addresses(t, op).reshape(-1, 1, 1) + np.arange(0, self.size, unit)[:, None]
            pointers.store(t, op, words, places, IntegerType(8 * unit))
