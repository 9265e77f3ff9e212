"""The gpu dialect's folds."""

from __future__ import annotations

from gpuopt.dialects.gpu import AllReduce, Launch, Memcpy, Memset, SubgroupBroadcast, SubgroupReduce
from gpuopt.dialects.memref.folds import skip_casts
from gpuopt.ir import Folds, Op, Value

folds = Folds()


@folds.on(SubgroupReduce)
def cluster_of_one(op: SubgroupReduce) -> Value | None:
    return op.value if op.cluster_size == 1 else None


@folds.on(AllReduce, SubgroupReduce)
def uniform_at_start_of_launch(op: AllReduce | SubgroupReduce) -> Op | None:
    """Every thread runs the entry block of a launch."""
    if op.uniform or not (op.parent and op.parent.is_entry and isinstance(op.parent_op, Launch)):
        return None
    op.uniform = True
    return op


@folds.on(SubgroupBroadcast)
def broadcast_twice(op: SubgroupBroadcast) -> Value | None:
    return op.src if isinstance(op.src.op, SubgroupBroadcast) else None


@folds.on(Memcpy, Memset)
def see_through_casts(op: Op) -> Op | None:
    return skip_casts(op)
