"""Decides `affine.min` and `affine.max` from what is known of their operands."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import canonicalize
from gpuopt.ir import AffineExpr, Op
from gpuopt.ir.builtin.flattening import simplify_map


def contenders(op: affine.MinMax, facts: Facts) -> list[AffineExpr]:
    """The results of its map, without those that another is always as good as."""
    sign = 1 if op.is_max else -1
    scores = dict(zip(op.map.results, [each * sign for each in facts.results(op.map, op.operands)], strict=True))
    for expr in [] if facts.system.is_empty() else reversed(list(scores)):
        if any(other is not expr and facts.system.implies(score - scores[expr]) for other, score in scores.items()):
            del scores[expr]
    return list(scores)


def decided(op: affine.MinMax, facts: Facts) -> Op | None:
    """An `affine.apply` that stands for it, if one result always wins."""
    left = contenders(op, facts)
    if len(left) > 1:
        return None
    map, operands = canonicalize(op.map.with_results(left), op.operands)
    return affine.Apply(*canonicalize(simplify_map(map), operands))
