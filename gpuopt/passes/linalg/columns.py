"""Writes a convolution as a product of matrices, one of which has a copy of each window: *im2col*."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.bodies import binary, cast
from gpuopt.dialects.linalg.building import generic_of, insert_whole
from gpuopt.dialects.linalg.indexing import identity, operand_shape, payload_type
from gpuopt.dialects.linalg.ops.tabled import TABLED
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.vector.maps import inverse, permuted, picking
from gpuopt.interfaces.reshapes import Groups, groups_of
from gpuopt.ir import AffineDim, AffineExpr, AffineMap, Builder, Decline, Op, Rewriter, Value
from gpuopt.passes.linalg.convolutions import check_static


def _collapsed(b: Builder, value: Value, *lengths: int) -> Value:
    op = tensor.CollapseShape.of(value, groups_of(lengths))
    op.out = ranked(op.out).replace(encoding=ranked(value).encoding)
    return b(op)


def _expanded(b: Builder, value: Value, groups: Groups, like: Value) -> Op:
    return b.insert(tensor.ExpandShape.of(value, groups, ranked(like).shape, ranked(like)))


def _gather(b: Builder, source: Value, indices: Sequence[AffineExpr], shape: Sequence[int]) -> Op:
    room = b(tensor.Empty.of(shape, payload_type(source.type)))
    maps = [AffineMap(len(shape), 0, tuple(indices)), identity(len(shape))]
    return generic_of(b, [source, room], maps, lambda inner, each, old: each)


def _digits(number: AffineExpr, letters: str, extents: dict[str, int]) -> dict[str, AffineExpr]:
    """The loops that `number` counts through together, in row-major order."""
    found = {}
    for place, letter in enumerate(letters):
        unit = math.prod([extents[each] for each in letters[place + 1 :]])
        found[letter], number = number // unit, number % unit
    return found


def _multiply_add(b: Builder, lhs: Value, rhs: Value, total: Value) -> Value:
    return binary(b, "add", binary(b, "mul", cast(b, lhs, total.type), cast(b, rhs, total.type)), total)


def _dense_as_product(rw: Rewriter, op: linalg.Convolution) -> tuple[Op, Op]:
    """Loops and indices are the letters of the table of named ops."""
    image, filter, init = op.operands
    image_indices, filter_indices, _ = op.indices.split()
    extents = dict(zip(op.loops, op.static_loop_ranges, strict=True))
    summed = filter_indices.replace("f", "")
    channels_last, filters_last = image_indices[-1] == "c", filter_indices[-1] == "f"
    weights = _collapsed(rw, filter, *((3, 1) if filters_last else (1, 3)))
    lengths = (1, 2, 1) if channels_last else (1, 1, 2)
    total = _collapsed(rw, init, *lengths)
    parts = ["n", "hw", summed] if channels_last else ["n", summed, "hw"]
    at: dict[str, AffineExpr] = {}
    for loop, letters in enumerate(parts):
        at |= _digits(AffineDim(loop), letters, extents)
    for window, place, tap, stride, dilation in zip("HW", "hw", "yx", op.strides, op.dilations, strict=True):
        at[window] = at[place] * stride + at[tap] * dilation
    shape = [math.prod([extents[letter] for letter in letters]) for letters in parts]
    patches = _gather(rw, image, [at[letter] for letter in image_indices], shape)
    if channels_last:
        factors = [patches.result, weights]
        loops = [(0, 1, 3), (3, 2) if filters_last else (2, 3)]
    else:
        factors, loops = [weights, patches.result], [(1, 3), (0, 3, 2)]
    product = generic_of(rw, [*factors, total], [picking(4, each) for each in (*loops, (0, 1, 2))], _multiply_add)
    return patches, _expanded(rw, product.result, groups_of(lengths), init)


def _reordered(b: Builder, value: Value, order: Sequence[int]) -> Op:
    indices = list(map(AffineDim, inverse(order)))
    return _gather(b, value, indices, permuted(operand_shape(value.type), order))


def _depthwise_as_product(rw: Rewriter, op: linalg.Convolution) -> tuple[Op, Op]:
    if op.static_loop_ranges[0] != 1:
        raise Decline("a depthwise convolution must have a batch of 1")
    orders = (0, 3, 1, 2), (2, 0, 1), (0, 3, 1, 2)
    image, filter, init = [_reordered(rw, *each).result for each in zip(op.operands, orders, strict=True)]
    n, c, h, w, y, x = map(AffineDim, range(6))
    windows = [h * op.strides[0] + y * op.dilations[0], w * op.strides[1] + x * op.dilations[1]]
    patches = _gather(rw, image, [n, c, *windows], [*operand_shape(init.type), *operand_shape(filter.type)[1:]])
    factors = [_collapsed(rw, patches.result, 2, 2, 2), _collapsed(rw, filter, 1, 2)]
    product = insert_whole(rw, TABLED["linalg.batch_matvec"].build(factors, [_collapsed(rw, init, 2, 2)]))
    return patches, _reordered(rw, _expanded(rw, product.result, groups_of([2, 2]), init).result, (0, 2, 3, 1))


_AS_PRODUCT = {
    **dict.fromkeys(["conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw"], _dense_as_product),
    "depthwise_conv_2d_nhwc_hwc": _depthwise_as_product,
}


def image_to_columns(rw: Rewriter, op: linalg.Structured) -> tuple[Op, Op]:
    """Replace a convolution by a contraction over a copy of each window. Gives the op that copies, and the last."""
    name = op.name.removeprefix("linalg.")
    if not isinstance(op, linalg.Convolution) or name not in _AS_PRODUCT:
        raise Decline(f"it is none of {', '.join(_AS_PRODUCT)}")
    check_static(op)
    rw.build_at(op)
    patches, last = _AS_PRODUCT[name](rw, op)
    rw.replace(op, last)
    return patches, last
