"""Ops that can compute a part of their work on its own: a tile of their loops, or of one of their results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple

from gpuopt.interfaces.models import Models
from gpuopt.interfaces.views import Index
from gpuopt.ir import Builder, Decline, Op, Rewriter, Value
from gpuopt.ir.operation import AnyOp


class Box(NamedTuple):
    """A range of each loop of an op, or of each dimension of a tensor or buffer."""

    offsets: Sequence[Index]
    sizes: Sequence[Index]

    @staticmethod
    def at_origin(sizes: Sequence[Index]) -> Box:
        return Box([0] * len(sizes), sizes)

    @property
    def lists(self) -> tuple[Sequence[Index], Sequence[Index], Sequence[Index]]:
        """The offsets, sizes and strides of a slice."""
        return self.offsets, self.sizes, [1] * len(self.sizes)


class Tile(NamedTuple):
    """What computes a tile."""

    op: Op  # the smaller op
    values: Sequence[Value]  # the tiles of the results
    slices: Sequence[Op]  # those of the operands, into which their producers may be fused


class Tiling(Generic[AnyOp]):
    """How one op is tiled. Attach a subclass with `@TILING.on(Kind)`.

    Only the methods that say so may raise `Decline`, and then they have inserted nothing.
    """

    def __init__(self, op: AnyOp) -> None:
        self.op = op

    def iterator_types(self) -> Sequence[str]:
        """For each loop, `parallel` or `reduction`."""
        raise NotImplementedError

    def static_sizes(self) -> Sequence[int]:
        """Each loop's number of iterations, or DYNAMIC."""
        raise NotImplementedError

    def domain(self, b: Rewriter) -> Box:
        """All the iterations."""
        raise NotImplementedError

    def check(self, multiples: Sequence[int]) -> None:
        """Raise `Decline` if tiles that start at multiples of these numbers would be wrong. 0 is for an uncut loop."""

    def allows_empty_tiles(self) -> bool:
        """Whether a tile without iterations, which may lie past the end, takes only empty slices."""
        return False

    def tile(self, rw: Rewriter, box: Box) -> Tile:
        """The op for the iterations in `box`, which has passed `check`."""
        raise NotImplementedError

    def result_position(self, b: Builder, result: int, box: Box) -> Box:
        """Where in the result of that number the iterations in `box` write."""
        return box

    def result_tile(self, rw: Rewriter, result: int, part: Box) -> Tile:
        """What computes just this part of one result, which is its only value. May raise `Decline`."""
        raise Decline(f"'{self.op.name}' cannot compute a part of its result")


TILING: Models[type[Tiling[Any]]] = Models({name: f"gpuopt.dialects.{name}.tiling" for name in ("linalg", "tensor")})


def tiling_of(op: AnyOp) -> Tiling[AnyOp]:
    """Raises `Decline` if the op has no model."""
    model = TILING.of(op)
    if model is None:
        raise Decline(f"'{op.name}' cannot be tiled")
    return model(op)
