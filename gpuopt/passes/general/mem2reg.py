"""Turns slots of memory into SSA values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cmp_to_key

from gpuopt.interfaces.layout import layout_at
from gpuopt.interfaces.slots import SLOT_ALLOCATORS, SLOT_USERS, Slot, SlotAllocator, SlotUser, droppable
from gpuopt.interfaces.switches import passed_after
from gpuopt.ir import READ, WRITE, Block, Builder, Op, Region, Value, operand
from gpuopt.ir.lazy import Memo
from gpuopt.ir.verify.dominance import DominatorTree, is_graph
from gpuopt.passes.manager import Statistic

_PROMOTED = Statistic("promoted slots", "Total amount of memory slot promoted")
_ARGUMENTS = Statistic("new block args", "Total amount of new block argument inserted in blocks")


class _Access:
    def __init__(self, user: SlotUser[Op], effects: int) -> None:
        self.user = user
        self.reads, self.writes = bool(effects & READ), bool(effects & WRITE)


_Accesses = dict[Block, list[_Access]]  # in order


def mem2reg(root: Op, *, region_simplify: bool = True) -> None:
    """Replace a buffer on the stack that holds one value, and is only loaded and stored, by that value.

        %slot = memref.alloca() : memref<i32>
        memref.store %x, %slot[] : memref<i32>
        %y = memref.load %slot[] : memref<i32>   // its users now use %x

    Where paths join, blocks gain arguments. A buffer that a nested region accesses is left as it is.

    region-simplify: has no effect, as in mlir-opt.
    """
    allocators = [model(op) for op in root.walk_post() if (model := SLOT_ALLOCATORS.of(op))]
    promoter = _Promoter()
    while allocators:  # a slot whose address was in another can be promoted once that one is
        remaining = [each for each in allocators if not promoter.promote(each)]
        promoter.finish_branches()
        if len(remaining) == len(allocators):
            break
        allocators = remaining
    _PROMOTED.add(promoter.slots)
    _ARGUMENTS.add(promoter.arguments)


def _compare_places(first: _Access, second: _Access) -> int:
    return -1 if first.user.op.is_before(second.user.op) else 1


class _Graph:
    """The reachable blocks of a region."""

    def __init__(self, region: Region) -> None:
        tree = DominatorTree(region)
        self.order = {block: number for number, (block, _) in enumerate(tree.preorder)}
        self.dominator = {child: block for block, children in tree.children.items() for child in children}
        self.frontier: dict[Block, dict[Block, None]] = defaultdict(dict)  # the blocks where its dominance ends
        for block, above in self.dominator.items():
            for before in block.predecessors:
                while before in self.order and before is not above and block not in self.frontier[before]:
                    self.frontier[before][block] = None
                    before = self.dominator[before]

    def joins(self, accesses: _Accesses, home: Block) -> list[Block]:
        """The blocks that different values of a slot may reach, and that need its value."""
        writing = {home} | {block for block, each in accesses.items() if any([access.writes for access in each])}
        pending = [block for block, each in accesses.items() if each[0].reads and block is not home]
        live = set(pending)
        while pending:
            for before in pending.pop().predecessors:
                if before not in live and before not in writing:
                    live.add(before)
                    pending.append(before)
        found: dict[Block, None] = {}
        pending = list(writing)
        while pending:
            new = [block for block in self.frontier.get(pending.pop(), ()) if block in live and block not in found]
            found.update(dict.fromkeys(new))
            pending += new
        return sorted(found, key=self.order.__getitem__)


class _Passing(Op):
    """Uses a value until a branch does, so that a branch is changed once for all slots."""

    value: Value = operand()


class _Promoter:
    def __init__(self) -> None:
        self.slots = self.arguments = 0
        self.graphs = Memo(_Graph)
        self.passing: dict[Op, dict[int, list[Op]]] = defaultdict(lambda: defaultdict(list))

    def promote(self, allocator: SlotAllocator[Op]) -> bool:
        slot, home = allocator.whole(), allocator.op.parent
        if slot is None or not slot.pointer.is_used or home is None or home.parent is None or is_graph(home.parent):
            return False
        layout, others = layout_at(allocator.op), []
        accesses: _Accesses = defaultdict(list)
        for op in slot.pointer.users:
            model = SLOT_USERS.of(op)
            user = model(op, layout) if model else None
            if user and op.parent and op.parent.parent is home.parent and (effects := user.access(slot)):
                accesses[op.parent].append(_Access(user, effects))
            else:
                others.append(op)
        markers = droppable(others, layout)
        if markers is None:
            return False
        for each in accesses.values():
            each.sort(key=cmp_to_key(_compare_places))
        joins = self.graphs[home.parent].joins(accesses, home) if accesses.keys() - {home} else []
        if any([use.op.successor_operands(use.index) is None for block in joins for use in block.uses]):
            return False
        undefined = allocator.undefined(slot, Builder(allocator.op.loc).move_to_start(home))
        self._rewrite(slot, undefined, accesses, joins, markers)
        for marker in markers:
            marker.drop(Builder(marker.op.loc).move_before(marker.op))
        if undefined.op is not None and not undefined.is_used:
            undefined.op.erase()
        allocator.op.erase()
        self.slots += 1
        self.arguments += len(joins)
        return True

    def _rewrite(
        self, slot: Slot, undefined: Value, accesses: _Accesses, joins: list[Block], markers: Sequence[SlotUser[Op]]
    ) -> None:
        home, b = slot.pointer.block, Builder()
        assert home and home.parent
        graph = self.graphs[home.parent] if accesses.keys() - {home} else None
        order, dominator = (graph.order, graph.dominator) if graph else ({}, {})
        held: dict[Block, Value] = {home: undefined}  # at the end of each block, as far as it has been gone through

        def held_in(block: Block) -> Value:
            path = []
            while block not in held and block in dominator:
                path.append(block)
                block = dominator[block]
            held.update(dict.fromkeys(path, held.get(block, undefined)))
            return held.get(block, undefined)

        for block in joins:
            held[block] = block.add_arg(slot.type, slot.pointer.loc)
            b.move_to_start(block)
            for marker in markers:
                marker.note_value(held[block], b)
        for block in sorted(accesses, key=lambda each: order.get(each, -1)):
            value = held_in(block) if accesses[block][0].reads else undefined
            for access in accesses[block]:
                user = access.user
                b.move_after(user.op)
                b.loc = user.op.loc
                value = user.promote(slot, value, b)
                if access.writes:
                    for marker in markers:
                        marker.note_value(value, b)
                user.op.erase()
            held[block] = value
        for use in [use for block in joins for use in block.uses]:
            assert use.op.parent
            self.passing[use.op][use.index].append(_Passing(held_in(use.op.parent)))

    def finish_branches(self) -> None:
        for branch, edges in self.passing.items():
            passed = passed_after(branch, {})
            branch.set_successor_operands(
                {index: [*passed[index], *[op.operands[0] for op in ops]] for index, ops in edges.items()}
            )
            for op in [op for ops in edges.values() for op in ops]:
                op.erase()
        self.passing.clear()
