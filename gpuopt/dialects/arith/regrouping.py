"""The patterns that make one op of two reshapes in a row, for each dialect that has such ops."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from gpuopt.dialects import arith
from gpuopt.interfaces import reshapes
from gpuopt.interfaces.reshapes import Expansion, Groups, Regrouping, shape_of
from gpuopt.interfaces.views import Index, split, with_constants
from gpuopt.ir import Builder, Op, Rewriter, Rules, Type, Value


def _product(b: Builder, sizes: Sequence[Index]) -> Index:
    sizes = with_constants(sizes)
    number = math.prod([each for each in sizes if isinstance(each, int)])
    values = [each for each in sizes if isinstance(each, Value)]
    if not values:
        return number
    product = values[0]
    for value in values[1:]:
        product = b(arith.MulI(product, value))
    return product if number == 1 else b(arith.MulI(product, b(arith.index_constant(number))))


def regrouping_patterns(
    expand: type[Expansion], collapse: type[Regrouping], cast: Callable[[Value, Type], Op]
) -> Rules:
    """Both classes add one field to those of their base: the result."""
    patterns = Rules()
    make_expansion: Callable[..., Op] = expand
    make_collapse: Callable[..., Op] = collapse

    def regrouped(source: Value, groups: Groups, op: Regrouping, sizes: Callable[[], Sequence[Index]]) -> Op:
        """What goes from `source` to the type of `op`. `sizes` are those of its result."""
        before, after, type = len(shape_of(source)), len(shape_of(op.result)), op.result.type
        if before == after:
            return cast(source, type)
        if before > after:
            return make_collapse(source, groups, type)
        return make_expansion(source, groups, *split(sizes()), type)

    @patterns.on(expand, collapse)
    def regroup_twice(op: Regrouping, rw: Rewriter) -> Op | None:
        first = op.src.op
        if not isinstance(first, op.__class__) or (groups := reshapes.groups_of_both(first, op)) is None:
            return None
        return regrouped(first.src, groups, op, lambda: op.mixed_output_shape if isinstance(op, Expansion) else ())

    @patterns.on(collapse)
    def collapse_what_was_expanded(op: Regrouping, rw: Rewriter) -> Op | None:
        first = op.undone
        if not isinstance(first, Expansion) or (groups := reshapes.groups_around_expanded(first, op)) is None:
            return None
        parts = [[first.mixed_output_shape[dim] for dim in group] for group in op.reassociation]
        return regrouped(first.src, groups, op, lambda: [_product(rw, sizes) for sizes in parts])

    @patterns.on(expand)
    def expand_what_was_collapsed(op: Expansion, rw: Rewriter) -> Op | None:
        first = op.undone
        if first is None or (groups := reshapes.groups_around_collapsed(first, op)) is None:
            return None
        return regrouped(first.src, groups, op, lambda: op.mixed_output_shape)

    return patterns
