"""The ops that read or replace a box of elements. The box's own type may leave out dimensions of size 1."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Self

from gpuopt.dialects.tensor.ops.values import ranked
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.slices import SLICE_SYNTAX, Slice, slice_fields, unit_dims_dropped, without
from gpuopt.interfaces.views import Index, known, statics_of
from gpuopt.ir import PURE, Op, Result, TensorType, Value, operand, result
from gpuopt.ir.constraints import TENSOR


class _OfTensor(Op):
    source: Value = operand(TENSOR)


class _IntoTensor(_OfTensor):
    dest: Value = operand(TENSOR)


class TensorSlice(Slice):
    """The base of these ops."""

    @property
    def whole(self) -> Value:
        """The tensor in which the box lies."""
        raise NotImplementedError

    @property
    def part(self) -> Value:
        """The tensor of the elements in the box."""
        raise NotImplementedError

    @property
    def dropped_dims(self) -> set[int]:
        """The dimensions of the whole that the part lacks: the earlier ones, where there is a choice."""
        kept, dropped = list(ranked(self.part).shape), set()
        for dim, size in reversed(list(enumerate(self.static_sizes))):
            if kept and (size != 1 or kept[-1] == 1):
                kept.pop()
            else:
                dropped.add(dim)
        return dropped

    @property
    def kept_dims(self) -> tuple[int, ...]:
        """For each dimension of the part, that of the whole."""
        return without(range(len(self.static_sizes)), self.dropped_dims)

    @property
    def part_sizes(self) -> tuple[Index, ...]:
        return without(self.mixed_sizes, self.dropped_dims)

    def covers(self, shape: Sequence[int]) -> bool:
        """Whether the box is known to be all of this shape."""
        return self.has_zero_offsets and self.has_unit_strides and tuple(map(known, self.mixed_sizes)) == tuple(shape)

    def verify(self) -> None:
        whole, part, sizes = ranked(self.whole), ranked(self.part), self.static_sizes
        self.verify_lists(whole.rank, whole.rank)
        if part.rank > whole.rank:
            raise self.plain_error("expected rank to be smaller or equal to the other rank. ")
        if part.shape != sizes and unit_dims_dropped(sizes, part.shape) is None:
            wanted = whole.replace(shape=sizes)
            raise self.plain_error(f"expected type to be '{wanted}' or a rank-reduced version. (size mismatch) ")
        if part.element is not whole.element:
            raise self.plain_error(f"expected element type to be '{whole.element}'")
        self.verify_bounds(whole.shape)


class ExtractSlice(TensorSlice, _OfTensor, name="tensor.extract_slice", traits=PURE):
    """The elements in a box."""

    out: Result = result(TENSOR, hint="extracted_slice")
    syntax = f"$source {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($out)"

    @classmethod
    def of(
        cls,
        source: Value,
        offsets: Sequence[Index],
        sizes: Sequence[Index],
        strides: Sequence[Index],
        type: TensorType | None = None,
        dropped: Collection[int] = (),
    ) -> Self:
        """Without a `type`, the slice has all dimensions but those `dropped`."""
        type = type or ranked(source).replace(shape=without(statics_of(sizes), dropped))
        return cls(source, **slice_fields(offsets, sizes, strides), out=type)

    @property
    def whole(self) -> Value:
        return self.source

    @property
    def part(self) -> Value:
        return self.out


class Insertion(TensorSlice, _IntoTensor):
    """The base of the ops that put `source` into a box of `dest`."""

    syntax = f"$source `into` $dest {SLICE_SYNTAX} attr-dict `:` type($source) `into` type($dest)"

    @classmethod
    def of(
        cls, source: Value, dest: Value, offsets: Sequence[Index], sizes: Sequence[Index], strides: Sequence[Index]
    ) -> Self:
        return cls(source, dest, **slice_fields(offsets, sizes, strides))

    @property
    def whole(self) -> Value:
        return self.dest

    @property
    def part(self) -> Value:
        return self.source

    @property
    def outer_op(self) -> Op:
        """The op before which the operands can be computed: this one, or the terminator that holds it."""
        return self if self.results else self.parent_op or self


class InsertSlice(Insertion, DestinationStyle, name="tensor.insert_slice", traits=PURE):
    """`dest` with the elements in a box replaced."""

    out: Result = result(TENSOR, like="dest", says="expected result type to match dest type", hint="inserted_slice")

    def init_span(self) -> range:
        return range(1, 2)


class ParallelInsertSlice(Insertion, name="tensor.parallel_insert_slice"):
    """What one iteration of `scf.forall` puts into a shared output."""

    def verify_context(self) -> None:
        parent = self.parent_op
        if parent is None or parent.name != "scf.forall.in_parallel":
            raise self.plain_error("expected InParallelOpInterface parent, got:")
