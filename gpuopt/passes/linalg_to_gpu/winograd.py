"""Writes each Winograd op as one contraction with a constant, so that it becomes one kernel, and not a loop of them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, linalg, tensor
from gpuopt.dialects.linalg.building import filled, generic_of
from gpuopt.dialects.linalg.winograd import scale_of, side_matrices
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.ops.reshapes import regrouped_shape
from gpuopt.dialects.tensor.sizes import empty_like, sizes_of
from gpuopt.ir import (
    AffineDim,
    AffineExpr,
    AffineMap,
    Builder,
    DenseAttr,
    FloatType,
    Rewriter,
    Rules,
    TensorType,
    Value,
)

rules = Rules()
_LOOPS = 8
# A place in the new tile and in the old one; the number of the tile; and the two dimensions that are left alone.
_NEW_Y, _NEW_X, _TILE_Y, _TILE_X, _FIRST, _SECOND, _OLD_Y, _OLD_X = map(AffineDim, range(_LOOPS))


def _add_weighted(b: Builder, weight: Value, old: Value, total: Value) -> Value:
    return b(arith.AddF(total, b(arith.MulF(weight, old))))


def _contract(
    b: Builder,
    op: linalg.Winograd,
    source: Value,
    read: Sequence[AffineExpr],
    init: Value,
    written: Sequence[AffineExpr],
) -> Value:
    """Add to each new element the old ones of its tile, each times its weight."""
    left, right = side_matrices(op)
    scale = scale_of(op)
    weights = [scale * x * y for of_left in left for of_right in right for x in of_left for y in of_right]
    type = TensorType((len(left), len(right), len(left[0]), len(right[0])), ranked(init).element)
    maps = [AffineMap(_LOOPS, 0, tuple(each)) for each in ((_NEW_Y, _NEW_X, _OLD_Y, _OLD_X), read, written)]
    return generic_of(b, [b(arith.Constant(DenseAttr.of(type, weights))), source, init], maps, _add_weighted).result


def _zeros_like(b: Builder, value: Value) -> Value:
    zero = b(arith.constant(0, ranked(value).element))
    return filled(b, zero, empty_like(b, value))


def _steps(op: linalg.Winograd) -> list[int]:
    """From one tile of the image to the next."""
    return [1 if len(matrix) == 1 else op.sizes[0] for matrix in side_matrices(op)]


def _filter(rw: Rewriter, op: linalg.Winograd) -> Value:
    """The filter is one tile."""
    height, width, channels, filters = sizes_of(rw, op.output)
    groups = [[0], [1, 2, 3], [4], [5]]
    room = rw(tensor.Empty.of([height, width, 1, 1, channels, filters], ranked(op.output).element))
    read, written = (_SECOND, _OLD_Y, _OLD_X, _FIRST), (_NEW_Y, _NEW_X, _TILE_Y, _TILE_X, _FIRST, _SECOND)
    return rw(tensor.CollapseShape.of(_contract(rw, op, op.input, read, _zeros_like(rw, room), written), groups))


def _input(rw: Rewriter, op: linalg.Winograd) -> Value:
    down, across = _steps(op)
    read = _FIRST, _TILE_Y * down + _OLD_Y, _TILE_X * across + _OLD_X, _SECOND
    written = _NEW_Y, _NEW_X, _TILE_Y, _TILE_X, _FIRST, _SECOND
    return _contract(rw, op, op.input, read, _zeros_like(rw, op.output), written)


def _output(rw: Rewriter, op: linalg.Winograd) -> Value:
    down, across = _steps(op)
    groups = [[0], [1, 2], [3, 4], [5]]
    _, _, rows, columns, images, filters = sizes_of(rw, op.input)
    sizes = [images, rows, down, columns, across, filters]
    tiled = ranked(rw(tensor.Empty.of(sizes, ranked(op.output).element)))
    flat = tiled.replace(shape=regrouped_shape(tiled.shape, groups))
    init = rw(tensor.ExpandShape.of(cast_to(rw, op.output, flat), groups, sizes, tiled))
    read = _OLD_Y, _OLD_X, _TILE_Y, _TILE_X, _FIRST, _SECOND
    written = _FIRST, _TILE_Y, _NEW_Y, _TILE_X, _NEW_X, _SECOND
    return rw(tensor.CollapseShape.of(_contract(rw, op, op.input, read, init, written), groups))


_STEPS = {
    linalg.WinogradFilterTransform: _filter,
    linalg.WinogradInputTransform: _input,
    linalg.WinogradOutputTransform: _output,
}


@rules.on(linalg.Winograd)
def winograd_by_contraction(op: linalg.Winograd, rw: Rewriter) -> Value:
    if not isinstance(ranked(op.output).element, FloatType):
        raise op.error("cannot be lowered: its matrices hold fractions, so it needs floats")
    return cast_to(rw, _STEPS[type(op)](rw, op), op.out.type)
