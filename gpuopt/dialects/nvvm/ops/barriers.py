"""The barriers of a block, a warp and a cluster, and the plain fence."""

from __future__ import annotations

from gpuopt.dialects.nvvm.attributes.enums import MEM_SCOPE, REDUCTION
from gpuopt.dialects.nvvm.attributes.targets import needs_sm
from gpuopt.dialects.nvvm.inline import OnlyPtx
from gpuopt.ir import Op, OptionalResult, Value, i32, operand, optional_operand, optional_result, prop
from gpuopt.ir.properties import FLAG


class Barrier0(Op, name="nvvm.barrier0"):
    """Waits for all threads of the block."""

    syntax = "attr-dict"


class Barrier(Op, name="nvvm.barrier"):
    """Waits at a numbered barrier, and may reduce a predicate over the threads that meet there."""

    barrier_id: Value | None = optional_operand(i32)
    threads: Value | None = optional_operand(i32)
    predicate: Value | None = optional_operand(i32)
    out: OptionalResult = optional_result(i32)
    reduction: str | None = prop(REDUCTION, "reductionOp", optional=True)
    syntax = """(`id` `=` $barrier_id^)? (`number_of_threads` `=` $threads^)? (qualified($reduction)^ $predicate)?
        (`->` type($out)^)? attr-dict"""

    def verify(self) -> None:
        if self.threads and not self.barrier_id:
            raise self.error("barrier id is missing, it should be set between 0 to 15")
        if self.barrier_id and (self.reduction or self.predicate):
            raise self.error("reduction are only available when id is 0")
        if bool(self.reduction) != bool(self.predicate):
            raise self.error("reduction predicate and reduction operation must be specified together")


class BarrierArrive(OnlyPtx, name="nvvm.barrier.arrive"):
    """Arrives at a barrier without waiting."""

    barrier_id: Value | None = optional_operand(i32)
    threads: Value = operand(i32)
    syntax = "(`id` `=` $barrier_id^)? `number_of_threads` `=` $threads attr-dict"


class SyncWarp(Op, name="nvvm.bar.warp.sync"):
    """Waits for the lanes of the warp that the mask names."""

    mask: Value = operand(i32)
    syntax = "$mask attr-dict `:` type($mask)"


class Membar(Op, name="nvvm.memory.barrier"):
    """Orders this thread's accesses to memory, as seen within a scope."""

    scope: str = prop(MEM_SCOPE)
    syntax = "$scope attr-dict"


class ClusterBarrier(Op):
    """Tells the cluster's barrier that this thread has come, and does not wait."""

    aligned: bool = prop(FLAG)
    syntax = "attr-dict"


class ClusterArrive(ClusterBarrier, name="nvvm.cluster.arrive"): ...


class ClusterArriveRelaxed(ClusterBarrier, name="nvvm.cluster.arrive.relaxed"):
    """Tells the cluster's barrier that this thread has come, and orders no memory."""

    verify_context = needs_sm(90)


class ClusterWait(ClusterBarrier, name="nvvm.cluster.wait"):
    """Waits until all threads of the cluster have arrived."""

    verify_context = needs_sm(90)
