"""The pass that lowers tosa's convolutions, poolings, matrix products and transposes to named ops of linalg."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, linalg, tensor, tosa
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.ops.tabled import steps_attr
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import size_of, size_value
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import DYNAMIC, AffineConstant, AffineMap, Builder, Decline, FloatType, Op, Rules, TensorType, Value, i32
from gpuopt.passes.tosa.building import (
    SignlessTypes,
    computable,
    filled,
    named,
    padded,
    pointwise,
    ranked,
    resized,
    sizes_for,
    window_count,
    zero_point,
)
from gpuopt.passes.tosa.pooling import pooling_rules
from gpuopt.rewrite.conversion import Converter, Target, convert

_rules = Rules()


def _convolved_sizes(b: Builder, op: tosa.Convolution) -> list[Value]:
    shape, sizes = ranked(op.output).shape, []
    if not ranked(op.weight).is_static or not ranked(op.bias).is_static or shape[-1] == DYNAMIC:
        raise Decline("its weight, its bias and its number of channels must be static")
    for axis, weight_dim in enumerate(op.kernel_axes):
        if shape[axis + 1] == DYNAMIC:
            size = size_value(b, op.input, axis + 1)
            kernel = size_value(b, op.weight, weight_dim)
            pad = op.pad[2 * axis : 2 * axis + 2]
            sizes.append(window_count(b, size, kernel, pad, op.stride[axis], op.dilation[axis]))
    return [size_value(b, op.input, 0), *sizes] if shape[0] == DYNAMIC else sizes


def _transposed(b: Builder, value: Value, order: Sequence[int]) -> Value:
    empty = b(tensor.Empty.of([size_of(b, value, dim) for dim in order], ranked(value).element))
    return insert_whole(b, linalg.Transpose.build(value, empty, order)).result


def _bias_map(op: tosa.Convolution) -> AffineMap:
    type = ranked(op.output)
    is_repeated = ranked(op.bias).shape[0] != type.shape[-1]
    return AffineMap(type.rank, 0, (AffineConstant(0),)) if is_repeated else picking(type.rank, [type.rank - 1])


def _convolve(b: Builder, op: tosa.Convolution, name: str, images: Value, weight: Value, init: Value) -> Value:
    inputs, points = [images, weight], [zero_point(op.input_zp), zero_point(op.weight_zp)]
    if any(points):
        inputs += [b(arith.constant(point, i32)) for point in points]
    attrs = {"strides": steps_attr(op.stride), "dilations": steps_attr(op.dilation)}
    return b(named(f"{name}_q" if any(points) else name).build(inputs, [init], attrs))


def _padded_input(b: Builder, op: tosa.Convolution) -> Value:
    return padded(b, op.input, op.pad, arith.number_attr(zero_point(op.input_zp), computable(op.input)))


def _convolution(op: tosa.Convolution, rw: Converter, channels_last: bool) -> Value:
    type, sizes = ranked(op.output), _convolved_sizes(rw, op)
    images, weight, name = _padded_input(rw, op), op.weight, "conv_2d_nhwc_fhwc"
    if channels_last or isinstance(op, tosa.Conv3D):
        weight = _transposed(rw, weight, [*range(1, type.rank), 0])
        name = "conv_3d_ndhwc_dhwcf" if isinstance(op, tosa.Conv3D) else "conv_2d_nhwc_hwcf"
    # The sums are kept in the wider of the result's type and the accumulator's.
    goal, asked = computable(op.output), op.acc_type
    wide = asked if isinstance(asked, FloatType) and isinstance(goal, FloatType) and asked.width > goal.width else goal
    empty = rw(tensor.Empty(sizes, TensorType(type.shape, wide)))
    biases = pointwise(rw, [op.bias], empty, lambda b, bias, out: resized(b, bias, wide), [_bias_map(op)])
    sums = _convolve(rw, op, name, images, weight, biases)
    return sums if wide is goal else rw(tosa.Cast(sums, type))


@_rules.on(tosa.DepthwiseConv2D)
def _depthwise(op: tosa.DepthwiseConv2D, new: Op, rw: Converter) -> Value:
    type, goal, sizes = ranked(op.output), computable(op.output), _convolved_sizes(rw, op)
    images = _padded_input(rw, op)
    unfolded = TensorType((*type.shape[:3], *ranked(op.weight).shape[2:]), goal)
    zeros = filled(rw, unfolded, sizes, arith.number_attr(0, goal))
    empty = rw(tensor.Empty(sizes, type))
    sums = _convolve(rw, op, "depthwise_conv_2d_nhwc_hwcm", images, op.weight, zeros)
    folded = rw(tensor.CollapseShape.of(sums, [[0], [1], [2], [3, 4]]))
    add = arith.AddF if isinstance(goal, FloatType) else arith.AddI
    return pointwise(
        rw, [op.bias, folded], empty, lambda b, bias, x, out: b(add(resized(b, bias, goal), x)), [_bias_map(op)]
    )


@_rules.on(tosa.MatMul)
def _matmul(op: tosa.MatMul, new: tosa.MatMul, rw: Converter) -> Value:
    type, points = ranked(op.output), [zero_point(op.a_zp), zero_point(op.b_zp)]
    if len({isinstance(computable(value), FloatType) for value in (op.a, op.b, op.output)}) > 1:
        raise Decline("it mixes integers and floats")
    sizes = sizes_for(rw, type, [(op.a, 0), (op.a, 1), (op.b, 2)])
    zeros = filled(rw, type, sizes, rw(arith.constant(0, computable(op.output))))
    if not any(points):
        return rw(named("batch_matmul").build([new.a, new.b], [zeros]))
    offsets = [rw(arith.constant(point, i32)) for point in points]
    return rw(named("quantized_batch_matmul").build([new.a, new.b, *offsets], [zeros]))


@_rules.on(tosa.Transpose)
def _transpose(op: tosa.Transpose, new: Op, rw: Converter) -> Value:
    sizes = [size_of(rw, op.input1, dim) for dim in range(ranked(op.input1).rank)]
    empty = rw(tensor.Empty.of([sizes[dim] for dim in op.perms], ranked(op.input1).element))
    return cast_to(rw, insert_whole(rw, linalg.Transpose.build(op.input1, empty, op.perms)).result, op.output.type)


def tosa_to_linalg_named(root: Op, *, prefer_conv2d_kernel_layout_hwcf: bool = False) -> None:
    """Lower tosa's convolutions, poolings, matrix products and transposes to named ops of linalg.

        %r = tosa.matmul %a, %b, %zero, %zero : ...

    becomes

        %r = linalg.batch_matmul ins(%a, %b : ...) outs(%zeros : ...)

    Padding becomes a `tensor.pad`.

    prefer-conv2d-kernel-layout-hwcf: transpose the weights of a `tosa.conv2d`, so that its output channels come last.
    """
    rules = _rules + pooling_rules
    for kind in tosa.Conv2D, tosa.Conv3D:
        rules.add(kind, lambda op, new, rw: _convolution(op, rw, prefer_conv2d_kernel_layout_hwcf))
    lowered = "conv2d", "conv3d", "depthwise_conv2d", "max_pool2d", "avg_pool2d", "matmul", "transpose"
    convert(root, rules, Target(illegal=[f"tosa.{name}" for name in lowered], otherwise=True), SignlessTypes())
