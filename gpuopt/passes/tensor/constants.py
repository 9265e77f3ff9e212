"""Rules that compute a tensor whose elements are all known."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from gpuopt.dialects import arith, tensor
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.constants import dense_of
from gpuopt.dialects.tensor.ops.generators import padded_type
from gpuopt.interfaces.effects import is_dead_if_unused
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.views import statics_of
from gpuopt.ir import DenseAttr, Op, Rewriter, Rules, Value
from gpuopt.ir.builtin.types import row_major_strides, shapes_compatible


def generate_constant(op: tensor.Generate, rw: Rewriter) -> Op | None:
    splat = dense_of(op.out.type, [last_op(op.body).operands[0].const_attr])
    return arith.Constant(splat) if splat and is_dead_if_unused(op) else None


def _placed_in(source: DenseAttr, background: DenseAttr, low: Sequence[int]) -> DenseAttr:
    """`background`, a splat, with `source` at these offsets."""
    shape, width = source.type.shape, len(background.data)
    data = bytearray(background.data * background.type.size)
    strides = row_major_strides(background.type.shape)
    row = width * (shape[-1] if shape else 1)
    rows = source.data * source.type.size if source.is_splat else source.data
    for number, outer in enumerate(itertools.product(*map(range, shape[:-1]))):
        start = width * sum((at + by) * stride for at, by, stride in zip((*outer, 0), low, strides, strict=False))
        data[start : start + row] = rows[number * row : (number + 1) * row]
    return DenseAttr(background.type, bytes(data))


def rewrite_as_constant(*, aggressive: bool = False) -> Rules:
    """Unless `aggressive`, a constant that has other users is not copied."""
    patterns = Rules()
    patterns.add(tensor.Generate, generate_constant)

    @patterns.on(tensor.Pad)
    def pad_constant(op: tensor.Pad, rw: Rewriter) -> Value | None:
        source, padding = op.source.const_attr, op.constant_padding
        may_copy = aggressive or op.source.use_count == 1
        if op.nofold or not isinstance(source, DenseAttr) or not padding or not may_copy:
            return None
        low, high = statics_of(op.mixed_low), statics_of(op.mixed_high)
        type = padded_type(ranked(op.source), low, high)
        background = dense_of(type, [padding.const_attr])
        if background is None or min((0, *low, *high)) < 0 or not shapes_compatible(type, op.out.type):
            return None
        return cast_to(rw, rw(arith.Constant(_placed_in(source, background, low))), op.out.type)

    return patterns
