"""The pass that keeps one of several functions that are alike."""

from __future__ import annotations

from gpuopt.analysis.calls import symbols_named_by
from gpuopt.dialects import func
from gpuopt.ir import SYMBOL_TABLE, Attribute, Op, SymbolRef
from gpuopt.ir.symbols import lookup, references_in, symbols_of
from gpuopt.passes.general.cse import regions_fingerprint


def duplicate_function_elimination(root: Op) -> None:
    """Remove each function that differs from an earlier one of its module only in its name, and use that instead.

    func.func @first(%x: i32) -> i32 { return %x : i32 }
    func.func @second(%y: i32) -> i32 { return %y : i32 }   // removed; its callers now call @first
    """
    ops = root.walk()
    twins: dict[Op | None, str] = {}
    for table in ops:
        firsts: dict[object, str] = {}
        for function in table.regions[0].entry.ops if table.traits & SYMBOL_TABLE and symbols_of(table) else ():
            if isinstance(function, func.Func) and not function.is_declaration:
                attrs = tuple([entry for entry in function.attrs.items if entry[0] != "sym_name"])
                first = firsts.setdefault((attrs, regions_fingerprint(function, {})), function.sym_name)
                if first != function.sym_name:
                    twins[function] = first
    for op in ops if twins else ():
        if not twins.keys().isdisjoint(symbols_named_by(op)):
            _redirect(op, twins)
    for function in filter(None, twins):
        function.erase()


def _redirect(user: Op, twins: dict[Op | None, str]) -> None:
    origin = (user.parent_op if user.traits & SYMBOL_TABLE else None) or user

    def redirected(attr: Attribute) -> Attribute:
        if not isinstance(attr, SymbolRef):
            return attr.with_sub_elements(redirected) if references_in(attr) else attr
        root, *nested = *(attr.root, *attr.nested)[:-1], twins.get(lookup(origin, attr), attr.leaf)
        return SymbolRef(root, tuple(nested))

    user.attrs = user.attrs.with_sub_elements(redirected)
