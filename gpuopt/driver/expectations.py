"""`--verify-diagnostics`: holds the diagnostics of a run to the `expected-*` comments in its input."""

from __future__ import annotations

import re

from gpuopt.ir.diagnostics import Diagnostic
from gpuopt.ir.locations import Source, file_position

_COMMENT = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$"
)


class _Expectation:
    def __init__(self, match: re.Match[str], loc: int, line: int | None) -> None:
        self.severity, is_regex, _, self.text = match.groups()
        self.loc = loc
        self.line = line
        self.is_met = False
        parts = re.split(r"\{\{(.*?)\}\}", self.text) if is_regex else [self.text]
        self.pattern = "".join([f"(?:{part})" if i % 2 else re.escape(part) for i, part in enumerate(parts)])


class Expectations:
    """A diagnostic handler. `problems()` gives what was unexpected and what never came."""

    def __init__(self, source: Source, only_expected: bool) -> None:
        self.only_expected = only_expected
        self.name = source.name
        self.all: list[_Expectation] = []
        self.found: list[Diagnostic] = []
        offset, last_plain, waiting = source.base, None, []
        for number, line in enumerate(source.text.split("\n"), source.first_line):
            if match := _COMMENT.search(line):
                where = match[3] or "+0"
                target = {"above": last_plain, "below": -1, "unknown": None}.get(where, 0)
                expectation = _Expectation(
                    match, offset + match.start(), number + int(where) if target == 0 else target
                )
                if where == "below":
                    waiting.append(expectation)
                self._add(expectation)
            else:
                for expectation in waiting:
                    expectation.line = number
                last_plain, waiting = number, []
            offset += len(line) + 1

    def _add(self, expectation: _Expectation) -> None:
        try:
            re.compile(expectation.pattern)
        except re.error as error:
            self.found.append(Diagnostic("error", expectation.loc, f"invalid regex: {error}"))
        else:
            self.all.append(expectation)

    def __call__(self, diagnostic: Diagnostic) -> None:
        for each in () if diagnostic.is_hint else (diagnostic, *diagnostic.notes):
            if not each.is_hint:
                self._check(each)

    def _check(self, diagnostic: Diagnostic) -> None:
        position = file_position(diagnostic.loc)
        if position is None:
            line = None
        elif position.file == self.name:
            line = position.line
        else:
            line = -2
        near = [each for each in self.all if each.line == line and re.search(each.pattern, diagnostic.message)]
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
            Diagnostic("error", e.loc, f'expected {e.severity} "{e.text}" was not produced') for e in unmet
        ]
