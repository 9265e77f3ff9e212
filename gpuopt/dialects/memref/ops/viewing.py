"""The ops that give another view of the same memory: casts, slices and reshapes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Self

from gpuopt.dialects.memref import shapes
from gpuopt.dialects.memref.ops.allocation import memref_where, ranked, ranked_or_not, verify_same_memory
from gpuopt.dialects.memref.ops.metadata import STRIDED
from gpuopt.interfaces.memory import ViewLike
from gpuopt.interfaces.reshapes import COLLAPSE_SYNTAX, EXPAND_SYNTAX, Expansion, Groups, Regrouping, product
from gpuopt.interfaces.slices import SLICE_SYNTAX, Slice, slice_fields, unit_dims_dropped, without
from gpuopt.interfaces.views import INDEX_LIST, Index, split, statics_of, verify_dynamic_sizes
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    AffineMap,
    CompileError,
    Directive,
    MemRefType,
    Result,
    Value,
    i8,
    index,
    operand,
    operands,
    prop,
    result,
)
from gpuopt.ir.constraints import ANY_MEMREF, MEMREF, SIGNLESS_INTEGER_OR_INDEX, Constraint, exactly
from gpuopt.ir.properties import AFFINE_MAP

_FROM_TO = "attr-dict `:` type($source) `to` type($out)"


def _row_of(element: Constraint) -> Constraint:
    return memref_where(f"1D memref of {element.words} values", lambda t: t.rank == 1 and element.holds(t.element))


class CastLike(ViewLike, traits=PURE):
    source: Value = operand(ANY_MEMREF)
    out: Result = result(ANY_MEMREF)
    syntax = f"$source {_FROM_TO}"
    keeps_indices = True

    def incompatible(self) -> CompileError:
        return self.error(f"operand type '{self.source.type}' and result type '{self.out.type}' are cast incompatible")


class Cast(CastLike, name="memref.cast"):
    """Forgets or asserts static sizes, strides, offset or rank."""

    out: Result = result(ANY_MEMREF, hint="cast")

    def verify(self) -> None:
        if not shapes.can_cast(self.source.type, self.out.type):
            raise self.incompatible()


class MemorySpaceCast(CastLike, name="memref.memory_space_cast"):
    """The same memory, as seen from another memory space."""

    out: Result = result(ANY_MEMREF, hint="memspacecast")

    def verify(self) -> None:
        if self.source.type.replace(space=None) is not self.out.type.replace(space=None):
            raise self.incompatible()


class _OfMemRef(ViewLike, traits=PURE):
    source: Value = operand(MEMREF)


class SubView(Slice, _OfMemRef, name="memref.subview"):
    """A slice. Its type may leave out dimensions of size 1."""

    out: Result = result(MEMREF, hint="subview")
    syntax = f"$source {SLICE_SYNTAX} {_FROM_TO}"

    @classmethod
    def of(
        cls,
        source: Value,
        offsets: Sequence[Index],
        sizes: Sequence[Index],
        strides: Sequence[Index],
        type: MemRefType | None = None,
        dropped: Collection[int] = (),
    ) -> Self:
        """Without a `type`, the slice has all dimensions but those `dropped`."""
        type = type or shapes.subview_type(
            ranked(source), statics_of(offsets), statics_of(sizes), statics_of(strides), dropped
        )
        return cls(source, **slice_fields(offsets, sizes, strides), out=type)

    @property
    def full_type(self) -> MemRefType:
        """The type that the slice would have if it dropped no dimension."""
        return shapes.subview_type(ranked(self.source), self.static_offsets, self.static_sizes, self.static_strides)

    @property
    def dropped_dims(self) -> set[int]:
        full, out = self.full_type, ranked(self.out)
        # Where several choices fit the result's type, mlir-opt goes by the source's strides.
        return shapes.fitting_dropped_dims(full, out, shapes.dropped_dims(ranked(self.source), out, self.static_sizes))

    def verify(self) -> None:
        source, out = ranked(self.source), ranked(self.out)
        self.verify_lists(source.rank, source.rank)
        if source.space is not out.space:
            types = f"base memref type '{source}' and subview memref type '{out}'"
            raise self.plain_error(f"different memory spaces specified for {types}")
        if not shapes.is_strided(source):
            raise self.plain_error(f"base type '{source}' is not strided")
        full = self.full_type
        if out is not full and (wanted := _why_not_reduced(full, out)):
            raise self.plain_error(f"expected result {wanted}, but got '{out}'")
        self.verify_bounds(source.shape)


def _why_not_reduced(full: MemRefType, out: MemRefType) -> str | None:
    """What was expected of `out`, unless it is `full` without some dimensions of size 1."""
    if out.rank > full.rank:
        return "rank to be smaller or equal to the source rank"
    if unit_dims_dropped(full.shape, out.shape) is None:
        return f"type to be '{full}' or a rank-reduced version. (mismatch of result sizes)"
    if out.element is not full.element:
        return f"element type to be '{full.element}'"
    strides, offset = shapes.layout_of(full)
    dropped = shapes.dropped_dims(full, out, full.shape)
    if dropped is None or out.strides_and_offset != (without(strides, dropped), offset):
        return f"type to be '{full}' or a rank-reduced version. (mismatch of result layout)"
    return None


class ReinterpretCast(Slice, _OfMemRef, name="memref.reinterpret_cast"):
    """The source's memory with a new offset, sizes and strides, whatever they were before."""

    source: Value = operand(ANY_MEMREF)
    out: Result = result(STRIDED, hint="reinterpret_cast")
    syntax = (
        f"$source `to` `offset` `` `:` {INDEX_LIST}($offsets, $static_offsets) `` `,` "
        f"`sizes` `` `:` {INDEX_LIST}($sizes, $static_sizes) `` `,` "
        f"`strides` `` `:` {INDEX_LIST}($strides, $static_strides) {_FROM_TO}"
    )

    @classmethod
    def of(
        cls,
        source: Value,
        offset: Index,
        sizes: Sequence[Index],
        strides: Sequence[Index],
        type: MemRefType | None = None,
    ) -> Self:
        base = ranked_or_not(source)
        type = type or shapes.strided(base, statics_of(sizes), statics_of(strides), *statics_of([offset]))
        return cls(source, **slice_fields([offset], sizes, strides), out=type)

    def verify(self) -> None:
        out = ranked(self.out)
        self.verify_lists(1, out.rank)
        verify_same_memory(self, "source")
        strides, offset = shapes.layout_of(out)
        for noun, typed, given in (
            ("size", out.shape, self.static_sizes),
            ("offset", (offset,), self.static_offsets),
            ("stride", strides, self.static_strides),
        ):
            for dim, (ours, theirs) in enumerate(zip(typed, given, strict=True)):
                if ours not in (DYNAMIC, theirs):
                    wanted = f"expected result type with {noun} = {'dynamic' if theirs == DYNAMIC else theirs}"
                    where = "" if noun == "offset" else f" in dim = {dim}"
                    raise self.plain_error(f"{wanted} instead of {ours}{where}")


class Reshape(ViewLike, name="memref.reshape", traits=PURE):
    """A contiguous buffer in the shape that another buffer holds."""

    source: Value = operand(ANY_MEMREF)
    shape: Value = operand(_row_of(SIGNLESS_INTEGER_OR_INDEX))
    out: Result = result(ANY_MEMREF, hint="reshape")
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        source = ranked_or_not(self.source)
        out = ranked_or_not(self.out)
        if source.element is not out.element:
            raise self.error("element types of source and destination memref types should be the same")
        for noun, type in ("source", source), ("result", out):
            if isinstance(type, MemRefType) and not type.has_identity_layout:
                raise self.error(f"{noun} memref type should have identity affine map")
        if isinstance(out, MemRefType):
            (length,) = ranked(self.shape).shape
            if length == DYNAMIC:
                raise self.error(
                    "cannot use shape operand with dynamic length to reshape to statically-ranked memref type"
                )
            if length != out.rank:
                raise self.error("length of shape operand differs from the result's memref rank")


class _Regrouping(Regrouping, ViewLike):
    src: Value = operand(STRIDED)

    def name_hints(self) -> Sequence[str]:
        return (self.name.removeprefix("memref."),)

    def verify_groups(self, collapsed: MemRefType, expanded: MemRefType, noun: str) -> None:
        if collapsed.rank > expanded.rank:
            before, after = ranked(self.src).rank, ranked(self.result).rank
            comparison = f"{before} {'>' if before > after else '<'} {after}"
            raise self.error(f"has source rank {before} and result rank {after}. This is not {noun} ({comparison}).")
        groups, seen = self.reassociation, 0
        if len(groups) != collapsed.rank:
            raise self.error(f"invalid number of reassociation groups: found {len(groups)}, expected {collapsed.rank}")
        for position, (group, size) in enumerate(zip(groups, collapsed.shape, strict=True)):
            for dim in group:
                if dim != seen:
                    raise self.error("reassociation indices must be contiguous")
                if dim >= expanded.rank:
                    raise self.error(f"reassociation index {dim} is out of bounds")
                seen += 1
            sizes = [expanded.shape[dim] for dim in group]
            if (size == DYNAMIC) != (DYNAMIC in sizes):
                dynamic = "must be dynamic if and only if reassociation group is dynamic"
                raise self.error(f"collapsed dim ({position}) {dynamic}")
            if size not in (DYNAMIC, total := product(sizes)):
                raise self.error(f"collapsed dim size ({size}) must equal reassociation group size ({total})")
            if not group:
                raise self.error(f"reassociation group {position} is empty")
        if not groups and set(expanded.shape) - {1}:
            raise self.error("rank 0 memrefs can only be extended/collapsed with/from ones")
        if groups and seen != expanded.rank:
            raise self.error(
                f"expanded rank ({expanded.rank}) inconsistent with number of reassociation indices ({seen})"
            )


class ExpandShape(_Regrouping, Expansion, name="memref.expand_shape"):
    """A view in which each dimension is split into a group."""

    out: Result = result(STRIDED)
    syntax = EXPAND_SYNTAX

    @classmethod
    def of(cls, src: Value, groups: Groups, shape: Sequence[Index], type: MemRefType | None = None) -> Self:
        values, statics = split(shape)
        return cls(src, groups, values, statics, type or shapes.expanded_type(ranked(src), statics, groups))

    def verify(self) -> None:
        src, out, statics = ranked(self.src), ranked(self.out), self.static_output_shape
        self.verify_groups(src, out, "an expansion")
        if out is not (wanted := shapes.expanded_type(src, out.shape, self.reassociation)):
            raise self.error(f"expected expanded type to be '{wanted}' but found '{out}'")
        self.verify_output_shape("bounds")
        for position, (typed, given) in enumerate(zip(out.shape, statics, strict=True)):
            if typed not in (DYNAMIC, given):
                raise self.error(f"invalid output shape provided at pos {position}")


class CollapseShape(_Regrouping, name="memref.collapse_shape"):
    """A view in which each group of neighbouring dimensions is one."""

    out: Result = result(STRIDED)
    syntax = COLLAPSE_SYNTAX

    def verify(self) -> None:
        src, out = ranked(self.src), ranked(self.out)
        self.verify_groups(out, src, "a collapse")
        wanted = shapes.collapsed_type(src, self.reassociation)
        if wanted is None:
            raise self.error("invalid source layout map or collapsing non-contiguous dims")
        wanted = wanted.replace(shape=out.shape)
        if out is not wanted:
            raise self.error(f"expected collapsed type to be '{wanted}' but found '{out}'")


_BARE_MAP = Directive(lambda p: p.affine_map(), lambda p, op, map: p.write(map.body()))


class Transpose(ViewLike, name="memref.transpose", traits=PURE):
    """A view with its dimensions in another order."""

    source: Value = operand(STRIDED)
    permutation: AffineMap = prop(AFFINE_MAP)
    out: Result = result(STRIDED, hint="transpose")
    syntax = f"$source {_BARE_MAP}($permutation) attr-dict `:` type($source) `to` type(results)"

    @property
    def order(self) -> list[int]:
        """For each dimension of the result, the source's."""
        return shapes.permutation_of(self.permutation) or []

    def verify(self) -> None:
        source, out = ranked(self.source), ranked(self.out)
        if shapes.permutation_of(self.permutation) is None:
            raise self.error("expected a permutation map")
        if self.permutation.num_dims != source.rank:
            raise self.error("expected a permutation map of same rank as the input")
        if not shapes.same_layout(out, wanted := shapes.transposed_type(source, self.order)):
            wanted = shapes.with_affine_layout(wanted)
            raise self.error(f"result type '{out}' is not equivalent to the canonical transposed input type '{wanted}'")


class View(ViewLike, name="memref.view", traits=PURE):
    """A contiguous buffer of any type within a buffer of bytes."""

    source: Value = operand(_row_of(exactly(i8)))
    byte_shift: Value = operand(index)
    sizes: Sequence[Value] = operands(index)
    out: Result = result(MEMREF, hint="view")
    syntax = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type(results)"

    def verify(self) -> None:
        source, out = ranked(self.source), ranked(self.out)
        for noun, type in ("base", source), ("result", out):
            if not type.has_identity_layout:
                raise self.plain_error(f"unsupported map for {noun} memref type '{type}'")
        if source.space is not out.space:
            types = f"base memref type '{source}' and view memref type '{out}'"
            raise self.plain_error(f"different memory spaces specified for {types}")
        verify_dynamic_sizes(self, out, self.sizes)
