"""Reads and writes what follows the name of a type or an attribute, by its `syntax`."""

from __future__ import annotations

from typing import Any

from gpuopt.ir.declare.notation import Element, Spacing, parse_syntax
from gpuopt.ir.declare.parameters import PRESENT, REQUIRED, Parameter
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.interned import intern

_LITERAL, _SPACE, _PARAMETER, _GROUP, _STRUCT = 0, 1, 2, 3, 4
_CODES = {"literal": _LITERAL, "space": _SPACE, "field": _PARAMETER, "group": _GROUP, "struct": _STRUCT}


class _Step:
    """An element of the syntax, with its parameter looked up."""

    def __init__(self, element: Element, parameters: dict[str, Parameter]) -> None:
        if element.kind not in _CODES:
            raise TypeError(f"the syntax of a type or an attribute cannot have '{element.kind}'")
        names = list(parameters)
        self.code = _CODES[element.kind]
        self.text = element.text
        self.space = " " if element.is_spaced else ""
        self.parts = [_Step(part, parameters) for part in element.parts]
        self.otherwise = [_Step(part, parameters) for part in element.otherwise]
        self.anchors = [names.index(name) for name in element.anchor_names()] if self.code == _GROUP else []
        if self.code == _PARAMETER:
            parameter = parameters[element.text]
            self.position = names.index(element.text)
            self.text = parameter.key or element.text
            self.read, self.spell, self.starts = parameter.kind.read, parameter.kind.spell, parameter.kind.starts


class BodySyntax:
    """Of one class."""

    def __init__(self, name: str, syntax: str, parameters: dict[str, Parameter]) -> None:
        elements = parse_syntax(name, syntax, parameters)
        Spacing(False, [key for key, each in parameters.items() if each.kind is PRESENT]).settle(elements)
        self.steps = [_Step(element, parameters) for element in elements]
        self.defaults = [each.default for each in parameters.values()]

    def read(self, kind: Any, p: AttributeParser) -> Any:
        start, values = p.pos, list(self.defaults)
        _read(self.steps, p, values, start)
        found = intern(kind, tuple(values))
        if fault := found.fault():
            raise p.error(fault, start)
        return found

    def write(self, values: tuple[Any, ...]) -> str:
        pieces: list[str] = []
        self._write(self.steps, values, pieces)
        return "".join(pieces)

    def _write(self, steps: list[_Step], values: tuple[Any, ...], pieces: list[str]) -> None:
        for step in steps:
            pieces.append(step.space)
            if step.code == _PARAMETER:
                pieces.append(step.spell(values[step.position]))
            elif step.code == _GROUP:
                is_there = [anchor for anchor in step.anchors if values[anchor] != self.defaults[anchor]]
                self._write(step.parts if is_there else step.otherwise, values, pieces)
            elif step.code == _STRUCT:
                shown = [part for part in step.parts if values[part.position] != self.defaults[part.position]]
                pieces.append(", ".join([f"{part.text} = {part.spell(values[part.position])}" for part in shown]))
            else:
                pieces.append(step.text)


def _read(steps: list[_Step], p: AttributeParser, values: list[Any], start: int) -> None:
    for step in steps:
        if step.code == _LITERAL:
            p.expect(step.text)
        elif step.code == _PARAMETER:
            values[step.position] = step.read(p)
        elif step.code == _GROUP:
            _read(step.parts if _is_next(step.parts, p) else step.otherwise, p, values, start)
        elif step.code == _STRUCT:
            _read_struct(step.parts, p, values, start)


def _is_next(steps: list[_Step], p: AttributeParser) -> bool:
    for step in steps:
        if step.code == _LITERAL:
            return p.token == step.text
        if step.code == _PARAMETER and step.starts is not None:
            return step.starts(p)
        if step.code != _SPACE:
            break
    raise TypeError("an optional group must begin with a literal, or with a parameter whose kind has `starts`")


def _read_struct(parts: list[_Step], p: AttributeParser, values: list[Any], start: int) -> None:
    unseen = {part.text: part for part in parts}
    is_more = p.token != ">"
    while is_more:
        if not p.at_keyword():
            raise p.error("expected a parameter name in struct")
        key = p.advance()
        p.expect("=")
        if key not in unseen:
            raise p.error(f"duplicate or unknown struct parameter name: {key}")
        part = unseen.pop(key)
        values[part.position] = part.read(p)
        is_more = p.accept(",")
    for part in unseen.values():
        if values[part.position] is REQUIRED:
            raise p.error(f"struct is missing required parameter: {part.text}", start)
