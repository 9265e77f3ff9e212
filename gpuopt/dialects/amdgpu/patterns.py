"""The amdgpu dialect's canonical patterns."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import amdgpu, arith, vector
from gpuopt.dialects.amdgpu.ops.lanes import COUNTERS
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.memref.folds import before_forgetting, skip_casts
from gpuopt.dialects.memref.shapes import is_all_static, layout_of
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.dialects.vector.known import linear
from gpuopt.ir import Op, Rewriter, Rules, Value, VectorType

patterns = Rules()
_SCALES_IN_WORD = 4


def _is_out_of_bounds(op: amdgpu.BufferAccess) -> bool:
    memref, indices, shift = op.place
    type = ranked(memref)
    numbers = [each.const for each in (*indices, shift) if each is not None]
    if not op.bounds_check or not is_all_static(type) or None in numbers:
        return False
    strides, offset = layout_of(type)
    # The hardware takes each as an unsigned word. The shift, which comes last, counts elements.
    steps = [number % 2**32 * stride for number, stride in zip(numbers, (*strides, 1), strict=False)]
    position = (op.index_offset or 0) % 2**32 + sum(steps)
    # A view with gaps reaches further than it has elements.
    reach = max([type.size, *[size * stride for size, stride in zip(type.shape, strides, strict=True)]])
    return bool(reach <= position and offset + position < 2**32)


@patterns.on(amdgpu.BufferAccess)
def access_out_of_bounds(op: amdgpu.BufferAccess, rw: Rewriter) -> Sequence[Value] | None:
    return [rw(arith.constant(0, type)) for type in op.result_types] if _is_out_of_bounds(op) else None


@patterns.on(amdgpu.LDSBarrier)
def repeated_barrier(op: Op, rw: Rewriter) -> Sequence[Value] | None:
    return () if isinstance(op.next, amdgpu.LDSBarrier) else None


@patterns.on(amdgpu.MemoryCounterWait)
def merge_waits(op: Op, rw: Rewriter) -> bool:
    following = op.next
    if not isinstance(following, amdgpu.MemoryCounterWait):
        return False
    for counter in COUNTERS:
        limits = [limit for each in (op, following) if (limit := getattr(each, counter)) is not None]
        setattr(op, counter, min(limits, key=lambda limit: limit % 2**32, default=None))
    rw.changed(op)
    rw.erase(following)
    return True


@patterns.on(amdgpu.GatherToLDS)
def gather_through_casts(op: Op, rw: Rewriter) -> bool:
    if not skip_casts(op, source_of=before_forgetting):
        return False
    rw.changed(op)
    return True


def _word_of_scales(scales: Value, chosen: int, rw: Rewriter) -> tuple[Value, int] | None:
    """For a scale that was taken from a longer vector: the word of that vector that has it, and its place there."""
    insert = scales.op
    if not isinstance(insert, vector.Insert) or insert.static_position != (chosen,):
        return None
    extract = insert.value_to_store.op
    if not isinstance(extract, vector.Extract) or min(extract.static_position, default=-1) < 0:
        return None
    source = as_vector(extract.source.type)
    if source.size <= _SCALES_IN_WORD or source.is_scalable:
        return None
    position = linear(extract.static_position, source.shape)
    start = min(position - position % _SCALES_IN_WORD, source.size - _SCALES_IN_WORD)
    row = rw(vector.ShapeCast(extract.source, VectorType((source.size,), source.element)))
    return rw(vector.ExtractStridedSlice.at(row, [start], [_SCALES_IN_WORD])), position - start


@patterns.on(amdgpu.ScaledMFMA)
def pack_scales(op: amdgpu.ScaledMFMA, rw: Rewriter) -> bool:
    first = _word_of_scales(op.scale_a, op.scale_index_a, rw)
    if first is None:
        return False
    op.scale_a, op.scale_index_a = first
    if second := _word_of_scales(op.scale_b, op.scale_index_b, rw):
        op.scale_b, op.scale_index_b = second
    rw.changed(op)
    return True
