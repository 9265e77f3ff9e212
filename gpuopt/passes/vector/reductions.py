"""Patterns that break reductions over several dimensions, and scans, down into ops on rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Literal

from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.combining import combined, has_arithmetic
from gpuopt.dialects.vector.kinds import UNIT_DIM, Dim, as_vector, dims_of, rank_of, vector_of
from gpuopt.ir import Builder, Op, Rewriter, Rules, Value, element_of
from gpuopt.passes.vector.masking import maskable, under_mask
from gpuopt.passes.vector.unrolling import row, with_rows
from gpuopt.rewrite.greedy import apply_greedily

ReductionStrategy = Literal["inner-parallel", "inner-reduction"]
scan_patterns = Rules()


def lower_vector_multi_reduction(function: Op, *, lowering_strategy: ReductionStrategy = "inner-parallel") -> None:
    """Break each `vector.multi_reduction` down into ops on rows.

        %0 = vector.multi_reduction <add>, %v, %acc [0] : vector<2x4xf32> to vector<4xf32>

    becomes

        %1 = arith.addf %row0, %acc : vector<4xf32>
        %0 = arith.addf %row1, %1 : vector<4xf32>

    lowering-strategy: `inner-parallel` combines whole rows; `inner-reduction` has a `vector.reduction` for each result.
    """
    apply_greedily(function, multi_reduction_patterns(lowering_strategy))


def multi_reduction_patterns(strategy: ReductionStrategy) -> Rules:
    """The reduced dimensions are moved to one end and joined, which leaves a matrix."""
    is_inner, patterns = strategy == "inner-reduction", Rules()
    last_step = _reduce_each_row if is_inner else _combine_rows
    for step in partial(_transposed, is_inner), partial(_flattened, is_inner), _as_matrix, last_step:
        patterns.add(vector.MultiDimReduction, maskable(step))
    return patterns


def _kept_and_reduced(op: vector.MultiDimReduction) -> tuple[list[int], list[int]]:
    dims = range(rank_of(op.source.type))
    return [dim for dim in dims if dim not in op.reduction_dims], [dim for dim in dims if dim in op.reduction_dims]


def _wanted_order(is_inner: bool, op: vector.MultiDimReduction) -> list[int]:
    kept, reduced = _kept_and_reduced(op)
    return kept + reduced if is_inner else reduced + kept


def _reducing(op: vector.MultiDimReduction, source: Value, acc: Value, dims: Sequence[int]) -> Op:
    return vector.MultiDimReduction(op.kind, source, acc, dims, acc.type)


def _transposed(is_inner: bool, b: Builder, op: vector.MultiDimReduction, mask: Value | None) -> Value | None:
    order = _wanted_order(is_inner, op)
    if order == sorted(order):
        return None
    mask = mask and b(vector.Transpose.of(mask, order))
    dims = [place for place, dim in enumerate(order) if dim in op.reduction_dims]
    return under_mask(b, mask, _reducing(op, b(vector.Transpose.of(op.source, order)), op.acc, dims))


def _reshaped(b: Builder, value: Value, dims: Sequence[Dim]) -> Value:
    return b(vector.ShapeCast(value, vector_of(dims, element_of(value.type))))


def _flattened(is_inner: bool, b: Builder, op: vector.MultiDimReduction, mask: Value | None) -> Value | None:
    source = as_vector(op.source.type)
    order = _wanted_order(is_inner, op)
    kept, reduced = _kept_and_reduced(op)
    if max(len(kept), len(reduced)) < 2 or sum(source.scalable) > 1 or order != sorted(order):
        return None

    def joined(dims: list[int]) -> list[Dim]:
        size = math.prod(source.shape[dim] for dim in dims)
        is_scalable = any(source.scalable[dim] for dim in dims)
        return [(size, is_scalable)] if dims else []

    shape = joined(kept) + joined(reduced) if is_inner else joined(reduced) + joined(kept)
    mask = mask and _reshaped(b, mask, shape)
    flat = _reshaped(b, op.source, shape)
    acc = _reshaped(b, op.acc, joined(kept)) if kept else op.acc
    reduced_dim = len(shape) - 1 if is_inner else 0
    found = under_mask(b, mask, _reducing(op, flat, acc, [reduced_dim] if reduced else []))
    return _reshaped(b, found, dims_of(op.out.type)) if kept else found


def _as_matrix(b: Builder, op: vector.MultiDimReduction, mask: Value | None) -> Value | None:
    """A vector is a matrix of one row."""
    if _kept_and_reduced(op) != ([], [0]):
        return None
    dims = [UNIT_DIM, *dims_of(op.source.type)]
    matrix = _reshaped(b, op.source, dims)
    acc = b(vector.Broadcast(op.acc, vector_of([UNIT_DIM], op.acc.type)))
    mask = mask and b(vector.Broadcast(mask, vector_of(dims, element_of(mask.type))))
    return row(b, under_mask(b, mask, _reducing(op, matrix, acc, [1])), 0)


def _has_fixed_rows(op: vector.MultiDimReduction, reduced: int) -> bool:
    is_matrix = _kept_and_reduced(op) == ([1 - reduced], [reduced])
    return is_matrix and not as_vector(op.source.type).scalable[0] and has_arithmetic(op.kind, op.acc)


def _combine_rows(b: Builder, op: vector.MultiDimReduction, mask: Value | None) -> Value | None:
    if not _has_fixed_rows(op, 0):
        return None
    total = op.acc
    for number in range(as_vector(op.source.type).shape[0]):
        each, lanes = row(b, op.source, number), mask and row(b, mask, number)
        more = b.fold(combined(op.kind, each, total))
        total = b(arith.Select(lanes, more, total)) if lanes else more
    return total


def _reduce_each_row(b: Builder, op: vector.MultiDimReduction, mask: Value | None) -> Value | None:
    if not _has_fixed_rows(op, 1):
        return None

    def reduced(number: int) -> Value:
        each, acc = row(b, op.source, number), row(b, op.acc, number)
        return under_mask(b, mask and row(b, mask, number), vector.Reduction(op.kind, each, acc, acc.type))

    return with_rows(b, b(arith.constant(0, op.out.type)), reduced)


@scan_patterns.on(vector.Scan)
def scan_slices(op: vector.Scan, rw: Rewriter) -> Sequence[Value] | None:
    source, initial, dim = as_vector(op.source.type), op.initial_value, op.reduction_dim
    if not has_arithmetic(op.kind, op.source) or source.scalable[dim] or element_of(initial.type) is not source.element:
        return None
    whole = rw(arith.constant(0, source))
    sizes = [1 if each == dim else size for each, size in enumerate(source.shape)]
    total = previous = initial
    for at in range(source.shape[dim]):
        offsets = [at if each == dim else 0 for each in range(source.rank)]
        current = rw(vector.ExtractStridedSlice.at(op.source, offsets, sizes))
        if at:
            total = rw.fold(combined(op.kind, total, current if op.inclusive else previous))
        elif op.inclusive:
            total = current
        else:
            total = rw((vector.ShapeCast if source.rank > 1 else vector.Broadcast)(initial, current.type))
        whole, previous = rw(vector.InsertStridedSlice.at(total, whole, offsets)), current
    if source.rank == 1:
        return whole, rw(vector.Broadcast(row(rw, total, 0), initial.type))
    return whole, rw(vector.ShapeCast(total, initial.type))
