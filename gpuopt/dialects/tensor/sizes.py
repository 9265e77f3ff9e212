"""Builds the ops that ask a ranked tensor or memref for its sizes, and those that follow from the answers."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence

from gpuopt.dialects import arith, memref, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineDim, AffineExpr, Builder, Type, Value, element_of
from gpuopt.ir.builtin.types import MEMREFS


def dim_op(b: Builder, shaped: Value, dim: int) -> memref.Dim | tensor.Dim:
    """A detached op that asks for one size. Only its constant is inserted."""
    kind = memref.Dim if isinstance(shaped.type, MEMREFS) else tensor.Dim
    return kind(shaped, b(arith.index_constant(dim)))


def size_value(b: Builder, shaped: Value, dim: int) -> Value:
    """One size as a value, folded: MLIR's `createOrFoldDimOp`."""
    return b.fold(dim_op(b, shaped, dim))


def size_of(b: Builder, shaped: Value, dim: int) -> Index:
    """One size, as a number if the type has it: MLIR's `getMixedSize` and `createFoldedDimOp`."""
    size = shape_of(shaped)[dim]
    return size_value(b, shaped, dim) if size == DYNAMIC else size


def sizes_of(b: Builder, shaped: Value) -> list[Index]:
    return [size_of(b, shaped, dim) for dim in range(len(shape_of(shaped)))]


def dynamic_sizes_of(b: Builder, shaped: Value) -> list[Value]:
    """An op for each dynamic size, not folded: MLIR's `createDynamicDimValues`."""
    return [b(dim_op(b, shaped, dim)) for dim, size in enumerate(shape_of(shaped)) if size == DYNAMIC]


def empty_like(b: Builder, shaped: Value, element: Type | None = None) -> Value:
    """A `tensor.empty` of the same sizes, and of the same element type unless another is given."""
    return b(tensor.Empty.of(sizes_of(b, shaped), element or element_of(shaped.type)))


def sum_of(b: Builder, terms: Sequence[Index]) -> Index:
    dims: list[AffineExpr] = [AffineDim(position) for position in range(len(terms))]
    return apply(b, functools.reduce(operator.add, dims), terms)
