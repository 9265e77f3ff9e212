"""Patterns that do shape casts and transposes by extracting and inserting, or by shuffling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Literal

from gpuopt.dialects import llvm, ub, vector
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, inner_type
from gpuopt.dialects.vector.known import positions
from gpuopt.dialects.vector.maps import permuted
from gpuopt.ir import Builder, Op, Rewriter, Rules, Value, VectorType
from gpuopt.passes.vector.unrolling import row, with_rows

shape_cast_patterns = Rules()
TransposeStrategy = Literal["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"]


@shape_cast_patterns.on(vector.ShapeCast)
def move_pieces(op: vector.ShapeCast, rw: Rewriter) -> Value | None:
    """Move the largest pieces that lie side by side in both shapes."""
    source, out = as_vector(op.source.type), as_vector(op.out.type)
    if source.is_scalable:
        return None
    pairs = list(zip(source.shape[::-1], out.shape[::-1], strict=False))
    shared = next((count for count, (before, after) in enumerate(pairs) if before != after), len(pairs))
    outer_source = source.shape[: source.rank - shared]
    outer_out = out.shape[: out.rank - shared]
    length = math.gcd(*pairs[shared]) if shared < len(pairs) else 1
    whole = rw(ub.Poison(out))
    if length == 1:
        for origin, place in zip(positions(outer_source), positions(outer_out), strict=True):
            whole = rw(vector.Insert.at(row(rw, op.source, *origin), whole, *place))
        return whole

    empty = rw(ub.Poison(inner_type(out, len(outer_out) - 1)))
    sizes, zeros = (length, *source.shape[len(outer_source) :]), [0] * shared
    old_row = new_row = empty
    for (*old, taken), (*new, given) in zip(_pieces(outer_source, length), _pieces(outer_out, length), strict=True):
        old_row = old_row if taken else row(rw, op.source, *old)
        piece = rw(vector.ExtractStridedSlice.at(old_row, [taken, *zeros], sizes))
        new_row = rw(vector.InsertStridedSlice.at(piece, new_row if given else empty, [given, *zeros]))
        if given + length == outer_out[-1]:
            whole = rw(vector.Insert.at(new_row, whole, *new))
    return whole


def _pieces(shape: tuple[int, ...], length: int) -> list[tuple[int, ...]]:
    """Where each run of `length` along the last dimension starts."""
    return [(*outer, start) for outer in positions(shape[:-1]) for start in range(0, shape[-1], length)]


@shape_cast_patterns.on(vector.ShapeCast)
def move_scalable_pieces(op: vector.ShapeCast, rw: Rewriter) -> Value | None:
    source, out = as_vector(op.source.type), as_vector(op.out.type)
    if any(not each.is_scalable or any(each.scalable[:-1]) for each in (source, out)):
        return None
    length = math.gcd(source.shape[-1], out.shape[-1])
    old_row = new_row = whole = rw(ub.Poison(out))
    for (*old, taken), (*new, given) in zip(_pieces(source.shape, length), _pieces(out.shape, length), strict=True):
        if not taken:
            old_row = row(rw, op.source, *old) if old else op.source
        piece = old_row
        if length < source.shape[-1]:
            piece = rw(vector.ScalableExtract(old_row, taken, VectorType((length,), out.element, (True,))))
        if length < out.shape[-1]:
            if not given:
                new_row = row(rw, whole, *new) if new else whole
            piece = new_row = rw(vector.ScalableInsert(piece, new_row, given))
        if given + length == out.shape[-1]:
            whole = rw(vector.Insert.at(piece, whole, *new))
    return whole


def _as_shape_cast(op: vector.Transpose, rw: Rewriter) -> Op | None:
    if op.permutation == (1, 0) and UNIT_DIM in dims_of(op.out.type):
        return vector.ShapeCast(op.vector, op.out.type)
    return None


def _element_by_element(op: vector.Transpose, rw: Rewriter) -> Value | None:
    source, permutation = as_vector(op.vector.type), list(op.permutation)
    if source.is_scalable:
        return None
    while permutation and permutation[-1] == len(permutation) - 1:
        permutation.pop()
    whole = rw(ub.Poison(op.out.type))
    for position in positions(source.shape[: len(permutation)]):
        part = rw.fold(vector.Extract.at(op.vector, *position))
        whole = rw.fold(vector.Insert.at(part, whole, *permuted(position, permutation)))
    return whole


def _flattened(b: Builder, value: Value) -> Value:
    type = as_vector(value.type)
    return b(vector.ShapeCast(value, VectorType((type.size,), type.element)))


def _by_shuffles(in_steps: bool, op: vector.Transpose, rw: Rewriter) -> Op | None:
    """For the transpose of a matrix, which may have further dimensions of size 1."""
    source = as_vector(op.vector.type)
    dims = [dim for dim in op.permutation if source.shape[dim] > 1]
    if source.is_scalable or len(dims) != 2 or dims[0] < dims[1]:
        return None
    columns, rows = permuted(source.shape, dims)
    flat = _flattened(rw, op.vector)
    if in_steps and rows == columns == 16:
        moved = _transpose_16x16(rw, rw(vector.ShapeCast(flat, source.replace(shape=(16, 16), scalable=()))))
    else:
        moved = rw(vector.Shuffle.of(flat, flat, [i * columns + j for j in range(columns) for i in range(rows)]))
    return vector.ShapeCast(moved, op.out.type)


def _in_each_quarter(*picks: int) -> list[int]:
    return [start + pick for start in range(0, 16, 4) for pick in picks]


def _quarters(first: int) -> list[int]:
    return [start + lane for start in range(first * 4, 32, 8) for lane in range(4)]


def _transpose_16x16(b: Builder, matrix: Value) -> Value:
    """Four rounds of shuffles, each of which is one AVX-512 instruction."""

    def mixed(rows: Sequence[Value], apart: int, masks: Sequence[list[int]], masks_first: bool) -> list[Value]:
        found = []
        for group in range(0, 16, 2 * apart):
            starts = range(group, group + apart)
            if masks_first:
                steps = [(at, mask) for mask in masks for at in starts]
            else:
                steps = [(at, mask) for at in starts for mask in masks]
            found += [b(vector.Shuffle.of(rows[at], rows[at + apart], mask)) for at, mask in steps]
        return found

    rows = [b.fold(vector.Extract.at(matrix, number)) for number in range(16)]
    rows = mixed(rows, 1, [_in_each_quarter(0, 16, 1, 17), _in_each_quarter(2, 18, 3, 19)], False)
    rows = mixed(rows, 2, [_in_each_quarter(0, 1, 16, 17), _in_each_quarter(2, 3, 18, 19)], False)
    for apart in 4, 8:
        rows = mixed(rows, apart, [_quarters(0), _quarters(1)], True)
    return with_rows(b, b(ub.Poison(matrix.type)), rows.__getitem__)


def _by_intrinsic(op: vector.Transpose, rw: Rewriter) -> Op | None:
    out = as_vector(op.out.type)
    if op.permutation != (1, 0) or out.is_scalable or not llvm.is_compatible(out.element):
        return None
    flat = _flattened(rw, op.vector)
    return vector.ShapeCast(rw(llvm.MatrixTranspose(flat, out.shape[0], out.shape[1], flat.type)), out)


def transpose_patterns(strategy: TransposeStrategy) -> Rules:
    patterns = Rules()
    if strategy == "llvmintr":
        patterns.add(vector.Transpose, _by_intrinsic, benefit=100)
    patterns.add(vector.Transpose, _as_shape_cast)
    if strategy.startswith("shuffle"):
        patterns.add(vector.Transpose, partial(_by_shuffles, strategy == "shuffle16x16"))
    patterns.add(vector.Transpose, _element_by_element)
    return patterns
