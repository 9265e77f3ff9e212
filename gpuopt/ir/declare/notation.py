"""The `syntax` string of an op, a type or an attribute, from which it is both read and printed.

The notation and the spacing are those of MLIR's declarative assembly format:

| Element | Meaning |
|---|---|
| `` `to` ``, `` `,` `` | a keyword or punctuation |
| ` `` `, `` ` ` ``, `` `\\n` `` | no space here, one space, a new line |
| `$field` | an operand, property, region, successor or parameter; `qualified($field)` prints an attribute in full |
| `operands`, `regions`, `successors` | all of them |
| `type($field)`, `type(operands)`, `type(results)` | types; other types follow from `like` or are fixed |
| `functional-type(inputs, results)` | `(a, b) -> c` |
| `attr-dict`, `attr-dict-with-keyword` | the attributes that stand nowhere else |
| `( ... $field^ ... )?`, `( ... ):( ... )?` | there if the field marked `^` is; else the second group |
| `oilist( ... \\| ... )` | optional clauses in any order, each led by a keyword |
| `struct($a, $b)` | parameters as `a = ..., b = ...`, in any order; those that have their default are left out |
| `f"{DIRECTIVE}($a, type($b), ref($c))"` | hand-written syntax for some fields: see `Directive` |
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

WHOLES = "operands", "results", "regions", "successors"
_TOKENS = re.compile(r"`[^`]*`|custom<\d+>|\$?[\w-]+|\S").findall
_DIRECTIVES: list[Directive] = []


class Directive:
    """Hand-written syntax for a part of an op, named in `syntax` through an f-string.

    `parse(p, *refs)` returns one value for each argument that is not a `ref`, in a tuple if there
    are several. `print(p, op, *arguments)` gets every argument; with no `print`, the directive only
    works fields out and has no text. Properties are the fields' plain
    values, operands are read as `Use`s, and a field of many is a sequence. `attr-dict` is read as
    a dict, and is printed from `op`. If the directive leads an optional group, `parse` returns None
    when the group is absent.
    """

    def __init__(self, parse: Callable[..., Any], print: Callable[..., None] | None = None) -> None:
        self.parse = parse
        self.print = print
        self._number = len(_DIRECTIVES)
        _DIRECTIVES.append(self)

    def __str__(self) -> str:
        return f"custom<{self._number}>"


class Element:
    """One of these kinds, with its `text` and `parts`:

    literal, space: the text. field, qualified, type: the field's name, or one of `WHOLES`. attr-dict: its
    keyword, if it has one. functional-type: two type parts. ref: one part. struct: fields. custom: the
    arguments of `directive`. group: the parts, and `otherwise`. oilist: groups.
    """

    def __init__(self, kind: str, text: str = "", parts: list[Element] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.parts = parts or []
        self.otherwise: list[Element] = []
        self.directive: Directive | None = None
        self.is_anchor = False
        self.is_spaced = False  # whether a space is printed before it; see `Spacing`

    def walk(self) -> Iterator[Element]:
        yield self
        for part in self.parts + self.otherwise:
            yield from part.walk()

    def field_names(self) -> list[str]:
        """The fields of which any makes the element present."""
        if self.kind in ("field", "qualified", "type"):
            return [self.text]
        return [name for part in self.parts if part.kind != "ref" for name in part.field_names()]

    def anchor_names(self) -> list[str]:
        """The fields of which any makes a group present."""
        anchors = [part for part in self.parts if part.is_anchor]
        if not anchors:  # then the first that is marked further in; or, in a clause of an `oilist`, all
            nested = [each for each in self.walk() if each.is_anchor]
            anchors = nested[:1] or self.parts
        return [name for anchor in anchors for name in anchor.field_names()]


class _SyntaxReader:
    def __init__(self, owner: str, syntax: str, fields: Collection[str]) -> None:
        self.owner = owner
        self.fields = fields
        self.tokens = ["", *reversed(_TOKENS(syntax))]  # the next is the last; "" marks the end

    def accept(self, token: str) -> bool:
        is_next = self.tokens[-1] == token
        if is_next:
            self.tokens.pop()
        return is_next

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"expected '{token}' before '{self.tokens[-1]}'")

    def error(self, message: str) -> TypeError:
        return TypeError(f"in the syntax of '{self.owner}': {message}")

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
            group = Element("group", "", self.arguments())
            group.otherwise = self.arguments() if self.accept(":") else []
            self.expect("?")
            return group
        token = self.tokens.pop()
        if token[0] == "`":
            text = token[1:-1].replace("\\n", "\n")
            return Element("literal" if text.strip() else "space", text)
        if token[0] == "$" and token[1:] in self.fields:
            return Element("field", token[1:])
        if token in WHOLES:
            return Element("field", token)
        if token in ("attr-dict", "attr-dict-with-keyword"):
            return Element("attr-dict", "" if token == "attr-dict" else "attributes")
        if token in ("type", "qualified"):
            (inner,) = self.arguments()
            if inner.kind == "field":
                inner.kind = token
            return inner
        if token == "functional-type":
            return Element(token, "", [Element("type", each.text) for each in self.arguments()])
        if token in ("ref", "struct"):
            return Element(token, "", self.arguments())
        if token == "oilist":
            return Element(token, "", [Element("group", "", parts) for parts in self.bracketed("|")])
        if token.startswith("custom<"):
            custom = Element("custom", "", self.arguments())
            custom.directive = _DIRECTIVES[int(token[7:-1])]
            return custom
        raise self.error(f"'{token}' is no field or directive")


def parse_syntax(owner: str, syntax: str, fields: Collection[str]) -> list[Element]:
    reader = _SyntaxReader(owner, syntax, fields)
    elements = reader.sequence()
    if reader.tokens != [""]:
        raise reader.error(f"unexpected '{reader.tokens[-1]}'")
    return elements


class Spacing:
    """Settles where the spaces go from the syntax alone, whichever optional parts turn out to be there.

    That is what mlir-opt does, and why it sometimes prints two. The fields in `silent` have no text.
    """

    def __init__(self, after_name: bool, silent: Collection[str] = ()) -> None:
        self.wants_space = after_name
        self.after_punctuation = not after_name
        self.silent = silent

    def settle(self, elements: list[Element]) -> None:
        for element in elements:
            kind, text = element.kind, element.text
            if kind == "literal":
                tight = ">)}]," if self.after_punctuation else "<>(){}[],"
                element.is_spaced = self.wants_space and not (len(text) == 1 and text in tight)
                self.wants_space = text not in ("<", "(", "{", "[")
                self.after_punctuation = not (text[0].isalpha() or text[0] == "_")
            elif kind == "space":
                if text != "\n":
                    self.wants_space, self.after_punctuation = False, not text
            elif kind == "attr-dict":
                self.after_punctuation = False
            elif kind in ("group", "oilist"):
                self.settle(element.parts + element.otherwise)
            elif not (kind == "field" and text in self.silent):
                element.is_spaced = self.wants_space or not self.after_punctuation
                self.wants_space, self.after_punctuation = True, False
