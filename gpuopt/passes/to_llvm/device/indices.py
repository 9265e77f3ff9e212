"""Lowers the ids and sizes of threads, blocks and clusters to reads of a platform's registers."""

from __future__ import annotations

from functools import cache

from gpuopt.dialects import gpu, llvm
from gpuopt.ir import Decline, DenseArrayAttr, Op, Rules, Value, i32
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering

rules = Rules()

_INT32_MAX = 2**31 - 1
# The function's attribute that bounds each op, and the op's least value: 0 for an id, 1 for a size.
_BOUNDS: dict[type[Op], tuple[str, int]] = {
    gpu.ThreadId: ("gpu.known_block_size", 0),
    gpu.BlockDim: ("gpu.known_block_size", 1),
    gpu.BlockId: ("gpu.known_grid_size", 0),
    gpu.GridDim: ("gpu.known_grid_size", 1),
    gpu.ClusterBlockId: ("gpu.known_cluster_size", 0),
    gpu.ClusterDimBlocks: ("gpu.known_cluster_size", 1),
    gpu.ClusterId: ("", 0),
    gpu.ClusterDim: ("", 1),
}


@cache
def value_range(least: int, bound: int | None, is_size: bool) -> llvm.ConstantRangeAttr | None:
    """A size can reach its bound, and an id cannot."""
    if bound is None or not 0 < bound <= _INT32_MAX:
        return None
    end = bound + 1 if is_size else bound
    return llvm.ConstantRangeAttr(32, least, min(end, _INT32_MAX))


@rules.on(*_BOUNDS)
def read_register(op: gpu.DimensionIndex, new: Op, rw: DeviceLowering) -> Value:
    registers = rw.registers.get(op.__class__)
    if registers is None:
        raise Decline(rw.why_no_rule(op))
    axis, bound = "xyz".index(op.dimension), op.upper_bound
    key, least = _BOUNDS[op.__class__]
    if bound is None and (function := rw.function):
        known = function.get_attr(key)
        bound = known.values[axis] if isinstance(known, DenseArrayAttr) and len(known.values) == 3 else None
    return rw.resize(rw(registers[axis](i32, value_range(least, bound, least == 1))), rw.types.index)
