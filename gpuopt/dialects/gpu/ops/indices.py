"""The ops that tell a thread where it is in its launch."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.attributes.enums import DIMENSION
from gpuopt.ir import PURE, Op, Result, index, prop, result
from gpuopt.ir.properties import INDEX


class DimensionIndex(Op, traits=PURE):
    """An id or a size along `x`, `y` or `z`."""

    dimension: str = prop(DIMENSION)
    out: Result = result(index)
    upper_bound: int | None = prop(INDEX, optional=True)
    syntax = "$dimension (`upper_bound` $upper_bound^)? attr-dict"

    def name_hints(self) -> Sequence[str]:
        return (f"{self.name.removeprefix('gpu.')}_{self.dimension}",)


class ThreadId(DimensionIndex, name="gpu.thread_id"):
    """The thread's position in its block."""


class BlockDim(DimensionIndex, name="gpu.block_dim"):
    """The number of threads in a block."""


class BlockId(DimensionIndex, name="gpu.block_id"):
    """The block's position in the grid."""


class GridDim(DimensionIndex, name="gpu.grid_dim"):
    """The number of blocks in the grid."""


class GlobalId(DimensionIndex, name="gpu.global_id"):
    """The thread's position in the grid."""


class ClusterId(DimensionIndex, name="gpu.cluster_id"):
    """The cluster's position in the grid."""


class ClusterDim(DimensionIndex, name="gpu.cluster_dim"):
    """The number of clusters in the grid."""


class ClusterBlockId(DimensionIndex, name="gpu.cluster_block_id"):
    """The block's position in its cluster."""


class ClusterDimBlocks(DimensionIndex, name="gpu.cluster_dim_blocks"):
    """The number of blocks in a cluster."""


class SubgroupIndex(Op, traits=PURE):
    """An id or a size that has no dimension."""

    out: Result = result(index)
    upper_bound: int | None = prop(INDEX, optional=True)
    syntax = "(`upper_bound` $upper_bound^)? attr-dict `:` type($out)"


class LaneId(SubgroupIndex, name="gpu.lane_id"):
    """The thread's position in its subgroup."""

    syntax = "(`upper_bound` $upper_bound^)? attr-dict"


class SubgroupId(SubgroupIndex, name="gpu.subgroup_id"):
    """The subgroup's position in its block."""


class NumSubgroups(SubgroupIndex, name="gpu.num_subgroups"):
    """The number of subgroups in a block."""


class SubgroupSize(SubgroupIndex, name="gpu.subgroup_size"):
    """The number of lanes in a subgroup."""
