"""Chooses the processor that runs each dimension of a nest of parallel loops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from gpuopt.dialects import scf
from gpuopt.dialects.gpu.attributes.mappings import ParallelLoopDimMapping
from gpuopt.ir import AffineMap, ArrayAttr, Op

MAPPING = "mapping"
_LEVELS = "block", "thread"


def gpu_map_parallel_loops(
    root: Op, *, mapping_policy: Literal["outermost-first", "innermost-first"] = "outermost-first"
) -> None:
    """Mark each outermost scf.parallel for blocks, and those directly in it for threads.

    Deeper loops, and dimensions beyond three, are marked sequential. A loop that is marked already
    is left alone, with all in it. `-convert-parallel-loops-to-gpu` acts on the marks.

        scf.parallel (%i) = ... {        scf.parallel (%i) = ... {
        }                           =>   } {mapping = [#gpu.loop_dim_map<processor = block_x, ...>]}

    mapping-policy: whether the first or the last of a loop's mapped dimensions goes to x.
    """
    for loop in root.find(scf.Parallel):
        if loop.enclosing(scf.Parallel) is None:
            _mark(loop, 0, mapping_policy == "innermost-first")


def _mark(loop: scf.Parallel, depth: int, innermost_first: bool) -> None:
    if MAPPING in loop.attrs:
        return
    mapped = range(min(len(loop.step), 3))
    mark_loop(loop, depth, mapped[::-1] if innermost_first else mapped)
    for op in loop.body.ops:
        if isinstance(op, scf.Parallel):
            _mark(op, depth + 1, innermost_first)


def mark_loop(loop: scf.Parallel, depth: int, order: Sequence[int]) -> None:
    """Map the dimensions that `order` lists first to x, y and z: of blocks at depth 0, and of threads at depth 1."""
    processors, same = ["sequential"] * len(loop.step), AffineMap.identity(1)
    if depth < len(_LEVELS):
        for dimension, axis in zip(order, "xyz", strict=False):
            processors[dimension] = f"{_LEVELS[depth]}_{axis}"
    loop.set_attr(MAPPING, ArrayAttr(tuple([ParallelLoopDimMapping(each, same, same) for each in processors])))
