"""The kernels in which a thread makes a result by itself."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.views import Index
from gpuopt.ir import Value, element_of
from gpuopt.passes.linalg_to_gpu.kernels.code import BLOCK, WARP, Code, at_least, power_of_two_for
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest, Point

_MOST_TILES = 4  # of 8-byte elements, which then fit any GPU's shared memory


def _run_ordered(
    code: Code, nest: Nest, point: Point, loops: Sequence[int], totals: Sequence[Value]
) -> Sequence[Value]:
    """Without `totals`, each iteration loads and stores the inits' elements."""

    def lap(index: Index, carried: Sequence[Value]) -> Sequence[Value]:
        return _run_ordered(code, nest, {**point, loops[0]: index}, loops[1:], carried)

    if loops:
        return code.repeat((0, nest.sizes[loops[0]], 1), totals, lap)
    if totals:
        return nest.accumulate(code, point, totals)
    nest.store(code, nest.apply(code, point, {}), point)
    return ()


def emit_pointwise(code: Code, nest: Nest) -> None:
    """Neighbouring threads have neighbouring results, and each runs the ordered loops."""
    count = nest.count(code, nest.parallel)
    threads = power_of_two_for(count, BLOCK)
    with code.launch(code.tiles(count, threads), threads):
        number = code.position(code.block_id, threads, code.thread_x)
        with code.when(code.is_inside(number, count, threads)):
            point = nest.point(code, nest.parallel, number)
            inits = nest.load_inits(code, point) if nest.ordered and nest.accumulates else []
            if totals := _run_ordered(code, nest, point, nest.ordered, inits):
                nest.store(code, totals, point)


def transposed_inputs(nest: Nest) -> list[int]:
    """Of an elementwise op, inputs that are contiguous along one loop, and not the one along which its result is."""
    if nest.ordered or not nest.parallel:
        return []
    column = nest.parallel[-1]
    if not at_least(nest.sizes[column], WARP // 2):
        return []
    found = [
        number
        for number in nest.read_inputs
        if column in nest.loops_of(number) - nest.contiguous(number)
        and getattr(element_of(nest.op.operands[number].type), "width", 128) <= 64
        and at_least(nest.sizes[min(nest.contiguous(number))], WARP // 2)
    ]
    return [number for number in found if nest.contiguous(number) == nest.contiguous(found[0])][:_MOST_TILES]


def emit_transposing(code: Code, nest: Nest, inputs: Sequence[int]) -> None:
    """A block reads a square of these inputs along their contiguous loop, and writes it along the result's."""
    row = min(nest.contiguous(inputs[0]))
    column = nest.parallel[-1]
    rows_at_once = BLOCK // WARP
    others = [loop for loop in nest.parallel if loop not in (row, column)]
    height, width = nest.sizes[row], nest.sizes[column]
    grid = [nest.count(code, others), code.tiles(height, WARP), code.tiles(width, WARP)]

    def read(line: Index, nothing: Sequence[Value]) -> Sequence[Value]:
        point[row] = code.clamped(code.position(block_row, WARP, code.thread_x), height, WARP)
        point[column] = code.clamped(code.position(block_column, WARP, line), width, WARP)
        for number, tile in tiles.items():
            code.store(nest.load(code, number, point), tile, line, code.thread_x)
        return nothing

    def write(line: Index, nothing: Sequence[Value]) -> Sequence[Value]:
        point[row] = code.position(block_row, WARP, line)
        point[column] = code.position(block_column, WARP, code.thread_x)
        with code.when(code.is_inside(point[row], height, WARP), code.is_inside(point[column], width, WARP)):
            given = {number: code.load(tile, code.thread_x, line) for number, tile in tiles.items()}
            nest.store(code, nest.apply(code, point, given), point)
        return nothing

    with code.launch(code.product(grid), WARP, rows_at_once):
        # One more in a row, so that a column lies in all banks.
        tiles = {number: code.shared((WARP, WARP + 1), element_of(nest.op.operands[number].type)) for number in inputs}
        other, block_row, block_column = code.digits(code.block_id, grid)
        point = nest.point(code, others, other)
        code.repeat((code.thread_y, WARP, rows_at_once), (), read)
        code.barrier()
        code.repeat((code.thread_y, WARP, rows_at_once), (), write)
