"""From what an op is given, as attributes or as the arguments of its constructor, to what it stores."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gpuopt.ir.builtin.attributes import NO_ATTRS, DenseArrayAttr, DictAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.declare.declaration import Declaration, Place, Properties
from gpuopt.ir.declare.fields import MANY, ONE, PROP, REGION, RESULT
from gpuopt.ir.interned import Attribute, intern, is_attribute


def sort_out(
    declaration: Declaration, attrs: DictAttr | Mapping[str, Attribute | None], properties: list[Attribute | None]
) -> DictAttr:
    """Put the properties among `attrs` in their slots. Returns the others."""
    if attrs is NO_ATTRS:
        return NO_ATTRS
    others: list[Any] = []  # each entry as it is, since a new pair for it would take time
    for entry in attrs.items if isinstance(attrs, DictAttr) else attrs.items():
        name, attr = entry
        if attr is None:
            continue
        if not is_attribute(attr) or not isinstance(name, str):
            raise TypeError(f"expected a name and an attribute, but got {entry!r}")
        slot = declaration.slots.get(name)
        if slot is None:
            others.append(entry)
        else:
            properties[slot] = attr
    return dictionary_of(others)


def dictionary_of(entries: list[tuple[str, Attribute]]) -> DictAttr:
    if not entries:
        return NO_ATTRS
    entries.sort()
    return intern(DictAttr, (tuple(entries),))


# The steps of an op's constructor. `given` has what was passed for each field, or None.
# If one fails, `arguments.py` finds the words for it.


def bind_arguments(
    kind: type, declaration: Declaration, args: tuple[object, ...], named: dict[str, object]
) -> list[object]:
    if len(args) > len(declaration.places):
        raise TypeError("too many arguments")
    given: list[object] = [None] * len(declaration.places)
    for number in range(len(args)):
        given[number] = args[number]
    for name, value in named.items():
        place = declaration.by_name.get(name)
        if place is None or place.number < len(args):
            raise TypeError(f"{kind.__name__} cannot take '{name}'")
        given[place.number] = value
    for place in declaration.required:
        if place.number >= len(args) and place.default is None and place.field.name not in named:
            raise TypeError(f"the property '{place.field.name}' is missing")
    return given


def encode_properties(declaration: Declaration, given: list[object]) -> None:
    """In `given`, each property becomes its attribute."""
    for place in declaration.by_role[PROP]:
        value = given[place.number]
        if value is not None and not is_attribute(value):
            given[place.number] = place.kind.encode(value)


def stored_properties(declaration: Declaration, given: list[Any]) -> Properties:
    if not declaration.keys:
        return ()
    properties = list(declaration.stored_defaults)
    for place in declaration.by_role[PROP]:
        if place.slot >= 0 and given[place.number] is not None:
            properties[place.slot] = given[place.number]
    for role in declaration.segmented:
        place = declaration.by_role[role][0]
        properties[place.slot] = _segment_sizes(declaration.by_role[role], given)
    return declaration.shared(properties)


def discardable_fields(declaration: Declaration, given: list[Any]) -> DictAttr:
    if not declaration.discardable:
        return NO_ATTRS
    places = declaration.discardable
    return dictionary_of([(place.key, given[place.number]) for place in places if given[place.number] is not None])


def members_of(places: list[Place], given: list[Any]) -> list[Any]:
    """The operands, result types, regions or successors. A region that is left out is None."""
    found = []
    for place in places:
        value = given[place.number]
        if place.arity == MANY:
            if value is not None:
                found.extend(value)
        elif value is not None or (place.arity == ONE and place.role == REGION):
            found.append(value)
        elif place.arity == ONE:
            raise TypeError(f"the {place.field.role} '{place.field.name}' is missing")
    return found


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


def _known(place: Place, given: Any) -> object:
    """What `Place.derive` is told of a source: the value of a property, or else its type or types."""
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


def _segment_sizes(places: list[Place], given: list[Any]) -> Attribute:
    sizes = []
    for place in places:
        value = given[place.number]
        if value is None:
            sizes.append(0)
        else:
            sizes.append(len(value) if place.arity == MANY else 1)
    return intern(DenseArrayAttr, (i32, tuple(sizes)))
