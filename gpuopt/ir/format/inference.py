"""Works out the types that an op's syntax does not give, from those that it does."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Sized
from operator import itemgetter
from typing import Any

from gpuopt.ir.builtin.attributes import DictAttr, type_of
from gpuopt.ir.declare.declaration import Declaration
from gpuopt.ir.declare.fields import Field, PropField, ValueField
from gpuopt.ir.format.elements import WHOLES
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.lazy import Memo
from gpuopt.ir.syntax import Typing

Types = dict[Field, Sequence[Type]]
Attributes = Callable[[str], Attribute | None]
Sizes = tuple[tuple[Field, int], ...]


class Uninferable(Exception):
    """Its text is the reason."""


def sizes_of(types: Types) -> Sizes:
    return tuple([(field, len(each)) for field, each in types.items()])


def _picker(places: list[int]) -> Callable[[tuple[Type, ...]], Any]:
    return (
        itemgetter(*places) if len(places) > 1 else itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
    )


def _sources(declaration: Declaration, field: ValueField, known: set[Field]) -> list[Field] | None:
    """The known fields from which the type of `field` follows. A fixed type needs none."""
    sources = [declaration.fields[name] for name in field.like]
    if sources and known.issuperset(sources):
        return sources
    if field.constraint.fixed and (field.role == "operand" or field.arity == "one"):
        return []
    twins: list[Field] = [f for f in declaration.values if f in known and f.like == (field.name,) and not f.via]
    return twins[:1] or None


def _is_derived(field: ValueField, sources: list[Field]) -> bool:
    """Whether the sources are those that it is `like`."""
    return bool(sources) and sources[0].name in field.like


class Inference:
    """For a syntax that gives the types of `written`, and holds all types in `operands` and `results`."""

    def __init__(self, declaration: Declaration, written: set[Field], operands: list[Field], results: list[Field]):
        self.declaration = declaration
        self.operands, self.results = operands, results
        self.sources: dict[ValueField, list[Field]] = {}  # in a feasible order
        self.typing = Memo(self._typing)  # by the sizes of the fields that are written, and of all
        known = written | set(declaration.props)
        pending = [f for f in declaration.values if f not in known and WHOLES[f.role + "s"] not in known]
        while pending:
            for field in pending:
                if (sources := _sources(declaration, field, known)) is not None:
                    break
            else:
                raise TypeError(f"the syntax of '{declaration.kind.name}' lacks type(${pending[0].name})")
            pending.remove(field)
            known.add(field)
            self.sources[field] = sources

    def complete(self, types: Types, members: Mapping[Field, Sized], attrs: Attributes) -> None:
        """Add to `types`, for an op that has these operands and attributes."""
        for field, sources in self.sources.items():
            count = len(members.get(field, ())) if field.role == "operand" and field.arity != "one" else 1
            if count:
                if _is_derived(field, sources):
                    found = self._derive(field, types, attrs)
                else:
                    found = next(iter(types.get(sources[0], ())), None) if sources else field.constraint.fixed
                if found is None and field.arity == "one":
                    raise Uninferable(f"cannot infer the type of '{field.name}'")
                types[field] = () if found is None else [found] * count if isinstance(found, Type) else found

    def _derive(self, field: ValueField, types: Types, attrs: Attributes) -> Any:
        def known(source: Field) -> Any:
            if isinstance(source, PropField):
                return source.decode(attrs(source.key))
            found = types.get(source, ())
            if field.via and isinstance(source, ValueField):  # which may rely on the source's constraint
                for type in found:
                    if not source.constraint.members[type]:
                        raise Uninferable(f"'{source.title}' must be {source.constraint.words}, but got '{type}'")
            return list(found) if source.arity == "many" else found[0] if found else None

        return self.declaration.derived_type(field, known)

    def _typing(self, sizes: tuple[Sizes, Sizes]) -> Typing | None:
        """`complete`, planned ahead for fields of these sizes; if each type follows from one field at most.

        The types are gathered in a tuple: written, fixed, then computed ones. Each field has its places in that.
        """
        places: dict[Field, Sequence[int]] = {}
        steps: list[Callable[[DictAttr, tuple[Type, ...]], Any]] = []  # each gives the next type
        kinds, count = [], 0
        fixed = tuple({field.constraint.fixed: None for field, sources in self.sources.items() if not sources})
        for field, size in sizes[0]:
            places[field], count = range(count, count + size), count + size
            if size == 1 and isinstance(field, ValueField) and field.constraint.kinds is not Type:
                kinds.append((count - 1, field.constraint.kinds))
        for field, size in sizes[1][len(sizes[0]) :]:
            assert isinstance(field, ValueField)
            sources = self.sources[field]
            given = places.get(sources[0], ()) if sources else ()
            is_computed = field.via and _is_derived(field, sources)
            if not size or len(sources) > 1 or len(given) > 1 or (is_computed and field.arity == "many"):
                return None
            if not sources or (given and not is_computed):
                places[field] = [given[0] if sources else count + fixed.index(field.constraint.fixed)] * size
            else:
                places[field] = [count + len(fixed) + len(steps)] * size
                steps.append(self._step(field, sources[0], given))
        operands = _picker([place for field in self.operands for place in places.get(field, ())])
        results = _picker([place for field in self.results for place in places.get(field, ())])

        def typing(attrs: DictAttr, written: tuple[Type, ...]) -> tuple[Sequence[Type], Sequence[Type]] | None:
            for place, allowed in kinds:
                if not isinstance(written[place], allowed):
                    return None
            types: tuple[Any, ...] = written + fixed
            for step in steps:
                if not isinstance(found := step(attrs, types), Type):
                    return None
                types += (found,)
            return operands(types), results(types)

        return typing

    def _step(self, field: ValueField, source: Field, given: Sequence[int]) -> Callable[..., Any]:
        via = field.via
        if isinstance(source, PropField):
            return lambda attrs, types: (via or type_of)(source.decode(attrs.get(source.key)))
        if not (via and given and isinstance(source, ValueField) and source.arity != "many"):
            return lambda attrs, types: None
        return lambda attrs, types: source.constraint.members[type := types[given[0]]] and via(type)
