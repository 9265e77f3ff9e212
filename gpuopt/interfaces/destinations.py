"""Ops in destination-passing style: they write into `inits`. Each init that is a tensor has a result, its new value."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Literal

from gpuopt.ir import Op, Type, Value
from gpuopt.ir.builtin.types import MEMREFS, TENSORS


class DestinationStyle(Op):
    """The base of such ops."""

    def init_span(self) -> range:
        """The numbers of the operands that are written into."""
        raise NotImplementedError

    @property
    def destinations(self) -> Sequence[Value]:
        span = self.init_span()
        return self.operands[span.start : span.stop]

    def tied_operand(self, result: Value) -> int:
        """The number of the operand whose new value this result is."""
        return self.init_span()[self.results.index(result)]

    def tied_result(self, operand: int) -> Value:
        return self.results[self.init_span().index(operand)]

    def verify_destinations(self) -> None:
        if fault := destinations_fault(self.operand_types, self.init_span(), self.result_types):
            raise self.error(fault)

    @property
    def is_on_tensors(self) -> bool:
        """Whether it has a tensor and no buffer."""
        return semantics_of(self.operand_types) == "tensors"

    @property
    def is_on_buffers(self) -> bool:
        """Whether it has a buffer and no tensor."""
        return semantics_of(self.operand_types) == "buffers"


@cache
def semantics_of(types: tuple[Type, ...]) -> Literal["tensors", "buffers"] | None:
    """Which of the two are among these types. None if both are, or neither."""
    has_tensor = any([isinstance(type, TENSORS) for type in types])
    has_buffer = any([isinstance(type, MEMREFS) for type in types])
    if has_tensor == has_buffer:
        return None
    return "tensors" if has_tensor else "buffers"


def destinations_fault(types: tuple[Type, ...], inits: range, results: tuple[Type, ...]) -> str | None:
    """Each init must be a buffer, or a tensor with a result of its type."""
    for number in inits:
        if not isinstance(types[number], TENSORS + MEMREFS):
            return f"expected that operand #{number} is a tensor or a memref"
    tensors = [number for number in inits if isinstance(types[number], TENSORS)]
    if len(results) != len(tensors):
        counts = f"({len(results)}) to be equal to the number of output tensors ({len(tensors)})"
        return f"expected the number of tensor results {counts}"
    for number, result_type in zip(tensors, results, strict=True):
        if types[number] is not result_type:
            wanted = f"type of corresponding result ('{result_type}')"
            return f"expected type of operand #{number} ('{types[number]}') to match {wanted}"
    return None
