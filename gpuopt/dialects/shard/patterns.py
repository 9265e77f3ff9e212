"""The shard dialect's canonicalization patterns."""

from __future__ import annotations

from gpuopt.dialects import shard
from gpuopt.ir import Rewriter, Rules, Value

patterns = Rules()


@patterns.on(shard.Collective)
def group_of_one(op: shard.Collective, rw: Rewriter) -> Value | None:
    """Without grid axes, a device exchanges with itself alone."""
    is_idle = not op.grid_axes and not isinstance(op, shard.Shift) and op.input.type is op.out.type
    return op.input if is_idle else None
