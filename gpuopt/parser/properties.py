"""Turns the `<{...}>` of a known op's generic form into its properties."""

from __future__ import annotations

from gpuopt.ir.builtin.attributes import DenseArrayAttr, DictAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.declare.declaration import Declaration
from gpuopt.ir.declare.fields import PROP
from gpuopt.ir.interned import Attribute

_RENAMED = {"operand_segment_sizes": "operandSegmentSizes", "result_segment_sizes": "resultSegmentSizes"}


def store_properties(declaration: Declaration, given: Attribute, properties: list[Attribute | None]) -> str | None:
    """Put each in its slot, and return the fault if there is one. Like mlir-opt, drop those that the op lacks."""
    if not isinstance(given, DictAttr):
        return "expected DictionaryAttr to set properties"
    entries = given.field_values[0]
    for name, attr in entries:
        slot = declaration.slots.get(name)
        if slot is None:
            slot = declaration.slots.get(_RENAMED.get(name, name))
        if slot is not None:
            position: int = slot
            properties[position] = attr
    for place in declaration.by_role[PROP]:
        stored = properties[place.slot] if place.slot >= 0 else None
        if stored is not None and not place.admits(stored) and not place.kind.stores(stored):
            return f"Invalid attribute `{place.key}` in property conversion: {stored}"
    for role in declaration.segmented:
        place = declaration.by_role[role][0]
        if properties[place.slot] is not None and (fault := declaration.segments_fault(role, properties[place.slot])):
            return fault
    return None


def complete_segments(declaration: Declaration, properties: list[Attribute | None]) -> None:
    """Fields whose lengths are not given, or not in a usable way, are empty."""
    for role in declaration.segmented:
        place = declaration.by_role[role][0]
        if declaration.segments_fault(role, properties[place.slot]):
            properties[place.slot] = DenseArrayAttr(i32, (0,) * len(declaration.by_role[role]))
