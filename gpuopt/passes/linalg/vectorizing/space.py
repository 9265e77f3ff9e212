"""The loops of a structured op as the dimensions of a vector, and the masks for the lanes past their ends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gpuopt.dialects import linalg, vector
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.indexing import loop_sources
from gpuopt.dialects.tensor.sizes import dim_op
from gpuopt.dialects.vector.kinds import Dim, dims_of, vector_of
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims, picks_of
from gpuopt.dialects.vector.ops.elements import why_not_broadcastable
from gpuopt.ir import DYNAMIC, Builder, Op, Type, Value, VectorType, element_of, i1
from gpuopt.passes.linalg.vectorizing.transfers import insert_masked


def broadcast(b: Builder, value: Value, dims: Sequence[Dim]) -> Value:
    """The value itself if it cannot be given these dimensions, or if there are none."""
    type = vector_of(dims, element_of(value.type))
    return b.fold(vector.Broadcast(value, type)) if dims and not why_not_broadcastable(value.type, type) else value


def _loop_sources(op: linalg.Structured) -> list[tuple[int, int]]:
    """For each loop an operand and a dimension of its size. Operands whose every index is one loop come first."""
    sources = list(loop_sources(op.indexing_maps) or ())
    for number, map in reversed(list(enumerate(op.indexing_maps))):
        if is_projected_permutation(map):
            for dim, loop in enumerate(picked_dims(map)):
                sources[loop] = number, dim
    return sources


class Space:
    """With `assume_full`, each dynamic loop is taken to fill its dimension."""

    def __init__(self, b: Builder, op: linalg.Structured, dims: Sequence[Dim], assume_full: bool) -> None:
        self.b, self.op, self.assume_full = b, op, assume_full
        self.ranges = op.static_loop_ranges
        self.dims = list(dims) or [(size, False) for size in self.ranges]
        self.loops = range(len(self.dims))
        self.sizes = [
            b(dim_op(b, op.operands[number], dim)) if size == DYNAMIC else as_value(b, size)
            for size, (number, dim) in zip(self.ranges, _loop_sources(op), strict=True)
        ]
        self._masks: dict[tuple[int, ...], Value] = {}

    def type(self, element: Type, loops: Iterable[int] | None = None) -> VectorType:
        return vector_of([self.dims[loop] for loop in (self.loops if loops is None else loops)], element)

    def spread(self, value: Value) -> Value:
        """With an element for each iteration."""
        return broadcast(self.b, value, self.dims)

    def spans(self, value: Value) -> bool:
        return dims_of(value.type) == self.dims

    def _is_full(self, loop: int) -> bool:
        if self.assume_full:
            return self.ranges[loop] in (DYNAMIC, self.dims[loop][0])
        return self.dims[loop] == (self.ranges[loop], False)

    def mask(self, loops: Iterable[int]) -> Value | None:
        """None if all lanes of these loops are on."""
        key = tuple(loops)
        if all(map(self._is_full, key)):
            return None
        if key not in self._masks:
            self._masks[key] = self.b(vector.CreateMask([self.sizes[loop] for loop in key], self.type(i1, key)))
        return self._masks[key]

    def masked(self, op: Op, loops: Iterable[int] | None = None) -> Op:
        """Insert an op whose mask, if it needs one, has these loops. Gives the op whose results count."""
        mask = self.mask(self.loops if loops is None else loops)
        if mask is None and self.assume_full and isinstance(op, vector.Transfer):
            picks, shape = picks_of(op.permutation_map), op.base_type.shape
            op.in_bounds = [
                given or (pick is not None and shape[pick] == DYNAMIC)
                for given, pick in zip(op.in_bounds, picks, strict=True)
            ]
        return insert_masked(self.b, op, mask)
