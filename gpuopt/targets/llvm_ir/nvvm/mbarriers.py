"""The intrinsics for barriers in shared memory."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.ops import mbarriers
from gpuopt.ir import Op, Value, i32, i64
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand, integer

_SHARED, _IN_CLUSTER = llvm.PointerType(3), llvm.PointerType(7)


def _name(op: Op) -> str:
    return own_name(op).replace("_", ".").replace("nocomplete", "noComplete")


def _by_pointer(op: Op, *parts: object) -> str:
    """The name of one of the older intrinsics, which have a form for generic pointers."""
    return dotted(_name(op), *parts, op.operands[0].type is _SHARED and "shared")


def _by_scope(op: mbarriers.Scoped, scope: str, *parts: object) -> str:
    return dotted(_name(op), *parts, "scope", scope, "space", "cluster" if op.addr.type is _IN_CLUSTER else "cta")


def _in_shared_memory(address: Value, w: BodyWriter) -> Operand:
    return w.cast("addrspacecast", w[address], _SHARED) if address.type is llvm.ptr else w[address]


rules = plain_calls(
    {
        mbarriers.MBarrierInit: _by_pointer,
        mbarriers.MBarrierInval: _by_pointer,
        mbarriers.EarlyArrival: _by_pointer,
        mbarriers.MBarrierTryWaitParity: _by_pointer,
        mbarriers.CpAsyncMBarrierArrive: lambda op: _by_pointer(op, op.noinc and "noinc"),
        mbarriers.ByteCount: lambda op: _by_scope(op, op.scope),
    }
)


@rules.on(mbarriers.Arrival)
def arrive(op: mbarriers.Arrival, w: BodyWriter) -> Operand:
    address, counts = _in_shared_memory(op.addr, w), w.all(op.operands[1:])
    type = llvm.void if address.type is _IN_CLUSTER else i64
    is_plain = op.scope == "cta" and address.type is _SHARED and not counts and not op.relaxed
    if is_plain and isinstance(op, mbarriers.MBarrierArrive):
        return call(w, "mbarrier.arrive.shared", address, type=type)  # the only one that sm_80 has
    return call(w, _by_scope(op, op.scope, op.relaxed and "relaxed"), address, *counts or [integer(1)], type=type)


@rules.on(mbarriers.PhaseTest)
def phase_has_ended(op: mbarriers.PhaseTest, w: BodyWriter) -> Operand:
    is_parity, is_timed = op.state_or_phase.type is i32, len(op.operands) > 2
    name = _by_scope(op, op.scope, is_parity and "parity", is_timed and "tl", op.relaxed and "relaxed")
    return call(w, name, _in_shared_memory(op.addr, w), *op.operands[1:])
