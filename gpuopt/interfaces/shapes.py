"""The sizes of an op's results, in terms of its operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.interfaces.models import Models
from gpuopt.interfaces.views import Index
from gpuopt.ir import Rewriter

# `reify(op, rw)` gives the sizes of each result, and inserts what computes them. None, and no change, if it cannot.
Reify = Callable[[Any, Rewriter], list[list[Index]] | None]

RESULT_SHAPES: Models[Reify] = Models(
    {name: f"gpuopt.dialects.{name}.result_shapes" for name in ("bufferization", "linalg", "tensor")}
)
