"""A transform op: `gpuopt --load-plugin tile_evenly.py -transform-interpreter`."""

from gpuopt.dialects import linalg
from gpuopt.dialects.transform.interfaces import Replacing
from gpuopt.ir import DYNAMIC, prop
from gpuopt.ir.properties import I64
from gpuopt.passes.linalg.tiling import tile_with_for
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each


class TileEvenly(Replacing, name="transform.tile_evenly"):
    """Tiles each loop by its greatest divisor up to a limit, so that no tile is partial."""

    at_most: int = prop(I64.where("that is positive", lambda number: number > 0))


@meaning_for_each(TileEvenly, linalg.Structured)
def tile_evenly(op: TileEvenly, target: linalg.Structured, state: State) -> Outcome:
    if DYNAMIC in target.static_loop_ranges:
        raise failure(op, "the sizes must be known", target)
    candidates = range(op.at_most, 0, -1)
    sizes = [next(size for size in candidates if extent % size == 0) for extent in target.static_loop_ranges]
    return tile_with_for(state.rw, target, sizes).tile.op
