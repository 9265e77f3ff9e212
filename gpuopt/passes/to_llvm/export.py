"""Small passes that prepare a module for its translation to LLVM IR."""

from __future__ import annotations

import re

from gpuopt.dialects import llvm
from gpuopt.ir import UNIT, Block, Builder, Op, StringAttr

_LAYOUT_ENTRY = re.compile(
    r"[eE]|m:[a-z]|[SPGA]\d+|F[in]\d+|p[ue]*\d*(:\d+){2,4}|([ivf]\d+|a0?)(:\d+){1,2}|n\d+(:\d+)*|ni(:\d+)+|s.*"
)


def llvm_request_c_wrappers(function: Op) -> None:
    """Ask `-convert-func-to-llvm` to give each function a wrapper that C can call.

        func.func @f()

    becomes

        func.func @f() attributes {llvm.emit_c_interface}
    """
    function.set_attr("llvm.emit_c_interface", UNIT)


def set_llvm_module_datalayout(module: Op, *, data_layout: str = "") -> None:
    """Give the module an LLVM data layout.

        module attributes {llvm.data_layout = "e-i64:64"}

    data-layout: in LLVM's notation.
    """
    for entry in data_layout.split("-") if data_layout else ():
        if not _LAYOUT_ENTRY.fullmatch(entry):
            raise module.plain_error(f"invalid data layout descriptor: malformed specification '{entry}'")
    module.set_attr("llvm.data_layout", StringAttr(data_layout))


def llvm_legalize_for_export(root: Op) -> None:
    """Let no branch pass arguments to one block along two edges, which LLVM's phi nodes cannot tell apart.

        llvm.cond_br %c, ^next(%a : i32), ^next(%b : i32)

    becomes

        llvm.cond_br %c, ^next(%a : i32), ^relay(%b : i32)
        ^relay(%x: i32):
        llvm.br ^next(%x : i32)
    """
    for function in root.find(llvm.Func):
        for block in function.body.blocks:
            if block.last and len(block.last.successors) > 1:
                _separate_edges(block.last, function)


def _separate_edges(branch: Op, function: llvm.Func) -> None:
    successors, seen = list(branch.successors), set()
    for number, target in enumerate(successors):
        if target in seen and target.args:
            relay = successors[number] = function.body.insert(Block(target.arg_types, branch.loc))
            Builder(branch.loc).move_to_end(relay).insert(llvm.Br(target, relay.args))
        seen.add(target)
    branch.set_successors(successors)
