"""Errors, warnings, remarks and hints. An error is raised; the others go to the current handler."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Self

from gpuopt.ir.locations import UNKNOWN, Location, file_position


class Diagnostic:
    """A message at a place. A hint is a warning that mlir-opt would not give."""

    def __init__(self, severity: str, loc: Location, message: str, is_hint: bool = False) -> None:
        self.severity = severity  # error, warning, note or remark
        self.loc = loc
        self.message = message
        self.is_hint = is_hint
        self.notes: list[Diagnostic] = []

    def note(self, loc: Location, message: str, is_hint: bool = False) -> Self:
        self.notes.append(Diagnostic("note", loc, message, is_hint))
        return self

    @property
    def place(self) -> str:
        position = file_position(self.loc)
        return f"{position.file}:{position.line}:{position.column}" if position else "<unknown>:0"

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message}"


class CompileError(Exception):
    """Bad input, or a pass that cannot do its job."""

    def __init__(self, message: str, loc: Location = UNKNOWN) -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic("error", loc, message)]

    def note(self, loc: Location, message: str) -> Self:
        """Add a note that mlir-opt also gives."""
        self.diagnostics[-1].note(loc, message)
        return self

    def hint(self, loc: Location, message: str) -> Self:
        """Add a note of our own, which `--verify-diagnostics` does not ask to be expected."""
        self.diagnostics[-1].note(loc, message, is_hint=True)
        return self

    def followed_by(self, other: CompileError) -> Self:
        self.diagnostics += other.diagnostics
        return self

    def __str__(self) -> str:
        return "\n".join([str(each) for d in self.diagnostics for each in (d, *d.notes)])


Handler = Callable[[Diagnostic], None]
_handlers: list[Handler] = []


class handling_diagnostics:
    """Within `with`, send warnings, remarks and hints to `handler`. Without one they become Python warnings."""

    def __init__(self, handler: Handler) -> None:
        self.handler = handler

    def __enter__(self) -> None:
        _handlers.append(self.handler)

    def __exit__(self, *error: object) -> None:
        _handlers.pop()


def report(diagnostic: Diagnostic) -> None:
    if _handlers:
        _handlers[-1](diagnostic)
    else:
        import warnings

        warnings.warn(str(diagnostic), stacklevel=2)


def hint(loc: Location, message: str) -> None:
    """Say what was left undone, why, and what cures it."""
    report(Diagnostic("warning", loc, message, is_hint=True))


def did_you_mean(word: str, choices: Iterable[str], prefix: str = "") -> str:
    """A clause to end a message with, or nothing if no choice is close."""
    import difflib

    close = difflib.get_close_matches(word, list(choices), n=1)
    return f"; did you mean '{prefix}{close[0]}'?" if close else ""
