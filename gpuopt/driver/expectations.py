"""`--verify-diagnostics`: holds the diagnostics of a run to the `expected-*` comments in its input."""

from __future__ import annotations

import re
from collections import defaultdict

from gpuopt.ir.diagnostics import Diagnostic
from gpuopt.ir.locations import Source, file_position

_COMMENT = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]{1,20}|above|below|unknown))? *\{\{(.*)\}\}\s*$"
)


class _Expectation:
    def __init__(self, match: re.Match[str], loc: int) -> None:
        self.severity, is_regex, place, self.text = match.groups()
        self.place = place or "+0"
        self.loc = loc
        self.is_met = False
        parts = re.split(r"\{\{(.*?)\}\}", self.text) if is_regex else [self.text]
        self.pattern = "".join([f"(?:{part})" if i % 2 else re.escape(part) for i, part in enumerate(parts)])


class Expectations:
    """A diagnostic handler. `problems()` gives what was unexpected and what never came."""

    def __init__(self, source: Source, only_expected: bool) -> None:
        self.only_expected = only_expected
        self.name = source.name
        self.all: list[_Expectation] = []
        self.by_line: dict[int | None, list[_Expectation]] = defaultdict(list)  # None is for an unknown place
        self.found: list[Diagnostic] = []
        offset = source.base
        above = None  # the last line that has no such comment
        waiting: list[_Expectation] = []  # for the next one
        for number, line in enumerate(source.text.split("\n"), source.first_line):
            match = _COMMENT.search(line)
            if match is None:
                if waiting:
                    self.by_line[number] += waiting
                above, waiting = number, []
            elif expectation := self._add(match, offset + match.start()):
                if expectation.place == "below":
                    waiting.append(expectation)
                else:
                    self.by_line[_line_meant(expectation.place, number, above)].append(expectation)
            offset += len(line) + 1

    def _add(self, match: re.Match[str], loc: int) -> _Expectation | None:
        expectation = _Expectation(match, loc)
        try:
            re.compile(expectation.pattern)
        except re.error as error:
            self.found.append(Diagnostic("error", loc, f"invalid regex: {error}"))
            return None
        self.all.append(expectation)
        return expectation

    def __call__(self, diagnostic: Diagnostic) -> None:
        for each in () if diagnostic.is_hint else (diagnostic, *diagnostic.notes):
            if not each.is_hint:
                self._check(each)

    def _at_line_of(self, diagnostic: Diagnostic) -> list[_Expectation]:
        position = file_position(diagnostic.loc)
        if position is None:
            return self.by_line[None]
        return self.by_line[position.line] if position.file == self.name else []

    def _check(self, diagnostic: Diagnostic) -> None:
        near = [each for each in self._at_line_of(diagnostic) if re.search(each.pattern, diagnostic.message)]
        exact = [each for each in near if each.severity == diagnostic.severity]
        for each in exact:
            each.is_met = True
        if near and not exact:
            message = f"'{diagnostic.severity}' diagnostic emitted when expecting a '{near[0].severity}'"
            self.found.append(Diagnostic("error", near[0].loc, message))
        elif not near and not self.only_expected:
            self.found.append(
                Diagnostic("error", diagnostic.loc, f"unexpected {diagnostic.severity}: {diagnostic.message}")
            )

    def problems(self) -> list[Diagnostic]:
        unmet = [each for each in self.all if not each.is_met]
        return self.found + [
            Diagnostic("error", each.loc, f'expected {each.severity} "{each.text}" was not produced') for each in unmet
        ]


def _line_meant(place: str, own: int, above: int | None) -> int | None:
    if place == "unknown":
        return None
    return above if place == "above" else own + int(place)
