"""The verifier. IR that it accepts holds to these invariants:

1. Each op has the fields that it declares, and passes its own checks.
2. A block ends in a terminator, unless its op needs none; only there do branches stand.
3. No branch goes to an entry block or to another region, and each passes the right arguments.
4. A value's definition dominates its uses, except in graph regions and unreachable blocks.
5. No value is used across the boundary of an isolated op.
6. The symbols of a table have distinct names, and each op accepts the symbols that it names.

It is one walk, and every check runs on every op.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from gpuopt.ir.builtin.attributes import NO_ATTRS
from gpuopt.ir.interned import deeper
from gpuopt.ir.lazy import import_module
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.registry import find_dialect
from gpuopt.ir.traits import ISOLATED, NO_TERMINATOR, SYMBOL, SYMBOL_TABLE, TERMINATOR, UNREGISTERED
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.ir.verify.invariants import (
    check_block_counts,
    check_branch,
    check_counts,
    check_implicit_terminators,
    check_parent,
    check_properties,
    check_region_shapes,
    check_types,
)
from gpuopt.ir.verify.traits import check_traits

# A value is in scope while its `scope` is the verifier's. A mark that a failed run leaves behind does no harm,
# since its number comes round again only after two thousand million others.
_scopes = itertools.chain.from_iterable(itertools.repeat(range(1, 2**31)))
# What the ops' hooks have worked out and would share. It lasts for one `verify`, during which nothing changes.
findings: dict[object, Any] = {}


def verify(op: Op) -> None:
    """Raise a `CompileError` at the first fault in `op` or in anything that it holds."""
    verifier = _Verifier(op)
    try:
        verifier.op(op)
        verifier.check_suspects(0)
    finally:
        findings.clear()


class _Hooks:
    """What one class of op adds to the checks; None for each hook that it does not override."""

    def __init__(self, kind: type[Op]) -> None:
        self.parents = kind.parents
        self.implicit_terminator = kind.implicit_terminator
        self.verify_types = _overridden(kind, "verify_types")
        self.verify = _overridden(kind, "verify")
        self.verify_context = _overridden(kind, "verify_context")
        self.verify_regions = _overridden(kind, "verify_regions")
        self.verify_symbols = _overridden(kind, "verify_symbols")


def _overridden(kind: type[Op], name: str) -> Callable[[Op], None] | None:
    hook: Callable[[Op], None] = getattr(kind, name)
    return None if hook is getattr(Op, name) else hook


_hooks: dict[type[Op], _Hooks] = {}


def _hooks_of(op: Op) -> _Hooks:
    hooks = _hooks.get(type(op))
    if hooks is None:
        hooks = _hooks[type(op)] = _Hooks(type(op))
    return hooks


def _check_op_itself(op: Op, hooks: _Hooks) -> None:
    is_compound = bool(op.regions or op.successors)
    if not op.trait_bits & UNREGISTERED:
        check_counts(op)
        if hooks.parents and op.parent is not None:
            check_parent(op, hooks.parents)
        if op.regions:
            check_region_shapes(op, hooks.implicit_terminator is not None)
        check_properties(op)
        check_types(op)
        if hooks.verify_types is not None and not is_compound:
            hooks.verify_types(op)
        check_traits(op)
    if is_compound:
        if op.successors and op.next is not None:
            raise op.plain_error("operation with block successors must terminate its parent block")
        check_block_counts(op)
        if hooks.verify_types is not None:
            hooks.verify_types(op)
    if hooks.verify is not None:
        hooks.verify(op)
    if op.successors:
        check_branch(op)


def _check_dialect_attributes(op: Op) -> None:
    for name, attr in op.discardable.items:
        prefix, dot, _ = name.partition(".")
        dialect = find_dialect(prefix) if dot else None
        if dialect is not None and dialect.verify_attribute is not None:
            dialect.verify_attribute(op, name, attr)


def _check_position(op: Op) -> None:
    if op.trait_bits & TERMINATOR and op.next is not None:
        raise op.error("must be the last operation in the parent block")
    if op.trait_bits & SYMBOL:
        parent = op.owner_op()
        if parent is not None and not parent.trait_bits & (SYMBOL_TABLE | UNREGISTERED) and op.symbol_name is not None:
            raise op.error("symbol's parent must have the SymbolTable trait")


class _Verifier:
    def __init__(self, root: Op) -> None:
        self.root = root
        self.depth = 0
        self.scope = next(_scopes)
        self.defined: list[Value] = []  # in order, so that leaving a scope is popping
        self.dominance = Dominance()
        # Uses of values that were not in scope. Most are faults, but only a closer look tells.
        self.suspects: list[tuple[Op, Value]] = []
        self.symbol_users: list[Op] = []

    def op(self, op: Op) -> None:
        hooks = _hooks_of(op)
        _check_op_itself(op, hooks)
        if op.discardable is not NO_ATTRS:
            _check_dialect_attributes(op)
        _check_position(op)
        if hooks.verify_context is not None:
            hooks.verify_context(op)
        if hooks.verify_symbols is not None:
            self.symbol_users.append(op)
        if op.regions:
            self.depth = deeper(self.depth)
            self.regions(op, hooks)
            self.depth -= 1

    def define(self, value: Value) -> None:
        value.scope = self.scope
        self.defined.append(value)

    def forget_since(self, size: int) -> None:
        while len(self.defined) > size:
            value = self.defined.pop()
            value.scope = 0

    def block(self, block: Block) -> None:
        for arg in block.args:
            self.define(arg)
        op = block.first
        while op is not None:
            for value in op.operands:
                if value.scope != self.scope:
                    self.suspects.append((op, value))
            self.op(op)
            for value in op.results:
                self.define(value)
            op = op.next
        if block.last is None or not block.last.trait_bits & (TERMINATOR | UNREGISTERED):
            _check_open_end(block)

    def regions(self, op: Op, hooks: _Hooks) -> None:
        suspects, symbol_users, size = len(self.suspects), len(self.symbol_users), len(self.defined)
        flags, outer = op.trait_bits, self.scope
        if flags & ISOLATED:
            self.scope = next(_scopes)
        for region in op.regions:
            if region.first is None:
                continue
            if region.first.newest_use is not None:
                raise op.plain_error("entry block of region may not have predecessors")
            if region.first is region.last:
                self.block(region.first)
            else:
                self.blocks(region)
            self.forget_since(size)
        self.scope = outer
        if flags & ISOLATED and len(self.suspects) > suspects:
            self.check_isolation(op, suspects)
        if hooks.implicit_terminator is not None:
            check_implicit_terminators(op, hooks.implicit_terminator)
        if flags & SYMBOL_TABLE:
            _check_distinct_symbols(op)
        if flags & SYMBOL_TABLE or op is self.root:
            for user in self.symbol_users[symbol_users:]:
                user.verify_symbols()
            del self.symbol_users[symbol_users:]
        if hooks.verify_regions is not None:
            hooks.verify_regions(op)
        if flags & ISOLATED and len(self.suspects) > suspects:
            self.check_suspects(suspects)

    def blocks(self, region: Region) -> None:
        tree = self.dominance.tree(region)
        unreachable = [(block, 0) for block in region.blocks if block not in tree.children]
        sizes = [len(self.defined)]  # at each depth of the dominator tree
        for block, depth in tree.preorder + unreachable:
            self.forget_since(sizes[depth])
            self.block(block)
            del sizes[depth + 1 :]
            sizes.append(len(self.defined))

    def check_isolation(self, op: Op, start: int) -> None:
        for user, value in self.suspects[start:]:
            if value.block is None:
                raise user.error("uses a value whose definition was erased")
            if not [region for region in op.regions if region.contains(value.block)]:
                error = user.error("using value defined outside the region")
                raise error.note(op.loc, "required by region isolation constraints")

    def check_suspects(self, start: int) -> None:
        for user, value in self.suspects[start:]:
            assert user.parent and user.parent.parent
            region = user.parent.parent
            reachable = region.has_one_block or user.parent in self.dominance.tree(region).children
            if reachable and not self.dominance.dominates(value, user):
                error = user.plain_error(f"operand #{user.operands.index(value)} does not dominate this use")
                raise error.note(value.loc, _where_defined(value, user.parent))
        del self.suspects[start:]


def _check_open_end(block: Block) -> None:
    last, region = block.last, block.parent
    assert region is not None and region.parent is not None
    if region.first is region.last and region.parent.trait_bits & (NO_TERMINATOR | UNREGISTERED):
        return
    if last is None:
        raise region.parent.plain_error("empty block: expect at least a terminator")
    text = import_module("gpuopt.printer").op_in_message(last)
    newline = "\n" if "\n" in text else ""  # one of several lines starts on a line of its own
    raise last.plain_error(f"block with no terminator, has {newline}{text}")


def _where_defined(value: Value, use: Block) -> str:
    home = value.block
    if home is None or home.parent is None or use.parent is None:
        return "operand defined by an op that is in no block"
    if home is use or home.parent is use.parent:
        place = "in the same block" if home is use else "in the same region"
    elif home.parent.contains(use) or use.parent.contains(home):
        place = "in a parent region" if home.parent.contains(use) else "in a child region"
    elif value.op:
        place = "is neither in a parent nor in a child region"
    else:
        place = "neither in a parent nor in a child region"
    if value.op:
        return f"operand defined here (op {place})"
    return f"operand defined as a block argument (block #{home.parent.blocks.index(home)} {place})"


def _check_distinct_symbols(table: Op) -> None:
    if len(table.regions) != 1 or not table.regions[0].has_one_block:
        raise table.error("Operations with a 'SymbolTable' must have exactly one block")
    block = table.regions[0].entry
    symbols, op = block.symbol_index(True), block.first
    while op is not None:
        name = op.symbol_name
        if name is not None and symbols[name] is not op:
            error = op.plain_error(f"redefinition of symbol named '{name}'")
            raise error.note(symbols[name].loc, "see existing symbol definition here")
        op = op.next
