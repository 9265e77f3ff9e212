"""The intrinsics for barriers, and for the plain fence."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops import barriers
from gpuopt.ir import i1, i32
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer

_FENCES = {"cta": "membar.cta", "cluster": "fence.sc.cluster", "gpu": "membar.gl", "sys": "membar.sys"}

rules = plain_calls(
    {
        barriers.BarrierArrive: own_name,
        barriers.SyncWarp: own_name,
        barriers.Membar: lambda op: _FENCES[op.scope],
        barriers.ClusterBarrier: lambda op: dotted("barrier", own_name(op), op.aligned and "aligned"),
    }
)
rules.add(barriers.Barrier0, lambda op, w: call(w, "barrier.cta.sync.aligned.all", integer(0)))


@rules.on(barriers.Barrier)
def barrier(op: barriers.Barrier, w: BodyWriter) -> Operand:
    number = op.barrier_id or integer(0)
    if op.predicate is None:
        who = "count" if op.threads else "all"
        return call(w, f"barrier.cta.sync.aligned.{who}", number, op.threads, type=llvm.void)
    vote = w.emit(i1, f"icmp ne {w[op.predicate]}, 0")
    type = i32 if op.reduction == "popc" else i1
    reduced = call(w, f"barrier.cta.red.{op.reduction}.aligned.all", number, vote, type=type)
    return w.cast("zext", reduced, i32)
