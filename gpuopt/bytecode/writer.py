"""IR to bytecode. `operations.py` and `contents.py` read what this writes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gpuopt.bytecode import MAGIC, NEWEST_VERSION, layout, properties
from gpuopt.bytecode.encoder import Encoder, Numbering, Unwritable, counted, flagged, number
from gpuopt.ir.builtin.attributes import FALSE, NO_ATTRS, DenseArrayAttr, DictAttr, IntegerAttr
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN, resolve_location
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.ir.strings import to_bytes, unquote
from gpuopt.ir.traits import ISOLATED, UNREGISTERED
from gpuopt.parser.resources import hex_bytes

ExternalResources = Mapping[str, Mapping[str, str]]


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
    ops = _OpWriter(encoder, version)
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


class _OpWriter:
    def __init__(self, encoder: Encoder, version: int) -> None:
        self.encoder, self.version = encoder, version
        self.pieces: list[bytes] = []
        self.names = Numbering[type[Op]]()
        self.properties = Numbering[bytes]()
        self.numbers: dict[Value | Block, bytes] = {}
        self.value_count = 0  # in the regions around, up to an isolated op

    def op(self, op: Op) -> None:
        encoder = self.encoder
        try:
            attrs, stored = self._attributes(op)
            parts = {
                layout.HAS_ATTRIBUTES: attrs is not NO_ATTRS and encoder.attribute(attrs),
                layout.HAS_PROPERTIES: stored and number(self.properties[stored]),
                layout.HAS_RESULTS: op.results and counted([number(encoder.types[type]) for type in op.result_types]),
                layout.HAS_OPERANDS: op.operands and counted([self.numbers[value] for value in op.operands]),
                layout.HAS_SUCCESSORS: op.successors and counted([self.numbers[block] for block in op.successors]),
                layout.HAS_REGIONS: op.regions and flagged(len(op.regions), op.traits & ISOLATED),
            }
            given = {bit: part for bit, part in parts.items() if part and isinstance(part, bytes)}
            loc = encoder.attribute(resolve_location(op.loc))
            self.pieces += number(self.names[type(op)]), bytes([sum(given)]), loc, *given.values()
            if op.regions:
                self._regions(op)
        except Unwritable as reason:
            raise op.error(f"cannot be written as bytecode: {reason}") from None

    def _regions(self, op: Op) -> None:
        outer_pieces, outer_count = self.pieces, self.value_count
        is_section = op.traits & ISOLATED and self.version >= layout.NESTED_SECTIONS
        if is_section:
            self.pieces = []
        for region in op.regions:
            self.value_count = 0 if op.traits & ISOLATED else outer_count
            self._region(region)
        if is_section:
            section = b"".join(self.pieces)
            outer_pieces += bytes([layout.IR]), number(len(section)), section
        self.pieces, self.value_count = outer_pieces, outer_count

    def _region(self, region: Region) -> None:
        blocks = region.blocks
        self.pieces.append(number(len(blocks)))
        if not blocks:
            return
        values: list[Value] = []
        for position, block in enumerate(blocks):
            self.numbers[block] = number(position)
            values += block.args
            values += [value for op in block.ops for value in op.results]
        for position, value in enumerate(values, self.value_count):
            self.numbers[value] = number(position)
        self.value_count += len(values)
        self.pieces.append(number(len(values)))
        for block in blocks:
            ops = block.ops
            self.pieces.append(flagged(len(ops), block.args))
            if block.args:
                self.pieces.append(counted(map(self._argument, block.args)))
                self.pieces.append(b"\0" if self.version >= layout.USE_ORDERS else b"")
            for op in ops:
                self.op(op)

    def _argument(self, arg: Value) -> bytes:
        type, loc = self.encoder.types[arg.type], resolve_location(arg.loc)
        if self.version < layout.OPTIONAL_LOCATIONS:
            return number(type) + self.encoder.attribute(loc)
        return flagged(type, False) if loc is UNKNOWN else flagged(type, True) + self.encoder.attribute(loc)

    def _attributes(self, op: Op) -> tuple[DictAttr, bytes]:
        """What goes into the op's dictionary, and the bytes of its properties."""
        stored, values = properties.stored_properties(op.name, self.version), op.property_attrs
        if stored is not None and self.version >= layout.NATIVE_PROPERTIES:
            return op.discardable, b"".join([self._property(each, values[each.slot]) for each in stored])
        if stored is not None:
            return self._as_attributes(op, stored), b""
        own = {key: attr for key, attr in zip(op.declaration.keys, values, strict=True) if attr is not None}
        if not own:
            return op.discardable, b""
        whole = values[0] if op.traits & UNREGISTERED else DictAttr.of(own)
        if op.dialect not in UPSTREAM_DIALECTS and self.version >= layout.NATIVE_PROPERTIES:
            return op.discardable, self.encoder.attribute(whole)
        # Where MLIR knows the op, it finds the properties among the attributes.
        is_known = op.dialect in UPSTREAM_DIALECTS or not op.traits & UNREGISTERED
        if not is_known or op.dialect in properties.UNKNOWABLE_DIALECTS or not isinstance(whole, DictAttr):
            raise Unwritable(f"gpuopt does not know how version {self.version} stores its properties")
        if any(key in op.discardable for key, _ in whole.items):
            raise Unwritable("it has a property and an attribute of one name")
        return op.discardable.updated(dict(whole.items)), b""

    def _as_attributes(self, op: Op, stored: Sequence[properties.Stored]) -> DictAttr:
        native = [each for each in stored if each.how in (properties.NUMBER, properties.FLAG)]
        for each in native:
            if op.property_attrs[each.slot] is not op.declaration.stored_defaults[each.slot]:
                raise Unwritable(f"its '{each.key}' needs version {layout.NATIVE_PROPERTIES} or later")
        return op.attrs.updated(dict.fromkeys([each.key for each in native])) if native else op.attrs

    def _property(self, stored: properties.Stored, attr: Attribute | None) -> bytes:
        if stored.how == properties.OPTIONAL:
            return self.encoder.optional_attribute(attr)
        if stored.how == properties.FLAG:
            return bytes([attr is not FALSE])
        if attr is None:
            raise Unwritable(f"it has no '{stored.key}'")
        if stored.how == properties.REQUIRED:
            return self.encoder.attribute(attr)
        if isinstance(attr, IntegerAttr):
            return number(attr.unsigned)
        assert isinstance(attr, DenseArrayAttr)
        return flagged(len(attr.values), False) + b"".join(map(number, attr.values))
