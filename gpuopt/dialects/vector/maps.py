"""Affine maps that pick and reorder dimensions, as transfers and contractions use them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

from gpuopt.ir import AffineConstant, AffineDim, AffineMap

T = TypeVar("T")
# For each result of a map: the dimension that it is, or None for the constant 0 of a broadcast.
Picks = Sequence[int | None]


def picks_of(map: AffineMap) -> list[int | None]:
    return [each.position if isinstance(each, AffineDim) else None for each in map.results]


def picked_dims(map: AffineMap) -> list[int]:
    """The dimensions among the results, in order."""
    return [each.position for each in map.results if isinstance(each, AffineDim)]


def picking(num_dims: int, picks: Iterable[int | None]) -> AffineMap:
    return AffineMap(num_dims, 0, tuple([AffineConstant(0) if d is None else AffineDim(d) for d in picks]))


@cache
def minor_identity(num_dims: int, count: int) -> AffineMap:
    """The map that picks the last `count` dimensions."""
    return picking(num_dims, range(num_dims - count, num_dims))


def is_minor_identity(map: AffineMap) -> bool:
    count = len(map.results)
    return map.num_dims >= count and map is minor_identity(map.num_dims, count)


def is_minor_identity_with_broadcasts(map: AffineMap) -> bool:
    first = map.num_dims - len(map.results)
    return first >= 0 and all(pick in (None, first + i) for i, pick in enumerate(picks_of(map)))


def is_projected_permutation(map: AffineMap) -> bool:
    return not map.num_symbols and len(set(picked_dims(map))) == len(map.results)


def permuted(items: Sequence[T], permutation: Iterable[int]) -> list[T]:
    return [items[position] for position in permutation]


def inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)
