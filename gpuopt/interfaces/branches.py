"""Terminators that choose among their successors."""

from __future__ import annotations

from gpuopt.ir import Block, IntegerAttr, Op


class ConditionalBranch(Op):
    """Its first operand picks the successor: by default the first if it is true, and otherwise the second."""

    def successor_for(self, selector: IntegerAttr) -> Block:
        return self.successors[0 if selector.value else 1]
