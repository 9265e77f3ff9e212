"""Numbers the strings, dialects, types, attributes and resources of a file being written, and encodes them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Any, TypeVar

from gpuopt.bytecode import forms
from gpuopt.bytecode.texts import contextual_parts, standalone_text
from gpuopt.bytecode.varints import counted, flagged, number, signed
from gpuopt.ir.builtin.attributes import DistinctAttr, StringAttr, to_signed
from gpuopt.ir.builtin.elements import DenseResourceAttr, Resource
from gpuopt.ir.interned import Attribute
from gpuopt.ir.lazy import Memo
from gpuopt.ir.strings import to_bytes

T = TypeVar("T")


class Unwritable(Exception):
    """Why the op being written would not read back as it is."""


class Numbering(dict[T, int]):
    """Gives each thing the next number when it is first asked for."""

    def __missing__(self, key: T) -> int:
        self[key] = len(self)
        return self[key]


class Entry:
    """Of a type or an attribute. Its pieces are not joined, since one may be large."""

    def __init__(self, dialect: str, is_encoded: bool, pieces: list[bytes]) -> None:
        self.dialect = dialect
        self.is_encoded = is_encoded
        self.pieces = pieces


class Encoder:
    """Types are all stored as text, since a file has few."""

    def __init__(self) -> None:
        self.strings = Numbering[str]()
        self.dialects = Numbering[str]()
        self.resources = Numbering[Resource]()
        self.attribute_entries: list[Entry] = []
        self.type_entries: list[Entry] = []
        self.attributes = Memo[Attribute, int](
            lambda attr: self._added(self.attribute_entries, self._attribute_entry(attr))
        )
        self.types = Memo[Attribute, int](lambda type: self._added(self.type_entries, self._text_entry(type)))
        self._distinct: set[Attribute] = set()

    def _added(self, entries: list[Entry], entry: Entry) -> int:
        entries.append(entry)
        return len(entries) - 1

    def attribute(self, attr: Attribute) -> bytes:
        return number(self.attributes[attr])

    def optional_attribute(self, attr: Attribute | None) -> bytes:
        return number(0) if attr is None else flagged(self.attributes[attr], True)

    def string(self, text: str) -> bytes:
        return number(self.strings[text])

    def groups(self, items: Iterable[tuple[str, bytes]]) -> bytes:
        """Each run of items of one dialect, after the dialect's number and their count."""
        runs = groupby(items, key=lambda item: item[0])
        return b"".join([number(self.dialects[name]) + counted(item for _, item in run) for name, run in runs])

    def _note_distinct(self, attrs: Iterable[Attribute]) -> None:
        """Each entry numbers its own, so one that is in two entries would be read as two."""
        for attr in attrs:
            if attr in self._distinct:
                raise Unwritable("two of its attributes share a distinct one, which bytecode cannot say; use the text")
            self._distinct.add(attr)

    def _text_entry(self, attr: Attribute) -> Entry:
        parts = contextual_parts(attr)
        self._note_distinct([part for part in parts if isinstance(part, DistinctAttr)])
        if any(isinstance(part, DenseResourceAttr) for part in parts):
            raise Unwritable("bytecode cannot hold a resource that is within a type or a dialect's attribute")
        return Entry("builtin", False, [to_bytes(standalone_text(attr)) + b"\0"])

    def _attribute_entry(self, attr: Attribute) -> Entry:
        encoding = forms.encoding_of(attr)
        if encoding is None:
            return self._text_entry(attr)
        if isinstance(attr, DistinctAttr):
            self._note_distinct([attr])
        dialect, code, values = encoding
        pieces = [number(code)]
        for field, value in zip(forms.attribute_forms(dialect)[code].fields, values, strict=True):
            if field == "blob":
                pieces += number(len(value)), value
            else:
                pieces.append(_bits(value, values[0].width) if field == "bits" else self._field(field, value))
        return Entry(dialect, True, pieces)

    def _field(self, field: str, value: Any) -> bytes:
        """`forms.py` says what each kind of field is."""
        match field:
            case "number":
                return number(value)
            case "name":
                return self.attribute(StringAttr(value))
            case "attribute" | "location":
                return self.attribute(value)
            case "entry":
                return self.attribute(StringAttr(value[0])) + self.attribute(value[1])
            case "type":
                return number(self.types[value])
            case "string":
                return self.string(value)
            case "resource":
                return number(self.resources[value])
            case "bool":
                return bytes([bool(value)])
            case "attribute?":
                return self.optional_attribute(value)
            case "name?":
                return self.optional_attribute(None if value is None else StringAttr(value))
            case "number?":
                return flagged(value or 0, value is not None)
            case "number*?":
                return b"\1" + counted(map(number, value)) if value else b"\0"
            case "attribute*?":
                return b"\1" + counted(map(self.optional_attribute, value)) if value else b"\0"
        return counted([self._field(field.removesuffix("*"), item) for item in value])


def _bits(value: int, width: int) -> bytes:
    if width <= 8:
        return bytes([value])
    data = value.to_bytes(8 * ((value.bit_length() + 63) // 64 or 1), "little")
    words = [signed(to_signed(int.from_bytes(data[at : at + 8], "little"), 64)) for at in range(0, len(data), 8)]
    return words[0] if width <= 64 else counted(words)
