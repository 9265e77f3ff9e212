"""The kernel that multiplies matrices of `f16` on tensor cores."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from gpuopt.dialects import gpu
from gpuopt.dialects.linalg.reductions import float_factors
from gpuopt.dialects.memref import ranked
from gpuopt.interfaces.views import Index
from gpuopt.ir import Type, Value, f16, f32
from gpuopt.passes.linalg_to_gpu.kernels.code import WARP, Code
from gpuopt.passes.linalg_to_gpu.kernels.contractions import Contraction, Tiles

_FRAGMENT = 16  # the side of the matrices that a warp multiplies
_WARPS = 2  # along each side of a block's tile
_DEPTH = 2 * _FRAGMENT
_PADDING = 8  # of a row in shared memory, whose length must stay a multiple of 16 bytes


def suits_tensor_cores(contraction: Contraction) -> bool:
    """Whether it multiplies matrices of `f16`, and adds the products to an `f16` or an `f32`."""
    nest = contraction.nest
    if [factor.type for factor in float_factors(nest.op)] != [f16, f16] or len(nest.read_inputs) != 2:
        return False
    return bool(contraction.rows.loops and contraction.columns.loops) and nest.folds[0].term.type in (f16, f32)


def _length_of_row(tile: Value) -> int:
    return ranked(tile).shape[-1]


def _load(
    code: Code, tile: Value, place: Sequence[Index], element: Type, operand: str, transpose: bool = False
) -> Value:
    type = gpu.MMAMatrixType((_FRAGMENT, _FRAGMENT), element, operand)
    return code(gpu.SubgroupMmaLoadMatrix(tile, list(map(code.value, place)), _length_of_row(tile), type, transpose))


def emit_on_tensor_cores(code: Code, contraction: Contraction) -> None:
    """All three matrices go through shared memory, where ragged edges are filled up to whole fragments."""
    nest = contraction.nest
    factors = (contraction.rows, contraction.columns)
    threads = _WARPS * _WARPS * WARP
    spans = [2 * _FRAGMENT if nest.has_at_least(factor.loops, 256) else _FRAGMENT for factor in factors]  # of a warp
    tiles = Tiles(code, contraction, [_WARPS * span for span in spans], _DEPTH, threads)
    sides = rows, columns = tiles.rows, tiles.columns
    element = nest.folds[0].term.type

    def fragments(number: int, term: int) -> list[Value]:
        """A tile has the layout of its input. Without `transpose`, A is along the terms and B is not."""
        is_along_terms, operand = sides[number].is_along_terms, ("AOp", "BOp")[number]
        transpose = is_along_terms != (operand == "AOp")
        starts = [(start, term) if is_along_terms else (term, start) for start in places[number]]
        return [_load(code, shared[number], start, f16, operand, transpose) for start in starts]

    def take_tile(first: Index, totals: Sequence[Value]) -> Sequence[Value]:
        for side, tile in zip(sides, shared, strict=True):
            for value, within, term in tiles.fetch(side, first, pads=True):
                code.store(value, tile, *((within, term) if side.is_along_terms else (term, within)))
        code.barrier()
        for term in range(0, _DEPTH, _FRAGMENT):
            pairs = itertools.product(fragments(0, term), fragments(1, term))
            totals = [code(gpu.SubgroupMmaCompute(a, b, c)) for (a, b), c in zip(pairs, totals, strict=True)]
        code.barrier()
        return totals

    def read_results(row: Index, nothing: Sequence[Value]) -> Sequence[Value]:
        (old,) = nest.load_inits(code, {**tiles.batch, **rows.point(row), **columns.point(column)})
        code.store(old, results, row, column)
        return nothing

    def write_results(row: Index, nothing: Sequence[Value]) -> Sequence[Value]:
        with code.when(rows.is_inside(row), columns.is_inside(column)):
            point = {**tiles.batch, **rows.point(row), **columns.point(column)}
            nest.store(code, [code.load(results, row, column)], point)
        return nothing

    with code.launch(tiles.blocks, threads):
        shapes = [(side.extent, _DEPTH) if side.is_along_terms else (_DEPTH, side.extent) for side in sides]
        shared = [code.shared((height, width + _PADDING), f16) for height, width in shapes]
        results = code.shared((rows.extent, columns.extent + _PADDING), element)
        tiles.enter(code.thread_x)
        warp = code.divide(code.divide(code.thread_x, WARP)[0], _WARPS)
        places = [
            [code.position(number, span, start) for start in range(0, span, _FRAGMENT)]
            for number, span in zip(warp, spans, strict=True)
        ]
        corners = list(itertools.product(*places))
        first_row, column = code.divide(code.thread_x, columns.extent)
        own_rows = first_row, rows.extent, threads // columns.extent
        code.repeat(own_rows, (), read_results)
        code.barrier()
        inits = [_load(code, results, corner, element, "COp") for corner in corners]
        for total, corner in zip(code.repeat((0, tiles.terms, _DEPTH), inits, take_tile), corners, strict=True):
            indices = list(map(code.value, corner))
            code.insert(gpu.SubgroupMmaStoreMatrix(total, results, indices, _length_of_row(results)))
        code.barrier()
        code.repeat(own_rows, (), write_results)
