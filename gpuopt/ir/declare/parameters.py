"""The parameters of a declared type or attribute, and their kinds.

    class Polynomial(DialectType, name="poly.of"):
        degree: int = parameter(INTEGER)
        element: Type = parameter(TYPE, default=f32)
        syntax = "`<` $degree (`,` $element^)? `>`"

A parameter is *there*, for an optional group or a `struct`, if it differs from its default.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter, methodcaller
from typing import Any

from gpuopt.ir.builtin.affine import AffineMap
from gpuopt.ir.builtin.types import DYNAMIC, size_text
from gpuopt.ir.declare.enums import Enum
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.properties import PropKind
from gpuopt.ir.strings import quote, symbol_text

REQUIRED = object()  # as a default: there is none


class ParameterKind:
    """How a value is read and written. `starts` says whether one is next, if it is to lead an optional group."""

    def __init__(
        self,
        read: Callable[[AttributeParser], Any],
        spell: Callable[[Any], str],
        starts: Callable[[AttributeParser], bool] | None = None,
    ) -> None:
        self.read = read
        self.spell = spell
        self.starts = starts


class Parameter:
    def __init__(self, kind: ParameterKind, default: Any, key: str | None) -> None:
        self.kind = kind
        self.default = default
        self.key = key


def parameter(kind: ParameterKind | PropKind, *, default: Any = REQUIRED, key: str | None = None) -> Any:
    """A parameter, called `key` in a `struct` if that is not its name. An enum's value is its bare keywords."""
    return Parameter(as_parameter_kind(kind), default, key)


def as_parameter_kind(kind: ParameterKind | PropKind) -> ParameterKind:
    """A kind of property serves too, with the syntax that it has in an op."""
    if isinstance(kind, ParameterKind):
        return kind
    if isinstance(kind, Enum):
        return ParameterKind(
            lambda p: kind.decode(kind.encode(kind.parse_value(p))), kind.value_text, lambda p: p.token in kind.numbers
        )
    return ParameterKind(kind.parse, kind.spell, kind.starts)


def list_of(item: ParameterKind | PropKind, brackets: str = "", separator: str = ", ") -> ParameterKind:
    """A tuple: of one item or more between commas, or of any number in `brackets` such as `[]`."""
    kind = as_parameter_kind(item)

    def read(p: AttributeParser) -> tuple[Any, ...]:
        if brackets:
            return tuple(p.delimited(brackets[0], lambda: kind.read(p), brackets[1]))
        return tuple(p.separated(lambda: kind.read(p)))

    def spell(items: tuple[Any, ...]) -> str:
        return brackets[:1] + separator.join(map(kind.spell, items)) + brackets[1:]

    return ParameterKind(read, spell, (lambda p: p.token == brackets[0]) if brackets else kind.starts)


def _at(kind: str) -> Callable[[AttributeParser], bool]:
    return lambda p: p.kind == kind


def _dimensions_text(shape: tuple[int, ...]) -> str:
    return "".join([size_text(size) + "x" for size in shape])


PRESENT = ParameterKind(lambda p: True, lambda value: "")  # a bool with no text: the group that it is in says it
INTEGER = ParameterKind(methodcaller("integer"), str, lambda p: p.kind in ("INTEGER", "-"))
BOOLEAN = ParameterKind(lambda p: bool(p.integer()), lambda value: "true" if value else "false")
EXTENT = ParameterKind(lambda p: DYNAMIC if p.accept("?") else p.integer(), size_text)  # a number or `?`
DIMENSIONS = ParameterKind(methodcaller("dimensions"), _dimensions_text)  # `4x?x`, or nothing
KEYWORD = ParameterKind(methodcaller("keyword"), str, _at("BARE_ID"))
STRING = ParameterKind(methodcaller("string"), quote, _at("STRING"))
SYMBOL_NAME = ParameterKind(methodcaller("symbol_name"), symbol_text, _at("AT_ID"))
TYPE = ParameterKind(methodcaller("type"), attrgetter("text"), methodcaller("at_type"))
ATTRIBUTE = ParameterKind(methodcaller("attribute"), attrgetter("text"), methodcaller("at_attribute"))
BARE_MAP = ParameterKind(methodcaller("affine_map"), AffineMap.body)  # `(d0) -> (d0)`
