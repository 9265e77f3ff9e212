"""Writes an op class's `__init__` from its fields, as straight-line code: passes call it often."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gpuopt.ir import generated
from gpuopt.ir.blocks import Region
from gpuopt.ir.builtin.attributes import NO_ATTRS, DenseArrayAttr, DictAttr, type_of
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.declare.declaration import SEGMENT_KEYS, Declaration
from gpuopt.ir.declare.fields import Field, PropField, ValueField
from gpuopt.ir.locations import UNKNOWN
from gpuopt.ir.values import Value


def _members(field: Field) -> str:
    """The field's part of a list display."""
    if field.arity == "optional":
        return f"*_present({field.name})"
    return "*" * (field.arity == "many") + field.name


def _count(field: Field) -> str:
    return {"one": "1", "optional": f"{field.name} is not None", "many": f"len({field.name})"}[field.arity]


def _source_type(field: Field, plain: bool) -> str:
    """What `Declaration.derived_type` knows of a field, given the constructor's parameters."""
    name = field.name
    if isinstance(field, PropField):
        return f"_type_of({name}) or {name}" if plain else f"_op.{name}"
    if field.role == "result":
        return name
    if field.arity == "many":
        return f"[_each.type for _each in {name}]"
    return f"{name}.type" if field.arity == "one" else f"{name} and {name}.type"


def _infer(declaration: Declaration, field: ValueField) -> list[str]:
    name = field.name
    if field.like and field.arity != "optional":
        sources = ", ".join(_source_type(declaration.fields[n], not field.via) for n in field.like)
        inferred = f"_{name}.via({sources})" if field.via else sources
        return [f"if {'not ' + name if field.arity == 'many' else name + ' is None'}: {name} = {inferred}"]
    if field.arity != "one":
        return []
    if field.constraint.fixed:
        return [f"if {name} is None: {name} = _{name}.constraint.fixed"]
    return [f"if {name} is None: raise _missing({name!r})"]


def _attribute_encoder(declaration: Declaration, memo: dict[Any, DictAttr]) -> Callable[..., DictAttr]:
    """From the values of the properties, then the segment sizes, to the op's attributes."""

    def encode(key: tuple[Any, ...], remember: bool) -> DictAttr:
        pairs = zip(declaration.props, key, strict=False)
        entries = {field.key: field.encode(value) for field, value in pairs if value is not None}
        for role, sizes in zip(declaration.segmented, key[len(declaration.props) :], strict=True):
            entries[SEGMENT_KEYS[role]] = DenseArrayAttr(i32, tuple(map(int, sizes)))
        attrs = declaration.with_defaults[DictAttr.of(entries)]
        if remember:
            memo[key] = attrs
        return attrs

    return encode


def _attribute_lines(declaration: Declaration) -> list[str]:
    key = [field.name for field in declaration.props]
    key += [f"({', '.join(map(_count, declaration.by_role[role]))})" for role in declaration.segmented]
    if not key:
        return ["_op.attrs = _NO_ATTRS"]
    return [
        f"_key = ({', '.join(key)},)",
        "try: _op.attrs = _memo[_key]",
        "except KeyError: _op.attrs = _encode(_key, True)",
        "except TypeError: _op.attrs = _encode(_key, False)  # a list among the values",
    ]


def make_constructor(declaration: Declaration) -> Callable[..., None]:
    roles = declaration.by_role
    lines = [f"_op.operands = [{', '.join(map(_members, roles['operand']))}]"]
    if all(field.arity == "one" for field in roles["operand"]):
        lines += [f"{field.name}.uses.append(_op)" for field in roles["operand"]]
    else:
        lines.append("for _each in _op.operands: _each.uses.append(_op)")

    lines += _attribute_lines(declaration)
    for field in roles["result"]:
        lines += _infer(declaration, field)
    if [field.arity for field in roles["result"]] == ["one"]:
        lines += ["_made = _new(_Value)", f"_made.type = {roles['result'][0].name}"]
        lines += ["_made.op = _op", "_made.uses = []", "_op.results = (_made,)"]
    elif roles["result"]:
        types = ", ".join(map(_members, roles["result"]))
        lines.append(f"_op.results = (*[_Value(_each, _op) for _each in [{types}]],)")
    else:
        lines.append("_op.results = ()")

    lines += _attribute_lines(declaration) * ("result" in declaration.segmented)  # now that their numbers are known

    lines += [f"{f.name} = {f.name} or _Region()" for f in roles["region"] if f.arity == "one"]
    for role, link in (("region", "_each.parent = _op"), ("successor", "_each.uses.append(_op)")):
        fields = roles[role]  # type: ignore[index]
        lines.append(f"_op.{role}s = ({''.join(_members(field) + ', ' for field in fields)})")
        lines += [f"for _each in _op.{role}s: {link}"] * bool(fields)
    lines += ["_op.parent = _op.prev = _op.next = None", "_op.loc = _UNKNOWN"]

    memo: dict[Any, DictAttr] = {}
    scope: dict[str, Any] = {f"_{name}": field for name, field in declaration.fields.items()}
    scope.update(_Value=Value, _Region=Region, _new=object.__new__, _type_of=type_of, _memo=memo)
    scope.update(_NO_ATTRS=NO_ATTRS, _UNKNOWN=UNKNOWN, _encode=_attribute_encoder(declaration, memo))
    scope["_present"] = generated.present
    scope["_missing"] = lambda name: TypeError(f"{declaration.kind.name} needs the type of '{name}'")
    parameters = [f"{n}={'()' if f.arity == 'many' else None}" for n, f in declaration.fields.items()]
    constructor = generated.function(["_op", *parameters], lines, scope)
    constructor.__qualname__ = declaration.kind.__qualname__
    return constructor
