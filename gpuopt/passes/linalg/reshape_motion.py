"""Moves reshapes of tensors past pads and past each other, which brings them to the structured ops that absorb them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cmp_to_key

from gpuopt.dialects import tensor
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.reshapes import Groups, Regrouping, groups_of, shape_of
from gpuopt.interfaces.speculation import is_pure
from gpuopt.interfaces.views import Index, statics_of
from gpuopt.ir import DYNAMIC, Op, Rewriter, Value
from gpuopt.ir.verify.dominance import Dominance


def _in_block_order(first: Op, second: Op) -> int:
    return -1 if first.is_before(second) else 1


def hoist_definitions(rw: Rewriter, values: Sequence[Value], point: Op) -> bool:
    """Make the values available at `point`, by moving before it what computes them. False, and no change, if not."""
    dominance, pending = Dominance(), list(values)
    late: dict[Op, None] = {}
    while pending:
        value = pending.pop()
        if value.op in late or dominance.dominates(value, point):
            continue
        if value.op is None or value.op is point or value.op.regions or not is_pure(value.op):
            return False
        late[value.op] = None
        pending += value.op.operands
    if len({op.parent for op in late}) > 1:
        return False
    for op in sorted(late, key=cmp_to_key(_in_block_order)):
        op.move_before(point)
        rw.changed(op)
    return True


def _expanded_pad(pad: tensor.Pad, source: Value, groups: Groups, shape: Sequence[int]) -> tensor.Pad:
    """The same padding of a source that has been expanded. `shape` is right in the groups of several dimensions."""
    low: list[Index] = [0] * len(shape)
    high, padded = list(low), list(shape)
    for dim, group in enumerate(groups):
        if len(group) == 1:
            (new,) = group
            low[new], high[new] = pad.mixed_low[dim], pad.mixed_high[dim]
            padded[new] = shape_of(pad.out)[dim]
    type = ranked(pad.out).replace(shape=tuple(padded))
    return tensor.Pad.of(source, low, high, pad.constant_padding or pad.region, type, pad.nofold)


def _can_expand(pad: tensor.Pad, groups: Groups) -> bool:
    """A dimension that is split must not be padded, and the padding must not depend on the indices."""
    padding = pad.constant_padding
    if padding is None or padding.block is pad.region.entry:
        return False
    amounts = zip(groups, pad.static_low, pad.static_high, strict=True)
    return all([len(group) == 1 or low == high == 0 for group, low, high in amounts])


def pad_before_collapse(rw: Rewriter, pad: tensor.Pad, collapse: Regrouping) -> Op | None:
    groups = collapse.reassociation
    if not _can_expand(pad, groups):
        return None
    padded = rw(_expanded_pad(pad, collapse.src, groups, shape_of(collapse.src)))
    return tensor.CollapseShape(padded, groups, pad.out.type)


def expand_before_pad(rw: Rewriter, expand: tensor.ExpandShape, pad: tensor.Pad) -> Op | None:
    groups, sizes = expand.reassociation, expand.mixed_output_shape
    if not _can_expand(pad, groups):
        return None
    dominance = Dominance()
    needed = [sizes[dim] for group in groups if len(group) > 1 for dim in group]
    with rw.excursion():
        if all([dominance.dominates(size, pad.source.op or pad) for size in needed if isinstance(size, Value)]):
            rw.move_after_definition(pad.source)
        for size, group in zip(sizes_of(rw, pad.source), groups, strict=True):
            if len(group) == 1:
                sizes[group[0]] = size
        expanded = rw(tensor.ExpandShape.of(pad.source, groups, sizes))
    return _expanded_pad(pad, expanded, groups, shape_of(expand.out))


def _are_parallel(collapse: Regrouping, expand: Regrouping) -> bool:
    """Whether each dimension between them is either only joined, only split, or split as it was joined."""
    for joined, split in zip(collapse.reassociation, expand.reassociation, strict=True):
        before = [shape_of(collapse.src)[dim] for dim in joined]
        after = [shape_of(expand.result)[dim] for dim in split]
        if len(before) == len(after):
            if before != after or before.count(DYNAMIC) > 1:
                return False
        elif 1 not in (len(before), len(after)):
            return False
    return bool(expand.reassociation)


def expand_before_collapse(op: tensor.ExpandShape, rw: Rewriter) -> Value | None:
    """Two reshapes of different dimensions change places."""
    collapse = op.src.op
    if not isinstance(collapse, tensor.CollapseShape) or not _are_parallel(collapse, op):
        return None
    value, before, after = collapse.src, sizes_of(rw, collapse.src), op.mixed_output_shape
    sizes: list[Index] = []
    splits: list[int] = []
    joins: list[int] = []
    for joined, split in zip(collapse.reassociation, op.reassociation, strict=True):
        is_joined, is_split = len(joined) > len(split), len(joined) < len(split)
        sizes += [before[dim] for dim in joined] if is_joined else [after[dim] for dim in split]
        splits += [len(split)] if is_split else [1] * len(joined)
        joins += [len(joined)] if is_joined else [1] * len(split)
    if len(splits) != len(sizes):
        type = ranked(op.out).replace(shape=statics_of(sizes))
        value = rw(tensor.ExpandShape.of(value, groups_of(splits), sizes, type))
    if len(joins) != len(sizes):
        value = rw(tensor.CollapseShape.of(value, groups_of(joins)))
    return cast_to(rw, value, op.out.type)
