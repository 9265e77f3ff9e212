"""Rewrites convolutions and matmuls as others: of lower rank, with a transposed operand, or over gathered patches."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects import linalg, memref, tensor
from gpuopt.dialects.linalg.bodies import binary, cast
from gpuopt.dialects.linalg.building import generic_of, insert_whole
from gpuopt.dialects.linalg.indexing import identity, payload_type, shape_of
from gpuopt.dialects.linalg.ops.tabled import DECLARED
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.sizes import dim_op, sizes_of
from gpuopt.dialects.vector.maps import inverse, permuted, picking
from gpuopt.interfaces.reshapes import Groups, groups_of
from gpuopt.interfaces.tiling import Box
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    AffineExpr,
    AffineMap,
    ArrayAttr,
    Builder,
    Decline,
    DenseAttr,
    MemRefType,
    Op,
    Rewriter,
    TensorType,
    Value,
    VectorType,
    i64,
)

_NAMED = {kind.name.removeprefix("linalg."): kind for kind in DECLARED}
_WITH_ONE_DIMENSION = {
    "conv_2d": "conv_1d",
    "conv_2d_nhwc_hwcf": "conv_1d_nwc_wcf",
    "conv_2d_nchw_fchw": "conv_1d_ncw_fcw",
    "depthwise_conv_2d_nhwc_hwc": "depthwise_conv_1d_nwc_wc",
    **{f"pooling_nhwc_{how}": f"pooling_nwc_{how}" for how in ("sum", "max", "min", "max_unsigned", "min_unsigned")},
    **{f"pooling_nchw_{how}": f"pooling_ncw_{how}" for how in ("sum", "max")},
}


def _short_name(op: Op) -> str:
    return op.name.removeprefix("linalg.")


def drop_unit_window(rw: Rewriter, op: linalg.Structured) -> Op:
    """Replace a 2-D convolution or pooling by a 1-D one, if its window and its result have one row or one column."""
    if not isinstance(op, linalg.Convolution) or _short_name(op) not in _WITH_ONE_DIMENSION or not op.is_on_tensors:
        raise Decline("it is no 2-D convolution or pooling on tensors that has a 1-D form")
    for kept, letters in (1, "Hyh"), (0, "Wxw"):
        dims = [indices.index(letter) for indices, letter in zip(op.indices.split(), letters, strict=True)]
        if shape_of(op.operands[1].type)[dims[1]] == shape_of(op.operands[2].type)[dims[2]] == 1:
            steps = (
                {"strides": op.strides[kept], "dilations": op.dilations[kept]} if op.name != "linalg.conv_2d" else {}
            )
            break
    else:
        raise Decline("the window and the result have neither one row nor one column")
    rw.move_before(op).loc = op.loc

    def line(value: Value, dim: int) -> Box:
        sizes = sizes_of(rw, value)
        return Box.at_origin([*sizes[:dim], 1, *sizes[dim + 1 :]])

    parts = [
        rw(tensor.ExtractSlice.of(value, *line(value, dim).lists, dropped=[dim]))
        for value, dim in zip(op.operands, dims, strict=True)
    ]
    attrs = {key: DenseAttr.of(VectorType((1,), i64), [step]) for key, step in steps.items()}
    new = insert_whole(rw, _NAMED[_WITH_ONE_DIMENSION[_short_name(op)]].build(parts[:2], parts[2:], attrs))
    rw.replace(op, tensor.InsertSlice.of(new.result, op.inits[0], *line(op.inits[0], dims[2]).lists))
    return new


def _room_for(b: Builder, value: Value, order: Sequence[int]) -> Value:
    """For its elements, with the dimensions in this order."""
    shape, element = shape_of(value.type), payload_type(value.type)
    sizes = [b(dim_op(b, value, dim)) for dim in order if shape[dim] == DYNAMIC]
    if isinstance(value.type, MemRefType):
        return b(memref.Alloc.of(MemRefType(tuple(permuted(shape, order)), element), sizes))
    return b(tensor.Empty(sizes, TensorType(tuple(permuted(shape, order)), element)))


def transposed(b: Builder, value: Value, order: Sequence[int]) -> Value:
    """A new tensor or buffer."""
    op = insert_whole(b, linalg.Transpose.build(value, _room_for(b, value, order), order))
    return op.result if op.results else op.init


def transpose_filter(rw: Rewriter, op: linalg.Structured) -> Op:
    """Replace a convolution whose filter is FHWC by one whose filter is HWCF."""
    if _short_name(op) not in ("conv_2d_nhwc_fhwc", "conv_2d_nhwc_fhwc_q"):
        raise Decline("it is no 'linalg.conv_2d_nhwc_fhwc'")
    rw.move_before(op).loc = op.loc
    inputs = list(op.inputs)
    attrs = {key: op.get_attr(key) for key in ("strides", "dilations")}
    inputs[1] = transposed(rw, inputs[1], [1, 2, 3, 0])
    new = insert_whole(rw, _NAMED[_short_name(op).replace("fhwc", "hwcf")].build(inputs, op.inits, attrs))
    rw.replace(op, new)
    return new


def transpose_factor(rw: Rewriter, op: linalg.Structured, number: int) -> Op:
    """Replace a matmul by one that reads a transposed copy of this input."""
    if not isinstance(op, (linalg.Matmul, linalg.BatchMatmul)) or op.indexing_maps != op.default_maps:
        raise Decline("it is no 'linalg.matmul' or 'linalg.batch_matmul' with the usual maps")
    if not op.is_on_tensors:
        raise Decline("expected operation on tensors")
    rw.move_before(op).loc = op.loc
    inputs = list(op.inputs)
    maps = list(op.indexing_maps)
    order = [1, 0] if isinstance(op, linalg.Matmul) else [0, 2, 1]
    inputs[number] = transposed(rw, inputs[number], order)
    maps[number] = maps[number].with_results(permuted(maps[number].results, order))
    attrs = {"indexing_maps": ArrayAttr(tuple(maps)), "cast": op.get_attr("cast")}
    new = insert_whole(rw, type(op).build(inputs, op.inits, attrs))
    rw.replace(op, new)
    return new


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
    (image, filter, init), (image_indices, filter_indices, _) = op.operands, op.indices.split()
    extents = dict(zip(op.loops, op.static_loop_ranges, strict=True))
    summed = filter_indices.replace("f", "")
    channels_last, filters_last = image_indices[-1] == "c", filter_indices[-1] == "f"
    weights = _collapsed(rw, filter, *((3, 1) if filters_last else (1, 3)))
    lengths = (1, 2, 1) if channels_last else (1, 1, 2)
    total = _collapsed(rw, init, *lengths)
    parts = ["n", "hw", summed] if channels_last else ["n", summed, "hw"]
    at = dict[str, AffineExpr]()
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
    return _gather(b, value, indices, permuted(shape_of(value.type), order))


def _depthwise_as_product(rw: Rewriter, op: linalg.Convolution) -> tuple[Op, Op]:
    if op.static_loop_ranges[0] != 1:
        raise Decline("a depthwise convolution must have a batch of 1")
    orders = (0, 3, 1, 2), (2, 0, 1), (0, 3, 1, 2)
    image, filter, init = [_reordered(rw, *each).result for each in zip(op.operands, orders, strict=True)]
    n, c, h, w, y, x = map(AffineDim, range(6))
    windows = [h * op.strides[0] + y * op.dilations[0], w * op.strides[1] + x * op.dilations[1]]
    patches = _gather(rw, image, [n, c, *windows], [*shape_of(init.type), *shape_of(filter.type)[1:]])
    factors = [_collapsed(rw, patches.result, 2, 2, 2), _collapsed(rw, filter, 1, 2)]
    product = insert_whole(rw, _NAMED["batch_matvec"].build(factors, [_collapsed(rw, init, 2, 2)]))
    return patches, _reordered(rw, _expanded(rw, product.result, groups_of([2, 2]), init).result, (0, 2, 3, 1))


_AS_PRODUCT = {
    **dict.fromkeys(["conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw"], _dense_as_product),
    "depthwise_conv_2d_nhwc_hwc": _depthwise_as_product,
}


def check_static(op: linalg.Convolution) -> None:
    if not op.is_on_tensors or not all([ranked(value).is_static and ranked(value).size for value in op.operands]):
        raise Decline("it needs tensors of static shapes that have elements")


def image_to_columns(rw: Rewriter, op: linalg.Structured) -> tuple[Op, Op]:
    """Replace a convolution by a contraction over a copy of each window. Gives the op that copies, and the last."""
    if not isinstance(op, linalg.Convolution) or _short_name(op) not in _AS_PRODUCT:
        raise Decline(f"it is none of {', '.join(_AS_PRODUCT)}")
    check_static(op)
    rw.move_before(op).loc = op.loc
    patches, last = _AS_PRODUCT[_short_name(op)](rw, op)
    rw.replace(op, last)
    return patches, last
