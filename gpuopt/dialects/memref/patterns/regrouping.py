"""The canonical patterns of `expand_shape` and `collapse_shape`: two in a row become one."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import cache

from gpuopt.dialects import arith, memref
from gpuopt.dialects.memref import CollapseShape, ExpandShape, ranked, shapes
from gpuopt.dialects.memref.folds import before_forgetting
from gpuopt.dialects.memref.shapes import Groups
from gpuopt.interfaces.views import Index, statics_of, with_constants
from gpuopt.ir import DYNAMIC, Op, Rewriter, Rules, Value

patterns = Rules()

Regrouping = ExpandShape | CollapseShape
Shape = tuple[int, ...]


def _are_plain(*values: Value) -> bool:
    return all(ranked(value).has_identity_layout for value in values)


def _groups_of(lengths: Sequence[int]) -> Groups:
    ends = [0, *itertools.accumulate(lengths)]
    return tuple([tuple(range(start, end)) for start, end in itertools.pairwise(ends)])


@patterns.on(ExpandShape, CollapseShape)
def regroup_twice(op: Regrouping, rw: Rewriter) -> Op | None:
    first = op.src.op
    if not isinstance(first, op.__class__) or not _are_plain(first.src, op.src, op.out):
        return None
    coarse, fine = sorted([first.reassociation, op.reassociation], key=len)
    if len(coarse) == len(fine):
        return None
    groups = _groups_of([sum([len(fine[dim]) for dim in group]) for group in coarse])
    if isinstance(op, ExpandShape):
        return ExpandShape.of(first.src, groups, op.mixed_output_shape, ranked(op.out))
    return CollapseShape(first.src, groups, op.out.type)


def _product(rw: Rewriter, sizes: Sequence[Index]) -> Index:
    sizes = with_constants(sizes)
    number = math.prod([each for each in sizes if isinstance(each, int)])
    values = [each for each in sizes if isinstance(each, Value)]
    if not values:
        return number
    product = values[0]
    for value in values[1:]:
        product = rw(arith.MulI(product, value))
    return product if number == 1 else rw(arith.MulI(product, rw(arith.index_constant(number))))


@patterns.on(CollapseShape)
def collapse_what_was_expanded(op: CollapseShape, rw: Rewriter) -> Op | None:
    first, type = op.src.op, ranked(op.out)
    if not isinstance(first, ExpandShape) or not _are_plain(first.src, op.src) or first.src.type is type:
        return None
    # Each cut between the coarser groups must also be one between the finer.
    coarse, fine = sorted([first.reassociation, op.reassociation], key=len)
    cuts = {group[-1]: position + 1 for position, group in enumerate(fine)}
    if any(group[-1] not in cuts for group in coarse):
        return None
    if len(coarse) == len(fine):
        return memref.Cast(first.src, type)
    groups = _groups_of([end - start for start, end in itertools.pairwise([0, *[cuts[each[-1]] for each in coarse]])])
    if ranked(first.src).rank > type.rank:
        return CollapseShape(first.src, groups, type)
    sizes = first.mixed_output_shape
    shape = [_product(rw, [sizes[dim] for dim in group]) for group in op.reassociation]
    return ExpandShape.of(first.src, groups, shape, type)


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


def _certain_cuts(fine: Shape, coarse: Shape) -> tuple[int, ...] | None:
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


@patterns.on(ExpandShape)
def expand_what_was_collapsed(op: ExpandShape, rw: Rewriter) -> Op | None:
    first, type = op.src.op, ranked(op.out)
    if not isinstance(first, CollapseShape) or not _are_plain(first.src, op.src) or ranked(first.src).rank == type.rank:
        return None
    source, lengths = ranked(first.src), list[int]()
    parts = [
        [tuple([each.shape[dim] for dim in group]) for group in groups] or [each.shape]
        for each, groups in ((source, first.reassociation), (type, op.reassociation))
    ]
    for fine, coarse in zip(*(parts if source.rank > type.rank else parts[::-1]), strict=True):
        if (found := _certain_cuts(fine, coarse) if coarse else ()) is None:
            return None
        lengths += found
    if source.rank > type.rank:
        return CollapseShape(first.src, _groups_of(lengths), type)
    return ExpandShape.of(first.src, _groups_of(lengths), op.mixed_output_shape, type)


def _use_source(op: Regrouping, rw: Rewriter, source: Value) -> bool:
    op.src = source
    rw.changed(op)
    return True


@patterns.on(ExpandShape)
def expand_before_cast(op: ExpandShape, rw: Rewriter) -> Op | bool | None:
    source, groups, shape = before_forgetting(op.src), op.reassociation, with_constants(op.mixed_output_shape, 0)
    if source is None:
        return None
    statics = statics_of(shape)
    for size, group in zip(ranked(source).shape, groups, strict=True):
        sizes = [statics[dim] for dim in group]
        if size != (DYNAMIC if DYNAMIC in sizes else math.prod(sizes)):
            return None
    type = shapes.expanded_type(ranked(source), statics, groups)
    if type is op.out.type:
        return _use_source(op, rw, source)
    return memref.Cast(rw(ExpandShape.of(source, groups, shape, type)), op.out.type)


@patterns.on(CollapseShape)
def collapse_before_cast(op: CollapseShape, rw: Rewriter) -> Op | bool | None:
    source = before_forgetting(op.src)
    type = shapes.collapsed_type(ranked(source), op.reassociation) if source else None
    if source is None or type is None:
        return None
    if type is op.out.type:
        return _use_source(op, rw, source)
    return memref.Cast(rw(CollapseShape(source, op.reassociation, type)), op.out.type)
