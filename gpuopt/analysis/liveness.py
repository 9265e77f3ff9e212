"""Where in a region each value is still to be used."""

from __future__ import annotations

from gpuopt.ir import Block, Op, Region, Value


class Liveness:
    """A use in a nested region counts as a use by the op that holds it. It holds while no op is changed."""

    def __init__(self) -> None:
        self._live_in: dict[Block, dict[Value, None]] = {}
        self._live_out: dict[Block, dict[Value, None]] = {}
        self._captured: dict[Op, dict[Value, None]] = {}

    def used_values(self, op: Op) -> list[Value]:
        """The op's operands, and the values from outside it that its regions use."""
        if not op.regions:
            return op.operands
        if op not in self._captured:
            self._captured[op] = dict.fromkeys(op.operands)
            for region in op.regions:
                for block in region.blocks:
                    outside = [value for value in self._read_by(block) if _region_of(value) is not region]
                    self._captured[op].update(dict.fromkeys(outside))
        return list(self._captured[op])

    def live_in(self, block: Block) -> list[Value]:
        """The values from elsewhere that the block, or one that may follow it, uses."""
        self._solve(block)
        return list(self._live_in[block])

    def live_out(self, block: Block) -> list[Value]:
        self._solve(block)
        return list(self._live_out[block])

    def last_user(self, value: Value, block: Block) -> Op | None:
        """The op of the block up to which the value lives: the terminator if it lives on. None if it has no use."""
        self._solve(block)
        if value in self._live_out[block]:
            return block.last
        last = None
        for user in value.users:
            holder = user.ancestor_in(block)
            if holder is not None and (last is None or last.is_before(holder)):
                last = holder
        return last

    def is_dead_after(self, value: Value, op: Op) -> bool:
        """Whether nothing in the op's region uses the value after it. The next turn of a loop around it still may."""
        assert op.parent
        last = self.last_user(value, op.parent)
        return value not in self._live_out[op.parent] and (last is None or not op.is_before(last))

    def _read_by(self, block: Block) -> dict[Value, None]:
        return {value: None for op in block.ops for value in self.used_values(op) if value.block is not block}

    def _solve(self, member: Block) -> None:
        """Each value is carried back from the blocks that use it, up to the one that defines it."""
        if member in self._live_in:
            return
        blocks = member.parent.blocks if member.parent else [member]
        for block in blocks:
            self._live_in[block], self._live_out[block] = self._read_by(block), {}
        pending = [(block, value) for block in blocks for value in self._live_in[block]]
        for block, value in pending:
            for before in block.predecessors:
                self._live_out[before][value] = None
                if value.block is not before and value not in self._live_in[before]:
                    self._live_in[before][value] = None
                    pending.append((before, value))


def _region_of(value: Value) -> Region | None:
    return value.block.parent if value.block else None
