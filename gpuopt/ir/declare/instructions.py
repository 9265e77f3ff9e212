"""An op's `syntax` as instructions, which the parser's reader and the printer's writer both run."""

from __future__ import annotations

from typing import Any

from gpuopt.ir.declare.codes import CODES, FIELD, FLAG_FIELD, GROUP, PROPERTY, QUALIFIED
from gpuopt.ir.declare.declaration import Declaration, Place
from gpuopt.ir.declare.fields import PROP, ROLES, Field
from gpuopt.ir.declare.notation import WHOLES, Element, Spacing, parse_syntax
from gpuopt.ir.operation import Op
from gpuopt.ir.properties import FLAG


class Instruction:
    """An `Element`, with its kind as a number and its field looked up."""

    def __init__(self, element: Element, places: dict[str, Place]) -> None:
        self.code = CODES[element.kind]
        self.text = element.text
        self.space = " " if element.is_spaced else ""
        self.spaced_text = self.space + self.text
        self.directive = element.directive
        self.is_anchor = element.is_anchor
        self.parts = [Instruction(part, places) for part in element.parts]
        self.otherwise = [Instruction(part, places) for part in element.otherwise]
        self.anchors = [places[name] for name in element.anchor_names()] if self.code == GROUP else []
        place: Any = places[element.text] if element.kind in ("field", "qualified", "type") else None
        if self.code == FIELD and place.role == PROP:
            self.code = FLAG_FIELD if place.field.kind is FLAG else PROPERTY
        elif self.code == QUALIFIED and place.role != PROP:
            self.code = FIELD
        self.place: Place = place  # None unless it is of a field


class OpSyntax:
    """The instructions for all ops that have the same declaration and the same syntax string."""

    def __init__(self, name: str, declaration: Declaration, syntax: str) -> None:
        self.declaration = declaration
        # `operands` and the like count as fields of their own, after the declared ones.
        self.wholes = [Place(_whole(role), len(declaration.places) + role) for role in range(len(WHOLES))]
        places = dict(zip(WHOLES, self.wholes, strict=True)) | declaration.by_name
        elements = parse_syntax(name, syntax, declaration.fields)
        Spacing(True, [field.name for field in declaration.props if field.kind is FLAG]).settle(elements)
        self.instructions = [Instruction(element, places) for element in elements]
        every = [each for element in elements for each in element.walk()]
        self.named = {places[each.text] for each in every if each.kind in ("field", "qualified")}
        self.typed = {places[each.text] for each in every if each.kind == "type"}


def _whole(role: int) -> Field:
    field = Field(ROLES[role], "many")
    field.name = WHOLES[role]
    return field


_syntaxes: dict[tuple[Declaration, str], OpSyntax] = {}


def syntax_of(kind: type[Op]) -> OpSyntax:
    assert kind.syntax is not None
    key = kind.declaration, kind.syntax
    if key not in _syntaxes:
        _syntaxes[key] = OpSyntax(kind.name, *key)
    return _syntaxes[key]
