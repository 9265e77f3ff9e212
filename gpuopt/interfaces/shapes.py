"""The sizes of an op's results, in terms of its operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.interfaces.models import Models
from gpuopt.interfaces.views import Index
from gpuopt.ir import Rewriter, Value

# `reify(op, rw)` gives the sizes of each result, and inserts what computes them. None, and no change, if it cannot.
Reify = Callable[[Any, Rewriter], list[list[Index]] | None]

RESULT_SHAPES: Models[Reify] = Models(
    {name: f"gpuopt.dialects.{name}.result_shapes" for name in ("bufferization", "linalg", "memref", "tensor")}
)


def result_sizes(rw: Rewriter, value: Value) -> list[Index] | None:
    """The sizes of an op's result, if it can say. What computes them is inserted."""
    op = value.op
    reify = RESULT_SHAPES.of(op) if op else None
    sizes = reify(op, rw) if reify else None
    return None if sizes is None else sizes[value.index]
