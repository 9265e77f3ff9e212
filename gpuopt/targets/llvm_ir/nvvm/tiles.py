"""The intrinsics that load and store tiles."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops.tiles import LdMatrix, StMatrix, TileAccess
from gpuopt.targets.llvm_ir.nvvm.calls import dotted, own_name, plain_calls


def _name(op: TileAccess, count: int) -> str:
    shape = f"m{op.shape.m}n{op.shape.n}.x{count}"
    return dotted(own_name(op), "sync.aligned", shape, op.layout == "col" and "trans", op.element, "p3")


rules = plain_calls({LdMatrix: lambda op: _name(op, op.num), StMatrix: lambda op: _name(op, len(op.sources))})
