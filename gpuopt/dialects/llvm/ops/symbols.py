"""What functions, globals and aliases share: the keywords before their names, and comdats."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.enums import COMDAT_KIND, LINKAGE, UNNAMED_ADDR, VISIBILITY
from gpuopt.dialects.llvm.types import LabelType, MetadataType, TokenType, VoidType, is_compatible_outside
from gpuopt.ir import (
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    SYMBOL,
    SYMBOL_TABLE,
    UNIT,
    Attribute,
    Enum,
    Op,
    Parser,
    Region,
    SymbolRef,
    Type,
    prop,
    region,
)
from gpuopt.ir.properties import SYMBOL_NAME, SYMBOL_REF
from gpuopt.ir.symbols import lookup

Attrs = dict[str, Attribute | None]


def read_keyword(p: Parser, kind: Enum, default: str) -> Attribute:
    """One of an enum's cases, if one is next."""
    return kind.encode(p.advance() if p.at_keyword() and p.token in kind.numbers else default)


def read_symbol_prefix(p: Parser) -> Attrs:
    return {
        "linkage": read_keyword(p, LINKAGE, "external"),
        "visibility_": read_keyword(p, VISIBILITY, ""),
        "unnamed_addr": read_keyword(p, UNNAMED_ADDR, ""),
    }


def read_global_prefix(p: Parser) -> Attrs:
    attrs = read_symbol_prefix(p)
    if p.accept("thread_local"):
        attrs["thread_local_"] = UNIT
        if p.token in UNNAMED_ADDR.numbers:
            attrs["unnamed_addr"] = UNNAMED_ADDR.parse(p)
    return attrs


def global_prefix_text(linkage: str, visibility: str, is_thread_local: bool, unnamed_addr: str | None) -> str:
    return spaced(linkage, visibility, "thread_local" if is_thread_local else "", unnamed_addr)


def is_global_type(type: Type) -> bool:
    return is_compatible_outside(type) and not isinstance(type, (VoidType, TokenType, MetadataType, LabelType))


def verify_module_level(op: Op) -> None:
    if (parent := op.parent_op) and not parent.traits & ISOLATED:
        raise op.error("must appear at the module level")


def read_comdat(p: Parser) -> Attribute | None:
    if not p.accept("comdat"):
        return None
    p.expect("(")
    selector = SYMBOL_REF.parse(p)
    p.expect(")")
    return selector


def verify_comdat(op: Op, comdat: SymbolRef | None) -> None:
    if comdat and not isinstance(lookup(op, comdat), ComdatSelector):
        raise op.plain_error("expected comdat symbol")


def spaced(*words: str | None) -> str:
    """Those that are not empty, each after a space."""
    return "".join([" " + word for word in words if word])


class Comdat(Op, name="llvm.comdat", traits=SYMBOL | SYMBOL_TABLE | NO_TERMINATOR | NO_REGION_ARGUMENTS):
    """Holds the selectors by which the linker chooses among copies of a symbol."""

    sym_name: str = prop(SYMBOL_NAME)
    body: Region = region(1, 1)
    syntax = "$sym_name $body attr-dict"

    def verify_regions(self) -> None:
        for op in self.body.entry.ops:
            if not isinstance(op, ComdatSelector):
                raise op.plain_error("only comdat selector symbols can appear in a comdat region")


class ComdatSelector(Op, name="llvm.comdat_selector", traits=SYMBOL):
    """Says which copy of a symbol the linker keeps."""

    sym_name: str = prop(SYMBOL_NAME)
    comdat: str = prop(COMDAT_KIND)
    syntax = "$sym_name $comdat attr-dict"
