"""The pass that removes the casts which partial conversions leave between each other."""

from __future__ import annotations

from gpuopt.dialects.builtin import UnrealizedCast
from gpuopt.ir import Op
from gpuopt.passes.to_llvm.leftovers import explain_casts
from gpuopt.rewrite.casts import reconcile_casts


def reconcile_unrealized_casts(root: Op) -> None:
    """Remove unrealized casts that cancel out or are unused.

    %1 = builtin.unrealized_conversion_cast %0 : i64 to index
    %2 = builtin.unrealized_conversion_cast %1 : index to i64   // its users now use %0
    """
    explain_casts(reconcile_casts(root.find(UnrealizedCast)))
