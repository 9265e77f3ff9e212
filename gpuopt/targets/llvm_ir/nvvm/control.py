"""The intrinsics that steer a thread, a cluster or a grid."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops import control
from gpuopt.ir import i16
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer


def _try_cancel(op: control.TryCancel) -> str:
    return dotted("clusterlaunchcontrol.try_cancel.async", op.multicast and "multicast", "shared")


def _query_cancel(op: control.QueryCancel) -> str:
    return "clusterlaunchcontrol.query_cancel." + op.query_type.replace("cta_id_", "ctaid.")


rules = plain_calls(
    {
        control.Exit: own_name,
        control.Nanosleep: own_name,
        control.InlinePtx: own_name,
        control.GridDepControl: lambda op: f"griddepcontrol.{op.kind.replace('_', '.')}",
        control.Mapa: lambda op: dotted("mapa", op.address.type is not llvm.ptr and "shared.cluster"),
        control.TryCancel: _try_cancel,
        control.QueryCancel: _query_cancel,
    }
)
rules.add(control.Breakpoint, lambda op, w: w.call("llvm.debugtrap", []))


@rules.on(control.PMEvent)
def count_events(op: control.PMEvent, w: BodyWriter) -> Operand:
    mask = op.mask if op.id is None else 1 << op.id
    return call(w, "pm.event.mask", integer(mask or 0, i16))


@rules.on(control.SetMaxRegister)
def set_register_count(op: control.SetMaxRegister, w: BodyWriter) -> Operand:
    action = "inc" if op.action == "increase" else "dec"
    return call(w, f"setmaxnreg.{action}.sync.aligned.u32", integer(op.count))
