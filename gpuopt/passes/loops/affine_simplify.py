"""Simplifies the maps and sets of affine ops."""

from __future__ import annotations

import math

from gpuopt.analysis.affine.expressions import as_expression, linear_of
from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.analysis.affine.systems import System
from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import canonicalize
from gpuopt.ir import AffineMap, Attribute, IntegerSet, Op, Rewriter, Rules, canonical
from gpuopt.ir.builtin.flattening import ONE, ZERO, is_pure, simplify_map
from gpuopt.passes.loops.extremes import contenders
from gpuopt.rewrite.greedy import apply_greedily, apply_to_ops


def affine_simplify_structures(root: Op) -> None:
    """Simplify every affine map and integer set, and then the affine ops that have them.

    affine.if affine_set<(d0) : (d0 * 2 - 1 == 0)>(%i) { ... }   =>   (nothing: no integer is in the set)
    """
    for op in root.walk():
        op.set_attrs({name: new for name, old in op.attrs.items if (new := _simplified(old)) is not old})
    kinds = affine.For, affine.If, affine.Apply
    ops: list[Op] = [op for op in root.walk_post() if isinstance(op, kinds)]
    apply_to_ops(root, ops, canonical.only_for(*kinds), strict=True)


def _simplified(attr: Attribute) -> Attribute:
    if isinstance(attr, AffineMap):
        return simplify_map(attr)
    return _simplified_set(attr) if isinstance(attr, IntegerSet) else attr


def _simplified_set(given: IntegerSet) -> IntegerSet:
    if not all(map(is_pure, given.constraints)):
        return given
    rows = [linear_of(expr, Linear.of) for expr in given.constraints]
    equalities = [row for row, is_equality in zip(rows, given.equalities, strict=True) if is_equality]
    if System(equalities, rows).is_empty():
        return IntegerSet(given.num_dims, given.num_symbols, (ONE,), (True,))
    kept: dict[tuple[bool, Linear], Linear] = {}
    # Equalities go first. Of the inequalities that differ only in their constants, the tightest stays.
    for row, is_equality in sorted(zip(rows, given.equalities, strict=True), key=lambda each: not each[1]):
        if not is_equality:
            row //= math.gcd(*row.terms.values()) or 1
        key = is_equality, row - row.constant
        if row.terms and (key not in kept or row.constant < kept[key].constant):
            kept.pop(key, None)
            kept[key] = row
    if not kept:
        return IntegerSet(given.num_dims, given.num_symbols, (ZERO,), (True,))
    sides = simplify_map(given.as_map.with_results([as_expression(row, lambda each: each) for row in kept.values()]))
    return IntegerSet(given.num_dims, given.num_symbols, sides.results, tuple([key[0] for key in kept]))


def affine_simplify_min_max(root: Op) -> None:
    """Drop the results of each affine.min and affine.max that the bounds of its operands show can never win.

    %a = affine.min (%n, 16)                %a = affine.min (%n, 16)
    %b = affine.min (%a, 32)          =>    (%a stands for %b)
    """
    patterns = Rules()
    patterns.add(affine.MinMax, _drop_beaten_results)
    apply_greedily(root, patterns + canonical.only_for(affine.Min, affine.Max, affine.Apply))


def _drop_beaten_results(op: affine.MinMax, rw: Rewriter) -> Op | None:
    left = op.map.with_results(contenders(op, Facts()))
    return None if left is op.map else type(op)(*canonicalize(left, op.operands))
