"""Which blocks and values come before which on every path."""

from __future__ import annotations

from gpuopt.ir.lazy import lazy
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.traits import GRAPH_REGIONS, UNREGISTERED


def is_graph(region: Region) -> bool:
    """Whether a use in the region may precede its definition."""
    op = region.parent
    return bool(op and op.traits & (GRAPH_REGIONS | UNREGISTERED)) and region.has_one_block


def reverse_postorder(region: Region) -> list[Block]:
    """The reachable blocks, each before its successors but for back edges."""
    if region.first is None:
        return []
    order, seen = [], {region.first}
    path = [(region.first, iter(region.first.successors))]
    while path:
        for following in path[-1][1]:
            if following not in seen:
                seen.add(following)
                path.append((following, iter(following.successors)))
                break
        else:
            order.append(path.pop()[0])
    return order[::-1]


def depth_first(region: Region) -> list[Block]:
    """The reachable blocks, as MLIR's conversions visit them: all behind a first successor before the second."""
    order: dict[Block, None] = {}
    pending = [region.first] if region.first else []
    while pending:
        if (block := pending.pop()) not in order:
            order[block] = None
            pending += reversed(block.successors)
    return list(order)


def _immediate_dominators(order: list[Block]) -> list[int]:
    """By position in a reverse postorder, with Cooper, Harvey and Kennedy's iteration."""
    number = {order[position]: position for position in range(len(order))}
    sources = [[number[each] for each in block.predecessors if each in number] for block in order]
    for some in sources:
        some.sort()
    parent = [0] + [-1] * (len(order) - 1)
    changed = True
    while changed:
        changed = False
        for position in range(1, len(order)):
            common = -1
            # Latest first, so that the walk up from a long chain of predecessors is made only once.
            for source in reversed(sources[position]):
                if parent[source] >= 0:
                    common = source if common < 0 else _common_dominator(parent, common, source)
            changed |= parent[position] != common
            parent[position] = common
    return parent


def _common_dominator(parent: list[int], first: int, second: int) -> int:
    while first != second:
        if first > second:
            first = parent[first]
        else:
            second = parent[second]
    return first


class DominatorTree:
    """The dominator tree of one region's reachable blocks."""

    def __init__(self, region: Region) -> None:
        order = reverse_postorder(region)
        parent = _immediate_dominators(order)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for position in range(1, len(order)):
            self.children[order[parent[position]]].append(order[position])
        # Each block with its depth, parents first.
        self.preorder: list[tuple[Block, int]] = []
        pending = [(block, 0) for block in order[:1]]
        while pending:
            block, depth = pending.pop()
            self.preorder.append((block, depth))
            pending += [(child, depth + 1) for child in self.children[block][::-1]]

    @lazy
    def _spans(self) -> dict[Block, range]:
        """The places in `preorder` of each block and those that it dominates."""
        spans: dict[Block, range] = {}
        for position, (block, _) in reversed(list(enumerate(self.preorder))):
            last = self.children[block][-1:]
            spans[block] = range(position, spans[last[0]].stop if last else position + 1)
        return spans

    def dominates(self, first: Block, second: Block) -> bool:
        """Every block dominates itself, and the unreachable ones."""
        return second not in self._spans or self._spans[second].start in self._spans.get(first, ())


class Dominance:
    """Keeps each region's tree, so it is right only while no branch changes."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def dominates(self, value: Value, user: Op) -> bool:
        """Whether `user` may use `value`."""
        home = value.block
        if home is None or home.parent is None:
            return False
        op: Op | None = user
        while op is not None and op.parent is not None and op.parent.parent is not home.parent:
            op = op.parent_op
        if op is None or op.parent is None:
            return False
        if op.parent is not home:
            return self.tree(home.parent).dominates(home, op.parent)
        return value.op is None or is_graph(home.parent) or value.op.is_before(op)
