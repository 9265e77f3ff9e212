"""In which order the ops of a function may run. An op's position is its number in the text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpuopt.interfaces.flow import RegionBranch
from gpuopt.ir import Block, Op, Region, Value
from gpuopt.ir.verify.dominance import Dominance


class Stretch(NamedTuple):
    """Neighbouring blocks. Control enters them only from before, and leaves them only for the block that follows."""

    blocks: frozenset[Block]
    blocks_at_ends: tuple[Block, Block]
    first: int
    last: int
    is_straight: bool  # it is one block, which runs once


def block_in(region: Region | None, op: Op) -> Block | None:
    """The one that holds the op, at any depth."""
    block = op.parent
    while block is not None and block.parent is not region:
        owner = block.parent_op
        block = owner.parent if owner else None
    return block


class Order:
    """For the ops in `root`, which must not change meanwhile."""

    def __init__(self, root: Op) -> None:
        ops = root.walk()
        self.first = dict(zip(ops, range(len(ops)), strict=True))
        self.last = dict(self.first)  # of the ops in it
        self.has_branches = False
        for op in reversed([op for op in ops if op.regions]):
            for region in op.regions:
                self.has_branches |= region.first is not region.last
                if region.last and region.last.last:
                    self.last[op] = self.last[region.last.last]
        self.dominance = Dominance()
        self._stretches: dict[Block, Stretch] = {}
        self._reached: dict[tuple[Block, Block | None], set[Block]] = {}

    def position(self, value: Value) -> int:
        """What comes from outside the root is first."""
        start = value.op or (value.block.first if value.block else None)
        return self.first.get(start, -1) if start else -1

    def encloses(self, outer: Op, inner: Op) -> bool:
        return outer not in self.first or self.first[outer] < self.first[inner] <= self.last[outer]

    def _side_by_side(self, first: Op, second: Op) -> tuple[Op, Op]:
        """The two, or the ops around them, that lie directly in one op. The same op twice if one holds the other."""
        if first.parent is second.parent:
            return first, second
        while (outer := first.parent_op) is not None and not self.encloses(outer, second):
            first = outer
        while (outer := second.parent_op) is not None and not self.encloses(outer, first):
            second = outer
        return first, second

    def is_before(self, first: Op, second: Op) -> bool:
        """Within one run of what holds both."""
        first, second = self._side_by_side(first, second)
        ours, theirs = first.parent, second.parent
        if ours is None or theirs is None or ours.parent is None or ours.parent is not theirs.parent:
            return False
        if ours is not theirs:
            return self.dominance.tree(ours.parent).dominates(ours, theirs)
        return self.first[first] < self.first[second]

    def are_alternatives(self, first: Op, second: Op) -> bool:
        """Whether they are in two regions of an op that runs only one."""
        first, second = self._side_by_side(first, second)
        owner = first.parent_op
        if not isinstance(owner, RegionBranch) or first.parent is None or second.parent is None:
            return False
        region = first.parent.parent
        return region is not None and region is not second.parent.parent and not owner.may_repeat(region)

    # Branches.

    def stretch(self, block: Block) -> Stretch:
        if block not in self._stretches:
            assert block.parent
            self._divide(block.parent.blocks)
        return self._stretches[block]

    def stretches_near(self, block: Block | None) -> Iterator[Stretch]:
        """Those around the block, or next to it, in which positions do not tell the order.

        A neighbour cannot run out of order. It counts because mlir-opt goes by dominance, and copies for it.
        """
        while block is not None and (owner := block.parent_op) in self.first:
            own = self.stretch(block)
            before, after = own.blocks_at_ends[0].prev, own.blocks_at_ends[1].next
            if not own.is_straight:
                yield own
            for neighbour in [self.stretch(each) for each in (before, after) if each]:
                if not (own.is_straight and neighbour.is_straight):
                    yield from (own, neighbour)
            block = owner.parent

    def _divide(self, blocks: Sequence[Block]) -> None:
        numbers = {block: number for number, block in enumerate(blocks)}
        start = end = 0
        for number, block in enumerate(blocks):
            skipped = [numbers[target] - 1 for target in block.successors]
            end = max(end, number, *skipped, *[numbers[source] for source in block.predecessors])
            if number == end:
                members = blocks[start : end + 1]
                head, tail = members[0].first or block.parent_op, block.last or block.parent_op
                assert head and tail
                is_straight = start == end and block not in block.successors
                first, last = self.first[head], self.last[tail]
                stretch = Stretch(frozenset(members), (members[0], block), first, last, is_straight)
                self._stretches.update(dict.fromkeys(members, stretch))
                start = end + 1

    def may_lead_to(self, start: Block, goal: Block, barrier: Block | None) -> bool:
        """Whether branches may go from one block to another of its region, without entering `barrier`."""
        stretch = self.stretch(start)
        if goal not in stretch.blocks:
            return stretch.first < self.stretch(goal).first
        if (start, barrier) not in self._reached:
            reached = self._reached[start, barrier] = set()
            pending = list(start.successors)
            while pending:
                if (block := pending.pop()) not in reached and block is not barrier and block in stretch.blocks:
                    reached.add(block)
                    pending += block.successors
        return goal in self._reached[start, barrier]
