"""The intrinsics that read special registers."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops import registers
from gpuopt.ir import Op
from gpuopt.targets.llvm_ir.nvvm.calls import own_name, plain_calls


def _name(op: Op) -> str:
    return own_name(op).replace(".smem.size", "_smem_size")


rules = plain_calls({registers.Register: _name, registers.RangedRegister: _name})
