"""How the steps of a Winograd convolution are tiled. A loop is a dimension of one operand; a window stays whole."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects import linalg
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.dialects.linalg.building import clone_onto, slice_of
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.linalg.winograd import transformed_sides
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.tiling import Box, Tile, Tiling
from gpuopt.interfaces.views import Index
from gpuopt.ir import AffineDim, AffineExpr, AffineMap, Builder, Decline, Rewriter

_D0 = AffineDim(0)


class _WinogradTiling(Tiling[linalg.Winograd]):
    counted: ClassVar[int]  # the number of the operand whose dimensions are the loops
    window: ClassVar[tuple[int, int]] = 0, 1

    def iterator_types(self) -> Sequence[str]:
        return ["reduction" if loop in self.window else "parallel" for loop in range(len(self.static_sizes()))]

    def static_sizes(self) -> Sequence[int]:
        return operand_shape(self.op.operands[self.counted].type)

    def domain(self, b: Rewriter) -> Box:
        with b.excursion():
            sizes = sizes_of(b.move_before(self.op), self.op.operands[self.counted])
        return Box.at_origin(sizes)

    def check(self, multiples: Sequence[int]) -> None:
        if any([multiples[loop] for loop in self.window]):
            raise Decline(f"each of its results needs all of dimensions {self.window[0]} and {self.window[1]}")

    def source_position(self, b: Builder, box: Box) -> Box:
        return box

    def tile(self, rw: Rewriter, box: Box) -> Tile:
        source = slice_of(rw, self.op.input, self.source_position(rw, box))
        target = slice_of(rw, self.op.output, self.result_position(rw, 0, box))
        new = clone_onto(rw, self.op, [source.result, target.result])
        return Tile(new, new.results, [source, target])

    def _in_image(self, b: Builder, box: Box, overlap: int) -> Box:
        """The part of an image N x H x W x C that the tiles in `box` stand for."""

        def computed(expr: AffineExpr, operand: Index) -> Index:
            return b(composed_apply(AffineMap(1, 0, (expr,)), [operand]))

        step, are_tiled = self.op.sizes[0], transformed_sides(self.op)
        offsets = [computed(_D0 * (step if are_tiled[n] else 1), box.offsets[2 + n]) for n in (0, 1)]
        sizes = [computed(_D0 * step + overlap, size) for size in box.sizes[2:4]]
        sizes = [sizes[n] if are_tiled[n] else box.sizes[2 + n] for n in (0, 1)]
        return Box([box.offsets[4], *offsets, box.offsets[5]], [box.sizes[4], *sizes, box.sizes[5]])


class FilterTiling(_WinogradTiling):
    counted, window = 0, (1, 2)

    def result_position(self, b: Builder, result: int, box: Box) -> Box:
        alphas = operand_shape(self.op.output.type)[:2]
        return Box([0, 0, box.offsets[3], box.offsets[0]], [*alphas, box.sizes[3], box.sizes[0]])


class InputTiling(_WinogradTiling):
    counted = 1

    def source_position(self, b: Builder, box: Box) -> Box:
        return self._in_image(b, box, self.op.sizes[1] - 1)


class OutputTiling(_WinogradTiling):
    counted = 0

    def result_position(self, b: Builder, result: int, box: Box) -> Box:
        return self._in_image(b, box, 0)
