"""Says which argument of a constructor is missing or wrong. It is imported only when one looks so."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from gpuopt.ir.builtin.attributes import FloatAttr, IntegerAttr
from gpuopt.ir.builtin.types import FloatType
from gpuopt.ir.declare.enums import Enum
from gpuopt.ir.declare.fields import Field, PropField
from gpuopt.ir.declare.signatures import REQUIRED, annotation_of, signature_of_attribute, signature_of_fields
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.ir.interned import Attribute, Interned, Type, expected_classes
from gpuopt.ir.operation import Block, Op, Region, Value

_MEMBERS = {"operand": Value, "result": Type, "region": Region, "successor": Block}
_shown = reprlib.Repr()
_shown.maxother = _shown.maxstring = 80


def check_arguments(kind: type[Op] | type[Interned], args: tuple[object, ...], named: Mapping[str, object]) -> None:
    """Raise if any is missing, unknown or given twice; or, for an op, of the wrong kind."""
    parameters = (signature_of_fields(kind) if issubclass(kind, Op) else signature_of_attribute(kind)).parameters
    call = f"{kind.__name__}({', '.join(parameters)})"
    if len(args) > len(parameters):
        raise TypeError(f"{call} takes at most {len(parameters)} arguments, but got {len(args)}") from None
    given = dict(zip(parameters, args, strict=False))
    for name in named:
        if name not in parameters:
            raise TypeError(f"{call} has no parameter '{name}'{did_you_mean(name, parameters)}") from None
        if name in given:
            raise TypeError(f"{call} got '{name}' twice") from None
    given |= named
    if issubclass(kind, Op):  # first, since a misplaced argument explains a missing one
        for name, value in given.items():
            _check_field(kind, kind.declaration.fields[name], value)
    for name, each in parameters.items():
        is_absent = given.get(name) is None if issubclass(kind, Op) else name not in given
        if is_absent and (each.default is each.empty or each.default is REQUIRED):
            raise TypeError(f"{call} is missing '{name}': {each.annotation}") from None


def _mistyped(kind: type, name: str, wanted: str, found: object, advice: str = "") -> TypeError:
    return TypeError(f"{kind.__name__}: '{name}' must be {wanted}, but got {_shown.repr(found)}{advice}")


# Ops.


def _check_field(kind: type[Op], field: Field, value: Any) -> None:
    if value is None:
        return
    if isinstance(field, PropField):
        try:
            field.encode(value)
        except (TypeError, ValueError, KeyError, AttributeError):
            wanted = f"{annotation_of(kind, field)} ({field.kind.words})"
            if isinstance(field.kind, Enum):
                wanted = f"one of {', '.join(field.kind.numbers)}"
            advice = "; arith.constant(number, type) makes a constant" if kind.name == "arith.constant" else ""
            raise _mistyped(kind, field.name, wanted, value, advice) from None
        return
    member = _MEMBERS[field.role]
    if field.arity == "many" and not isinstance(value, Iterable):
        raise _mistyped(kind, field.name, f"a list of {member.__name__}s", value) from None
    for item in value if field.arity == "many" else [value]:
        if not isinstance(item, member):
            wanted = f"a list of {member.__name__}s" if field.arity == "many" else f"a {member.__name__}"
            advice = "; calling a builder on an op gives its result" if isinstance(item, Op) and member is Value else ""
            raise _mistyped(kind, field.name, wanted, value, advice) from None


# Types and attributes.


def _frozen(value: object) -> Any:
    if isinstance(value, Mapping):
        return tuple(sorted(value.items()))
    return tuple(map(_frozen, value)) if isinstance(value, (list, tuple)) else value


def _as_one_of(classes: tuple[type, ...], value: Any) -> object:
    """NumPy's integers become Python's."""
    if isinstance(value, classes):
        return value
    if int in classes:
        return operator.index(value)
    raise TypeError


def as_field_values(kind: type[Interned], args: tuple[object, ...]) -> tuple[object, ...]:
    """The arguments as the value holds them: any sequence becomes a tuple."""
    values = list(map(_frozen, args))
    for position, (classes, is_tuple) in enumerate(expected_classes(kind)[: len(args)]):
        value, name = values[position], kind._fields[position]
        try:
            if is_tuple and isinstance(value, (str, Attribute)):
                raise TypeError
            values[position] = (
                tuple([_as_one_of(classes, item) for item in value]) if is_tuple else _as_one_of(classes, value)
            )
        except TypeError:
            wanted = signature_of_attribute(kind).parameters[name].annotation
            is_float = kind in (FloatAttr, IntegerAttr) and isinstance(value, (float, FloatType))
            advice = "; FloatAttr.of(number, type) makes a float" if is_float else ""
            raise _mistyped(kind, name, wanted, args[position], advice) from None
    return tuple(values)
