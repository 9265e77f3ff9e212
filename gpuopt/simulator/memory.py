"""Buffers, and the views of them that memref values are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from gpuopt.ir import Op, Type, Value
from gpuopt.ir.locations import file_position, source_line
from gpuopt.simulator.values import Array, dtype_of, held_bytes, shape_of

# `unified` memory is for host and device alike. `shared` has a copy for each block, and `private` for each thread.
Place = Literal["host", "device", "unified", "shared", "private"]
Index = int | Array  # an array only if it differs between lanes


def uniform(index: Index) -> Index:
    return index if isinstance(index, int) or index.size > 1 else int(index.item())


class Buffer:
    """An allocation: `size` cells of one scalar each, or that many for each block or thread."""

    def __init__(self, origin: Value, place: Place, data: Array, size: int, home: Array | None = None) -> None:
        self.origin = origin
        self.place = place
        self.data = data  # flat
        self.size = size
        self.home = home  # where each lane's copy starts, if there are copies
        self.written: Array | None = None  # a flag for each cell, where reads are checked
        self.freed_by: Op | None = None
        self.is_constant = False
        self.was_warned_of = False

    def __str__(self) -> str:
        """Such as `%tile (memref<16xf32>, line 7)`."""
        position = file_position(self.origin.loc)
        if position is None:
            return str(self.origin.type)
        line, column = source_line(position) or "", position.column - 1
        name = re.match(r"\s*(%[\w$.-]+)", line[:column] if self.origin.op else line[column:])
        return f"{name[1] if name else 'the buffer'} ({self.origin.type}, line {position.line})"


def row_major(sizes: Sequence[Index]) -> list[Index]:
    strides: list[Index] = [1]
    for size in reversed(sizes):
        strides.append(strides[-1] * size)
    return strides[-2::-1]


class View:
    """Element `i` starts at cell `shift + (offset + sum(i * strides)) * pitch` of the buffer.

    An element spans several cells if it is a vector, or if the buffer is of bytes and the view is not.
    The pitch is that span, and any padding after it.
    """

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
        self.dtype = dtype_of(element)
        self.span = held_bytes(element) // buffer.data.itemsize
        self.pitch = max(pitch, self.span)
        self.is_plain = self.dtype == buffer.data.dtype and not shape_of(element)

    def restrided(self, sizes: Sequence[Index], strides: Sequence[Index] | None, offset: Index) -> View:
        return View(self.buffer, self.element, sizes, strides, offset, self.shift, self.pitch)

    def whole(self, cells: Array | None = None) -> Array:
        """A view that is the same in all lanes, as an array that shares its memory.

        With `cells`, an array that has something for each cell of the buffer, the same part of that.
        """
        flat = self.buffer.data if cells is None else cells
        steps = [int(stride) * self.pitch * flat.itemsize for stride in self.strides]
        shape = (*map(int, self.sizes), self.span)
        start = int(self.shift + self.offset * self.pitch) * flat.itemsize if all(shape) else 0
        part: Any = np.ndarray(shape, flat.dtype, flat.view(np.uint8), start, (*steps, flat.itemsize))
        found: Array = part if cells is not None else part.view(self.dtype).reshape(shape[:-1] + shape_of(self.element))
        return found

    def fits_buffer(self) -> bool:
        """Whether a view that is the same in all lanes has no element outside its buffer."""
        reaches = [int((size - 1) * stride) for size, stride in zip(self.sizes, self.strides, strict=True)]
        first = self.shift + (self.offset + sum(reach for reach in reaches if reach < 0)) * self.pitch
        end = self.shift + (self.offset + sum(reach for reach in reaches if reach > 0)) * self.pitch + self.span
        return not all(self.sizes) or bool(first >= 0 and end <= self.buffer.size)
