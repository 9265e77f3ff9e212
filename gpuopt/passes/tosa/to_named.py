"""The pass that lowers tosa's convolutions, poolings, matrix products and transposes to named ops of linalg."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, linalg, math, tensor, tosa
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.ops.tabled import steps_attr
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import dim_op, size_of, size_value
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import (
    DYNAMIC,
    AffineConstant,
    AffineMap,
    Attribute,
    Builder,
    Decline,
    DenseAttr,
    FloatType,
    IntegerType,
    Op,
    Rules,
    TensorType,
    Value,
    VectorType,
    i8,
    i32,
    i64,
)
from gpuopt.passes.tosa.building import (
    SignlessTypes,
    computable,
    element,
    extreme,
    filled,
    named,
    pointwise,
    ranked,
    resized,
    saturate,
    sizes_for,
    with_body,
    zero_point,
)
from gpuopt.rewrite.conversion import Converter, Target, convert

_rules = Rules()


def _padded(b: Builder, images: Value, pad: Sequence[int], value: Attribute) -> Value:
    if not any(pad):
        return images
    low, high = [0, *pad[::2], 0], [0, *pad[1::2], 0]
    return insert_whole(b, tensor.Pad.of(images, low, high, b(arith.Constant(value)))).result


def _window_count(b: Builder, size: Value, kernel: Value, pad: Sequence[int], stride: int, dilation: int) -> Value:
    one = b(arith.index_constant(1))
    for width in pad:
        size = b(arith.AddI(size, b(arith.index_constant(width))))
    gaps = b(arith.SubI(kernel, one))
    reach = b(arith.AddI(b(arith.MulI(b(arith.index_constant(dilation)), gaps)), one))
    return b(arith.AddI(b(arith.DivUI(b(arith.SubI(size, reach)), b(arith.index_constant(stride)))), one))


def _convolved_sizes(b: Builder, op: tosa.Convolution) -> list[Value]:
    shape, sizes = ranked(op.output).shape, []
    if not ranked(op.weight).is_static or not ranked(op.bias).is_static or shape[-1] == DYNAMIC:
        raise Decline("its weight, its bias and its number of channels must be static")
    for axis, weight_dim in enumerate(op.kernel_axes):
        if shape[axis + 1] == DYNAMIC:
            size = size_value(b, op.input, axis + 1)
            kernel = size_value(b, op.weight, weight_dim)
            pad = op.pad[2 * axis : 2 * axis + 2]
            sizes.append(_window_count(b, size, kernel, pad, op.stride[axis], op.dilation[axis]))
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
    return _padded(b, op.input, op.pad, arith.number_attr(zero_point(op.input_zp), computable(op.input)))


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


def _pooled_sizes(b: Builder, op: tosa.Pooling, images: Value) -> list[Value]:
    sizes = []
    for dim, size in enumerate(ranked(op.output).shape):
        if size == DYNAMIC:
            sizes.append(b(dim_op(b, images, dim)))
        if size == DYNAMIC and dim in (1, 2):
            kernel = b(arith.index_constant(op.kernel[dim - 1]))
            pad = op.pad[2 * dim - 2 : 2 * dim]
            sizes[-1] = _window_count(b, sizes[-1], kernel, pad, op.stride[dim - 1], 1)
    return sizes


def _pooling(b: Builder, op: tosa.Pooling, kind: str, images: Value, init: Value) -> linalg.Named:
    window = b(tensor.Empty.of(op.kernel, ranked(init).element))
    steps = VectorType((2,), i64)
    attrs = {"strides": DenseAttr.of(steps, op.stride), "dilations": DenseAttr.of(steps, [1])}
    return named(f"pooling_nhwc_{kind}").build([images, window], [init], attrs)


def _max_ignoring_nan(b: Builder, x: Value, window: Value, best: Value) -> Value:
    return b(arith.MaxNumF(best, x))


@_rules.on(tosa.MaxPool2D)
def _max_pool(op: tosa.MaxPool2D, new: tosa.MaxPool2D, rw: Converter) -> Value:
    type = TensorType(ranked(op.output).shape, ranked(new.input).element)
    given = element(op.input)
    ignores_nans = op.nan_mode == "IGNORE" and not isinstance(given, IntegerType)
    neutral = arith.number_attr(float("nan"), given) if ignores_nans else extreme(given, least=True)
    sizes = _pooled_sizes(rw, op, new.input)
    images = _padded(rw, new.input, op.pad, neutral)
    init = filled(rw, type, sizes, rw(arith.Constant(neutral)))
    pool = _pooling(rw, op, "max" if given is type.element else "max_unsigned", images, init)
    if not ignores_nans:
        return rw(pool)
    generic = linalg.Generic.build(pool.inputs, pool.inits, pool.indexing_maps, pool.iterator_types)
    pool.erase()
    return with_body(rw, generic, _max_ignoring_nan).result


def _covered(b: Builder, op: tosa.Pooling, axis: int, last: Value, zero: Value, one: Value) -> Value:
    """How many elements of this window, along an axis, are no padding."""
    stride = b(arith.index_constant(op.stride[axis]))
    count = b(arith.index_constant(op.kernel[axis]))
    at = b(linalg.Index(axis + 1))
    distances = [b(arith.MulI(steps, stride)) for steps in (at, b(arith.SubI(last, at)))]
    for distance, width in zip(distances, op.pad[2 * axis : 2 * axis + 2], strict=True):
        if width:
            inside = b(arith.SubI(distance, b(arith.index_constant(width))))
            count = b(arith.AddI(count, b(arith.MinSI(inside, zero))))
    return b(arith.MaxSI(one, count))


def _integer_mean(b: Builder, op: tosa.AvgPool2D, total: Value, count: Value, goal: IntegerType) -> Value:
    """Multiplies by a fixed-point reciprocal, as the specification of TOSA does."""
    if point := zero_point(op.input_zp):
        total = b(arith.SubI(total, b(arith.MulI(count, b(arith.constant(point, i32))))))
    one, word = b(arith.constant(1, i32)), b(arith.constant(32, i32))
    bits = b(arith.SubI(word, b(math.CountLeadingZeros(b(arith.SubI(count, one))))))
    wide_bits = b(arith.ExtUI(bits, i64))
    numerator = b(arith.ShLI(b(arith.constant(2**30 + 1, i64)), wide_bits))
    multiplier = b(arith.TruncI(b(arith.DivUI(numerator, b(arith.ExtUI(count, i64)))), i32))
    shift = b(arith.AddI(b(arith.TruncI(bits, i8)), b(arith.constant(30, i8))))
    mean = b(tosa.ApplyScale(total, multiplier, shift, "SINGLE_ROUND", i32))
    if point := zero_point(op.output_zp):
        mean = b(arith.AddI(mean, b(arith.constant(point, i32))))
    return saturate(b, mean, goal)


@_rules.on(tosa.AvgPool2D)
def _average_pool(op: tosa.AvgPool2D, new: Op, rw: Converter) -> Value:
    type, goal, wide = ranked(op.output), computable(op.output), op.acc_type
    if isinstance(goal, FloatType) != isinstance(wide, FloatType):
        raise Decline("its accumulator must be a float")
    sizes = _pooled_sizes(rw, op, op.input)
    images = _padded(rw, op.input, op.pad, arith.number_attr(0, computable(op.input)))
    zeros = filled(rw, TensorType(type.shape, wide), sizes, rw(arith.constant(0, wide)))
    sums = rw(_pooling(rw, op, "sum", images, zeros))
    counts = [size_value(rw, sums, dim) for dim in (1, 2)]
    one = rw(arith.index_constant(1))
    lasts = [rw(arith.SubI(count, one)) for count in counts]

    def body(b: Builder, total: Value, out: Value) -> Value:
        zero = b(arith.index_constant(0))
        height, width = (_covered(b, op, axis, last, zero, one) for axis, last in enumerate(lasts))
        count = b(arith.IndexCast(b(arith.MulI(height, width)), i32))
        if isinstance(goal, IntegerType):
            return _integer_mean(b, op, total, count, goal)
        return resized(b, b(arith.DivF(total, b(arith.SIToFP(count, wide)))), goal)

    return pointwise(rw, [sums], rw(tensor.Empty(sizes, type)), body)


def tosa_to_linalg_named(root: Op, *, prefer_conv2d_kernel_layout_hwcf: bool = False) -> None:
    """Lower tosa's convolutions, poolings, matrix products and transposes to named ops of linalg.

    `tosa.matmul` becomes a `linalg.batch_matmul` into a tensor of zeros. Padding becomes a `tensor.pad`.
    """
    rules = Rules()
    rules.extend(_rules)
    for kind in tosa.Conv2D, tosa.Conv3D:
        rules.add(kind, lambda op, new, rw: _convolution(op, rw, prefer_conv2d_kernel_layout_hwcf))
    lowered = "conv2d", "conv3d", "depthwise_conv2d", "max_pool2d", "avg_pool2d", "matmul", "transpose"
    convert(root, rules, Target(illegal=[f"tosa.{name}" for name in lowered], otherwise=True), SignlessTypes())
