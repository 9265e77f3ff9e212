"""Fuses nests of affine loops.

`graph` says which nests depend on which, `slices` which iterations of one nest an iteration of another needs, `cost`
whether computing them there pays, and `legality` whether it keeps the meaning. `private` shrinks a buffer afterwards.
"""

from __future__ import annotations

from typing import Literal

from gpuopt.analysis.affine.dependences import Dependences
from gpuopt.dialects import affine
from gpuopt.ir import Op
from gpuopt.passes.loops.fusion.greedy import Fusion, Settings


def affine_loop_fusion(
    root: Op,
    *,
    compute_tolerance: float = 0.3,
    fast_mem_space: int = 0,
    local_buf_threshold: int = 0,
    maximal: bool = False,
    mode: Literal["greedy", "producer", "sibling"] = "greedy",
) -> None:
    """Move a nest of affine.for into one that reads what it writes or reads, and shrink the buffer between them.

        affine.for %i = 0 to 10 { store %x, %t[%i] }          affine.for %j = 0 to 10 {
        affine.for %j = 0 to 10 { load %t[%j] }         =>      store %x, %small[0]
                                                                load %small[0]

    compute-tolerance: by what fraction the work may grow, as iterations are computed more than once.
    fast-mem-space: the memory space for small new buffers.
    local-buf-threshold: up to how many KiB a new buffer counts as small.
    maximal: fuse as deeply as is right, whatever it costs.
    mode: `producer` fuses a writer with a reader, `sibling` two readers, and `greedy` does both.
    """
    settings = Settings(None if maximal else compute_tolerance, fast_mem_space, local_buf_threshold * 1024)
    dependences = Dependences()
    for block in [block for op in root.walk_post() for region in op.regions for block in region.blocks]:
        if len([op for op in block.ops if isinstance(op, affine.For)]) < 2:
            continue
        fusion = Fusion(block, dependences, settings)
        if mode == "greedy":
            fusion.fuse_producers(only_consumer=True)
        if mode != "producer":
            fusion.fuse_siblings()
        if mode != "sibling":
            fusion.fuse_producers(only_consumer=False)
