"""Shows diagnostics: the place, the message, the source line and a caret; coloured on a terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable

from gpuopt.ir.diagnostics import Diagnostic
from gpuopt.ir.locations import UNKNOWN, file_position, source_line
from gpuopt.ir.strings import from_bytes, to_bytes

_COLOURS = {"error": "bold red", "warning": "bold magenta", "note": "bold cyan", "remark": "bold blue"}
_CONTEXT = 200  # characters of a long line to show on each side of the caret

Span = tuple[str, str]  # text, and its rich style
Say = Callable[[list[Span]], None]


def printable(text: str) -> str:
    """`text` with control characters and stray bytes as escapes, so that a terminal only shows it."""

    def escape(match: re.Match[str]) -> str:
        return "".join([f"\\{byte:02X}" for byte in to_bytes(match[0])])

    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udcff]", escape, text)


def spans_of(diagnostic: Diagnostic, program: str = "", with_notes: bool = True) -> list[Span]:
    """A diagnostic and its notes. One that has no place is said to come from `program`."""
    spans: list[Span] = []
    shown = None
    for each in (diagnostic, *(diagnostic.notes if with_notes else ())):
        place = program if program and each.loc is UNKNOWN else each.place
        spans += [(printable(place) + ": ", "bold"), (each.severity + ": ", _COLOURS[each.severity])]
        spans += [(printable(each.message), "bold"), ("\n", "")]
        position = file_position(each.loc)
        line = source_line(position) if position and position is not shown else None
        if position and line is not None:
            spans += _marked_line(line, position.column)
        shown = position
    return spans


def _marked_line(line: str, column: int) -> list[Span]:
    """The line, and a caret under the column, which counts bytes from 1."""
    data, offset = to_bytes(line), max(column - 1, 0)
    before, after = from_bytes(data[:offset]), from_bytes(data[offset:])
    before = printable("..." + before[-_CONTEXT:] if len(before) > _CONTEXT else before).expandtabs()
    after = printable(after[:_CONTEXT] + "..." if len(after) > _CONTEXT else after)
    return [((before + after).expandtabs() + "\n", ""), (" " * len(before) + "^", "bold green"), ("\n", "")]


def show_spans(spans: list[Span], to_stdout: bool = False) -> None:
    stream = sys.stdout if to_stdout else sys.stderr
    if stream.isatty():
        from rich.console import Console
        from rich.text import Text

        Console(file=stream, soft_wrap=True).print(Text.assemble(*spans), end="")
    else:
        stream.flush()
        stream.buffer.write(to_bytes("".join([text for text, _ in spans])))
        stream.buffer.flush()


def show(diagnostic: Diagnostic, program: str = "") -> None:
    show_spans(spans_of(diagnostic, program))


def as_error(hint: Diagnostic) -> Diagnostic:
    """What `--fatal-hints` makes of a hint."""
    error = Diagnostic("error", hint.loc, hint.message)
    error.notes = hint.notes
    return error


class Reporter:
    """A diagnostic handler that shows all that it gets. `error` is the first error among that."""

    def __init__(self, program: str, fatal_hints: bool) -> None:
        self.program = program
        self.fatal_hints = fatal_hints
        self.error: Diagnostic | None = None

    def __call__(self, diagnostic: Diagnostic) -> None:
        if diagnostic.is_hint and self.fatal_hints:
            diagnostic = as_error(diagnostic)
        if diagnostic.severity == "error":
            self.error = self.error or diagnostic
        show(diagnostic, self.program)
