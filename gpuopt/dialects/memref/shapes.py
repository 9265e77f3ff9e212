"""The types of views: what shape and layout a slice, reshape or transpose of a memref has."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from gpuopt.interfaces.reshapes import Groups, collapsed_shape, times
from gpuopt.interfaces.slices import without
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    AffineMap,
    AffineSymbol,
    MemRefType,
    StridedLayout,
    Type,
    UnrankedMemRefType,
    Value,
    affine_expr,
    to_signed,
)
from gpuopt.ir.builtin.types import row_major_strides


def layout_of(type: MemRefType) -> tuple[tuple[int, ...], int]:
    """The strides and offset of a type that is known to be strided."""
    assert type.strides_and_offset, type
    return type.strides_and_offset


def is_dense(buffer: Value) -> bool:
    """Whether it is a ranked memref with no layout."""
    return isinstance(buffer.type, MemRefType) and buffer.type.layout is None


def is_strided(type: Type) -> bool:
    return isinstance(type, MemRefType) and type.strides_and_offset is not None


def _numbers_of(type: MemRefType) -> tuple[int, ...]:
    """The sizes, strides and offset of a strided type."""
    strides, offset = layout_of(type)
    return *type.shape, *strides, offset


def is_all_static(type: Type) -> bool:
    """Whether it is a strided memref whose sizes, strides and offset are all known."""
    return isinstance(type, MemRefType) and is_strided(type) and DYNAMIC not in _numbers_of(type)


def strided(
    type: MemRefType | UnrankedMemRefType, shape: Iterable[int], strides: Iterable[int], offset: int
) -> MemRefType:
    """The elements and memory space of `type`, laid out anew."""
    return MemRefType(tuple(shape), type.element, StridedLayout(tuple(strides), offset), type.space)


def same_layout(a: MemRefType, b: MemRefType) -> bool:
    """Whether the types are equal but for how their layouts are spelled."""
    return a.replace(layout=None) is b.replace(layout=None) and a.strides_and_offset == b.strides_and_offset


def with_affine_layout(type: MemRefType) -> MemRefType:
    """A strided type, with no layout if that means the same, or else an affine map."""
    if same_layout(type, plain := type.replace(layout=None)):
        return plain
    (strides, offset), symbols = layout_of(type), itertools.count()
    start, *steps = [
        AffineSymbol(next(symbols)) if each == DYNAMIC else affine_expr(each) for each in (offset, *strides)
    ]
    address = sum([AffineDim(dim) * step for dim, step in enumerate(steps)], start)
    return type.replace(layout=AffineMap(type.rank, next(symbols), (address,)))


def is_contiguous(type: MemRefType) -> bool:
    """Whether the shape is static and the elements lie in row-major order without gaps."""
    if not type.is_static or type.strides_and_offset is None:
        return False
    pairs = zip(layout_of(type)[0], row_major_strides(type.shape), strict=True)
    last_wrong = max([dim for dim, (stride, dense) in enumerate(pairs) if stride != dense], default=-1)
    return all(size == 1 for size in type.shape[: last_wrong + 1])


def subview_type(
    source: MemRefType,
    offsets: Sequence[int],
    sizes: Sequence[int],
    steps: Sequence[int],
    dropped: Collection[int] = (),
) -> MemRefType:
    strides, offset = layout_of(source)
    for skipped in map(times, offsets, strides):
        offset = DYNAMIC if DYNAMIC in (offset, skipped) else to_signed(offset + skipped, 64)
    return strided(source, without(sizes, dropped), without(map(times, strides, steps), dropped), offset)


def dropped_dims(full: MemRefType, reduced: MemRefType, sizes: Sequence[int]) -> set[int] | None:
    """Which of the unit `sizes` a rank-reducing slice drops. Where that is unclear, the strides tell."""
    wanted = full.rank - reduced.rank
    units = [dim for dim, size in enumerate(sizes) if size == 1] if wanted else []
    if len(units) == wanted:
        return set(units)
    if full.strides_and_offset is None or reduced.strides_and_offset is None:
        return None
    strides = layout_of(full)[0]
    surplus = Counter(strides)
    surplus.subtract(layout_of(reduced)[0])
    dropped = set()
    for dim in units:
        if surplus[strides[dim]] < 0:
            return None
        if surplus[strides[dim]]:
            surplus[strides[dim]] -= 1
            dropped.add(dim)
    return dropped if len(dropped) == wanted else None


def _sizes_with_strides(type: MemRefType) -> list[tuple[int, int]]:
    strides, _ = layout_of(type)
    return list(zip(type.shape, strides, strict=True))


def fitting_dropped_dims(full: MemRefType, reduced: MemRefType, preferred: set[int] | None) -> set[int]:
    """Unit dimensions without which `full` has both the sizes and the strides of `reduced`."""
    if full.rank == reduced.rank:
        return set()
    given, wanted = _sizes_with_strides(full), _sizes_with_strides(reduced)
    if preferred and list(without(given, preferred)) == wanted:
        return preferred
    dropped: set[int] = set()
    for dim in reversed(range(full.rank)):
        if wanted and wanted[-1] == given[dim]:
            wanted.pop()
        else:
            dropped.add(dim)
    if not wanted:
        return dropped
    return dropped_dims(full, reduced, full.shape) or set()


def expanded_type(source: MemRefType, shape: Sequence[int], groups: Groups) -> MemRefType:
    if source.has_identity_layout:
        return source.replace(shape=tuple(shape), layout=None)
    outer, offset = layout_of(source)
    strides = [1] * len(shape)
    for group, stride in zip(groups, outer, strict=True):
        for dim in reversed(group):
            strides[dim], stride = stride, times(stride, shape[dim])
    return strided(source, shape, strides, offset)


def collapsed_type(source: MemRefType, groups: Groups) -> MemRefType | None:
    """None if some group is known not to be contiguous."""
    sizes = source.shape
    shape = collapsed_shape(sizes, groups)
    if source.has_identity_layout:
        return source.replace(shape=shape, layout=None)
    inner, offset = layout_of(source)
    strides = []
    for group in groups:
        # The stride of a dimension of size 1 means nothing, and a dynamic one may be of size 1.
        last = max([dim for dim in group if sizes[dim] != 1], default=group[0])
        stride = DYNAMIC if sizes[last] == DYNAMIC and last != group[0] else inner[last]
        strides.append(stride)
        for dim in reversed(group[1:]):
            stride = times(stride, sizes[dim])
            if sizes[dim - 1] != 1 and DYNAMIC not in (stride, inner[dim - 1]) and stride != inner[dim - 1]:
                return None
    return strided(source, shape, strides, offset)


def permutation_of(map: AffineMap) -> list[int] | None:
    order = [each.position for each in map.results if isinstance(each, AffineDim)]
    return order if len(order) == len(map.results) and sorted(order) == list(range(map.num_dims)) else None


def transposed_type(source: MemRefType, order: Sequence[int]) -> MemRefType:
    strides, offset = layout_of(source)
    return strided(source, [source.shape[dim] for dim in order], [strides[dim] for dim in order], offset)


def _may_be_equal(a: int, b: int) -> bool:
    return a == b or DYNAMIC in (a, b)


@cache
def can_cast(a: Type, b: Type) -> bool:
    """Whether `memref.cast` goes from one type to the other."""
    kinds = MemRefType, UnrankedMemRefType
    if not (isinstance(a, kinds) and isinstance(b, kinds) and a.element is b.element and a.space is b.space):
        return False
    if not (isinstance(a, MemRefType) and isinstance(b, MemRefType)):
        return type(a) is not type(b)
    if a.rank != b.rank or not all(map(_may_be_equal, a.shape, b.shape)):
        return False
    if a.layout is b.layout:
        return True
    return is_strided(a) and is_strided(b) and all(map(_may_be_equal, _numbers_of(a), _numbers_of(b)))


def knows_as_much(a: Type, b: Type) -> bool:
    """Whether both are strided, and all that is static in `b` is so in `a`."""
    if not (isinstance(a, MemRefType) and isinstance(b, MemRefType) and is_strided(a) and is_strided(b)):
        return False
    pairs = zip(_numbers_of(a), _numbers_of(b), strict=True)
    return a.rank == b.rank and all(ours != DYNAMIC or theirs == DYNAMIC for ours, theirs in pairs)
