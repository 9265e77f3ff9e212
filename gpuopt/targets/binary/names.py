"""Gives the symbols of a device module names that the assembler can read."""

from __future__ import annotations

import re

from gpuopt.dialects import nvvm
from gpuopt.ir import Attribute, Op, StringAttr, SymbolRef
from gpuopt.ir.symbols import FreshNames, rewrite_references, symbols_of

_PTX_NAME = re.compile(r"[A-Za-z][\w$]*|[_$][\w$]+", re.ASCII)
_PTX_TAKEN = re.compile(r"WARP_SZ|A7|function_name|inlined_at")  # ptxas keeps these for itself
# Within a function, LLVM's names for parameters, frames and labels hide a symbol. No function names a kernel.
_PTX_LOCAL = re.compile(r"(func_)?retval\d+|param\d+|.*_param_\d+|__local_depot\d+|prototype_\d+|\$L__.*\d")
_AMD_NAME = re.compile(r"[A-Za-z_][\w.$]*", re.ASCII)
# Registers, and what LLVM takes for its intrinsics and for the descriptor of a kernel.
_AMD_TAKEN = re.compile(r"([vsa]|ttmp|acc)\d+|(vcc|exec|flat_scratch)(_lo|_hi)?|m0|scc|null|llvm\..*|.*\.kd")


def _fits_ptx(name: str, symbol: Op) -> bool:
    is_kernel = "gpu.kernel" in symbol.attrs or "nvvm.kernel" in symbol.attrs
    is_hidden = _PTX_LOCAL.fullmatch(name) and not is_kernel
    return bool(_PTX_NAME.fullmatch(name)) and not _PTX_TAKEN.fullmatch(name) and not is_hidden


def _fits_amd(name: str, symbol: Op) -> bool:
    return bool(_AMD_NAME.fullmatch(name)) and not _AMD_TAKEN.fullmatch(name)


def _is_defined(symbol: Op) -> bool:
    """Else it is a library's, which has chosen its name."""
    return not getattr(symbol, "is_declaration", False)


def respell_symbols(module: Op, target: Attribute) -> dict[str, str]:
    """Rename what must be renamed, and return each old name with the new one: `model.forward` is `model_forward`."""
    can_spell = _fits_ptx if isinstance(target, nvvm.TargetAttr) else _fits_amd
    fresh, renamed = FreshNames(module), dict[str, str]()
    for old, symbol in list(symbols_of(module).items()):
        if can_spell(old, symbol) or not _is_defined(symbol):
            continue
        new = re.sub(r"[^A-Za-z0-9]", "_", old)
        if not can_spell(new, symbol) or new in symbols_of(module):
            new = f"_{new}_"
        if new in symbols_of(module):
            new = fresh.numbered(new + "_")
        symbol.set_attr("sym_name", StringAttr(new))
        renamed[old] = new
    if renamed:
        rewrite_references(module, lambda ref: SymbolRef(renamed.get(ref.root, ref.root), ref.nested))
    return renamed
