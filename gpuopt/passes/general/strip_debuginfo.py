"""The pass that forgets where each op came from."""

from __future__ import annotations

from gpuopt.ir import UNKNOWN, Op


def strip_debuginfo(root: Op) -> None:
    """Make the location of each op and block argument unknown.

    return loc("kernel.py":3:1)   // becomes return loc(unknown)
    """
    for op in root.walk():
        op.loc = UNKNOWN
        for region in op.regions:
            for block in region.blocks:
                for arg in block.args:
                    arg.place = UNKNOWN
