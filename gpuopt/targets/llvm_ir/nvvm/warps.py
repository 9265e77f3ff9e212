"""The intrinsics for registers and warp-wide ops."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops import warps
from gpuopt.ir import Op
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import integer

_LEVELS = {"cta": "membar.cta", "cluster": "fence.sc.cluster", "gpu": "membar.gl", "sys": "membar.sys"}


def register_name(op: Op) -> str:
    return own_name(op).replace(".smem.size", "_smem_size")


rules = plain_calls(
    {
        **dict.fromkeys((warps.Register, warps.RangedRegister), register_name),
        **dict.fromkeys((warps.SyncWarp, warps.RcpApproxFtzF32), own_name),
        warps.Membar: lambda op: _LEVELS[op.scope],
        warps.ClusterBarrier: lambda op: dotted("barrier", own_name(op), op.aligned and "aligned"),
        warps.MBarrierInval: lambda op: dotted("mbarrier.inval", op.addr.type is not llvm.ptr and "shared"),
        warps.Shfl: lambda op: f"shfl.sync.{op.kind}.{op.val.type}{'p' if op.return_value_and_is_valid else ''}",
        warps.VoteSync: lambda op: f"vote.{op.kind}.sync",
        warps.Redux: lambda op: dotted("redux.sync", op.kind, op.abs and "abs", op.nan and "NaN"),
    }
)
rules.add(warps.Barrier0, lambda op, w: call(w, "barrier.cta.sync.aligned.all", integer(0)))
