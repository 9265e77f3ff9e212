"""Winograd's minimal filtering: a convolution as `A' ((G f G') * (B' d B)) A`, tile by tile, with fewer products."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import affine, arith, linalg, scf, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.attributes import winograd_sizes
from gpuopt.dialects.linalg.building import filled, generic_of, insert_whole
from gpuopt.dialects.linalg.indexing import identity, operand_shape, payload_type
from gpuopt.dialects.linalg.winograd import matrix_of, scale_of, transformed_sides
from gpuopt.dialects.tensor.sizes import size_of
from gpuopt.dialects.vector.maps import picking
from gpuopt.interfaces.reshapes import groups_of
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    AffineMap,
    Builder,
    Decline,
    DenseAttr,
    FloatType,
    Op,
    Rewriter,
    TensorType,
    Type,
    Value,
)
from gpuopt.passes.linalg.convolutions import check_static
from gpuopt.semantics.integers import ceiling_quotient


def _zeros(b: Builder, shape: Sequence[int], element: Type, zero: Value | None = None) -> Value:
    room = b(tensor.Empty.of(shape, element))
    return filled(b, zero or b(arith.constant(0, element)), room)


def _padded(b: Builder, value: Value, height: int, width: int) -> Value:
    """At least so large."""
    shape = operand_shape(value.type)
    high = [0, max(height - shape[1], 0), max(width - shape[2], 0), 0]
    if not any(high):
        return value
    return insert_whole(b, tensor.Pad.of(value, [0] * 4, high, b(arith.constant(0, payload_type(value.type))))).out


def _top_left(b: Builder, value: Value, shape: Sequence[int]) -> Value:
    is_all = operand_shape(value.type) == tuple(shape)
    return value if is_all else b(tensor.ExtractSlice.of(value, *Box.at_origin(shape).lists))


def winograd_convolution(rw: Rewriter, op: linalg.Convolution, fmr: str) -> Op:
    """Replace a `conv_2d_nhwc_fhwc` by the three transforms and a batch of matmuls. Gives the last op."""
    check_static(op)
    image, filter, init = op.operands
    m, r = winograd_sizes(fmr)
    filters, *window, channels = operand_shape(filter.type)
    batch, *out, _ = operand_shape(init.type)
    if {*op.strides, *op.dilations} != {1} or window not in ([r, r], [r, 1], [1, r]):
        raise Decline(f"it needs strides and dilations of 1, and a filter of {r}x{r}, {r}x1 or 1x{r}")
    if not all([isinstance(payload_type(value.type), FloatType) for value in op.operands]):
        raise Decline("the transforms have fractions, and so need floats")
    steps = [m if size > 1 else 1 for size in window]
    alpha = [step + size - 1 for step, size in zip(steps, window, strict=True)]
    tiles = [ceiling_quotient(size, step) for size, step in zip(out, steps, strict=True)]
    height, width = tiles[0] * steps[0], tiles[1] * steps[1]
    rw.build_at(op)

    def step(kind: type[linalg.Winograd], source: Value, shape: Sequence[int]) -> Value:
        room = rw(tensor.Empty.of(shape, payload_type(source.type)))
        return rw(kind(source, room, fmr, room.type))

    weights = step(linalg.WinogradFilterTransform, filter, [*alpha, channels, filters])
    needed = batch, height + window[0] - 1, width + window[1] - 1, channels
    image = _top_left(rw, _padded(rw, image, *needed[1:3]), needed)
    patches = step(linalg.WinogradInputTransform, image, [*alpha, *tiles, batch, channels])
    weights = rw(tensor.CollapseShape.of(weights, groups_of([2, 1, 1])))
    patches = rw(tensor.CollapseShape.of(patches, groups_of([2, 3, 1])))
    start = _zeros(rw, [*operand_shape(patches.type)[:2], filters], payload_type(init.type))
    products = insert_whole(rw, linalg.BatchMatmul.build([patches, weights], [start])).result
    products = rw(tensor.ExpandShape.of(products, groups_of([2, 3, 1]), [*alpha, *tiles, batch, filters]))
    room = _padded(rw, init, height, width)
    result = _top_left(rw, rw(linalg.WinogradOutputTransform(products, room, fmr, room.type)), operand_shape(init.type))
    rw.replace(op, result)
    assert result.op is not None
    return result.op


def _nest(b: Builder, sizes: Sequence[Index], init: Value, body: Callable[..., Value]) -> Op:
    """`body` gets the tensor so far and the counters."""
    zero, bounds, one = as_value(b, 0), [as_value(b, size) for size in sizes], as_value(b, 1)
    loops: list[scf.For] = []
    with b.excursion():
        for bound in bounds:
            loops.append(b.insert(scf.For.build(zero, bound, one, [loops[-1].iter_args[0] if loops else init], b.loc)))
            b.move_to_end(loops[-1].body)
        value = body(loops[-1].iter_args[0], *[loop.induction_var for loop in loops])
        for loop in reversed(loops):
            b.move_to_end(loop.body).insert(scf.Yield([value]))
            value = loop.result
    return loops[0]


class _Transform:
    """Multiplies each tile by a matrix from the left and by its transpose from the right, but for a side of size 1."""

    def __init__(self, b: Builder, op: linalg.Winograd) -> None:
        self.b, self.op, self.element = b, op, payload_type(op.output.type)
        self.rows = matrix_of(op)
        self.left, self.right = transformed_sides(op)

    def sides(self, size: int) -> list[int]:
        return [size if self.left else 1, size if self.right else 1]

    def origin(self, *tile: Value) -> list[Value]:
        """Of a tile in the image."""
        steps = zip(tile, self.sides(self.op.sizes[0]), strict=True)
        return [self.b(affine.Apply(AffineMap(1, 0, (AffineDim(0) * step,)), [number])) for number, step in steps]

    def take(self, whole: Value, offsets: Sequence[Index], first: int, size: int) -> Value:
        """The tile runs along the dimension `first` and the next."""
        type = TensorType(tuple(self.sides(size)), self.element)
        return self.b(tensor.ExtractSlice.of(whole, *self._box(offsets, first, type.shape).lists, type))

    def put(self, tile: Value, whole: Value, offsets: Sequence[Index], first: int) -> Value:
        return self.b(tensor.InsertSlice.of(tile, whole, *self._box(offsets, first, operand_shape(tile.type)).lists))

    @staticmethod
    def _box(offsets: Sequence[Index], first: int, shape: Sequence[int]) -> Box:
        return Box(offsets, [*[1] * first, *shape, *[1] * (len(offsets) - first - 2)])

    def zero(self) -> Value:
        return self.b(arith.constant(0, self.element))

    def _matrix(self, rows: Sequence[Sequence[float]]) -> Value:
        type = TensorType((len(rows), len(rows[0])), self.element)
        return self.b(arith.Constant(DenseAttr.of(type, [each for row in rows for each in row])))

    def multiply(self, tile: Value, zero: Value, onto: Value | None = None) -> Value:
        """The last product is added `onto` that, if it is given."""
        b, size = self.b, len(self.rows)
        if self.left:
            shape = size, operand_shape(tile.type)[1]
            start = onto if onto and not self.right else _zeros(b, shape, self.element, zero)
            tile = insert_whole(b, linalg.Matmul.build([self._matrix(self.rows), tile], [start])).result
        if self.right:
            start = onto or _zeros(b, (operand_shape(tile.type)[0], size), self.element, zero)
            transpose = self._matrix(list(zip(*self.rows, strict=True)))
            tile = insert_whole(b, linalg.Matmul.build([tile, transpose], [start])).result
        return tile


def _filter_loops(b: Builder, op: linalg.Winograd) -> Op:
    how = _Transform(b, op)

    def body(whole: Value, filter: Value, channel: Value) -> Value:
        loop = filter.block and filter.block.parent_op
        assert isinstance(loop, scf.For)
        zero = loop.lower_bound
        tile = how.take(op.input, [filter, zero, zero, channel], 1, op.sizes[1])
        return how.put(how.multiply(tile, how.zero()), whole, [zero, zero, channel, filter], 0)

    return _nest(b, [size_of(b, op.input, 0), size_of(b, op.input, 3)], op.output, body)


def _input_loops(b: Builder, op: linalg.Winograd) -> Op:
    how = _Transform(b, op)

    def body(whole: Value, row: Value, column: Value, image: Value, channel: Value) -> Value:
        tile = how.take(op.input, [image, *how.origin(row, column), channel], 1, sum(op.sizes) - 1)
        return how.put(how.multiply(tile, how.zero()), whole, [0, 0, row, column, image, channel], 0)

    return _nest(b, [size_of(b, op.output, dim) for dim in range(2, 6)], op.output, body)


def _output_loops(b: Builder, op: linalg.Winograd) -> Op:
    how = _Transform(b, op)
    scale = scale_of(op)

    def add_scaled(inner: Builder, factor: Value, each: Value, old: Value) -> Value:
        return inner(arith.AddF(inner(arith.MulF(factor, each)), old))

    def body(whole: Value, row: Value, column: Value, image: Value, filter: Value) -> Value:
        tile, zero = how.take(op.input, [0, 0, row, column, image, filter], 0, sum(op.sizes) - 1), how.zero()
        place = [image, *how.origin(row, column), filter]
        old = how.take(whole, place, 1, op.sizes[0])
        tile = how.multiply(tile, zero, old if scale == 1 else None)
        if scale != 1:
            operands = [b(arith.constant(scale, how.element)), tile, old]
            tile = generic_of(b, operands, [picking(2, []), identity(2), identity(2)], add_scaled).result
        return how.put(tile, whole, place, 1)

    return _nest(b, [size_of(b, op.input, dim) for dim in range(2, 6)], op.output, body)


_LOOPS = {
    linalg.WinogradFilterTransform: _filter_loops,
    linalg.WinogradInputTransform: _input_loops,
    linalg.WinogradOutputTransform: _output_loops,
}


def decompose_winograd(rw: Rewriter, op: linalg.Winograd) -> Op:
    """Replace one of the transforms by loops of matmuls, and give the outermost."""
    alpha = operand_shape((op.input if isinstance(op, linalg.WinogradOutputTransform) else op.output).type)[:2]
    if not isinstance(payload_type(op.output.type), FloatType) or DYNAMIC in alpha or alpha == (1, 1):
        raise Decline("it needs floats, and tiles of a static size that is not 1x1")
    rw.build_at(op)
    loop = _LOOPS[type(op)](rw, op)
    rw.replace(op, loop)
    return loop
