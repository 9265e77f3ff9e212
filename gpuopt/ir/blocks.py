"""Blocks and regions. A block's ops, and a region's blocks, are doubly linked lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gpuopt.ir.interned import Type
from gpuopt.ir.locations import UNKNOWN, Location
from gpuopt.ir.traits import TERMINATOR, UNREGISTERED
from gpuopt.ir.values import BlockArgument, Used

if TYPE_CHECKING:
    from gpuopt.ir.operation import Op

# Old values and blocks to the new ones that stand for them in a copy.
ValueMap = dict[Any, Any]


class Block(Used):
    """Arguments and a sequence of ops. Its uses are the branches to it."""

    __slots__ = ("args", "first", "last", "name", "next", "order", "parent", "prev", "symbols")
    name: str  # what the printer last called it

    def __init__(self, types: Iterable[Type] = (), loc: Location = UNKNOWN) -> None:
        self.args = [BlockArgument(type, self, loc) for type in types]
        self.first: Op | None = None
        self.last: Op | None = None
        self.parent: Region | None = None
        self.prev: Block | None = None
        self.next: Block | None = None
        self.uses = []
        # Two indexes, each built when first needed: by `Op.is_before`, and by `symbols_of`.
        self.order: dict[Op, int] | None = None
        self.symbols: dict[str, Op] | None = None

    @property
    def ops(self) -> list[Op]:
        """A snapshot, so the block may change while it is looped over."""
        ops = []
        op = self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    @property
    def arg_types(self) -> tuple[Type, ...]:
        return tuple([arg.type for arg in self.args])

    @property
    def parent_op(self) -> Op | None:
        return self.parent.parent if self.parent else None

    @property
    def is_entry(self) -> bool:
        return self.prev is None

    @property
    def terminator(self) -> Op | None:
        last = self.last
        return last if last and last.traits & (TERMINATOR | UNREGISTERED) else None

    @property
    def successors(self) -> Sequence[Block]:
        return self.last.successors if self.last else ()

    @property
    def predecessors(self) -> list[Block]:
        """One for each branch to this block, newest first."""
        return [op.parent for op in reversed(list(self.uses)) if op.parent]

    def add_arg(self, type: Type, loc: Location = UNKNOWN, at: int | None = None) -> BlockArgument:
        arg = BlockArgument(type, self, loc)
        self.args.insert(len(self.args) if at is None else at, arg)
        return arg

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Link a detached op in before `before`, or at the end."""
        op.parent = self
        op.next = before
        if before is None:
            prev = op.prev = self.last
            self.last = op
        else:
            prev = op.prev = before.prev
            before.prev = op
        if prev is None:
            self.first = op
        else:
            prev.next = op
        self.order = None
        if self.symbols is not None and (name := op.symbol_name) is not None:
            self.symbols[name] = op

    def take_ops(self, source: Block, before: Op | None = None, start: Op | None = None) -> None:
        """Move here the ops of `source`: all, or those from `start` on."""
        op = start or source.first
        while op is not None:
            following = op.next
            op.detach()
            self.insert(op, before)
            op = following

    def split(self, before: Op | None) -> Block:
        """Move `before` and all after it to a new block that follows this one."""
        assert self.parent
        rest = self.parent.insert(Block(), self.next)
        if before:
            rest.take_ops(self, start=before)
        return rest

    def replace_uses(self, new: Block) -> None:
        """Make the branches to this block go to `new`."""
        for op in self.users:
            op.set_successors([new if each is self else each for each in op.successors])

    def detach(self) -> None:
        region, prev, following = self.parent, self.prev, self.next
        if region is None:
            return
        if prev:
            prev.next = following
        else:
            region.first = following
        if following:
            following.prev = prev
        else:
            region.last = prev
        self.parent = self.prev = self.next = None

    def erase(self) -> None:
        for op in self.ops:
            op.erase()
        self.detach()


class Region:
    """A sequence of blocks, owned by an op."""

    __slots__ = ("first", "last", "parent")

    def __init__(self, *blocks: Block) -> None:
        self.first: Block | None = None
        self.last: Block | None = None
        self.parent: Op | None = None
        for block in blocks:
            self.insert(block)

    @property
    def blocks(self) -> list[Block]:
        """A snapshot, so the region may change while it is looped over."""
        blocks = []
        block = self.first
        while block is not None:
            blocks.append(block)
            block = block.next
        return blocks

    @property
    def is_empty(self) -> bool:
        return self.first is None

    @property
    def has_one_block(self) -> bool:
        return self.first is not None and self.first is self.last

    @property
    def entry(self) -> Block:
        assert self.first, "the region is empty"
        return self.first

    @property
    def args(self) -> list[BlockArgument]:
        return self.first.args if self.first else []

    def insert(self, block: Block, before: Block | None = None) -> Block:
        """Move `block` in before `before`, or to the end."""
        block.detach()
        block.parent = self
        block.next = before
        block.prev = before.prev if before else self.last
        if before:
            before.prev = block
        else:
            self.last = block
        if block.prev:
            block.prev.next = block
        else:
            self.first = block
        return block

    def take_blocks(self, source: Region, before: Block | None = None) -> None:
        for block in source.blocks:
            self.insert(block, before)

    def walk(self) -> Iterator[Op]:
        """The ops in this region at any depth, parents first."""
        for block in self.blocks:
            for op in block.ops:
                yield from op.walk()

    def contains(self, block: Block | None) -> bool:
        """Whether `block` is in this region, at any depth."""
        while block is not None and block.parent is not self:
            owner = block.parent_op
            block = owner.parent if owner else None
        return block is not None

    def clone(self, mapping: ValueMap | None = None) -> Region:
        """A deep copy. An argument that `mapping` already has is left out of the copy."""
        mapping = {} if mapping is None else mapping
        copy = self.copy_once(mapping)
        for op in copy.walk():
            op.remap(mapping)
        return copy

    def copy_once(self, mapping: ValueMap) -> Region:
        """The first half of cloning: a use that precedes its definition still names the old value."""
        copy = Region()
        blocks = self.blocks
        for block in blocks:
            new = mapping[block] = copy.insert(Block())
            for arg in block.args:
                if arg not in mapping:
                    mapping[arg] = new.add_arg(arg.type, arg.loc)
        for block in blocks:
            new = mapping[block]
            for op in block.ops:
                new.insert(op.copy_once(mapping))
        return copy
