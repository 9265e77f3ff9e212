"""Builds buffer descriptors from memrefs, and lowers the accesses through them and the loads to shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import amdgpu, llvm, rocdl
from gpuopt.dialects.amdgpu.types import bits_of
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.memref.shapes import layout_of
from gpuopt.ir import (
    DYNAMIC,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    Type,
    Value,
    VectorType,
    element_of,
    i16,
    i32,
    i64,
)
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl.instructions import instruction
from gpuopt.passes.to_llvm.addressing import buffer_pointer
from gpuopt.passes.to_llvm.descriptors import SIZES, STRIDES, Descriptor
from gpuopt.passes.to_llvm.device.amd_chips import BUFFER_SPACES, GFX942, GFX950, GFX1250, ChipLowering

rules = Rules()

# The fields of a descriptor's last word. The formats are not used, but zero would mark the descriptor as invalid.
_SOME_FORMATS, _RDNA_RESERVED, _CHECKS_RAW_OFFSETS, _CHECKS_NOTHING = 7 << 12 | 4 << 15, 1 << 24, 3 << 28, 2 << 28
_SWIZZLES = 1 << 14
_MOST_BYTES = 2**45 - 1


def _element_bytes(type: MemRefType, rw: ChipLowering) -> int:
    """As a `getelementptr` counts them, for which even 4 bits take a byte."""
    return rw.types.layout.stride(rw.types(type.element))


def _size_in_bytes(type: MemRefType, descriptor: Value, is_checked: bool, rw: ChipLowering) -> Value:
    strides, element = layout_of(type)[0], _element_bytes(type, rw)
    if rw.chip >= GFX1250 and not is_checked:
        return rw.constant(_MOST_BYTES, i64)
    if type.is_static and DYNAMIC not in strides:
        reaches = [size * stride for size, stride in zip(type.shape, strides, strict=True)]
        return rw.constant(max(reaches, default=1) * element, i64)
    fields, longest = Descriptor(rw, descriptor), None
    for dim in range(type.rank):
        reach = rw(llvm.Mul(fields.size(dim), fields.stride(dim)))
        longest = rw(llvm.UMax(longest, reach)) if longest else reach
    assert longest
    return rw(llvm.Mul(rw.resize(longest, i64, signed=False), rw.constant(element, i64)))


def _describe(
    start: Value, size: Value, is_checked: bool, space: str, rw: ChipLowering, swizzle: Value | None = None
) -> Value:
    if swizzle and rw.chip.generation == 9 and rw.chip >= GFX942:
        stride = rw(llvm.Or(rw(llvm.ZExt(swizzle, i16)), rw.constant(_SWIZZLES, i16), is_disjoint=True))
    else:
        stride = rw.constant(0, i16)
    flags = 0 if rw.chip >= GFX1250 else _SOME_FORMATS
    if flags and rw.chip.generation >= 10:
        flags |= _RDNA_RESERVED | (_CHECKS_RAW_OFFSETS if is_checked else _CHECKS_NOTHING)
    return rw(rocdl.MakeBufferRsrc(start, stride, size, rw.i32(flags), llvm.PointerType(BUFFER_SPACES[space])))


@rules.on(amdgpu.FatRawBufferCast)
def fat_pointer(op: amdgpu.FatRawBufferCast, new: amdgpu.FatRawBufferCast, rw: ChipLowering) -> Value:
    type, source = ranked(op.source), Descriptor(rw, new.source)
    size = new.valid_bytes or _size_in_bytes(type, new.source, op.bounds_check, rw)
    start = buffer_pointer(rw, type, new.source) if op.reset_offset else source.aligned()
    offset = rw.index_constant(0) if op.reset_offset else source.offset()
    extents = {member: source.get(member) for member in (SIZES, STRIDES) if type.rank}
    pointer = _describe(start, size, op.bounds_check, "fat_raw_buffer", rw, new.cache_swizzle_stride)
    made = Descriptor.poison(rw, rw.types(op.out.type)).set_pointers(pointer, pointer).set_offset(offset)
    for member, numbers in extents.items():
        made.set(numbers, member)
    return made.value


def _moved_type(op: amdgpu.BufferAccess, rw: ChipLowering) -> Type:
    """The instructions move bytes, shorts, words and vectors of words, and compare only integers."""
    given = op.moved.type
    type, bits = rw.types(given), bits_of(given)
    if isinstance(op, amdgpu.RawBufferAtomicCmpswap) and isinstance(given, FloatType):
        return IntegerType(bits)
    if isinstance(given, VectorType):
        if bits > 128:
            raise op.error(
                f"Total width of loads or stores must be no more than 128 bits, but we call for {bits} bits. "
                "This should've been caught in validation"
            )
        if 0 < bits_of(given.element) < 32 and not isinstance(op, amdgpu.RawBufferAtomicFadd):
            if bits > 32 and bits % 32:
                raise op.error("Load or store of more than 32-bits that doesn't fit into words. Can't happen\n")
            type = VectorType((bits // 32,), i32) if bits > 32 else IntegerType(bits)
    return type.element if isinstance(type, VectorType) and type.size == 1 else type


def _position(type: MemRefType, descriptor: Value, indices: Sequence[Value], rw: ChipLowering) -> Value:
    position = None
    for dim, (step, stride) in enumerate(zip(indices, layout_of(type)[0], strict=True)):
        if stride == DYNAMIC:
            step = rw(llvm.Mul(step, rw.resize(Descriptor(rw, descriptor).stride(dim), i32, signed=False)))
        elif stride != 1:
            step = rw(llvm.Mul(step, rw.i32(stride)))
        position = rw(llvm.Add(position, step)) if position else step
    return position or rw.i32(0)


@rules.on(amdgpu.BufferAccess)
def access(op: amdgpu.BufferAccess, new: amdgpu.BufferAccess, rw: ChipLowering) -> list[Value]:
    if rw.chip.generation < 9:
        raise op.error("raw buffer ops require GCN or higher")
    type, (descriptor, indices, shift) = ranked(op.place[0]), new.place
    element = rw.i32(_element_bytes(type, rw))
    moved = _moved_type(op, rw)
    data = [rw.bitcast(value, moved) for value in new.operands[: op.field_span("memref").start]]
    start = buffer_pointer(rw, type, descriptor)
    size = _size_in_bytes(type, descriptor, op.bounds_check, rw)
    resource = _describe(start, size, op.bounds_check, "buffer_rsrc", rw)
    position = _position(type, descriptor, indices, rw)
    if op.index_offset:
        position = rw(llvm.Add(position, rw.i32(op.index_offset)))
    offsets = rw(llvm.Mul(position, element)), rw(llvm.Mul(shift or rw.i32(0), element))
    name = op.name.replace("amdgpu.raw", "raw.ptr").replace("_", ".")
    made = rw.insert(instruction(name, [*data, resource, *offsets, rw.i32(0)], moved if op.results else None))
    return [rw.bitcast(value, rw.types(op.moved.type)) for value in made.results]


@rules.on(amdgpu.GatherToLDS)
def gather(op: amdgpu.GatherToLDS, new: amdgpu.GatherToLDS, rw: ChipLowering) -> Op:
    if rw.chip.generation not in (9, 10):
        raise op.error("pre-gfx9 and post-gfx10 not supported")
    size = bits_of(op.transfer_type) // 8
    if size > 4 and rw.chip != GFX950:
        raise op.error("Gather to LDS instructions with 12-byte and 16-byte load widths are only supported on gfx950")
    source = rw.address_in(op.src, new.src, new.src_indices)
    target = rw.address_in(op.dst, new.dst, new.dst_indices)
    return rocdl.LoadToLds(source=source, lds=target, size=size, offset=0, aux=0)


@rules.on(amdgpu.TransposeLoad)
def transposing_load(op: amdgpu.TransposeLoad, new: amdgpu.TransposeLoad, rw: ChipLowering) -> Value:
    if rw.chip != GFX950:
        raise op.error("Non-gfx950 chipset not supported")
    if (stored := bits_of(ranked(op.src).element)) < 8:
        raise op.error(f"Expect source memref to have at least 8 bits element size, got {stored}")
    type = rw.types(op.out.type)
    bits = bits_of(op.out.type)
    width = bits_of(element_of(op.out.type))
    address = rw.address_in(op.src, new.src, new.src_indices)
    loaded = type if width == 16 else VectorType((bits // 32,), i32)
    return rw.bitcast(rw(instruction(f"ds.read.tr{width}.b{bits}", [address], loaded)), type)
