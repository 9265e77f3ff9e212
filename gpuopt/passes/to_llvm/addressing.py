"""Emits the code that finds the addresses and the sizes of buffers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import DYNAMIC, MemRefType, Type, UnrankedMemRefType, Value, to_signed
from gpuopt.passes.to_llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    STRIDES,
    Descriptor,
    UnrankedDescriptor,
    advance,
)
from gpuopt.passes.to_llvm.lowering import Lowering

# What a load or a store may assume of its address: the flags of the `getelementptr`, and of the arithmetic.
_FORWARDS = frozenset(["inbounds", "nuw"]), frozenset(["nsw", "nuw"])
_EITHER_WAY = frozenset(["inbounds"]), frozenset(["nsw"])  # a reversed view subtracts, so it wraps as unsigned
_ANYWHERE = None, frozenset[str]()


def buffer_pointers(rw: Lowering, old: Value, descriptor: Value) -> Iterator[Value]:
    """The allocated pointer, the aligned one and the offset of any memref, each read when it is asked for."""
    if not isinstance(old.type, UnrankedMemRefType):
        yield from map(Descriptor(rw, descriptor).get, (ALLOCATED, ALIGNED, OFFSET))
        return
    pointer = rw.types.pointer_to(old.type)
    ranked = UnrankedDescriptor(rw, descriptor).ranked()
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


def _may_run_backwards(type: MemRefType) -> bool:
    if type.layout is None or type.has_identity_layout:
        return False
    assert type.strides_and_offset
    return any([stride == DYNAMIC or stride < 0 for stride in type.strides_and_offset[0]])


def element_pointer(
    rw: Lowering, type: MemRefType, descriptor: Value, indices: Sequence[Value], in_bounds: bool = False
) -> Value:
    """The address of the element at `indices`."""
    assert type.strides_and_offset
    base, position = buffer_pointer(rw, type, descriptor), None
    if not in_bounds:
        flags, overflow = _ANYWHERE
    elif _may_run_backwards(type):
        flags, overflow = _EITHER_WAY
    else:
        flags, overflow = _FORWARDS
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
        is_first = known == 1
        known = DYNAMIC if DYNAMIC in (known, static) else to_signed(known * static, 64)
        if is_first:
            running = size
        elif known == DYNAMIC:
            running = rw(llvm.Mul(running, size))
        else:
            running = rw.index_constant(known)
    return sizes, strides[::-1], running
