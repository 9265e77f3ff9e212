"""Gives values and blocks the names that mlir-opt gives them.

A region's own values are numbered before those of the regions in it. In custom form sibling
regions start from the same number; in generic form numbers are unique, and the last region is first.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpuopt.interfaces.names import NamesArguments
from gpuopt.ir.interned import deeper
from gpuopt.ir.locations import LocationAttr, NameLoc
from gpuopt.ir.operation import UNNAMED, Block, Op, Region, Value
from gpuopt.ir.strings import to_bytes
from gpuopt.ir.traits import ISOLATED


def _escape(match: re.Match[str]) -> str:
    return "_" if match[0] == " " else to_bytes(match[0]).hex().upper()


def _sanitized(hint: str) -> str:
    plain = hint if hint.isascii() and hint.isidentifier() else re.sub(r"[^A-Za-z0-9$._-]", _escape, hint)
    return f"%_{plain}" if hint[0].isdigit() else f"%{plain}"


def _name_in(loc: object) -> str:
    """That of the first named location in `loc`."""
    if isinstance(loc, NameLoc):
        return loc.name
    parts = loc.sub_elements if isinstance(loc, LocationAttr) else ()
    return next(filter(None, map(_name_in, parts)), "")


def _nth(names: list[str], prefix: str, number: int) -> str:
    while len(names) <= number:
        names.append(f"{prefix}{len(names)}")
    return names[number]


class Namer:
    """Sets `name` on each value and block."""

    def __init__(self, generic: bool) -> None:
        self.generic = self.is_unique = generic
        self.follows_locations = False
        self.op_ids: dict[Op, str] | None = None
        self.heads: dict[Op, str] = {}  # `%0:2` or `%a, %b`, of the ops with several results
        self.taken: set[str] = set()
        self.given: list[str] = []  # the same in order, so that leaving a region is popping
        self.number = self.argument = self.conflict = 0
        self.depth = 0
        # Most regions use the same names again.
        self.numbers: list[str] = []
        self.arguments: list[str] = []
        self.labels: list[str] = []
        self.spellings: dict[str, str] = {}  # of hints
        self.gives_hints: dict[type[Op], bool] = {}

    def set_style(self, is_unique: bool, follows_locations: bool, op_ids: dict[Op, str] | None) -> None:
        """With `op_ids`, an op without results takes a number too, which is noted there."""
        self.is_unique, self.follows_locations, self.op_ids = self.generic or is_unique, follows_locations, op_ids

    def located(self, value: Value, name: str) -> str:
        """The name in the value's location, if those are followed and it has one; else `name`."""
        found = _name_in(value.loc) if self.follows_locations else ""
        return _sanitized(found) if found else name

    def hints(self, op: Op) -> Sequence[str | None]:
        kind = type(op)
        gives_hints = False if self.generic else self.gives_hints.get(kind)
        if gives_hints is None:
            gives_hints = self.gives_hints[kind] = kind.name_hints is not Op.name_hints or op.declared.has_name_hints
        hints = op.name_hints() if gives_hints else ()
        if self.follows_locations and (name := _name_in(op.loc)):
            return [name, *[hint and name for hint in hints[1:]]]
        return hints

    def root(self, op: Op) -> None:
        for user in () if op.traits & ISOLATED else op.walk():  # it is detached, and may use what is not in it
            for value in user.operands:
                value.name = UNNAMED
            for block in user.successors:
                block.name = UNNAMED
        if op.results:
            self.results(op, self.hints(op))
        elif self.op_ids is not None and self.is_unique:
            self.op_ids[op] = self.numbered()
        for region in reversed(op.regions):
            self.region(region)

    def region(self, region: Region) -> None:
        number, argument, conflict, size = self.number, self.argument, self.conflict, len(self.given)
        holders: list[Op] = []
        block, position = region.first, 0
        owner = region.parent
        hints = owner.argument_hints() if not self.generic and isinstance(owner, NamesArguments) else ()
        while block is not None:
            block.name = _nth(self.labels, "^bb", position)
            for arg in block.args:
                if position:
                    name = self.located(arg, "")
                    arg.name = self.unique(name) if name else self.numbered()
                elif hints and arg.index < len(hints):
                    arg.name = self.unique(self.located(arg, _sanitized(hints[arg.index])))
                else:
                    arg.name = self.unique(self.located(arg, _nth(self.arguments, "%arg", self.argument)))
                    self.argument += 1
            self.block(block, holders)
            block, position = block.next, position + 1
        self.depth = deeper(self.depth)
        for op in reversed(holders):
            for inner in reversed(op.regions):
                self.region(inner)
        self.depth -= 1
        if not self.is_unique:
            self.number, self.argument, self.conflict = number, argument, conflict
        while len(self.given) > size:
            self.taken.discard(self.given.pop())

    def block(self, block: Block, holders: list[Op]) -> None:
        op = block.first
        while op is not None:
            if len(op.results) == 1:
                value, hints = op.results[0], self.hints(op)
                value.name = self.unique(self.spelled(hints[0])) if hints and hints[0] else self.numbered()
            elif op.results:
                self.results(op, self.hints(op))
            elif self.op_ids is not None:
                self.op_ids[op] = self.numbered()
            if op.regions:
                holders.append(op)
            op = op.next

    def spelled(self, hint: str) -> str:
        name = self.spellings.get(hint)
        if name is None:
            name = self.spellings[hint] = _sanitized(hint)
        return name

    def numbered(self) -> str:
        self.number += 1
        return _nth(self.numbers, "%", self.number - 1)

    def results(self, op: Op, hints: Sequence[str | None]) -> None:
        """Each named result begins a group, as does the first."""
        names = {i: self.unique(_sanitized(hint)) for i, hint in enumerate(hints) if hint}
        if 0 not in names:
            names[0] = self.numbered()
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
        self.taken.add(name)
        self.given.append(name)
        return name
