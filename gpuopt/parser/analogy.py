"""Reading a new line by analogy with one that differed in its types, or in the number of a constant.

A line is cut at its last ` : `. What comes before must be as in the model. What comes after must
have the same outline, and the op's syntax must have said how its types follow from those written
there (`Parser.types_follow`). A constant's number is cut out first, with its type.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from gpuopt.ir.attributes import DictAttr
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.fields import PropField
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.syntax import Typing
from gpuopt.ir.traits import CONSTANT
from gpuopt.parser.attributes import Scalar, number_attribute
from gpuopt.parser.elements import splat
from gpuopt.parser.lines import NAME, Line, Statement
from gpuopt.parser.scopes import NameReader
from gpuopt.typed import TypeVar

T = TypeVar("T")
Outline = tuple[object, ...]  # the tokens between types, and the size of each function type
Key = tuple[str, Outline]

_NUMBER = r"(-?)([0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]+)?)?)"
_find_literal = re.compile(rf"[ (](?:(dense<)|(?=[-0-9])){_NUMBER}(?(1)>) : (\w++(?:<[\w?]++>)?)(?![<$.])").search
_LITERAL = "\n"  # stands for one. No line holds it


class _Model:
    def __init__(self, statement: Statement, attrs: DictAttr, typing: Typing, literal: PropField | None) -> None:
        self.statement = statement
        self.attrs = attrs
        self.typing = typing
        self.literal = literal


class Analogies:
    def __init__(self, p: NameReader) -> None:
        self.p = p
        self.models: dict[str, dict[Outline, _Model]] = {}  # by the text before the types
        self.tails: dict[str, tuple[Outline, tuple[Type, ...]]] = {"": ((), ())}

    def read(self, line: Line, start: int) -> Statement | None:
        """Teach `line`, which is at `start` in the text, what it means."""
        text, literal = line.text[line.indent :], None
        head, _, tail = text.rpartition(" : ")
        models = self.models.get(head)
        if models is None:
            if not head or text[-1] == "{" or not (match := _find_literal(text)):
                return None
            head, tail = _cut(text, match)
            if not (models := self.models.get(head)) or not (literal := self._literal(match, start)):
                return None
        outline, written = self.tails.get(tail) or self._tail(tail, start)
        if (model := models.get(outline)) is None:
            return None
        attrs = model.attrs
        if literal and model.literal:
            if not model.literal.kind.holds(literal):
                return None
            attrs = DictAttr(((model.literal.key, literal),))
        if (types := model.typing(attrs, written)) is None:
            return None
        line.statement, line.attrs, (line.inputs, line.outputs) = model.statement, attrs, types
        return model.statement

    def remember(self, line: Line, start: int) -> None:
        """Make a model of the line at `start`, which the parser proper has just read."""
        p, statement, text = self.p, line.statement, line.text[line.indent :]
        if p.typing is None or statement is None or "//" in text:
            return
        typing, written = p.typing
        head, _, tail = text.rpartition(" : ")
        literal, first_type = None, p.first_type
        if statement.kind.traits & CONSTANT and len(line.attrs.items) == 1 and (match := _find_literal(text)):
            ((key, attr),) = line.attrs.items
            if '"' not in text[match.start() :] and self._literal(match, start) is attr:
                literal = next((field for field in statement.kind.declaration.props if field.key == key), None)
                head, tail = _cut(text, match) if literal else (head, tail)
        if head and (not written or first_type >= p.text.find("\n", start) - len(tail)):
            outline, types = self.tails.get(tail) or self._tail(tail, start)
            if types == written and outline != (None,):
                self.models.setdefault(head, {})[outline] = _Model(statement, line.attrs, typing, literal)

    def _literal(self, match: re.Match[str], start: int) -> Attribute | None:
        p, (is_dense, sign, digits, spelled) = self.p, match.groups()
        number = Scalar(digits, bool(sign), 0)
        type = p.known_types.get(spelled) or self._aside(p.text.find(" : " + spelled, start) + 3, p.type)
        if type is None or p.known_types.get(spelled) is not type:
            return None
        try:
            return splat(p, number, type) if is_dense else number_attribute(p, number, type)
        except CompileError:
            return None  # for the parser proper to report

    def _tail(self, tail: str, start: int) -> tuple[Outline, tuple[Type, ...]]:
        end = self.p.text.find("\n", start)
        found = None if NAME in tail else self._aside(end - len(tail), lambda: _outline(self.p, end))
        self.tails[tail] = found or ((None,), ())
        return self.tails[tail]

    def _aside(self, pos: int, read: Callable[[], T]) -> T | None:
        """Read at `pos`, and leave the parser as it was. A fault is for the parser proper to report."""
        p = self.p
        state = p.token, p.kind, p.pos, p.end, p.last_end, p.nesting, p.op_name
        try:
            p.seek(pos)
            return read()
        except CompileError:
            return None
        finally:
            p.token, p.kind, p.pos, p.end, p.last_end, p.nesting, p.op_name = state


def _cut(text: str, literal: re.Match[str]) -> tuple[str, str]:
    """The text before the types, with a mark for the literal; and the types."""
    before, after = text[: literal.start() + 1] + _LITERAL, text[literal.end() :]
    middle, colon, tail = after.rpartition(" : ")
    return (before + middle + colon, tail) if colon else (before + after, "")


def _outline(p: NameReader, end: int) -> tuple[Outline, tuple[Type, ...]] | None:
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
    return (tuple(outline), tuple(types)) if p.last_end == end else None
