"""The sizes and alignments of types in memory.

`DataLayout` has LLVM's default rules. A dialect's type joins in with a method `footprint(self, layout)`,
which gives None if it has no size; a scalar has `bits(self, layout)` instead. Other rules are a subclass.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gpuopt.ir.builtin.types import ComplexType, FloatType, IndexType, IntegerType, VectorType
from gpuopt.ir.interned import Type
from gpuopt.ir.lazy import Memo
from gpuopt.ir.rules import Decline

_MAX_INTEGER_ALIGNMENT = 8  # a wider integer is aligned as `i64` is
# In the string of an LLVM layout: `p<address space>:<bits>:<alignment>:<preferred alignment>:<bits of an offset>`.
_POINTER_ENTRY = r"(?:^|-)p(\d*):(\d+)(?::\d+:\d+:(\d+))?"


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


def power_of_two_from(number: int) -> int:
    """The least one that is no less than `number`."""
    return 1 << max(number - 1, 0).bit_length()


def whole_bytes(bits: int) -> int:
    return -(-bits // 8)


class Footprint(NamedTuple):
    """The memory that a value takes, in bytes."""

    size: int
    alignment: int
    offsets: tuple[int, ...] = ()  # of a struct's members

    @property
    def stride(self) -> int:
        """The bytes from one element of an array to the next."""
        return round_up(self.size, self.alignment)


class Pointer(NamedTuple):
    bits: int = 64
    offset_bits: int = 64  # of the integer that counts bytes from it


def pointers_in(llvm_layout: str) -> dict[int, Pointer]:
    """By address space, the pointers that the string of an LLVM layout describes."""
    entries = re.findall(_POINTER_ENTRY, llvm_layout)
    return {int(space or 0): Pointer(int(bits), int(offset or bits)) for space, bits, offset in entries}


class DataLayout:
    """Each query declines for a type that has no size. A scalable vector counts with its least size."""

    def __init__(self, index_bits: int = 64, pointers: Mapping[int, Pointer] | None = None) -> None:
        self.index_bits = index_bits
        self.pointers = pointers or {}
        self._footprints = Memo(self._measure)

    def pointer(self, address_space: int = 0) -> Pointer:
        """An address space that is not described has the pointers of space 0."""
        return self.pointers.get(address_space) or self.pointers.get(0) or Pointer()

    def bits(self, type: Type) -> int:
        """The bits in a number, a pointer or a vector of them, without any padding."""
        if isinstance(type, IndexType):
            return self.index_bits
        if isinstance(type, (IntegerType, FloatType)):
            return type.width
        if isinstance(type, VectorType):
            return type.size * self.bits(type.element)
        if not hasattr(type, "bits"):
            raise Decline(f"the type '{type}' has no size in memory")
        bits: int = type.bits(self)
        return bits

    def footprint(self, type: Type) -> Footprint:
        return self._footprints[type]

    def size(self, type: Type) -> int:
        return self.footprint(type).size

    def alignment(self, type: Type) -> int:
        return self.footprint(type).alignment

    def stride(self, type: Type) -> int:
        return self.footprint(type).stride

    def _measure(self, type: Type) -> Footprint:
        own: Footprint | None = type.footprint(self) if hasattr(type, "footprint") else None
        if own is not None:
            return own
        if isinstance(type, VectorType):
            *outer, length = type.shape or (1,)
            row = self.row(type.element, length)
            return Footprint(math.prod(outer) * row.stride, row.alignment) if outer else row
        if isinstance(type, ComplexType):
            part = self.footprint(type.element)
            return Footprint(part.stride + part.size, part.alignment)
        size = whole_bytes(self.bits(type))
        alignment = power_of_two_from(size)
        is_integer = isinstance(type, (IntegerType, IndexType))
        return Footprint(size, min(alignment, _MAX_INTEGER_ALIGNMENT) if is_integer else alignment)

    # For the types of dialects to build on.

    def array(self, element: Type, count: int) -> Footprint:
        return Footprint(count * self.stride(element), self.alignment(element))

    def struct(self, members: Iterable[Type], packed: bool = False) -> Footprint:
        offsets, end, alignment = [], 0, 1
        for member in members:
            wanted = 1 if packed else self.alignment(member)
            offsets.append(round_up(end, wanted))
            end, alignment = offsets[-1] + self.room_in_struct(member), max(alignment, wanted)
        return Footprint(round_up(end, alignment), alignment, tuple(offsets))

    # The rules in which layouts differ.

    def row(self, element: Type, length: int) -> Footprint:
        """A vector of one dimension. Its elements' bits are packed, and it is aligned to its whole size."""
        size = whole_bytes(length * self.bits(element))
        return Footprint(size, power_of_two_from(size))

    def room_in_struct(self, member: Type) -> int:
        """A member keeps its padding to itself."""
        return self.stride(member)
