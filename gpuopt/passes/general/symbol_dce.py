"""The pass that removes symbols which nothing can refer to."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.ir import SYMBOL, SYMBOL_TABLE, Op, SymbolRef
from gpuopt.ir.symbols import nearest_table, ops_in_scope, references_in, symbols_of, visibility
from gpuopt.passes.manager import Statistic

_REMOVED = Statistic("num-dce'd", "Number of symbols DCE'd")


def symbol_dce(root: Op) -> None:
    """Remove the symbols that are hidden from outside and that nothing live refers to.

    func.func private @unused() { ... }   // removed, with all that only it calls
    func.func @main() { ... }
    """
    if not root.traits & SYMBOL_TABLE:
        raise root.error(" was scheduled to run under SymbolDCE, but does not define a symbol table")
    live, removed = _live_symbols(root), 0
    for table in root.walk_post():
        if table.traits & SYMBOL_TABLE:
            for op in _members(table):
                if _is_symbol(op) and op not in live:
                    op.erase()
                    removed += 1
    _REMOVED.add(removed)


def _is_symbol(op: Op) -> bool:
    return bool(op.traits & (SYMBOL | SYMBOL_TABLE)) and op.symbol_name is not None


def _members(table: Op) -> list[Op]:
    return [op for block in table.regions[0].blocks for op in block.ops]


def _is_needed(op: Op, hidden: bool) -> bool:
    return not _is_symbol(op) or visibility(op) == "public" or (visibility(op) == "nested" and not hidden)


def _live_symbols(root: Op) -> set[Op]:
    # Nothing outside can refer into a hidden table, so `nested` visibility keeps nothing alive there.
    hidden = {root: root.parent is None or not _is_symbol(root) or visibility(root) == "private"}
    pending = [op for op in _members(root) if _is_needed(op, hidden[root])]
    live = set(pending)
    while pending:
        op = pending.pop()
        table = nearest_table(op.parent_op)
        assert table
        needed: list[Op] = []
        users = [op] if op.traits & SYMBOL_TABLE else [op, *ops_in_scope(op)]
        for user in users:
            if user.traits & SYMBOL_TABLE:
                hidden[user] = hidden.get(table, True) or not _is_symbol(user) or visibility(user) == "private"
                needed += [member for member in _members(user) if _is_needed(member, hidden[user])]
            for reference in references_in(user.attrs):
                needed += _path(table, reference)
        pending += [each for each in dict.fromkeys(needed) if each not in live]
        live.update(needed)
    return live


def _path(table: Op, reference: SymbolRef) -> Iterator[Op]:
    """The symbols that a reference goes through."""
    for name in (reference.root, *reference.nested):
        found = symbols_of(table).get(name) if table.traits & SYMBOL_TABLE else None
        if found is None:
            return
        yield found
        table = found
