"""Turns an op's syntax into a function that reads it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gpuopt.ir.attributes import UNIT, DenseArrayAttr
from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.constraints import wrong_kind
from gpuopt.ir.declaration import SEGMENT_KEYS, Declaration
from gpuopt.ir.fields import Field, PropField, Role, ValueField
from gpuopt.ir.format.elements import WHOLES, Element
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.traits import SINGLE_BLOCK
from gpuopt.ir.types import i32

if TYPE_CHECKING:
    from gpuopt.ir.operation import Op
    from gpuopt.ir.syntax import Parser


class _Found:
    """What has been read of one op. Each field has a list, whatever its arity."""

    __slots__ = ("attrs", "kind", "members", "starts", "types")

    def __init__(self, kind: type[Op]) -> None:
        self.kind = kind
        self.members: dict[Field, list[Any]] = {}
        self.types: dict[Field, list[Type]] = {}
        self.starts: dict[Field, int] = {}
        self.attrs: dict[str, Attribute | None] = {}

    def get(self, element: Element) -> Any:
        """As a directive or a `via` function sees it."""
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
        for field in found.kind.declaration.props if given else ():
            if (attr := given.get(field.key)) and not field.discardable and not field.kind.holds(attr):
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


def _inference_steps(declaration: Declaration, written: set[Field]) -> list[Step]:
    """Steps that work out, in a feasible order, the types that the syntax does not give."""

    def spread(field: ValueField, compute: Callable[[_Found], Any]) -> Step:
        def step(p: Parser, found: _Found) -> None:
            count = len(found.members.get(field, ())) if field.role == "operand" and field.arity != "one" else 1
            if count:
                type = compute(found)
                if type is None and field.arity == "one":
                    raise p.error(f"cannot infer the type of '{field.name}'", p.op_start)
                types = [] if type is None else [type] * count if isinstance(type, Type) else type
                found.types[field] = list(types)

        return step

    def checked(sources: list[Field], then: Step) -> Step:
        """`via` functions may rely on the constraints of the fields that they are given."""

        def step(p: Parser, found: _Found) -> None:
            for source in sources:
                if isinstance(source, ValueField):
                    for type in found.types.get(source, ()):
                        if not source.constraint.holds(type):
                            words = f"'{source.title}' must be {source.constraint.words}"
                            raise p.error(f"{words}, but got '{type}'", p.op_start)
            then(p, found)

        return step

    def plan(field: ValueField) -> Step | None:
        sources = [declaration.fields[name] for name in field.like]
        if sources and all(source in known for source in sources):
            step = spread(field, lambda found: declaration.derived_type(field, lambda f: found.get(Element("type", f))))
            return checked(sources, step) if field.via else step
        if field.constraint.fixed and (field.role == "operand" or field.arity == "one"):
            return spread(field, lambda found: field.constraint.fixed)
        for twin in declaration.values:
            if twin in known and twin.like == (field.name,) and not twin.via:
                return spread(field, lambda found: next(iter(found.types.get(twin, ())), None))  # noqa: B023
        return None

    known: set[Field] = written | set(declaration.props)
    pending = [f for f in declaration.values if f not in known and WHOLES[f.role + "s"] not in known]
    steps = []
    while pending:
        ready = next(((field, step) for field in pending if (step := plan(field))), None)
        if ready is None:
            raise TypeError(f"the syntax of '{declaration.kind.name}' lacks type(${pending[0].name})")
        pending.remove(ready[0])
        known.add(ready[0])
        steps.append(ready[1])
    return steps


def make_reader(declaration: Declaration) -> Callable[[Parser], Op]:
    kind = declaration.kind
    elements = [each for element in declaration.syntax for each in element.walk()]
    typed = {element.value for element in elements if element.kind == "type"}
    named = {element.value for element in elements if element.kind == "field"}
    steps = _steps(declaration.syntax) + _inference_steps(declaration, typed)

    def groups(role: Role, among: set[Field]) -> list[Field]:
        whole = WHOLES[role + "s"]
        return [whole] if whole in among else declaration.by_role[role]

    operands, operand_types = groups("operand", named), groups("operand", typed)
    results, regions = groups("result", typed), groups("region", named)
    successors = groups("successor", named)

    def read(p: Parser) -> Op:
        found = _Found(kind)
        for step in steps:
            step(p, found)
        members, types = found.members, found.types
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
