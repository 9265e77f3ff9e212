"""The vector ops that combine elements. They go through them in order, as LLVM's do without fast-math flags."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gpuopt.dialects import vector
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.ir import Op, Type, VectorType
from gpuopt.simulator.arithmetic import Function, combiner, neutral
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.ops.vector import mask_of
from gpuopt.simulator.rounding import fused_multiply_add
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    Array,
    Data,
    Poisoned,
    as_signed,
    data_of,
    is_integer,
    poisoned,
    with_same_lanes,
)

_Combine = Callable[..., list[Array]]
_Combining = vector.Reduction | vector.MultiDimReduction | vector.Scan | vector.OuterProduct | vector.Contraction


class Algebra(NamedTuple):
    """How elements are combined: as numbers, or as the flags that say which are bad."""

    combine: Function
    multiply: Function
    multiply_into: Function  # of a total and two factors
    neutral: Array


_FLAGS = Algebra(np.logical_or, np.logical_or, lambda total, a, b: total | a | b, ~ALL)


def algebra_of(kind: str, type: Type) -> Algebra:
    combine = combiner(kind, type)
    multiply = combiner("mul", type)
    nothing = neutral(kind, type)
    if kind == "add" and not is_integer(nothing):
        return Algebra(combine, multiply, lambda total, a, b: fused_multiply_add(a, b, total), nothing)
    return Algebra(combine, multiply, lambda total, a, b: combine(total, multiply(a, b)), nothing)


def _combining(name: str) -> Callable[[_Combine], _Combine]:
    """Add `function(op, algebra, mask, *operands)`, which is run again on the flags of any bad operands."""

    def add(function: _Combine) -> _Combine:
        @meanings.of(name, keeps=("vector", "source", "initial_value", "lhs", "rhs", "acc"))
        def step(op: _Combining, t: Threads, *operands: Data) -> list[Data]:
            mask = mask_of(op, t)
            found = function(op, algebra_of(op.kind, op.results[0].type), mask, *map(data_of, operands))
            if spoilt := [each for each in operands if isinstance(each, Poisoned)]:
                flags = [each.bad if isinstance(each, Poisoned) else np.zeros(each.shape, bool) for each in operands]
                pairs = zip(found, function(op, _FLAGS, mask, *flags), strict=True)
                return [poisoned(value, bad, spoilt[0].source) for value, bad in pairs]
            return list(found)

        return function

    return add


def folded(algebra: Algebra, rows: Array, mask: Array | None, start: Array | None) -> Array:
    """All along the first axis that the mask lets through."""
    total = start if start is not None or mask is None else algebra.neutral
    for number, row in enumerate(rows):
        combined: Array = row if total is None else algebra.combine(total, row)
        total = combined if mask is None or total is None else np.where(mask[number], combined, total)
    return np.asarray(total)


@_combining("vector.reduction")
def _reduction(op: Op, algebra: Algebra, mask: Array | None, value: Array, start: Array | None = None) -> list[Array]:
    return [folded(algebra, np.atleast_2d(value), None if mask is None else np.atleast_2d(mask), start)]


@_combining("vector.multi_reduction")
def _multi_reduction(
    op: vector.MultiDimReduction, algebra: Algebra, mask: Array | None, value: Array, start: Array
) -> list[Array]:
    def rows(value: Array) -> Array:
        reduced_first = np.moveaxis(value, sorted(op.reduction_dims), list(range(len(op.reduction_dims))))
        return reduced_first.reshape(-1, *reduced_first.shape[len(op.reduction_dims) :])

    return [folded(algebra, rows(value), None if mask is None else rows(mask), start)]


@_combining("vector.scan")
def _scan(op: vector.Scan, algebra: Algebra, mask: Array | None, value: Array, start: Array) -> list[Array]:
    rows = list(np.moveaxis(value, op.reduction_dim, 0))
    totals = [rows.pop(0) if op.inclusive else start]
    for row in rows if op.inclusive else rows[:-1]:
        totals.append(algebra.combine(totals[-1], row))
    return [np.stack(with_same_lanes(*totals), op.reduction_dim), totals[-1]]


@_combining("vector.outerproduct")
def _outer_product(
    op: vector.OuterProduct, algebra: Algebra, mask: Array | None, a: Array, b: Array, start: Array | None = None
) -> list[Array]:
    a = a[:, None] if isinstance(op.rhs.type, VectorType) else a
    if start is None:
        return [algebra.multiply(a, b)]
    found = algebra.multiply_into(start, a, b)
    return [found if mask is None else np.where(mask, found, start)]


@_combining("vector.contract")
def _contract(
    op: vector.Contraction, algebra: Algebra, mask: Array | None, a: Array, b: Array, total: Array
) -> list[Array]:
    a_axes, b_axes, kept = map(picked_dims, op.indexing_maps)
    loops = list(range(len(op.iterator_types)))
    reduced = [axis for axis in loops if axis not in kept]

    def aligned(value: Array, axes: list[int]) -> Array:
        """With an axis for each loop: those that are reduced, then those of the result."""
        axes = axes + [axis for axis in reduced + kept if axis not in axes]
        value = value.reshape(*value.shape[:-1], *[1] * (len(axes) + 1 - value.ndim), value.shape[-1])
        return value.transpose(*[axes.index(axis) for axis in reduced + kept], -1)

    a, b = (each if each.dtype == total.dtype else as_signed(each).astype(total.dtype) for each in (a, b))
    a, b = np.broadcast_arrays(aligned(a, a_axes), aligned(b, b_axes))
    for point in np.ndindex(a.shape[: len(reduced)]):
        found = algebra.multiply_into(total, a[point], b[point])
        total = found if mask is None else np.where(aligned(mask, loops)[point], found, total)
    return [total]
