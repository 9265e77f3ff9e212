"""Whether a write would destroy what a read needs, if the two had one buffer.

It would if it may run after the read's tensor is defined and before the read: a read-after-write conflict.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.interfaces.bufferization import Model, Operand, ParallelInsertion, SubsetInsertion, SubsetOverwrite
from gpuopt.ir import Block, Op, Region, Value
from gpuopt.passes.bufferize.facts import TensorFacts, is_whole_buffer
from gpuopt.passes.bufferize.order import Order, block_in

_SOURCE, _DEST = 0, 1  # the operands of a `SubsetInsertion`


class Read(NamedTuple):
    operand: Operand
    definitions: Sequence[Value]
    loop: Op | None  # the outermost one that repeats the read and not a definition
    branching: Sequence[tuple[Block, Block | None]]  # each block around it that branches may repeat, and a definition's


def _inserted_together(model: Model) -> list[Op]:
    """The op; or, if it ends a parallel loop, all the inserts into its destination, which must not overlap."""
    op = model.op
    if not isinstance(model, ParallelInsertion) or op.parent is None:
        return [op]
    return [each for each in op.parent.ops if each.operands[_DEST] is op.operands[_DEST]]


class Conflicts:
    """For the ops in `root`, which must not change meanwhile."""

    def __init__(self, root: Op, facts: TensorFacts) -> None:
        self.facts = facts
        self._order = Order(root)
        self._parallel: dict[Region, Region | None] = {}

    def span(self, op: Op) -> tuple[int, int]:
        return self._order.first[op], self._order.last[op]

    # Reads.

    def read(self, operand: Operand) -> tuple[int, int, Read] | None:
        """A read, after the span outside which no write conflicts with it. None if its tensor holds nothing."""
        definitions = self.facts.definitions(operand.value)
        if not definitions:
            return None
        order, maker = self._order, definitions[0].op
        is_plain = len(definitions) == 1 and not order.has_branches
        if is_plain and maker in order.first and maker.parent is operand.op.parent:
            return order.first[maker], order.last[operand.op], Read(operand, definitions, None, ())
        read = self._in_context(operand, definitions)
        first = min(map(order.position, definitions))
        last = order.last[read.loop or operand.op]
        if order.has_branches:
            for block in operand.op.parent, *[each.block for each in definitions]:
                for stretch in order.stretches_near(block):
                    first, last = min(first, stretch.first), max(last, stretch.last)
        return first, last, read

    def _in_context(self, operand: Operand, definitions: Sequence[Value]) -> Read:
        loop, branching = None, []
        for definition in definitions:
            home, block = definition.block, operand.op.parent
            while block is not home and block is not None and (region := block.parent) and (owner := region.parent):
                if owner not in self._order.first:
                    break
                is_home = home is not None and home.parent is region
                if not region.has_one_block:
                    branching.append((block, home if is_home else None))
                if is_home:
                    break
                if self.facts.model(owner).repeats(region) and (loop is None or self._order.encloses(owner, loop)):
                    loop = owner
                block = owner.parent
        return Read(operand, definitions, loop, branching)

    def _may_come_round(self, read: Read, writer: Op) -> bool:
        """Whether the read may run again after the write, with no definition between."""
        order = self._order
        if read.loop is not None and (read.loop is writer or order.encloses(read.loop, writer)):
            return True
        for block, home in read.branching:
            other = block_in(block.parent, writer)
            if other and order.may_lead_to(block, other, home) and order.may_lead_to(other, block, home):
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
        order, writer, maker, home = self._order, write.op, definition.op, definition.block
        if maker is None and home is not None:
            if not order.dominance.dominates(definition, writer):
                return False
            start, goal = block_in(home.parent, writer), block_in(home.parent, reader)
            if start and goal and start not in (home, goal) and not order.may_lead_to(start, goal, home):
                return False
        elif maker in order.first and (order.is_before(writer, maker) or order.encloses(maker, writer)):
            return False
        aliases = self.facts.model(writer).aliases(write.number)
        return len(aliases) != 1 or aliases[0][0] is not definition

    def _is_read_first(self, read: Operand, write: Operand) -> bool:
        """Within one run of what holds both. It is also so if only one of them runs."""
        if read == write or self._order.is_before(read.op, write.op):
            return True
        if read.op is not write.op:
            return self._order.are_alternatives(read.op, write.op)
        if not self.facts.model(read.op).is_elementwise(read.number, write.number):
            return False
        return self._derives(read.value, write.value) or self._derives(write.value, read.value)

    def _derives(self, value: Value, origin: Value) -> bool:
        """Whether a value is made in the whole buffer of `origin`."""
        limit = self._order.position(origin)
        ends = self.facts.trace_back(
            value, lambda each: each is origin or self._order.position(each) < limit, is_whole_buffer
        )
        return any(end is origin for end, _ in ends)

    def _are_apart(self, read: Operand, write: Operand) -> bool:
        """An insertion does not read what it overwrites, nor change a source that is already in its place."""
        model = self.facts.model(read.op)
        readers = _inserted_together(model)
        if isinstance(model, SubsetOverwrite) and read.number == _DEST:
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
        model = self.facts.model(insertion)
        limit = self._order.position(insertion.operands[_DEST])
        assert isinstance(model, SubsetOverwrite)

        def is_subset(each: Value) -> bool:
            return each.op is not None and model.is_subset(each)

        ends = self.facts.trace_back(value, lambda each: is_subset(each) or self._order.position(each) < limit)
        return all(is_subset(end) for end, _ in ends)

    # Parallel regions.

    def _parallel_region(self, block: Block | None) -> Region | None:
        region = block.parent if block else None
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
