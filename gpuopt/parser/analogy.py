"""Reading a new line by analogy with one that differed in its types, or in some literals.

A line is cut at its last ` : `. What comes before must be as in the model. What comes after must
have the same outline, and the op's syntax must have said how its types follow from those written
there (`Parser.types_follow`). Failing that, the literals are cut out first: numbers with their
types, strings and symbols. One may differ from the model's if that was plainly an attribute's value.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpuopt.ir.builtin.attributes import DictAttr, StringAttr, SymbolRef
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.syntax import Typing
from gpuopt.ir.traits import CONSTANT
from gpuopt.parser.attributes import Scalar, number_attribute
from gpuopt.parser.elements import splat
from gpuopt.parser.lines import NAME, Line, Statement
from gpuopt.parser.recall import TYPE
from gpuopt.parser.scopes import NameReader

Outline = tuple[object, ...]  # the tokens between types, and the size of each function type
_UNREADABLE: tuple[Outline, tuple[Type, ...]] = (None,), ()

_NUMBER = r"-?[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]+)?)?"
_TYPED_NUMBER = rf"(?:{_NUMBER}|dense<{_NUMBER}>) : \w++(?:<[\w?]++>)?(?![<$.])"
# A string that a bracket follows is an op's name.
_LITERAL = rf'{_TYPED_NUMBER}|"[ !#-\[\]-~]*+"(?!\()|@[a-zA-Z_][\w$.]*+(?!:)'
_split_literals = re.compile(rf'([ (])(?=[-0-9d"@])({_LITERAL})', re.ASCII).split
_split_types = re.compile(f"({TYPE})").split


class _Model:
    """`literals` has the text of each, and the position among the attributes of the one that it is the value of."""

    def __init__(self, line: Line, typing: Typing, literals: Sequence[tuple[str, int | None]]) -> None:
        assert line.statement
        self.statement = line.statement
        self.attrs = line.attrs
        self.typing = typing
        self.literals = [(number, *literal) for number, literal in enumerate(literals)]
        self.props = line.statement.kind.declaration.props_by_key


class Analogies:
    """Each method gets a line without its comment and location, and where that ends in the text."""

    def __init__(self, p: NameReader) -> None:
        self.p = p
        self.models: dict[str, dict[Outline, _Model]] = {}  # by the text before the types
        self.tails: dict[str, tuple[Outline, tuple[Type, ...]]] = {"": ((), ())}
        self.outlines: dict[str, Outline] = {}  # by the text around the types

    def read(self, line: Line, end: int) -> Statement | None:
        """Teach `line` what it means."""
        text, literals = line.text[line.indent :], None
        head, _, tail = text.rpartition(" : ")
        models = self.models.get(head)
        if models is None:
            head, tail, literals = _cut(text)
            if not literals or (models := self.models.get(head)) is None:
                return None
        outline, written = self.tails.get(tail) or self._tail(tail, end)
        if (model := models.get(outline)) is None:
            return None
        attrs = self._attrs(model, literals, end) if literals else model.attrs
        if attrs is None or (types := model.typing(attrs, written)) is None:
            return None
        line.statement, line.attrs, (line.inputs, line.outputs) = model.statement, attrs, types
        return model.statement

    def _attrs(self, model: _Model, literals: list[str], end: int) -> DictAttr | None:
        items = [*model.attrs.items]
        for number, old, position in model.literals:
            if (new := literals[number]) == old:
                continue
            if position is None or (new[0] != old[0] and (new[0] in '"@' or old[0] in '"@')):
                return None
            key, attr = items[position][0], self._literal(new, end)
            if attr is None or (key in model.props and not model.props[key].kind.holds(attr)):
                return None
            items[position] = key, attr
        return DictAttr(tuple(items))

    def remember(self, line: Line, end: int) -> None:
        """Make a model of the line that the parser proper has just read."""
        if self.p.typing is None:
            return
        text = line.text[line.indent :]
        head, _, tail = text.rpartition(" : ")
        self._add(line, end, head, tail, ())
        head, tail, literals = _cut(text)
        positions = [self._position(line, literal, end) for literal in literals]
        if positions.count(None) < len(positions) and "\\" not in text:
            self._add(line, end, head, tail, list(zip(literals, positions, strict=True)))

    def _add(self, line: Line, end: int, head: str, tail: str, literals: Sequence[tuple[str, int | None]]) -> None:
        assert self.p.typing
        typing, written, start = self.p.typing
        if head and (not written or start >= end - len(tail)):
            outline, types = self.tails.get(tail) or self._tail(tail, end)
            if types == written and outline is not _UNREADABLE[0]:
                self.models.setdefault(head, {})[outline] = _Model(line, typing, literals)

    def _position(self, line: Line, literal: str, end: int) -> int | None:
        """Of the attribute whose value the literal is. A number may equal a default or an enum by mere chance."""
        assert line.statement
        items, text, attr = line.attrs.items, line.text, self._literal(literal, end)
        is_telling = literal[0] in '"@' or (line.statement.kind.traits & CONSTANT and len(items) == 1)
        positions = [
            position
            for position, (key, value) in enumerate(items)
            if value is attr and key and (is_telling or (f"{key} = {literal}" in text and text.count(key) == 1))
        ]
        return positions[0] if len(positions) == text.count(literal) == 1 else None

    def _literal(self, literal: str, end: int) -> Attribute | None:
        if literal[0] in '"@':
            return SymbolRef(literal[1:]) if literal[0] == "@" else StringAttr(literal[1:-1])
        p, (digits, _, spelled) = self.p, literal.partition(" : ")
        type = p.known_types.get(spelled) or p.type_spelled(spelled, p.text.rfind(literal, 0, end) + len(digits) + 3)
        if type is None:
            return None
        read, digits = (splat, digits[6:-1]) if digits[0] == "d" else (number_attribute, digits)
        try:
            return read(p, Scalar(digits.removeprefix("-"), digits[0] == "-", 0), type)
        except CompileError:
            return None  # for the parser proper to report

    def _tail(self, tail: str, end: int) -> tuple[Outline, tuple[Type, ...]]:
        found = self.tails[tail] = _UNREADABLE if NAME in tail or "\n" in tail else self._read_tail(tail, end)
        return found

    def _read_tail(self, tail: str, end: int) -> tuple[Outline, tuple[Type, ...]]:
        gaps, types = self._known_types_in(tail)
        if outline := self.outlines.get(gaps):
            return outline, types
        found = self.p.aside(end - len(tail), lambda: _outline(self.p, end)) or _UNREADABLE
        gaps, types = self._known_types_in(tail)  # reading it has made more of them known
        if types == found[1] and found is not _UNREADABLE:
            self.outlines[gaps] = found[0]
        return found

    def _known_types_in(self, tail: str) -> tuple[str, tuple[Type, ...]]:
        """The text with a newline for each, and the types."""
        pieces, known, types = _split_types(tail), self.p.known_types, []
        for position in range(1, len(pieces), 2):
            if type := known.get(pieces[position]):
                types.append(type)
                pieces[position] = "\n"
        return "".join(pieces), tuple(types)


def _cut(text: str) -> tuple[str, str, list[str]]:
    """The text before the types, with a newline for each literal; the types; and the literals."""
    pieces = _split_literals(text)
    literals = pieces[2::3]
    pieces[2::3] = "\n" * len(literals)
    head, colon, tail = "".join(pieces).rpartition(" : ")
    return (head, tail, literals) if colon else (tail, "", literals)


def _outline(p: NameReader, end: int) -> tuple[Outline, tuple[Type, ...]]:
    outline: list[object] = []
    types: list[Type] = []
    while p.pos < end:
        if p.token == "(":
            signature = p.function_type()
            outline.append((len(signature.inputs), len(signature.results), p.text[p.last_end - 1] == ")"))
            types += signature.inputs + signature.results
        elif p.token != "," and p.at_type():
            outline.append(Type)
            types.append(p.type())
        else:
            outline.append(p.advance())
    return (tuple(outline), tuple(types)) if p.last_end == end else _UNREADABLE
