"""Reads locations: the grammar's actions, and giving them to ops and arguments."""

from __future__ import annotations

from typing import Any, NamedTuple

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN, CallSiteLoc, FileLoc, LocationAttr, NameLoc, Source, fuse
from gpuopt.ir.operation import Op, OpNode
from gpuopt.ir.strings import unquote
from gpuopt.ir.values import BlockArgument
from gpuopt.parser.driver import Driver, action, compiled
from gpuopt.parser.symbols import SymbolReader


class LaterLocation(NamedTuple):
    """An alias that is not defined yet. Only a whole trailing location may be one."""

    alias: str
    pos: int


Parsed = LocationAttr | LaterLocation


_PLACE = r'"([ !#-\[\]-~]*+)":([0-9]{1,9}):([0-9]{1,9})'
_PLAIN = rf" ?loc\((?:(#[a-zA-Z_]\w*+)|{_PLACE})\)"  # the two usual forms
_DEFINITION = rf"\n?(#[a-zA-Z_]\w*+) = loc\({_PLACE}\)"


class LocationReader(SymbolReader):
    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        super().__init__(source, allow_unregistered)
        self.later_locations: list[tuple[Op | BlockArgument, LaterLocation]] = []

    def _plain_location(self, pos: int) -> tuple[Parsed, int] | None:
        """The location at `pos` and its end, if it can be read without tokens."""
        if (match := compiled[_PLAIN].match(self.text, pos)) is None:
            return None
        alias, file, line, column = match.groups()
        if alias is None:
            return FileLoc(file, int(line), int(column), None, None), match.end()
        if alias not in self.aliases:
            return LaterLocation(alias, match.start(1)), match.end()
        found = self.aliases[alias]
        return (found, match.end()) if isinstance(found, LocationAttr) else None

    def location_aliases(self) -> bool:
        """Pass the next definitions of aliases for places in files, of which there may be one for each op."""
        definition, aliases, pos = compiled[_DEFINITION].match, self.aliases, self.pos
        while (match := definition(self.text, pos)) and match[1] not in aliases:
            alias, file, line, column = match.groups()
            aliases[alias], pos = FileLoc(file, int(line), int(column), None, None), match.end()
        if found := pos > self.pos:
            self.seek(pos)
        return found

    def trailing_location(self) -> Parsed:
        if plain := self._plain_location(self.pos):
            self.seek(plain[1])
        found: Parsed = plain[0] if plain else self.run("trailing_location")
        return found

    def location_between(self, start: int, end: int) -> Parsed | None:
        """The one that is just this text, which need not be next."""
        found = self._plain_location(start) or self.aside(start, self._location_and_end)
        return found[0] if found and found[1] == end else None

    def _location_and_end(self) -> tuple[Parsed, int]:
        return self.trailing_location(), self.last_end

    def locate(self, holder: Op | BlockArgument, loc: Any) -> None:
        if isinstance(loc, LaterLocation):
            self.later_locations.append((holder, loc))
        elif isinstance(holder, OpNode):  # which is quicker to test for than `Op`
            holder.loc = loc
        else:
            holder.place = loc

    def resolve_later_locations(self) -> None:
        for holder, (alias, pos) in self.later_locations:
            if not isinstance(found := self.aliases.get(alias), LocationAttr):
                if found is None:
                    raise self.plain_error("operation location alias was never defined", pos)
                raise _not_a_location(self, found, pos)
            self.locate(holder, found)


def _not_a_location(p: Driver, found: Attribute, pos: int) -> CompileError:
    return p.plain_error(f"expected location, but found '{found}'", pos)


@action
def location_alias(p: Driver, token: str) -> Parsed:
    found = p.aliases.get(token)
    if found is not None and not isinstance(found, LocationAttr):
        raise _not_a_location(p, found, p.spans[0])
    return found or LaterLocation(token, p.spans[0])


@action
def location_attribute(p: Driver, location: Parsed) -> LocationAttr:
    if isinstance(location, LaterLocation):
        raise p.plain_error(f"undefined symbol alias id '{location.alias[1:]}'", location.pos + len(location.alias))
    return location


@action
def unknown_location(p: Driver) -> LocationAttr:
    return UNKNOWN


@action
def name_location(p: Driver, name: str, child: Parsed = UNKNOWN) -> LocationAttr:
    return NameLoc(unquote(name), location_attribute(p, child))


@action
def file_location(p: Driver, file: str, *tokens: str) -> LocationAttr:
    line, *rest = numbers = [p.integer_value(token, p.spans[2]) for token in tokens]
    if max(numbers) >> 32:
        raise p.plain_error("expected integer line number in FileLineColRange", p.spans[2])
    if len(rest) == 2:
        rest.insert(1, line)
    return FileLoc(unquote(file), line, *(rest or [0]))


@action
def callsite_location(p: Driver, callee: Parsed, caller: Parsed) -> LocationAttr:
    return CallSiteLoc(location_attribute(p, callee), location_attribute(p, caller))


@action
def fused_location(p: Driver, parts: list[Parsed]) -> LocationAttr:
    return fused_location_with_metadata(p, None, parts)


@action
def fused_location_with_metadata(p: Driver, metadata: Attribute | None, parts: list[Parsed]) -> LocationAttr:
    return fuse([location_attribute(p, part) for part in parts], metadata)
