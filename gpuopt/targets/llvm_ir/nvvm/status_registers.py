"""The status registers are read as the other special registers are."""

from __future__ import annotations

from gpuopt.targets.llvm_ir.nvvm.registers import rules

__all__ = ["rules"]
