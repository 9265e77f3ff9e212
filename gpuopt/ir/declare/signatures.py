"""The signatures of the constructors that fields declare, for `help` and `inspect.signature`."""

from __future__ import annotations

import re
from inspect import Parameter, Signature, formatannotation

from gpuopt.ir.declare.enums import Enum, Flags
from gpuopt.ir.declare.fields import Field, PropField, ValueField
from gpuopt.ir.interned import Interned
from gpuopt.ir.operation import Op

_NOUNS = {"operand": "Value", "result": "Type", "region": "Region", "successor": "Block"}
_MOST_CASES = 16  # of an enum that is spelled out


class _Text(str):
    """A string that a signature shows without quotes."""

    __repr__ = str.__str__


REQUIRED = _Text("<required>")  # as the default of a parameter that follows an optional one


def _annotation(kind: type, name: str) -> _Text:
    """A field's annotation as it is written, without the modules of its classes."""
    written = [getattr(base, "__annotations__", {}).get(name) for base in kind.__mro__]
    found = next(filter(None, written), "Attribute")
    return _Text(re.sub(r"(\w+\.)+(?=\w)", "", found if isinstance(found, str) else formatannotation(found)))


def _signature(parameters: list[tuple[str, str, object]]) -> Signature:
    """From names, annotations and defaults."""
    made, follows_optional = [], False
    for name, annotation, default in parameters:
        follows_optional |= default is not REQUIRED
        shown = default if follows_optional else Parameter.empty
        made.append(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=shown, annotation=_Text(annotation)))
    return Signature(made)


def annotation_of(kind: type[Op], field: Field) -> str:
    """The annotation of the constructor's parameter for a field."""
    if not isinstance(field, PropField):
        noun = _NOUNS[field.role]
        return {"one": noun, "optional": f"{noun} | None", "many": f"Sequence[{noun}]"}[field.arity]
    if isinstance(field.kind, Enum) and len(field.kind.numbers) <= _MOST_CASES:
        cases = f"Literal[{', '.join(map(repr, field.kind.numbers))}]"
        return f"Iterable[{cases}]" if isinstance(field.kind, Flags) else cases
    return _annotation(kind, field.name)


def default_of(field: Field) -> object:
    if isinstance(field, PropField):
        if isinstance(field.default, frozenset):
            return tuple(sorted(field.default))
        return REQUIRED if field.arity == "one" and field.default is None else field.default
    if field.arity != "one":
        return () if field.arity == "many" else None
    is_inferred = isinstance(field, ValueField) and field.role == "result" and (field.like or field.constraint.fixed)
    return None if is_inferred or field.role == "region" else REQUIRED


def signature_of_op(kind: type[Op]) -> Signature | None:
    """None for a class with an `__init__` of its own, which speaks for itself."""
    return signature_of_fields(kind) if kind.__init__ is Op.__init__ else None


def signature_of_fields(kind: type[Op]) -> Signature:
    fields = kind.declaration.fields
    return _signature([(name, annotation_of(kind, field), default_of(field)) for name, field in fields.items()])


def signature_of_attribute(kind: type[Interned]) -> Signature:
    parameters: list[tuple[str, str, object]] = []
    for name in kind._fields:
        annotation = re.sub(r"^tuple\[(.*), \.\.\.\]$", r"Sequence[\1]", _annotation(kind, name))
        parameters.append((name, annotation, getattr(kind, name, REQUIRED)))
    return _signature(parameters)
