"""PRINT and WRITE statements: how their items, with a format or without, become lines."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.fortran.editing import Edit, integer_text, real_text, shortest_real

_LINE_LENGTH = 79  # of list-directed output
_WIDEST = 10**6  # columns, repeats or digits that a format may ask for
_TOKEN = re.compile(
    r"""[\s,]*(?:(?P<text>'(?:[^']|'')*'|"(?:[^"]|"")*")|(?P<count>[-+]?\d+|\*)?\s*
    (?P<letters>E[SN]|T[LR]|S[PS]?|B[NZ]|[IBOZFEDGALXTP/:$()])\s*
    (?:(?<![XP/:$()])(?<![XP/:$()]\s)(?P<width>\d+)(?:\s*\.\s*(?P<digits>\d+)(?:E(?P<exponent>\d+))?)?)?)""",
    re.VERBOSE | re.IGNORECASE,
)
# The edit descriptors that each kind of item can have.
_EDITS = {"i": "I B O Z G", "f": "F E D ES EN G", "b": "L G", "S": "A G"}
_DATA_EDITS = frozenset(" ".join(_EDITS.values()).split())


class BadFormat(Exception):
    """Its text follows `the format`."""


Item = np.generic | str


class Statement(ABC):
    """An item has a kind, as a descriptor's elements have. A string is one of Python's, with a character for a byte."""

    def __init__(self, line: str = "") -> None:
        self.lines: list[str] = []
        self.line = line
        self.advances = True

    def new_line(self) -> None:
        self.lines.append(self.line)
        self.line = ""

    @abstractmethod
    def add(self, kind: str, item: Item) -> None: ...

    def finish(self) -> None:
        if self.advances:
            self.new_line()


class ListDirected(Statement):
    def __init__(self, line: str = "") -> None:
        super().__init__(line)
        self.follows_string = False

    def _start_item(self, length: int, is_joined: bool = False) -> None:
        gap = 0 if is_joined else 1
        if self.line and len(self.line) + gap + length > _LINE_LENGTH:
            self.new_line()
        if not (self.line and is_joined):
            self.line += " "

    def add(self, kind: str, item: Item) -> None:
        if isinstance(item, str):
            self._add_string(item)
            return
        self.follows_string = False
        if isinstance(item, np.complexfloating):
            text, rest = f"({shortest_real(item.real)},", f"{shortest_real(item.imag)})"
        elif kind == "b":
            text, rest = "T" if item else "F", ""
        else:
            text, rest = shortest_real(item) if isinstance(item, np.floating) else str(item), ""
        self._start_item(len(text))
        self.line += text
        if len(self.line + rest) > _LINE_LENGTH:
            self.new_line()
        self.line += rest

    def _add_string(self, text: str) -> None:
        self._start_item(min(len(text), 1), self.follows_string)
        while len(text) > (room := _LINE_LENGTH - len(self.line)):
            self.line, text = self.line + text[:room], text[room:]
            self.new_line()
            self.line = " "
        self.line, self.follows_string = self.line + text, True


class _Item(NamedTuple):
    """Of a format: an edit descriptor, a string, or a group of items. To repeat None times is `*`."""

    repeats: int | None
    what: Edit | str | list[_Item]


def _number(text: str | None) -> int | None:
    if text and (len(text) > len(str(_WIDEST)) or abs(int(text)) > _WIDEST):
        raise BadFormat(f"has a number above {_WIDEST}")
    return int(text) if text else None


def _parse(format: str) -> list[_Item]:
    groups: list[list[_Item]] = [[]]
    position = 0
    while len(groups) > 1 or not groups[0]:
        token = _TOKEN.match(format, position)
        if token is None or (len(groups) == 1 and token["letters"] != "("):
            raise Unsupported(f"what {format[position:].strip(' ,')[:20]!r} means in the format {format.strip()!r}")
        position, letters, text = token.end(), (token["letters"] or "").upper(), token["text"]
        count = None if token["count"] == "*" else _number(token["count"] or "1")
        if text:
            groups[-1].append(_Item(1, text[1:-1].replace(text[0] * 2, text[0])))
        elif letters == "(":
            inner: list[_Item] = []
            groups[-1].append(_Item(count, inner))
            groups.append(inner)
        elif letters == ")":
            groups.pop()
        elif letters in ("X", "P"):
            groups[-1].append(_Item(1, Edit(letters, count)))
        else:
            width, digits, exponent = (_number(token[name]) for name in ("width", "digits", "exponent"))
            groups[-1].append(_Item(count, Edit(letters, width, digits, exponent)))
    whole = groups[0][0].what
    assert isinstance(whole, list)
    return whole


def _has_data(items: list[_Item]) -> bool:
    return any(
        _has_data(what) if isinstance(what, list) else isinstance(what, Edit) and what.letters in _DATA_EDITS
        for _, what in items
    )


def _unrolled(items: list[_Item]) -> Iterator[Edit | str]:
    for count, what in items:
        while count is None and isinstance(what, list) and _has_data(what):
            yield from _unrolled(what)
        for _ in range(count or 0):
            yield from _unrolled(what) if isinstance(what, list) else (what,)


class Formatted(Statement):
    def __init__(self, format: str, line: str = "") -> None:
        super().__init__(line)
        self.column = self.margin = len(line)
        self.scale, self.plus = 0, ""
        items = _parse(format)
        # With items left at its end, a format goes on in a new line, from its last group.
        self.again = items[max([at for at, item in enumerate(items) if isinstance(item.what, list)], default=0) :]
        self.steps = _unrolled(items)

    def new_line(self) -> None:
        super().new_line()
        self.column = self.margin = 0

    def _write(self, text: str) -> None:
        if text:
            self.line = self.line.ljust(self.column)[: self.column] + text + self.line[self.column + len(text) :]
            self.column += len(text)

    def _next_edit(self, is_at_end: bool = False) -> Edit | None:
        """Does all that comes before it."""
        for step in self.steps:
            if isinstance(step, str):
                self._write(step)
            elif step.letters in _DATA_EDITS or (step.letters == ":" and is_at_end):
                return step._replace(scale=self.scale, plus=self.plus)
            else:
                self._control(step.letters, step.width or 0)
        return None

    def _control(self, letters: str, number: int) -> None:
        match letters:
            case "/":
                self.new_line()
            case "X" | "TR":
                self.column += number
            case "TL":
                self.column = max(self.column - number, self.margin)
            case "T":
                self.column = self.margin + max(number - 1, 0)
            case "P":
                self.scale = number
            case "S" | "SS" | "SP":
                self.plus = "+" if letters == "SP" else ""
            case "$":
                self.advances = False

    def add(self, kind: str, item: Item) -> None:
        if isinstance(item, np.complexfloating):
            self.add("f", item.real)
            self.add("f", item.imag)
            return
        while (edit := self._next_edit()) is None:
            if not _has_data(self.again):
                raise BadFormat("has no edit descriptor for an item")
            self.new_line()
            self.steps = _unrolled(self.again)
        kind = "i" if kind == "u" else kind
        if edit.letters not in _EDITS[kind].split():
            noun = {"i": "an integer", "f": "a real", "b": "a logical", "S": "a string"}[kind]
            raise BadFormat(f"has '{edit.letters}' for {noun}")
        if kind == "i" and isinstance(item, np.integer):
            self._write(integer_text(int(item), 8 * item.itemsize, edit))
        elif isinstance(item, np.floating):
            self._write(real_text(item, edit))
        else:
            logical = "T" if item else "F"
            text = item if isinstance(item, str) else logical
            self._write(text[: edit.width].rjust(edit.width) if edit.width else text)

    def finish(self) -> None:
        self._next_edit(is_at_end=True)
        super().finish()
