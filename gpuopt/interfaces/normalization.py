"""What `-normalize-memrefs` asks of the ops that make or use a memref, before it takes the memref's layout away."""

from __future__ import annotations

from typing import Any, Generic

from gpuopt.interfaces.models import Models
from gpuopt.ir import AffineMap, Value
from gpuopt.ir.operation import AnyOp


class Normalizable(Generic[AnyOp]):
    """By default the op's own memrefs keep their layouts. An op with no model keeps all those of its function."""

    def __init__(self, op: AnyOp) -> None:
        self.op = op

    def can_follow(self, operand: Value) -> bool:
        """Whether the op can be made to do the same with the memref in its new shape."""
        return False

    def follow(self, layout: AffineMap) -> None:
        """Change the op, for the memref's elements to be where `layout` has put them."""

    def can_retype(self, result: Value) -> bool:
        return False


class TakesAnyLayout(Normalizable[AnyOp]):
    """For an op that only makes, frees or passes on its memrefs."""

    def can_follow(self, operand: Value) -> bool:
        return True

    def can_retype(self, result: Value) -> bool:
        return True


NORMALIZABLE: Models[type[Normalizable[Any]]] = Models(
    {name: f"gpuopt.dialects.{name}.normalization" for name in ("affine", "func", "memref")}
)
