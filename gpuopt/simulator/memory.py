"""Buffers of bytes, and the views of them that memref values are."""

from __future__ import annotations

import math
import re
import weakref
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from gpuopt.ir import Location, MemRefType, Op, Type, Value
from gpuopt.ir.locations import file_position, source_line
from gpuopt.ir.strings import symbol_text
from gpuopt.passes.cuf.markers import name_on
from gpuopt.simulator.encoding import encoding_of
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.values import UNSIGNED, Array, Handle

# `unified` memory is for host and device alike. `shared` has a copy for each block, and `private` for each thread.
Place = Literal["host", "device", "unified", "shared", "private"]
# What may free a buffer: `memref.dealloc` or `free`; `gpu.dealloc`; the end of a scope; nothing; any of those ops.
Storage = Literal["heap", "gpu", "stack", "static", "borrowed"]
Kind = Literal["reads", "writes", "atomically reads", "atomically updates"]
Index = int | Array  # an array only if it differs between lanes

# Two accesses to one cell need an order between them if they are of these kinds.
CONFLICTS: dict[Kind, tuple[Kind, ...]] = {
    "reads": ("writes", "atomically updates"),
    "writes": ("reads", "writes", "atomically reads", "atomically updates"),
    "atomically reads": ("writes",),
    "atomically updates": ("reads", "writes"),
}
WIDEST_CELL = 8
serial_numbers = count(1)


def uniform(index: Index) -> Index:
    return index if isinstance(index, int) or index.size > 1 else int(index.item())


class Budget:
    """Counts the bytes of the arrays that it hands out, for as long as each lives."""

    _SMALL = 256  # bytes, which are not worth counting

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike, loc: Location, what: object) -> Array:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if self.used + size > self.limit:
            room = f"{self.limit - self.used} of the {self.limit} that --max-memory allows are left"
            raise Fault("out-of-memory", f"{what} needs {size} bytes, and {room}", loc)
        try:
            array = np.zeros(shape, dtype)
        except (MemoryError, ValueError):
            raise Fault("out-of-memory", f"{what} needs {size} bytes, which the system refuses", loc) from None
        if size > self._SMALL:
            self.used += size
            weakref.finalize(array, self._release, size).atexit = False
        return array

    def _release(self, size: int) -> None:
        self.used -= size


def variable_of(origin: Value | Op) -> str:
    """The Fortran variable that a buffer is for, if it is for one."""
    return name_on(origin.op if isinstance(origin, Value) else origin)


def origin_text(origin: Value | Op, size: int) -> str:
    """Such as `%tile (memref<16xf32>, line 7)`. `origin` is what allocates a buffer of `size` bytes, or a global."""
    position = file_position(origin.loc)
    about = str(origin.type) if isinstance(origin, Value) and isinstance(origin.type, MemRefType) else f"{size} bytes"
    name = symbol_text(origin.symbol_name) if isinstance(origin, Op) and origin.symbol_name else "the buffer"
    if variable := variable_of(origin):
        name = f"'{variable}'"
    if position is None:
        return f"{name} ({about})"
    if isinstance(origin, Value) and not variable:
        line, column = source_line(position) or "", position.column - 1
        written = re.match(r"\s*(%[\w$.-]+)", line[:column] if origin.op else line[column:])
        name = written[1] if written else name
    return f"{name} ({about}, line {position.line})"


class Work(NamedTuple):
    """A piece of asynchronous work; see `streams.py`."""

    number: int
    op: Op  # that issued it


class Chain:
    """Pieces of work that access a buffer in one way, each after the one before.

    Its shadow has, for each cell, how many pieces the chain had when the cell was last accessed.
    """

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.works: list[Work] = []


# A buffer as an array of numbers; flags for them; what a flag is once its number is written; and how many there are.
Window = tuple[Array, memoryview | None, int, int]
_CLOSED: Window = np.zeros(0), None, 0, 0


class Buffer:
    """An allocation of `size` bytes, or of that many for each block or thread.

    The checks keep what they know for each *cell*. Cells are as wide as the narrowest access so far allows.
    """

    def __init__(self, origin: Value | Op, place: Place, storage: Storage, data: Array, size: int, budget: Budget):
        self.origin = origin
        self.place = place
        self.storage = storage
        self.data = data  # all the bytes
        self.size = size
        self.budget = budget
        self.serial = next(serial_numbers)
        self.unit = math.gcd(size, WIDEST_CELL)  # the bytes of a cell
        self.cells = data.view(UNSIGNED[self.unit])
        self.home: Array | None = None  # the cell at which each lane's copy starts, if there are copies
        self.owners: Array | None = None  # the lanes that have not yet freed their copies
        self.written: Array | None = None  # a flag for each cell; None if all are, or if reads are not checked
        self.shadows: dict[object, Array] = {}  # what other checks keep: the last axis is the cells
        self.windows: dict[type, Window] = {}  # for the host's quick accesses, while they need no other check
        self.in_flight: list[Chain] = []  # the accesses of streams that the host may not have waited for
        self.address = 0  # once it has one
        self.stored: type | None = None  # NumPy's class of the numbers that were last stored
        self.freed_by: Op | None = None
        self.is_constant = False
        self.was_warned_of = False

    def __str__(self) -> str:
        return origin_text(self.origin, self.size)

    def shadow(self, dtype: DTypeLike, loc: Location, rows: tuple[int, ...] = ()) -> Array:
        """Zeros, for each cell."""
        return self.budget.zeros((*rows, self.cells.size), dtype, loc, _Checking(self))

    def refine(self, grain: int) -> None:
        """Split the cells, if need be, so that `grain` bytes are a whole number of them."""
        if not grain % self.unit:
            return
        factor = self.unit // math.gcd(grain, self.unit)
        self.unit //= factor
        self.cells = self.data.view(UNSIGNED[self.unit])
        self.windows.clear()
        self.home = None if self.home is None else self.home * factor

        def split(old: Array) -> Array:
            new = self.shadow(old.dtype, self.origin.loc, old.shape[:-1])
            if old.any():
                new.reshape(*old.shape, factor)[...] = old[..., None]
            return new

        self.written = None if self.written is None else split(self.written)
        self.shadows = {key: split(each) for key, each in self.shadows.items()}

    def flags(self) -> Array:
        """`written`, made if there is none, for something to mark cells as not written."""
        if self.written is None:
            self.written = self.shadow(bool, self.origin.loc)
            self.written[:] = True
            self.windows.clear()
        return self.written

    def forget_flags_if_full(self) -> None:
        if self.written is not None and self.written.all():
            self.written = None
            self.windows.clear()

    def window(self, kind: type) -> Window:
        """It is empty if the host's accesses to this buffer must go through all the checks."""
        if self.freed_by or self.in_flight or (self.place == "device" and not self.was_warned_of):
            return _CLOSED
        dtype = np.dtype(kind)
        self.refine(dtype.itemsize)
        count, span = self.size // dtype.itemsize, dtype.itemsize // self.unit
        if span not in UNSIGNED:
            return _CLOSED
        flags = None if self.written is None else self.written[: count * span].view(UNSIGNED[span]).data
        self.windows[kind] = self.data[: count * dtype.itemsize].view(dtype), flags, int.from_bytes(b"\1" * span), count
        return self.windows[kind]

    def release(self, op: Op) -> None:
        self.freed_by, self.written = op, None
        self.data = self.cells = _NOTHING
        self.shadows, self.windows, self.in_flight = {}, {}, []


_NOTHING: Array = np.zeros(0, np.uint8)


class _Checking(NamedTuple):
    """Words for a message that is seldom given."""

    buffer: Buffer

    def __str__(self) -> str:
        return f"checking {self.buffer} (--no-checks does not)"


def row_major(sizes: Sequence[Index]) -> list[Index]:
    strides: list[Index] = [1]
    for size in reversed(sizes):
        strides.append(strides[-1] * size)
    return strides[-2::-1]


class View(Handle):
    """Element `i` starts at byte `shift + (offset + sum(i * strides)) * pitch` of the buffer."""

    def __init__(
        self,
        buffer: Buffer,
        element: Type,
        sizes: Sequence[Index],
        strides: Sequence[Index] | None = None,
        offset: Index = 0,
        shift: Index = 0,
        pitch: int = 0,
    ) -> None:
        self.buffer = buffer
        self.element = element
        self.sizes = list(map(uniform, sizes))
        self.strides = row_major(self.sizes) if strides is None else list(map(uniform, strides))
        self.offset = uniform(offset)
        self.shift = uniform(shift)
        self.encoding = encoding_of(element)
        self.pitch = pitch or self.encoding.stride
        # The number of its first element in a `Window`, if its elements are those of one.
        is_aligned = isinstance(self.shift, int) and self.encoding.is_plain and not self.shift % self.pitch
        self.first = self.shift // self.pitch + self.offset if is_aligned else None

    def restrided(self, sizes: Sequence[Index], strides: Sequence[Index] | None, offset: Index) -> View:
        return View(self.buffer, self.element, sizes, strides, offset, self.shift, self.pitch)

    def fit_cells(self) -> None:
        """Refine the buffer's cells, so that each element starts and ends where one does."""
        shift = self.shift if isinstance(self.shift, int) else int(np.bitwise_or.reduce(self.shift))
        self.buffer.refine(math.gcd(self.encoding.grain, shift))

    # The rest is for a view that is the same in all lanes, and within its buffer.

    def fits_buffer(self) -> bool:
        reaches = [int((size - 1) * stride) for size, stride in zip(self.sizes, self.strides, strict=True)]
        first = self.shift + (self.offset + sum(reach for reach in reaches if reach < 0)) * self.pitch
        last = self.shift + (self.offset + sum(reach for reach in reaches if reach > 0)) * self.pitch
        return not all(self.sizes) or bool(first >= 0 and last + self.encoding.size <= self.buffer.size)

    def part_of(self, cells: Array) -> Array:
        """Of an array that has an entry for each cell: the view's shape, and a last axis for an element's cells."""
        unit, size = self.buffer.unit, cells.itemsize
        shape = (*map(int, self.sizes), self.encoding.size // unit)
        steps = [int(stride) * self.pitch // unit * size for stride in self.strides]
        start = int(self.shift + self.offset * self.pitch) // unit * size if all(shape) else 0
        return np.ndarray(shape, cells.dtype, cells.view(np.uint8), start, (*steps, size))

    def whole(self) -> Array:
        """As an array that shares its memory. A vector's axes come after the view's."""
        encoding = self.encoding
        if encoding.is_packed:
            raise Unsupported(f"how to take all of a memref of '{self.element}' at once")
        self.fit_cells()
        items = self.part_of(self.buffer.cells).view(encoding.dtype)
        if not encoding.shape:
            return items[..., 0]
        row = items.shape[-1] // math.prod(encoding.shape[:-1])
        return items.reshape(*items.shape[:-1], *encoding.shape[:-1], row)[..., : encoding.shape[-1]]
