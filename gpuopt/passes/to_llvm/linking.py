"""The passes that say how the linker is to treat the symbols of the LLVM dialect."""

from __future__ import annotations

from typing import Literal

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes.enums import VISIBILITY
from gpuopt.dialects.llvm.ops.linking import Alias, IFunc
from gpuopt.ir import Block, Builder, Op, Region, SymbolRef
from gpuopt.ir.symbols import symbols_of

_COMDAT = "__llvm_comdat"
_MERGED = "linkonce", "linkonce_odr"


def llvm_add_comdats(module: Op) -> None:
    """Put each `linkonce` function in a comdat of its own, without which Windows does not merge its copies.

    llvm.func linkonce @f() { ... }
    // becomes
    llvm.comdat @__llvm_comdat { llvm.comdat_selector @f any }
    llvm.func linkonce @f() comdat(@__llvm_comdat::@f) { ... }
    """
    b, body = Builder(module.loc), module.regions[0].entry
    for function in body.ops:
        if not isinstance(function, llvm.Func) or function.linkage not in _MERGED or function.get_attr("comdat"):
            continue
        table = symbols_of(module).get(_COMDAT)
        if table is None:
            table = b.move_to_start(body).insert(llvm.Comdat(_COMDAT, Region(Block())))
        b.move_to_start(table.regions[0].entry).insert(llvm.ComdatSelector(function.sym_name, "any"))
        function.set_attr("comdat", SymbolRef(_COMDAT, (function.sym_name,)))


def llvm_use_default_visibility(root: Op, *, visibility: Literal["default", "hidden", "protected"] = "default") -> None:
    """Give a visibility to each function and global that has the default one, as `-fvisibility` does.

        llvm.func @f()
        // becomes, with visibility=hidden
        llvm.func hidden @f()

    visibility: the one to give.
    """
    default = VISIBILITY.encode("")
    wanted = default if visibility == "default" else VISIBILITY.encode(visibility)
    for op in root.walk():
        if isinstance(op, (llvm.Func, llvm.Global, Alias, IFunc)) and op.get_attr("visibility_") in (None, default):
            op.set_attr("visibility_", wanted)
