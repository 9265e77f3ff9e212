"""`--describe`: the reference of an op, a type, an attribute or a dialect, made from its declaration."""

from __future__ import annotations

import inspect
import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from gpuopt.ir import ALLOCATE, FREE, READ, WRITE, CompileError, DialectAttr, Enum, Flags, Op, traits
from gpuopt.ir.declare.declaration import Place
from gpuopt.ir.declare.dialect import key_of
from gpuopt.ir.declare.fields import OPERAND, PROP, REGION, RESULT, SUCCESSOR, Field, PropField, RegionField, ValueField
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.ir.properties import PropKind
from gpuopt.ir.registry import UPSTREAM_DIALECTS, declarations_of, dialect_names, find_op

_WIDTH = 110
_ROLES = {OPERAND: "Operands", PROP: "Properties", RESULT: "Results", REGION: "Regions", SUCCESSOR: "Successors"}
_EFFECTS = {READ: "reads", WRITE: "writes", ALLOCATE: "allocates", FREE: "frees"}
_ARITIES = {"one": "", "optional": "optional", "many": "any number"}
_TRAITS = [name for name in vars(traits) if name.isupper() and name not in ("READ", "WRITE", "ALLOCATE", "FREE")]

Section = tuple[str, Sequence[str]]  # a title and its lines


def describe(name: str) -> str:
    """A type or an attribute needs its `!` or `#` only if an op has the same name."""
    dialect = name.lstrip("!#").partition(".")[0]
    if dialect not in dialect_names():
        if dialect in UPSTREAM_DIALECTS:
            raise CompileError(f"gpuopt does not model '{dialect}', whose ops pass through in generic form")
        advice = did_you_mean(dialect, dialect_names()) or "; --show-dialects lists them"
        raise CompileError(f"there is no dialect '{dialect}'{advice}")
    declared = declarations_of(dialect)
    if name == dialect:
        return _page(dialect, "", _contents(declared))
    key = next((key for key in (name, "!" + name, "#" + name) if key in declared), None)
    if key is None:
        advice = did_you_mean(name, declared) or f"; --describe {dialect} lists what there is"
        raise CompileError(f"there is no op, type or attribute '{name}'{advice}")
    found = declared[key]
    if isinstance(found, Enum):
        return _page(key, _summary(found), [])
    return _page(key, _doc(found), _op_sections(found) if issubclass(found, Op) else _attribute_sections(found))


def _page(title: str, doc: str, sections: Iterable[Section]) -> str:
    parts = [f"{heading}\n" + textwrap.indent("\n".join(lines), "  ") for heading, lines in sections if lines]
    return "\n\n".join(filter(None, [title, doc, *parts])) + "\n"


def _doc(kind: type) -> str:
    """Its own docstring; or that of its family, which is a base beside it that has no name of its own."""
    family = kind.__bases__[0]
    is_beside = family.__module__.rpartition(".")[0] == kind.__module__.rpartition(".")[0]
    shared = family.__doc__ if is_beside and issubclass(family, Op) and not key_of(family) else None
    return inspect.cleandoc(kind.__doc__ or shared or "")


def _summary(declared: Any) -> str:
    if isinstance(declared, Enum):
        return f"It is {_kind_text(declared)}."
    return " ".join(_doc(declared).partition("\n\n")[0].split())


def _table(rows: Sequence[tuple[str, str]]) -> list[str]:
    width = max([len(name) for name, _ in rows], default=0) + 2
    return [
        textwrap.fill(text, _WIDTH, initial_indent=name.ljust(width), subsequent_indent=" " * width) or name
        for name, text in rows
    ]


def _contents(declared: dict[str, Any]) -> list[Section]:
    rows: dict[str, list[tuple[str, str]]] = {"Ops": [], "Types": [], "Attributes": []}
    for key, each in declared.items():
        rows[{"!": "Types", "#": "Attributes"}.get(key[0], "Ops")].append((key, _summary(each)))
    return [(title, _table(each)) for title, each in rows.items()]


def _op_sections(kind: type[Op]) -> list[Section]:
    places = kind.declaration.by_role
    fields = [(title, _table([_field_row(place) for place in places[role]])) for role, title in _ROLES.items()]
    interfaces = [base for base in kind.__mro__[1:] if base.__module__.startswith("gpuopt.interfaces.")]
    facts = {
        "Traits": ", ".join([name for name in _TRAITS if kind.traits & getattr(traits, name)]),
        "Interfaces": ", ".join([f"{base.__module__.rpartition('.')[2]}.{base.__name__}" for base in interfaces]),
        "Effects on any memory": _effects_text(kind.global_effects),
        "Only directly in": ", ".join(kind.parents),
    }
    return [
        ("Example", _example(kind).splitlines()),
        ("Syntax", _syntax_lines(kind.name + " ", kind.syntax) if kind.syntax is not None else ()),
        *fields,
        *[(title, textwrap.wrap(text, _WIDTH)) for title, text in facts.items()],
        ("Python", _python_lines(kind)),
    ]


def _attribute_sections(kind: type[DialectAttr]) -> list[Section]:
    syntax = _syntax_lines(f"{kind.sigil}{kind.mnemonic} ", kind.syntax) if kind.syntax else ()
    return [("Syntax", syntax), ("Python", _python_lines(kind))]


def _syntax_lines(name: str, syntax: str) -> list[str]:
    text = name + " ".join(re.sub(r"custom<\d+>", "custom", syntax).split())
    return textwrap.wrap(text, _WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def _field_row(place: Place) -> tuple[str, str]:
    field: Field = place.field
    facts = [_ARITIES[field.arity]]
    if isinstance(field, PropField):
        return field.key, "; ".join(filter(None, [_kind_text(field.kind), *facts, _default_text(place)]))
    if isinstance(field, ValueField):
        effects = _effects_text(field.effects)
        facts = [place.constraint.words, *facts, _relation_text(field), f"the op {effects} it" if effects else ""]
    elif isinstance(field, RegionField):
        facts.append({(1, 1): "one block", (0, 1): "at most one block"}.get(field.blocks, ""))  # type: ignore[arg-type]
    elif place.field.passes:
        facts.append(f"its arguments are {place.field.passes}")
    return field.name, "; ".join(filter(None, facts))


def _relation_text(field: ValueField) -> str:
    if not (field.checked and field.like):
        return ""
    sources = " and ".join(field.like)
    return f"its type follows from {sources}" if field.via else f"the type of {sources}"


def _kind_text(kind: PropKind) -> str:
    if isinstance(kind, Enum):
        return f"{'any' if isinstance(kind, Flags) else 'one'} of {', '.join(kind.numbers)}"
    return kind.words


def _default_text(place: Place) -> str:
    if place.default is None:
        return ""
    kind = place.field.kind
    return f"by default {kind.value_text(kind.decode(place.default)) if isinstance(kind, Enum) else place.default}"


def _effects_text(effects: int) -> str:
    return " and ".join([word for bit, word in _EFFECTS.items() if effects & bit])


def _python_lines(kind: type) -> list[str]:
    """Its constructor, and its `build` if it has one."""
    path = kind.__module__.split(".")
    name = f"{path[2] if path[:2] == ['gpuopt', 'dialects'] else kind.__module__}.{kind.__name__}"
    calls: dict[str, Any] = {name: kind}
    if inspect.ismethod(getattr(kind, "build", None)):
        calls[name + ".build"] = getattr(kind, "build")  # noqa: B009 (only some classes have one)
    lines = []
    for title, call in calls.items():
        parameters = inspect.signature(call).parameters.values()
        spelled = [re.sub(r": '(.*?)'(?= =|$)", r": \1", str(each)) for each in parameters]
        flat = f"{title}({', '.join(spelled)})"
        lines += [flat] if len(flat) <= _WIDTH else [title + "(", *[f"    {each}," for each in spelled], ")"]
        if call is not kind and call.__doc__:
            lines += textwrap.indent(inspect.cleandoc(call.__doc__), "    ").splitlines()
    return lines


@cache
def examples() -> dict[str, str]:
    """By the name of the first op in each."""
    paragraphs = files("gpuopt.dialects").joinpath("examples.mlir").read_text("utf-8").strip().split("\n\n")[1:]
    return {re.findall(r"[a-z_]+\.[\w.]+", text)[0]: text for text in paragraphs}


def _example(kind: type[Op]) -> str:
    """Its own; or, if no `syntax` shows its form, that of the closest op that is read by the same code."""
    if kind.name in examples() or kind.syntax is not None:
        return examples().get(kind.name, "")
    reader = inspect.getattr_static(kind, "parse")
    others = [find_op(name) for name in examples() if name.startswith(kind.dialect + ".")]
    kin = [other for other in others if other and inspect.getattr_static(other, "parse") is reader]
    closest = max(kin, key=lambda other: len(set(other.__mro__) & set(kind.__mro__)), default=None)
    return f"// It is written like this op:\n{examples()[closest.name]}" if closest else ""
