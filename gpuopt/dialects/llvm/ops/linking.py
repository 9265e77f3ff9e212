"""What a module tells the linker and the loader: other names for symbols, what to run at start and end, and flags."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.constants import DSOLocalEquivalentAttr, ZeroAttr
from gpuopt.dialects.llvm.attributes.enums import LINKAGE, UNNAMED_ADDR, VISIBILITY
from gpuopt.dialects.llvm.attributes.module_flags import ModuleFlagAttr
from gpuopt.dialects.llvm.ops.functions import Func
from gpuopt.dialects.llvm.ops.globals import AddressOf, Global
from gpuopt.dialects.llvm.ops.symbols import (
    global_prefix_text,
    is_global_type,
    read_global_prefix,
    read_symbol_prefix,
    spaced,
    verify_module_level,
)
from gpuopt.dialects.llvm.types import POINTER, PointerType
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import (
    CONSTANT,
    ISOLATED,
    PURE,
    SINGLE_BLOCK,
    SYMBOL,
    Attribute,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    StringAttr,
    SymbolRef,
    Type,
    Value,
    prop,
    region,
    result,
    symbol_text,
)
from gpuopt.ir.properties import ARRAY, FLAG, FLAT_SYMBOL_REF, I32, I32_LIST, STRING_LIST, SYMBOL_NAME, TYPE, ArrayOf
from gpuopt.ir.symbols import lookup

_LINKAGES = "private", "internal", "linkonce", "weak", "linkonce_odr", "weak_odr", "external"
_SYMBOLS = ArrayOf(FLAT_SYMBOL_REF, "flat symbol ref array attribute")


def _verify_linkage(op: Alias | IFunc, noun: str, allowed: Sequence[str]) -> None:
    if op.linkage not in allowed:
        options = f"{', '.join(allowed[:-1])} or {allowed[-1]}"
        raise op.error(f"'{op.linkage}' linkage not supported in {noun}, available options: {options}")


class Alias(Op, name="llvm.mlir.alias", traits=SYMBOL | ISOLATED | SINGLE_BLOCK):
    """Another name for the address that its region returns."""

    sym_name: str = prop(SYMBOL_NAME)
    alias_type: Type = prop(TYPE)
    linkage: str = prop(LINKAGE)
    initializer: Region = region(1, 1)
    dso_local: bool = prop(FLAG)
    thread_local: bool = prop(FLAG, "thread_local_")
    unnamed_addr: str | None = prop(UNNAMED_ADDR, optional=True)
    visibility: str = prop(VISIBILITY, "visibility_", default="")
    implicit_terminator = "llvm.return"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs = read_global_prefix(p) | {"sym_name": StringAttr(p.symbol_name())} | p.attr_dict()
        return cls.create(attrs=attrs | {"alias_type": p.colon_type()}, regions=[p.region()])

    def print(self, p: Printer) -> None:
        p.write(global_prefix_text(self.linkage, self.visibility, self.thread_local, self.unnamed_addr))
        p.write(f" {symbol_text(self.sym_name)}")
        p.attr_dict(self, ("sym_name", "alias_type", "linkage", "unnamed_addr", "thread_local_", "visibility_"))
        p.write(f" : {self.alias_type.text} ")
        p.region(self.initializer, entry_args=False)

    @property
    def address(self) -> Value | None:
        end = None if self.initializer.is_empty else self.initializer.entry.last
        return end.operands[0] if end and end.operands else None

    @property
    def addr_space(self) -> int:
        type = self.address.type if self.address else None
        return type.address_space if isinstance(type, PointerType) else 0

    def verify(self) -> None:
        if not is_global_type(self.alias_type):
            raise self.error("expects type to be a valid element type for an LLVM global alias")
        _verify_linkage(self, "aliases", (*_LINKAGES, "available_externally"))

    def verify_regions(self) -> None:
        if self.address is None or not isinstance(self.address.type, PointerType):
            raise self.error("initializer region must always return a pointer")
        for op in self.initializer.entry.ops:
            if not is_effect_free(op):
                raise op.plain_error("ops with side effects are not allowed in alias initializers")


def _behind_aliases(symbol: Op | None) -> Op | None:
    """The symbol that a chain of plain aliases ends in. An alias that computes its address ends the chain."""
    seen = set()
    while isinstance(symbol, Alias) and symbol not in seen and symbol.address:
        seen.add(symbol)
        if isinstance(source := symbol.address.op, AddressOf):
            symbol = lookup(symbol, source.global_name)
    return symbol


class IFunc(Op, name="llvm.mlir.ifunc", traits=SYMBOL | ISOLATED):
    """A function that its resolver picks when the program is loaded."""

    sym_name: str = prop(SYMBOL_NAME)
    i_func_type: Type = prop(TYPE)
    resolver_type: Type = prop(TYPE)
    resolver: str = prop(FLAT_SYMBOL_REF)
    linkage: str = prop(LINKAGE)
    dso_local: bool = prop(FLAG)
    address_space: int = prop(I32, default=0)
    unnamed_addr: str = prop(UNNAMED_ADDR, default="")
    visibility: str = prop(VISIBILITY, "visibility_", default="")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs = read_symbol_prefix(p) | {"sym_name": StringAttr(p.symbol_name()), "i_func_type": p.colon_type()}
        p.expect(",")
        attrs |= {"resolver_type": p.type(), "resolver": SymbolRef(p.symbol_name())}
        return cls.create(attrs=attrs | p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(f"{spaced(self.linkage, self.visibility, self.unnamed_addr)} {symbol_text(self.sym_name)}")
        p.write(f" : {self.i_func_type.text}, {self.resolver_type.text} {symbol_text(self.resolver)}")
        shown = "sym_name i_func_type resolver_type resolver linkage unnamed_addr visibility_"
        defaults = [] if self.address_space else ["address_space"]
        p.attr_dict(self, [*shown.split(), *defaults])

    def verify(self) -> None:
        _verify_linkage(self, "ifuncs", _LINKAGES)

    def verify_symbols(self) -> None:
        resolver = _behind_aliases(lookup(self, self.resolver))
        if isinstance(resolver, Alias):
            return
        if not isinstance(resolver, Func):
            raise self.error("must have a function resolver")
        if resolver.is_declaration or resolver.linkage == "available_externally":
            raise self.error("resolver must be a definition")
        if not isinstance(resolver.function_type.result, PointerType):
            raise self.error("resolver function must return a pointer")
        if self.resolver_type is not PointerType(self.address_space):
            raise self.error("resolver has incorrect type")


class DSOLocalEquivalent(Op, name="llvm.dso_local_equivalent", traits=PURE | CONSTANT):
    """An address within this library that calls the function."""

    function_name: str = prop(FLAT_SYMBOL_REF)
    out: Result = result(POINTER)
    syntax = "$function_name attr-dict `:` type($out)"

    def constant(self) -> Attribute:
        return DSOLocalEquivalentAttr(SymbolRef(self.function_name))

    def verify_symbols(self) -> None:
        symbol = lookup(self, self.function_name)
        if not isinstance(symbol, (Func, Alias)):
            raise self.error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
        if isinstance(_behind_aliases(symbol), Global):
            raise self.error("must reference an alias to a function")
        if symbol.linkage == "extern_weak":
            raise self.error("target function with 'extern_weak' linkage not allowed")


def _hooks_syntax(key: str) -> str:
    return f"`{key}` `=` $functions `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class Hooks(Op):
    """Functions to run in the order of their priorities. One whose `data` is a symbol is linked only with that."""

    functions: Sequence[str] = prop(_SYMBOLS, "ctors")
    priorities: Sequence[int] = prop(I32_LIST)
    data: Sequence[Attribute] = prop(ARRAY)

    def verify(self) -> None:
        if not all(isinstance(each, (SymbolRef, ZeroAttr)) for each in self.data):
            raise self.plain_error("data element must be symbol or #llvm.zero")
        if not len(self.functions) == len(self.priorities) == len(self.data):
            key = self.name.rpartition("_")[2]
            raise self.plain_error(f"{key}, priorities, and data must have the same number of elements")

    def verify_symbols(self) -> None:
        for name in self.functions:
            function = lookup(self, name)
            if not isinstance(function, Func):
                raise self.error(f"'{name}' does not reference a valid LLVM function")
            if function.is_declaration:
                raise self.error(f"'{name}' does not have a definition")


class GlobalCtors(Hooks, name="llvm.mlir.global_ctors"):
    """The functions that run when the program is loaded."""

    syntax = _hooks_syntax("ctors")


class GlobalDtors(Hooks, name="llvm.mlir.global_dtors"):
    """The functions that run when the program ends."""

    functions: Sequence[str] = prop(_SYMBOLS, "dtors")
    syntax = _hooks_syntax("dtors")


class LinkerOptions(Op, name="llvm.linker_options"):
    """Arguments for the linker, kept in the object file."""

    options: Sequence[str] = prop(STRING_LIST)
    syntax = "$options attr-dict"

    def verify_context(self) -> None:
        verify_module_level(self)


class ModuleFlags(Op, name="llvm.module_flags"):
    """Settings that all the modules of a program must reconcile."""

    flags: Sequence[ModuleFlagAttr] = prop(ARRAY)
    syntax = "$flags attr-dict"

    def verify_context(self) -> None:
        verify_module_level(self)
        if not all(isinstance(flag, ModuleFlagAttr) for flag in self.flags):
            raise self.error("expected a module flag attribute")
