"""The kernel for ops that read each element of two inputs many times: matrix products, and convolutions as such.

The loops fall into four groups, and each group is counted through as one loop. A result meets its terms in their order,
so the body may be any.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import arith
from gpuopt.interfaces.views import Index
from gpuopt.ir import Value, VectorType, element_of
from gpuopt.passes.linalg_to_gpu.kernels.code import Code
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest, Point

_SIDE = 16  # threads along each side of a block, and terms in a tile
_LEAST = 8  # rows, columns and terms, below which a tile is mostly empty


class Factor(NamedTuple):
    """An input, and the parallel loops that index it and not the other."""

    number: int
    loops: list[int]


class Contraction(NamedTuple):
    """The result's contiguous loop is among those of `columns`, if it can be."""

    nest: Nest
    rows: Factor
    columns: Factor
    batch: list[int]

    @staticmethod
    def of(nest: Nest) -> Contraction | None:
        op, ordered = nest.op, set(nest.ordered)
        inputs = [number for number in nest.read_inputs if nest.loops_of(number) & ordered]
        if len(inputs) != 2 or not nest.accumulates or op.index_ops():
            return None
        if any(isinstance(op.body.args[number].type, VectorType) for number in inputs):
            return None
        first, second = (
            Factor(number, [loop for loop in nest.parallel if loop in nest.loops_of(number) - nest.loops_of(other)])
            for number, other in (inputs, inputs[::-1])
        )
        batch = [loop for loop in nest.parallel if loop not in first.loops + second.loops]
        is_swapped = nest.parallel[-1:] == first.loops[-1:]
        return Contraction(nest, second, first, batch) if is_swapped else Contraction(nest, first, second, batch)

    @property
    def is_worth_tiles(self) -> bool:
        groups = self.rows.loops, self.columns.loops, self.nest.ordered
        return all(self.nest.has_at_least(loops, _LEAST) for loops in groups)


class Side:
    """The rows or the columns of the result, of which a block has `extent`."""

    def __init__(self, code: Code, nest: Nest, factor: Factor, extent: int) -> None:
        self.code, self.nest, self.factor, self.extent = code, nest, factor, extent
        self.size = nest.count(code, factor.loops)
        self.start: Index = 0  # of the block's part
        self.element = element_of(nest.op.operands[factor.number].type)
        # Whether its input is contiguous along the terms, rather than along this side.
        self.is_along_terms = nest.contiguous(factor.number).isdisjoint(factor.loops)

    def point(self, within: Index) -> Point:
        index = self.code.clamped(self.code.add(self.start, within), self.size, self.extent)
        return self.nest.point(self.code, self.factor.loops, index)

    def is_inside(self, within: Index) -> Value | None:
        return self.code.is_inside(self.code.add(self.start, within), self.size, self.extent)


class Tiles:
    """What a block of `threads` works on. Make it before the launch, and `enter` it within."""

    def __init__(self, code: Code, contraction: Contraction, extents: Sequence[int], depth: int, threads: int) -> None:
        self.code, self.nest, self.batch_loops = code, contraction.nest, contraction.batch
        self.depth, self.threads = depth, threads
        self.rows = Side(code, self.nest, contraction.rows, extents[0])
        self.columns = Side(code, self.nest, contraction.columns, extents[1])
        self.terms = self.nest.count(code, self.nest.ordered)
        self.grid = [self.nest.count(code, self.batch_loops)]
        self.grid += [code.tiles(side.size, side.extent) for side in (self.rows, self.columns)]
        self.blocks = code.product(self.grid)

    def enter(self, thread: Index) -> None:
        code, self.thread = self.code, thread
        batch, *numbers = code.digits(code.block_id, self.grid)
        self.batch = self.nest.point(code, self.batch_loops, batch)
        for side, number in zip((self.rows, self.columns), numbers, strict=True):
            side.start = code.multiply(number, side.extent)

    def shares(self, height: int, width: int) -> list[tuple[Index, Index]]:
        """A thread's places in a rectangle, along whose rows the threads lie."""
        line, place = self.code.divide(self.thread, width)
        return [(self.code.add(line, first), place) for first in range(0, height, self.threads // width)]

    def fetch(self, side: Side, first: Index, pads: bool) -> list[tuple[Value, Index, Index]]:
        """A thread's elements of the tile that starts at a term, each with its place along the side and its term.

        With `pads`, those past the last term are zero.
        """
        code, nest, found = self.code, self.nest, []
        if side.is_along_terms:
            places = self.shares(side.extent, self.depth)
        else:
            places = [(within, term) for term, within in self.shares(self.depth, side.extent)]
        for within, term in places:
            index = code.add(first, term)
            inner = nest.point(code, nest.ordered, code.clamped(index, self.terms, self.depth))
            element = nest.load(code, side.factor.number, {**self.batch, **side.point(within), **inner})
            if pads and (is_inside := code.is_inside(index, self.terms, self.depth)):
                element = code(arith.Select(is_inside, element, code(arith.constant(0, side.element))))
            found.append((element, within, term))
        return found


def _results_along(nest: Nest, loops: Sequence[int]) -> int:
    """For each thread. More spare it loads, but leave a small op few blocks."""
    count = nest.static_count(loops)
    if count is None or 64 <= count < 256:
        return 2
    return 4 if count >= 256 else 1


def emit_contraction(code: Code, contraction: Contraction) -> None:
    """A block makes a tile of results. It copies tiles of both inputs to shared memory, a few terms at a time."""
    nest, count = contraction.nest, len(contraction.nest.inits)
    extents = [_SIDE * _results_along(nest, factor.loops) for factor in (contraction.rows, contraction.columns)]
    tiles = Tiles(code, contraction, extents, _SIDE, _SIDE * _SIDE)
    sides = rows, columns = tiles.rows, tiles.columns

    def take_term(term: Index, totals: Sequence[Value]) -> Sequence[Value]:
        left, right = ([code.load(tile, term, at) for at in each] for tile, each in zip(shared, places, strict=True))
        following: list[Value] = []
        for point, (a, b) in zip(points, itertools.product(left, right), strict=True):
            given = dict(zip(nest.inits, totals[len(following) :], strict=False))
            following += nest.apply(code, point, {rows.factor.number: a, columns.factor.number: b, **given})
        return following

    def take_tile(first: Index, totals: Sequence[Value]) -> Sequence[Value]:
        for side, tile in zip(sides, shared, strict=True):
            for element, within, term in tiles.fetch(side, first, pads=False):
                code.store(element, tile, term, within)
        code.barrier()
        is_whole = isinstance(tiles.terms, int) and not tiles.terms % _SIDE
        length = _SIDE if is_whole else code.least(code.subtract(tiles.terms, first), _SIDE)
        totals = code.repeat((0, length, 1), totals, take_term)
        code.barrier()
        return totals

    with code.launch(tiles.blocks, _SIDE, _SIDE):
        # A warp that lies along the terms stores two columns. With two more in a row, those are in all banks.
        widths = [side.extent + 2 if side.is_along_terms else side.extent for side in sides]
        shared = [code.shared((_SIDE, width), side.element) for width, side in zip(widths, sides, strict=True)]
        tiles.enter(code.position(code.thread_y, _SIDE, code.thread_x))
        places = [
            [code.add(thread, first) for first in range(0, side.extent, _SIDE)]
            for side, thread in ((rows, code.thread_y), (columns, code.thread_x))
        ]
        pairs = list(itertools.product(*places))
        points = [{**tiles.batch, **rows.point(row), **columns.point(column)} for row, column in pairs]
        inits = [element for point in points for element in nest.load_inits(code, point)]
        if not isinstance(tiles.terms, int):  # with no terms, an element that was read for a clamped place would race
            code.barrier()
        totals = code.repeat((0, tiles.terms, _SIDE), inits, take_tile)
        for number, ((row, column), point) in enumerate(zip(pairs, points, strict=True)):
            with code.when(rows.is_inside(row), columns.is_inside(column)):
                nest.store(code, totals[number * count : (number + 1) * count], point)
