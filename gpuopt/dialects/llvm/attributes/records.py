"""What LLVM's metadata has in common: it is written `<key = value, ...>`, and most of it is printed under an alias."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.dialects.llvm.attributes.facts import is_called
from gpuopt.ir import Attribute, AttributeParser, DialectAttr, IntegerAttr, i1, parameter
from gpuopt.ir.declare.parameters import REQUIRED, ParameterKind
from gpuopt.ir.properties import PropKind
from gpuopt.ir.registry import find_reader


class Restricted(ParameterKind):
    """A kind that can also judge a value that was not read from text."""

    def __init__(
        self, read: Callable[[AttributeParser], Any], spell: Callable[[Any], str], holds: Callable[[Any], object]
    ) -> None:
        super().__init__(read, spell)
        self.holds = holds


class Record(DialectAttr):
    """Unless it has a `syntax`, that is a `struct` of all its parameters."""

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__(name)
        if cls._fields and "syntax" not in vars(cls):
            cls.syntax = f"`<` struct({', '.join(['$' + field for field in cls._fields])}) `>`"

    @property
    def stripped_text(self) -> str:
        return self.text.removeprefix("#" + self.mnemonic) or self.text

    def fault(self) -> str | None:
        for field, declared in self._parameters.items():
            value, kind = getattr(self, field), declared.kind
            if isinstance(kind, Restricted) and value != declared.default and not kind.holds(value):
                return f"invalid value of '{declared.key or field}' in '#{self.mnemonic}'"
        return None


class AliasedRecord(Record):
    @property
    def alias(self) -> str | None:
        return self.mnemonic.partition(".")[2]


def required(kind: ParameterKind | PropKind, key: str | None = None) -> Any:
    """A parameter that may follow optional ones."""
    return optional(kind, REQUIRED, key)


def optional(kind: ParameterKind | PropKind, default: object = None, key: str | None = None) -> Any:
    return parameter(kind, default=default, key=key)


def attribute_where(holds: Callable[[Attribute], object], name: str | None = None) -> Restricted:
    """An attribute that passes a test. If all of them have one `name`, they are written without it."""

    def read(p: AttributeParser) -> Attribute:
        start = p.pos
        reader = find_reader("#", name) if name and p.kind != "HASH_ID" else None
        attr: Attribute = p.nested(reader) if reader else p.attribute()
        if not holds(attr):
            raise p.error("invalid kind of attribute specified", start)
        return attr

    return Restricted(read, lambda attr: attr.stripped_text if name else attr.text, holds)


def any_of(*kinds: type[Attribute]) -> Restricted:
    return attribute_where(lambda attr: isinstance(attr, kinds))


def called(mnemonic: str) -> Restricted:
    return attribute_where(is_called(mnemonic), "llvm." + mnemonic)


def several(item: Restricted) -> Restricted:
    """One item or more. The list ends at the next key of the record that holds it."""

    def read(p: AttributeParser) -> tuple[Attribute, ...]:
        items = [item.read(p)]
        while p.token == ",":
            comma = p.pos
            p.advance()
            if p.at_keyword():
                p.seek(comma)
                break
            items.append(item.read(p))
        return tuple(items)

    return Restricted(read, lambda items: ", ".join(map(item.spell, items)), lambda items: all(map(item.holds, items)))


BOOL_ATTR = attribute_where(lambda attr: isinstance(attr, IntegerAttr) and attr.type is i1)
INTEGER_ATTR = any_of(IntegerAttr)
