"""Ops that name a box of elements by its offsets, sizes and strides: `[0, %i] [4, %n] [1, 1]`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from gpuopt.interfaces.views import INDEX_LIST, Index, known, mixed, split, verify_index_list
from gpuopt.ir import DYNAMIC, Op, Value, index, operands, prop
from gpuopt.ir.properties import I64_ARRAY

T = TypeVar("T")

SLICE_SYNTAX = (
    f"`` {INDEX_LIST}($offsets, $static_offsets) {INDEX_LIST}($sizes, $static_sizes) "
    f"{INDEX_LIST}($strides, $static_strides)"
)


class Slice(Op):
    """The base of such ops. The fields of a base class that is named after this one come before the lists."""

    offsets: Sequence[Value] = operands(index)
    sizes: Sequence[Value] = operands(index)
    strides: Sequence[Value] = operands(index)
    static_offsets: tuple[int, ...] = prop(I64_ARRAY)
    static_sizes: tuple[int, ...] = prop(I64_ARRAY)
    static_strides: tuple[int, ...] = prop(I64_ARRAY)

    @property
    def mixed_offsets(self) -> list[Index]:
        return mixed(self.offsets, self.static_offsets)

    @property
    def mixed_sizes(self) -> list[Index]:
        return mixed(self.sizes, self.static_sizes)

    @property
    def mixed_strides(self) -> list[Index]:
        return mixed(self.strides, self.static_strides)

    @property
    def lists(self) -> tuple[list[Index], list[Index], list[Index]]:
        """The offsets, the sizes and the strides."""
        return self.mixed_offsets, self.mixed_sizes, self.mixed_strides

    @property
    def has_zero_offsets(self) -> bool:
        return all(known(each) == 0 for each in self.mixed_offsets)

    @property
    def has_unit_strides(self) -> bool:
        return all(known(each) == 1 for each in self.mixed_strides)

    def is_same_box(self, other: Slice) -> bool:
        """Whether the lists are the same, number for number and value for value."""
        return self.lists == other.lists

    def verify_lists(self, offset_count: int, rank: int) -> None:
        offsets, sizes, strides = self.static_offsets, self.static_sizes, self.static_strides
        ranks = [("sizes", len(sizes), "strides", len(strides))]
        if not len(offsets) == offset_count == 1:
            ranks.insert(0, ("offsets", len(offsets), "sizes", len(sizes)))
        for first, ours, second, theirs in ranks:
            if ours != theirs:
                wanted = f"expected mixed {first} rank to match mixed {second} rank ({ours} vs {theirs})"
                raise self.plain_error(f"{wanted} so the rank of the result type is well-formed.")
        verify_index_list(self, "offset", offset_count, self.offsets, offsets)
        verify_index_list(self, "size", rank, self.sizes, sizes)
        verify_index_list(self, "stride", rank, self.strides, strides)
        for noun, numbers in ("offsets", offsets), ("sizes", sizes):
            for number in numbers:
                if DYNAMIC < number < 0:
                    raise self.plain_error(f"expected {noun} to be non-negative, but got {number}")

    def verify_bounds(self, shape: Sequence[int]) -> None:
        if fault := out_of_bounds(shape, self.static_offsets, self.static_sizes, self.static_strides):
            raise self.plain_error(fault)


def slice_fields(offsets: Sequence[Index], sizes: Sequence[Index], strides: Sequence[Index]) -> dict[str, Any]:
    """The fields of a `Slice` that store these lists, for its constructor."""
    fields: dict[str, Any] = {}
    for name, indices in ("offsets", offsets), ("sizes", sizes), ("strides", strides):
        fields[name], fields[f"static_{name}"] = split(indices)
    return fields


def without(items: Iterable[T], dropped: Collection[int]) -> tuple[T, ...]:
    return tuple([item for position, item in enumerate(items) if position not in dropped])


def unit_dims_dropped(shape: Sequence[int], reduced: Sequence[int]) -> set[int] | None:
    """Dimensions of size 1 without which `shape` is `reduced`, the later ones for preference."""
    dropped: set[int] = set()
    for dim, size in enumerate(shape):
        kept = dim - len(dropped)
        if kept == len(reduced) or size != reduced[kept]:
            if size != 1:
                return None
            dropped.add(dim)
    return dropped if len(shape) - len(dropped) == len(reduced) else None


def out_of_bounds(
    shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int], steps: Sequence[int]
) -> str | None:
    """How a slice is known to leave `shape`, if it is."""
    for dim, (limit, offset, size, step) in enumerate(zip(shape, offsets, sizes, steps, strict=True)):
        if limit == DYNAMIC:
            continue
        if offset >= limit:
            return f"offset {dim} is out-of-bounds: {offset} >= {limit}"
        if DYNAMIC not in (offset, size, step) and (last := offset + (size - 1) * step) >= limit:
            return f"slice along dimension {dim} runs out-of-bounds: {last} >= {limit}"
    return None
