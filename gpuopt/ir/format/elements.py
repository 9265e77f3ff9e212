"""Splits a `syntax` string into its elements."""

from __future__ import annotations

import re
from typing import Any

from gpuopt.ir.declare.declaration import Declaration
from gpuopt.ir.declare.fields import Field, PropField, Role
from gpuopt.ir.format import DIRECTIVES
from gpuopt.ir.properties import FLAG

_TOKENS = re.compile(r"`[^`]*`|custom<\d+>|\$?[\w-]+|\S").findall


class Element:
    """One of these kinds, with its `value` and `parts`:

    literal: the text. space: the text. field, qualified, type: the `Field`. attr-dict: whether it
    has the keyword. functional-type: two type parts. ref: one part. custom: the `Directive`, and its
    arguments. group: the else-parts, and the parts. oilist: groups.
    """

    __match_args__ = ("kind", "value", "parts")

    def __init__(self, kind: str, value: Any = None, parts: list[Element] | None = None) -> None:
        self.kind = kind
        self.value = value
        self.parts = parts or []
        self.is_anchor = False

    def walk(self) -> list[Element]:
        found = [self]
        for part in self.parts + self.value if self.kind == "group" else self.parts:
            found += part.walk()
        return found

    @property
    def is_flag(self) -> bool:
        """A unit property that has no text: the group that it is in says that it is set."""
        return self.kind == "field" and isinstance(self.value, PropField) and self.value.kind is FLAG


class Whole(Field):
    """All of an op's operands, results, regions or successors, as if they were one field."""

    def __init__(self, role: Role) -> None:
        super().__init__(role, "many")
        self.name = role + "s"


WHOLES = {whole.name: whole for whole in (Whole("operand"), Whole("result"), Whole("region"), Whole("successor"))}


class _SyntaxReader:
    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.tokens = ["", *reversed(_TOKENS(declaration.kind.syntax or ""))]

    def accept(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"expected '{token}' before '{self.tokens[-1]}'")

    def error(self, message: str) -> TypeError:
        return TypeError(f"in the syntax of '{self.declaration.kind.name}': {message}")

    def sequence(self) -> list[Element]:
        elements = []
        while self.tokens[-1] not in ("", ")", "|", ","):
            elements.append(self.element())
            elements[-1].is_anchor |= self.accept("^")
        return elements

    def bracketed(self, separator: str) -> list[list[Element]]:
        self.expect("(")
        sequences = [self.sequence()]
        while self.accept(separator):
            sequences.append(self.sequence())
        self.expect(")")
        return sequences

    def arguments(self) -> list[Element]:
        return [element for sequence in self.bracketed(",") for element in sequence]

    def element(self) -> Element:
        if self.tokens[-1] == "(":
            parts = self.arguments()
            otherwise = self.arguments() if self.accept(":") else []
            self.expect("?")
            return Element("group", otherwise, parts)
        token = self.tokens.pop()
        if token[0] == "`":
            text = token[1:-1].replace("\\n", "\n")
            return Element("literal" if text.strip() else "space", text)
        if token[0] == "$" and token[1:] in self.declaration.fields:
            return Element("field", self.declaration.fields[token[1:]])
        if token in WHOLES:
            return Element("field", WHOLES[token])
        if token in ("attr-dict", "attr-dict-with-keyword"):
            return Element("attr-dict", token != "attr-dict")
        if token in ("type", "qualified"):
            (inner,) = self.arguments()
            if inner.kind == "field":
                inner.kind = token
            return inner
        if token == "functional-type":
            return Element(token, None, [Element("type", each.value) for each in self.arguments()])
        if token == "ref":
            return Element(token, None, self.arguments())
        if token == "oilist":
            return Element(token, None, [Element("group", [], parts) for parts in self.bracketed("|")])
        if token.startswith("custom<"):
            return Element("custom", DIRECTIVES[int(token[7:-1])], self.arguments())
        raise self.error(f"'{token}' is no field or directive")


def parse_syntax(declaration: Declaration) -> list[Element]:
    reader = _SyntaxReader(declaration)
    elements = reader.sequence()
    if reader.tokens != [""]:
        raise reader.error(f"unexpected '{reader.tokens[-1]}'")
    return elements
