"""The sizes of the results of tensor ops."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence

from gpuopt.dialects import tensor
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.ops.reshapes import joined_type
from gpuopt.dialects.tensor.sizes import dim_op, size_value, sizes_of, sum_of
from gpuopt.interfaces.shapes import RESULT_SHAPES
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineExpr, AffineMap, AffineSymbol, Builder


@RESULT_SHAPES.on(tensor.Sized)
def given_sizes(op: tensor.Sized, b: Builder) -> list[list[Index]]:
    return [op.mixed_sizes]


@RESULT_SHAPES.on(tensor.ExtractSlice)
def slice_sizes(op: tensor.ExtractSlice, b: Builder) -> list[list[Index]]:
    return [list(op.part_sizes)]


@RESULT_SHAPES.on(tensor.InsertSlice)
def dest_sizes(op: tensor.InsertSlice, b: Builder) -> list[list[Index]]:
    return [sizes_of(b, op.dest)]


@RESULT_SHAPES.on(tensor.ExpandShape)
def expanded_sizes(op: tensor.ExpandShape, b: Builder) -> list[list[Index]]:
    return [op.result_sizes]


@RESULT_SHAPES.on(tensor.CollapseShape)
def collapsed_sizes(op: tensor.CollapseShape, b: Builder) -> list[list[Index]]:
    def product(group: Sequence[int]) -> Index:
        symbols: list[AffineExpr] = [AffineSymbol(position) for position in range(len(group))]
        map = AffineMap(0, len(group), (functools.reduce(operator.mul, symbols),))
        return b(composed_apply(map, [size_value(b, op.src, dim) for dim in group]))

    pairs = zip(ranked(op.out).shape, op.reassociation, strict=True)
    return [[product(group) if size == DYNAMIC else size for size, group in pairs]]


@RESULT_SHAPES.on(tensor.Pad)
def padded_sizes(op: tensor.Pad, b: Builder) -> list[list[Index]]:
    sizes: list[Index] = list(ranked(op.out).shape)
    for dim, (low, high) in enumerate(zip(op.mixed_low, op.mixed_high, strict=True)):
        if sizes[dim] == DYNAMIC:
            sizes[dim] = sum_of(b, [size_value(b, op.source, dim), low, high])
    return [sizes]


@RESULT_SHAPES.on(tensor.Concat)
def joined_sizes(op: tensor.Concat, b: Builder) -> list[list[Index]]:
    sizes: list[Index] = list(ranked(op.out).shape)
    for dim, inferred in enumerate(joined_type(op.dim, op.inputs).shape):
        if sizes[dim] == DYNAMIC and dim != op.dim:
            sizes[dim] = b(dim_op(b, op.inputs[0], dim)) if inferred == DYNAMIC else as_value(b, inferred)
    if sizes[op.dim] == DYNAMIC:
        sizes[op.dim] = as_value(b, sum_of(b, [size_value(b, each, op.dim) for each in op.inputs]))
    return [sizes]
