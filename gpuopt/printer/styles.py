"""The rarer ways of printing, which are for people to read. Not all of them can be read back."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from gpuopt.ir.builtin.elements import HEX_ABOVE, DenseAttr, SparseAttr
from gpuopt.ir.locations import UNKNOWN, CallSiteLoc, FileLoc, FusedLoc, LocationAttr, NameLoc
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.registry import unregistered_op
from gpuopt.ir.strings import quote
from gpuopt.ir.traits import TERMINATOR
from gpuopt.printer import naming_scope
from gpuopt.printer.aliases import Output
from gpuopt.printer.writer import Writer


class Style(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    local_scope: bool = False
    elide_above: int | None = None
    hex_above: int | None = None  # -1 for never
    longest_resource: int | None = None
    pretty_locations: bool = False
    skip_regions: bool = False
    unique_names: bool = False
    names_from_locations: bool = False
    value_users: bool = False


def print_styled(op: Op, style: Style, external_resources: Mapping[str, Mapping[str, str]]) -> str:
    """As `print_op`."""
    use_aliases = not style.local_scope and op.parent is None
    output = (_PrettyOutput if style.pretty_locations else _StyledOutput)(use_aliases, style)
    text = _StyledWriter(style, output).text_of(op, naming_scope(op))
    if not use_aliases:
        return text
    has_metadata = any([each.data is not None for each in output.resources]) or any(external_resources.values())
    longest = math.inf if style.longest_resource is None else style.longest_resource
    for resource in list(output.resources):
        if len('"0x00000000"') + 2 * len(resource.data or b"") > longest:
            del output.resources[resource]
    external = {
        name: {key: value for key, value in group.items() if len(value) <= longest}
        for name, group in external_resources.items()
    }
    emptied = ["\n{-#\n\n#-}\n"] if has_metadata else []  # mlir-opt keeps the section
    return "".join([text, *(output.metadata(external) or emptied)])


def headlines(ops: Sequence[Op]) -> list[str]:
    """Each op without its regions. The values of a function are named once for all its ops that follow each other."""
    style = Style(local_scope=True, skip_regions=True, elide_above=32)
    writer, nothing = _StyledWriter(style, _StyledOutput(False, style)), unregistered_op("nothing").create()
    lines = []
    for scope, group in groupby(ops, naming_scope):
        writer.namer.root(scope)
        lines += [writer.text_of(op, nothing).strip() for op in group]
    return lines


class _StyledOutput(Output):
    def __init__(self, use_aliases: bool, style: Style) -> None:
        super().__init__(use_aliases, style.elide_above)
        self.hex_above = HEX_ABOVE if style.hex_above is None else style.hex_above

    def elements_text(self, elements: Any) -> str:
        if isinstance(elements, (DenseAttr, SparseAttr)):
            return elements.untyped_text_with(None if self.hex_above < 0 else self.hex_above)
        return super().elements_text(elements)


class _PrettyOutput(_StyledOutput):
    """Locations have no `loc(...)` around them, and an op's own is spelled out even if it has an alias."""

    def location_text(self, location: Any) -> str:
        return _pretty(location)

    def trailing_location(self, location: Any) -> str:
        return _pretty(location)

    def nested_text_of(self, location: Any) -> str:
        return self.text_of(location)


def _pretty(loc: LocationAttr) -> str:
    if isinstance(loc, FileLoc):
        return loc.file + loc.body().removeprefix(quote(loc.file))
    if isinstance(loc, CallSiteLoc):
        is_one_frame = isinstance(loc.callee, NameLoc) and isinstance(loc.caller, FileLoc)
        return (" at " if is_one_frame else "\n at ").join([loc.callee.nested_text, loc.caller.nested_text])
    if isinstance(loc, FusedLoc):
        return loc.body().removeprefix("fused")
    return "[unknown]" if loc is UNKNOWN else loc.body()


class _StyledWriter(Writer):
    def __init__(self, style: Style, output: Output) -> None:
        super().__init__(style.generic, style.debug_info, output)
        self.style = style
        self.ids: dict[Op, str] = {}  # of the ops without results
        self.namer.set_style(style.unique_names, style.names_from_locations, self.ids if style.value_users else None)
        self.open_regions = 0

    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        block = region.first
        if self.style.skip_regions:
            self.write("{...}")
        elif self.style.value_users and block is not None and block.args and _shows_no_op(block, terminators):
            self.write("{")
            if entry_args:
                self.newline()
                self.write(f"{block.name}({', '.join(map(self.argument, block.args))}):")
            for arg in block.args:
                self.newline(1)
                self.write(self._argument_comment(arg))
            self.newline()
            self.write("}")
        else:
            self.open_regions += 1
            super().region(region, entry_args, terminators, empty_block)
            self.open_regions -= 1

    def statement(self, op: Op) -> None:
        if not self.style.value_users:
            super().statement(op)
            return
        for arg in op.parent.args if self.open_regions and op.parent is not None and op.prev is None else ():
            self.write(self._argument_comment(arg))
            self.newline()
        super().statement(op)
        self.write(self._op_comment(op))

    def _id(self, op: Op) -> str:
        return self.names(op.results) if op.results else self.ids.get(op, "<<UNKNOWN OPERATION>>")

    def _users(self, value: Value) -> str:
        return ", ".join(map(self._id, value.users)) or "unused"

    def _argument_comment(self, arg: Value) -> str:
        return f"// {arg.name} is {'used by ' if arg.is_used else ''}{self._users(arg)}"

    def _op_comment(self, op: Op) -> str:
        if not op.results:
            return f" // id: {self._id(op)}" if op.operands else ""
        if op.is_unused:
            return " // unused"
        if len(op.results) > 1:
            return " // users: " + ", ".join([f"({self._users(value)})" for value in op.results])
        first, *others = op.result.users
        return f" // {'users' if others or len(first.results) > 1 else 'user'}: {self._users(op.result)}"


def _shows_no_op(block: Block, terminators: bool) -> bool:
    op = block.first
    return block.next is None and (op is None or (not terminators and op.next is None and bool(op.traits & TERMINATOR)))
