"""The checks on attributes that are called `bufferization.x`, of ops and of functions' arguments."""

from __future__ import annotations

from gpuopt.ir import ALLOCATE, FALSE, FREE, TRUE, Attribute, Op, StringAttr, quote
from gpuopt.ir.builtin.types import Layout

WRITABLE = "bufferization.writable"  # whether a function may write into the buffer of this tensor
ACCESS = "bufferization.access"  # what a function does to the buffer of this tensor
BUFFER_LAYOUT = "bufferization.buffer_layout"  # the layout of the buffer of this tensor
MANUAL_DEALLOCATION = "bufferization.manual_deallocation"  # the program itself frees this buffer


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name != MANUAL_DEALLOCATION:
        raise op.plain_error(f"attribute '{quote(name)}' not supported as an op attribute by the bufferization dialect")
    if not any(kind in (ALLOCATE, FREE) for kind, _ in op.effects() or ()):
        raise op.error(f"attribute '{name}' can be used only on ops that have an allocation and/or free side effect")


def verify_argument(function: Op, name: str, attr: Attribute) -> None:
    if name == WRITABLE:
        if attr not in (TRUE, FALSE):
            raise function.plain_error(f"'{name}' is expected to be a boolean attribute")
        if function.regions[0].is_empty:
            raise function.plain_error(f"'{name}' is invalid on external functions")
    elif name == ACCESS:
        if not isinstance(attr, StringAttr):
            raise function.plain_error(f"'{name}' is expected to be a string attribute")
        if attr.value not in ("none", "read", "write", "read-write"):
            raise function.plain_error(f"invalid value for '{name}'")
    elif name == BUFFER_LAYOUT:
        if not isinstance(attr, Layout):
            raise function.plain_error(f"'{name}' is expected to be a memref layout attribute")
    else:
        # mlir-opt names this attribute, whichever was given.
        unsupported = "not supported as a region arg attribute by the bufferization dialect"
        error = function.plain_error(f"attribute '{BUFFER_LAYOUT}' {unsupported}")
        raise error.hint(function.loc, f"the attribute is called {quote(name)}")
