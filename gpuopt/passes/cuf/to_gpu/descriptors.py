"""A descriptor while it is lowered: its fields, each a value of its own, and how they go to and from a struct."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpuopt.dialects import llvm
from gpuopt.dialects.fir.queries import entity_shape
from gpuopt.interfaces.views import Index
from gpuopt.ir import Type, Value, i64
from gpuopt.passes.cuf.layout import (
    DIMENSIONS,
    HEADER,
    VERSION,
    descriptor_attribute,
    descriptor_type,
    size_of,
    type_code,
)
from gpuopt.passes.cuf.to_gpu.emitter import Emitter


class Dimension(NamedTuple):
    lower: Index
    extent: Index  # -1 for the last of an assumed-size array
    stride: Index  # in bytes


class Subscript(NamedTuple):
    """What a section takes of one dimension. Without a step it is the one element `first`."""

    first: Index
    step: Index | None


class Section(NamedTuple):
    """What an array is a section of, so that a fault can give the subscripts that the source has."""

    whole: Box
    subscripts: Sequence[Subscript]
    offset: Index  # of the part that is taken of each element


class Box(NamedTuple):
    base: Value
    element_size: Index
    dimensions: Sequence[Dimension]
    code: Index
    allocator: Index = 0  # twice its number
    version: Index = VERSION  # 0 for an OPTIONAL argument that is absent
    section: Section | None = None

    @property
    def extents(self) -> list[Index]:
        return [dimension.extent for dimension in self.dimensions]


def contiguous(b: Emitter, lowers: Sequence[Index], extents: Sequence[Index], stride: Index) -> list[Dimension]:
    dimensions = []
    for lower, extent in zip(lowers, extents, strict=True):
        dimensions.append(Dimension(lower, extent, stride))
        stride = b.mul(stride, extent)
    return dimensions


def contiguous_box(b: Emitter, base: Value, element: Type, extents: Sequence[Index]) -> Box:
    """For an array whose subscripts count from 1."""
    size = size_of(element)
    return Box(base, size, contiguous(b, [1] * len(extents), extents, size), type_code(element))


def element_at(b: Emitter, box: Box, positions: Sequence[Index]) -> Value:
    """The positions count from 0."""
    total: Index = 0
    for position, dimension in zip(positions, box.dimensions, strict=True):
        total = b.add(total, b.mul(position, dimension.stride))
    return b.offset(box.base, total)


def _assembled(b: Emitter, type: Type, field: Callable[[Type, tuple[int, ...]], Value]) -> Box:
    base, size, version, _, code, _, allocator = (field(each, (at,)) for at, each in enumerate(HEADER))
    dimensions = [
        Dimension(*[b.as_index(field(i64, (DIMENSIONS, axis, part))) for part in range(3)])
        for axis in range(len(entity_shape(type)))
    ]
    return Box(base, b.as_index(size), dimensions, b.as_index(code), b.as_index(allocator), b.as_index(version))


def unpack(b: Emitter, struct: Value, type: Type) -> Box:
    return _assembled(b, type, lambda _, position: b.member(struct, *position))


def load(b: Emitter, address: Value, type: Type) -> Box:
    """Field by field, so that those that nothing uses are not read."""
    struct = descriptor_type(type)
    return _assembled(b, type, lambda each, position: b(llvm.Load(b(llvm.gep(address, [0, *position], struct)), each)))


def pack(b: Emitter, box: Box, type: Type) -> Value:
    """`type` has the box's rank."""
    numbers = box.element_size, box.version, len(box.dimensions), box.code, descriptor_attribute(type), box.allocator
    struct = b(llvm.InsertValue(b(llvm.Zero(descriptor_type(type))), box.base, (0,)))
    for position, number in enumerate(numbers, 1):
        if number != 0:
            struct = b(llvm.InsertValue(struct, b.value(number, HEADER[position]), (position,)))
    for axis, dimension in enumerate(box.dimensions):
        for part, number in enumerate(dimension):
            struct = b(llvm.InsertValue(struct, b.value(number), (DIMENSIONS, axis, part)))
    return struct
