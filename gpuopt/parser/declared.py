"""Reads an op by the instructions of its `syntax`."""

from __future__ import annotations

from typing import Any

from gpuopt.ir.builtin.attributes import NO_ATTRS, UNIT, DenseArrayAttr, DictAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.constraints import wrong_kind
from gpuopt.ir.declare.codes import (
    ATTR_DICT,
    CLAUSES,
    CUSTOM,
    FIELD,
    FLAG_FIELD,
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
from gpuopt.ir.declare.fields import MANY, ONE, OPERAND, OPTIONAL, PROP, REGION, RESULT, SUCCESSOR
from gpuopt.ir.declare.instructions import Instruction, syntax_of
from gpuopt.ir.interned import intern
from gpuopt.ir.operation import Block, Op, Region, Value, new_op
from gpuopt.ir.traits import SINGLE_BLOCK
from gpuopt.parser.inference import Found, infer_types, nothing_found, plan_inference
from gpuopt.parser.regions import RegionReader
from gpuopt.parser.terminals import CARET_ID, COMMA, LEFT_BRACE, PERCENT_ID


class DeclaredReader:
    """Of one class of op."""

    def __init__(self, kind: type[Op]) -> None:
        self.kind = kind
        self.syntax = syntax = syntax_of(kind)
        self.inference = plan_inference(kind.name, syntax)
        self.operands = self._groups(OPERAND, syntax.named)
        self.operand_types = self._groups(OPERAND, syntax.typed)
        self.results = self._groups(RESULT, syntax.typed)
        self.regions = self._groups(REGION, syntax.named)
        self.successors = self._groups(SUCCESSOR, syntax.named)
        self.are_typed_by_field = self.operands == self.operand_types

    def _groups(self, role: int, written: set[Place]) -> list[Place]:
        """The fields that hold all of a role: its declared ones, unless the syntax has it whole."""
        whole = self.syntax.wholes[role]
        return [whole] if whole in written else self.syntax.declaration.by_role[role]

    def read(self, p: RegionReader) -> Op:
        found = nothing_found(self.kind, self.syntax)
        _read_all(p, self.syntax.instructions, found, False)
        if fault := infer_types(self.inference, found):
            raise p.error(fault, p.op_start)
        operands = self._resolve(p, found)
        declaration = self.syntax.declaration
        for role in declaration.segmented:
            counted = found.members if role == OPERAND else found.types
            places = declaration.by_role[role]
            sizes = tuple([len(counted[place.number] or ()) for place in places])
            found.set_attr(places[0], intern(DenseArrayAttr, (i32, sizes)))
        return new_op(
            self.kind,
            operands,
            _joined(self.results, found.types),
            tuple(found.properties),
            DictAttr.of(found.others) if found.others else NO_ATTRS,
            self._bodies(p, found) if self.regions else (),
            _joined(self.successors, found.members) if self.successors else (),
        )

    def _resolve(self, p: RegionReader, found: Found) -> list[Value]:
        if not self.are_typed_by_field:
            first = min([start for start in found.starts if start is not None], default=None)
            return p.resolve_all(_joined(self.operands, found.members), _joined(self.operand_types, found.types), first)
        values = []
        for place in self.operands:
            uses, types = found.members[place.number] or (), found.types[place.number] or ()
            values.extend(p.resolve_all(uses, types, found.starts[place.number]))
        return values

    def _bodies(self, p: RegionReader, found: Found) -> list[Region]:
        bodies = []
        for place in self.regions:
            for body in found.members[place.number] or ():
                if self.kind.implicit_terminator:
                    p.end_with_terminator(body, self.kind.implicit_terminator)
                elif self.kind.traits & SINGLE_BLOCK and body.is_empty:
                    body.insert(Block())
                bodies.append(body)
            if place.arity == ONE and not found.members[place.number]:
                bodies.append(Region())
        return bodies


def _joined(places: list[Place], lists: list[Any]) -> list[Any]:
    joined: list[Any] = []
    for place in places:
        if lists[place.number] is not None:
            joined.extend(lists[place.number])
    return joined


def _read_all(p: RegionReader, instructions: list[Instruction], found: Found, in_group: bool) -> None:
    for instruction in instructions:
        _read(p, instruction, found, in_group)


def _read(p: RegionReader, instruction: Instruction, found: Found, in_group: bool) -> None:
    """Once a group has begun, its anchor must be there."""
    code, place = instruction.code, instruction.place
    if code == LITERAL:
        p.expect(instruction.text)
    elif code == FIELD:
        _read_members(p, instruction, found)
    elif code == TYPE:
        _read_types(p, place, found)
    elif code == ATTR_DICT:
        if instruction.text or p.code == LEFT_BRACE:
            _read_dictionary(p, bool(instruction.text), found)
    elif code in (PROPERTY, QUALIFIED):
        is_optional = place.arity == OPTIONAL or place.field.default is not None
        if not is_optional or (in_group and instruction.is_anchor) or place.field.kind.starts(p):
            found.set_attr(place, place.field.kind.parse(p))
    elif code == FLAG_FIELD:
        found.set_attr(place, UNIT)
    elif code == GROUP:
        _read_group(p, instruction, found)
    elif code == CUSTOM:
        _read_custom(p, instruction, found)
    elif code == FUNCTIONAL_TYPE:
        signature = p.function_type()
        inputs, outputs = instruction.parts
        found.types[inputs.place.number] = list(signature.inputs)
        found.types[outputs.place.number] = list(signature.results)
    elif code == CLAUSES:
        _read_clauses(p, instruction, found)


def _is_next(p: RegionReader, instruction: Instruction) -> bool:
    if instruction.code == LITERAL:
        return p.is_next(instruction.text)
    if instruction.code == TYPE:
        return p.at_type()
    role = instruction.place.role
    if role == PROP:
        return bool(instruction.place.field.kind.starts(p))
    return p.code == (PERCENT_ID if role == OPERAND else LEFT_BRACE if role == REGION else CARET_ID)


def _read_members(p: RegionReader, instruction: Instruction, found: Found) -> None:
    place = instruction.place
    found.starts[place.number] = p.pos
    items: list[Any] = []
    is_more = place.arity == ONE or _is_next(p, instruction)
    while is_more:
        items.append(p.operand() if place.role == OPERAND else p.region() if place.role == REGION else p.successor())
        is_more = place.arity == MANY and p.code == COMMA and p.accept(",")
    found.members[place.number] = items


def _read_types(p: RegionReader, place: Place, found: Found) -> None:
    types = []
    if place.arity == ONE:
        start, type = p.pos, p.type()
        kinds = place.field.constraint.kinds
        if not isinstance(type, kinds):
            raise p.error(wrong_kind(type, kinds), start)
        types = [type]
    elif found.members[place.number] or p.at_type() or (place.role == RESULT and place.field.name == "results"):
        types = p.types() if place.arity == MANY else [p.type()]
    found.types[place.number] = types


def _read_dictionary(p: RegionReader, keyword: bool, found: Found) -> None:
    start, given = p.pos, p.attr_dict(keyword)
    declaration = found.kind.declaration
    for place in declaration.by_role[PROP] if given else ():
        if place.slot >= 0 and (attr := given.get(place.field.key)) is not None and not place.admits(attr):
            raise p.error(f"'{found.kind.name}' op {place.field.unsatisfied}", start)
    _add_attrs(given, found)


def _add_attrs(given: dict[str, Any], found: Found) -> None:
    slots = found.kind.declaration.slots
    for name, attr in given.items():
        if name not in slots:
            found.others[name] = attr
        elif attr is not None:
            found.properties[slots[name]] = attr


def _read_group(p: RegionReader, group: Instruction, found: Found) -> None:
    first = 0
    lead = group.parts[first]
    while lead.code == SPACE:
        first += 1
        lead = group.parts[first]
    if lead.code == CUSTOM:
        is_there = _read_custom(p, lead, found)
    elif is_there := _is_next(p, lead):
        _read(p, lead, found, False)
    if is_there:
        _read_all(p, group.parts[first + 1 :], found, True)
    else:
        _read_all(p, group.otherwise, found, False)


def _read_clauses(p: RegionReader, clauses: Instruction, found: Found) -> None:
    groups = {group.parts[0].text: group for group in clauses.parts}
    seen = set()
    while (keyword := p.peek()) in groups:
        if keyword in seen:
            once = "can appear at most once in the expansion of the oilist directive"
            raise p.error(f"`{keyword}` clause {once}", p.op_start)
        seen.add(keyword)
        _read_group(p, groups[keyword], found)


def _read_custom(p: RegionReader, custom: Instruction, found: Found) -> bool:
    """Says whether the directive found its syntax."""
    start, references, outputs = p.pos, [], []
    for part in custom.parts:
        if part.code == REF:
            target = part.parts[0]
            references.append(found.value(target.place, target.code == TYPE))
        else:
            outputs.append(part)
    assert custom.directive is not None
    values = custom.directive.parse(p, *references)
    if values is None:
        return False
    for part, value in zip(outputs, [values] if len(outputs) == 1 else values, strict=True):
        place = part.place
        if part.code == ATTR_DICT:
            _add_attrs(value, found)
            continue
        if place.role == PROP:
            found.set_attr(place, place.field.encode(value))
        else:
            items = list(value) if place.arity == MANY else [] if value is None else [value]
            (found.types if part.code == TYPE else found.members)[place.number] = items
        if found.starts[place.number] is None:
            found.starts[place.number] = start
    return True
