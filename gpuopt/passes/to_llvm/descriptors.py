"""Memrefs at run time.

A ranked one is a struct of the pointer to free, the aligned pointer, an offset, and arrays of sizes
and strides. An unranked one is a struct of its rank and a pointer to such a struct.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

from gpuopt.dialects import llvm
from gpuopt.ir import DYNAMIC, Builder, MemRefType, Type, UnrankedMemRefType, Value, i8, i64

if TYPE_CHECKING:
    from gpuopt.passes.to_llvm.lowering import Lowering

AnyMemRef = MemRefType | UnrankedMemRefType
MEMREFS = MemRefType, UnrankedMemRefType
ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)
# What a load or a store may assume of its address.
_IN_BOUNDS, _NO_WRAP = frozenset(["inbounds", "nuw"]), frozenset(["nsw", "nuw"])
_MAY_WRAP = frozenset[str]()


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
        positions = made._positions()
        for number in made._packing_order(len(fields)):
            made.set(fields[number], *positions[number])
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


def buffer_pointers(rw: Lowering, old: Value, descriptor: Value) -> Iterator[Value]:
    """The allocated pointer, the aligned one and the offset of any memref, each read when it is asked for."""
    if not isinstance(old.type, UnrankedMemRefType):
        yield from map(Descriptor(rw, descriptor).get, (ALLOCATED, ALIGNED, OFFSET))
        return
    pointer, ranked = rw.types.pointer_to(old.type), UnrankedDescriptor(rw, descriptor).ranked()
    yield rw(llvm.Load(ranked, pointer))
    yield rw(llvm.Load(advance(rw, ranked, pointer, ALIGNED), pointer))
    yield rw(llvm.Load(advance(rw, ranked, pointer, OFFSET), rw.types.index))


def buffer_pointer(rw: Lowering, type: MemRefType, descriptor: Value) -> Value:
    """The address of the first element."""
    assert type.strides_and_offset
    pointer, offset = rw(llvm.ExtractValue(descriptor, (ALIGNED,))), type.strides_and_offset[1]
    if not offset:
        return pointer
    skipped = Descriptor(rw, descriptor).offset() if offset == DYNAMIC else rw.index_constant(offset)
    return advance(rw, pointer, rw.types(type.element), skipped)


def element_pointer(
    rw: Lowering, type: MemRefType, descriptor: Value, indices: Sequence[Value], in_bounds: bool = False
) -> Value:
    """The address of the element at `indices`."""
    assert type.strides_and_offset
    base, position = buffer_pointer(rw, type, descriptor), None
    flags, overflow = (_IN_BOUNDS, _NO_WRAP) if in_bounds else (None, _MAY_WRAP)
    for dim, (step, stride) in enumerate(zip(indices, type.strides_and_offset[0], strict=False)):
        if stride != 1:
            by = rw(llvm.ExtractValue(descriptor, (STRIDES, dim))) if stride == DYNAMIC else rw.index_constant(stride)
            step = rw(llvm.Mul(step, by, step.type, overflow))
        position = step if position is None else rw(llvm.Add(position, step, step.type, overflow))
    if position is None:
        return base
    return rw(llvm.gep(base, (position,), rw.types(type.element), None, flags))


def byte_size(rw: Lowering, element: Type, count: int | Value = 1, address_space: int = 0) -> Value:
    """The bytes that `count` elements of a builtin type take, as the target will lay them out."""
    null = rw(llvm.Zero(llvm.PointerType(address_space)))
    return rw(llvm.PtrToInt(advance(rw, null, rw.types(element), count), rw.types.index))


def sizes_and_strides(
    rw: Lowering, type: MemRefType, dynamic_sizes: Sequence[Value]
) -> tuple[list[Value], list[Value], Value]:
    """Those of a new row-major buffer, and the number of its elements."""
    given = iter(dynamic_sizes)
    sizes = [next(given) if size == DYNAMIC else rw.index_constant(size) for size in type.shape]
    strides, known, running = [], 1, rw.index_constant(1)
    for static, size in zip(reversed(type.shape), reversed(sizes), strict=True):
        strides.append(running)
        is_first, known = known == 1, DYNAMIC if DYNAMIC in (known, static) else known * static
        running = size if is_first else rw(llvm.Mul(running, size)) if known == DYNAMIC else rw.index_constant(known)
    return sizes, strides[::-1], running


def promote_operands(rw: Lowering, old: Sequence[Value], new: Sequence[Value], bare: bool = False) -> list[Value]:
    """The arguments of a call, with each memref as its fields or as a bare pointer."""
    bare, promoted = bare or rw.types.bare_pointers, []
    for original, value in zip(old, new, strict=True):
        if isinstance(original.type, MemRefType):
            descriptor = Descriptor(rw, value)
            promoted += [descriptor.aligned()] if bare else descriptor.unpack()
        elif isinstance(original.type, UnrankedMemRefType):
            promoted += UnrankedDescriptor(rw, value).unpack()
        else:
            promoted.append(value)
    return promoted


def on_stack(rw: Lowering, value: Value, one: Value | None = None) -> Value:
    """A pointer to a copy of `value`."""
    slot = rw.alloca(value.type, one or rw(llvm.index_constant(1, i64)))
    rw.insert(llvm.Store(value, slot))
    return slot


def ranked_descriptor_size(rw: Lowering, descriptor: UnrankedDescriptor, address_space: int) -> Value:
    """The bytes of the ranked descriptor behind an unranked one."""
    one, two = rw.index_constant(1), rw.index_constant(2)
    index_bytes = rw.index_constant(-(-rw.types.index.width // 8))
    pointers = rw(llvm.Mul(two, rw.index_constant(-(-rw.types.pointer_bits(address_space) // 8))))
    numbers = rw(llvm.Add(rw(llvm.Mul(two, descriptor.rank())), one))
    return rw(llvm.Add(pointers, rw(llvm.Mul(numbers, index_bytes))))


def move_unranked(rw: Lowering, type: UnrankedMemRefType, value: Value, to_heap: bool) -> Value:
    """The ranked descriptor must outlive a return: the callee moves it to the heap, and the caller off it."""
    old = UnrankedDescriptor(rw, value)
    size = ranked_descriptor_size(rw, old, rw.types.address_space(type))
    memory = rw.call("malloc", [size], llvm.ptr).result if to_heap else rw.alloca(i8, size)
    source = old.ranked()
    rw.insert(llvm.Memcpy(memory, source, size, False))
    if not to_heap:
        rw.call("free", [source])
    return UnrankedDescriptor.poison(rw, value.type).set(old.rank(), 0).set(memory, 1).value
