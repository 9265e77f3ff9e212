"""Writes an op by the instructions of its `syntax`."""

from __future__ import annotations

from gpuopt.ir.builtin.attributes import NO_ATTRS, attr_dict_text
from gpuopt.ir.declare.codes import (
    ATTR_DICT,
    CLAUSES,
    CUSTOM,
    FIELD,
    FUNCTIONAL_TYPE,
    GROUP,
    LITERAL,
    PROPERTY,
    QUALIFIED,
    REF,
    SPACE,
    TYPE,
)
from gpuopt.ir.declare.declaration import Place
from gpuopt.ir.declare.fields import MANY, ONE, OPTIONAL, PROP, REGION, SUCCESSOR
from gpuopt.ir.declare.instructions import Instruction, syntax_of
from gpuopt.ir.operation import Op, Value, types_of
from gpuopt.printer.text import TextWriter


class DeclaredWriter:
    """Writes the ops of one class."""

    def __init__(self, kind: type[Op]) -> None:
        syntax = syntax_of(kind)
        props = syntax.declaration.by_role[PROP]
        self.instructions = syntax.instructions
        # What `attr-dict` shows: the properties that stand nowhere else, and all attributes but those that do.
        self.unnamed = [place for place in props if place not in syntax.named and place.slot >= 0]
        self.named_keys = {place.key for place in props if place in syntax.named}

    def write(self, op: Op, p: TextWriter) -> None:
        self._write(self.instructions, op, p)

    def _write(self, instructions: list[Instruction], op: Op, p: TextWriter) -> None:
        pieces = p.pieces
        for instruction in instructions:
            code, place = instruction.code, instruction.place
            if code == LITERAL:
                pieces.append(instruction.spaced_text)
            elif code == FIELD:
                pieces.append(instruction.space)
                if place.role == REGION:
                    _write_regions(op, place, p)
                elif (value := _sole_value(op, place)) is not None:
                    pieces.append(value.name)
                else:
                    p.write_names(op.members_at(place))
            elif code == TYPE:
                pieces.append(instruction.space)
                if (value := _sole_value(op, place)) is not None:
                    pieces.append(value.type.as_text())
                else:
                    p.write_types(op.members_at(place))
            elif code == ATTR_DICT:
                if self.unnamed or op.discardable is not NO_ATTRS:
                    self._write_dictionary(op, bool(instruction.text), p)
            elif code == GROUP:
                is_there = _is_any_there(op, instruction.anchors)
                self._write(instruction.parts if is_there else instruction.otherwise, op, p)
            elif code in (PROPERTY, QUALIFIED):
                _write_property(op, instruction, p)
            elif code == CUSTOM:
                pieces.append(instruction.space)
                directive = instruction.directive
                if directive is not None and directive.print is not None:
                    directive.print(p, op, *[_argument(op, part) for part in instruction.parts])
            elif code == FUNCTIONAL_TYPE:
                pieces.append(instruction.space)
                inputs, outputs = instruction.parts
                p.write_signature(op.members_at(inputs.place), op.members_at(outputs.place))
            elif code == SPACE:
                pieces.append("\n" + p.indent if instruction.text == "\n" else instruction.text)
            elif code == CLAUSES:
                self._write(instruction.parts, op, p)

    def _write_dictionary(self, op: Op, keyword: bool, p: TextWriter) -> None:
        entries = []
        for place in self.unnamed:
            attr = op.attr_at(place)
            if attr is not None and attr is not place.default:
                entries.append((place.key, attr))
        if op.discardable is not NO_ATTRS:
            for key, attr in op.discardable.items:
                declared = op.declared.by_key.get(key)
                if key not in self.named_keys and (declared is None or attr is not declared.default):
                    entries.append((key, attr))
        if entries:
            entries.sort()
            p.pieces.append(attr_dict_text(entries, keyword))


def _sole_value(op: Op, place: Place) -> Value | None:
    """Most fields are one value at a fixed position, which needs no slice."""
    if not place.is_fixed or place.role == SUCCESSOR or place.position >= op.count_of(place.role):
        return None
    value: Value = op.item_of(place.role, place.position)
    return value


def _is_any_there(op: Op, places: list[Place]) -> bool:
    for place in places:
        if place.role == PROP:
            attr = op.attr_at(place)
            is_there = attr is not None and attr is not place.default
        elif place.role == REGION and place.arity == ONE:
            is_there = not op.field_at(place).is_empty
        else:
            count = op.count_of(place.role)
            is_there = place.start(count, op.property_attrs) < min(count, place.stop(count, op.property_attrs))
        if is_there:
            return True
    return False


def _write_property(op: Op, instruction: Instruction, p: TextWriter) -> None:
    place = instruction.place
    attr = op.attr_at(place)
    # An optional attribute that is absent takes its space with it.
    if attr is not None or place.arity != OPTIONAL or place.field.default:
        p.pieces.append(instruction.space)
    if attr is None:
        attr = place.default
    if attr is not None:
        p.pieces.append(attr.text if instruction.code == QUALIFIED else place.kind.spell(attr))


def _write_regions(op: Op, place: Place, p: TextWriter) -> None:
    separator = ""
    for region in op.members_at(place):
        last = region.first.last if region.first is not None else None
        is_implied = op.implicit_terminator and last and not (last.operands or last.results or last.attr_entries())
        p.pieces.append(separator)
        p.region(region, True, not is_implied)
        separator = ", "


def _argument(op: Op, part: Instruction) -> object:
    """What a directive's `print` is passed for one of its arguments."""
    if part.code == REF:
        return _argument(op, part.parts[0])
    if part.code == ATTR_DICT:
        return op.attrs
    found = op.field_at(part.place)
    if part.code != TYPE or found is None:
        return found
    return list(types_of(found)) if part.place.arity == MANY else found.type
