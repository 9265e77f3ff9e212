"""Lowers the poolings of tosa."""

from __future__ import annotations

from gpuopt.dialects import arith, linalg, math, tensor, tosa
from gpuopt.dialects.tensor.sizes import dim_op, size_value
from gpuopt.ir import (
    DYNAMIC,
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
    computable,
    element,
    extreme,
    filled,
    named,
    padded,
    pointwise,
    ranked,
    resized,
    saturate,
    window_count,
    with_body,
    zero_point,
)
from gpuopt.rewrite.conversion import Converter

pooling_rules = Rules()


def _pooled_sizes(b: Builder, op: tosa.Pooling, images: Value) -> list[Value]:
    sizes = []
    for dim, size in enumerate(ranked(op.output).shape):
        if size == DYNAMIC:
            sizes.append(b(dim_op(b, images, dim)))
        if size == DYNAMIC and dim in (1, 2):
            kernel = b(arith.index_constant(op.kernel[dim - 1]))
            pad = op.pad[2 * dim - 2 : 2 * dim]
            sizes[-1] = window_count(b, sizes[-1], kernel, pad, op.stride[dim - 1], 1)
    return sizes


def _pooling(b: Builder, op: tosa.Pooling, kind: str, images: Value, init: Value) -> linalg.Named:
    window = b(tensor.Empty.of(op.kernel, ranked(init).element))
    steps = VectorType((2,), i64)
    attrs = {"strides": DenseAttr.of(steps, op.stride), "dilations": DenseAttr.of(steps, [1])}
    return named(f"pooling_nhwc_{kind}").build([images, window], [init], attrs)


def _max_ignoring_nan(b: Builder, x: Value, window: Value, best: Value) -> Value:
    return b(arith.MaxNumF(best, x))


@pooling_rules.on(tosa.MaxPool2D)
def _max_pool(op: tosa.MaxPool2D, new: tosa.MaxPool2D, rw: Converter) -> Value:
    type = TensorType(ranked(op.output).shape, ranked(new.input).element)
    given = element(op.input)
    ignores_nans = op.nan_mode == "IGNORE" and not isinstance(given, IntegerType)
    neutral = arith.number_attr(float("nan"), given) if ignores_nans else extreme(given, least=True)
    sizes = _pooled_sizes(rw, op, new.input)
    images = padded(rw, new.input, op.pad, neutral)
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


@pooling_rules.on(tosa.AvgPool2D)
def _average_pool(op: tosa.AvgPool2D, new: Op, rw: Converter) -> Value:
    type, goal, wide = ranked(op.output), computable(op.output), op.acc_type
    if isinstance(goal, FloatType) != isinstance(wide, FloatType):
        raise Decline("its accumulator must be a float")
    sizes = _pooled_sizes(rw, op, op.input)
    images = padded(rw, op.input, op.pad, arith.number_attr(0, computable(op.input)))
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
