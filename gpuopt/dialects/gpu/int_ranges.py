"""The ranges of a thread's ids and of a launch's sizes."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import gpu
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.ranges import ARGUMENT_RANGES, RESULT_RANGE
from gpuopt.ir import DenseArrayAttr, Op, Value
from gpuopt.semantics.ranges import IntRange

_MAX_SIZE, _MAX_CLUSTER_SIZE, _MAX_SUBGROUP_SIZE = 2**32 - 1, 16, 128

# For each op, the size of the launch that bounds it, and how great that can be.
_IDS: dict[type[Op], tuple[str | None, int]] = {
    gpu.ThreadId: ("block", _MAX_SIZE),
    gpu.BlockId: ("grid", _MAX_SIZE),
    gpu.ClusterBlockId: ("cluster", _MAX_CLUSTER_SIZE),
    gpu.ClusterId: (None, _MAX_SIZE),
    gpu.SubgroupId: (None, _MAX_SIZE),
    gpu.LaneId: (None, _MAX_SUBGROUP_SIZE),
}
_SIZES: dict[type[Op], tuple[str | None, int]] = {
    gpu.BlockDim: ("block", _MAX_SIZE),
    gpu.GridDim: ("grid", _MAX_SIZE),
    gpu.ClusterDimBlocks: ("cluster", _MAX_CLUSTER_SIZE),
    gpu.ClusterDim: (None, _MAX_SIZE),
    gpu.NumSubgroups: (None, _MAX_SIZE),
    gpu.SubgroupSize: (None, _MAX_SUBGROUP_SIZE),
}


def _between(low: int, high: int) -> IntRange:
    return IntRange.of(low, high, 64, is_signed=False)


def _known_size(op: Op, kind: str | None) -> int | None:
    """The size of the block, the grid or the cluster along the op's dimension, if what is around the op fixes it."""
    if kind is None or not isinstance(op, gpu.DimensionIndex):
        return None
    axis = "xyz".index(op.dimension)
    launch = op.enclosing(gpu.Launch)
    function = op.enclosing(Function)
    if launch is not None:
        sizes = {"grid": launch.grid_size, "block": launch.block_size, "cluster": launch.cluster_size}[kind]
        if sizes and sizes[axis].const is not None:
            return int(sizes[axis].const)
    for name in f"known_{kind}_size", f"gpu.known_{kind}_size":
        known = function and function.get_attr(name)
        if isinstance(known, DenseArrayAttr) and axis < len(known.values):
            return int(known.values[axis])
    return None


@RESULT_RANGE.on(*_IDS)
def position(op: gpu.DimensionIndex | gpu.SubgroupIndex, operands: Sequence[IntRange]) -> IntRange:
    kind, limit = _IDS[type(op)]
    return _between(0, (op.upper_bound or _known_size(op, kind) or limit) - 1)


@RESULT_RANGE.on(*_SIZES)
def size(op: gpu.DimensionIndex | gpu.SubgroupIndex, operands: Sequence[IntRange]) -> IntRange:
    kind, limit = _SIZES[type(op)]
    known = _known_size(op, kind)
    return _between(1, op.upper_bound or limit) if known is None else IntRange.exactly(known, 64)


@RESULT_RANGE.on(gpu.GlobalId)
def position_in_grid(op: gpu.GlobalId, operands: Sequence[IntRange]) -> IntRange:
    threads = (_known_size(op, "block") or _MAX_SIZE) * (_known_size(op, "grid") or _MAX_SIZE)
    return _between(0, (op.upper_bound or threads) - 1)


@RESULT_RANGE.on(gpu.SubgroupBroadcast)
def of_another_lane(op: gpu.SubgroupBroadcast, operands: Sequence[IntRange]) -> IntRange:
    return operands[0]


@ARGUMENT_RANGES.on(gpu.Launch)
def ids_and_sizes(op: gpu.Launch, operands: Sequence[IntRange]) -> dict[Value, IntRange]:
    found: dict[Value, IntRange] = {}
    given = operands[len(op.async_dependencies) :]
    for id, size, range in zip(op.block_ids + op.thread_ids, op.grid_dims + op.block_dims, given, strict=False):
        found[size] = _between(1, _MAX_SIZE).intersection(range)
        found[id] = _between(0, found[size].unsigned[1] - 1)
    return found
