"""The pass that keeps one of several functions that are alike."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.calls import symbols_named_by
from gpuopt.dialects import func
from gpuopt.ir import SYMBOL_TABLE, Attribute, Op, SymbolRef
from gpuopt.ir.symbols import lookup, references_in
from gpuopt.passes.general.cse import regions_fingerprint


def duplicate_function_elimination(root: Op) -> None:
    """Remove each function that differs from an earlier one of its module only in its name, and use that instead.

    func.func @first(%x: i32) -> i32 { return %x : i32 }
    func.func @second(%y: i32) -> i32 { return %y : i32 }   // removed; its callers now call @first
    """
    ops = root.walk()
    twins = _find_twins(ops)
    if not twins:
        return
    for op in ops:
        if not twins.keys().isdisjoint(symbols_named_by(op)):
            _redirect(op, twins)
    for function in twins:
        function.erase()


def _find_twins(ops: Sequence[Op]) -> dict[Op, str]:
    """For each function that repeats another of its module, the name of the first."""
    firsts: dict[object, str] = {}
    twins: dict[Op, str] = {}
    for function in ops:
        if isinstance(function, func.Func) and not function.is_declaration:
            attrs = tuple([(name, attr) for name, attr in function.attrs.items if name != "sym_name"])
            first = firsts.setdefault((function.parent, attrs, regions_fingerprint(function, {})), function.sym_name)
            table = function.parent_op
            if first != function.sym_name and table is not None and table.traits & SYMBOL_TABLE:
                twins[function] = first
    return twins


def _redirect(user: Op, twins: dict[Op, str]) -> None:
    # What a symbol table's own attributes name is looked up around it.
    origin = user.parent_op if user.traits & SYMBOL_TABLE and user.parent_op else user

    def redirected(attr: Attribute) -> Attribute:
        if not isinstance(attr, SymbolRef):
            return attr.with_sub_elements(redirected) if references_in(attr) else attr
        named = lookup(origin, attr)
        if named is None or named not in twins:
            return attr
        return SymbolRef(attr.root, (*attr.nested[:-1], twins[named])) if attr.nested else SymbolRef(twins[named])

    user.attrs = user.attrs.with_sub_elements(redirected)
