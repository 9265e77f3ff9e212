"""The intrinsics for fences, the rarer registers, and the ops that steer a thread, a cluster or a grid."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops import control
from gpuopt.dialects.nvvm.ops.warps import Register
from gpuopt.ir import i16
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, own_name, plain_calls
from gpuopt.targets.llvm_ir.nvvm.warps import register_name
from gpuopt.targets.llvm_ir.operands import Operand, integer


def _restricted_fence(op: control.FenceSyncRestrict) -> str:
    proxy = isinstance(op, control.FenceProxySyncRestrict) and "proxy.async_generic"
    space = "cluster" if op.order == "acquire" else "cta"
    return dotted("fence", proxy, op.order, "sync_restrict.space", space, "scope.cluster")


rules = plain_calls(
    {
        Register: register_name,
        **dict.fromkeys((control.Exit, control.Nanosleep, control.FenceScCluster, control.BarrierArrive), own_name),
        control.GridDepControl: lambda op: f"griddepcontrol.{op.kind.replace('_', '.')}",
        control.Mapa: lambda op: dotted("mapa", op.address.type is not llvm.ptr and "shared.cluster"),
        control.TryCancel: lambda op: dotted(
            "clusterlaunchcontrol.try_cancel.async", op.multicast and "multicast", "shared"
        ),
        control.QueryCancel: lambda op: (
            f"clusterlaunchcontrol.query_cancel.{op.query_type.replace('cta_id_', 'ctaid.')}"
        ),
        control.FenceMBarrierInit: "fence.mbarrier_init.release.cluster",
        control.FenceSyncRestrict: _restricted_fence,
        control.FenceProxyAcquire: lambda op: f"fence.proxy.tensormap_generic.acquire.{op.scope}",
        control.FenceProxyRelease: lambda op: f"fence.proxy.tensormap_generic.release.{op.scope}",
    }
)
rules.add(control.Breakpoint, lambda op, w: w.call("llvm.debugtrap", []))


@rules.on(control.PMEvent)
def count_events(op: control.PMEvent, w: BodyWriter) -> Operand:
    return call(w, "pm.event.mask", integer(op.mask or 0 if op.id is None else 1 << op.id, i16))


@rules.on(control.SetMaxRegister)
def set_register_count(op: control.SetMaxRegister, w: BodyWriter) -> Operand:
    return call(w, f"setmaxnreg.{op.action[:3]}.sync.aligned.u32", integer(op.count))
