"""Symbol tables: looking a symbol up, making a fresh name, and finding and renaming references."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from gpuopt.ir.builtin.attributes import StringAttr, SymbolRef
from gpuopt.ir.interned import Attribute
from gpuopt.ir.operation import Op
from gpuopt.ir.traits import SYMBOL, SYMBOL_TABLE, UNREGISTERED


def symbols_of(table: Op) -> dict[str, Op]:
    """The symbols directly in `table`. The block keeps this up to date; do not change it."""
    block = table.regions[0].first
    return {} if block is None else block.symbol_index()


def nearest_table(op: Op | None) -> Op | None:
    """`op` if it is a symbol table, or else the closest one around it. An unknown op that holds a symbol is one."""
    while op is not None and not op.traits & SYMBOL_TABLE:
        inner, op = op, op.parent_op
        if op is not None and op.traits & UNREGISTERED and inner.traits & SYMBOL and len(op.regions) == 1:
            break
    return op


def lookup(origin: Op, symbol: str | SymbolRef) -> Op | None:
    """Resolve a reference in the symbol table nearest to `origin`."""
    found = table = nearest_table(origin)
    if isinstance(symbol, str):
        return table and symbols_of(table).get(symbol)
    for name in symbol.root, *symbol.nested:
        if found is None or not (found is table or found.traits & SYMBOL_TABLE):
            return None
        found = symbols_of(found).get(name)
    return found


def visibility(symbol: Op) -> str:
    given = symbol.get_attr("sym_visibility")
    return given.value if isinstance(given, StringAttr) else "public"


class FreshNames:
    """Hands out names that are free in one table, in constant time for each."""

    def __init__(self, table: Op) -> None:
        self.table = table
        self._next: dict[str | None, int] = {}

    def numbered(self, prefix: str) -> str:
        """The first free one of `prefix0`, `prefix1`..."""
        return self._first_free(prefix, prefix)

    def unique(self, name: str) -> str:
        """`name` if it is free, or else `name_N`, with one N counting up for the whole table."""
        return self._first_free(name + "_", None) if name in symbols_of(self.table) else name

    def _first_free(self, prefix: str, counter: str | None) -> str:
        taken, number = symbols_of(self.table), self._next.get(counter, 0)
        while f"{prefix}{number}" in taken:
            number += 1
        self._next[counter] = number + 1
        return f"{prefix}{number}"


@cache
def references_in(attr: Attribute) -> tuple[SymbolRef, ...]:
    """The symbol references in an attribute, at any depth."""
    if isinstance(attr, SymbolRef):
        return (attr,)
    return tuple([reference for part in attr.sub_elements for reference in references_in(part)])


def ops_in_scope(op: Op) -> Iterator[Op]:
    """The ops in `op`, parents first, but not those in nested symbol tables."""
    for region in op.regions:
        for block in region.blocks:
            for inner in block.ops:
                yield inner
                if inner.regions and not inner.traits & SYMBOL_TABLE:
                    yield from ops_in_scope(inner)


def symbol_uses(op: Op) -> Iterator[tuple[Op, SymbolRef]]:
    """Each reference on `op` and in its scope, with the op that holds it."""
    for user in (op, *ops_in_scope(op)):
        for reference in references_in(user.attrs):
            yield user, reference


def rewrite_references(op: Op, change: Callable[[SymbolRef], SymbolRef]) -> None:
    """Pass the references on `op` and in its scope through `change`."""

    def changed(attr: Attribute) -> Attribute:
        if isinstance(attr, SymbolRef):
            return change(attr)
        return attr.with_sub_elements(changed) if references_in(attr) else attr

    for user in (op, *ops_in_scope(op)):
        if references_in(user.attrs):
            user.attrs = user.attrs.with_sub_elements(changed)
