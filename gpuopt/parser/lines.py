"""Cuts the text into lines and SSA names, many lines at a time, so that no Python code runs for each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, compress
from operator import attrgetter

from gpuopt.ir.attributes import DictAttr
from gpuopt.ir.interned import Type
from gpuopt.ir.locations import LocationAttr
from gpuopt.ir.operation import Op
from gpuopt.parser.scopes import split_names

NAME = "\0"  # stands for each SSA name of a line. Input never holds a NUL
_WINDOW = 2**15  # characters; a longer line is left to the parser proper
# The indentation, and the start of the first token. All op names that have a dot count as one token.
_opening = re.compile(r"([ \t\r]*+)(?://|[a-z_]++(\.)|([A-Za-z_]\w*|.?))", re.ASCII).match


class Statement:
    """An op without its values, and where their names stand among those of its line."""

    __slots__ = ("dialect", "followers", "head", "kind", "loc", "merges_names", "names", "tail")
    kind: type[Op]
    names: list[int]  # for each operand
    head: int  # the length of the text before the op's name, less the result names
    tail: int  # that of the blanks and the comment at the end
    loc: LocationAttr | None
    # What else its meaning depends on.
    followers: set[str | None]  # the openers that have been seen not to continue it
    dialect: str | None  # the default dialect, if its name has no prefix
    merges_names: bool  # whether repeating a name would change the op, as in `%m[%i, %i]`


class Line:
    """All lines that differ only in their SSA names. Once one has been read, it has a `statement` with these types."""

    __slots__ = ("attrs", "count", "indent", "opener", "operands", "results", "statement", "text")
    attrs: DictAttr
    operands: list[tuple[int, Type]]
    results: Sequence[Type]

    def __init__(self, text: str) -> None:
        opening: re.Match[str] = _opening(text)  # type: ignore[assignment]
        self.text = text
        self.count = text.count(NAME)
        self.indent = opening.end(1)
        self.opener: str | None = opening[2] or opening[3]  # empty or None if there is no token
        self.statement: Statement | None = None

    def learn(self, statement: Statement, attrs: DictAttr, operands: Sequence[Type], results: Sequence[Type]) -> None:
        self.statement, self.attrs, self.results = statement, attrs, results
        self.operands = list(zip(statement.names, operands))  # noqa: B905 (`strict` is slow)


_BEYOND = Line("")  # follows a window's last line, and is not known to end any statement


class Window:
    """The whole lines, other than blank ones, of some text from `start` on."""

    __slots__ = ("end", "firsts", "lines", "names", "starts")

    def __init__(self, text: str, start: int, known: dict[str, Line]) -> None:
        chunk = text[start : text.rfind("\n", start, start + _WINDOW) + 1]
        self.end = start + len(chunk) if chunk else text.find("\n", start) + 1 or len(text)
        parts = split_names(chunk)
        lines = list(map(known.__getitem__, NAME.join(parts[::2]).split("\n")))
        have_tokens = list(map(attrgetter("opener"), lines))
        self.names = parts[1::2]
        self.lines = [*compress(lines, have_tokens), _BEYOND]
        # For each line: where its names begin among all, and where it starts in the text.
        self.firsts = list(compress(accumulate(map(attrgetter("count"), lines), initial=0), have_tokens))
        lengths = map(len, chunk.replace("\n", "\n" + NAME).split(NAME))
        self.starts = list(compress(accumulate(lengths, initial=start), have_tokens))
