"""Reads ops, blocks and regions.

A value is known by a number. Those of a region, in order, follow those of the regions around it, up to an isolated op.
The order of each value's uses is skipped: it comes out as it would from the text.
"""

from __future__ import annotations

from gpuopt.bytecode import forms, layout, properties
from gpuopt.bytecode.attributes import Tables
from gpuopt.bytecode.contents import Contents
from gpuopt.bytecode.cursor import Cursor, Unreadable
from gpuopt.bytecode.layout import (
    HAS_ATTRIBUTES,
    HAS_OPERANDS,
    HAS_PROPERTIES,
    HAS_REGIONS,
    HAS_RESULTS,
    HAS_SUCCESSORS,
    HAS_USE_ORDERS,
)
from gpuopt.bytecode.properties import FLAG, NUMBER, OPTIONAL, REQUIRED
from gpuopt.bytecode.texts import TextEntries
from gpuopt.ir.builtin.attributes import FALSE, NO_ATTRS, UNIT, DenseArrayAttr, DictAttr, IntegerAttr, to_signed
from gpuopt.ir.builtin.types import i32, none
from gpuopt.ir.declare.declaration import Properties
from gpuopt.ir.declare.storage import sort_out
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import UNKNOWN
from gpuopt.ir.operation import Block, Op, Region, Value, new_op
from gpuopt.ir.strings import quote
from gpuopt.ir.traits import TERMINATOR, UNREGISTERED
from gpuopt.parser.machine import MAX_NESTING
from gpuopt.parser.properties import complete_segments, store_properties


class OpReader:
    def __init__(self, contents: Contents, texts: TextEntries) -> None:
        self.contents, self.texts, self.version = contents, texts, contents.version
        self.tables = Tables(contents, texts)
        self.kinds: list[type[Op] | None] = [None] * len(contents.op_names)
        # What `_attributes` has given for each set of arguments.
        self.known_attributes: dict[tuple[int, int, Attribute], tuple[Properties, DictAttr]] = {}
        # None for a value that is not defined yet, or a stand-in if it has been used.
        self.values: list[Value | None] = []
        self.next_value = 0
        self.blocks: list[Block] = []  # of the region being read
        self.depth = 0
        # Each block and each value takes a byte or more, so a file cannot have more of them than it has bytes.
        self.room = len(contents.data)

    def file(self) -> Block:
        """The top-level ops."""
        at, block = self.contents.sections[layout.IR], Block()
        self._block(at, block)
        at.finish("the ops")
        if block.args:
            raise at.damage("the file has arguments")
        return block

    def _reserved(self, at: Cursor) -> int:
        count = at.count()
        self.room -= count
        if self.room < 0:
            raise at.damage("it claims more blocks and values than it has bytes")
        return count

    def _region(self, at: Cursor) -> Region:
        region, count = Region(), self._reserved(at)
        if not count:
            return region
        outer_blocks, outer_next, first = self.blocks, self.next_value, len(self.values)
        self.values.extend([None] * self._reserved(at))
        self.blocks, self.next_value = [Block() for _ in range(count)], first
        for block in self.blocks:
            region.insert(block)
            self._block(at, block)
        if self.next_value != len(self.values):
            raise at.damage("a region has fewer values than it claims")
        del self.values[first:]
        self.blocks, self.next_value = outer_blocks, outer_next
        return region

    def _regions(self, at: Cursor) -> list[Region]:
        if self.depth >= MAX_NESTING:
            raise Unreadable(f"its regions are nested more than {MAX_NESTING} deep")
        number, outer_values, inner = at.number(), self.values, at
        count = at.fitting(number >> 1)
        if number & 1:
            self.values = []
            if self.version >= layout.NESTED_SECTIONS:
                kind, inner = at.section()
                if kind != layout.IR:
                    raise at.damage("another section stands where regions should be")
        self.depth += 1
        regions = [self._region(inner) for _ in range(count)]
        self.depth -= 1
        if inner is not at:
            inner.finish("the regions of an op")
        self.values = outer_values
        return regions

    def _block(self, at: Cursor, block: Block) -> None:
        number = at.number()
        if number & 1:
            self._arguments(at, block)
        for _ in range(at.fitting(number >> 1)):
            block.insert(self._op(at))

    def _arguments(self, at: Cursor, block: Block) -> None:
        for _ in range(at.count()):
            number = at.number() if self.version >= layout.OPTIONAL_LOCATIONS else at.number() << 1 | 1
            type = self.tables.type_at(at, number >> 1)
            self._define(at, block.add_arg(type, self.tables.location(at) if number & 1 else UNKNOWN))
        if self.version >= layout.USE_ORDERS and at.byte():
            _skip_use_orders(at, len(block.args))

    def _define(self, at: Cursor, value: Value) -> None:
        if self.next_value >= len(self.values):
            raise at.damage("a region has more values than it claims")
        stand_in = self.values[self.next_value]
        if stand_in is not None:
            stand_in.replace_uses(value)
        self.values[self.next_value] = value
        self.next_value += 1

    def _operand(self, at: Cursor) -> Value:
        index = at.index(len(self.values), "value")
        found = self.values[index]
        if found is None:
            found = self.values[index] = Value(none)
        return found

    def _op(self, at: Cursor) -> Op:
        name, parts = at.index(len(self.kinds), "op name"), at.byte()
        kind = self.kinds[name]
        if kind is None:
            kind = self.kinds[name] = self.texts.op_kind(self.contents.op_names[name][0])
        loc = self.tables.location(at)
        attrs = self.tables.attribute(at) if parts & HAS_ATTRIBUTES else NO_ATTRS
        stored = at.index(len(self.contents.properties), "set of properties") if parts & HAS_PROPERTIES else -1
        key = name, stored, attrs
        known = self.known_attributes.get(key)
        if known is None:
            known = self.known_attributes[key] = self._attributes(name, stored, attrs)
        types, operands = [], []
        for _ in range(at.count() if parts & HAS_RESULTS else 0):
            types.append(self.tables.type(at))
        for _ in range(at.count() if parts & HAS_OPERANDS else 0):
            operands.append(self._operand(at))
        successors = self._successors(at, kind) if parts & HAS_SUCCESSORS else None
        if parts & HAS_USE_ORDERS and self.version >= layout.USE_ORDERS:
            _skip_use_orders(at, len(types))
        regions = self._regions(at) if parts & HAS_REGIONS else None
        op = new_op(kind, operands, types, known[0], known[1], regions or (), successors or ())
        op.loc = loc
        for value in op.results:
            self._define(at, value)
        return op

    def _successors(self, at: Cursor, kind: type[Op]) -> list[Block]:
        if not kind.traits & (TERMINATOR | UNREGISTERED):
            raise at.damage(f"'{kind.name}' has successors, and is no terminator")
        return [self.blocks[at.index(len(self.blocks), "block")] for _ in range(at.count())]

    def _attributes(self, name: int, stored: int, attrs: Attribute) -> tuple[Properties, DictAttr]:
        """An op's properties and its discardable attributes."""
        kind = self.kinds[name]
        assert kind is not None
        declaration = kind.declaration
        found = list(declaration.stored_defaults)
        if stored >= 0:
            part = self.contents.properties[stored]
            at = Cursor(part.data, part.pos, part.end)
            if self.contents.op_names[name][1]:
                self._native_properties(at, kind, found)
            elif kind.traits & UNREGISTERED:
                found[0] = self.tables.attribute(at)
            elif fault := store_properties(declaration, self.tables.attribute(at), found):
                raise Unreadable(f"the properties of '{kind.name}' are invalid: {fault}")
            at.finish(f"the properties of {quote(kind.name)}")
        discardable = sort_out(declaration, forms.expect(attrs, DictAttr, "a dictionary"), found)
        complete_segments(declaration, found)
        return tuple(found), discardable

    def _native_properties(self, at: Cursor, kind: type[Op], found: list[Attribute | None]) -> None:
        stored = properties.stored_properties(kind.name, self.version)
        if stored is None:
            cure = "mlir-opt writes them as attributes with --emit-bytecode-version=4"
            raise Unreadable(f"gpuopt does not know how {quote(kind.name)} stores its properties; {cure}")
        for _, slot, how, segments in stored:
            if how == REQUIRED:
                found[slot] = self.tables.attribute(at)
            elif how == OPTIONAL:
                number = at.number()
                if number & 1:
                    found[slot] = self.tables.attribute_at(at, number >> 1)
            elif how == NUMBER:
                found[slot] = IntegerAttr(at.number(), i32)
            elif how == FLAG:
                found[slot] = UNIT if at.byte() else FALSE
            else:
                found[slot] = _segments(at, segments)


def _segments(at: Cursor, count: int) -> DenseArrayAttr:
    """All the sizes; or only those that are not 0, each with its place in its lowest bits."""
    sizes, number = [0] * count, at.number()
    given = at.below(number >> 1, count + 1, "segment")
    bits = at.index(9, "width of a place") if given and number & 1 else 0
    for place in range(given):
        entry = at.number()
        segment = at.below(entry % (1 << bits), count, "segment") if number & 1 else place
        sizes[segment] = to_signed(entry >> bits, 32)
    return DenseArrayAttr(i32, tuple(sizes))


def _skip_use_orders(at: Cursor, value_count: int) -> None:
    for _ in range(at.count() if value_count > 1 else 1):
        if value_count > 1:
            at.number()
        for _ in range(at.fitting(at.number() >> 1)):
            at.number()
