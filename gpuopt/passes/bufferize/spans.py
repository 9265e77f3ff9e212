"""A collection of things that each last for a span of positions, in which those that overlap are quickly found."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterator
from operator import itemgetter
from typing import Generic, TypeVar

Item = TypeVar("Item")
_START = itemgetter(0)


class Spans(Generic[Item]):
    """Spans of about one length share a list, sorted by start, so that long ones do not slow a search."""

    __slots__ = ("by_length", "count")

    def __init__(self) -> None:
        self.by_length: dict[int, list[tuple[int, int, Item]]] = {}  # by the bits of the length
        self.count = 0

    def add(self, first: int, last: int, item: Item) -> None:
        insort(self.by_length.setdefault((last - first).bit_length(), []), (first, last, item), key=_START)
        self.count += 1

    def take(self, other: Spans[Item]) -> None:
        for spans in other.by_length.values():
            for span in spans:
                self.add(*span)

    def __iter__(self) -> Iterator[tuple[int, int, Item]]:
        for spans in self.by_length.values():
            yield from spans

    def overlapping(self, first: int, last: int) -> Iterator[Item]:
        for bits, spans in self.by_length.items():
            position = bisect_left(spans, first - (1 << bits), key=_START)
            while position < len(spans) and spans[position][0] <= last:
                if spans[position][1] >= first:
                    yield spans[position][2]
                position += 1
