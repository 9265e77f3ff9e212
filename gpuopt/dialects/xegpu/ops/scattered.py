"""Accesses in which each lane has an offset of its own."""

from __future__ import annotations

import math

from gpuopt.dialects.arith.attributes import ATOMIC_RMW_KIND
from gpuopt.dialects.xegpu.accesses import (
    WRITE_HINTS,
    Cached,
    Storing,
    accessed_shape,
    descriptor_of,
    verify_memory_space,
    verify_same_element,
    verify_without_layout,
)
from gpuopt.dialects.xegpu.attributes import DISTRIBUTION, Distribution
from gpuopt.dialects.xegpu.types import (
    ADDRESS,
    MASK,
    OFFSETS,
    SCALAR,
    TENSOR_DESCRIPTOR,
    VALUES,
    TensorDescriptor,
    memref_of_scalars,
)
from gpuopt.interfaces.memory import ViewLike
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    IntegerType,
    MemRefType,
    Op,
    Result,
    Type,
    Value,
    VectorType,
    element_of,
    i1,
    index,
    operand,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.properties import I64

_BASE = memref_of_scalars("1D memref", 1) | ADDRESS
_PLACE = "$memory (`[` $offsets^ `]`)?"
_WRONG_MASK = "Mask should match value except the chunk size dim."


def _verify_scattered(op: Op, descriptor: TensorDescriptor) -> None:
    if not descriptor.is_scattered:
        raise op.error("Expects a scattered TensorDesc.")


class CreateDescriptor(ViewLike, name="xegpu.create_tdesc", traits=PURE):
    """Describes a chunk at each offset."""

    source: Value = operand(_BASE)
    offsets: Value = operand(OFFSETS)
    out: Result = result(TENSOR_DESCRIPTOR)
    syntax = "$source `,` $offsets attr-dict `:` type($source) `,` type($offsets) `->` type($out)"

    def verify(self) -> None:
        descriptor = descriptor_of(self.out)
        _verify_scattered(self, descriptor)
        verify_memory_space(self, self.source.type, descriptor)
        wanted = accessed_shape(self.offsets.type) + ((descriptor.chunk_size,) if descriptor.chunk_size > 1 else ())
        if descriptor.shape != wanted:
            raise self.error(f"Incorrect TensorDesc shape. Expected is {list(wanted)}")


class UpdateOffset(Op, name="xegpu.update_offset"):
    """Describes the chunks that lie at a distance from others."""

    descriptor: Value = operand(TENSOR_DESCRIPTOR)
    offsets: Value = operand(OFFSETS)
    out: Result = result(like="descriptor", says="all of {TensorDesc, result} have same type")
    syntax = "$descriptor `,` $offsets attr-dict `:` type($descriptor) `,` type($offsets)"

    def verify(self) -> None:
        _verify_scattered(self, descriptor_of(self.descriptor))
        if descriptor_of(self.descriptor).lane_shape != accessed_shape(self.offsets.type):
            raise self.error("Offsets should match TensorDesc except the chunk size dim.")


class _Scattered(Cached):
    """It has either a descriptor, or a buffer and offsets."""

    memory: Value = operand(TENSOR_DESCRIPTOR | _BASE)
    offsets: Value | None = optional_operand(OFFSETS | index)

    def verify_place(self) -> None:
        if isinstance(self.memory.type, TensorDescriptor):
            if self.offsets is not None:
                raise self.error("offsets not allowed.")
            _verify_scattered(self, self.memory.type)
        elif self.offsets is None:
            raise self.error("Expects offsets.")
        self.verify_hints()


class Prefetch(_Scattered, name="xegpu.prefetch"):
    """Brings scattered data into the cache."""

    offset_align_byte: int | None = prop(I64, optional=True)
    syntax = f"{_PLACE} prop-dict attr-dict `:` type(operands)"

    def verify(self) -> None:
        self.verify_place()
        is_address = isinstance(self.memory.type, IntegerType)
        if is_address != (self.offset_align_byte is not None):
            raise self.error(
                f"offset_align_byte {'is required' if is_address else 'only allowed'} with integer source."
            )


class _Masked(_Scattered):
    mask: Value = operand(MASK | i1)
    chunk_size: int | None = prop(I64, optional=True)

    def verify_access(self, moved: Type) -> None:
        self.verify_place()
        memory = self.memory.type
        if isinstance(memory, MemRefType) and memory.element is not element_of(moved):
            raise self.plain_error("Value should have the same element type as MemRef.")
        chunk_size = 1 if self.chunk_size is None else self.chunk_size
        if isinstance(memory, TensorDescriptor):
            chunk_size = memory.chunk_size
        is_lane_wise = not any(isinstance(each.type, VectorType) for each in (self.mask, self.offsets) if each)
        if not isinstance(moved, VectorType):
            if chunk_size > 1:
                raise self.error("Expecting chunk size == 1 for scalar result")
            if not is_lane_wise:
                raise self.error(f"Expecting {'scalar mask and offsets' if self.offsets else 'a vector type result'}.")
        elif isinstance(memory, TensorDescriptor):
            self._verify_described(moved, memory)
        elif moved.size != chunk_size and (is_lane_wise or self._is_one_chunk(moved, chunk_size)):
            raise self.error(f"value elements must match chunk size {chunk_size}")
        elif not is_lane_wise:
            self._verify_mask(moved, chunk_size)

    def _is_one_chunk(self, moved: VectorType, chunk_size: int) -> bool:
        return isinstance(self.mask.type, VectorType) and chunk_size > 1 and moved.rank == 1

    def _verify_mask(self, moved: VectorType, chunk_size: int) -> None:
        if not isinstance(self.mask.type, VectorType):
            raise self.error("Expecting a vector type mask.")
        mask = self.mask.type.shape
        if chunk_size <= 1 and moved.size != math.prod(mask):
            raise self.error(_WRONG_MASK)
        if math.prod(mask) != 1 and mask != (moved.shape[:-1] if chunk_size > 1 else moved.shape):
            raise self.error(_WRONG_MASK)

    def _verify_described(self, moved: VectorType, descriptor: TensorDescriptor) -> None:
        if moved.element is not descriptor.element:
            raise self.error("Value should have the same element type as TensorDesc.")
        if accessed_shape(self.mask.type) != descriptor.lane_shape:
            raise self.error("Mask should match TensorDesc except the chunk size dim.")
        if moved.shape == (descriptor.chunk_size,):
            verify_without_layout(self, descriptor)
        elif moved.shape != descriptor.shape:
            neither = "is neither a valid distribution for SIMT nor consistent with the tensor descriptor for SIMD"
            raise self.error(f"Value shape {list(moved.shape)} {neither} '{descriptor}'")


class Load(_Masked, name="xegpu.load"):
    """Gathers a chunk for each lane whose mask is set."""

    out: Result = result(VALUES | SCALAR)
    syntax = f"{_PLACE} `,` $mask prop-dict attr-dict `:` type(operands) `->` type($out)"
    global_effects = READ

    def verify(self) -> None:
        self.verify_access(self.out.type)


class Store(_Masked, Storing, name="xegpu.store"):
    """Scatters a chunk for each lane whose mask is set."""

    syntax = f"$value `,` {_PLACE} `,` $mask prop-dict attr-dict `:` type(operands)"
    global_effects = WRITE
    allowed_hints = WRITE_HINTS

    def verify(self) -> None:
        self.verify_access(self.value.type)


class AtomicRMW(Op, name="xegpu.atomic_rmw"):
    """Combines values into memory, and gives what was there."""

    kind: str = prop(ATOMIC_RMW_KIND)
    descriptor: Value = operand(TENSOR_DESCRIPTOR)
    mask: Value = operand(MASK)
    value: Value = operand(VALUES)
    out: Result = result(VALUES)
    layout: Distribution | None = prop(DISTRIBUTION, optional=True)
    syntax = """$kind $descriptor `,` $mask `,` $value attr-dict `:`
        type($descriptor) `,` type($mask) `,` type($value) `->` type($out)"""
    global_effects = READ | WRITE

    def verify(self) -> None:
        values = self.descriptor, self.value, self.out
        verify_same_element(self, "tensorDesc, value, result", *values)
        if len({accessed_shape(each.type) for each in values}) > 1:
            raise self.error("failed to verify that all of {tensorDesc, value, result} have same shape")
