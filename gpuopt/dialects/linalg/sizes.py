"""Builds the sizes of a structured op's operands, and from them the bounds of its loops."""

from __future__ import annotations

from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.linalg.indexing import loop_sources, operand_shape
from gpuopt.dialects.linalg.ops.structured import Structured
from gpuopt.dialects.tensor.sizes import size_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import AffineDim, Builder


def operand_sizes(b: Builder, op: Structured) -> list[list[Index]]:
    """Of every operand. mlir-opt too asks for them all, whichever it goes on to use."""
    return [[size_of(b, value, dim) for dim in range(len(operand_shape(value.type)))] for value in op.operands]


def simplified(b: Builder, size: Index) -> Index:
    """A constant as a number, and an `affine.apply` as a new one that is composed with those before it."""
    return size if isinstance(size, int) else apply(b, AffineDim(0), [size])


def loop_sizes(b: Builder, op: Structured) -> list[Index]:
    """The number of iterations of each loop."""
    sizes = operand_sizes(b, op)
    return [simplified(b, sizes[number][dim]) for number, dim in loop_sources(op.indexing_maps) or ()]
