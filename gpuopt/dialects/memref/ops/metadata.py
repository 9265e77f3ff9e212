"""The ops that ask about a buffer, or promise something of it, without touching its elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from gpuopt.dialects.memref.ops.allocation import memref_where, ranked
from gpuopt.dialects.memref.shapes import is_strided
from gpuopt.interfaces.memory import ExposesAddress, ViewLike
from gpuopt.interfaces.speculation import DimLike
from gpuopt.ir import (
    PURE,
    SAME_TYPE,
    MemRefType,
    Op,
    Result,
    Results,
    Type,
    Value,
    operand,
    operands,
    prop,
    result,
    results,
)
from gpuopt.ir.builtin import types
from gpuopt.ir.constraints import ANY_MEMREF, MEMREF, UNRANKED_MEMREF, Constraint
from gpuopt.ir.properties import I32
from gpuopt.ir.verify.traits import check_inferred_types

STRIDED = memref_where("strided memref of any type values", is_strided)
_WITH_DIMENSIONS = Constraint("non-0-ranked.memref of any type values", lambda t: isinstance(t, MemRefType) and t.rank)
_BASE_BUFFER = Constraint(f"{STRIDED.words} of rank 0", lambda t: is_strided(t) and not _WITH_DIMENSIONS.holds(t))


class Dim(DimLike, name="memref.dim", traits=PURE):
    """The size of one dimension."""

    source: Value = operand(UNRANKED_MEMREF | _WITH_DIMENSIONS)
    index: Value = operand(types.index)
    out: Result = result(types.index, hint="dim")
    syntax = "attr-dict $source `,` $index `:` type($source)"


class Rank(Op, name="memref.rank", traits=PURE):
    """The number of dimensions."""

    memref: Value = operand(ANY_MEMREF)
    out: Result = result(types.index)
    syntax = "$memref attr-dict `:` type($memref)"


class ExtractAlignedPointerAsIndex(ExposesAddress, name="memref.extract_aligned_pointer_as_index", traits=PURE):
    """The address of a memref's buffer, without its offset."""

    source: Value = operand(ANY_MEMREF)
    out: Result = result(types.index, hint="intptr")
    syntax = "$source `:` type($source) `->` type(results) attr-dict"


def _metadata_types(source: MemRefType) -> tuple[Type, ...]:
    base_buffer, sizes = MemRefType((), source.element, None, source.space), [types.index] * source.rank
    return base_buffer, types.index, *sizes, *sizes


class ExtractStridedMetadata(ViewLike, name="memref.extract_strided_metadata", traits=PURE):
    """A memref's buffer, offset, sizes and strides."""

    source: Value = operand(STRIDED)
    base_buffer: Result = result(_BASE_BUFFER)
    offset: Result = result(types.index)
    sizes_and_strides: Results = results(types.index)
    syntax = "$source `:` type($source) `->` type(results) attr-dict"

    @classmethod
    def of(cls, source: Value) -> Self:
        return cls.create([source], _metadata_types(ranked(source)))

    @property
    def sizes(self) -> Sequence[Value]:
        both = self.sizes_and_strides
        return both[: len(both) // 2]

    @property
    def strides(self) -> Sequence[Value]:
        both = self.sizes_and_strides
        return both[len(both) // 2 :]

    def name_hints(self) -> Sequence[str | None]:
        rest = [None] * (len(self.sizes) - 1)
        return ["base_buffer", "offset", "sizes", *rest, "strides", *rest][: len(self.results)]

    def verify(self) -> None:
        check_inferred_types(self, _metadata_types(ranked(self.source)))


class AssumeAlignment(ViewLike, name="memref.assume_alignment", traits=PURE | SAME_TYPE):
    """The same memref, with the promise that it is aligned to so many bytes."""

    memref: Value = operand(MEMREF)
    alignment: int = prop(I32.where("whose value is positive", lambda n: n > 0))
    out: Result = result(like="memref", hint="assume_align")
    syntax = "$memref `,` $alignment attr-dict `:` type($memref)"
    keeps_indices = True

    def verify(self) -> None:
        if self.alignment.bit_count() != 1:
            raise self.error("alignment must be power of 2")


class DistinctObjects(ViewLike, name="memref.distinct_objects", traits=PURE):
    """Its results are its operands, with the promise that they do not overlap."""

    memrefs: Sequence[Value] = operands(MEMREF)
    outs: Results = results(MEMREF, like="memrefs", via=list, checked=False)
    syntax = "$memrefs attr-dict `:` type($memrefs)"
    keeps_indices = True

    def view_source(self, result: Value) -> Value | None:
        return self.operands[result.index]

    def verify(self) -> None:
        if self.operand_types != self.result_types:
            raise self.error("operand types and result types must match")
        if not self.operands:
            raise self.error("expected at least one operand")
