"""`--generate-checks`: FileCheck lines for printed IR, with values, blocks and aliases captured."""

from __future__ import annotations

import re
from collections import Counter

# Strings come first, so that what looks like a name inside one is passed over.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|([%^#!])([\w$.-]+)')
_FUNCTION = re.compile(r' *(?:\w+\.func|(?:\w+\.)?module) [\w ]*@(?:[\w$.]+|"(?:[^"\\]|\\.)*")(?:\(| )')
_NAME = "[a-zA-Z0-9_.$-]+"


def without_predecessors(line: str) -> str:
    """The comment that lists them after a block's label only repeats the branches."""
    return re.sub(r"^( *\^\w+.*:)  // .*$", r"\1", line)


def _literal(text: str) -> str:
    """FileCheck gives `[[` and `{{` a meaning, and takes `CHECK` after them for another directive."""
    return re.sub(r"\[\[+|\{\{+|C(?=HECK|OM:)|R(?=UN:)", lambda m: "{{" + re.escape(m[0]) + "}}", text)


class _Captures:
    def __init__(self) -> None:
        self.live: dict[str, tuple[str, int]] = {}  # the variable for a name, and the indent of its scope
        self.counts = Counter[str]()

    def line(self, line: str, start: int = 0) -> str:
        indent = len(line) - len(line.lstrip())
        is_label = line.lstrip().startswith("^")
        if line.lstrip().startswith("}"):
            self.live = {name: entry for name, entry in self.live.items() if entry[1] <= indent}
        results_end = line.find(" = ") if line.lstrip().startswith(("%", "#", "!")) else 0
        pieces, done = [], start
        for match in _TOKEN.finditer(line, start):
            sigil, name = match.groups()
            is_result = match.start() < results_end
            if sigil is None or (sigil in "#!" and match[0] not in self.live and not is_result):
                continue
            if match[0] in self.live:
                use = f"[[{self.live[match[0]][0]}]]"
            else:
                is_argument = is_label or (line.endswith("{") and not is_result)
                self.live[match[0]] = self._variable(sigil, name), indent + 2 if is_argument else indent
                use = f"[[{self.live[match[0]][0]}:{_NAME}]]"
            pieces += [_literal(line[done : match.start() + 1]), use]
            done = match.end()
        return "".join([*pieces, _literal(line[done:])]).strip()

    def _variable(self, sigil: str, name: str) -> str:
        stem = re.sub(r"\W", "_", name.rstrip("0123456789_")).upper() or "VAL"
        self.counts[stem] += 1
        # An alias outlives the labels, at which `--enable-var-scope` would forget it.
        scope = "$" if sigil in "#!" else ""
        return f"{scope}{stem}_{self.counts[stem] - 1}"


def checks_for(output: str) -> str:
    captures, checks = _Captures(), []
    lines = output.split("\n")
    labels = Counter([match[0].strip() for line in lines if (match := _FUNCTION.match(line))])
    follows = False  # whether the line comes right after the last one checked
    for line in lines:
        label = _FUNCTION.match(line)
        if label and labels[label[0].strip()] == 1:
            checks.append(f"// CHECK-LABEL: {_literal(label[0].strip())}")
            checks.append(f"// CHECK-SAME:  {captures.line(line, label.end())}")
        elif line:
            line = without_predecessors(line)
            indent = " " * (len(line) - len(line.lstrip()))
            checks.append(f"// {'CHECK-NEXT:' if follows else 'CHECK:':12} {indent}{captures.line(line)}")
        follows = bool(line)
    return "".join([check + "\n" for check in checks if not check.endswith("CHECK-SAME:  ")])
