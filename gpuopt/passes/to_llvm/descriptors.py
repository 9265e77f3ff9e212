"""Memrefs at run time.

A ranked one is a struct of the pointer to free, the aligned pointer, an offset, and arrays of sizes
and strides. An unranked one is a struct of its rank and a pointer to such a struct.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from gpuopt.dialects import llvm
from gpuopt.ir import Builder, MemRefType, Type, UnrankedMemRefType, Value

AnyMemRef = MemRefType | UnrankedMemRefType
MEMREFS = MemRefType, UnrankedMemRefType
ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)


def advance(b: Builder, pointer: Value, element: Type, *indices: int | Value) -> Value:
    """A `getelementptr` from `pointer`, which points to `element`s."""
    return b(llvm.gep(pointer, indices, element))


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
        made = cls.poison(b, struct)
        positions, insert = made._positions(), llvm.InsertValue
        for number in made._packing_order(len(fields)):
            made.value = b(insert(made.value, fields[number], positions[number]))
        return made

    def unpack(self) -> list[Value]:
        """The fields, as a function takes them."""
        return [self.get(*position) for position in self._positions()]

    def _positions(self) -> Sequence[tuple[int, ...]]:
        return (0,), (1,)

    def _packing_order(self, count: int) -> Sequence[int]:
        return range(count)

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

    @property
    def _members(self) -> Any:
        struct: Any = self.value.type
        return struct.members

    @property
    def rank(self) -> int:
        return self._members[SIZES].size if len(self._members) > SIZES else 0

    def _positions(self) -> Sequence[tuple[int, ...]]:
        dims = range(self.rank)
        return (ALLOCATED,), (ALIGNED,), (OFFSET,), *[(member, dim) for member in (SIZES, STRIDES) for dim in dims]

    def _packing_order(self, count: int) -> Sequence[int]:
        rank = self.rank
        return 0, 1, 2, *[3 + dim + skip for dim in range(rank) for skip in (0, rank)]

    def _number(self, number: int | Value) -> Value:
        return number if isinstance(number, Value) else self.b(llvm.index_constant(number, self._members[OFFSET]))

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
