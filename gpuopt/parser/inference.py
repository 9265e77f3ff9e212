"""Works out the types that an op's syntax does not give, from those that it does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuopt.ir.declare.declaration import Place
from gpuopt.ir.declare.fields import MANY, ONE, OPERAND, PROP
from gpuopt.ir.declare.instructions import OpSyntax
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op


class Found:
    """What has been read of one op.

    `members` and `types` have an entry for each field: a list for a field of many, else one item; None until read.
    """

    def __init__(self, kind: type[Op], syntax: OpSyntax) -> None:
        count = len(syntax.declaration.places) + len(syntax.wholes)
        self.kind = kind
        self.defaults = syntax.declaration.stored_defaults
        self.members: list[Any] = [None] * count
        self.types: list[Any] = [None] * count
        self.starts: dict[int, int] = {}  # of the fields that may have too few members, or too many
        self.properties = list(self.defaults)
        self.others: dict[str, Attribute | None] = {}  # the discardable attributes

    def clear(self) -> None:
        """Empty it, so that it serves for the next op."""
        for number in range(len(self.members)):
            if self.members[number] is not None:
                self.members[number] = None
            if self.types[number] is not None:
                self.types[number] = None
        for number in range(len(self.defaults)):
            self.properties[number] = self.defaults[number]
        if self.starts:
            self.starts.clear()
        if self.others:
            self.others.clear()

    def attr(self, place: Place) -> Attribute | None:
        return self.properties[place.slot] if place.slot >= 0 else self.others.get(place.key)

    def set_attr(self, place: Place, attr: Attribute | None) -> None:
        if place.slot < 0:
            self.others[place.key] = attr
        elif attr is not None:
            self.properties[place.slot] = attr

    def value(self, place: Place, wants_type: bool) -> object:
        """A field or its type, as a directive or `via` sees it."""
        if place.role == PROP:
            return place.decode(self.attr(place))
        found = self.types[place.number] if wants_type else self.members[place.number]
        return [] if found is None and place.arity == MANY else found


def listed(place: Place, found: list[Any]) -> Sequence[Any]:
    """A field's part of the `members` or the `types`, whatever its arity."""
    part = found[place.number]
    if part is None:
        return ()
    return part if place.arity == MANY else (part,)


class Inferred:
    """A field whose type is derived from those that it is `like`, or is that of a `twin`, or else is fixed."""

    def __init__(self, place: Place, is_derived: bool, twin: Place | None) -> None:
        self.place = place
        self.is_derived = is_derived
        self.twin = twin
        self.model = self.place.model if is_derived else None  # whose very type it has, if each is one value
        if self.twin is not None and self.twin.model is place:
            self.model = twin


def plan_inference(name: str, syntax: OpSyntax) -> list[Inferred]:
    """A step for each field whose type is not written, after the steps for the types that it needs."""
    values = syntax.declaration.values
    known = syntax.typed | set(syntax.declaration.by_role[PROP])
    pending = [place for place in values if place not in known and syntax.wholes[place.role] not in known]
    plan = []
    while pending:
        for place in pending:
            if (inferred := _inferred(place, values, known)) is not None:
                break
        else:
            raise TypeError(f"the syntax of '{name}' lacks type(${pending[0].field.name})")
        pending.remove(place)
        known.add(place)
        plan.append(inferred)
    return plan


def _inferred(place: Place, values: list[Place], known: set[Place]) -> Inferred | None:
    if place.sources and known.issuperset(place.sources):
        return Inferred(place, True, None)
    if place.field.constraint.fixed and (place.role == OPERAND or place.arity == ONE):
        return Inferred(place, False, None)
    twins = [other for other in values if other in known and other.sources == [place] and other.via is None]
    return Inferred(place, False, twins[0]) if twins else None


def infer_types(plan: list[Inferred], found: Found) -> str | None:
    """Add to `found.types`. Returns the fault, if there is one."""
    for step in plan:
        place = step.place
        if step.model is not None and (type := found.types[step.model.number]) is not None:
            found.types[place.number] = type
            continue
        count = len(listed(place, found.members)) if place.role == OPERAND and place.arity != ONE else 1
        if not count:
            continue
        if step.is_derived:
            if place.via is not None and (fault := _unfit_source(place, found)):
                return fault
            type = place.derive([found.value(source, True) for source in place.sources])
        elif step.twin is not None:
            types = listed(step.twin, found.types)
            type = types[0] if types else None
        else:
            type = place.field.constraint.fixed
        if type is None and place.arity == ONE:
            return f"cannot infer the type of '{place.field.name}'"
        if place.arity == MANY:
            type = [type] * count if isinstance(type, Type) else list(type or ())
        found.types[place.number] = type
    return None


def _unfit_source(place: Place, found: Found) -> str | None:
    """The fault of a source that breaks its constraint, on which a `via` function may rely."""
    for source in place.sources:
        for type in listed(source, found.types):
            if not source.admits(type) and not (constraint := source.field.constraint).members[type]:
                return f"'{source.field.title}' must be {constraint.words}, but got '{type}'"
    return None
