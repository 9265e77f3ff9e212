"""The index dialect's canonical patterns."""

from __future__ import annotations

from gpuopt.dialects import index as idx
from gpuopt.dialects.index.folds import calculate
from gpuopt.ir import Op, Rewriter, Rules

patterns = Rules()


@patterns.on(idx.Add, idx.Mul, idx.MaxS, idx.MaxU, idx.MinS, idx.MinU, idx.And, idx.Or, idx.XOr)
def gather_constants(op: idx.Binary, rw: Rewriter) -> Op | None:
    """(x op c1) op c2 -> x op (c1 op c2)"""
    kind, inner = type(op), op.lhs.op
    if isinstance(inner, kind) and calculate(kind, op.rhs.const, inner.rhs.const) is not None:
        return kind(inner.lhs, rw.fold(kind(op.rhs, inner.rhs)))
    return None


@patterns.on(idx.Cmp)
def compare_difference_with_zero(op: idx.Cmp, rw: Rewriter) -> Op | None:
    """x - y == 0 -> x == y. An ordering would change when the difference wraps."""
    if op.pred in ("eq", "ne"):
        if op.rhs.const == 0 and isinstance(op.lhs.op, idx.Sub):
            return idx.Cmp(op.pred, op.lhs.op.lhs, op.lhs.op.rhs)
        if op.lhs.const == 0 and isinstance(op.rhs.op, idx.Sub):
            return idx.Cmp(op.pred, op.rhs.op.rhs, op.rhs.op.lhs)
    return None
