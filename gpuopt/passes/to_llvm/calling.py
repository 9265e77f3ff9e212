"""Emits the code that hands memrefs to a function, and back from it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import MemRefType, UnrankedMemRefType, Value, i8, i64
from gpuopt.passes.to_llvm.descriptors import Descriptor, UnrankedDescriptor
from gpuopt.passes.to_llvm.lowering import Lowering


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
    index_bytes = rw.index_constant(rw.types.layout.size(rw.types.index))
    pointers = rw(llvm.Mul(two, rw.index_constant(rw.types.layout.size(llvm.PointerType(address_space)))))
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
