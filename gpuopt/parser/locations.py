"""The grammar's actions for locations."""

from __future__ import annotations

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, intern
from gpuopt.ir.locations import UNKNOWN, CallSiteLoc, FileLoc, LocationAttr, NameLoc, fuse
from gpuopt.ir.strings import unquote
from gpuopt.parser.machine import Machine


class LaterLocation:
    """An alias that is not defined yet. Only a whole trailing location may be one."""

    def __init__(self, alias: str, pos: int) -> None:
        self.alias = alias
        self.pos = pos


Parsed = LocationAttr | LaterLocation


def not_a_location(p: Machine, found: Attribute, pos: int) -> CompileError:
    return p.plain_error(f"expected location, but found '{found}'", pos)


def location_alias(p: Machine, token: str) -> Parsed:
    found = p.alias(token)
    if found is not None and not isinstance(found, LocationAttr):
        raise not_a_location(p, found, p.start_of(0))
    return found or LaterLocation(token, p.start_of(0))


def location_attribute(p: Machine, location: Parsed) -> LocationAttr:
    if isinstance(location, LaterLocation):
        raise p.plain_error(f"undefined symbol alias id '{location.alias[1:]}'", location.pos + len(location.alias))
    return location


def unknown_location(p: Machine) -> LocationAttr:
    return UNKNOWN


def name_location(p: Machine, name: str, child: Parsed = UNKNOWN) -> LocationAttr:
    return intern(NameLoc, (unquote(name), location_attribute(p, child)))


def file_location(p: Machine, file: str, *tokens: str) -> LocationAttr:
    start = p.start_of(2)
    numbers = [p.integer_value(token, start) for token in tokens]
    if max(numbers) >> 32:
        raise p.plain_error("expected integer line number in FileLineColRange", start)
    line = numbers[0]
    column = numbers[1] if len(numbers) > 1 else 0
    end_line = end_column = None
    if len(numbers) == 3:  # `1:2 to :4`
        end_line, end_column = line, numbers[2]
    elif len(numbers) == 4:  # `1:2 to 3:4`
        end_line, end_column = numbers[2], numbers[3]
    return intern(FileLoc, (unquote(file), line, column, end_line, end_column))


def callsite_location(p: Machine, callee: Parsed, caller: Parsed) -> LocationAttr:
    return intern(CallSiteLoc, (location_attribute(p, callee), location_attribute(p, caller)))


def fused_location(p: Machine, parts: list[Parsed]) -> LocationAttr:
    return fused_location_with_metadata(p, None, parts)


def fused_location_with_metadata(p: Machine, metadata: Attribute | None, parts: list[Parsed]) -> LocationAttr:
    return fuse([location_attribute(p, part) for part in parts], metadata)
