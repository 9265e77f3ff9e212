"""Turns an op's syntax into a function that prints it.

Where the spaces go is settled here, from the syntax alone, whichever optional parts an op turns
out to have. That is what mlir-opt does, and why it sometimes prints two.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from gpuopt.ir.blocks import Region
from gpuopt.ir.declaration import SEGMENT_KEYS, Declaration
from gpuopt.ir.fields import Field, PropField
from gpuopt.ir.format.elements import Element
from gpuopt.ir.types import results_text, types_text

if TYPE_CHECKING:
    from gpuopt.ir.operation import Op
    from gpuopt.ir.syntax import Printer

Step = Callable[["Op", "Printer"], None]


def _members(op: Op, field: Field) -> Sequence[Any]:
    found = getattr(op, field.name)
    members: Sequence[Any] = found if field.arity == "many" else () if found is None else (found,)
    return members


def _argument(op: Op, element: Element) -> Any:
    """An element's value, as a directive sees it."""
    if element.kind == "ref":
        return _argument(op, element.parts[0])
    if element.kind == "attr-dict":
        return op.attrs
    found = getattr(op, element.value.name)
    if element.kind != "type":
        return found
    return [value.type for value in found] if element.value.arity == "many" else found and found.type


def _is_present(op: Op, element: Element) -> bool:
    field = element.value
    if not isinstance(field, Field):
        return any(_is_present(op, part) for part in element.parts if part.kind != "ref")
    if isinstance(field, PropField):
        return op.attrs.get(field.key) not in (None, op.declaration.defaults.get(field.key))
    members = _members(op, field)
    return bool(members) and not (field.role == "region" and field.arity == "one" and members[0].is_empty)


def _write_region(op: Op, p: Printer, region: Region) -> None:
    last = region.first.last if region.first else None
    implied = op.implicit_terminator and last and not (last.operands or last.results or last.attrs.items)
    p.region(region, terminators=not implied)


class _Compiler:
    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.wants_space = True
        self.after_punctuation = False

    def steps(self, elements: list[Element]) -> list[Step]:
        return [step for element in elements if not element.is_flag for step in self.element(element)]

    def element(self, element: Element) -> list[Step]:
        value = element.value
        match element.kind:
            case "literal":
                tight = ">)}]," if self.after_punctuation else "<>(){}[],"
                text = " " * (self.wants_space and not (len(value) == 1 and value in tight)) + value
                self.wants_space = value not in ("<", "(", "{", "[")
                self.after_punctuation = not (value[0].isalpha() or value[0] == "_")
                return [lambda op, p: p.write(text)]
            case "space" if value == "\n":
                return [lambda op, p: p.newline()]
            case "space":
                self.wants_space, self.after_punctuation = False, not value
                return [lambda op, p: p.write(value)]
            case "attr-dict":
                self.after_punctuation = False
                return [self.attr_dict(value)]
            case "group":
                return [self.group(element)]
            case "oilist":
                return self.steps(element.parts)
        space = self.wants_space or not self.after_punctuation
        self.wants_space, self.after_punctuation = True, False
        step = _content(element)
        if not space:
            return [step]
        if isinstance(value, PropField) and value.arity == "optional" and not value.default:
            # An optional attribute that is absent takes its space with it.
            return [lambda op, p: p.write(" " * (value.key in op.attrs)), step]
        return [lambda op, p: p.write(" "), step]

    def group(self, group: Element) -> Step:
        anchors = [each for each in group.walk() if each.is_anchor][:1] or group.parts
        anchors = [part for part in group.parts if part.is_anchor] or anchors
        present, absent = self.steps(group.parts), self.steps(group.value)

        def step(op: Op, p: Printer) -> None:
            for each in present if any(_is_present(op, anchor) for anchor in anchors) else absent:
                each(op, p)

        return step

    def attr_dict(self, keyword: bool) -> Step:
        declaration = self.declaration
        fields = [each.value for element in declaration.syntax for each in element.walk()]
        shown = {field.key for field in fields if isinstance(field, PropField)}
        shown.update(SEGMENT_KEYS[role] for role in declaration.segmented)

        def step(op: Op, p: Printer) -> None:
            if op.attrs.items:
                defaults = {key for key, attr in declaration.defaults.items() if op.attrs.get(key) is attr}
                p.attr_dict(op, shown | defaults, keyword)

        return step


def _content(element: Element) -> Step:
    field = element.value

    def custom(op: Op, p: Printer) -> None:
        field.print(p, op, *[_argument(op, part) for part in element.parts])

    def functional_type(op: Op, p: Printer) -> None:
        inputs, results = ([v.type for v in _members(op, part.value)] for part in element.parts)
        p.write(f"({types_text(inputs)}) -> {results_text(results)}")

    def attribute(op: Op, p: Printer) -> None:
        if attr := op.attrs.get(field.key) or op.declaration.defaults.get(field.key):
            p.write(attr.text if element.kind == "qualified" else field.kind.spell(attr))

    def regions(op: Op, p: Printer) -> None:
        for position, region in enumerate(_members(op, field)):
            p.write(", " if position else "")
            _write_region(op, p, region)

    if element.kind in ("custom", "functional-type"):
        return custom if element.kind == "custom" else functional_type
    if element.kind == "type":
        return lambda op, p: p.write(types_text([value.type for value in _members(op, field)]))
    if field.role in ("prop", "region"):
        return attribute if field.role == "prop" else regions
    return lambda op, p: p.write(p.names(_members(op, field)))


def make_writer(declaration: Declaration) -> Callable[[Op, Printer], None]:
    steps = _Compiler(declaration).steps(declaration.syntax)

    def write(op: Op, p: Printer) -> None:
        for step in steps:
            step(op, p)

    return write
