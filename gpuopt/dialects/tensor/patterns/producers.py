"""Lets other dialects have canonical patterns on tensor ops, such as the size of a `bufferization.to_tensor`.

A dialect lists those among its own patterns. They are tried, first of all, on the tensor ops that use its results,
so a dialect that is absent from the IR is never loaded.
"""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.ir import Op, Rewriter, Rules
from gpuopt.ir.registry import find_dialect
from gpuopt.ir.rules import Rule

patterns = Rules()


def _patterns_of(name: str, kind: type[Op]) -> list[Rule]:
    dialect = find_dialect(name)
    return [rule for rules in dialect.patterns for rule in rules.of(kind)] if dialect else []


def _producers(op: Op) -> list[Op | None]:
    producers = [value.op for value in op.operands]
    if isinstance(op, tensor.InsertSlice) and isinstance(producers[0], tensor.Pad):
        # A padded slice may be simplified by what was there before any of the inserts.
        while isinstance(producers[1], tensor.InsertSlice):
            producers[1] = producers[1].dest.op
    return producers


@patterns.on(tensor.Cast, tensor.Dim, tensor.Extract, tensor.Pad, tensor.Concat)
@patterns.on(tensor.ExtractSlice, tensor.InsertSlice, tensor.ExpandShape, tensor.CollapseShape)
def patterns_of_producers(op: Op, rw: Rewriter) -> object:
    for name in sorted({producer.dialect for producer in _producers(op) if producer} - {"tensor"}):
        for pattern in _patterns_of(name, type(op)):
            outcome = pattern(op, rw)
            if outcome is not None and outcome is not False:
                return outcome
    return None
