"""The sizes of the results of memref ops."""

from __future__ import annotations

from gpuopt.dialects import memref
from gpuopt.interfaces.shapes import RESULT_SHAPES
from gpuopt.interfaces.views import Index
from gpuopt.ir import Builder


@RESULT_SHAPES.on(memref.ExpandShape)
def expanded_sizes(op: memref.ExpandShape, b: Builder) -> list[list[Index]]:
    return [op.mixed_output_shape]
