"""Building IR at an insertion point, and changing it so that a driver can follow the changes."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from typing import Self, cast

from gpuopt.ir.folding import fold_fully, materialize_constant
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN, Location
from gpuopt.ir.operation import AnyOp, Block, Op, Operation, Region, Value, ValueMap
from gpuopt.ir.plugins import loaded_plugins

# What stands for an op's results: one value, several, or another op's results.
Replacement = Value | Sequence[Value] | Op


def values_of(replacement: Replacement) -> Sequence[Value]:
    if isinstance(replacement, Value):
        return (replacement,)
    return replacement.results if isinstance(replacement, Operation) else replacement


class Listener:
    """Is told of each change that is made through a builder or a rewriter, and so by a driver."""

    def inserted(self, op: Op) -> None:
        """After a new op is inserted."""

    def changed(self, op: Op) -> None:
        """After an op is changed in place, or moved."""

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        """Before `values` come to stand for the op's results. It is erased next."""

    def erased(self, op: Op) -> None:
        """Before an op is erased; the ops in it are reported first."""


class Builder:
    """Inserts ops into `block` before `before`, or at its end, and gives them the location `loc`.

    `b(arith.AddI(x, y))` inserts an op and returns its one result; `b.insert(op)` returns the op.
    """

    block: Block

    def __init__(self, loc: Location = UNKNOWN, listener: Listener | None = None) -> None:
        self.block = None  # type: ignore[assignment]
        self.before: Op | None = None
        self.loc = loc
        self.listener = listener
        self.inserted: list[Op] = []  # for drivers, which empty it
        self.erased: list[Op] = []  # likewise

    def move_before(self, op: Op) -> Self:
        assert op.parent is not None, "the op is in no block"
        self.block, self.before = op.parent, op
        return self

    def build_at(self, op: Op) -> Self:
        """New ops go before `op` and get its location, as they do when a rule is called on it."""
        self.loc = op.loc
        return self.move_before(op)

    def move_after(self, op: Op) -> Self:
        assert op.parent is not None, "the op is in no block"
        self.block, self.before = op.parent, op.next
        return self

    def move_to_start(self, block: Block) -> Self:
        self.block, self.before = block, block.first
        return self

    def move_to_end(self, block: Block) -> Self:
        self.block, self.before = block, None
        return self

    def move_after_definition(self, value: Value) -> Self:
        assert value.block
        return self.move_after(value.op) if value.op else self.move_to_start(value.block)

    def excursion(self) -> _Excursion:
        """After `with`, come back to this point and location."""
        return _Excursion(self)

    def place(self, op: Op) -> None:
        if self.block is None:
            raise ValueError("the builder has no place to insert at; call move_before or move_to_end first")
        if op.loc is UNKNOWN:
            op.loc = self.loc
        self.block.insert(op, self.before)
        self.inserted.append(op)
        if self.listener is not None:
            self.listener.inserted(op)

    def insert(self, op: AnyOp) -> AnyOp:
        self.place(op)
        return op

    def __call__(self, op: Op) -> Value:
        return self.place_for_result(op)

    def place_for_result(self, op: Op) -> Value:
        if not op.results:
            raise TypeError(f"'{op.name}' has no result to give, so it goes in with the builder's insert(op)")
        self.place(op)
        return op.results[0]

    def clone(self, op: AnyOp, mapping: ValueMap | None = None) -> AnyOp:
        copy = op.clone(mapping)
        self.block.insert(copy, self.before)
        self.note_inserted(copy.walk())
        return copy

    def note_inserted(self, ops: Sequence[Op]) -> None:
        """Say that these new ops were put in place by other means."""
        self.inserted.extend(ops)
        if self.listener is not None:
            for op in ops:
                self.listener.inserted(op)

    def discard(self, op: Op) -> None:
        """Erase an op, and tell the listener."""
        if self.listener is not None:
            for each in op.walk_post():
                self.listener.erased(each)
        if self.before is op:
            self.before = op.next
        op.erase_into(self.erased)

    def free_erased(self) -> None:
        """When gpuopt has done with the ops that it has erased. A user's code may still read them."""
        if not gc.isenabled() and not loaded_plugins:
            for op in self.erased:
                op.dismantle()
        self.erased = []

    def fold(self, op: Op) -> Value:
        """Like calling the builder, but an op that folds is not inserted: MLIR's `createOrFold`."""
        self.insert(op)
        folded = fold_fully(op)
        if not folded:
            return op.results[0]
        (found,) = folded
        constant = materialize_constant(op.dialect, found, op.result.type) if isinstance(found, Attribute) else None
        if constant is None and isinstance(found, Attribute):
            return op.results[0]
        self.discard(self.inserted.pop())
        return self(constant) if constant else cast(Value, found)


class _Excursion:
    def __init__(self, b: Builder) -> None:
        self.b = b

    def __enter__(self) -> None:
        self.saved = self.b.block, self.b.before, self.b.loc

    def __exit__(self, *error: object) -> None:
        b = self.b
        b.block, b.before, b.loc = self.saved
        if b.before is not None and b.before.parent is not None:
            b.block = b.before.parent


class Rewriter(Builder):
    """A builder that also replaces and erases. A rule makes all its changes through one."""

    def changed(self, op: Op) -> None:
        """Say that `op` was changed in place, or moved."""
        if self.listener is not None:
            self.listener.changed(op)

    def replace_uses(self, old: Value, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        users = old.users if where is None else list(filter(where, old.users))
        old.replace_uses(new, where)
        for user in users:
            self.changed(user)

    def replace(self, op: Op, replacement: Replacement) -> None:
        """Make the users of `op` use the replacement, and erase `op`. A new op is inserted first."""
        values = self.begin_replacing(op, replacement)
        for old in op.results:
            self.replace_uses(old, values[old.number])
        self.erase(op)

    def begin_replacing(self, op: Op, replacement: Replacement) -> Sequence[Value]:
        if isinstance(replacement, Operation) and replacement.parent is None:
            self.place(replacement)
        values = values_of(replacement)
        if len(values) != len(op.results):
            raise ValueError(f"'{op.name}' has {len(op.results)} results, but its replacement has {len(values)}")
        if self.listener is not None:
            self.listener.replaced(op, values)
        return values

    def erase(self, op: Op) -> None:
        self.discard(op)

    def erase_block(self, block: Block) -> None:
        for op in reversed(block.ops):
            self.erase(op)
        block.detach()

    def inline_block(self, source: Block, into: Block, before: Op | None, args: Sequence[Value] = ()) -> None:
        """Move the ops of `source` into a block, with `args` for its arguments, and drop it."""
        for old, new in zip(source.args, args, strict=True):
            self.replace_uses(old, new)
        ops = source.ops
        into.take_ops(source, before)
        source.detach()
        for op in ops:
            self.changed(op)

    def add_block(self, region: Region, block: Block | None = None, before: Block | None = None) -> Block:
        """Add a block to `region` and move to its end."""
        block = region.insert(block or Block(), before)
        self.move_to_end(block)
        return block
