"""Rewrites convolutions and matmuls as others: of lower rank, or with a transposed operand."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg, memref, tensor
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import operand_shape, payload_type
from gpuopt.dialects.linalg.ops.tabled import TABLED
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.sizes import dim_op, sizes_of
from gpuopt.dialects.vector.maps import permuted
from gpuopt.interfaces.tiling import Box
from gpuopt.ir import (
    DYNAMIC,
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

_WITH_ONE_DIMENSION = {
    "linalg.conv_2d": "linalg.conv_1d",
    "linalg.conv_2d_nhwc_hwcf": "linalg.conv_1d_nwc_wcf",
    "linalg.conv_2d_nchw_fchw": "linalg.conv_1d_ncw_fcw",
    "linalg.depthwise_conv_2d_nhwc_hwc": "linalg.depthwise_conv_1d_nwc_wc",
    **{name: name.replace("nhwc", "nwc") for name in TABLED if name.startswith("linalg.pooling_nhwc")},
    **{name: name.replace("nchw", "ncw") for name in TABLED if name.startswith("linalg.pooling_nchw")},
}


def _unit_axis(op: linalg.Convolution) -> tuple[int, list[int]]:
    """The axis, 0 for the height, along which the window and the result have size 1; and each operand's dimension."""
    _, filter, init = [operand_shape(type) for type in op.operand_types]
    for axis, letters in enumerate(["Hyh", "Wxw"]):
        dims = [indices.index(letter) for indices, letter in zip(op.indices.split(), letters, strict=True)]
        if filter[dims[1]] == init[dims[2]] == 1:
            return axis, dims
    raise Decline("the window and the result have neither one row nor one column")


def drop_unit_window(rw: Rewriter, op: linalg.Structured) -> Op:
    """Replace a 2-D convolution or pooling by a 1-D one, if its window and its result have one row or one column."""
    if not isinstance(op, linalg.Convolution) or op.name not in _WITH_ONE_DIMENSION or not op.is_on_tensors:
        raise Decline("it is no 2-D convolution or pooling on tensors that has a 1-D form")
    dropped, dims = _unit_axis(op)
    kept = 1 - dropped
    steps = {} if op.name == "linalg.conv_2d" else {"strides": op.strides[kept], "dilations": op.dilations[kept]}
    rw.build_at(op)

    def line(value: Value, dim: int) -> Box:
        sizes = sizes_of(rw, value)
        return Box.at_origin([*sizes[:dim], 1, *sizes[dim + 1 :]])

    parts = [
        rw(tensor.ExtractSlice.of(value, *line(value, dim).lists, dropped=[dim]))
        for value, dim in zip(op.operands, dims, strict=True)
    ]
    attrs = {key: DenseAttr.of(VectorType((1,), i64), [step]) for key, step in steps.items()}
    new = insert_whole(rw, TABLED[_WITH_ONE_DIMENSION[op.name]].build(parts[:2], parts[2:], attrs))
    rw.replace(op, tensor.InsertSlice.of(new.result, op.inits[0], *line(op.inits[0], dims[2]).lists))
    return new


def _room_for(b: Builder, value: Value, order: Sequence[int]) -> Value:
    """For its elements, with the dimensions in this order."""
    shape, element = operand_shape(value.type), payload_type(value.type)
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
    if op.name not in ("linalg.conv_2d_nhwc_fhwc", "linalg.conv_2d_nhwc_fhwc_q"):
        raise Decline("it is no 'linalg.conv_2d_nhwc_fhwc'")
    rw.build_at(op)
    inputs = list(op.inputs)
    attrs = {key: op.get_attr(key) for key in ("strides", "dilations")}
    inputs[1] = transposed(rw, inputs[1], [1, 2, 3, 0])
    new = insert_whole(rw, TABLED[op.name.replace("fhwc", "hwcf")].build(inputs, op.inits, attrs))
    rw.replace(op, new)
    return new


def transpose_factor(rw: Rewriter, op: linalg.Structured, number: int) -> Op:
    """Replace a matmul by one that reads a transposed copy of this input."""
    if not isinstance(op, (linalg.Matmul, linalg.BatchMatmul)) or op.indexing_maps != op.default_maps:
        raise Decline("it is no 'linalg.matmul' or 'linalg.batch_matmul' with the usual maps")
    if not op.is_on_tensors:
        raise Decline("expected operation on tensors")
    rw.build_at(op)
    inputs = list(op.inputs)
    maps = list(op.indexing_maps)
    order = [1, 0] if isinstance(op, linalg.Matmul) else [0, 2, 1]
    inputs[number] = transposed(rw, inputs[number], order)
    maps[number] = maps[number].with_results(permuted(maps[number].results, order))
    attrs = {"indexing_maps": ArrayAttr(tuple(maps)), "cast": op.get_attr("cast")}
    new = insert_whole(rw, type(op).build(inputs, op.inits, attrs))
    rw.replace(op, new)
    return new


def check_static(op: linalg.Convolution) -> None:
    if not op.is_on_tensors or not all([ranked(value).is_static and ranked(value).size for value in op.operands]):
        raise Decline("it needs tensors of static shapes that have elements")
