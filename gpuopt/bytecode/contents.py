"""Reads a file's header, and the tables that the rest refers to: strings, dialects, op names, properties, resources."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.bytecode import MAGIC, NEWEST_VERSION, layout
from gpuopt.bytecode.cursor import Cursor, Damage, Unreadable
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.strings import from_bytes, quote

_NEEDED = layout.STRINGS, layout.DIALECTS, layout.ATTRIBUTES, layout.ATTRIBUTE_SIZES, layout.IR


class Contents:
    def __init__(self, data: bytes) -> None:
        self.data = data
        file = Cursor(data, len(MAGIC), len(data))
        self.version = file.number()
        if self.version > NEWEST_VERSION:
            raise Unreadable(f"it is of version {self.version}, and gpuopt reads those up to {NEWEST_VERSION}")
        self.producer = from_bytes(file.terminated())
        self.sections = _sections(file, self.version)
        self.strings = _strings(self.sections[layout.STRINGS])
        self.dialects: list[str] = []
        self.op_names: list[tuple[str, bool]] = []  # with whether the writer knew the op
        self._read_dialects(self.sections[layout.DIALECTS])
        self.properties: list[Cursor] = []
        if section := self.sections.get(layout.PROPERTIES):
            self.properties = [section.part(section.number()) for _ in range(section.count())]
            section.finish("the properties")
        self.resources: list[Resource] = []
        self.external_resources: dict[str, dict[str, str]] = {}  # as they are written in text
        if layout.RESOURCES in self.sections:
            self._read_resources(self.sections[layout.RESOURCE_SIZES], self.sections[layout.RESOURCES])

    def _string(self, at: Cursor) -> str:
        return self.strings[at.index(len(self.strings), "string")]

    def _flagged_string(self, at: Cursor, has_flag: bool) -> tuple[str, bool]:
        if not has_flag:
            return self._string(at), False
        number = at.number()
        return self.strings[at.below(number >> 1, len(self.strings), "string")], bool(number & 1)

    def dialect(self, at: Cursor) -> str:
        return self.dialects[at.index(len(self.dialects), "dialect")]

    def _read_dialects(self, at: Cursor) -> None:
        for _ in range(at.count()):
            name, has_version = self._flagged_string(at, self.version >= layout.DIALECT_VERSIONS)
            self.dialects.append(name)
            if has_version:  # none of ours has one
                at.section()
        if self.version >= layout.OPTIONAL_LOCATIONS:
            at.count()
        while at.has_more():
            dialect = self.dialect(at)
            for _ in range(at.count()):
                name, is_known = self._flagged_string(at, self.version >= layout.NATIVE_PROPERTIES)
                self.op_names.append((f"{dialect}.{name}" if name else dialect, is_known))

    def _group(self, sizes: Cursor, data: Cursor) -> Iterator[tuple[str, int, Cursor]]:
        """The key, the kind and the bytes of each resource."""
        for _ in range(sizes.count()):
            key, entry = self._string(sizes), data.part(sizes.number())
            yield key, sizes.below(sizes.byte(), 3, "kind of resource"), entry
            entry.finish("a resource")

    def _read_resources(self, sizes: Cursor, data: Cursor) -> None:
        for _ in range(sizes.count()):
            group = self.external_resources.setdefault(self._string(sizes), {})
            for key, kind, entry in self._group(sizes, data):
                if entry.has_more():
                    group[key] = self._token(kind, entry)
        while sizes.has_more():
            dialect = self.dialect(sizes)
            for key, kind, entry in self._group(sizes, data):
                if dialect != "builtin" or kind != layout.BLOB:
                    raise Unreadable(f"it has a resource of the dialect {quote(dialect)} that gpuopt does not know")
                resource = Resource(key)
                self.resources.append(resource)
                if entry.has_more():
                    resource.alignment, resource.data = _blob(entry)
        if len({resource.name for resource in self.resources}) < len(self.resources):
            raise Damage("two resources have one name")

    def _token(self, kind: int, entry: Cursor) -> str:
        if kind == layout.BOOLEAN:
            return "true" if entry.byte() else "false"
        if kind == layout.STRING:
            return quote(self._string(entry))
        alignment, data = _blob(entry)
        return f'"0x{alignment.to_bytes(4, "little").hex().upper()}{data.hex().upper()}"'


def _sections(file: Cursor, version: int) -> dict[int, Cursor]:
    sections: dict[int, Cursor] = {}
    while file.has_more():
        kind, section = file.section()
        if kind in sections or kind > layout.PROPERTIES:
            raise file.damage(f"section {kind} is unknown, or there twice")
        sections[kind] = section
    needed = [*_NEEDED, layout.PROPERTIES] if version >= layout.NATIVE_PROPERTIES else list(_NEEDED)
    if layout.RESOURCES in sections or layout.RESOURCE_SIZES in sections:
        needed += layout.RESOURCES, layout.RESOURCE_SIZES
    for kind in needed:
        if kind not in sections:
            raise Damage(f"section {kind} is missing")
    return sections


def _strings(at: Cursor) -> list[str]:
    """The lengths come first, from the last string's to the first's. Each counts a NUL at the end."""
    sizes = [at.count() for _ in range(at.count())]
    strings = [from_bytes(at.take(size)[:-1]) for size in reversed(sizes)]
    at.finish("the strings")
    return strings


def _blob(at: Cursor) -> tuple[int, bytes]:
    alignment, size = at.number(), at.number()
    at.align(alignment)
    return alignment, at.take(size)
