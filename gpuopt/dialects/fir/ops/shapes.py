"""The bounds of FIR's arrays, and the sections that are taken of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.fir.attributes import SIGNATURE
from gpuopt.dialects.fir.constraints import COORDINATE, EXTENTS, INTEGER, SLICE
from gpuopt.dialects.fir.ops.values import Undef
from gpuopt.dialects.fir.queries import rank_of
from gpuopt.dialects.fir.types import simple as types
from gpuopt.ir import PURE, Op, Result, Value, operands, result
from gpuopt.ir.constraints import instance_of

_MOST_DIMENSIONS = 16


class _Bounds(Op, traits=PURE):
    bounds: Sequence[Value] = operands(INTEGER)
    per_dimension: ClassVar[int] = 1
    syntax = f"operands {SIGNATURE}"

    def verify(self) -> None:
        if len(self.operands) != self.per_dimension * rank_of(self.result.type):
            raise self.error(f"{'shift' if isinstance(self, Shift) else 'shape'} type rank mismatch")


class Shape(_Bounds, name="fir.shape"):
    """The extents of an array."""

    out: Result = result(EXTENTS)


class Shift(_Bounds, name="fir.shift"):
    """The lower bounds of an array."""

    out: Result = result(instance_of(types.ShiftType, "lower bounds of a multidimensional array object"))


class ShapeShift(_Bounds, name="fir.shape_shift"):
    """The lower bound and the extent of each dimension of an array."""

    out: Result = result(instance_of(types.ShapeShiftType, "shape and origin of a multidimensional array object"))
    per_dimension = 2

    def verify(self) -> None:
        if not 2 <= len(self.operands) <= 2 * _MOST_DIMENSIONS:
            raise self.error("incorrect number of args")
        if len(self.operands) % 2:
            raise self.error("requires a multiple of 2 args")
        super().verify()


class Slice(Op, name="fir.slice", traits=PURE):
    """A section of an array: a first index, a last one and a step for each dimension."""

    triples: Sequence[Value] = operands(INTEGER)
    path: Sequence[Value] = operands(COORDINATE)
    substr: Sequence[Value] = operands(INTEGER)
    out: Result = result(SLICE)
    syntax = f"$triples (`path` $path^)? (`substr` $substr^)? {SIGNATURE}"

    def subscripts(self) -> list[tuple[Value, Value | None, Value]]:
        """The triples. One that is a single index has no last."""
        parts = self.triples
        lasts = [None if isinstance(last.op, Undef) else last for last in parts[1::3]]
        return list(zip(parts[::3], lasts, parts[2::3], strict=True))

    def verify(self) -> None:
        if not 3 <= len(self.triples) <= 3 * _MOST_DIMENSIONS:
            raise self.error("incorrect number of args for triple")
        if len(self.triples) % 3:
            raise self.error("requires a multiple of 3 args")
        if len(self.triples) != 3 * rank_of(self.out.type):
            raise self.error("slice type rank mismatch")
