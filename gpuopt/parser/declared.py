"""Reads an op by the instructions of its `syntax`."""

from __future__ import annotations

from collections.abc import Mapping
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
from gpuopt.ir.interned import Attribute, Type, intern
from gpuopt.ir.operation import Block, Op, Region, Value, blank_op
from gpuopt.ir.traits import SINGLE_BLOCK
from gpuopt.parser.inference import Found, infer_types, listed, plan_inference
from gpuopt.parser.regions import RegionReader
from gpuopt.parser.terminals import CARET_ID, COMMA, LEFT_BRACE, PERCENT_ID


class DeclaredReader:
    """Reads the ops of one class."""

    def __init__(self, kind: type[Op]) -> None:
        self.kind, self.traits = kind, kind.traits
        self.syntax = syntax = syntax_of(kind)
        self.inference = plan_inference(kind.name, syntax)
        self.operands = self._groups(OPERAND, syntax.named)
        self.operand_types = self._groups(OPERAND, syntax.typed)
        self.results = self._groups(RESULT, syntax.typed)
        self.regions = self._groups(REGION, syntax.named)
        self.successors = self._groups(SUCCESSOR, syntax.named)
        self.are_typed_by_field = self.operands == self.operand_types
        self.spare: Found | None = None  # an empty one, unless an op of this class is being read

    def _groups(self, role: int, written: set[Place]) -> list[Place]:
        """The fields that hold all of a role: its declared ones, unless the syntax has it whole."""
        whole = self.syntax.wholes[role]
        return [whole] if whole in written else self.syntax.declaration.by_role[role]

    def read(self, p: RegionReader) -> Op:
        found = Found(self.kind, self.syntax) if self.spare is None else self.spare
        self.spare = None
        _read_all(p, self.syntax.instructions, found, False)
        if fault := infer_types(self.inference, found):
            raise p.error(fault, p.op_start)
        operands = self._resolve(p, found)
        declaration = self.syntax.declaration
        for role in declaration.segmented:
            counted = found.members if role == OPERAND else found.types
            places = declaration.by_role[role]
            sizes = tuple([len(listed(place, counted)) for place in places])
            found.set_attr(places[0], intern(DenseArrayAttr, (i32, sizes)))
        op: Op = blank_op(self.kind, self.traits, declaration)
        op.fill_in(
            operands,
            _joined(self.results, found.types),
            declaration.shared(found.properties),
            DictAttr.of(found.others) if found.others else NO_ATTRS,
            self._bodies(p, found) if self.regions else (),
            _joined(self.successors, found.members) if self.successors else (),
        )
        found.clear()
        self.spare = found
        return op

    def _resolve(self, p: RegionReader, found: Found) -> list[Value]:
        if not self.are_typed_by_field:
            uses = _joined(self.operands, found.members)
            types, first = _joined(self.operand_types, found.types), None
            if len(uses) != len(types):
                first = min([*found.starts.values(), *[use.pos for use in uses]], default=None)
            return p.resolve_all(uses, types, first)
        values = []
        for place in self.operands:
            use, type = found.members[place.number], found.types[place.number]
            if place.arity != MANY and use is not None and type is not None:
                values.append(p.resolve(use, type))
            elif use is not None or type is not None:
                start = _start_of(place, found)
                values.extend(p.resolve_all(listed(place, found.members), listed(place, found.types), start))
        return values

    def _bodies(self, p: RegionReader, found: Found) -> list[Region]:
        bodies = []
        for place in self.regions:
            for body in listed(place, found.members):
                if self.kind.implicit_terminator:
                    p.end_with_terminator(body, self.kind.implicit_terminator)
                elif self.kind.traits & SINGLE_BLOCK and body.is_empty:
                    body.insert(Block())
                bodies.append(body)
            if place.arity == ONE and found.members[place.number] is None:
                bodies.append(Region())
        return bodies


def _start_of(place: Place, found: Found) -> int | None:
    """Where a field of operands starts in the text, if it was read."""
    use = found.members[place.number] if place.arity == ONE else None
    return found.starts.get(place.number, None if use is None else use.pos)


def _joined(places: list[Place], lists: list[Any]) -> list[Any]:
    """The `members` or the `types` of these fields, as one list."""
    joined = []
    for place in places:
        part = lists[place.number]
        if part is not None and place.arity == MANY:
            joined.extend(part)
        elif part is not None:
            joined.append(part)
    return joined


def _read_all(p: RegionReader, instructions: list[Instruction], found: Found, in_group: bool) -> None:
    for instruction in instructions:
        _read(p, instruction, found, in_group)


def _read(p: RegionReader, instruction: Instruction, found: Found, in_group: bool) -> None:
    """Run one instruction. `in_group` if its group has begun, so that an optional anchor must be there."""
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
        is_optional = place.arity == OPTIONAL or place.default is not None
        if not is_optional or (in_group and instruction.is_anchor) or place.kind.starts(p):
            found.set_attr(place, place.kind.parse(p))
    elif code == FLAG_FIELD:
        found.set_attr(place, UNIT)
    elif code == GROUP:
        _read_group(p, instruction, found)
    elif code == CUSTOM:
        _read_custom(p, instruction, found)
    elif code == FUNCTIONAL_TYPE:
        signature = p.function_type()
        inputs, outputs = instruction.parts
        _take_types(p, inputs.place, signature.inputs, found)
        _take_types(p, outputs.place, signature.results, found)
    elif code == CLAUSES:
        _read_clauses(p, instruction, found)


def _take_types(p: RegionReader, place: Place, types: tuple[Type, ...], found: Found) -> None:
    """One side of a function type, which may have any number of them."""
    if place.arity == MANY:
        found.types[place.number] = list(types)
    elif len(types) < 2:
        found.types[place.number] = types[0] if types else None
    elif place.role == OPERAND:
        p.resolve_all(listed(place, found.members), types, _start_of(place, found))
    else:
        raise p.plain_error(f"'{found.kind.name}' op requires one result", p.op_start)


def _is_next(p: RegionReader, instruction: Instruction) -> bool:
    if instruction.code == LITERAL:
        return p.is_next(instruction.text)
    if instruction.code == TYPE:
        return p.at_type()
    role = instruction.place.role
    if role == PROP:
        return instruction.place.kind.starts(p)
    if role == OPERAND:
        return p.code == PERCENT_ID
    return p.code == (LEFT_BRACE if role == REGION else CARET_ID)


def _read_members(p: RegionReader, instruction: Instruction, found: Found) -> None:
    place = instruction.place
    if place.arity == ONE:
        found.members[place.number] = _read_member(p, place.role)
        return
    found.starts[place.number] = p.pos
    if not _is_next(p, instruction):
        return
    part = _read_member(p, place.role)
    if place.arity == MANY:
        part = items = [part]
        while p.code == COMMA:
            p.skip_to(p.end)
            items.append(_read_member(p, place.role))
    found.members[place.number] = part


def _read_member(p: RegionReader, role: int) -> object:
    if role == OPERAND:
        return p.operand()
    return p.region() if role == REGION else p.successor()


def _read_types(p: RegionReader, place: Place, found: Found) -> None:
    if place.arity == ONE:
        start, type = p.pos, p.type()
        if not isinstance(type, place.classes):
            raise p.error(wrong_kind(type, place.classes), start)
        found.types[place.number] = type
    elif found.members[place.number] or p.at_type() or (place.role == RESULT and place.field.name == "results"):
        found.types[place.number] = p.types() if place.arity == MANY else p.type()


def _read_dictionary(p: RegionReader, keyword: bool, found: Found) -> None:
    start, given = p.pos, p.attr_dict(keyword)
    declaration = found.kind.declaration
    for place in declaration.by_role[PROP] if given else ():
        if place.slot >= 0 and (attr := given.get(place.key)) is not None and not place.admits(attr):
            raise p.error(f"'{found.kind.name}' op {place.field.unsatisfied}", start)
    _add_attrs(given, found)


def _add_attrs(given: Mapping[str, Attribute | None], found: Found) -> None:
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
        for number in range(first + 1, len(group.parts)):
            _read(p, group.parts[number], found, True)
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
    values = (values,) if len(outputs) == 1 else tuple(values)
    if len(values) != len(outputs):
        raise ValueError(f"a directive of '{found.kind.name}' gave {len(values)} values for {len(outputs)} fields")
    for number in range(len(outputs)):
        part, value = outputs[number], values[number]
        place = part.place
        if part.code == ATTR_DICT:
            _add_attrs(value, found)
            continue
        if place.role == PROP:
            found.set_attr(place, place.field.encode(value))
        else:
            held = found.types if part.code == TYPE else found.members
            held[place.number] = list(value) if place.arity == MANY else value
        found.starts.setdefault(place.number, start)
    return True
