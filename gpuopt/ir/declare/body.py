"""Reads and writes what follows the name of a type or an attribute, by its `syntax`."""

from __future__ import annotations

from typing import Any

from gpuopt.ir.declare.notation import Element, Spacing, parse_syntax
from gpuopt.ir.declare.parameters import PRESENT, REQUIRED, Parameter, ParameterKind, Together
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.interned import intern

_LITERAL, _SPACE, _PARAMETER, _GROUP, _STRUCT, _TOGETHER = 0, 1, 2, 3, 4, 5


class _Step:
    """An element of the syntax, with its fields looked up: `position` for a parameter, `positions` for the others."""

    def __init__(self, code: int, element: Element) -> None:
        self.code = code
        self.text = element.text
        self.space = " " if element.is_spaced else ""
        self.position = 0
        self.positions: list[int] = []
        self.refs: list[int] = []
        self.parts: list[_Step] = []
        self.otherwise: list[_Step] = []
        self.rest: list[_Step] = []  # of a group: what is left to read once it has been found to be there
        self.read: Any = None
        self.spell: Any = None
        self.starts: Any = None


def _without_spaces(steps: list[_Step]) -> list[_Step]:
    return [step for step in steps if step.code != _SPACE]


class BodySyntax:
    """The syntax of some fields. `defaults` has them all, in order; `parameters` may lack those of a `Together`."""

    def __init__(self, owner: str, syntax: str, defaults: dict[str, object], parameters: dict[str, Parameter]) -> None:
        self.owner = owner
        self.names = list(defaults)
        self.defaults = list(defaults.values())
        elements = parse_syntax(owner, syntax, defaults)
        Spacing(False, [name for name, each in parameters.items() if each.kind is PRESENT]).settle(elements)
        self.steps = [self._step(element, parameters) for element in elements]
        self.read_steps = _without_spaces(self.steps)
        always_read = [name for element in elements if element.kind != "group" for name in element.field_names()]
        for name, default in defaults.items():
            if default is REQUIRED and name not in always_read:
                raise self._error(f"'{name}' may be left out, so it needs a default")

    def _error(self, message: str) -> TypeError:
        return TypeError(f"in the syntax of '{self.owner}': {message}")

    def _step(self, element: Element, parameters: dict[str, Parameter]) -> _Step:
        if element.kind in ("literal", "space"):
            return _Step(_LITERAL if element.kind == "literal" else _SPACE, element)
        if element.kind == "field" and element.text in parameters:
            step, parameter = _Step(_PARAMETER, element), parameters[element.text]
            step.position, step.text = self.names.index(element.text), parameter.key or element.text
            step.read, step.spell, step.starts = parameter.kind.read, parameter.kind.spell, parameter.kind.starts
        elif element.kind == "struct":
            step = _Step(_STRUCT, element)
            step.parts = [self._step(part, parameters) for part in element.parts]
        elif element.kind == "group":
            step = self._group(element, parameters)
        elif isinstance(element.directive, Together):
            step = _Step(_TOGETHER, element)
            step.read, step.spell = element.directive.parse, element.directive.spell
            step.positions = [self.names.index(name) for name in element.field_names()]
            step.refs = [self.names.index(part.parts[0].text) for part in element.parts if part.kind == "ref"]
        elif element.kind == "field":
            raise self._error(f"'{element.text}' is no `parameter`")
        else:
            raise self._error(f"a type or an attribute cannot have '{element.kind}'")
        return step

    def _group(self, element: Element, parameters: dict[str, Parameter]) -> _Step:
        step = _Step(_GROUP, element)
        step.parts = [self._step(part, parameters) for part in element.parts]
        step.otherwise = [self._step(part, parameters) for part in element.otherwise]
        step.positions = [self.names.index(name) for name in element.anchor_names()]
        leaders = _without_spaces(step.parts)
        if not leaders or not (leaders[0].code == _LITERAL or leaders[0].starts):
            raise self._error("an optional group must begin with a literal, or a parameter whose kind has `starts`")
        step.text, step.starts = leaders[0].text, leaders[0].starts
        step.rest = leaders if step.starts else leaders[1:]
        return step

    def read(self, p: AttributeParser) -> tuple[object, ...]:
        values = self.defaults[:]
        _read(self.read_steps, p, values)
        return tuple(values)

    def write(self, values: tuple[object, ...]) -> str:
        pieces: list[str] = []
        self._write(self.steps, values, pieces)
        return "".join(pieces)

    def _write(self, steps: list[_Step], values: tuple[object, ...], pieces: list[str]) -> None:
        for step in steps:
            pieces.append(step.space)
            if step.code == _PARAMETER:
                pieces.append(step.spell(values[step.position]))
            elif step.code == _GROUP:
                is_there = any([values[anchor] != self.defaults[anchor] for anchor in step.positions])
                self._write(step.parts if is_there else step.otherwise, values, pieces)
            elif step.code == _STRUCT:
                shown = [part for part in step.parts if values[part.position] != self.defaults[part.position]]
                pieces.append(", ".join([f"{part.text} = {part.spell(values[part.position])}" for part in shown]))
            elif step.code == _TOGETHER:
                pieces.append(step.spell(*[values[position] for position in step.positions]))
            else:
                pieces.append(step.text)


def tuple_of(syntax: str, **kinds: ParameterKind) -> ParameterKind:
    """A tuple with a syntax of its own: ``tuple_of("$name `:` $type", name=KEYWORD, type=TYPE)``."""
    parameters = {name: Parameter(kind, REQUIRED, None) for name, kind in kinds.items()}
    body = BodySyntax("a tuple", syntax, dict.fromkeys(kinds, REQUIRED), parameters)
    return ParameterKind(body.read, body.write)


_syntaxes: dict[type, BodySyntax] = {}


def syntax_of(kind: Any) -> BodySyntax:
    """The syntax of a class of types or attributes. It is made on first use, since a run meets few of a dialect's."""
    syntax = _syntaxes.get(kind)
    if syntax is None:
        defaults = {name: getattr(kind, name, REQUIRED) for name in kind._fields}
        syntax = _syntaxes[kind] = BodySyntax(kind.mnemonic, kind.syntax, defaults, kind._parameters)
    return syntax


def read_declared(kind: Any, p: AttributeParser) -> Any:
    """The `parse` of a class with a `syntax`."""
    syntax = syntax_of(kind)
    if not kind._has_faults:
        return intern(kind, syntax.read(p))
    start = p.pos
    found = intern(kind, syntax.read(p))
    if fault := found.fault():
        mnemonic = kind.mnemonic.partition(".")[2]
        raise p.error(fault, start - len(mnemonic) if kind.faults_at_name else start)
    return found


def _read(steps: list[_Step], p: AttributeParser, values: list[object]) -> None:
    for step in steps:
        if step.code == _LITERAL:
            p.expect(step.text)
        elif step.code == _PARAMETER:
            values[step.position] = step.read(p)
        elif step.code == _GROUP:
            is_there = p.accept(step.text) if step.starts is None else step.starts(p)
            if is_there or step.otherwise:
                _read(step.rest if is_there else step.otherwise, p, values)
        elif step.code == _STRUCT:
            _read_struct(step.parts, p, values)
        elif step.code == _TOGETHER:
            found = step.read(p, *[values[position] for position in step.refs])
            for position, value in zip(step.positions, found, strict=True):
                values[position] = value


def _read_struct(parts: list[_Step], p: AttributeParser, values: list[object]) -> None:
    """As mlir-opt does: if no key may be left out, it counts them, and otherwise it goes on while commas follow."""
    unseen = {part.text: part for part in parts}
    required = [part for part in parts if values[part.position] is REQUIRED]
    is_more = bool(required) or p.at_keyword()
    while is_more:
        key = p.keyword()
        p.expect("=")
        if key not in unseen:
            raise p.error(f"duplicate or unknown struct parameter name: {key}")
        part = unseen.pop(key)
        values[part.position] = part.read(p)
        if len(required) < len(parts):
            is_more = p.accept(",")
        elif unseen:
            p.expect(",")
        else:
            is_more = False
    for part in required:
        if part.text in unseen:
            raise p.error(f"struct is missing required parameter: {part.text}")
