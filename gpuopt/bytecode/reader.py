"""Bytecode to IR."""

from __future__ import annotations

from gpuopt.bytecode.contents import Contents
from gpuopt.bytecode.cursor import Damage, Unreadable
from gpuopt.bytecode.operations import OpReader
from gpuopt.bytecode.texts import TextEntries
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.locations import FileLoc
from gpuopt.ir.operation import Op
from gpuopt.parser import module_of


def read_bytecode(
    data: bytes, name: str, *, allow_unregistered: bool = False, implicit_module: bool = True
) -> tuple[Op, dict[str, dict[str, str]]]:
    """The file's module, which is not verified, and its external resources. `data` begins with `MAGIC`."""
    start = FileLoc(name, 0, 0)
    try:
        contents = Contents(data)
        block = OpReader(contents, TextEntries(contents, allow_unregistered)).file()
    except Damage as damage:
        raise CompileError(f"this bytecode is damaged or cut short: {damage}", start) from None
    except Unreadable as reason:
        raise CompileError(f"cannot read this bytecode: {reason}", start) from None
    except RecursionError:
        raise CompileError("cannot read this bytecode: it is nested too deeply", start) from None
    return module_of(block, start, implicit_module), contents.external_resources
