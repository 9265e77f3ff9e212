"""Reads types and attributes: builtin ones through the grammar, and `!x` and `#x` as aliases,
through their dialect, or as opaque text."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from gpuopt.ir import registry
from gpuopt.ir.builtin.attributes import DictAttr, OpaqueAttr
from gpuopt.ir.builtin.types import FunctionType, OpaqueType, none
from gpuopt.ir.constraints import wrong_kind
from gpuopt.ir.interned import Attribute, Type
from gpuopt.parser import attributes, types  # noqa: F401 (they register the grammar's actions)
from gpuopt.parser.driver import CONTAINERS, MAX_NESTING, compiled
from gpuopt.parser.recall import RecallingReader
from gpuopt.parser.tables import STARTS, STATES, TOKENS

T = TypeVar("T")

_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}
_BRACKETS = r'[<>()\[\]{}]|->|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'


class SymbolReader(RecallingReader):
    def _at(self, start: str) -> bool:
        by_text, by_kind, contextual, *_ = STATES[STARTS[start][0]]
        if self.token in by_text or self.kind in by_kind:
            return True
        return self.kind == "BARE_ID" and any(self.contextual_match(name) for name, _ in contextual)

    def at_type(self) -> bool:
        return self.token in self.known_types or self.token in CONTAINERS or self._at("type")

    def at_attribute(self) -> bool:
        return self._at("attribute")

    def type(self) -> Type:
        if self.kind == "BANG_ID":
            return self.dialect_type()
        found: Type = self.known_type() or (self.function_type() if self.token == "(" else self.run("type"))
        return found

    def types(self) -> list[Type]:
        return self.separated(self.type)

    def colon_type(self) -> Type:
        if self.token == ":" and (found := self.known_type_after_space()):
            return found
        self.expect(":")
        return self.type()

    def function_type(self) -> FunctionType:
        if self.token != "(":
            start = self.pos
            raise self.error(wrong_kind(self.run("type"), FunctionType), start)
        found = cast(FunctionType, self.known_signature() or self.run("function_type"))
        return found

    def arrow_types(self) -> list[Type]:
        if not self.accept("->"):
            return []
        return self.delimited("(", self.type, ")") if self.token == "(" else [self.type()]

    def dimensions(self) -> tuple[int, ...]:
        match = self.contextual_match("DIMENSIONS")
        if match is None:
            return ()
        self.seek(match.end())
        return types.ranked_shape(self, types.shape(self, match[0]), match.start())

    def attribute(self, type: Type | None = None) -> Attribute:
        found: Attribute
        if type is not None and self._at("literal"):
            start = self.pos
            found = self.run("literal")(type, start)
        elif self.kind == "HASH_ID":
            found = self.dialect_attribute(typed=type is None)
        else:
            found = self.run("attribute")
        return found

    def attr_dict(self, keyword: bool = False) -> dict[str, Attribute]:
        if not (self.accept("attributes") if keyword else self.token == "{"):
            return {}
        found: DictAttr = self.run("dictionary")
        return dict(found.items)

    def dialect_type(self) -> Type:
        if self.text[self.end : self.end + 1] != "<" and (known := self.known_types.get(self.token)):
            self.advance()
            return known
        start, end = self.pos, self._symbol_end()
        text = self.text[start:end]
        found = self.known_types.get(text)
        if found is not None:
            self.seek(end)
            return found
        found = cast(Type, self._symbol(end))
        if self.last_end == end:
            self.known_types[text] = found
        return found

    def dialect_attribute(self, typed: bool = True) -> Attribute:
        is_alias = self.token in self.aliases
        found = self._symbol(self._symbol_end())
        if typed and not is_alias and isinstance(found, OpaqueAttr) and self.accept(":"):
            type = self.type()
            return found.replace(type=None if type is none else type)
        return found

    def _symbol_end(self) -> int:
        """Where the next `#x` or `!x` ends, with the brackets that directly follow it."""
        if self.text[self.end : self.end + 1] != "<":
            return self.end
        pending = []
        for match in compiled[_BRACKETS].finditer(self.text, self.end):
            token = match[0]
            if token in _CLOSERS:
                pending.append(token)
            elif len(token) == 1:
                if _CLOSERS[pending[-1]] != token:
                    break
                pending.pop()
                if not pending:
                    return match.end()
        pos = self.end + ("." not in self.token)
        raise self.plain_error(f"unbalanced '{pending[-1]}' character in pretty dialect name", pos)

    def _symbol(self, end: int) -> Attribute:
        start, name_end, token = self.pos, self.end, self.token
        sigil, (dialect, dot, mnemonic) = token[0], token[1:].partition(".")
        if not dot and end == name_end:
            self.advance()
            if token not in self.aliases:
                raise self.wrong_token(f"undefined symbol alias id '{dialect}'")
            return self.aliases[token]
        self.advance()
        if not dot:
            self.advance()
            mnemonic = self.token
        reader = registry.find_reader(sigil, f"{dialect}.{mnemonic}")
        body = self.text[start + len(dialect) + 2 : end - (not dot)]
        if reader is None:
            found = self._opaque(sigil, dialect, mnemonic, body, start + len(dialect) + 2)
            self.seek(end)
            return found
        if not dot:
            self.advance()
        op_name, self.op_name = self.op_name, None
        found = self.nested(reader)
        if not dot:
            self.expect(">")
        self.op_name = op_name
        return found

    def nested(self, reader: Callable[[Any], T]) -> T:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.too_deep("types or attributes")
        found = reader(self)
        self.nesting -= 1
        return found

    def _opaque(self, sigil: str, dialect: str, mnemonic: str, body: str, pos: int) -> Attribute:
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
        if self.aliases and ("#" in body or "!" in body):
            # The body keeps the aliases that it uses, which the printer names anew.
            def expand(match: re.Match[str]) -> str:
                return self.aliases[match[0]].text if match[0] in self.aliases else match[0]

            body = re.sub(TOKENS["STRING"] + r"|[#!][\w$.-]++(?!<)", expand, body)
        return OpaqueType(dialect, body) if sigil == "!" else OpaqueAttr(dialect, body)
