"""Whether a write would destroy what a read needs, if the two had one buffer.

It would if it may run after the read's tensor is defined and before the read: a read-after-write conflict.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.interfaces.bufferization import Operand, SubsetInsertion
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.ir import Block, Op, Region, Value
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.passes.bufferize.facts import TensorFacts, is_whole_buffer

_SOURCE, _DEST = 0, 1  # the operands of a `SubsetInsertion`


class Read(NamedTuple):
    operand: Operand
    definitions: Sequence[Value]
    loop: Op | None  # the outermost one that repeats the read and not a definition
    branching: Sequence[tuple[Block, Block | None]]  # each block around it that branches may repeat, and a definition's


def _ancestor_in(region: Region | None, op: Op | None) -> Op | None:
    while op is not None and op.parent is not None and op.parent.parent is not region:
        op = op.parent_op
    return op if op is not None and op.parent is not None else None


def _inserted_together(op: Op) -> list[Op]:
    """The op; or, if it ends a parallel loop, all the inserts into its destination, which must not overlap."""
    if op.name != "tensor.parallel_insert_slice" or op.parent is None:
        return [op]
    return [each for each in op.parent.ops if each.operands[_DEST] is op.operands[_DEST]]


class Conflicts:
    """For the ops in `roots`, which must not change meanwhile. An op's position is its number in the text."""

    def __init__(self, roots: Sequence[Op], facts: TensorFacts) -> None:
        self.facts = facts
        ops = [op for root in roots for op in root.walk()]
        self._first = {op: position for position, op in enumerate(ops)}
        self._last = dict(self._first)
        for op in reversed([op for op in ops if op.regions]):
            for region in op.regions:
                if region.last and region.last.last:
                    self._last[op] = self._last[region.last.last]
        self._dominance = Dominance()
        self._reached: dict[tuple[Block, Block | None], set[Block]] = {}
        self._parallel: dict[Region, Region | None] = {}

    # Positions.

    def span(self, op: Op) -> tuple[int, int]:
        return self._first[op], self._last[op]

    def _position(self, value: Value) -> int:
        """What comes from outside the roots is first."""
        start = value.op or (value.block and value.block.first)
        return self._first.get(start, -1) if start else -1

    def _encloses(self, outer: Op, inner: Op) -> bool:
        return outer not in self._first or self._first[outer] < self._first[inner] <= self._last[outer]

    def _side_by_side(self, first: Op, second: Op) -> tuple[Op, Op]:
        """The two, or the ops around them, that lie directly in one op. The same op twice if one holds the other."""
        if first.parent is second.parent:
            return first, second
        while (outer := first.parent_op) is not None and not self._encloses(outer, second):
            first = outer
        while (outer := second.parent_op) is not None and not self._encloses(outer, first):
            second = outer
        return first, second

    def _is_before(self, first: Op, second: Op) -> bool:
        if second not in self._first:
            return False
        first, second = self._side_by_side(first, second)
        ours, theirs = first.parent, second.parent
        if ours is None or theirs is None or ours.parent is None or ours.parent is not theirs.parent:
            return False
        if ours is not theirs:
            return self._dominance.tree(ours.parent).dominates(ours, theirs)
        return self._first[first] < self._first[second]

    def _are_alternatives(self, first: Op, second: Op) -> bool:
        first, second = self._side_by_side(first, second)
        owner = first.parent_op
        if not isinstance(owner, RegionBranch) or first.parent is None or second.parent is None:
            return False
        region = first.parent.parent
        return region is not None and region is not second.parent.parent and not owner.may_repeat(region)

    # Reads.

    def read(self, operand: Operand) -> tuple[int, int, Read] | None:
        """A read, after the span outside which no write conflicts with it. None if its tensor holds nothing."""
        definitions = self.facts.definitions(operand.value)
        if not definitions:
            return None
        maker = definitions[0].op
        if len(definitions) == 1 and maker is not None and maker.parent is operand.op.parent and maker in self._first:
            return self._first[maker], self._last[operand.op], Read(operand, definitions, None, ())
        loop, branching = None, []
        for definition in definitions:
            home, block = definition.block, operand.op.parent
            while block is not home and block is not None and (region := block.parent) and (owner := region.parent):
                is_home = home is not None and home.parent is region
                if not region.has_one_block:
                    branching.append((block, home if is_home else None))
                if is_home or owner not in self._first:
                    break
                if self.facts.model(owner).repeats(region) and (loop is None or self._encloses(owner, loop)):
                    loop = owner
                block = owner.parent
        read = Read(operand, definitions, loop, branching)
        if branching:
            return -1, len(self._first), read
        return min(map(self._position, definitions)), self._last[loop or operand.op], read

    def _reached_from(self, start: Block, barrier: Block | None) -> set[Block]:
        if (start, barrier) not in self._reached:
            reached = self._reached[start, barrier] = set()
            pending = list(start.successors)
            while pending:
                if (block := pending.pop()) not in reached and block is not barrier:
                    reached.add(block)
                    pending += block.successors
        return self._reached[start, barrier]

    def _may_come_round(self, read: Read, writer: Op) -> bool:
        """Whether the read may run again after the write, with no definition between."""
        if read.loop is not None and (read.loop is writer or self._encloses(read.loop, writer)):
            return True
        for block, home in read.branching:
            beside = _ancestor_in(block.parent, writer)
            other = beside and beside.parent
            if other and other in self._reached_from(block, home) and block in self._reached_from(other, home):
                return True
        return False

    # Pairs.

    def spoiled_definition(self, read: Read, write: Operand) -> Value | None:
        """The definition that the write may overwrite before it is read."""
        for spoiled in read.definitions:
            if self._may_follow(write, spoiled, read.operand.op):
                break
        else:
            return None
        if not self._may_come_round(read, write.op) and self._is_read_first(read.operand, write):
            return None
        return None if self._are_apart(read.operand, write) else spoiled

    def _may_follow(self, write: Operand, definition: Value, reader: Op) -> bool:
        writer, maker = write.op, definition.op
        if maker is None:
            if not self._dominance.dominates(definition, writer) or not self._may_lead_to(writer, reader, definition):
                return False
        elif (
            maker is not writer
            and maker in self._first
            and (self._is_before(writer, maker) or self._encloses(maker, writer))
        ):
            return False
        aliases = self.facts.model(writer).aliases(write.number)
        return len(aliases) != 1 or aliases[0][0] is not definition

    def _may_lead_to(self, writer: Op, reader: Op, argument: Value) -> bool:
        """By the branches of the region that has this argument."""
        home = argument.block
        first, second = (_ancestor_in(home and home.parent, each) for each in (writer, reader))
        if not (first and first.parent and second) or first.parent in (home, second.parent):
            return True
        return second.parent in self._reached_from(first.parent, home)

    def _is_read_first(self, read: Operand, write: Operand) -> bool:
        """Within one run of what holds both. It is also so if only one of them runs."""
        if read == write or self._is_before(read.op, write.op):
            return True
        if read.op is not write.op:
            return self._are_alternatives(read.op, write.op)
        if not self.facts.model(read.op).is_elementwise(read.number, write.number):
            return False
        return self._derives(read.value, write.value) or self._derives(write.value, read.value)

    def _derives(self, value: Value, origin: Value) -> bool:
        """Whether a value is made in the whole buffer of `origin`."""
        limit = self._position(origin)
        ends = self.facts.trace_back(
            value, lambda each: each is origin or self._position(each) < limit, is_whole_buffer
        )
        return any(end is origin for end, _ in ends)

    def _are_apart(self, read: Operand, write: Operand) -> bool:
        """An insertion does not read what it overwrites, nor change a source that is already in its place."""
        readers = _inserted_together(read.op)
        if isinstance(self.facts.model(read.op), SubsetInsertion) and read.number == _DEST:
            if write.op is not read.op and write.op in readers:
                return True
            if any(self._lies_in_subset(write.value, reader) for reader in readers):
                return True
        if not isinstance(self.facts.model(write.op), SubsetInsertion) or write.number != _DEST:
            return False
        if read.value is write.op.operands[_SOURCE] and self._lies_in_subset(read.value, write.op):
            return True
        return write.op in readers and self._lies_in_subset(read.value, read.op)

    def _lies_in_subset(self, value: Value, insertion: Op) -> bool:
        model, limit = self.facts.model(insertion), self._position(insertion.operands[_DEST])
        assert isinstance(model, SubsetInsertion)

        def is_subset(each: Value) -> bool:
            return each.op is not None and model.is_subset(each)

        ends = self.facts.trace_back(value, lambda each: is_subset(each) or self._position(each) < limit)
        return all(is_subset(end) for end, _ in ends)

    # Parallel regions.

    def _parallel_region(self, block: Block | None) -> Region | None:
        region = block and block.parent
        if region is None or region.parent is None:
            return None
        if region not in self._parallel:
            is_parallel = self.facts.model(region.parent).is_parallel(region)
            self._parallel[region] = region if is_parallel else self._parallel_region(region.parent.parent)
        return self._parallel[region]

    def is_race(self, write: Operand) -> bool:
        """Whether the iterations of a parallel loop would all write one buffer from outside it."""
        region = self._parallel_region(write.op.parent)
        if region is None or not self.facts.options.check_parallel_regions:
            return False
        ends = self.facts.trace_back(write.value, self.facts.is_definition)
        return any(self._parallel_region(end.block) is not region for end, _ in ends)
