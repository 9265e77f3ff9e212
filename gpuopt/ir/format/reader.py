"""Turns an op's syntax into a function that reads it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.builtin.attributes import UNIT, DenseArrayAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.constraints import wrong_kind
from gpuopt.ir.declare.declaration import SEGMENT_KEYS, Declaration
from gpuopt.ir.declare.fields import Field, PropField, Role, ValueField
from gpuopt.ir.format.elements import WHOLES, Element
from gpuopt.ir.format.inference import Inference, Uninferable, sizes_of
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.traits import SINGLE_BLOCK

if TYPE_CHECKING:
    from gpuopt.ir.operation import Op
    from gpuopt.ir.syntax import Parser


class _Found:
    """What has been read of one op. Each field has a list, whatever its arity."""

    __slots__ = ("attrs", "first_type", "kind", "members", "starts", "types")

    def __init__(self, kind: type[Op]) -> None:
        self.kind = kind
        self.members: dict[Field, list[Any]] = {}
        self.types: dict[Field, Any] = {}  # lists
        self.starts: dict[Field, int] = {}
        self.first_type = 0  # where it is written
        self.attrs: dict[str, Attribute | None] = {}

    def get(self, element: Element) -> Any:
        """As a directive sees it."""
        field = element.value
        if isinstance(field, PropField):
            return field.decode(self.attrs.get(field.key))
        items = (self.types if element.kind == "type" else self.members).get(field, [])
        return items if field.arity == "many" else items[0] if items else None

    def put(self, element: Element, value: Any) -> None:
        field = element.value
        if element.kind == "attr-dict":
            self.attrs.update(value)
        elif isinstance(field, PropField):
            if value is not None:
                self.attrs[field.key] = field.encode(value)
        else:
            items = list(value) if field.arity == "many" else [] if value is None else [value]
            (self.types if element.kind == "type" else self.members)[field] = items


Step = Callable[["Parser", _Found], object]
_FIRST_TOKEN = {"operand": "PERCENT_ID", "region": "{", "successor": "CARET_ID"}


def _starts(element: Element) -> Callable[[Parser], bool]:
    """A test of whether the element is next."""
    value = element.value
    if element.kind == "literal":
        return lambda p: p.token == value
    if element.kind == "type":
        return lambda p: p.at_type()
    if isinstance(value, PropField):
        return value.kind.starts
    kind = _FIRST_TOKEN[value.role]
    return lambda p: p.kind == kind


def _type_step(field: ValueField) -> Step:
    """For a single type that must be of certain classes."""
    kinds = field.constraint.kinds

    def step(p: Parser, found: _Found) -> None:
        start, type = p.pos, p.type()
        found.first_type = found.first_type or start
        if not isinstance(type, kinds):
            raise p.error(wrong_kind(type, kinds), start)
        found.types[field] = [type]

    return step


def _members_step(element: Element) -> Step:
    field, starts = element.value, _starts(element)
    is_type = element.kind == "type"
    method = "type" if is_type else field.role
    required, repeats = field.arity == "one", field.arity == "many"
    if is_type and required and field.constraint.kinds is not Type:
        return _type_step(field)

    def step(p: Parser, found: _Found) -> None:
        if not is_type:
            found.starts[field] = p.pos
        items = []
        if required or starts(p) or (is_type and (found.members.get(field) or field is WHOLES["results"])):
            if is_type:
                found.first_type = found.first_type or p.pos
            read = getattr(p, method)
            items.append(read())
            while repeats and p.accept(","):
                items.append(read())
        (found.types if is_type else found.members)[field] = items

    return step


def _property_step(element: Element, required: bool = False) -> Step:
    field: PropField = element.value
    kind, key = field.kind, field.key
    optional = not required and (field.arity == "optional" or field.default is not None)

    def step(p: Parser, found: _Found) -> None:
        if not optional or kind.starts(p):
            found.attrs[key] = kind.parse(p)

    return step


def _custom_step(element: Element) -> Step:
    refs = [part.parts[0] for part in element.parts if part.kind == "ref"]
    outputs = [part for part in element.parts if part.kind != "ref"]

    def step(p: Parser, found: _Found) -> bool:
        start = p.pos
        values = element.value.parse(p, *map(found.get, refs))
        if values is not None:
            for part, value in zip(outputs, [values] if len(outputs) == 1 else values, strict=True):
                found.put(part, value)
                found.starts.setdefault(part.value, start)
        return values is not None

    return step


def _is_spelled_anchor(element: Element) -> bool:
    return element.is_anchor and isinstance(element.value, PropField) and not element.is_flag


def _group_step(group: Element) -> Step:
    """Reads the group if it is next, and says whether it was."""
    first, *rest = [part for part in group.parts if part.kind != "space"]
    lead, otherwise = _step(first), _steps(group.value)
    steps = [_property_step(part, required=True) if _is_spelled_anchor(part) else _step(part) for part in rest]
    starts = None if first.kind == "custom" else _starts(first)

    def step(p: Parser, found: _Found) -> bool:
        present = starts(p) if starts else bool(lead(p, found))
        if present and starts:
            lead(p, found)
        for each in steps if present else otherwise:
            each(p, found)
        return present

    return step


def _clauses_step(element: Element) -> Step:
    clauses = {group.parts[0].value: _group_step(group) for group in element.parts}

    def step(p: Parser, found: _Found) -> None:
        seen = set()
        while (keyword := p.token) in clauses:
            if keyword in seen:
                once = "can appear at most once in the expansion of the oilist directive"
                raise p.error(f"`{keyword}` clause {once}", p.op_start)
            seen.add(keyword)
            clauses[keyword](p, found)

    return step


def _dictionary_step(keyword: bool) -> Step:
    def step(p: Parser, found: _Found) -> None:
        start, given = p.pos, p.attr_dict(keyword)
        if given:
            declaration = found.kind.declaration
            inherent = [entry for entry in given.items() if entry[0] in declaration.property_names]
            if field := declaration.unsatisfied_prop(inherent):
                raise p.error(f"'{found.kind.name}' op {field.unsatisfied}", start)
        found.attrs.update(given)

    return step


def _step(element: Element) -> Step:
    value = element.value
    match element.kind:
        case "literal":
            return lambda p, found: p.expect(value)
        case "attr-dict":
            return _dictionary_step(value)
        case "functional-type":
            inputs, results = (part.value for part in element.parts)

            def step(p: Parser, found: _Found) -> None:
                found.first_type = found.first_type or p.pos
                signature = p.function_type()
                found.types[inputs] = list(signature.inputs)
                found.types[results] = list(signature.results)

            return step
        case "custom":
            return _custom_step(element)
        case "group":
            return _group_step(element)
        case "oilist":
            return _clauses_step(element)
    if element.is_flag:
        return lambda p, found: found.attrs.update({value.key: UNIT})
    return _property_step(element) if isinstance(value, PropField) else _members_step(element)


def _steps(elements: list[Element]) -> list[Step]:
    return [_step(element) for element in elements if element.kind != "space"]


def make_reader(declaration: Declaration) -> Callable[[Parser], Op]:
    kind = declaration.kind
    elements = [each for element in declaration.syntax for each in element.walk()]
    typed = {element.value for element in elements if element.kind == "type"}
    named = {element.value for element in elements if element.kind == "field"}
    steps = _steps(declaration.syntax)

    def groups(role: Role, among: set[Field]) -> list[Field]:
        whole = WHOLES[role + "s"]
        return [whole] if whole in among else declaration.by_role[role]

    operands, operand_types = groups("operand", named), groups("operand", typed)
    results, regions = groups("result", typed), groups("region", named)
    successors = groups("successor", named)

    inference = Inference(declaration, typed, operand_types, results)
    directives = [element for element in elements if element.kind == "custom"]
    by_hand = any([part.kind == "type" for element in directives for part in element.walk()])
    is_replayable = not by_hand and sum(["parse" in vars(base) for base in kind.__mro__]) == 1

    def read(p: Parser) -> Op:
        found = _Found(kind)
        for step in steps:
            step(p, found)
        members, types = found.members, found.types
        written, written_sizes = [type for each in types.values() for type in each], sizes_of(types)
        try:
            inference.complete(types, members, found.attrs.get)
        except Uninferable as reason:
            raise p.error(str(reason), p.op_start) from None
        if is_replayable and (typing := inference.typing[written_sizes, sizes_of(types)]):
            p.types_follow(typing, written, found.first_type)
        if operands == operand_types:
            values = []
            for field in operands:
                values += p.resolve_all(members.get(field, ()), types.get(field, ()), found.starts.get(field))
        else:
            uses = [use for field in operands for use in members.get(field, ())]
            all_types = [type for field in operand_types for type in types.get(field, ())]
            values = p.resolve_all(uses, all_types, min(found.starts.values(), default=None))
        for role in declaration.segmented:
            counted = members if role == "operand" else types
            sizes = tuple([len(counted.get(field, ())) for field in declaration.by_role[role]])
            found.attrs[SEGMENT_KEYS[role]] = DenseArrayAttr(i32, sizes)
        bodies: list[Region] = []
        for field in regions:
            for body in members.get(field, ()):
                if kind.implicit_terminator:
                    p.end_with_terminator(body, kind.implicit_terminator)
                elif kind.traits & SINGLE_BLOCK and body.is_empty:
                    body.insert(Block())
            bodies += members.get(field) or [Region()] * (field.arity == "one")
        result_types = [type for field in results for type in types.get(field, ())]
        blocks = [block for field in successors for block in members.get(field, ())]
        return kind.create(values, result_types, found.attrs, bodies, blocks)

    return read
