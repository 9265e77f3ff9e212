"""The intrinsics for numbered barriers, and for the ops by which lanes compare or elect."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops.synchronization import Barrier, ElectSync, FenceProxy, InlinePtx, MatchSync
from gpuopt.ir import i1, i32
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, cast, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer

rules = plain_calls(
    {
        MatchSync: lambda op: f"match.{op.kind}.sync.{op.val.type}{'p' if op.kind == 'all' else ''}",
        FenceProxy: lambda op: f"fence.proxy.{op.kind}{f'_{op.space}' if op.space else ''}",
        InlinePtx: own_name,
    }
)


@rules.on(Barrier)
def barrier(op: Barrier, w: BodyWriter) -> Operand:
    number = op.barrier_id or integer(0)
    if op.predicate is None:
        return call(
            w, f"barrier.cta.sync.aligned.{'count' if op.threads else 'all'}", number, op.threads, type=llvm.void
        )
    vote = w.emit(i1, f"icmp ne {w[op.predicate]}, 0")
    type = i32 if op.reduction == "popc" else i1
    return cast(w, "zext", call(w, f"barrier.cta.red.{op.reduction}.aligned.all", number, vote, type=type), i32)


@rules.on(ElectSync)
def elect(op: ElectSync, w: BodyWriter) -> Operand:
    pair = call(w, "elect.sync", op.mask or integer(-1), type=llvm.StructType((i32, i1)))
    return w.emit(i1, f"extractvalue {pair}, 1")
