"""How `linalg.pack` and `linalg.unpack` are tiled. Their loops are the outer dimensions of their results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from gpuopt.dialects import arith, linalg, tensor
from gpuopt.dialects.affine.compose import apply, composed_apply
from gpuopt.dialects.affine.extremes import known_divisor, minimum, upper_bound
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import clone_onto, slice_of
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.tiling import Box, Tile, Tiling
from gpuopt.interfaces.views import Index, known, with_constants
from gpuopt.ir import AffineDim, AffineMap, AffineSymbol, Builder, Decline, Rewriter, Value, element_of

AnyRelayout = TypeVar("AnyRelayout", bound=linalg.Relayout)
_FIRST, _SECOND = AffineDim(0), AffineDim(1)


class _RelayoutTiling(Tiling[AnyRelayout]):
    @property
    def rank(self) -> int:
        return len(self.op.outer_order)

    def iterator_types(self) -> Sequence[str]:
        return ["parallel"] * self.rank

    def static_sizes(self) -> Sequence[int]:
        return operand_shape(self.op.dest.type)[: self.rank]

    def domain(self, b: Rewriter) -> Box:
        return Box.at_origin(sizes_of(b, self.op.dest)[: self.rank])


class PackTiling(_RelayoutTiling[linalg.Pack]):
    def allows_empty_tiles(self) -> bool:
        return self.op.padding_value is None

    def tile(self, rw: Rewriter, box: Box) -> Tile:
        op = self.op
        offsets, sizes = [permuted(each, inverse(op.outer_order)) for each in box]
        tiles = op.tile_of_dim
        for dim, limit in enumerate(sizes_of(rw, op.source)):
            if dim in tiles:
                offsets[dim] = apply(rw, _FIRST * AffineSymbol(0), [offsets[dim]], [tiles[dim]])
                sizes[dim] = apply(rw, _FIRST * AffineSymbol(0), [sizes[dim]], [tiles[dim]])
            if op.padding_value is not None:
                sizes[dim] = minimum(rw, sizes[dim], apply(rw, _FIRST - _SECOND, [limit, offsets[dim]]))
        source = slice_of(rw, op.source, Box(offsets, sizes))
        dest = slice_of(rw, op.dest, self.result_position(rw, 0, box))
        new = clone_onto(rw, op, [source.result, dest.result, *op.operands[2:]])
        return Tile(new, new.results, [source, dest])

    def result_position(self, b: Builder, result: int, box: Box) -> Box:
        inner = sizes_of(b, self.op.dest)[self.rank :]
        return Box([*box.offsets, *[0] * len(inner)], [*box.sizes, *inner])

    def result_tile(self, rw: Rewriter, result: int, part: Box) -> Tile:
        offsets = with_constants(part.offsets[self.rank :])
        sizes = with_constants(part.sizes[self.rank :])
        if set(offsets) - {0} or sizes != with_constants(self.op.tiles):
            raise Decline("it can only compute whole tiles")
        return self.tile(rw, Box(part.offsets[: self.rank], part.sizes[: self.rank]))


class _Span(NamedTuple):
    """The packed tiles that hold a range of one unpacked dimension."""

    first: Index
    tiles: Index
    skipped: Index  # the elements in them before the range
    length: Index  # all the elements in them
    is_exact: bool = True


def _divided(b: Builder, index: Index, tile: Index) -> list[Value]:
    """The quotient and the remainder."""
    operands = [as_value(b, index), as_value(b, tile)]
    return [b(composed_apply(AffineMap(2, 0, (expr,)), operands)) for expr in (_FIRST // _SECOND, _FIRST % _SECOND)]


def _span(b: Builder, offset: Index, size: Index, tile: Index) -> _Span:
    number, largest = known(tile), upper_bound(size)
    if number and largest is not None and largest % number == 0 and known_divisor(offset) % number == 0:
        first = apply(b, _FIRST // _SECOND, [offset, tile])
        return _Span(first, 1 if largest == number else apply(b, _FIRST.ceildiv(_SECOND), [size, tile]), 0, size)
    first, skipped = _divided(b, offset, tile)
    last, _ = _divided(b, apply(b, _FIRST - 1, [apply(b, _FIRST + _SECOND, [offset, size])]), tile)
    count = apply(b, _FIRST + 1, [apply(b, _FIRST - _SECOND, [last, first])])
    return _Span(first, count, skipped, b.fold(arith.MulI(as_value(b, count), as_value(b, tile))), is_exact=False)


class UnPackTiling(_RelayoutTiling[linalg.UnPack]):
    def tile(self, rw: Rewriter, box: Box) -> Tile:
        """If the box cuts through packed tiles, those are unpacked whole, and the box is taken from them."""
        op, tiles = self.op, self.op.tile_of_dim
        spans = [
            _span(rw, offset, size, tiles[dim]) if dim in tiles else _Span(offset, size, 0, size)
            for dim, (offset, size) in enumerate(zip(*box, strict=True))
        ]
        outer = permuted(spans, op.outer_order)
        packed = Box([*[span.first for span in outer], *[0] * len(tiles)], [*[span.tiles for span in outer], *op.tiles])
        slices = [slice_of(rw, op.source, packed)]
        is_exact = all([span.is_exact for span in spans])
        if is_exact:
            slices.append(slice_of(rw, op.dest, box))
            dest = slices[1].result
        else:
            dest = rw(tensor.Empty.of([span.length for span in spans], element_of(op.dest.type)))
        new = clone_onto(rw, op, [slices[0].result, dest, *op.operands[2:]])
        value = new if is_exact else slice_of(rw, new.result, Box([span.skipped for span in spans], box.sizes))
        return Tile(new, value.results, slices)

    def result_tile(self, rw: Rewriter, result: int, part: Box) -> Tile:
        return self.tile(rw, part)
