"""The constants that LLVM has besides numbers and aggregates of them."""

from __future__ import annotations

from gpuopt.ir import DialectAttr, SymbolRef, parameter
from gpuopt.ir.declare.parameters import INTEGER, attribute_of


class UndefAttr(DialectAttr, name="llvm.undef"): ...


class PoisonAttr(DialectAttr, name="llvm.poison"): ...


class ZeroAttr(DialectAttr, name="llvm.zero"): ...


class BlockTagAttr(DialectAttr, name="llvm.blocktag"):
    id: int = parameter(INTEGER)
    syntax = "`<` struct($id) `>`"


class BlockAddressAttr(DialectAttr, name="llvm.blockaddress"):
    function: SymbolRef = parameter(attribute_of(SymbolRef))
    tag: BlockTagAttr = parameter(attribute_of(BlockTagAttr))
    syntax = "`<` struct($function, $tag) `>`"


class DSOLocalEquivalentAttr(DialectAttr, name="llvm.dso_local_equivalent"):
    sym: SymbolRef = parameter(attribute_of(SymbolRef))
    syntax = "$sym"

    def body(self) -> str:
        return " " + self.sym.text
