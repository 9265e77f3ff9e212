"""Removes unrealized casts that cancel out, or that nothing uses."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.builtin import UnrealizedCast
from gpuopt.ir.operation import Op
from gpuopt.ir.rewriter import Rewriter


def reconcile_casts(casts: Sequence[Op], rw: Rewriter | None = None) -> list[Op]:
    """Returns those of `casts` that remain. Other casts are seen through, but are left alone."""
    rw = rw or Rewriter()
    for op in reversed(casts):
        link: Op | None = op
        wanted = op.result_types
        seen = set()  # casts can form a cycle in a graph region
        while isinstance(link, UnrealizedCast) and link.operands and link not in seen:
            if link.operand_types == wanted and set(link.operands).isdisjoint(op.results):
                for old, new in zip(op.results, link.operands, strict=True):
                    rw.replace_uses(old, new)
                break
            seen.add(link)
            source = link.operands[0].op
            link = source if source is not None and list(source.results) == link.operands else None
    ours, pending = set(casts), list(casts)
    while pending:
        op = pending.pop()
        if op.parent is not None and op.is_unused:
            rw.discard(op)
            pending += [value.op for value in op.operands if value.op is not None and value.op in ours]
    return [op for op in casts if op.parent is not None]
