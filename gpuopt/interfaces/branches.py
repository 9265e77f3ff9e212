"""The edges of a branch, and the terminators that choose among theirs."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Block, IntegerAttr, Op, Parser, Printer, Value

Edge = tuple[Block, Sequence[Value]]  # where a branch goes, and what it passes


def read_edge(p: Parser) -> Edge:
    """`^block(%a, %b : i32, f32)`."""
    block, values = p.successor(), []
    if p.accept("("):
        start, uses = p.pos, p.operands()
        p.expect(":")
        values = p.resolve_all(uses, p.types(), start)
        p.expect(")")
    return block, values


def edge_text(p: Printer, branch: Op, position: int) -> str:
    """What `read_edge` reads, for one of the successors."""
    values = [branch.operands[each] for each in branch.successor_operands(position) or ()]
    return p.name(branch.successors[position]) + (f"({p.typed_names(values)})" if values else "")


class ConditionalBranch(Op):
    """Its first operand picks the successor: by default the first if it is true, and otherwise the second."""

    def successor_for(self, selector: IntegerAttr) -> Block:
        return self.successors[0 if selector.value else 1]
