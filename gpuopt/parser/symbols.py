"""Reads types and attributes: builtin ones through the grammar, and `!x` and `#x` as aliases,
through their dialect, or as opaque text."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable
from typing import Any, TypeVar

from gpuopt.ir import registry
from gpuopt.ir.builtin.attributes import OpaqueAttr
from gpuopt.ir.builtin.types import FunctionType, OpaqueType, none
from gpuopt.ir.constraints import wrong_kind
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import Source
from gpuopt.parser.attributes import literal_attribute
from gpuopt.parser.machine import MAX_INPUT_BYTES, MAX_NESTING, Action, Machine
from gpuopt.parser.terminals import ARROW, COMMA, HASH_ID, LEFT_BRACE, LEFT_PAREN
from gpuopt.parser.types import ranked_shape, shape

T = TypeVar("T")
_STRING_OR_ALIAS = r'"(?:[^"\\\n]|\\.)*+"|[#!][\w$.-]++(?!<)'


class SymbolReader(Machine):
    def __init__(self, source: Source, allow_unregistered: bool, actions: list[Action | None]) -> None:
        Machine.__init__(self, source, allow_unregistered, actions)
        self.nesting = 0
        self.balanced_end = 0  # brackets are known to match from the outermost `!x<` up to here
        self.readers: dict[str, Callable[[SymbolReader], Attribute]] = {}  # by `!dialect.name` or `#dialect.name`
        self.alias_sizes: dict[str, tuple[int, int]] = {}  # the depth and the length of each
        self.named_types: dict[object, dict[str, Any]] = {}

    def at_type(self) -> bool:
        return self.can_start("type")

    def at_attribute(self) -> bool:
        return self.can_start("attribute")

    def types(self) -> list[Type]:
        found = [self.type()]
        while self.code == COMMA:
            self.skip_to(self.end)
            found.append(self.type())
        return found

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def function_type(self) -> FunctionType:
        if self.code != LEFT_PAREN:
            start = self.pos
            raise self.error(wrong_kind(self.type(), FunctionType), start)
        found: FunctionType = self.run("function_type")
        return found

    def arrow_types(self) -> list[Type]:
        if self.code != ARROW:
            return []
        self.skip_to(self.end)
        return self.delimited("(", self.type, ")") if self.code == LEFT_PAREN else [self.type()]

    def dimensions(self) -> tuple[int, ...]:
        start, end = self.pos, self.dimensions_end()
        if end == start:
            return ()
        self.skip_to(end)
        return ranked_shape(self, shape(self, self.text[start:end]), start)

    def definitions(self, kind: builtins.type[Attribute]) -> dict[str, Any]:
        return self.named_types.setdefault(kind, {})

    def type(self) -> Type:
        found: Type = self.run("type")
        return found

    def attribute(self, type: Type | None = None) -> Attribute:
        start = self.pos
        if type is not None and self.can_start("literal"):
            return literal_attribute(self, self.run("literal"), type, start)
        if type is not None and self.code == HASH_ID:
            return self._symbol(self.advance())
        found: Attribute = self.run("attribute")
        return found

    def attr_dict(self, keyword: bool = False) -> dict[str, Attribute]:
        if not (self.accept("attributes") if keyword else self.code == LEFT_BRACE):
            return {}
        return dict(self.run("dictionary").items)

    def nested(self, reader: Callable[[Any], T]) -> T:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.too_deep("types or attributes")
        found = reader(self)
        self.nesting -= 1
        return found

    # The grammar's actions.

    def dialect_type(self, token: str) -> Attribute:
        return self._symbol(token)

    def dialect_attribute(self, token: str) -> Attribute:
        found = self._symbol(token)
        if self.is_next(":") and isinstance(found, OpaqueAttr) and token not in self.aliases:
            type = self.colon_type()
            return found.replace(type=None if type is none else type)
        return found

    def alias_name(self, name: str) -> str:
        noun = "type" if name[0] == "!" else "attribute"
        if name in self.aliases:
            raise self.plain_error(f"redefinition of {noun} alias id '{name[1:]}'", self.start_of(0))
        if "." in name:
            raise self.plain_error(f"{noun} names with a '.' are reserved for dialect-defined names", self.start_of(0))
        self.aliases_used = []
        return name

    def define_alias(self, name: str, value: Attribute) -> None:
        """Through aliases, a short text can stand for something too deep or too long to print."""
        start = self.start_of(-1)
        depth, length = 1, self.last_end - start
        for used in self.aliases_used or ():
            inner_depth, inner_length = self.alias_sizes[used]
            depth, length = max(depth, inner_depth + 1), length + inner_length
        if value.is_contextual:
            length = 1
        self.aliases[name], self.alias_sizes[name], self.aliases_used = value, (depth, length), None
        if depth > MAX_NESTING:
            raise self.too_deep("aliases")
        if length > MAX_INPUT_BYTES:
            raise self.plain_error(f"spelled out, '{name}' would take more than {MAX_INPUT_BYTES >> 30} GiB", start)

    def _symbol(self, token: str) -> Attribute:
        """What follows the `#x` or `!x` that has just been passed."""
        name_end = self.last_end
        has_brackets, is_pretty = self.at(name_end) == "<", "." in token
        if not has_brackets and not is_pretty:
            found = self.alias(token)
            if found is None:
                raise self.wrong_token(f"undefined symbol alias id '{token[1:]}'")
            return found
        if has_brackets and name_end >= self.balanced_end:
            self.balanced_end = self.brackets_end(token, name_end)
        name = token
        if not is_pretty:  # `!dialect<name ...>`
            self.skip_to(self.end)
            name = f"{token}.{self.peek()}"
        reader = self.readers.get(name)
        if reader is None:
            reader = registry.find_reader(name[0], name[1:])
            if reader is None:
                return self._opaque(token, name, name_end)
            self.readers[name] = reader
        if not is_pretty:
            self.skip_to(self.end)
        op_name, self.op_name = self.op_name, None
        found = self.nested(reader)
        if not is_pretty:
            self.expect(">")
        self.op_name = op_name
        return found

    def _opaque(self, token: str, name: str, name_end: int) -> Attribute:
        sigil, (dialect, _, mnemonic) = name[0], name[1:].partition(".")
        end = self.brackets_end(token, name_end) if self.at(name_end) == "<" else name_end
        pos = name_end - len(token) + len(dialect) + 2
        body = self.text[pos : end if "." in token else end - 1]
        noun = "type" if sigil == "!" else "attribute"
        if registry.is_complete(dialect):
            raise self.plain_error(f"unknown {noun} `{mnemonic}` in dialect `{dialect}`", pos)
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", dialect):
            raise self.plain_error(f"invalid dialect namespace '{dialect}'", pos)
        if dialect not in registry.UPSTREAM_DIALECTS and not self.allow_unregistered:
            raise self.plain_error(
                f"`{sigil}{dialect}<{body}>` {noun} created with unregistered dialect. "
                "If this is intended, please use -allow-unregistered-dialect",
                pos,
            )
        self.skip_to(end)
        pieces = self._with_aliases(body) if self.aliases and ("#" in body or "!" in body) else (body,)
        return OpaqueType(dialect, pieces) if sigil == "!" else OpaqueAttr(dialect, pieces)

    def _with_aliases(self, body: str) -> tuple[str | Attribute, ...]:
        """Opaque text is cut at each alias that the printer will name anew. Any other is spelled out."""
        pieces: list[str | Attribute] = []
        run, done = [], 0
        for match in re.finditer(_STRING_OR_ALIAS, body):
            if (found := self.alias(match[0])) is not None:
                run.append(body[done : match.start()])
                done = match.end()
                if found.has_contextual_part:
                    pieces += ["".join(run), found]
                    run = []
                else:
                    run.append(found.text)
        return (*pieces, "".join([*run, body[done:]]))
