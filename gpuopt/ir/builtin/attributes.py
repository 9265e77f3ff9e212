"""The builtin attributes, other than elements, affine maps and locations."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from gpuopt.ir.builtin.types import FloatType, IndexType, IntegerType, f64, i1, i64
from gpuopt.ir.interned import Attribute, Type, dialect_symbol, joined_text
from gpuopt.ir.lazy import Memo, lazy
from gpuopt.ir.strings import keyword_or_string, quote, symbol_text


def to_signed(value: int, width: int) -> int:
    """`value` wrapped to `width` bits, as two's complement."""
    half = 1 << width >> 1
    return ((value + half) & ((1 << width) - 1)) - half


def wrap(value: int, type: IntegerType | IndexType) -> int:
    """`value` as `type` holds it: unsigned for `i1` and `uiN`, signed for the rest."""
    if type.sign == "u" or type is i1:
        return value & ((1 << type.width) - 1)
    return to_signed(value, type.width)


def integer_text(value: int, type: Type) -> str:
    if type is i1:
        return "true" if value else "false"
    return str(value)


class UnitAttr(Attribute):
    def spell(self) -> str:
        return "unit"


class IntegerAttr(Attribute):
    """An integer, wrapped to its type. Booleans are integers of type `i1`."""

    value: int
    type: IntegerType | IndexType = i64

    @classmethod
    def canonical(cls, fields: tuple[int, IntegerType | IndexType]) -> tuple[int, IntegerType | IndexType]:
        value, type = fields
        is_plain = value.__class__ is int and value >= 0 and value.bit_length() < type.width
        return fields if is_plain else (wrap(int(value), type), type)

    @lazy
    def signed(self) -> int:
        return to_signed(self.value, self.type.width)

    @lazy
    def unsigned(self) -> int:
        return self.value & ((1 << self.type.width) - 1)

    @property
    def untyped_text(self) -> str:
        return integer_text(self.value, self.type)

    @property
    def short_text(self) -> str:
        return self.untyped_text if self.type is i64 else self.text

    def spell(self) -> str:
        return self.untyped_text if self.type is i1 else f"{self.value} : {self.type.text}"


class FloatAttr(Attribute):
    """A float, held as its bits so that NaNs and zeros of both signs stay apart. `of` makes one from a number."""

    bits: int
    type: FloatType

    @staticmethod
    def of(value: float, type: FloatType = f64) -> FloatAttr:
        return FloatAttr(type.format.encode(value), type)

    @lazy
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    @property
    def untyped_text(self) -> str:
        return self.type.format.spell(self.bits)

    @property
    def short_text(self) -> str:
        return self.untyped_text if self.type is f64 and self.text[:2] != "0x" else self.text

    def spell(self) -> str:
        return f"{self.untyped_text} : {self.type.text}"


class StringAttr(Attribute):
    """`"text"`."""

    value: str
    type: Type | None = None

    @property
    def untyped_text(self) -> str:
        return quote(self.value)

    def spell(self) -> str:
        return self.untyped_text + (f" : {self.type.text}" if self.type else "")


class SymbolRef(Attribute):
    """`@root::@nested::@leaf`."""

    root: str
    nested: tuple[str, ...] = ()

    @property
    def leaf(self) -> str:
        return self.nested[-1] if self.nested else self.root

    def spell(self) -> str:
        return "::".join(map(symbol_text, (self.root, *self.nested)))


class ArrayAttr(Attribute):
    """`[a, b]`, of any attributes."""

    items: tuple[Attribute, ...]

    def spell(self) -> str:
        return f"[{', '.join([item.short_text for item in self.items])}]"


class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`. Floats are held as their bits."""

    element: Type
    values: tuple[int, ...]

    @lazy
    def running_totals(self) -> tuple[int, ...]:
        """From 0 to the sum of all: where segments of these sizes begin and end."""
        return (0, *itertools.accumulate(self.values))

    def spell(self) -> str:
        if isinstance(self.element, FloatType):
            values = map(self.element.format.spell, self.values)
        else:
            values = map(integer_text, self.values, itertools.repeat(self.element))
        return f"array<{self.element.text}{': ' if self.values else ''}{', '.join(values)}>"


_key_texts = Memo(keyword_or_string)


def entries_text(entries: Iterable[tuple[str, Attribute]]) -> str:
    """`{a = 1, b}`."""
    texts = []
    for key, value in entries:
        texts.append(_key_texts[key] if value is UNIT else f"{_key_texts[key]} = {value.text}")
    return f"{{{', '.join(texts)}}}"


def attr_dict_text(entries: Sequence[tuple[str, Attribute]], keyword: bool) -> str:
    """As in an op's custom form: ` {a = 1}` or ` attributes {a = 1}`, and nothing for no entries."""
    if not entries:
        return ""
    return (" attributes " if keyword else " ") + entries_text(entries)


class DictAttr(Attribute):
    """Named attributes, sorted by name."""

    items: tuple[tuple[str, Attribute], ...] = ()

    @staticmethod
    def of(entries: Mapping[str, Attribute | None]) -> DictAttr:
        """Entries that are None are left out."""
        items = [(name, attr) for name, attr in entries.items() if attr is not None]
        items.sort()
        return DictAttr(tuple(items)) if items else NO_ATTRS

    @lazy
    def get(self) -> Callable[[str], Attribute | None]:
        return dict(self.items).get

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> Attribute:
        found = self.get(name)
        if found is None:
            raise KeyError(name)
        return found

    def __setitem__(self, name: str, value: Attribute) -> None:
        raise TypeError(f"attributes are immutable; call set_attr({name!r}, ...) on the op")

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def keys(self) -> list[str]:
        return [name for name, _ in self.items]

    def updated(self, changes: Mapping[str, Attribute | None]) -> DictAttr:
        """These entries with `changes` made; None removes one."""
        return DictAttr.of({**dict(self.items), **changes})

    def spell(self) -> str:
        return entries_text(self.items)


class DistinctAttr(Attribute):
    """An attribute that equals no other. The printer numbers them as they appear."""

    referent: Attribute
    identity: object

    @property
    def alias(self) -> str | None:
        return None if self.referent is UNIT else "distinct"

    @property
    def is_contextual(self) -> bool:
        return True

    def spell(self, number: int = 0) -> str:
        return f"distinct[{number}]<{'' if self.referent is UNIT else self.referent.text}>"


class OpaqueAttr(Attribute):
    """An attribute that we do not model: its text, and the attributes that stood in that as aliases."""

    dialect: str
    pieces: tuple[str | Attribute, ...]
    type: Type | None = None

    @property
    def alias(self) -> str | None:
        """Of the attributes that we keep as text, mlir-opt gives an alias only to a sparse tensor's encoding."""
        return "sparse" if self.dialect == "sparse_tensor" and str(self.pieces[0]).startswith("encoding") else None

    def spell(self) -> str:
        type = f" : {self.type.text}" if self.type else ""
        return dialect_symbol("#", self.dialect, joined_text(self.pieces)) + type


def type_of(attr: Attribute) -> Type | None:
    """The type of a typed attribute."""
    return getattr(attr, "type", None)


UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, i1), IntegerAttr(0, i1)
NO_ATTRS = DictAttr()
