"""Gives values and blocks the names that mlir-opt gives them.

A region's own values are numbered before those of the regions in it. In custom form sibling
regions start from the same number; in generic form numbers are unique, and the last region is first.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.operation import Op, signature
from gpuopt.ir.strings import to_bytes
from gpuopt.printer.templates import Template, Templates


@cache
def _sanitized(hint: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return "_" if match[0] == " " else to_bytes(match[0]).hex().upper()

    return "%" + "_" * hint[0].isdigit() + re.sub(r"[^A-Za-z0-9$._-]", escape, hint)


class Namer:
    """Sets `name` on each value and block, and finds each op's template on the way."""

    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.generic = templates.generic
        self.by_block: dict[Block, list[Template]] = {}
        self.heads: dict[Op, str] = {}  # `%0:2` or `%a, %b`, of the ops with several results
        self.taken: dict[str, None] = {}  # in order, so that leaving a region is popping
        self.number = self.argument = self.conflict = 0

    def root(self, op: Op) -> None:
        if op.results:
            self.results(op, () if self.generic else op.name_hints())
        for region in reversed(op.regions):
            self.region(region, op.default_dialect)

    def region(self, region: Region, dialect: str) -> None:
        outer = self.number, self.argument, self.conflict
        size = len(self.taken)
        holders: list[Op] = []
        for position, block in enumerate(region.blocks):
            block.name = f"^bb{position}"
            for arg in block.args:
                if position:
                    arg.name = f"%{self.number}"
                    self.number += 1
                else:
                    arg.name = self.unique(f"%arg{self.argument}")
                    self.argument += 1
            self.block(block, dialect, holders)
        for op in reversed(holders):
            for inner in reversed(op.regions):
                self.region(inner, op.default_dialect)
        if not self.generic:
            self.number, self.argument, self.conflict = outer
        for _ in range(len(self.taken) - size):
            self.taken.popitem()

    def block(self, block: Block, dialect: str, holders: list[Op]) -> None:
        known, generic = self.templates.known[dialect], self.generic
        found = self.by_block[block] = []
        op = block.first
        while op is not None:
            key = signature(op)
            template = known.get(key)
            if template is None:
                template = known[key] = self.templates.make(op, dialect)
            found.append(template)
            if template.is_plain:
                op.results[0].name = f"%{self.number}"
                self.number += 1
            else:
                if op.regions:
                    holders.append(op)
                if op.results:
                    hints = template.hints
                    self.results(op, (() if generic else op.name_hints()) if hints is None else hints)
            op = op.next

    def results(self, op: Op, hints: Sequence[str | None]) -> None:
        """Each named result begins a group, as does the first."""
        if len(op.results) == 1 and hints and hints[0]:
            op.results[0].name = self.unique(_sanitized(hints[0]))
            return
        names = {i: self.unique(_sanitized(hint)) for i, hint in enumerate(hints) if hint}
        if 0 not in names:
            names[0] = f"%{self.number}"
            self.number += 1
        starts, heads = sorted(names), []
        for start, stop in zip(starts, [*starts[1:], len(op.results)], strict=True):
            name, group = names[start], op.results[start:stop]
            heads.append(f"{name}:{len(group)}" if len(group) > 1 else name)
            for position, value in enumerate(group):
                value.name = f"{name}#{position}" if len(group) > 1 else name
        self.heads[op] = ", ".join(heads)

    def unique(self, wanted: str) -> str:
        name = wanted
        while name in self.taken:
            name = f"{wanted}_{self.conflict}"
            self.conflict += 1
        self.taken[name] = None
        return name
