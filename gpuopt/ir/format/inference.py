"""Works out the types that an op's syntax does not give, from those that it does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gpuopt.ir.attributes import DictAttr
from gpuopt.ir.declaration import Declaration
from gpuopt.ir.fields import Field, PropField, ValueField
from gpuopt.ir.format.elements import WHOLES
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.syntax import Typing

Types = dict[Field, Sequence[Type]]
Attributes = Callable[[str], Attribute | None]
Rule = Callable[[Types, Attributes], Any]  # gives a field's type, or its types, or None
Sizes = tuple[tuple[Field, int], ...]


class Uninferable(Exception):
    """Its text is the reason."""


def _sizes(types: Types) -> Sizes:
    return tuple([(field, len(each)) for field, each in types.items()])


def _derivation(declaration: Declaration, field: ValueField) -> Rule:
    def known(types: Types, attrs: Attributes, source: Field) -> Any:
        if isinstance(source, PropField):
            return source.decode(attrs(source.key))
        found = types.get(source, ())
        if field.via and isinstance(source, ValueField):  # which may rely on the source's constraint
            for type in found:
                if not source.constraint.members[type]:
                    raise Uninferable(f"'{source.title}' must be {source.constraint.words}, but got '{type}'")
        return list(found) if source.arity == "many" else found[0] if found else None

    return lambda types, attrs: declaration.derived_type(field, lambda source: known(types, attrs, source))


def _rule(declaration: Declaration, field: ValueField, known: set[Field]) -> Rule | None:
    if field.like and all([declaration.fields[name] in known for name in field.like]):
        return _derivation(declaration, field)
    if field.constraint.fixed and (field.role == "operand" or field.arity == "one"):
        return lambda types, attrs: field.constraint.fixed
    twin = next((f for f in declaration.values if f in known and f.like == (field.name,) and not f.via), None)
    return twin and (lambda types, attrs: next(iter(types.get(twin, ())), None))


class Inference:
    """For a syntax that gives the types of `written`, and holds all types in `operands` and `results`."""

    def __init__(self, declaration: Declaration, written: set[Field], operands: list[Field], results: list[Field]):
        self.declaration = declaration
        self.operands, self.results = operands, results
        self.rules: dict[Field, Rule] = {}  # in a feasible order
        self.typings: dict[object, Typing] = {}
        known = written | set(declaration.props)
        pending = [f for f in declaration.values if f not in known and WHOLES[f.role + "s"] not in known]
        self.counted = [field for field in pending if field.role == "operand" and field.arity != "one"]
        while pending:
            ready = next(((field, rule) for field in pending if (rule := _rule(declaration, field, known))), None)
            if ready is None:
                raise TypeError(f"the syntax of '{declaration.kind.name}' lacks type(${pending[0].name})")
            pending.remove(ready[0])
            known.add(ready[0])
            self.rules[ready[0]] = ready[1]

    def complete(self, types: Types, counts: dict[Field, int], attrs: Attributes) -> None:
        """Add to `types`. `counts` has the number of operands in each of the `counted` fields."""
        for field, rule in self.rules.items():
            if count := counts.get(field, 1):
                found = rule(types, attrs)
                if found is None and field.arity == "one":
                    raise Uninferable(f"cannot infer the type of '{field.name}'")
                types[field] = () if found is None else [found] * count if isinstance(found, Type) else found

    def typing(self, written: Types, types: Types, counts: dict[Field, int]) -> Typing:
        """For ops that have as many types in each field as the one whose `written` types were completed to `types`."""
        key = _sizes(written), _sizes(types), *counts.values()
        if key not in self.typings:
            self.typings[key] = self._typing(key[0], key[1], counts)
        return self.typings[key]

    def _typing(self, written_sizes: Sizes, sizes: Sizes, counts: dict[Field, int]) -> Typing:
        answers: dict[object, tuple[list[Type], list[Type]]] = {}
        needs_attrs = self.declaration.types_follow_attributes

        def typing(attrs: DictAttr, written: tuple[Type, ...]) -> tuple[list[Type], list[Type]] | None:
            key = (attrs, written) if needs_attrs else written
            if found := answers.get(key):
                return found
            types: Types = {}
            start = 0
            for field, size in written_sizes:
                types[field] = given = written[start : start + size]
                start += size
                if size == 1 and isinstance(field, ValueField) and not isinstance(given[0], field.constraint.kinds):
                    return None
            try:
                self.complete(types, counts, attrs.get)
            except Uninferable:
                return None
            if _sizes(types) != sizes:
                return None
            found = answers[key] = (
                [type for field in self.operands for type in types.get(field, ())],
                [type for field in self.results for type in types.get(field, ())],
            )
            return found

        return typing
