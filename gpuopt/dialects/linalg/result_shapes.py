"""The sizes of the results of linalg ops."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.indexing import loop_sources, operand_shape
from gpuopt.dialects.linalg.sizes import operand_sizes, simplified
from gpuopt.dialects.tensor.sizes import size_value, sizes_of
from gpuopt.interfaces.shapes import RESULT_SHAPES
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineDim, Builder


@RESULT_SHAPES.on(linalg.Structured)
def sizes_of_loops(op: linalg.Structured, b: Builder) -> list[list[Index]]:
    """From the inputs where they tell, so that asking for a size does not keep an init alive."""
    sizes = operand_sizes(b, op)
    sources = loop_sources(op.indexing_maps) or ()
    span = op.init_span()

    def size(number: int, dim: int) -> Index:
        init, expr = op.operands[number], op.indexing_maps[number].results[dim]
        if (static := operand_shape(init.type)[dim]) != DYNAMIC:
            return static
        if not isinstance(expr, AffineDim) or sources[expr.position][0] in span:
            return size_value(b, init, dim)
        input, its_dim = sources[expr.position]
        return as_value(b, simplified(b, sizes[input][its_dim]))

    return [[size(number, dim) for dim in range(len(sizes[number]))] for number in span]


@RESULT_SHAPES.on(linalg.Relayout)
def sizes_of_dest(op: linalg.Relayout, b: Builder) -> list[list[Index]]:
    return [sizes_of(b, op.dest)]


@RESULT_SHAPES.on(linalg.Softmax)
def sizes_of_input(op: linalg.Softmax, b: Builder) -> list[list[Index]]:
    shape = operand_shape(op.output.type)
    return [[size_value(b, op.input, dim) if size == DYNAMIC else size for dim, size in enumerate(shape)]]
