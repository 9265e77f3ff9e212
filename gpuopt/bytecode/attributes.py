"""The file's tables of types and attributes. An entry is decoded when it is first asked for."""

from __future__ import annotations

from typing import Any

from gpuopt.bytecode import forms, layout
from gpuopt.bytecode.contents import Contents
from gpuopt.bytecode.cursor import Cursor, Damage, Unreadable
from gpuopt.bytecode.texts import TextEntries
from gpuopt.ir.builtin.attributes import StringAttr
from gpuopt.ir.builtin.elements import SparseAttr
from gpuopt.ir.builtin.types import FloatType, FunctionType, IndexType, IntegerType, TupleType
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import FileLoc, Location, LocationAttr, Source
from gpuopt.ir.strings import quote
from gpuopt.parser.machine import MAX_INPUT_BYTES, MAX_NESTING

_POSITION = forms.BUILTIN_CODES["position"]
_ALWAYS_VALID = FunctionType, TupleType, FloatType, IndexType  # whatever their fields


class Positions(Source):
    """Gives the positions in a file an offset each, so that one becomes an attribute only if someone asks for it."""

    def __init__(self, count: int) -> None:
        Source.__init__(self, " " * count, "<bytecode>")
        self.fields: list[Any] = [None] * count  # the file, line and column at each offset, once read

    def position(self, offset: int) -> FileLoc:
        return FileLoc(*self.fields[offset])


class Tables:
    """The attributes and then the types are the entries of one list."""

    def __init__(self, contents: Contents, texts: TextEntries) -> None:
        self.contents, self.texts = contents, texts
        self.data, self.strings = contents.data, contents.strings
        sizes, section = contents.sections[layout.ATTRIBUTE_SIZES], contents.sections[layout.ATTRIBUTES]
        self.attribute_count, self.type_count = sizes.count(), sizes.count()
        self.starts: list[int] = [section.pos]  # and the end of the last
        self.dialects: list[str | None] = []  # whose encoding each has; None for text
        self._read_sizes(sizes, section)
        self.decoded: list[Attribute | None] = [None] * len(self.dialects)
        self.positions = Positions(self.attribute_count)
        self.position_fields, self.position_base = self.positions.fields, self.positions.base
        # Through shared parts, a short file can stand for something too long to print.
        self.lengths: list[int] = [0] * len(self.dialects)
        self.length = 0  # of the entry being decoded, so far
        self.depth = 0

    def _read_sizes(self, sizes: Cursor, section: Cursor) -> None:
        while sizes.has_more():
            dialect = self.contents.dialect(sizes)
            for _ in range(sizes.count()):
                number = sizes.number()
                section.pos += section.fitting(number >> 1)
                self.starts.append(section.pos)
                self.dialects.append(dialect if number & 1 else None)
        if len(self.dialects) != self.attribute_count + self.type_count:
            raise sizes.damage("the number of types and attributes is wrong")

    def attribute_at(self, at: Cursor, number: int) -> Attribute:
        return self._entry(at.below(number, self.attribute_count, "attribute"))

    def type_at(self, at: Cursor, number: int) -> Any:
        """A `Type`, as `_decode` has checked."""
        return self._entry(self.attribute_count + at.below(number, self.type_count, "type"))

    def attribute(self, at: Cursor) -> Attribute:
        return self.attribute_at(at, at.number())

    def type(self, at: Cursor) -> Any:
        return self.type_at(at, at.number())

    def location(self, at: Cursor) -> Location:
        """The location of an op or a block argument."""
        index = at.index(self.attribute_count, "attribute")
        if self.position_fields[index] is None:
            entry = self._cursor(index)
            if self.dialects[index] != "builtin" or entry.number() != _POSITION:
                found: Location = forms.expect(self._entry(index), LocationAttr, "a location")
                return found
            self.position_fields[index] = self._name(self.attribute(entry)), entry.number(), entry.number()
            entry.finish("a location")
        return self.position_base + index

    def _cursor(self, index: int) -> Cursor:
        entry = Cursor.__new__(Cursor)
        entry.data, entry.pos, entry.end = self.data, self.starts[index], self.starts[index + 1]
        return entry

    def _entry(self, index: int) -> Attribute:
        found = self.decoded[index]
        if found is None:
            found = self._decode(index)
        if self.depth:
            self.length += self.lengths[index]
        return found

    def _decode(self, index: int) -> Attribute:
        if self.depth > MAX_NESTING:
            raise Damage(f"an attribute holds itself, or is nested more than {MAX_NESTING} deep")
        at, dialect, is_type = self._cursor(index), self.dialects[index], index >= self.attribute_count
        outer, self.length = self.length, at.end - at.pos
        self.depth += 1
        found = self.texts.read(at.terminated()) if dialect is None else self._encoded(at, dialect, is_type)
        self.depth -= 1
        at.finish("a type or an attribute")
        if is_type:
            forms.expect(found, Type, "a type")
        if self.length > MAX_INPUT_BYTES:
            raise Unreadable(f"spelled out, an attribute would take more than {MAX_INPUT_BYTES >> 30} GiB")
        may_be_invalid = not isinstance(found, _ALWAYS_VALID) if is_type else isinstance(found, SparseAttr)
        if dialect is not None and may_be_invalid:  # the parser has already checked what was text
            self.texts.check(found)
        self.lengths[index] = 1 if found.is_contextual else self.length
        self.decoded[index], self.length = found, outer
        return found

    def _encoded(self, at: Cursor, dialect: str, is_type: bool) -> Attribute:
        known = forms.BUILTIN_TYPES if is_type and dialect == "builtin" else forms.attribute_forms(dialect)
        if not known or (is_type and dialect != "builtin"):
            noun = "a type" if is_type else "an attribute"
            raise Unreadable(f"it has {noun} in the own encoding of the dialect {quote(dialect)}")
        fields, build = known[at.index(len(known), "encoding")]
        values: list[object] = []
        for field in fields:
            values.append(self._field(at, field, values))
        found: Attribute = build(*values)
        if dialect != "builtin":
            self.texts.note_holder(found, False)
        return found

    def _name(self, attr: Attribute) -> str:
        if type(attr) is not StringAttr:
            raise Damage("something else stands where a string should be")
        return attr.value

    def _string(self, at: Cursor) -> str:
        found = self.strings[at.index(len(self.strings), "string")]
        self.length += len(found)
        return found

    def _field(self, at: Cursor, field: str, earlier: list[Any]) -> object:
        """`forms.py` says what each kind of field is."""
        if field == "type":
            return self.type(at)
        if field == "attribute":
            return self.attribute(at)
        if field == "bits":
            return self._bits(at, earlier[0])
        if field == "string":
            return self._string(at)
        if field == "name":
            return self._name(self.attribute(at))
        if field == "entry":
            return self._name(self.attribute(at)), self.attribute(at)
        if field == "number":
            return at.number()
        if field == "signed":
            return at.signed_number()
        if field == "blob":
            return at.take(at.number())
        if field == "location":
            return forms.expect(self.attribute(at), LocationAttr, "a location")
        if field == "bool":
            return at.byte() != 0
        if field == "resource":
            return self.contents.resources[at.index(len(self.contents.resources), "resource")]
        if field == "strings":
            size = forms.static_shape(earlier[0]).size
            return self._several(at, "string", 1 if at.number() else at.fitting(min(size, MAX_INPUT_BYTES)))
        if field.endswith("*"):
            return self._several(at, field[:-1], at.count())
        if field.endswith("*?"):
            item = "number" if field == "number*?" else "attribute?"
            return self._several(at, item, at.count()) if at.byte() else ()
        return self._optional(at, field)

    def _several(self, at: Cursor, field: str, count: int) -> tuple[Any, ...]:
        items: list[object] = []
        for _ in range(count):
            items.append(self._field(at, field, items))
        return tuple(items)

    def _optional(self, at: Cursor, field: str) -> int | str | Attribute | None:
        number = at.number()
        if not number & 1:
            return None
        if field == "number?":
            return number >> 1
        attr = self.attribute_at(at, number >> 1)
        return self._name(attr) if field == "name?" else attr

    def _bits(self, at: Cursor, of_type: Attribute) -> int:
        width = forms.expect(of_type, (IntegerType, IndexType, FloatType), "the type of a number").width
        if width <= 8:
            bits = at.byte()
        elif width <= 64:
            bits = at.signed_number()
        else:
            words = [(word % 2**64).to_bytes(8, "little") for word in self._several(at, "signed", at.count())]
            bits = int.from_bytes(b"".join(words), "little")
        return bits if bits >= 0 and not bits >> width else bits & ((1 << width) - 1)
