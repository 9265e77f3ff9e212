"""The types and attributes that a file stores as text, and the names of its ops: all that is left to the parser."""

from __future__ import annotations

import builtins
from typing import Any

from gpuopt.bytecode import layout
from gpuopt.bytecode.contents import Contents
from gpuopt.bytecode.cursor import Damage, Unreadable
from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import Source
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import from_bytes, quote
from gpuopt.parser import Reader
from gpuopt.printer.aliases import Output

_SHOWN = 80  # characters of a text, in a message


def standalone_text(attr: Attribute) -> str:
    """Without aliases, and with its distinct attributes numbered from 0."""
    with Output(False, None):
        return attr.text


def contextual_parts(attr: Attribute) -> list[Attribute]:
    """Itself and all that is in it, each once, as far as a distinct attribute or a resource may be there."""
    parts, seen = [attr], {attr}
    for part in parts:
        new = [each for each in dict.fromkeys(part.sub_elements) if each not in seen and each.has_contextual_part]
        parts += new
        seen.update(new)
    return parts


class _EntryReader(Reader):
    """The name of a record or a struct means the same in all the texts of a file."""

    of_the_file: dict[object, dict[str, Any]]

    def definitions(self, kind: builtins.type[Attribute]) -> dict[str, Any]:
        return self.of_the_file.setdefault(kind, {})


class TextEntries:
    def __init__(self, contents: Contents, allow_unregistered: bool) -> None:
        self.allow_unregistered = allow_unregistered
        self.resources = {resource.name: resource for resource in contents.resources}
        self.is_ours = contents.producer.startswith(layout.PRODUCER)
        self.named_types: dict[object, dict[str, Any]] = {}
        self.holders: dict[object, bool] = {}  # how each holder of a distinct attribute looks; whether it is a part

    def op_kind(self, name: str) -> type[Op]:
        if not name or "\0" in name:
            raise Damage(f"{quote(name)} is no name for an op")
        try:
            return _EntryReader(Source(""), self.allow_unregistered).op_kind(name, 0)
        except CompileError as error:
            raise Unreadable(f"{quote(name)}: {error.diagnostics[0].message}") from None

    def _parse(self, text: str) -> Attribute:
        try:
            reader = _EntryReader(Source(text), self.allow_unregistered)
            reader.of_the_file = self.named_types
            if "dense_resource" in text:
                reader.resources.update(self.resources)
            found = reader.attribute()
            if reader.kind != "END":
                raise reader.error("found trailing characters")
        except CompileError as error:
            raise Unreadable(f"{quote(text[:_SHOWN])}: {error.diagnostics[0].message}") from None
        return found

    def check(self, attr: Attribute) -> None:
        """The rules for a builtin type or attribute are the parser's, so one that was decoded is put to that."""
        self._parse(standalone_text(attr))

    def read(self, data: bytes) -> Attribute:
        text = from_bytes(data)
        found = self._parse(text)
        for part in contextual_parts(found) if "distinct[" in text else ():
            self.note_holder(part, part is not found)
        return found

    def note_holder(self, attr: Attribute, is_part: bool) -> None:
        """Each text numbers its distinct attributes by itself. So if a part of one looks like something elsewhere in
        the file, the two may or may not have been one; and two alias scopes in one domain are not two in two.
        gpuopt writes no file in which they were one."""
        if self.is_ours or not any(isinstance(field, DistinctAttr) for field in attr.field_values):
            return
        look = type(attr), *[field for field in attr.field_values if isinstance(field, (str, int))]
        if look in self.holders and (is_part or self.holders[look]):
            name = getattr(attr, "mnemonic", "distinct")
            raise Unreadable(f"it does not say which of its '#{name}' attributes are one and the same; use the text")
        self.holders[look] = is_part or self.holders.get(look, False)
