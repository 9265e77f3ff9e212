"""The meanings of the ops that give operands and results buffers of their own."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.gpu.attributes.mappings import MAPPINGS
from gpuopt.dialects.transform.ops import structured
from gpuopt.ir import Op
from gpuopt.passes.linalg import promotion
from gpuopt.passes.linalg.allocations import Allocating, bufferize_to_allocation
from gpuopt.passes.transform.failures import failing_as
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning, meaning_for_each
from gpuopt.semantics.integers import is_power_of_two


def _gpu_space(op: structured.Promote) -> str | None:
    if op.mapping is None:
        return None
    for space in "workgroup", "private":
        if list(op.mapping) == [MAPPINGS["memory_space"].encode(space)]:
            return space
    raise failure(op, "the mapping must be one '#gpu.memory_space', which is 'workgroup' or 'private'")


@meaning_for_each(structured.Promote, linalg.Structured)
def promote(op: structured.Promote, target: linalg.Structured, state: State) -> Outcome:
    if op.alignment is not None and not is_power_of_two(op.alignment):
        raise op.error("expects an alignment that is a power of 2")
    numbers, flags = range(len(target.operands)), dict(enumerate(op.use_full_tile_buffers))
    full = [number for number in numbers if flags.get(number, op.use_full_tiles_by_default)]
    how = promotion.Promotion(
        op.memory_space, op.alignment, op.use_alloca, op.use_original_subview_size, _gpu_space(op)
    )
    promotion.promote(state.rw, target, op.operands_to_promote or numbers, full, how)
    return target


@meaning(structured.PromoteTensor)
def promote_tensor(op: structured.PromoteTensor, state: State) -> Outcome:
    return [promotion.promote_tensor(state.rw, value, op.memory_space) for value in state.values(op.tensor)]


@meaning_for_each(structured.BufferizeToAllocation)
def to_allocation(op: structured.BufferizeToAllocation, target: Op, state: State) -> Outcome:
    how = Allocating(op.memory_space, op.alloc_op, op.memcpy_op, op.emit_dealloc, op.bufferize_destination_only)
    earlier = len(state.rw.inserted)
    with failing_as(op, "failed to bufferize operation", target, "target payload op"):
        buffer = bufferize_to_allocation(state.rw, target, how)
        return buffer, [each for each in state.rw.inserted[earlier:] if not each.is_erased]
