"""The parameters of a declared type or attribute, and their kinds.

    class Polynomial(DialectType, name="poly.of"):
        degree: int = parameter(INTEGER)
        element: Type = parameter(TYPE, default=f32)
        syntax = "`<` $degree (`,` $element^)? `>`"

A parameter is *there*, for an optional group or a `struct`, if it differs from its default.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.ir.builtin.affine import AffineMap
from gpuopt.ir.builtin.types import DYNAMIC, size_text
from gpuopt.ir.declare.enums import Enum
from gpuopt.ir.declare.notation import Directive
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.interned import Attribute
from gpuopt.ir.properties import PropKind, as_prop_kind
from gpuopt.ir.strings import quote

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


class Together(Directive):
    """Hand-written syntax for several fields, which need no kinds of their own: `f"{SIZES}($rows, $columns)"`.

    `read(p, *refs)` returns a value for each argument that is not a `ref`, and `spell` gets those values.
    """

    def __init__(self, read: Callable[..., tuple[object, ...]], spell: Callable[..., str]) -> None:
        super().__init__(read)
        self.spell = spell


class Parameter:
    def __init__(self, kind: ParameterKind, default: object, key: str | None) -> None:
        self.kind = kind
        self.default = default
        self.key = key


def parameter(
    kind: ParameterKind | PropKind | type[Attribute], *, default: object = REQUIRED, key: str | None = None
) -> Any:
    """A parameter, called `key` in a `struct` if that is not its name."""
    return Parameter(as_parameter_kind(kind), default, key)


def as_parameter_kind(kind: ParameterKind | PropKind | type[Attribute]) -> ParameterKind:
    """A kind of property serves too. An enum is written as its bare keywords."""
    if isinstance(kind, ParameterKind):
        return kind
    if isinstance(kind, Enum):
        return ParameterKind(
            lambda p: kind.values[kind.to_number(kind.parse_value(p))],
            kind.value_text,
            lambda p: p.token in kind.numbers,
        )
    return as_in_an_op(as_prop_kind(kind, "gpuopt.ir.declare.parameters"))


def as_in_an_op(kind: PropKind) -> ParameterKind:
    """The plain value and the syntax that a property of this kind has."""

    def read(p: AttributeParser) -> object:
        start, attr = p.pos, kind.parse(p)
        if not kind.holds(attr):
            raise p.error("invalid kind of attribute specified", start)
        return kind.decode(attr)

    def spell(value: object) -> str:
        return kind.spell(value if isinstance(value, Attribute) else kind.encode(value))

    return ParameterKind(read, spell, kind.starts)


def attribute_of(kind: type[Attribute], *, stripped: bool = True) -> ParameterKind:
    """An attribute of one class. If `stripped`, a dialect's is printed without its name, and may be read so."""
    return as_in_an_op(PropKind(kind, "") if stripped else PropKind(Attribute, "", lambda attr: isinstance(attr, kind)))


def list_of(
    item: ParameterKind | PropKind | type[Attribute], brackets: str = "", separator: str = ", "
) -> ParameterKind:
    """A tuple: of one item or more between commas, or of any number in `brackets` such as `[]`."""
    kind = as_parameter_kind(item)

    def read(p: AttributeParser) -> tuple[object, ...]:
        if brackets:
            p.expect(brackets[0])
            if p.accept(brackets[1]):
                return ()
        items = [kind.read(p)]
        while p.accept(","):
            items.append(kind.read(p))
        if brackets:
            p.expect(brackets[1])
        return tuple(items)

    def spell(items: tuple[object, ...]) -> str:
        return brackets[:1] + separator.join(map(kind.spell, items)) + brackets[1:]

    return ParameterKind(read, spell, (lambda p: p.token == brackets[0]) if brackets else kind.starts)


def _read_uint32(p: AttributeParser) -> int:
    start, number = p.pos, p.integer()
    if not 0 <= number < 2**32:
        raise p.error("integer value too large", start)
    return number


def _dimensions_text(shape: tuple[int, ...]) -> str:
    return "".join([size_text(size) + "x" for size in shape])


PRESENT = ParameterKind(lambda p: True, lambda value: "")  # a bool with no text: the group that it is in says it
INTEGER = ParameterKind(lambda p: p.integer(), str, lambda p: p.kind in ("INTEGER", "-"))
UINT32 = ParameterKind(_read_uint32, str)
UINT64 = ParameterKind(lambda p: p.integer() % 2**64, str)  # a negative number wraps round, as in mlir-opt
BOOLEAN = ParameterKind(lambda p: bool(p.integer()), lambda value: "true" if value else "false")
EXTENT = ParameterKind(lambda p: DYNAMIC if p.accept("?") else p.integer(), size_text)  # a number or `?`
DIMENSIONS = ParameterKind(lambda p: p.dimensions(), _dimensions_text)  # `4x?x`, or nothing
KEYWORD = ParameterKind(lambda p: p.keyword(), str, lambda p: p.at_keyword())
STRING = ParameterKind(lambda p: p.string(), quote, lambda p: p.kind == "STRING")
TYPE = ParameterKind(lambda p: p.type(), lambda attr: attr.text, lambda p: p.at_type())
ATTRIBUTE = ParameterKind(lambda p: p.attribute(), lambda attr: attr.text, lambda p: p.at_attribute())
BARE_MAP = ParameterKind(lambda p: p.affine_map(), AffineMap.body)  # `(d0) -> (d0)`
