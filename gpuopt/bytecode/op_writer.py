"""Writes the section of a bytecode file that holds the ops. `operations.py` reads it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.bytecode import layout, properties
from gpuopt.bytecode.encoder import Encoder, Numbering, Unwritable
from gpuopt.bytecode.varints import counted, flagged, number
from gpuopt.ir.builtin.attributes import FALSE, NO_ATTRS, DenseArrayAttr, DictAttr, IntegerAttr
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN, resolve_location
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.ir.registry import UPSTREAM_DIALECTS, UnregisteredOp
from gpuopt.ir.traits import ISOLATED, UNREGISTERED


class OpWriter:
    def __init__(self, encoder: Encoder, version: int) -> None:
        self.encoder, self.version = encoder, version
        self.pieces: list[bytes] = []
        self.names = Numbering[type[Op]]()
        self.properties = Numbering[bytes]()
        self.numbers: dict[Value | Block, bytes] = {}
        self.known_attributes: dict[object, tuple[int, bytes]] = {}
        self.value_count = 0  # in the regions around, up to an isolated op

    def op(self, op: Op) -> None:
        try:
            self._head(op)
            if op.regions:
                self._regions(op)
        except Unwritable as reason:
            raise op.error(f"cannot be written as bytecode: {reason}") from None

    def _head(self, op: Op) -> None:
        """All but the contents of its regions. `mask` has a bit for each part that follows the location."""
        key = type(op), op.property_attrs, op.discardable
        known = self.known_attributes.get(key)
        if known is None:
            known = self.known_attributes[key] = self._attribute_parts(op)
        mask, parts, types = known[0], [known[1]], self.encoder.types
        if op.results:
            mask |= layout.HAS_RESULTS
            parts.append(counted([number(types[value.type]) for value in op.results]))
        if op.operands:
            mask |= layout.HAS_OPERANDS
            parts.append(counted([self.numbers[value] for value in op.operands]))
        if op.successors:
            mask |= layout.HAS_SUCCESSORS
            parts.append(counted([self.numbers[block] for block in op.successors]))
        if op.regions:
            mask |= layout.HAS_REGIONS
            parts.append(flagged(len(op.regions), op.traits & ISOLATED))
        loc = self.encoder.attribute(resolve_location(op.loc))
        self.pieces += number(self.names[type(op)]), bytes([mask]), loc, *parts

    def _attribute_parts(self, op: Op) -> tuple[int, bytes]:
        """Their bits of the mask, and the numbers of the op's dictionary and of its properties."""
        attrs, stored = self._attributes(op)
        mask, parts = 0, b""
        if attrs is not NO_ATTRS:
            mask, parts = layout.HAS_ATTRIBUTES, self.encoder.attribute(attrs)
        if stored:
            mask, parts = mask | layout.HAS_PROPERTIES, parts + number(self.properties[stored])
        return mask, parts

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
        whole = own[UnregisteredOp.PROPERTIES] if op.traits & UNREGISTERED else DictAttr.of(own)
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
