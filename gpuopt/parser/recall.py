"""Passes text that has been read before, or whose parts have, without going through its tokens.

A regular expression guesses the extent of a type or a dictionary. A wrong guess is merely not found
among the known texts, and then the grammar reads it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from gpuopt.ir.builtin.attributes import DictAttr, IntegerAttr
from gpuopt.ir.builtin.types import (
    DYNAMIC,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    VectorType,
    i64,
)
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Type
from gpuopt.ir.syntax import Argument, Use
from gpuopt.parser.driver import CONTAINERS, Driver

T = TypeVar("T")

SSA_NAME = r"%(?:[0-9]++|[A-Za-z0-9_$.-]++)(?:#[0-9]++|)"
TYPE = r"[A-Za-z0-9_$.!]++(?:<(?:[^<>\n]++|<[^<>\n]*+>)*+>)?+"
_type_extent = re.compile(rf" ?+({TYPE})(?![<-])(, |\) -> \(?+|\))?+", re.ASCII).match
_shaped_parts = re.compile(r"(memref|vector)<((?:[1-9]\d{0,8}x|\?x)*+)([^ ,]+?)(?:, (\d))?>", re.ASCII).fullmatch
_typed_argument = re.compile(rf"({SSA_NAME}) ?: ({TYPE})(, |\))", re.ASCII).match


class RecallingReader(Driver):
    def aside(self, pos: int, read: Callable[[], T]) -> T | None:
        """Read at `pos`, and leave the parser as it was. A fault gives None, and is for another reading to report."""
        state = self.token, self.kind, self.pos, self.end, self.last_end, self.nesting, self.op_name
        try:
            self.seek(pos)
            return read()
        except CompileError:
            return None
        finally:
            self.token, self.kind, self.pos, self.end, self.last_end, self.nesting, self.op_name = state

    def type_spelled(self, text: str, pos: int) -> Type | None:
        """The type whose whole text this is, and which stands at `pos`."""
        if text not in self.known_types and not self._from_parts(text):
            self.aside(pos, lambda: self.run("type"))
        return self.known_types.get(text)

    def _from_parts(self, text: str) -> Type | None:
        """A vector or memref that is no more than sizes, a known element, and perhaps a memory space."""
        if (match := _shaped_parts(text)) is None:
            return None
        kind, sizes, spelled, space = match.groups()
        element = self.known_types.get(spelled) or self._from_parts(spelled)
        if not isinstance(element, (IntegerType, IndexType, FloatType, VectorType)):
            return None
        shape = tuple([DYNAMIC if size == "?" else int(size) for size in sizes.split("x")[:-1]])
        if kind == "memref":
            self.known_types[text] = MemRefType(shape, element, None, IntegerAttr(int(space), i64) if space else None)
        elif not (space or "?" in sizes or isinstance(element, VectorType)):
            self.known_types[text] = VectorType(shape, element, (False,) * len(shape))
        return self.known_types.get(text)

    def known_type(self) -> Type | None:
        if self.token in CONTAINERS:
            return self._known_type_at(self.pos)
        found = self.known_types.get(self.token)
        if found is not None:
            self.seek(self.end)
        return found

    def known_type_after_space(self) -> Type | None:
        """Pass the next token too."""
        return self._known_type_at(self.end)

    def _known_type_at(self, pos: int) -> Type | None:
        extent = _type_extent(self.text, pos)
        if extent is None or (found := self.known_types.get(extent[1]) or self._from_parts(extent[1])) is None:
            return None
        self.seek(extent.end(1))
        return found

    def known_signature(self) -> Type | None:
        """A plainly spaced function type. The text of one that ends a line is looked up whole."""
        text, start = self.text, self.pos
        end = text.find("\n", start, start + 2000)
        if end > 0 and (found := self.known_types.get(text[start:end])):
            self.seek(end)
            return found
        inputs: list[Type] = []
        pos, after = start + 1, ", "
        while after == ", " and (extent := _type_extent(text, pos)) and (found := self.type_spelled(extent[1], pos)):
            inputs.append(found)
            pos, after = extent.end(), extent[2]
        if after == ") -> (" and text[pos : pos + 1] == ")":
            results: tuple[Type, ...] = ()
            self.seek(pos + 1)
        elif after == ") -> " and (found := self._known_type_at(pos)):
            results = (found,)
        else:
            return None
        found = self.known_types[text[start : self.last_end]] = FunctionType(tuple(inputs), results)
        return found

    def known_dictionary(self) -> DictAttr | None:
        end = self.text.find("}", self.pos, self.pos + 400) + 1
        found = self.known_dictionaries.get(self.text[self.pos : end])
        if found:
            self.seek(end)
        return found

    def plain_arguments(self, start: int) -> list[Argument] | None:
        text, known = self.text, self.known_types
        arguments: list[Argument] = []
        pos, after = start + 1, ", " if text.startswith("(", start) else ""
        while after == ", " and (match := _typed_argument(text, pos)):
            name, spelled, after = match.groups()
            if (type := known.get(spelled) or self.type_spelled(spelled, match.start(2))) is None:
                return None
            arguments.append(Argument(Use(name, pos), type))
            pos = match.end()
        if after != ")":
            return None
        self.seek(pos)
        return arguments
