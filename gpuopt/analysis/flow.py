"""Where a value is passed to, and where it comes from, along branches and into and out of regions."""

from __future__ import annotations

from collections import defaultdict

from gpuopt.interfaces.flow import RegionBranch, exits_of
from gpuopt.ir import TERMINATOR, Op, Value

Slot = tuple[Op, int]  # an operand


def owner_of(value: Value) -> Op | None:
    """The op of which it is a result or a region's argument."""
    return value.op or (value.block.parent_op if value.block else None)


class ValueFlow:
    """It holds while no branch, and no op with regions, is changed."""

    def __init__(self) -> None:
        self._indexed: set[Op] = set()
        self._sources: dict[Value, list[Slot]] = defaultdict(list)
        self._targets: dict[Slot, list[Value]] = defaultdict(list)

    def sources(self, value: Value) -> list[Slot] | None:
        """The operands that become this argument or result. None if it may also get its value in another way."""
        block = value.block
        if value.op is None and block is not None and not block.is_entry:
            spans = [(use.op, use.op.successor_operands(use.index)) for use in block.uses]
            slots = [(op, span[value.index]) for op, span in spans if span and len(span) == len(block.args)]
            return slots if len(slots) == len(spans) else None
        owner = owner_of(value)
        if not isinstance(owner, RegionBranch):
            return None
        self._index(owner)
        return self._sources.get(value)

    def targets_of(self, op: Op, position: int) -> list[Value]:
        """The arguments and results that an operand becomes."""
        for owner in op, op.parent_op if op.traits & TERMINATOR else None:
            if owner is not None and (owner.successors or isinstance(owner, RegionBranch)):
                self._index(owner)
        return self._targets.get((op, position), [])

    def _index(self, op: Op) -> None:
        if op in self._indexed:
            return
        self._indexed.add(op)
        for number, block in enumerate(op.successors):
            span = op.successor_operands(number)
            if span is not None and len(span) == len(block.args):
                for position, arg in zip(span, block.args, strict=True):
                    self._targets[op, position].append(arg)
        if not isinstance(op, RegionBranch):
            return
        edges = op.edges()
        # A terminator that the op does not know may yield anything.
        is_complete = {edge.source for edge in edges}.issuperset(
            [end for region in op.regions for end in exits_of(region)]
        )
        for edge in edges:
            for position, value in enumerate(edge.inputs, edge.start):
                if is_complete:
                    self._sources[value].append((edge.source, position))
                    self._targets[edge.source, position].append(value)
