"""The pass that hides a module's symbols from outside."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import SYMBOL, SYMBOL_TABLE, Op, StringAttr


def symbol_privatize(root: Op, *, exclude: Sequence[str] = ()) -> None:
    """Make the symbols directly in the op private, so that other passes may change or remove them.

        func.func @helper() { ... }   // becomes func.func private @helper()

    exclude: the names of the symbols to leave as they are.
    """
    kept = set(exclude)
    for op in root.children:
        if op.traits & (SYMBOL | SYMBOL_TABLE) and op.symbol_name is not None and op.symbol_name not in kept:
            op.set_attr("sym_visibility", StringAttr("private"))
