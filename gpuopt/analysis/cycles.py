"""Which blocks are in a loop of branches."""

from __future__ import annotations

from gpuopt.ir import Block


def is_in_cycle(block: Block) -> bool:
    """Whether branches can lead from it back to it."""
    pending, seen = list(block.successors if block.is_used else ()), set[Block]()
    while pending and block not in seen:
        if (following := pending.pop()) not in seen:
            seen.add(following)
            pending += following.successors
    return block in seen
