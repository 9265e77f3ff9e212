"""Simplifies regions of several blocks: unreachable blocks, dead arguments, twin blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress

from gpuopt.interfaces.effects import is_dead_if_unused, is_trivially_dead
from gpuopt.ir.lazy import Memo
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.rewriter import Rewriter
from gpuopt.ir.verify.dominance import reverse_postorder

_Feeds = dict[Value, list[Value]]
_Edits = dict[Op, dict[int, list[Value]]]  # values for some of the successors of each branch
_Twins = list[tuple[Block, list[tuple[Op, int]]]]  # like blocks, each with its operands that come from outside


def simplify_regions(regions: Iterable[Region], rw: Rewriter, merge_blocks: bool) -> bool:
    changed = False
    for region in regions:
        if region.parent is not None and region.first is not region.last and region.entry.first is not None:
            changed |= erase_unreachable_blocks(region, rw)
            changed |= _erase_dead_arguments(region, rw)
            while merge_blocks and _merge_twins(region, rw):
                changed = True
            changed |= merge_blocks and _drop_arguments_that_never_vary(region, rw)
    return changed


def erase_unreachable_blocks(region: Region, rw: Rewriter) -> bool:
    blocks = region.blocks
    reachable = set(blocks[:1])
    for block in blocks:  # mostly, each is reached from an earlier one
        if block in reachable:
            reachable.update(block.successors)
    if len(reachable) == len(blocks):
        return False
    reachable = set(reverse_postorder(region))
    dead = [block for block in blocks if block not in reachable]
    for block in dead:
        rw.erase_block(block)
    return bool(dead)


def _edges(block: Block) -> list[tuple[Op, int]]:
    """Each branch to `block`, and which of its successors the block is."""
    edges = []
    use = block.newest_use
    while use is not None:
        edges.append((use.op, use.index))
        use = use.older
    return edges


def _passed(op: Op, index: int) -> list[Value]:
    return [op.operands[position] for position in op.successor_operands(index) or ()]


def _is_editable(block: Block) -> bool:
    return not block.is_entry and None not in [op.successor_operands(index) for op, index in _edges(block)]


def _latest(edits: _Edits, op: Op) -> dict[int, list[Value]]:
    """The edits to a branch, by successor. All are made at once, as each would take time for all of a switch.

    Branches are kept in the order of their last edits, which becomes the order of their uses.
    """
    edits[op] = edits.pop(op, {})
    return edits[op]


def remove_arguments(blocks: Iterable[Block], dead: set[Value]) -> None:
    """Take arguments off some blocks, and off the branches to them."""
    passing: _Edits = {}
    for block in blocks:
        keep = [arg not in dead for arg in block.args]
        for op, index in _edges(block):
            _latest(passing, op)[index] = list(compress(_passed(op, index), keep))
        block.args = list(compress(block.args, keep))
    for op, changes in passing.items():
        op.set_successor_operands(changes)


def _erase_dead_arguments(region: Region, rw: Rewriter) -> bool:
    """Remove the arguments, and the ops, that only feed each other around a loop."""
    editable = [block for block in region.blocks if block.args and _is_editable(block)]
    if not editable:
        return False
    dead: set[Value] = set()
    alive: set[Value] = set()
    open_blocks = set(editable)
    feeds: Memo[Op, _Feeds] = Memo(lambda branch: _arguments_fed(branch, open_blocks))
    for block in editable:
        for arg in block.args:
            if arg not in dead:
                reached = _reach_if_dead(arg, feeds, alive)
                dead |= reached
                if not reached:
                    alive.add(arg)
    shrinking = [block for block in editable if not dead.isdisjoint(block.args)]
    loosened = [value for block in shrinking for edge in _edges(block) for value in _passed(*edge)]
    remove_arguments(shrinking, dead)
    for op in {value.op for value in dead if value.op}:
        loosened += op.operands
        rw.erase(op)
    # What fed only them goes now, before it can affect the next round's hoisting.
    while loosened:
        if (maker := loosened.pop().op) and maker.parent and is_trivially_dead(maker):
            loosened += maker.operands
            rw.erase(maker)
    return bool(dead)


def _reach_if_dead(start: Value, feeds: Mapping[Op, _Feeds], alive: set[Value]) -> set[Value]:
    """All the values that depend on `start`, or none if anything that matters does."""
    came_from: dict[Value, Value | None] = {start: None}
    pending = [start]
    while pending:
        value = pending.pop()
        for user in value.users:
            fed = feeds[user].get(value) if user.successors else _results_fed(user)
            if fed is None or not alive.isdisjoint(fed):
                step: Value | None = value
                while step is not None:
                    alive.add(step)
                    step = came_from[step]
                return set()
            for each in fed:
                if each not in came_from:
                    came_from[each] = value
                    pending.append(each)
    return set(came_from)


def _results_fed(user: Op) -> list[Value] | None:
    """The values through which a use can matter; None if it matters by itself."""
    return list(user.results) if user.results and is_dead_if_unused(user) else None


def _arguments_fed(branch: Op, open_blocks: set[Block]) -> _Feeds:
    """The arguments that each operand becomes, if it can matter only through those."""
    fed: _Feeds = {}
    for index, target in enumerate(branch.successors):
        if target in open_blocks:
            for arg, passed in zip(target.args, _passed(branch, index), strict=True):
                fed.setdefault(passed, []).append(arg)
    counts: dict[Value, int] = {}
    for value in branch.operands:
        counts[value] = counts.get(value, 0) + 1
    return {value: args for value, args in fed.items() if len(args) == counts[value]}


def _outline(block: Block) -> tuple[tuple[object, ...], list[tuple[Op, int]]] | None:
    """What the block does, and the operands that come from outside it. None if it cannot merge."""
    local: dict[Value, int] = {arg: number for number, arg in enumerate(block.args)}
    shape: list[object] = [block.arg_types, tuple(block.successors)]
    outside = []
    for op in block.ops:
        if any(not region.is_empty for region in op.regions):
            return None
        shape.append((type(op), op.attrs, op.result_types, tuple([local.get(v, v.type) for v in op.operands])))
        outside += [(op, position) for position, value in enumerate(op.operands) if value not in local]
        for value in op.results:
            local[value] = len(local)
    if any(user.parent is not block for value in local for user in value.users):
        return None
    return tuple(shape), outside


def _merge_twins(region: Region, rw: Rewriter) -> bool:
    """Merge blocks that do the same to different values, which become arguments."""
    by_successors = defaultdict(list)
    for block in region.blocks[1:]:
        by_successors[tuple(block.successors)].append(block)
    merged = False
    for candidates in by_successors.values():
        groups = defaultdict(list)
        for block in candidates if len(candidates) > 1 else ():
            if outline := _outline(block):
                groups[outline[0]].append((block, outline[1]))
        merged |= _merge([group for group in groups.values() if len(group) > 1], rw)
    return merged


def _merge(groups: list[_Twins], rw: Rewriter) -> bool:
    """Merge each group into its first block."""
    added: _Edits = {}
    leaders: dict[Block, Block] = {}
    for group in groups:
        if _generalize_first(group, added):
            leaders.update({block: group[0][0] for block, _ in group[1:]})
    # Only now is it settled what the branches pass: one may itself end a block that has gained arguments.
    for op, edges in added.items():
        op.set_successor_operands({index: _passed(op, index) + values for index, values in edges.items()})
    branches = [op for block in leaders for op in block.users]
    for op in reversed(dict.fromkeys(reversed(branches))):
        op.set_successors([leaders.get(block, block) for block in op.successors])
    for block in leaders:
        rw.erase_block(block)
    return bool(leaders)


def _generalize_first(group: _Twins, added: _Edits) -> bool:
    """Give the first block an argument for each value that differs, and note what the branches are to add."""
    blocks = [block for block, _ in group]
    leader, slots = group[0]
    columns = list(zip(*[[op.operands[i] for op, i in outside] for _, outside in group], strict=True))
    varying = [column for column in dict.fromkeys(columns) if len(set(column)) > 1]
    if varying and not all(map(_is_editable, blocks)):
        return False
    if any(value.op and value.op.successors for column in varying for value in column):
        return False
    args = {column: leader.add_arg(column[0].type, column[0].loc) for column in varying}
    for (op, position), column in zip(slots, columns, strict=True):
        if column in args:
            op.set_operand(position, args[column])
    for number, block in enumerate(blocks if varying else ()):
        for op, index in _edges(block):
            _latest(added, op)[index] = [column[number] for column in varying]
    return True


def _drop_arguments_that_never_vary(region: Region, rw: Rewriter) -> bool:
    fixed: dict[Value, Block] = {}
    for block in region.blocks:
        if block.args and block.is_used and _is_editable(block):
            columns = zip(*[_passed(op, index) for op, index in _edges(block)], strict=True)
            for arg, column in zip(block.args, columns, strict=True):
                if len(set(column)) == 1:
                    rw.replace_uses(arg, column[0])
                    fixed[arg] = block
    remove_arguments(dict.fromkeys(fixed.values()), set(fixed))
    return bool(fixed)
