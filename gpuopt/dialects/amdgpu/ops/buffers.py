"""Accesses through buffer descriptors, which the hardware checks against their bounds, and loads to shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.amdgpu.attributes import ADDRESS_SPACE, memory_of
from gpuopt.dialects.amdgpu.types import bits_of
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.vector.kinds import as_vector, require
from gpuopt.interfaces.memory import ViewLike
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    IntegerType,
    MemRefType,
    Op,
    Result,
    StridedLayout,
    Type,
    Value,
    bf16,
    element_of,
    f16,
    f32,
    f64,
    i32,
    i64,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import row_major_strides
from gpuopt.ir.constraints import MEMREF, VECTOR, one_of, vector_of_length
from gpuopt.ir.properties import BOOL, FLAG, I32, TYPE

_PLACE = "$memref `[` $indices `]` (`sgprOffset` $sgpr_offset^)?"
_PLACE_TYPES = "type($memref) (`,` type($indices)^)?"


class BufferAccess(Op):
    """With `bounds_check`, a load from outside the buffer gives zeros, and a store there does nothing."""

    bounds_check: bool = prop(BOOL, "boundsCheck", default=True)
    index_offset: int | None = prop(I32, "indexOffset", optional=True)

    @property
    def moved(self) -> Value:
        return (self.results or self.operands)[0]

    @property
    def place(self) -> tuple[Value, Sequence[Value], Value | None]:
        """The memref, the indices, and the offset that is added after the bounds were checked."""
        assert isinstance(self, (RawBufferLoad, RawBufferStore, RawBufferAtomicCmpswap, BufferAtomic))
        return self.memref, self.indices, self.sgpr_offset

    def verify_types(self) -> None:
        same = element_of(self.moved.type) is element_of(self.place[0].type)
        require(self, same, "all of {value, memref} have same element type")

    def verify(self) -> None:
        memref, indices, _ = self.place
        if memory_of(ranked(memref).space) != "global":
            raise self.error("Buffer ops must operate on a memref in global memory")
        if ranked(memref).rank != len(indices):
            raise self.error(f"Expected {ranked(memref).rank} indices to memref")


class RawBufferLoad(BufferAccess, name="amdgpu.raw_buffer_load"):
    """Loads an element, or a vector of neighbouring ones."""

    memref: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(i32)
    sgpr_offset: Value | None = optional_operand(i32)
    out: Result = result()
    syntax = f"attr-dict {_PLACE} `:` {_PLACE_TYPES} `->` type($out)"


class RawBufferStore(BufferAccess, name="amdgpu.raw_buffer_store"):
    """Stores an element, or a vector of neighbouring ones."""

    value: Value = operand()
    memref: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(i32)
    sgpr_offset: Value | None = optional_operand(i32)
    syntax = f"attr-dict $value `->` {_PLACE} `:` type($value) `->` {_PLACE_TYPES}"


class RawBufferAtomicCmpswap(BufferAccess, name="amdgpu.raw_buffer_atomic_cmpswap"):
    """Stores `src` if the element is `cmp`, and yields what the element was."""

    src: Value = operand(like="out", says="all of {src, cmp, value} have same type")
    cmp: Value = operand(like="out", says="all of {src, cmp, value} have same type")
    memref: Value = operand(MEMREF, effects=READ | WRITE)
    indices: Sequence[Value] = operands(i32)
    sgpr_offset: Value | None = optional_operand(i32)
    out: Result = result()
    syntax = f"attr-dict $src `,` $cmp `->` {_PLACE} `:` type($out) `->` type($memref) `,` type($indices)"


class BufferAtomic(BufferAccess):
    value: Value = operand(i32)
    memref: Value = operand(MEMREF, effects=READ | WRITE)
    indices: Sequence[Value] = operands(i32)
    sgpr_offset: Value | None = optional_operand(i32)
    syntax = f"attr-dict $value `->` {_PLACE} `:` type($value) `->` type($memref) `,` type($indices)"


class RawBufferAtomicFadd(BufferAtomic, name="amdgpu.raw_buffer_atomic_fadd"):
    """Adds to an element of a buffer, atomically."""

    value: Value = operand(one_of(f32, vector_of_length(one_of(f16, bf16), 2)))


class RawBufferAtomicFmax(BufferAtomic, name="amdgpu.raw_buffer_atomic_fmax"):
    """Keeps the greater of an element of a buffer and a float, atomically."""

    value: Value = operand(one_of(f32, f64))


class _IntegerAtomic(BufferAtomic):
    def verify_types(self) -> None:
        """The memref may be of any element."""


class RawBufferAtomicSmax(_IntegerAtomic, name="amdgpu.raw_buffer_atomic_smax"):
    """Keeps the greater of an element of a buffer and a signed integer, atomically."""


class RawBufferAtomicUmin(_IntegerAtomic, name="amdgpu.raw_buffer_atomic_umin"):
    """Keeps the lesser of an element of a buffer and an unsigned integer, atomically."""


def fat_buffer_type(source: MemRefType, reset_offset: bool) -> MemRefType | None:
    """None if the layout has no offset that could be reset."""
    layout = source.layout
    if reset_offset and not source.has_identity_layout:
        if not isinstance(layout, StridedLayout):
            return None
        is_dense = (source.is_static or source.rank <= 1) and layout.strides == row_major_strides(source.shape)
        layout = None if is_dense else StridedLayout(layout.strides)
    return MemRefType(source.shape, source.element, layout, ADDRESS_SPACE.encode("fat_raw_buffer"))


class FatRawBufferCast(ViewLike, name="amdgpu.fat_raw_buffer_cast", traits=PURE):
    """The same buffer, behind a pointer that holds its descriptor, so that plain loads and stores are checked."""

    source: Value = operand(MEMREF)
    valid_bytes: Value | None = optional_operand(i64)
    cache_swizzle_stride: Value | None = optional_operand(IntegerType(14))
    bounds_check: bool = prop(BOOL, "boundsCheck", default=True)
    reset_offset: bool = prop(FLAG, "resetOffset")
    out: Result = result(MEMREF)
    syntax = """$source oilist(`validBytes` `(` $valid_bytes `)` | `cacheSwizzleStride` `(` $cache_swizzle_stride `)`
        | `boundsCheck` `(` $bounds_check `)` | `resetOffset` $reset_offset)
        attr-dict `:` type($source) `to` type($out)"""

    def verify(self) -> None:
        wanted = fat_buffer_type(ranked(self.source), self.reset_offset)
        if wanted is None:
            raise self.error(f"source type '{self.source.type}' can't have its offset reset")
        if self.out.type is not wanted:
            raise self.error(f"expected result type to be '{wanted}' but got '{self.out.type}'")


def _has_contiguous_rows(type: MemRefType) -> bool:
    if not type.rank:
        return True
    if type.strides_and_offset is None:
        return False
    strides, _ = type.strides_and_offset
    return strides[-1] == 1 or type.shape[-1] == 1


class GatherToLDS(Op, name="amdgpu.gather_to_lds"):
    """Each lane loads a `transfer_type`; they land side by side in shared memory, from the one place that all name."""

    src: Value = operand(MEMREF, effects=READ)
    src_indices: Sequence[Value] = operands(index)
    dst: Value = operand(MEMREF, effects=WRITE)
    dst_indices: Sequence[Value] = operands(index)
    transfer_type: Type = prop(TYPE, "transferType")
    syntax = """$src `[` $src_indices `]` `,` $dst `[` $dst_indices `]` attr-dict `:` $transfer_type `,` type($src) `,`
        type($dst)"""

    def verify(self) -> None:
        source, target = ranked(self.src), ranked(self.dst)
        if not _has_contiguous_rows(target):
            raise self.error("destination type inner most dim must be contiguous")
        if source.element is not target.element:
            raise self.error("source and destination element types must match")
        if bits_of(self.transfer_type) not in (8, 16, 32, 96, 128):
            raise self.error("Transfering type size must be 8, 16, 32, 96 or 128 bits")
        if memory_of(source.space) not in ("global", "fat_raw_buffer"):
            raise self.error("source memory address space must be global or fat raw buffer")
        if memory_of(target.space) != "workgroup":
            raise self.error("destination memory address space must be Workgroup")


class TransposeLoad(Op, name="amdgpu.transpose_load"):
    """Loads a tile from shared memory, and hands each lane a part of its transpose."""

    src: Value = operand(MEMREF, effects=READ)
    src_indices: Sequence[Value] = operands(index)
    out: Result = result(VECTOR)
    syntax = "$src `[` $src_indices `]` attr-dict `:` type($src) `->` type($out)"

    def verify(self) -> None:
        if memory_of(ranked(self.src).space) != "workgroup":
            raise self.error("source memory address space must be Workgroup")
        vector = as_vector(self.out.type)
        width = bits_of(vector.element)
        count = {4: 16, 6: 16, 8: 8, 16: 4}.get(width)
        if count is None:
            raise self.error(f"Unsupported element type size for transpose load: {width} bits")
        if vector.size != count:
            raise self.error(f"Transferring type size mismatch: expected num of elements: {count}")
