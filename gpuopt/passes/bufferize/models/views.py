"""What the models of ops that only pass a buffer on have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.interfaces.bufferization import Bufferizable, Operand, Relation
from gpuopt.ir import Value
from gpuopt.ir.operation import AnyOp


class View(Bufferizable[AnyOp]):
    """The result is the buffer of the first operand, seen in another way."""

    relation: ClassVar[Relation] = "same"

    def reads(self, number: int) -> bool:
        return number > 0

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        return () if number else [(self.op.results[0], self.relation)]

    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return [(Operand(self.op, 0), self.relation)]


class Terminator(Bufferizable[AnyOp]):
    """It hands its tensors to the op around it, which makes any copies."""

    def must_be_in_place(self, number: int) -> bool:
        return True
