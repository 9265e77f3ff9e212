"""The intrinsics for the matrices whose layout in registers is the hardware's secret."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops.wmma import WMMALoad, WMMAMma, WMMAStore
from gpuopt.targets.llvm_ir.nvvm.calls import plain_calls
from gpuopt.targets.llvm_ir.spelling import mangled


def _shape(op: WMMALoad | WMMAStore | WMMAMma) -> str:
    return f"wmma.m{op.m}n{op.n}k{op.k}"


def _product(op: WMMAMma) -> str:
    types = f"{op.eltype_b}.{op.eltype_b}" if op.eltype_a == "f16" else op.eltype_a
    return f"{_shape(op)}.mma.{op.layout_a}.{op.layout_b}.{types}"


rules = plain_calls(
    {
        WMMALoad: lambda op: f"{_shape(op)}.load.{op.frag}.{op.layout}.stride.{op.eltype}.{mangled(op.ptr.type)}",
        WMMAStore: lambda op: f"{_shape(op)}.store.d.{op.layout}.stride.{op.eltype}.{mangled(op.ptr.type)}",
        WMMAMma: _product,
    }
)
