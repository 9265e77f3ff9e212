"""Gives values and blocks the names that mlir-opt gives them.

A region's own values are numbered before those of the regions in it. In custom form sibling
regions start from the same number; in generic form numbers are unique, and the last region is first.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.lazy import Memo
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import to_bytes
from gpuopt.ir.traits import ISOLATED

UNNAMED = "<<UNKNOWN SSA VALUE>>"  # a value or block from outside what is printed


def _sanitize(hint: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return "_" if match[0] == " " else to_bytes(match[0]).hex().upper()

    plain = hint if hint.isascii() and hint.isidentifier() else re.sub(r"[^A-Za-z0-9$._-]", escape, hint)
    return "%" + "_" * hint[0].isdigit() + plain


_sanitized = Memo(_sanitize)
_FEW = 256  # in custom form each function counts from 0, so most names are these
_NUMBERS = ("%" + " %".join(map(str, range(_FEW)))).split()


class Namer:
    """Sets `name` on each value and block."""

    def __init__(self, generic: bool) -> None:
        self.generic = generic
        self.heads: dict[Op, str] = {}  # `%0:2` or `%a, %b`, of the ops with several results
        self.taken: dict[str, None] = {}  # in order, so that leaving a region is popping
        self.number = self.argument = self.conflict = 0
        self.gives_hints = Memo[type[Op], bool](
            lambda kind: not generic and (kind.name_hints is not Op.name_hints or kind.declaration.has_name_hints)
        )

    def root(self, op: Op) -> None:
        for user in () if op.traits & ISOLATED else op.walk():  # it is detached, and may use what is not in it
            for value in user.operands:
                value.name = UNNAMED
            for block in user.successors:
                block.name = UNNAMED
        if op.results:
            self.results(op, () if self.generic else op.name_hints())
        for region in reversed(op.regions):
            self.region(region)

    def region(self, region: Region) -> None:
        outer, taken = (self.number, self.argument, self.conflict), self.taken
        size = len(taken)
        holders: list[Op] = []
        block, position = region.first, 0
        while block is not None:
            block.name = f"^bb{position}"
            if position:
                for arg in block.args:
                    arg.name = f"%{self.number}"
                    self.number += 1
            else:
                for number, arg in enumerate(block.args, self.argument):
                    name = f"%arg{number}"
                    arg.name = name = self.unique(name) if name in taken else name
                    taken[name] = None
                self.argument += len(block.args)
            self.block(block, holders)
            block, position = block.next, position + 1
        for op in reversed(holders):
            for inner in reversed(op.regions):
                self.region(inner)
        if not self.generic:
            self.number, self.argument, self.conflict = outer
        for _ in range(len(taken) - size):
            taken.popitem()

    def block(self, block: Block, holders: list[Op]) -> None:
        gives_hints, number = self.gives_hints, self.number
        op = block.first
        while op is not None:
            if results := op.results:
                hints = op.name_hints() if gives_hints[type(op)] else None
                if len(results) > 1:
                    self.number = number
                    self.results(op, hints or ())
                    number = self.number
                elif hints and hints[0]:
                    results[0].name = self.unique(_sanitized[hints[0]])
                else:
                    results[0].name = _NUMBERS[number] if number < _FEW else f"%{number}"
                    number += 1
            if op.regions:
                holders.append(op)
            op = op.next
        self.number = number

    def results(self, op: Op, hints: Sequence[str | None]) -> None:
        """Each named result begins a group, as does the first."""
        names = {i: self.unique(_sanitized[hint]) for i, hint in enumerate(hints) if hint}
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
