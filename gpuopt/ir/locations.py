"""Where an op came from. A location is an integer offset until someone asks for its line."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Iterable
from operator import attrgetter

from gpuopt.ir.interned import Attribute, intern, spelling
from gpuopt.ir.lazy import lazy
from gpuopt.ir.strings import quote, to_bytes


class LocationAttr(Attribute):
    @property
    def alias(self) -> str:
        return "loc"

    def body(self) -> str:
        """What stands between `loc(` and `)`."""
        raise NotImplementedError

    @property
    def nested_text(self) -> str:
        """Inside another location: an alias, or else the body alone."""
        return spelling().nested_text_of(self)

    def spell(self) -> str:
        return f"loc({self.body()})"


Location = int | LocationAttr


class UnknownLoc(LocationAttr):
    def body(self) -> str:
        return "unknown"


class FileLoc(LocationAttr):
    file: str
    line: int
    column: int
    end_line: int | None = None  # both None unless this is a range
    end_column: int | None = None

    def body(self) -> str:
        text = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end_line not in (None, self.line):
            return f"{text} to {self.end_line}:{self.end_column}"
        return text if self.end_column in (None, self.column) else f"{text} to :{self.end_column}"


class NameLoc(LocationAttr):
    name: str
    child: LocationAttr

    def body(self) -> str:
        return quote(self.name) + ("" if self.child is UNKNOWN else f"({self.child.nested_text})")


class CallSiteLoc(LocationAttr):
    callee: LocationAttr
    caller: LocationAttr

    def body(self) -> str:
        return f"callsite({self.callee.nested_text} at {self.caller.nested_text})"


class FusedLoc(LocationAttr):
    parts: tuple[LocationAttr, ...]
    metadata: Attribute | None = None

    def body(self) -> str:
        metadata = f"<{self.metadata.text}>" if self.metadata else ""
        return f"fused{metadata}[{', '.join([part.nested_text for part in self.parts])}]"


UNKNOWN = UnknownLoc()


def fuse(locations: Iterable[Location], metadata: Attribute | None = None) -> LocationAttr:
    """One location for several, without repeats or unknown ones."""
    parts: dict[LocationAttr, None] = {}
    for each in map(resolve_location, locations):
        if isinstance(each, FusedLoc) and each.metadata is metadata:
            parts.update(dict.fromkeys(each.parts))
        elif each is not UNKNOWN:
            parts[each] = None
    if metadata is None and len(parts) < 2:
        return next(iter(parts), UNKNOWN)
    return FusedLoc(tuple(parts) or (UNKNOWN,), metadata)


class Source:
    """A text that was parsed. Each has its own range of offsets, which starts at `base`."""

    def __init__(self, text: str, name: str = "<string>", start: FileLoc | None = None) -> None:
        self.text = text
        self.name = name
        self.start = start or FileLoc(name, 0, 0)  # given if the text is one part of a file
        self.first_line = self.start.line or 1
        self.base: int = _SOURCES[-1].limit if _SOURCES else 0
        self.limit: int = self.base + len(text) + 1
        _SOURCES.append(self)

    @lazy
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate([len(line) + 1 for line in self.text.split("\n")])]

    def position(self, offset: int) -> FileLoc:
        """Columns count bytes, as mlir-opt's do."""
        row = bisect.bisect_right(self._line_starts, offset) - 1
        start = self._line_starts[row]
        width = offset - start if self.text.isascii() else len(to_bytes(self.text[start:offset]))
        return intern(FileLoc, (self.name, row + self.first_line, width + 1, None, None))

    def line(self, number: int) -> str | None:
        row, starts = number - self.first_line, self._line_starts
        return self.text[starts[row] : starts[row + 1] - 1] if 0 <= row < len(starts) - 1 else None


_SOURCES: list[Source] = []
_base_of = attrgetter("base")


def resolve_location(loc: Location) -> LocationAttr:
    if not isinstance(loc, int):
        return loc
    source = _SOURCES[bisect.bisect_right(_SOURCES, loc, key=_base_of) - 1]
    return source.position(loc - source.base)


def file_position(loc: Location) -> FileLoc | None:
    """The place in a file that best stands for `loc`."""
    found = resolve_location(loc)
    if isinstance(found, NameLoc):
        return file_position(found.child)
    if isinstance(found, CallSiteLoc):
        return file_position(found.callee)
    if isinstance(found, FusedLoc):
        return next(filter(None, map(file_position, found.parts)), None)
    return found if isinstance(found, FileLoc) else None


def source_line(position: FileLoc) -> str | None:
    """The text of that line, if it was read by this process."""
    lines = (s.line(position.line) for s in reversed(_SOURCES) if s.name == position.file)
    return next((line for line in lines if line is not None), None)
