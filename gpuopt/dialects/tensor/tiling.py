"""How `tensor.pad` is tiled: a tile is a slice of the source, with what is left of the padding."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, scf, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.extremes import maximum, minimum
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.ops.generators import yielding
from gpuopt.dialects.tensor.sizes import size_of
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.tiling import TILING, Box, Tile, Tiling
from gpuopt.interfaces.views import Index, known, split
from gpuopt.ir import AffineDim, Builder, Decline, Rewriter, TensorType, Value


def _minus(b: Builder, lhs: Index, rhs: Index) -> Index:
    return apply(b, AffineDim(0) - AffineDim(1), [lhs, rhs])


class _PaddedSlice:
    """A part of a pad's result, as a box of its source and new amounts of padding."""

    def __init__(self, b: Builder, op: tensor.Pad, part: Box) -> None:
        self.op = op
        self.offsets, self.sizes = list(part.offsets), list(part.sizes)
        self.low, self.high = op.mixed_low, op.mixed_high
        self.is_empty: bool | Value = False  # whether the box is: it may then lie outside the source
        for dim in sorted(op.padded_dims):
            self._narrow(b, dim)
        self.dynamic_sizes, shape = split(part.sizes)
        self.type = TensorType(shape, ranked(op.out).element)

    def _narrow(self, b: Builder, dim: int) -> None:
        offset, length, low = self.offsets[dim], self.sizes[dim], self.low[dim]
        limit, has_low = size_of(b, self.op.source, dim), known(low) != 0
        new_low = maximum(b, 0, _minus(b, low, offset)) if has_low else 0
        start = minimum(b, maximum(b, _minus(b, offset, low), 0) if has_low else offset, limit)
        size = minimum(b, _minus(b, limit, start), _minus(b, length, new_low))
        size = maximum(b, size, 0) if has_low else size
        if known(size) == 0:
            self.is_empty = True
        elif self.is_empty is not True:
            check = b(arith.CmpI("eq", as_value(b, size), as_value(b, 0)))
            self.is_empty = b(arith.OrI(check, self.is_empty)) if self.is_empty else check
        self.offsets[dim], self.sizes[dim], self.low[dim] = start, size, new_low
        self.high[dim] = _minus(b, _minus(b, length, size), new_low) if known(self.high[dim]) != 0 else 0

    def only_padding(self, b: Builder) -> Tile:
        padding = self.op.constant_padding
        assert padding is not None
        is_inside = padding.block is self.op.region.entry
        body = self.op.region.clone() if is_inside else yielding(padding, self.type.rank)
        new = b.insert(tensor.Generate(self.dynamic_sizes, self.type, body))
        return Tile(new, new.results, ())

    def padded(self, b: Builder) -> Tile:
        op = self.op
        slice = b.insert(tensor.ExtractSlice.of(op.source, *Box(self.offsets, self.sizes).lists))
        new = tensor.Pad.of(slice.out, self.low, self.high, op.region.clone(), nofold=op.nofold)
        return Tile(new, [cast_to(b, b(new.set_attrs(op.discardable_attrs)), self.type)], [slice])


def _padded_slice(b: Builder, op: tensor.Pad, part: Box) -> Tile:
    """A part of the result of a pad by one value. It takes no slice that is empty."""
    tile = _PaddedSlice(b, op, part)
    if tile.is_empty is True:
        return tile.only_padding(b)
    if not isinstance(tile.is_empty, Value):
        return tile.padded(b)
    branch = b.insert(scf.If.build(tile.is_empty, [tile.type]))
    with b.excursion():
        b.move_to_end(branch.then_region.entry).insert(scf.Yield(tile.only_padding(b).values))
        inner = tile.padded(b.move_to_end(branch.else_region.entry))
        b.insert(scf.Yield(inner.values))
    return inner._replace(values=branch.results)


@TILING.on(tensor.Pad)
class PadTiling(Tiling[tensor.Pad]):
    def iterator_types(self) -> Sequence[str]:
        return ["parallel"] * ranked(self.op.out).rank

    def static_sizes(self) -> Sequence[int]:
        return ranked(self.op.out).shape

    def domain(self, b: Rewriter) -> Box:
        sizes = result_sizes(b, self.op.out) or []
        return Box.at_origin(sizes)

    def check(self, multiples: Sequence[int]) -> None:
        if self.op.constant_padding is None:
            raise Decline("its padding depends on the position")

    def allows_empty_tiles(self) -> bool:
        return True

    def tile(self, rw: Rewriter, box: Box) -> Tile:
        return _padded_slice(rw, self.op, box)

    def result_tile(self, rw: Rewriter, result: int, part: Box) -> Tile:
        self.check(())
        return self.tile(rw, part)
