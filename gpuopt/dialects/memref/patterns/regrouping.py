"""The canonical patterns of `expand_shape` and `collapse_shape`: two in a row become one."""

from __future__ import annotations

import math

from gpuopt.dialects import memref
from gpuopt.dialects.arith.regrouping import regrouping_patterns
from gpuopt.dialects.memref import CollapseShape, ExpandShape, ranked, shapes
from gpuopt.dialects.memref.folds import before_forgetting
from gpuopt.interfaces.reshapes import Regrouping
from gpuopt.interfaces.views import statics_of, with_constants
from gpuopt.ir import DYNAMIC, Op, Rewriter, Value

patterns = regrouping_patterns(ExpandShape, CollapseShape, memref.Cast)


def _use_source(op: Regrouping, rw: Rewriter, source: Value) -> bool:
    op.src = source
    rw.changed(op)
    return True


@patterns.on(ExpandShape)
def expand_before_cast(op: ExpandShape, rw: Rewriter) -> Op | bool | None:
    source = before_forgetting(op.src)
    groups = op.reassociation
    shape = with_constants(op.mixed_output_shape, 0)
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
