"""IR to bytecode. `operations.py` and `contents.py` read what this writes."""

from __future__ import annotations

from gpuopt.bytecode import MAGIC, NEWEST_VERSION, layout, properties
from gpuopt.bytecode.encoder import Encoder
from gpuopt.bytecode.op_writer import OpWriter
from gpuopt.bytecode.varints import counted, flagged, number
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import to_bytes, unquote
from gpuopt.parser.resources import hex_bytes
from gpuopt.printer import ExternalResources


def write_bytecode(
    root: Op,
    *,
    version: int = NEWEST_VERSION,
    elide_resources: bool = False,
    external_resources: ExternalResources | None = None,
) -> bytes:
    """Of a valid op that uses no value from outside."""
    if root.results or root.operands:
        raise root.error("has operands or results, so it cannot be the top of a bytecode file")
    encoder = Encoder()
    ops = OpWriter(encoder, version)
    ops.pieces.append(flagged(1, False))
    ops.op(root)
    resources = _ResourceWriter(encoder, elide_resources)
    resources.write(external_resources or {})
    entries = encoder.attribute_entries + encoder.type_entries
    sizes = [(entry.dialect, flagged(sum(map(len, entry.pieces)), entry.is_encoded)) for entry in entries]
    count = len(encoder.attribute_entries)
    # A group of entries does not reach from the attributes into the types.
    groups = encoder.groups(sizes[:count]) + encoder.groups(sizes[count:])
    sections = {
        layout.ATTRIBUTE_SIZES: [number(count), number(len(encoder.type_entries)), groups],
        layout.ATTRIBUTES: [piece for entry in entries for piece in entry.pieces],
        layout.IR: ops.pieces,
        layout.DIALECTS: _dialects(encoder, list(ops.names), version),
        layout.RESOURCE_SIZES: resources.sizes,
        layout.RESOURCES: resources.pieces,
        layout.STRINGS: _strings(list(encoder.strings)),
    }
    if version >= layout.NATIVE_PROPERTIES:
        sections[layout.PROPERTIES] = [counted([number(len(each)) + each for each in ops.properties])]
    return _joined(sections, version, resources.alignment)


def _joined(sections: dict[int, list[bytes]], version: int, resource_alignment: int) -> bytes:
    file = [MAGIC, number(version), to_bytes(layout.PRODUCER) + b"\0"]
    for kind, pieces in sections.items():
        size = number(sum(map(len, pieces)))
        if kind == layout.RESOURCES and resource_alignment > 1:
            file += bytes([kind | layout.IS_ALIGNED]), size, number(resource_alignment)
            file.append(layout.PADDING * (-sum(map(len, file)) % resource_alignment))
        else:
            file += bytes([kind]), size
        file += pieces
    return b"".join(file)


def _dialects(encoder: Encoder, kinds: list[type[Op]], version: int) -> list[bytes]:
    names = []
    for kind in kinds:
        dialect, _, name = kind.name.partition(".")
        index, is_known = encoder.strings[name], properties.stored_properties(kind.name, version) is not None
        names.append((dialect, flagged(index, is_known) if version >= layout.NATIVE_PROPERTIES else number(index)))
    groups = encoder.groups(names)
    indices = [encoder.strings[name] for name in encoder.dialects]
    dialects = [flagged(index, False) if version >= layout.DIALECT_VERSIONS else number(index) for index in indices]
    return [counted(dialects), number(len(names)) if version >= layout.OPTIONAL_LOCATIONS else b"", groups]


def _strings(strings: list[str]) -> list[bytes]:
    data = [to_bytes(text) + b"\0" for text in strings]
    return [counted([number(len(each)) for each in reversed(data)]), *data]


class _ResourceWriter:
    def __init__(self, encoder: Encoder, is_elided: bool) -> None:
        self.encoder, self.is_elided = encoder, is_elided
        self.sizes: list[bytes] = []
        self.pieces: list[bytes] = []
        self.length = 0
        self.alignment = 1

    def write(self, external: ExternalResources) -> None:
        encoder = self.encoder
        self.sizes.append(number(len(external)))
        for group, entries in external.items():
            self.sizes += encoder.string(group), number(len(entries))
            for key, token in entries.items():
                self._external(key, token)
        if encoder.resources:
            self.sizes += number(encoder.dialects["builtin"]), number(len(encoder.resources))
        for resource in encoder.resources:
            self._blob(resource)

    def _external(self, key: str, token: str) -> None:
        data = hex_bytes(token)
        if token in ("true", "false"):
            self._add(key, layout.BOOLEAN, [bytes([token == "true"])])
        elif data is not None and len(data) >= 4 and int.from_bytes(data[:4], "little").bit_count() == 1:
            resource = Resource(key)
            resource.alignment, resource.data = int.from_bytes(data[:4], "little"), data[4:]
            self._blob(resource)
        else:
            self._add(key, layout.STRING, [self.encoder.string(unquote(token) if token[0] == '"' else token)])

    def _blob(self, resource: Resource) -> None:
        if resource.data is None or self.is_elided:
            self._add(resource.name, layout.BLOB, [])
            return
        alignment = resource.alignment or 1
        self.alignment = max(self.alignment, alignment)
        head = number(alignment) + number(len(resource.data))
        padding = layout.PADDING * (-(self.length + len(head)) % alignment)
        self._add(resource.name, layout.BLOB, [head, padding, resource.data])

    def _add(self, key: str, kind: int, pieces: list[bytes]) -> None:
        size = sum(map(len, pieces))
        self.sizes += self.encoder.string(key), number(size), bytes([kind])
        self.pieces += pieces
        self.length += size
