"""The index dialect's attributes."""

from __future__ import annotations

from gpuopt.ir import Enum

PREDICATE = Enum(
    "eq ne slt sle sgt sge ult ule ugt uge",
    name="index.cmp_predicate",
    bracketed=False,
    words="index comparison predicate kind",
    title="::mlir::index::IndexCmpPredicate",
)
