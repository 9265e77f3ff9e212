"""Ops in destination-passing style: they write into `inits`. Each init that is a tensor has a result, its new value."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import MemRefType, Op, TensorType, UnrankedMemRefType, UnrankedTensorType, Value

_TENSORS, _BUFFERS = (TensorType, UnrankedTensorType), (MemRefType, UnrankedMemRefType)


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

    @property
    def is_on_tensors(self) -> bool:
        """Whether it has a tensor and no buffer."""
        types = self.operand_types
        return any(isinstance(each, _TENSORS) for each in types) and not any(
            isinstance(each, _BUFFERS) for each in types
        )

    @property
    def is_on_buffers(self) -> bool:
        """Whether it has a buffer and no tensor."""
        types = self.operand_types
        return any(isinstance(each, _BUFFERS) for each in types) and not any(
            isinstance(each, _TENSORS) for each in types
        )
