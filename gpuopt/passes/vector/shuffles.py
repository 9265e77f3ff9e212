"""Patterns that rearrange the elements of one-dimensional vectors by shuffles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from gpuopt.dialects import vector
from gpuopt.dialects.vector.kinds import POISON_INDEX, as_vector, rank_of
from gpuopt.ir import Builder, Op, Rewriter, Rules, Value
from gpuopt.rewrite.greedy import apply_greedily

T = TypeVar("T")
shuffle_tree_patterns, interleave_shuffle_patterns = Rules(), Rules()


def lower_vector_to_from_elements_to_shuffle_tree(function: Op) -> None:
    """Turn a `vector.from_elements` of the elements of other vectors into a tree of shuffles.

        %a:2 = vector.to_elements %v : vector<2xf32>
        %0 = vector.from_elements %a#1, %a#0 : vector<2xf32>

    becomes

        %0 = vector.shuffle %v, %v [1, 0] : vector<2xf32>, vector<2xf32>
    """
    apply_greedily(function, shuffle_tree_patterns)


class _Part(NamedTuple):
    """A vector, and for each place in the result that it fills, the lane that does so."""

    value: Value
    lanes: dict[int, int]


def _pairs(items: Sequence[T]) -> list[Sequence[T]]:
    """The last may be alone."""
    return [items[start : start + 2] for start in range(0, len(items), 2)]


def _places(parts: Sequence[_Part]) -> range:
    places = [place for part in parts for place in part.lanes]
    return range(min(places), max(places) + 1)


def _merged(b: Builder, parts: Sequence[_Part], length: int) -> _Part:
    """The lanes of one or two parts, as far apart as they are in the result."""
    start, mask, lanes = _places(parts).start, [POISON_INDEX] * length, {}
    first_length = as_vector(parts[0].value.type).size
    for number, part in enumerate(parts):
        for place, lane in part.lanes.items():
            mask[place - start], lanes[place] = lane + number * first_length, place - start
    return _Part(b(vector.Shuffle.of(parts[0].value, parts[-1].value, mask)), lanes)


@shuffle_tree_patterns.on(vector.FromElements)
def shuffle_tree(op: vector.FromElements, rw: Rewriter) -> Value | None:
    sources: dict[Op, _Part] = {}
    for place, element in enumerate(op.operands):
        if not isinstance(element.op, vector.ToElements):
            return None
        sources.setdefault(element.op, _Part(element.op.source, {})).lanes[place] = element.index
    parts = list(sources.values())
    if any(rank_of(value.type) != 1 for value in (op.out, *[part.value for part in parts])):
        return None
    while True:
        pairs = _pairs(parts)
        length = max(len(_places(pair)) for pair in pairs)
        parts = [_merged(rw, pair, length) for pair in pairs]
        if len(parts) == 1:
            return parts[0].value


@interleave_shuffle_patterns.on(vector.Interleave)
def interleave_as_shuffle(op: vector.Interleave, rw: Rewriter) -> Op | None:
    type = as_vector(op.lhs.type)
    if type.rank != 1 or type.is_scalable:
        return None
    return vector.Shuffle.of(op.lhs, op.rhs, [lane + side for lane in range(type.size) for side in (0, type.size)])
