"""Gives functions the scopes that LLVM needs to keep their locations as debug information."""

from __future__ import annotations

import posixpath
from typing import Literal

from gpuopt.dialects import builtin, llvm
from gpuopt.dialects.llvm.attributes import debug_info as di, dwarf
from gpuopt.ir import UNIT, Op
from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.locations import CallSiteLoc, FileLoc, FusedLoc, Location, LocationAttr, NameLoc, fuse, resolve_location

EmissionKind = Literal["None", "Full", "LineTablesOnly", "DebugDirectivesOnly"]


def ensure_debug_info_scope_on_llvm_func(
    root: builtin.Module, *, emission_kind: EmissionKind = "LineTablesOnly"
) -> None:
    """Give each `llvm.func` that lacks one a subprogram, so that its locations become line tables.

        llvm.func @f() { ... } loc("a.mlir":3:1)
        // becomes
        #di_subprogram = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #di_compile_unit, name = "f", ...>
        llvm.func @f() { ... } loc(fused<#di_subprogram>["a.mlir":3:1])

    An op that was inlined, or that comes from another file than its function, gets a scope for that file.

    emission-kind: how much debug information LLVM is to write.
    """
    add_debug_scopes(root, emission_kind)


def add_debug_scopes(module: Op, emission_kind: EmissionKind) -> None:
    """For a module of any kind."""
    unit = di.scope_in(module.loc, di.DICompileUnit) or di.DICompileUnit(
        id=DistinctAttr(UNIT, object()),
        source_language=dwarf.LANG_C,
        file=_file(_position(module.loc)),
        producer="MLIR",
        is_optimized=True,
        emission_kind=dwarf.EMISSION_KINDS.index(emission_kind),
    )
    for function in module.find(llvm.Func):
        _scope_ops(function, di.scope_in(function.loc, di.DISubprogram) or _add_subprogram(function, unit))


def _position(loc: Location) -> FileLoc | None:
    """That of an inlined op is where it was inlined."""
    match found := resolve_location(loc):
        case NameLoc():
            return _position(found.child)
        case CallSiteLoc():
            return _position(found.caller)
        case FusedLoc():
            return next(filter(None, map(_position, found.parts)), None)
    return found if isinstance(found, FileLoc) else None


def _file(position: FileLoc | None) -> di.DIFile:
    directory, name = posixpath.split(position.file if position else "<unknown>")
    return di.DIFile(name, directory)


def _add_subprogram(function: llvm.Func, unit: di.DICompileUnit) -> di.DISubprogram:
    home, masks, name = _position(function.loc), dwarf.SUBPROGRAM_MASKS, function.sym_name
    file, line = (_file(home), home.line) if home else (unit.file, 1)
    scope = di.DISubprogram(
        scope=file,
        name=name,
        linkage_name=name,
        file=file,
        line=line,
        scope_line=line,
        subprogram_flags=masks["Optimized"],
        type=di.DISubroutineType(dwarf.CC_NORMAL),
    )
    if not function.is_declaration:
        flags = masks["Optimized"] | masks["Definition"]
        scope = scope.replace(id=DistinctAttr(UNIT, object()), compile_unit=unit, subprogram_flags=flags)
    function.loc = fuse([function.loc], scope)
    return scope


def _scope_ops(function: llvm.Func, scope: di.DISubprogram) -> None:
    home = _position(function.loc)
    for op in function.body.walk():
        loc = resolve_location(op.loc)
        if isinstance(loc, CallSiteLoc):
            op.loc = CallSiteLoc(_in_own_file(loc.callee, scope), loc.caller)
        elif home and (position := _position(loc)) and position.file != home.file:
            op.loc = fuse([loc], di.DILexicalBlockFile(scope, _file(position), 0))


def _in_own_file(callee: LocationAttr, outer: di.DIScope) -> LocationAttr:
    position = _position(callee)
    if position is None:
        return callee
    scope = di.DILexicalBlockFile(outer, _file(position), 0)
    return fuse([_in_own_file(callee.callee, scope) if isinstance(callee, CallSiteLoc) else callee], scope)
