"""Libraries of named sequences, which one pass loads from files for the interpreter to use."""

from __future__ import annotations

import os
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from gpuopt.dialects.transform.ops.sequences import NamedSequence
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import CompileError, DictAttr, Op, StringAttr, SymbolRef
from gpuopt.ir.strings import from_bytes
from gpuopt.ir.symbols import FreshNames, rewrite_references, symbols_of, visibility
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module

_LIBRARIES: WeakKeyDictionary[Op, Op] = WeakKeyDictionary()  # by the outermost op of the program
_MARKS = "transform.consumed", "transform.readonly"


def _outermost(op: Op) -> Op:
    return [op, *op.ancestors()][-1]


def library_for(op: Op) -> Op | None:
    return _LIBRARIES.get(_outermost(op))


def transform_preload_library(root: Op, *, transform_library_paths: Sequence[str] = ()) -> None:
    """Load named sequences from files, for a later `-transform-interpreter`.

        gpuopt matmul.mlir -transform-preload-library=transform-library-paths=tile.mlir -transform-interpreter

    runs the `@__transform_main` of `tile.mlir`, or gives bodies to the sequences that `matmul.mlir` only declares.

    transform-library-paths: files, and folders whose `.mlir` files are all loaded.
    """
    for path in [file for each in transform_library_paths for file in _files_at(each, root)]:
        try:
            with open(path, "rb") as file:
                module = parse_module(from_bytes(file.read()), path)
        except OSError as error:
            raise root.plain_error(f"failed to open transform file '{path}': {error.strerror}") from None
        verify(module)
        library = _LIBRARIES.setdefault(_outermost(root), module)
        if library is not module:
            merge_symbols(library, module)


def _files_at(path: str, root: Op) -> list[str]:
    if os.path.isdir(path):
        return sorted([entry.path for entry in os.scandir(path) if entry.name.endswith(".mlir") and entry.is_file()])
    if not os.path.exists(path):
        raise root.plain_error(f"'{path}' is neither a file nor a directory")
    return [path]


def _declares(declaration: Op, other: Op) -> bool:
    """Whether `other` can stand for it."""
    if not isinstance(declaration, NamedSequence) or not isinstance(other, NamedSequence):
        return False
    return declaration.is_declaration and (visibility(other) == "public" or other.is_declaration)


def _rename(symbol: Op, table: Op, other_table: Op) -> None:
    old = SymbolRef(symbol.symbol_name or "")
    fresh = FreshNames(table)
    name = fresh.numbered(f"{old.root}_")
    while name in symbols_of(other_table):
        name = fresh.numbered(f"{old.root}_")
    rewrite_references(table, lambda reference: SymbolRef(name) if reference is old else reference)
    symbol.set_attr("sym_name", StringAttr(name))


def _merge_declaration(declaration: NamedSequence, kept: NamedSequence) -> None:
    if declaration.function_type is not kept.function_type:
        types = f"('{kept.function_type}' vs '{declaration.function_type}')"
        raise declaration.plain_error(f"external definition has a mismatching signature {types}")
    merged = []
    for number in range(len(kept.function_type.inputs)):
        ours = dict(declaration.attrs_of_argument(number).items)
        theirs = dict(kept.attrs_of_argument(number).items)
        marks = {name: attr for name, attr in ours.items() if name in _MARKS}
        if theirs.keys() & _MARKS and theirs.keys() & _MARKS != marks.keys():
            mismatch = f"mismatching consumption annotations for argument #{number}"
            raise declaration.plain_error(f"external definition has {mismatch}")
        merged.append(DictAttr.of(theirs | marks))
    kept.set_attr("arg_attrs", attrs_list(merged))
    declaration.erase()


def merge_symbols(table: Op, other: Op) -> None:
    """Move the symbols of `other` to `table`. A definition replaces a declaration; a private symbol gives way."""
    for name, theirs in list(symbols_of(other).items()):
        ours = symbols_of(table).get(name)
        if ours is None or _declares(ours, theirs) or _declares(theirs, ours):
            continue
        if visibility(ours) == "private":
            _rename(ours, table, other)
        elif visibility(theirs) == "private":
            _rename(theirs, other, table)
        else:
            error = CompileError(f"doubly defined symbol @{name}", ours.loc)
            raise error.note(theirs.loc, "previously defined here")
    for theirs in [op for op in other.regions[0].entry.ops if op.symbol_name is not None]:
        ours = symbols_of(table).get(theirs.symbol_name or "")
        if isinstance(ours, NamedSequence) and isinstance(theirs, NamedSequence):
            declaration, kept = (theirs, ours) if _declares(theirs, ours) else (ours, theirs)
            _merge_declaration(declaration, kept)
        if not theirs.is_erased:
            table.regions[0].entry.insert(theirs)
    verify(table)
