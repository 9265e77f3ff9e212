"""Whether the address of an element of a memref is sure to be a multiple of some number of bytes.

A buffer that is no view of another is taken to start at such an address, as the allocators of GPUs see to.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import memref
from gpuopt.interfaces.memory import ViewLike, buffer_of, view_source
from gpuopt.interfaces.reshapes import Regrouping
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, FloatType, IntegerType, MemRefType, Op, Value


def is_aligned(buffer: Value, indices: Sequence[Index], size: int) -> bool:
    """Of the element at these indices, to `size` bytes. False if that cannot be shown."""
    if view_source(buffer_of(buffer)) is not None:  # a ring of views, in unreachable code
        return False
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
        if not isinstance(maker, (memref.SubView, Regrouping)) and not _keeps_indices(maker):
            break
        source = view_source(buffer)
        assert source is not None
        buffer, indices = source, maker.mixed_offsets if isinstance(maker, memref.SubView) else ()
    start = maker.mixed_offsets[0] if isinstance(maker, memref.ReinterpretCast) else offset
    shift = _shift_of_base(buffer, facts)
    if shift is None or start == DYNAMIC:
        return None
    return [known + facts.of(start) * bits + shift * 8, *scaled]


def _keeps_indices(op: Op | None) -> bool:
    return isinstance(op, ViewLike) and op.keeps_indices


def _shift_of_base(buffer: Value, facts: Facts) -> Linear | None:
    """The bytes from the start of the allocation to where the offset of `buffer` counts from.

    Of memref's views only `memref.view` moves that place. Another dialect's may move it anywhere.
    """
    shift = Linear()
    while (source := view_source(buffer)) is not None:
        assert buffer.op is not None
        if isinstance(buffer.op, memref.View):
            shift += facts.of(buffer.op.byte_shift)
        elif buffer.op.dialect != "memref" and not _keeps_indices(buffer.op):
            return None
        buffer = source
    return shift
