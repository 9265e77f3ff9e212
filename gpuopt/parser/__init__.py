"""Text to IR."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import Location, Source
from gpuopt.ir.operation import Block, Op, Region
from gpuopt.ir.registry import find_op
from gpuopt.parser.operations import Reader

__all__ = ["Reader", "module_of", "parse_attribute", "parse_module", "parse_type", "read_module"]

_Part = TypeVar("_Part", bound=Attribute)


def read_module(reader: Reader, implicit_module: bool = True) -> Op:
    """The file's one module, or a new one around its ops. The IR is not verified."""
    if (nul := reader.text.find("\0")) >= 0:
        raise CompileError("this is not MLIR text: it has a NUL byte", reader.base + nul)
    return module_of(reader.file(), reader.source.start, implicit_module)


def module_of(block: Block, loc: Location, implicit_module: bool) -> Op:
    """From the top-level ops of a file."""
    only = block.first if block.first is block.last else None
    if only is not None and (only.name == "builtin.module" or not implicit_module):
        only.detach()
        return only
    if not implicit_module:
        raise CompileError(f"source must contain a single top-level operation, found: {len(block.ops)}", loc)
    module = find_op("builtin.module")
    assert module
    return module.create(regions=[Region(block)], loc=loc)


def parse_module(text: str, name: str = "<string>", *, allow_unregistered: bool = False) -> Op:
    return read_module(Reader(Source(text, name), allow_unregistered))


def _all_of(text: str, allow_unregistered: bool, read: Callable[[Reader], _Part]) -> _Part:
    reader = Reader(Source(text, "<string>"), allow_unregistered)
    found = read(reader)
    if reader.kind != "END":
        raise reader.error(f"found trailing characters: '{text[reader.pos :]}'")
    return found


def parse_attribute(text: str, *, allow_unregistered: bool = True) -> Attribute:
    return _all_of(text, allow_unregistered, Reader.attribute)


def parse_type(text: str, *, allow_unregistered: bool = True) -> Type:
    return _all_of(text, allow_unregistered, Reader.type)
