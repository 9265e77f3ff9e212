"""From what an op is given, as attributes or as the arguments of its constructor, to what it stores."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gpuopt.ir.builtin.attributes import NO_ATTRS, DenseArrayAttr, DictAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.declare.declaration import Declaration, Place
from gpuopt.ir.declare.fields import MANY, ONE, PROP, RESULT
from gpuopt.ir.interned import Attribute, intern


def sort_out(
    declaration: Declaration, attrs: DictAttr | Mapping[str, Attribute | None], properties: list[Any]
) -> DictAttr:
    """Put the properties among `attrs` in their slots. Returns the others."""
    if attrs is NO_ATTRS:
        return NO_ATTRS
    others = []
    for entry in attrs.items if isinstance(attrs, DictAttr) else attrs.items():
        name, attr = entry
        if attr is None:
            continue
        if not isinstance(attr, Attribute) or not isinstance(name, str):
            raise TypeError(f"expected a name and an attribute, but got {entry!r}")
        slot = declaration.slots.get(name)
        if slot is None:
            others.append(entry)
        else:
            properties[slot] = attr
    return dictionary_of(others)


def dictionary_of(entries: list[Any]) -> DictAttr:
    if not entries:
        return NO_ATTRS
    entries.sort()
    return intern(DictAttr, (tuple(entries),))


# The steps of an op's constructor. `given` has what was passed for each field, or None.
# If one fails, `arguments.py` finds the words for it.


def bind_arguments(kind: Any, declaration: Declaration, args: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
    if len(args) > len(declaration.places):
        raise TypeError("too many arguments")
    given = list(args)
    for _ in range(len(declaration.places) - len(args)):
        given.append(None)
    for name, value in named.items():
        place = declaration.by_name.get(name)
        if place is None or place.number < len(args):
            raise TypeError(f"{kind.__name__} cannot take '{name}'")
        given[place.number] = value
    for place in declaration.by_role[PROP]:
        if place.number >= len(args) and place.arity == ONE and place.default is None and place.field.name not in named:
            raise TypeError(f"the property '{place.field.name}' is missing")
    return given


def encode_properties(declaration: Declaration, given: list[Any]) -> tuple[list[Any], DictAttr]:
    """The properties and the discardable attributes. In `given`, too, each property becomes its attribute."""
    properties, others = list(declaration.stored_defaults), []
    for place in declaration.by_role[PROP]:
        value = given[place.number]
        if value is not None and not isinstance(value, Attribute):
            value = given[place.number] = place.kind.encode(value)
        if value is not None and place.slot >= 0:
            properties[place.slot] = value
        elif value is not None:
            others.append((place.key, value))
    return properties, dictionary_of(others)


def infer_results(kind: Any, declaration: Declaration, given: list[Any]) -> None:
    for place in declaration.by_role[RESULT]:
        found = given[place.number]
        if found is not None and (place.arity != MANY or found):
            continue
        if place.model is not None:
            found = _known(place.model, given[place.model.number])
        elif place.sources and (place.arity == ONE or place.arity == MANY):
            found = place.derive([_known(source, given[source.number]) for source in place.sources])
        elif place.arity == ONE:
            found = place.field.constraint.fixed
        if found is None and place.arity == ONE:
            raise TypeError(f"{kind.name} needs the type of '{place.field.name}'")
        given[place.number] = found


def _known(place: Place, given: Any) -> Any:
    if place.role == PROP:
        return place.decode(given)
    if place.arity == MANY:
        return list(given or ()) if place.role == RESULT else [value.type for value in given or ()]
    if place.role == RESULT or (given is None and place.arity != ONE):
        return given
    type = getattr(given, "type", None)
    if type is None:
        raise TypeError(f"expected a value as '{place.field.name}', but got {given!r}")
    return type


def segment_sizes_of(places: list[Place], given: list[Any]) -> Attribute:
    sizes = []
    for place in places:
        value = given[place.number]
        sizes.append(0 if value is None else len(value) if place.arity == MANY else 1)
    return intern(DenseArrayAttr, (i32, tuple(sizes)))
