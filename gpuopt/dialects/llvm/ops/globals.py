"""Global variables, and the op that takes the address of one or of a function."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.enums import LINKAGE, UNNAMED_ADDR, VISIBILITY
from gpuopt.dialects.llvm.attributes.facts import GLOBAL_EXPRESSIONS
from gpuopt.dialects.llvm.ops.functions import Func
from gpuopt.dialects.llvm.ops.symbols import (
    global_prefix_text,
    is_global_type,
    read_comdat,
    read_global_prefix,
    verify_comdat,
    verify_module_level,
)
from gpuopt.dialects.llvm.types import POINTER, ArrayType, PointerType, TargetExtType, string_type
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.memory import GlobalAddress, GlobalVariable
from gpuopt.ir import (
    CONSTANT,
    ISOLATED,
    PURE,
    SINGLE_BLOCK,
    SYMBOL,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseAttr,
    FloatAttr,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    StringAttr,
    SymbolRef,
    Type,
    prop,
    region,
    result,
    symbol_text,
)
from gpuopt.ir.properties import ANY_ATTR, ARRAY, FLAG, FLAT_SYMBOL_REF, I32, I64, STRING, SYMBOL_NAME, SYMBOL_REF, TYPE
from gpuopt.ir.symbols import lookup

_INDIRECT_SYMBOLS = "llvm.mlir.alias", "llvm.mlir.ifunc"  # by name, so that a run need not import them


def _is_zero(value: Attribute) -> bool:
    if isinstance(value, ArrayAttr):
        return all(map(_is_zero, value.items))
    if isinstance(value, DenseAttr):
        return not any(value.data)
    return isinstance(value, (IntegerAttr, FloatAttr)) and not value.value


class Global(GlobalVariable, name="llvm.mlir.global", traits=SYMBOL | ISOLATED | SINGLE_BLOCK):
    """A variable or a constant of the module. Its first value is `value`, or what its initializer returns."""

    sym_name: str = prop(SYMBOL_NAME)
    global_type: Type = prop(TYPE)
    linkage: str = prop(LINKAGE)
    initializer: Region = region()
    is_constant: bool = prop(FLAG, "constant")
    value: Attribute | None = prop(ANY_ATTR, optional=True)
    alignment: int | None = prop(I64, optional=True)
    addr_space: int = prop(I32.where("whose value is non-negative", lambda space: space >= 0), default=0)
    dso_local: bool = prop(FLAG)
    thread_local: bool = prop(FLAG, "thread_local_")
    externally_initialized: bool = prop(FLAG)
    unnamed_addr: str | None = prop(UNNAMED_ADDR, optional=True)
    visibility: str = prop(VISIBILITY, "visibility_", default="")
    section: str | None = prop(STRING, optional=True)
    comdat: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    dbg_exprs: Sequence[Attribute] | None = prop(GLOBAL_EXPRESSIONS, optional=True)
    target_specific_attrs: Sequence[Attribute] | None = prop(ARRAY, optional=True)
    implicit_terminator = "llvm.return"

    @property
    def memory_space(self) -> Attribute | None:
        return self.get_attr("addr_space")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        attrs = read_global_prefix(p)
        attrs["constant"] = UNIT if p.accept("constant") else None
        attrs["sym_name"] = StringAttr(p.symbol_name())
        p.expect("(")
        value = attrs["value"] = None if p.token == ")" else p.attribute()
        p.expect(")")
        attrs["comdat"] = read_comdat(p)
        attrs |= p.attr_dict()
        types = p.types() if p.accept(":") else []
        initializer = Region()
        if len(types) > 1:
            raise p.error("expected zero or one type", p.op_start)
        if not types:
            if not isinstance(value, StringAttr):
                raise p.error("type can only be omitted for string globals", p.op_start)
            types = [string_type(value.value)]
        elif p.token == "{":
            initializer = p.region()
        return cls.create(attrs=attrs | {"global_type": types[0]}, regions=[initializer])

    def print(self, p: Printer) -> None:
        p.write(global_prefix_text(self.linkage, self.visibility, self.thread_local, self.unnamed_addr))
        if self.is_constant:
            p.write(" constant")
        p.write(f" {symbol_text(self.sym_name)}({self.value.text if self.value else ''})")
        if self.comdat:
            p.write(f" comdat({self.comdat.text})")
        shown = "sym_name global_type constant value linkage unnamed_addr thread_local_ visibility_ comdat"
        p.attr_dict(self, shown.split())
        if not isinstance(self.value, StringAttr):
            p.write(f" : {self.global_type.text}")
            if not self.initializer.is_empty:
                p.write(" ")
                p.region(self.initializer, entry_args=False)

    def verify(self) -> None:
        type, value = self.global_type, self.value
        if not is_global_type(type):
            raise self.error("expects type to be a valid element type for an LLVM global")
        if isinstance(value, StringAttr) and type is not string_type(value.value):
            raise self.error("requires an i8 array type of the length equal to that of the string attribute")
        if isinstance(type, TargetExtType) and not type.can_be_global:
            raise self.error("this target extension type cannot be used in a global")
        if isinstance(type, TargetExtType) and value:
            raise self.error("global with target extension type can only be initialized with zero-initializer")
        if self.linkage == "common" and value and not _is_zero(value):
            raise self.error("expected zero value for 'common' linkage")
        if self.linkage == "appending" and not isinstance(type, ArrayType):
            raise self.error("expected array type for 'appending' linkage")
        if self.alignment is not None and (self.alignment % 2**64).bit_count() != 1:
            raise self.plain_error("alignment attribute is not a power of 2")

    def verify_context(self) -> None:
        verify_module_level(self)

    def verify_symbols(self) -> None:
        verify_comdat(self, self.comdat)

    def verify_regions(self) -> None:
        block = self.initializer.first
        if block is None or block.last is None:
            return
        if not block.last.operands:
            raise self.error("initializer region cannot return void")
        if (returned := block.last.operands[0].type) is not self.global_type:
            raise self.error(f"initializer region type '{returned}' does not match global type '{self.global_type}'")
        for op in block.ops:
            if not is_effect_free(op):
                raise op.plain_error("ops with side effects not allowed in global initializers")
        if self.value:
            raise self.error("cannot have both initializer value and region")


class AddressOf(GlobalAddress, name="llvm.mlir.addressof", traits=PURE | CONSTANT):
    """The address of a global or a function. `address_of` builds one."""

    global_name: str = prop(FLAT_SYMBOL_REF)
    out: Result = result(POINTER)
    syntax = "$global_name attr-dict `:` type($out)"

    def constant(self) -> Attribute | None:
        return self.get_attr("global_name")

    def verify_symbols(self) -> None:
        symbol = lookup(self, self.global_name)
        if not isinstance(symbol, (Global, Func)) and (symbol is None or symbol.name not in _INDIRECT_SYMBOLS):
            kinds = "'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'"
            raise self.error(f"must reference a global defined by {kinds}")
        if (space := getattr(symbol, "addr_space", None)) is not None and self.out.type is not PointerType(space):
            raise self.error("pointer address space must match address space of the referenced global or alias")


def address_of(symbol: Global | Func) -> AddressOf:
    """A detached op that yields the symbol's address, in its address space."""
    return AddressOf(symbol.sym_name, PointerType(symbol.addr_space if isinstance(symbol, Global) else 0))
