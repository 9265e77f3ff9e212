"""The xegpu dialect's types, and the constraints that its ops share."""

from __future__ import annotations

import math

from gpuopt.dialects.xegpu.attributes import BlockEncoding, Encoding, Layout, MemoryLayout, ScatterEncoding
from gpuopt.ir import (
    Attribute,
    AttributeParser,
    DialectType,
    FloatType,
    IntegerType,
    MemRefType,
    Type,
    VectorType,
    bf16,
    f16,
    f32,
    f64,
    i1,
    i32,
    i64,
    index,
    parameter,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import Constraint, as_constraint, exactly, instance_of, one_of
from gpuopt.ir.declare.parameters import DIMENSIONS, TYPE, attribute_of

PACKED_BITS = 32  # narrower elements travel several to a word of this size


class Descriptor(DialectType):
    shape: tuple[int, ...] = parameter(DIMENSIONS)
    element: Type = parameter(TYPE)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class TensorDescriptor(Descriptor, name="xegpu.tensor_desc"):
    """Describes a part of a buffer: a block, or scattered chunks."""

    encoding: Encoding = BlockEncoding()
    layout: Layout | None = None

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        name_start = p.pos - len("tensor_desc")
        p.expect("<")
        found = cls(p.dimensions(), p.type())
        while p.accept(","):
            start, attr = p.pos, p.attribute()
            if not isinstance(attr, (Layout, Encoding)):
                raise p.error(f"expected an encoding or a layout, but got {attr}", start)
            found = found.replace(layout=attr) if isinstance(attr, Layout) else found.replace(encoding=attr)
        p.expect(">")
        if fault := found.fault():
            raise p.error(fault, name_start)
        return found

    def body(self) -> str:
        extras = [each.text for each in (self.encoding, self.layout) if each and each is not BlockEncoding()]
        return f"<{', '.join([DIMENSIONS.spell(self.shape) + self.element.text, *extras])}>"

    @property
    def is_scattered(self) -> bool:
        return isinstance(self.encoding, ScatterEncoding)

    @property
    def chunk_size(self) -> int:
        return self.encoding.chunk_size.value if isinstance(self.encoding, ScatterEncoding) else 1

    @property
    def array_length(self) -> int:
        return self.encoding.array_length.value if isinstance(self.encoding, BlockEncoding) else 1

    @property
    def lane_shape(self) -> tuple[int, ...]:
        """Of the offsets and the mask of a scattered one."""
        return self.shape[:-1] if self.chunk_size > 1 else self.shape

    def fault(self) -> str | None:
        if not self.shape:
            return "expected non-zero rank tensor"
        if self.rank > 1 and not self.is_scattered and self.encoding.memory_space == "slm":
            return "SLM is only supported for 1D block tensor"
        packing = max(PACKED_BITS // (bit_width(self.element) or PACKED_BITS), 1)
        if self.chunk_size > 1:
            if self.rank == 1:
                return "expected non-contiguous elements for 1D tensor"
            if self.shape[-1] != self.chunk_size:
                return "expected last dim of tensor to match chunk size"
            if self.chunk_size % packing:
                return f"expected last dim of tensor to be a multiple of {packing}"
        if self.layout is None:
            return None
        if self.layout.rank != self.rank:
            return "expected layout rank to match tensor rank"
        if self.chunk_size > 1 and self.layout.lane_data and self.layout.lane_data[-1] % packing:
            return f"expected last dim of lane_data to be a multiple of: {packing}"
        if not self.layout.distributes(self.shape):
            return f"cannot distribute {list(self.shape)} using {self.layout}"
        return None


class MemoryDescriptor(Descriptor, name="xegpu.mem_desc"):
    """Describes a matrix in shared memory."""

    layout: MemoryLayout | None = parameter(attribute_of(MemoryLayout, stripped=False), default=None)
    syntax = "`<` $shape `` $element (`,` $layout^)? `>`"

    @property
    def strides(self) -> tuple[int, ...]:
        return (self.layout and self.layout.numbers("stride")) or (*self.shape[1:], 1)

    @property
    def block_shape(self) -> tuple[int, ...]:
        return (self.layout and self.layout.numbers("block")) or self.shape


class NamedBarrier(DialectType, name="xegpu.nbarrier"):
    """A barrier for some of a workgroup's threads."""


def fixed_vector_of(element: Constraint | Type, *ranks: int) -> Constraint:
    """Of any rank but 0, if none is given."""
    inner = as_constraint(element)

    def holds(type: Type) -> object:
        if not isinstance(type, VectorType) or type.is_scalable:
            return False
        return (type.rank in ranks if ranks else type.rank > 0) and inner.holds(type.element)

    of_ranks = f" of ranks {'/'.join(map(str, ranks))}" if ranks else ""
    return Constraint(f"fixed-length vector of {inner.words} values{of_ranks}", holds).among(VectorType)


def memref_of_scalars(words: str, *ranks: int) -> Constraint:
    """Of any rank but 0, if none is given."""

    def holds(type: Type) -> object:
        if not isinstance(type, MemRefType):
            return False
        return (type.rank in ranks if ranks else type.rank > 0) and SCALAR.holds(type.element)

    return Constraint(f"{words} of {SCALAR.words} values", holds)


SCALAR = one_of(
    *[IntegerType(width) for width in (1, 4, 8, 16, 32, 64)],
    *[IntegerType(width, sign) for sign in "su" for width in (1, 8, 16, 32, 64)],
    f16, f32, f64, bf16,
    exactly(FloatType("tf32"), "tf32 type"),
)  # fmt: skip
ADDRESS = one_of(IntegerType(64, "u"), IntegerType(32, "u"), i64, i32)
VALUES, OFFSETS, MASK = fixed_vector_of(SCALAR), fixed_vector_of(index), fixed_vector_of(i1)
TENSOR_DESCRIPTOR = instance_of(TensorDescriptor, "TensorDesc describing regions of interested data.")
MEMORY_DESCRIPTOR = instance_of(MemoryDescriptor, "MemDesc describing the data in SLM")
NAMED_BARRIER = exactly(NamedBarrier(), "!xegpu.nbarrier a custom XeGPU type representing a barrier.")
