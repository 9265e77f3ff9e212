"""The rarer special registers are read as the others are."""

from __future__ import annotations

from gpuopt.targets.llvm_ir.nvvm.registers import rules

__all__ = ["rules"]
