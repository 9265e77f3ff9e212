"""Cuts the text into lines and SSA names, many lines at a time, so that no Python code runs for each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, compress
from operator import add, attrgetter

from gpuopt.ir.builtin.attributes import DictAttr
from gpuopt.ir.interned import Type
from gpuopt.ir.operation import Op
from gpuopt.parser.scopes import split_names

NAME = "\0"  # stands for each SSA name of a line. Input never holds a NUL
_WINDOW = 2**15  # characters; a longer line is left to the parser proper
# The indentation, and the start of the first token. All op names that have a dot count as one token.
_opening = re.compile(r"([ \t\r]*+)(?://|[a-z_]++(\.)|([A-Za-z_]\w*|.?))", re.ASCII).match


class Statement:
    """An op without its attributes, types and values, and where their names stand among those of its line."""

    __slots__ = ("dialect", "followers", "head", "kind", "merges_names", "operands")
    kind: type[Op]
    operands: list[tuple[int, int]]  # the number of each, and that of its name
    head: int  # the length of the text before the op's name, less the result names
    # What else its meaning depends on.
    followers: set[str | None]  # the openers that have been seen not to continue it
    dialect: str | None  # the default dialect, if its name has no prefix
    merges_names: bool  # whether repeating a name would change the op, as in `%m[%i, %i]`


class Line:
    """All lines that differ only in their SSA names. Once one has been read, it has a `statement`, with these parts."""

    __slots__ = ("attrs", "count", "indent", "inputs", "loc", "opener", "outputs", "statement", "tail", "text")
    text: str
    count: int  # of names
    indent: int
    opener: str | None  # stands for its first token; empty or None if it has none
    statement: Statement | None
    attrs: DictAttr
    inputs: Sequence[Type]
    outputs: Sequence[Type]
    loc: object  # its trailing location, if it has one
    tail: int  # the length of the blanks and the comment at its end


def ends_of(text: str) -> tuple[int, int]:
    """Where a line's location would begin, and its comment. This is a guess until the line has been read."""
    code = (text.partition("//")[0] if "//" in text else text).rstrip(" \t\r")
    if not code.endswith(")") or (location := code.rfind(" loc(")) < 0:
        location = len(code)
    return (len(text), len(text)) if text.rfind(NAME) >= location else (location, len(code))


class Lines(dict[str, Line]):
    """By their text."""

    def __missing__(self, text: str) -> Line:
        line = self[text] = Line()
        indent, dot, word = _opening(text).groups()  # type: ignore[union-attr]
        line.text, line.count, line.indent = text, text.count(NAME), len(indent)
        line.opener, line.statement, line.loc, line.tail = dot or word, None, None, 0
        return line


class Window:
    """The whole lines, other than blank ones, of some text from `start` on."""

    __slots__ = ("end", "firsts", "lines", "names", "starts")

    def __init__(self, text: str, start: int, known: Lines) -> None:
        chunk = text[start : max(text.rfind("\n", start, start + _WINDOW), start)]
        self.end = start + len(chunk) + 1 if chunk else text.find("\n", start) + 1 or len(text)
        parts = split_names(chunk)
        self.names = parts[1::2]
        self.lines = list(map(known.__getitem__, NAME.join(parts[::2]).split("\n")))
        # For each line: where its names begin among all, and where it starts in the text.
        self.firsts = list(accumulate(map(attrgetter("count"), self.lines), initial=0))
        self.starts = list(map(add, accumulate(map(len, chunk.split("\n")), initial=start), range(len(self.lines))))
        if not all(kept := list(map(attrgetter("opener"), self.lines))):
            self.lines, self.firsts = list(compress(self.lines, kept)), list(compress(self.firsts, kept))
            self.starts = list(compress(self.starts, kept))
        self.lines.append(known[""])  # which is not known to end any statement
