"""The rules for the nvvm dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.dialects import llvm, nvvm
from gpuopt.dialects.nvvm.ops import synchronization
from gpuopt.ir import Op, Rules, i1, i32
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.operands import Operand, integer
from gpuopt.targets.llvm_ir.spelling import mangled

rules = Rules()

_LEVELS = {"cta": "membar.cta", "cluster": "fence.sc.cluster", "gpu": "membar.gl", "sys": "membar.sys"}


def _shape(op: nvvm.WMMALoad | nvvm.WMMAStore | nvvm.WMMAMma) -> str:
    return f"wmma.m{op.m}n{op.n}k{op.k}"


def _product(op: nvvm.WMMAMma) -> str:
    types = f"{op.eltype_b}.{op.eltype_b}" if op.eltype_a == "f16" else op.eltype_a
    return f"{_shape(op)}.mma.{op.layout_a}.{op.layout_b}.{types}"


# The ops whose intrinsic takes their operands as they are, and its name after `llvm.nvvm.`.
_NAMES: dict[tuple[type[Op], ...], Callable[[Any], str]] = {
    (nvvm.Register, nvvm.RangedRegister, nvvm.SyncWarp, nvvm.RcpApproxFtzF32): lambda op: op.name.removeprefix(
        "nvvm."
    ).replace(".smem.size", "_smem_size"),
    (synchronization.CpAsyncBulkCommitGroup,): lambda op: "cp.async.bulk.commit.group",
    (nvvm.Membar,): lambda op: _LEVELS[op.scope],
    (nvvm.ClusterBarrier,): lambda op: f"barrier.{op.name.removeprefix('nvvm.')}{'.aligned' * op.aligned}",
    (nvvm.MBarrierInval,): lambda op: "mbarrier.inval" + ".shared" * (op.addr.type is not llvm.ptr),
    (nvvm.Shfl,): lambda op: f"shfl.sync.{op.kind}.{op.val.type}{'p' * op.return_value_and_is_valid}",
    (nvvm.VoteSync,): lambda op: f"vote.{op.kind}.sync",
    (synchronization.MatchSync,): lambda op: f"match.{op.kind}.sync.{op.val.type}{'p' * (op.kind == 'all')}",
    (nvvm.Redux,): lambda op: f"redux.sync.{op.kind}{'.abs' * op.abs}{'.NaN' * op.nan}",
    (nvvm.WMMALoad,): lambda op: f"{_shape(op)}.load.{op.frag}.{op.layout}.stride.{op.eltype}.{mangled(op.ptr.type)}",
    (nvvm.WMMAStore,): lambda op: f"{_shape(op)}.store.d.{op.layout}.stride.{op.eltype}.{mangled(op.ptr.type)}",
    (nvvm.WMMAMma,): _product,
}
for _kinds, _name in _NAMES.items():
    rules.on(*_kinds)(lambda op, w, name=_name: w.intrinsic("llvm.nvvm." + name(op), (), w.all(op.operands)))


@rules.on(nvvm.Barrier0)
def whole_barrier(op: Op, w: BodyWriter) -> Operand:
    return w.call("llvm.nvvm.barrier.cta.sync.aligned.all", [integer(0)])


@rules.on(synchronization.Barrier)
def barrier(op: synchronization.Barrier, w: BodyWriter) -> Operand:
    args = [w[op.barrier_id] if op.barrier_id else integer(0), *w.all(filter(None, [op.threads]))]
    if op.predicate is None:
        return w.call(f"llvm.nvvm.barrier.cta.sync.aligned.{'count' if op.threads else 'all'}", args)
    args.append(w.emit(i1, f"icmp ne {w[op.predicate]}, 0"))
    name = f"llvm.nvvm.barrier.cta.red.{op.reduction}.aligned.all"
    return w.call(name, args, i32) if op.reduction == "popc" else w.emit(i32, "zext", w.call(name, args, i1), "to i32")


@rules.on(synchronization.ElectSync)
def elect(op: synchronization.ElectSync, w: BodyWriter) -> Operand:
    pair = w.call("llvm.nvvm.elect.sync", [w[op.mask] if op.mask else integer(-1)], llvm.StructType((i32, i1)))
    return w.emit(i1, f"extractvalue {pair}, 1")
