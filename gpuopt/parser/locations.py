"""The grammar's actions for locations."""

from __future__ import annotations

from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN, CallSiteLoc, FileLoc, LocationAttr, NameLoc, fuse
from gpuopt.ir.strings import unquote
from gpuopt.parser.driver import Driver, action
from gpuopt.typed import NamedTuple


class LaterLocation(NamedTuple):
    """An alias that is not defined yet. Only a whole trailing location may be one."""

    alias: str
    pos: int


Parsed = LocationAttr | LaterLocation


def aliased_location(p: Driver, alias: str, pos: int) -> LocationAttr:
    found = p.aliases[alias]
    if not isinstance(found, LocationAttr):
        raise p.plain_error(f"expected location, but found '{found}'", pos)
    return found


@action
def location_alias(p: Driver, token: str) -> Parsed:
    return aliased_location(p, token, p.spans[0]) if token in p.aliases else LaterLocation(token, p.spans[0])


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
