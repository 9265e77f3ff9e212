"""Small passes that prepare a module for its translation to LLVM IR."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from gpuopt.dialects import llvm
from gpuopt.ir import UNIT, Block, Builder, Op, Region, StringAttr, Value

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
    entries = data_layout.split("-") if data_layout else []
    for entry in entries:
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
        separate_repeated_edges(function.body, llvm.Br)


def separate_repeated_edges(region: Region, jump: Callable[[Block, Sequence[Value]], Op]) -> None:
    """Where a branch passes arguments to one block again, that edge goes through a new block, which ends in `jump`."""
    for branch in [block.last for block in region.blocks if block.last and len(block.successors) > 1]:
        successors, seen = list(branch.successors), set()
        for number, target in enumerate(successors):
            if target in seen and target.args:
                relay = successors[number] = region.insert(Block(target.arg_types, branch.loc))
                Builder(branch.loc).move_to_end(relay).insert(jump(target, relay.args))
            seen.add(target)
        if successors != list(branch.successors):
            branch.set_successors(successors)
