"""The passes that say how the linker is to treat the symbols of the LLVM dialect."""

from __future__ import annotations

from typing import Literal

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.attributes.enums import VISIBILITY
from gpuopt.dialects.llvm.ops.linking import Alias, IFunc
from gpuopt.ir import Block, Builder, Op, Region, SymbolRef
from gpuopt.ir.symbols import symbols_of

_COMDAT = "__llvm_comdat"


def llvm_add_comdats(module: Op) -> None:
    """Put each `linkonce` function in a comdat of its own, without which Windows does not merge its copies."""
    b, body = Builder(module.loc), module.regions[0].entry
    for function in body.ops:
        if (
            isinstance(function, llvm.Func)
            and function.linkage in ("linkonce", "linkonce_odr")
            and not function.get_attr("comdat")
        ):
            table = symbols_of(module).get(_COMDAT) or b.move_to_start(body).insert(
                llvm.Comdat(_COMDAT, Region(Block()))
            )
            b.move_to_start(table.regions[0].entry).insert(llvm.ComdatSelector(function.sym_name, "any"))
            function.set_attr("comdat", SymbolRef(_COMDAT, (function.sym_name,)))


def llvm_use_default_visibility(root: Op, *, visibility: Literal["default", "hidden", "protected"] = "default") -> None:
    """Give this visibility to each function and global that has the default one, as `-fvisibility` does."""
    wanted = VISIBILITY.encode("" if visibility == "default" else visibility)
    for op in root.walk():
        if isinstance(op, (llvm.Func, llvm.Global, Alias, IFunc)) and op.get_attr("visibility_") in (
            None,
            VISIBILITY.encode(""),
        ):
            op.set_attr("visibility_", wanted)
