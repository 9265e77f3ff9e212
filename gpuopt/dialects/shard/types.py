"""The shard dialect's type."""

from gpuopt.ir import DialectType


class ShardingType(DialectType, name="shard.sharding"):
    """How a tensor is spread over a grid."""
