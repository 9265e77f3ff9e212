"""Copies of tiles between global and shared memory, by the tensor data mover of gfx1250."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.amdgpu.attributes import memory_of
from gpuopt.dialects.amdgpu.types import MOVABLE_WIDTHS, TDMBaseType, TDMDescriptorType, TDMGatherBaseType, bits_of
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.vector.kinds import require
from gpuopt.interfaces.views import INDEX_LIST, Index, mixed, verify_index_list
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    Op,
    Result,
    Type,
    Value,
    element_of,
    i1,
    i16,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.constraints import MEMREF, Constraint, exactly, instance_of, vector_of_length
from gpuopt.ir.properties import I64_ARRAY

_BASE_WORDS = "Pair of base addresses that move data between LDS and global storage."
_BASE, _GATHER_BASE = instance_of(TDMBaseType, _BASE_WORDS), instance_of(TDMGatherBaseType, _BASE_WORDS)
_DESCRIPTOR = exactly(TDMDescriptorType(), "Descriptors used in tensor store/load operations.")


class DmaBase(Op, traits=PURE):
    global_memref: Value = operand(MEMREF)
    global_indices: Sequence[Value] = operands(index)
    lds: Value = operand(MEMREF)
    lds_indices: Sequence[Value] = operands(index)
    out: Result = result(_BASE)
    syntax = """$global_memref `[` $global_indices `]` `,` $lds `[` $lds_indices `]` attr-dict
        `:` type($global_memref) `,` type($lds) `->` type($out)"""

    def verify(self) -> None:
        far, near = ranked(self.global_memref), ranked(self.lds)
        require(self, far.element is near.element, "all of {global, lds} have same element type")
        if memory_of(near.space) != "workgroup":
            raise self.error("lds memref must have workgroup address space attribute.")
        if memory_of(far.space) != "global":
            raise self.error("global memref must have global address space attribute.")
        if (width := bits_of(near.element)) not in MOVABLE_WIDTHS:
            raise self.error(f"element type must be 1, 2, 4, or 8 bytes long but type was {width} bits long.")


class MakeDmaBase(DmaBase, name="amdgpu.make_dma_base"):
    """The two ends of a copy."""


class MakeGatherDmaBase(DmaBase, name="amdgpu.make_gather_dma_base"):
    """The two ends of a copy of chosen rows."""

    out: Result = result(_GATHER_BASE)


_TILE = f"""`globalSize` {INDEX_LIST}($global_dynamic_sizes, $global_static_sizes)
    `globalStride` {INDEX_LIST}($global_dynamic_strides, $global_static_strides)
    `sharedSize` {INDEX_LIST}($shared_dynamic_sizes, $shared_static_sizes)
    (`padShared` `(` $pad_amount^ `every` $pad_interval `)`)?
    (`workgroupMask` $workgroup_mask^ (`earlyTimeout` $early_timeout^)?)?
    (`atomicBarrier` `(` $barrier^ `[` $barrier_indices `]` `:` type($barrier) `)`)?
    (`iterate` $global_increment^ `,` $lds_increment `,` $iteration_count)? attr-dict `:` type($base)"""


class _FromBase(Op):
    base: Value = operand(_BASE)


def _row_numbers(element: Type, most: int) -> Constraint:
    words = f"vector of {exactly(element).words} values of at least length 1 of at most length {most}"
    return vector_of_length(element, *range(1, most + 1)).called(words)


class _FromRows(Op):
    base: Value = operand(_GATHER_BASE)
    indices: Value = operand(_row_numbers(i32, 8) | _row_numbers(i16, 16))


class DmaDescriptor(Op, traits=PURE):
    """Describes a copy between the two ends that its first operand has."""

    global_dynamic_sizes: Sequence[Value] = operands(index)
    global_static_sizes: Sequence[int] = prop(I64_ARRAY)
    global_dynamic_strides: Sequence[Value] = operands(index)
    global_static_strides: Sequence[int] = prop(I64_ARRAY)
    shared_dynamic_sizes: Sequence[Value] = operands(index)
    shared_static_sizes: Sequence[int] = prop(I64_ARRAY)
    workgroup_mask: Value | None = optional_operand(vector_of_length(i1, 16, fixed=True))
    early_timeout: Value | None = optional_operand(i1)
    pad_amount: Value | None = optional_operand(i32)
    pad_interval: Value | None = optional_operand(i32)
    barrier: Value | None = optional_operand(MEMREF)
    barrier_indices: Sequence[Value] = operands(index)
    global_increment: Value | None = optional_operand(index)
    lds_increment: Value | None = optional_operand(i32)
    iteration_count: Value | None = optional_operand(index)
    out: Result = result(_DESCRIPTOR)

    @property
    def global_sizes(self) -> list[Index]:
        return mixed(self.global_dynamic_sizes, self.global_static_sizes)

    @property
    def global_strides(self) -> list[Index]:
        return mixed(self.global_dynamic_strides, self.global_static_strides)

    @property
    def shared_sizes(self) -> list[Index]:
        return mixed(self.shared_dynamic_sizes, self.shared_static_sizes)

    @property
    def element_bits(self) -> int:
        base = self.operands[0].type
        assert isinstance(base, (TDMBaseType, TDMGatherBaseType))
        return bits_of(base.element)

    def verify(self) -> None:
        strides, rank = self.global_static_strides, len(self.global_static_sizes)
        if not strides:
            raise self.error("strides must not be empty.")
        if strides[-1] != 1:
            raise self.error("strides for the innermost dimension must be 1.")
        if rank > 5:
            raise self.error("tensor and tile must be at most of rank 5.")
        if rank != len(strides):
            raise self.error("strides and sizes must have same rank.")
        if rank != len(self.shared_static_sizes):
            raise self.error("tensor must have same rank as tile.")
        if self.element_bits not in MOVABLE_WIDTHS:
            raise self.error(f"element type width must be 1, 2, 4 or 8 bytes, but was {self.element_bits} bits long")
        if self.barrier and memory_of(ranked(self.barrier).space) != "workgroup":
            raise self.error("atomic barrier address must be in LDS.")
        if self.early_timeout and not self.workgroup_mask:
            raise self.error("early timeout does not apply when workgroup_mask is not set.")
        verify_index_list(self, "size", rank, self.global_dynamic_sizes, self.global_static_sizes)
        verify_index_list(self, "stride", rank, self.global_dynamic_strides, strides)
        verify_index_list(self, "size", rank, self.shared_dynamic_sizes, self.shared_static_sizes)


class MakeDmaDescriptor(DmaDescriptor, _FromBase, name="amdgpu.make_dma_descriptor"):
    """Describes the copy of a tile."""

    syntax = f"$base {_TILE} `->` type($out)"


class MakeGatherDmaDescriptor(DmaDescriptor, _FromRows, name="amdgpu.make_gather_dma_descriptor"):
    """Describes the copy of chosen rows."""

    syntax = f"$base `[` $indices `]` {_TILE} `,` type($indices) `->` type($out)"

    def verify(self) -> None:
        if len(self.global_static_sizes) > 2:
            raise self.error("tensor and tile must be at most of rank two in gather mode.")
        assert isinstance(self.base.type, TDMGatherBaseType)
        if element_of(self.indices.type) is not self.base.type.index_type:
            raise self.error("indices' element type must match base's element type.")
        super().verify()


class TensorCopy(Op):
    descriptor: Value = operand(_DESCRIPTOR)
    syntax = "$descriptor attr-dict `:` type($descriptor)"
    global_effects = READ | WRITE


class TensorLoadToLDS(TensorCopy, name="amdgpu.tensor_load_to_lds"):
    """Starts a copy to shared memory."""


class TensorStoreFromLDS(TensorCopy, name="amdgpu.tensor_store_from_lds"):
    """Starts a copy from shared memory."""
