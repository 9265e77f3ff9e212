"""Building the bounds of scf loops."""

from __future__ import annotations

from gpuopt.dialects import arith, scf
from gpuopt.interfaces.views import Index
from gpuopt.ir import Builder, Rewriter, Type, Value, index
from gpuopt.passes.loops.nests import inline_iteration


def as_value(b: Builder, number: Index, type: Type = index) -> Value:
    return b(arith.constant(number, type)) if isinstance(number, int) else number


def promote_single_iteration(rw: Rewriter, loop: scf.For) -> bool:
    """Replace a loop that runs once by its body."""
    if loop.trip_count != 1:
        return False
    inline_iteration(rw, loop, loop.lower_bound)
    return True
