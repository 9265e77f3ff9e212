"""Vectorizes convolutions and poolings in one dimension: a step on slices of the image for each tap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, linalg, vector
from gpuopt.dialects.linalg.dimensions import convolution_dims, is_multiply_add
from gpuopt.dialects.linalg.indexing import operand_shape, payload_type
from gpuopt.dialects.linalg.ops.tabled import iterators_of, maps_of
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.combining import is_float
from gpuopt.dialects.vector.kinds import Dim, as_vector, dims_of, vector_of
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import DYNAMIC, Builder, Decline, Op, Value, VectorType, with_element
from gpuopt.passes.linalg.combiners import Combiner, combiner_of
from gpuopt.passes.linalg.vectorizing.transfers import insert_masked, mask_of, read_op, write_op, zeros

# The loops and the indices, as in the table of named ops.
_PLAIN, _DEPTHWISE = ("wx", "W x w"), ("nwcx", "nWc xc nwc")
_CHANNELS = [("nwfxc", "nWc xcf nwf"), ("nfwcx", "ncW fcx nfw")]
_POOLINGS = [("nwcx", "nWc x nwc"), ("ncwx", "ncW x ncw")]
_ORDERS = "nWc", "xcf", "nwfc"  # in which the steps want the dimensions of each operand
_PRODUCT_MAPS = [picking(4, loops) for loops in ((0, 1, 3), (3, 2), (0, 1, 2))]


class Window(NamedTuple):
    """What a structured op does, if it slides a window along one dimension."""

    op: linalg.Structured
    layout: tuple[str, str]
    stride: int
    dilation: int
    combiner: Combiner
    factors: Sequence[Value]  # in the body, the image's element and the filter's, each perhaps cast

    @property
    def is_depthwise(self) -> bool:
        return self.layout == _DEPTHWISE


def _uncast(value: Value) -> Value:
    return value.op.operands[0] if isinstance(value.op, arith.Cast) else value


def window_of(op: linalg.Structured) -> Window:
    """Raises `Decline` if it is no convolution or pooling that can be vectorized."""
    dims = convolution_dims(op)
    if dims is None or len(op.operands) != 3 or len(dims.strides) != 1 or len(dims.dilations) != 1:
        raise Decline("only a convolution in one dimension can be vectorized; tile and decompose it first")
    for layout in _PLAIN, _DEPTHWISE, *_CHANNELS, *_POOLINGS:
        maps = maps_of(*layout, tuple(dims.strides), tuple(dims.dilations)).items
        if maps == op.indexing_maps and iterators_of(*layout) == op.iterator_types:
            break
    else:
        raise Decline("the convolution has no layout that can be vectorized")
    combiner = combiner_of(op, 0)
    if combiner is not None:
        product = combiner.term.op
        is_product = product is not None and is_multiply_add(product, combiner.op) and layout not in _POOLINGS
        factors = product.operands if product is not None and is_product else [combiner.term]
        factors = sorted(factors, key=lambda each: _uncast(each) is not op.body.args[0])
        if list(map(_uncast, factors)) == op.body.args[: 1 if layout in _POOLINGS else 2]:
            return Window(op, layout, dims.strides[0], dims.dilations[0], combiner, factors)
    raise Decline("the body is neither a sum of products nor a pooling")


def check_window(window: Window, dims: Sequence[Dim]) -> None:
    for value, indices in zip(window.op.operands, window.layout[1].split(), strict=True):
        for size, letter in zip(operand_shape(value.type), indices, strict=True):
            if size == DYNAMIC and not (window.is_depthwise and letter == "c" and dims):
                raise Decline("only the channels of a depthwise convolution may be dynamic, given vector sizes")


class _Steps:
    def __init__(self, b: Builder, window: Window, dims: Sequence[Dim], flatten: bool) -> None:
        self.b, self.window, self.op = b, window, window.op
        loops, indices = window.layout
        self.indices = indices.split()
        self.extents = {letter: (size, False) for letter, size in zip(loops, self.op.static_loop_ranges, strict=True)}
        self.is_masked = any([DYNAMIC in operand_shape(value.type) for value in self.op.operands])
        if self.is_masked:
            self.extents["c"] = dims[loops.index("c")]
        self.flatten = flatten and not self.is_masked
        self.width, self.taps = self.extents["w"][0], self.extents["x"][0]
        self.extents["W"] = (self.width - 1) * window.stride + (self.taps - 1) * window.dilation + 1, False
        self.run = self.width if window.stride == 1 else 1  # results whose inputs lie side by side
        (self.origin,) = zeros(b, 1)

    def transfer(self, op: vector.Transfer) -> Op:
        mask = mask_of(self.b, op.vector_type, sizes_of(self.b, op.base)) if self.is_masked else None
        return insert_masked(self.b, op, mask)

    def read(self, number: int) -> Value:
        value, letters = self.op.operands[number], self.indices[number]
        type = vector_of([self.extents[letter] for letter in letters], payload_type(value.type))
        padding = self.b(arith.constant(0, type.element))
        return self.transfer(read_op(self.b, value, [self.origin] * type.rank, type, padding)).result

    def ordered(self, value: Value, have: str, want: str) -> Value:
        order = [have.index(letter) for letter in want if letter in have]
        return value if order == sorted(order) else self.b(vector.Transpose.of(value, order))

    def offsets(self, start: int) -> list[int]:
        return [start] if self.window.layout == _PLAIN else [0, start, 0]

    def columns(self, value: Value, start: int) -> Value:
        shape = as_vector(value.type).shape
        sizes = [self.run] if len(shape) == 1 else [shape[0], self.run, shape[2]]
        return self.b(vector.ExtractStridedSlice.at(value, self.offsets(start), sizes))

    def cast(self, value: Value, factor: int) -> Value:
        """As the body casts that factor."""
        cast = self.window.factors[factor].op
        if cast is None:
            return value
        return self.b(cast.create([value], [with_element(value.type, cast.result.type)]))

    def channel_by_channel(self, image: Value, weights: Value, total: Value) -> Value:
        b, type = self.b, as_vector(total.type)
        if self.flatten:
            row = VectorType((type.shape[0], self.run * type.shape[2]), type.element)
            image = b(vector.ShapeCast(image, row.replace(element=as_vector(image.type).element)))
            total = b(vector.ShapeCast(total, row))
        image = self.cast(image, 0)
        if self.flatten:
            weights = b(vector.Shuffle.of(weights, weights, list(range(type.shape[2])) * self.run))
        repeated = vector_of(dims_of(total.type), as_vector(weights.type).element)
        weights = self.cast(b(vector.Broadcast(weights, repeated)), 1)
        if is_float(total):
            total = b(vector.FMA(image, weights, total))
        else:
            total = b(self.window.combiner.joining(b(arith.MulI(image, weights)), total))
        return b(vector.ShapeCast(total, type)) if self.flatten else total

    def step(self, image: Value, weights: Value | None, total: Value) -> Value:
        window, kind = self.window, self.window.combiner.kind
        if weights is None:
            return self.b(window.combiner.op.create([self.cast(image, 0), total], [total.type]))
        if window.is_depthwise:
            return self.channel_by_channel(image, weights, total)
        image, weights = self.cast(image, 0), self.cast(weights, 1)
        if window.layout == _PLAIN:
            return self.b(vector.OuterProduct(image, weights, total, total.type, kind))
        iterators = ["parallel", "parallel", "parallel", "reduction"]
        return self.b(vector.Contraction(image, weights, total, _PRODUCT_MAPS, iterators, total.type, kind))


def vectorize_window(b: Builder, window: Window, dims: Sequence[Dim], flatten: bool) -> Sequence[Value]:
    """With `flatten` a depthwise convolution works on rows that hold all the channels of several columns."""
    steps = _Steps(b, window, dims, flatten)
    numbers = (0, 2) if window.layout in _POOLINGS else (0, 1, 2)  # a pooling does not read its filter
    read = {number: steps.read(number) for number in numbers}
    vectors = {number: steps.ordered(read[number], steps.indices[number], _ORDERS[number]) for number in numbers}
    image, filter, whole = vectors[0], vectors.get(1), vectors[2]
    taps, starts = range(steps.taps), range(0, steps.width, steps.run)
    images = [[steps.columns(image, at * window.stride + tap * window.dilation) for at in starts] for tap in taps]
    weights = [b(vector.Extract.at(filter, tap)) if filter else None for tap in taps]
    totals = [steps.columns(whole, at) for at in starts]
    for tap in taps:
        totals = [steps.step(image, weights[tap], total) for image, total in zip(images[tap], totals, strict=True)]
    for at, total in zip(starts, totals, strict=True):
        whole = b(vector.InsertStridedSlice.at(total, whole, steps.offsets(at)))
    written = steps.indices[2]
    whole = steps.ordered(whole, "".join([letter for letter in _ORDERS[2] if letter in written]), written)
    return steps.transfer(write_op(whole, window.op.inits[0], [steps.origin] * len(written))).results
