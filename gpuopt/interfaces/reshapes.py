"""Ops that split or join groups of neighbouring dimensions, and how two such ops in a row make one."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import cache, reduce

from gpuopt.interfaces.views import INDEX_LIST, Index, mixed
from gpuopt.ir import DYNAMIC, PURE, MemRefType, Op, ShapedType, Value, index, operand, operands, prop, to_signed
from gpuopt.ir.properties import I64_ARRAY, I64_LIST, ArrayOf

Groups = Sequence[Sequence[int]]  # for each collapsed dimension, the expanded ones that it stands for
Shape = tuple[int, ...]

COLLAPSE_SYNTAX = "$src $reassociation attr-dict `:` type($src) `into` type($out)"
EXPAND_SYNTAX = (
    f"$src $reassociation `output_shape` {INDEX_LIST}($output_shape, $static_output_shape) "
    "attr-dict `:` type($src) `into` type($out)"
)


class Regrouping(Op, traits=PURE):
    """The base of such ops. One that is no `Expansion` collapses."""

    src: Value = operand()
    reassociation: Groups = prop(ArrayOf(I64_LIST, "Array of 64-bit integer array attributes"))

    @property
    def undone(self) -> Regrouping | None:
        """The op that makes the source, if that regroups the other way."""
        first = self.src.op
        return first if isinstance(first, Regrouping) and first.__class__ is not self.__class__ else None


class Expansion(Regrouping):
    output_shape: Sequence[Value] = operands(index)
    static_output_shape: tuple[int, ...] = prop(I64_ARRAY)

    @property
    def mixed_output_shape(self) -> list[Index]:
        return mixed(self.output_shape, self.static_output_shape)

    def verify_output_shape(self, noun: str) -> None:
        statics, rank = self.static_output_shape, len(shape_of(self.result))
        if len(statics) != rank:
            wanted = f"expected number of static shape {noun} to be equal to the output rank ({rank})"
            raise self.error(f"{wanted} but found {len(statics)} inputs instead")
        if (dynamic := statics.count(DYNAMIC)) != len(self.output_shape):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has "
                f"{dynamic} dynamic dims while output_shape has {len(self.output_shape)} values"
            )


def shape_of(value: Value) -> Shape:
    """The shape of a value that is known to have a rank."""
    assert isinstance(value.type, ShapedType), value
    return value.type.shape


def times(a: int, b: int) -> int:
    """The product of numbers that may be dynamic."""
    return DYNAMIC if a and b and DYNAMIC in (a, b) else to_signed(a * b, 64)


def product(sizes: Iterable[int]) -> int:
    return reduce(times, sizes, 1)


def collapsed_shape(shape: Sequence[int], groups: Groups) -> Shape:
    return tuple([product([shape[dim] for dim in group]) for group in groups])


def groups_of(lengths: Sequence[int]) -> Groups:
    ends = [0, *itertools.accumulate(lengths)]
    return tuple([tuple(range(start, end)) for start, end in itertools.pairwise(ends)])


def are_plain(*values: Value) -> bool:
    """Whether none is a memref with a layout."""
    return all(value.type.has_identity_layout for value in values if isinstance(value.type, MemRefType))


def unchanged_source(op: Regrouping) -> Value | None:
    """What the result equals, if the op does nothing, or only undoes the one before it."""
    type, first, shape = op.result.type, op.undone, shape_of(op.result)
    if op.src.type is type:
        return op.src
    if first is None or first.src.type is not type:
        return None
    # With two dynamic sizes, equal types do not mean equal shapes.
    if shape.count(DYNAMIC) < 2:
        return first.src
    if op.reassociation != first.reassociation:
        return None
    groups = op.reassociation if isinstance(op, Expansion) else ()
    return None if any([shape[dim] for dim in group].count(DYNAMIC) > 1 for group in groups) else first.src


def groups_of_both(first: Regrouping, second: Regrouping) -> Groups | None:
    """Those of one op that does the work of two of its kind."""
    coarse, fine = sorted([first.reassociation, second.reassociation], key=len)
    if len(coarse) == len(fine) or not are_plain(first.src, second.src, second.result):
        return None
    return groups_of([sum([len(fine[dim]) for dim in group]) for group in coarse])


def groups_around_expanded(expand: Regrouping, collapse: Regrouping) -> Groups | None:
    """Those of one op that goes from the source of `expand` to the result of `collapse`."""
    if not are_plain(expand.src, collapse.src) or expand.src.type is collapse.result.type:
        return None
    # Each cut between the coarser groups must also be one between the finer.
    coarse, fine = sorted([expand.reassociation, collapse.reassociation], key=len)
    cuts = {group[-1]: position + 1 for position, group in enumerate(fine)}
    if any(group[-1] not in cuts for group in coarse):
        return None
    return groups_of([end - start for start, end in itertools.pairwise([0, *[cuts[each[-1]] for each in coarse]])])


@cache
def _earliest_cuts(fine: Shape, coarse: Shape) -> tuple[int, ...] | None:
    """The lengths of groups of `fine` that collapse to `coarse`, each as short as can be."""
    if not coarse:
        return None if fine else ()
    for length in range(1, len(fine) + 1):
        size = DYNAMIC if DYNAMIC in fine[:length] else math.prod(fine[:length])
        if size == coarse[0] and (rest := _earliest_cuts(fine[length:], coarse[1:])) is not None:
            return length, *rest
    return None


def certain_cuts(fine: Shape, coarse: Shape) -> tuple[int, ...] | None:
    """As `_earliest_cuts`, if the other ways to cut differ only in dimensions of size 1."""
    if fine == coarse:
        return (1,) * len(fine) if fine.count(DYNAMIC) < 2 else None
    if fine.count(DYNAMIC) > 1 and coarse.count(DYNAMIC) > 1:
        return None
    earliest, latest = _earliest_cuts(fine, coarse), _earliest_cuts(fine[::-1], coarse[::-1])
    if not earliest or not latest:
        return None
    moves = zip(itertools.accumulate(earliest), itertools.accumulate(latest[::-1]), strict=True)
    return earliest if all(size == 1 for start, end in moves for size in fine[start:end]) else None


def groups_around_collapsed(collapse: Regrouping, expand: Regrouping) -> Groups | None:
    """Those of one op that goes from the source of `collapse` to the result of `expand`, which differ in rank."""
    before, after = shape_of(collapse.src), shape_of(expand.result)
    if not are_plain(collapse.src, expand.src) or len(before) == len(after):
        return None
    parts = [
        [tuple([shape[dim] for dim in group]) for group in groups] or [shape]
        for shape, groups in ((before, collapse.reassociation), (after, expand.reassociation))
    ]
    lengths: list[int] = []
    for fine, coarse in zip(*(parts if len(before) > len(after) else parts[::-1]), strict=True):
        if (found := certain_cuts(fine, coarse) if coarse else ()) is None:
            return None
        lengths += found
    return groups_of(lengths)
