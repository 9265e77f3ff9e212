"""The shard dialect: tensors that are spread over a grid of devices, and the collectives among those."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "shard",
    __name__,
    ops=["ops.grids", "ops.collectives"],
    types=["types"],
    attributes=["attributes"],
    patterns=["patterns"],
)

if TYPE_CHECKING:
    from gpuopt.dialects.shard.ops.collectives import (
        AllGather as AllGather,
        AllReduce as AllReduce,
        AllSlice as AllSlice,
        AllToAll as AllToAll,
        Broadcast as Broadcast,
        Collective as Collective,
        Gather as Gather,
        Recv as Recv,
        Reduce as Reduce,
        ReduceScatter as ReduceScatter,
        Scatter as Scatter,
        Send as Send,
        Shift as Shift,
    )
    from gpuopt.dialects.shard.ops.grids import (
        GetSharding as GetSharding,
        Grid as Grid,
        GridShape as GridShape,
        NeighborsLinearIndices as NeighborsLinearIndices,
        OnGrid as OnGrid,
        ProcessLinearIndex as ProcessLinearIndex,
        ProcessMultiIndex as ProcessMultiIndex,
        Shard as Shard,
        Sharding as Sharding,
        ShardShape as ShardShape,
        UpdateHalo as UpdateHalo,
    )
    from gpuopt.dialects.shard.types import ShardingType as ShardingType
else:
    __getattr__ = DIALECT.member
