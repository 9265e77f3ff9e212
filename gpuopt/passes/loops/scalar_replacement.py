"""Replaces affine loads by values that are at hand, and removes the stores that nothing reads."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterator

from gpuopt.analysis.affine.accesses import Access, accesses_in, cell_of
from gpuopt.analysis.affine.dependences import Dependences, Meeting
from gpuopt.dialects import affine
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.memory import Allocation, MemoryAccess
from gpuopt.ir import FREE, READ, WRITE, Block, Op, Value

_MAX_BETWEEN = 256  # accesses that are looked at, for one pair


def affine_scalrep(root: Op) -> None:
    """Forward affine stores to loads, and drop repeated loads, overwritten stores and buffers that are only written.

    affine.store %x, %m[%i]
    %y = affine.load %m[%i]        =>   %z = arith.addf %x, %x
    %z = arith.addf %y, %y
    """
    cells: dict[MemoryAccess, Hashable] = {
        op: cell_of(op) for op in root.find(MemoryAccess) if isinstance(op, affine.Access)
    }
    dependences = Dependences(trust_callers=False)
    forwarded = _reuse(cells, _Traffic(dependences, WRITE | FREE), from_stores=True)
    _drop_overwritten(cells, _Traffic(dependences, READ))
    for buffer in dict.fromkeys(forwarded):
        if isinstance(buffer.op, Allocation) and all([_only_fills(user, buffer) for user in buffer.users]):
            for op in [*buffer.users, buffer.op]:
                op.erase()
    _reuse(cells, _Traffic(dependences, WRITE | FREE), from_stores=False)


def _only_fills(op: Op, buffer: Value) -> bool:
    is_store = isinstance(op, affine.Access) and op.is_store and op.moved is not buffer
    return is_store or op.effects() == [(FREE, buffer)]


def _reuse(cells: dict[MemoryAccess, Hashable], writes: _Traffic, from_stores: bool) -> list[Value]:
    """Replace each load by the nearest earlier store, or load, of its cell. Returns the buffers that they were of."""
    latest: dict[tuple[Block | None, Hashable], MemoryAccess] = {}
    buffers = []
    for op, cell in cells.items():
        if op.is_erased:
            continue
        sources = (latest[block, cell] for block, _ in _way_back(op) if (block, cell) in latest)
        source = None if op.is_store else next(sources, None)
        if source is not None and from_stores and _affine_scope(source) is not _affine_scope(op):
            continue  # as in mlir-opt
        if source is not None and not writes.may_intervene(source, op):
            op.moved.replace_uses(source.moved)
            buffers.append(op.parts[0])
            op.erase()
        elif op.is_store == from_stores:
            latest[op.parent, cell] = op
    return buffers


def _affine_scope(op: Op) -> Op | None:
    return next((each for each in op.ancestors() if each.dialect != "affine"), None)


def _drop_overwritten(cells: dict[MemoryAccess, Hashable], reads: _Traffic) -> None:
    latest: dict[tuple[Block | None, Hashable], MemoryAccess] = {}
    for op, cell in cells.items():
        if op.is_store:
            earlier = latest.get((op.parent, cell))
            if earlier is not None and not reads.may_intervene(earlier, op):
                earlier.erase()
            latest[op.parent, cell] = op


def _way_back(op: Op) -> Iterator[tuple[Block, Op]]:
    """The blocks that are sure to have run before an op, nearest first, and the op in each that leads to it."""
    step: Op | None = op
    for _ in range(_MAX_BETWEEN):
        if step is None or (block := step.parent) is None:
            return
        yield block, step
        if block.is_entry:
            step = block.parent_op if isinstance(block.parent_op, RegionBranch) else None
        else:
            step = block.users[0] if block.use_count == 1 else None


class _Traffic:
    """The accesses of some kinds. No op may be added while it is in use."""

    def __init__(self, dependences: Dependences, kinds: int) -> None:
        self.dependences, self.kinds = dependences, kinds
        self._inside: dict[Op, list[Access]] = {}
        self._blocks: dict[Block, tuple[dict[Op, int], list[tuple[int, Op]]]] = {}

    def _accesses(self, op: Op) -> list[Access]:
        if op not in self._inside:
            self._inside[op] = [each for each in accesses_in(op) if each.kinds & self.kinds or each.buffer is None]
        return self._inside[op]

    def _between(self, block: Block, first: Op, last: Op) -> list[Op]:
        """The ops with such accesses after `first`, if that is in the block, and before `last`."""
        if block not in self._blocks:
            positions = {op: position for position, op in enumerate(block.ops)}
            self._blocks[block] = (
                positions,
                [(position, op) for op, position in positions.items() if self._accesses(op)],
            )
        positions, active = self._blocks[block]
        start, stop = [bisect_left(active, (each,)) for each in (positions.get(first, -1) + 1, positions[last])]
        return [op for _, op in active[start : min(stop, start + _MAX_BETWEEN + 1)]]

    def may_intervene(self, source: MemoryAccess, target: MemoryAccess) -> bool:
        """Whether one may touch the cell after `source` and before `target`, which that dominates."""
        ours = Access(target, target.parts[0], READ | WRITE)
        suspects: list[tuple[Access, Op, Op]] = []
        for block, step in _way_back(target):
            root = step if step.contains(target) else target
            for op in self._between(block, source, step) + ([] if step is target else [step]):
                suspects += [(each, op, root) for each in self._accesses(op)[: _MAX_BETWEEN + 1]]
            if len(suspects) > _MAX_BETWEEN:
                return True
            if block is source.parent:
                break
        return any(self._may_precede(theirs, ours, (first, second)) for theirs, first, second in suspects)

    def _may_precede(self, theirs: Access, ours: Access, roots: tuple[Op, Op]) -> bool:
        if theirs.buffer is None:
            return True
        if not self.dependences.may_conflict(theirs, ours):
            return False
        meeting = Meeting((theirs, ours), roots)
        return any(map(meeting.is_possible, meeting.orders())) if roots[0] is roots[1] else meeting.is_possible()
