"""Whether the address of an element of a memref is sure to be a multiple of some number of bytes.

A buffer that is no view of another is taken to start at such an address, as the allocators of GPUs see to.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import memref
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, FloatType, IntegerType, MemRefType, Value

_SAME_START = memref.Cast, memref.MemorySpaceCast, memref.ExpandShape, memref.CollapseShape, memref.AssumeAlignment


def is_aligned(buffer: Value, indices: Sequence[Index], size: int) -> bool:
    """Of the element at these indices, to `size` bytes. False if that cannot be shown."""
    facts = Facts()
    parts = _parts_of_address(buffer, indices, facts)
    return parts is not None and facts.system.implies(zero=[part % (8 * size) for part in parts])


def _parts_of_address(buffer: Value, indices: Sequence[Index], facts: Facts) -> list[Linear] | None:
    """Numbers of bits. The address is the sum of the first and of unknown multiples of the others."""
    known, scaled = Linear(), []
    while True:
        type, maker = buffer.type, buffer.op
        if not isinstance(type, MemRefType) or not isinstance(type.element, (IntegerType, FloatType)):
            return None
        if (layout := type.strides_and_offset) is None:
            return None
        bits, (strides, offset) = type.element.width, layout
        for dim, (index, stride) in enumerate(zip(indices, strides, strict=False)):
            if stride != DYNAMIC:
                known += facts.of(index) * (stride * bits)
            else:
                inner = [size for size in type.shape[dim + 1 :] if size != DYNAMIC and type.layout is None]
                scaled.append(facts.of(index) * (math.prod(inner) * bits))
        if isinstance(maker, memref.View):
            known += facts.of(maker.byte_shift) * 8
        elif isinstance(maker, memref.ReinterpretCast):
            known += facts.of(maker.mixed_offsets[0]) * bits  # in place of the offset of its source
            return [known, *scaled]
        elif not isinstance(maker, (memref.SubView, *_SAME_START)):
            return None if offset == DYNAMIC else [known + offset * bits, *scaled]
        buffer = maker.operands[0]
        indices = maker.mixed_offsets if isinstance(maker, memref.SubView) else ()
