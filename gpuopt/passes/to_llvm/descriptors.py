"""Memrefs at run time.

A ranked one is a struct of the pointer to free, the aligned pointer, an offset, and arrays of sizes
and strides. An unranked one is a struct of its rank and a pointer to such a struct.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

from gpuopt.dialects import llvm
from gpuopt.ir import Builder, MemRefType, Type, UnrankedMemRefType, Value

AnyMemRef = MemRefType | UnrankedMemRefType
ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)


def advance(b: Builder, pointer: Value, element: Type, *indices: int | Value) -> Value:
    """A `getelementptr` from `pointer`, which points to `element`s."""
    return b(llvm.gep(pointer, indices, element))


class _Field(NamedTuple):
    """One of the values into which a descriptor is spread, for a function to take."""

    position: tuple[int, ...]
    type: Type


@cache
def _fields_of(struct: llvm.StructType) -> list[_Field]:
    fields = []
    for number, member in enumerate(struct.members):
        if isinstance(member, llvm.ArrayType):
            fields += [_Field((number, dim), member.element) for dim in range(member.size)]
        else:
            fields.append(_Field((number,), member))
    return fields


@cache
def field_types(struct: Type) -> tuple[Type, ...]:
    """The members of a descriptor, with its arrays spread out."""
    return tuple([field.type for field in _fields_of(struct)])


@cache
def _packing_order(struct: Type) -> list[tuple[int, tuple[int, ...]]]:
    """The number and the position of each field. mlir-opt puts in a size and then its stride."""
    numbered = [(number, field.position) for number, field in enumerate(_fields_of(struct))]
    return sorted(numbered, key=lambda each: each[1][1:])


class _Struct:
    """A struct value that is read and rebuilt through a builder."""

    def __init__(self, b: Builder, value: Value) -> None:
        self.b = b
        self.value = value

    @classmethod
    def poison(cls, b: Builder, struct: Type) -> Self:
        return cls(b, b(llvm.Poison(struct)))

    @classmethod
    def pack(cls, b: Builder, struct: Type, fields: Sequence[Value]) -> Self:
        """The inverse of `unpack`."""
        value, insert = b(llvm.Poison(struct)), llvm.InsertValue
        for number, position in _packing_order(struct):
            value = b(insert(value, fields[number], position))
        return cls(b, value)

    def unpack(self) -> list[Value]:
        """The fields, as a function takes them."""
        b, value, extract = self.b, self.value, llvm.ExtractValue
        return [b(extract(value, position, type)) for position, type in _fields_of(value.type)]

    def get(self, *position: int) -> Value:
        return self.b(llvm.ExtractValue(self.value, position))

    def set(self, value: Value, *position: int) -> Self:
        self.value = self.b(llvm.InsertValue(self.value, value, position))
        return self


class Descriptor(_Struct):
    """A ranked memref. Each getter emits an op. A setter takes a number or a value."""

    @classmethod
    def of_static_shape(
        cls, b: Builder, struct: Type, type: MemRefType, allocated: Value, aligned: Value | None = None
    ) -> Self:
        assert type.strides_and_offset
        strides, offset = type.strides_and_offset
        made = cls.poison(b, struct).set_pointers(allocated, aligned or allocated).set_offset(offset)
        for dim, (size, stride) in enumerate(zip(type.shape, strides, strict=True)):
            made.set_size(dim, size).set_stride(dim, stride)
        return made

    @classmethod
    def of_buffer(
        cls,
        b: Builder,
        struct: Type,
        allocated: Value,
        aligned: Value,
        sizes: Sequence[Value],
        strides: Sequence[Value],
    ) -> Self:
        """Of a fresh buffer, whose offset is 0."""
        made = cls.poison(b, struct).set_pointers(allocated, aligned).set_offset(0)
        for member, values in (SIZES, sizes), (STRIDES, strides):
            for dim, value in enumerate(values):
                made.set(value, member, dim)
        return made

    def _number(self, number: int | Value) -> Value:
        if isinstance(number, Value):
            return number
        return self.b(llvm.index_constant(number, field_types(self.value.type)[OFFSET]))

    def allocated(self) -> Value:
        return self.get(ALLOCATED)

    def aligned(self) -> Value:
        return self.get(ALIGNED)

    def offset(self) -> Value:
        return self.get(OFFSET)

    def size(self, dim: int) -> Value:
        return self.get(SIZES, dim)

    def stride(self, dim: int) -> Value:
        return self.get(STRIDES, dim)

    def set_pointers(self, allocated: Value, aligned: Value) -> Self:
        return self.set(allocated, ALLOCATED).set(aligned, ALIGNED)

    def set_offset(self, offset: int | Value) -> Self:
        return self.set(self._number(offset), OFFSET)

    def set_size(self, dim: int, size: int | Value) -> Self:
        return self.set(self._number(size), SIZES, dim)

    def set_stride(self, dim: int, stride: int | Value) -> Self:
        return self.set(self._number(stride), STRIDES, dim)


class UnrankedDescriptor(_Struct):
    def rank(self) -> Value:
        return self.get(0)

    def ranked(self) -> Value:
        """The pointer to the ranked descriptor."""
        return self.get(1)


def descriptor_class(type: AnyMemRef) -> type[Descriptor | UnrankedDescriptor]:
    return Descriptor if isinstance(type, MemRefType) else UnrankedDescriptor
