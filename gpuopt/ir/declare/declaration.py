"""What an op's fields amount to: where each lies in the op, and the code that is made from them.

Declaring an op costs next to nothing. Its accessors, constructor, reader and writer are each
made on first use, since a run uses few of the ops that it imports.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, dataclass_transform

from gpuopt.ir import generated
from gpuopt.ir.builtin.attributes import DenseArrayAttr, DictAttr, type_of
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.constraints import ANY, Constraint
from gpuopt.ir.declare.fields import Field, PropField, Role, SuccessorField, ValueField
from gpuopt.ir.interned import Attribute
from gpuopt.ir.lazy import Memo, lazy
from gpuopt.ir.properties import PropKind
from gpuopt.ir.traits import ALLOCATE, FREE, READ, WRITE

if TYPE_CHECKING:
    from gpuopt.ir.operation import Effect, Op
    from gpuopt.ir.syntax import Parser, Printer

OPS: dict[str, type[Op]] = {}  # every op declared so far

SEGMENT_KEYS = {"operand": "operandSegmentSizes", "result": "resultSegmentSizes"}


@dataclass_transform(eq_default=False)
class OpMeta(type):
    """Gathers a class's fields. An op class has no `__dict__`, so that ops stay small."""

    def __new__(
        mcs, title: str, bases: tuple[type, ...], body: dict[str, Any], name: str = "", traits: int = 0
    ) -> OpMeta:
        fields: dict[str, Field] = {}
        for base in reversed(bases):
            if isinstance(base, OpMeta):
                fields.update(base.declaration.fields)  # type: ignore[attr-defined]
                traits |= base.traits  # type: ignore[attr-defined]
        own = {key: value for key, value in body.items() if isinstance(value, Field)}
        for key, field in own.items():
            assert key in fields or not hasattr(bases[0], key), f"'{key}' is taken"
            field.name = key
        if own or len(bases) > 1:
            # The inherited fields may have moved, so they too get new accessors.
            fields.update(own)
            body.update(fields, __match_args__=tuple(fields))
        if name:
            body["name"] = name
        if "name" in body:
            body["dialect"] = body["name"].partition(".")[0]
        declaration = Declaration(fields)
        body.update(__slots__=(), __init__=_first_construction, traits=traits, declaration=declaration)
        cls: Any = type.__new__(mcs, title, bases, body)
        declaration.kind = cls
        if name:
            OPS[name] = cls
        made: OpMeta = cls
        return made


def _first_construction(self: Op, *args: Any, **named: Any) -> None:
    from gpuopt.ir.constructor import make_constructor

    kind: Any = type(self)
    kind.__init__ = make_constructor(self.declaration)
    kind.__init__(self, *args, **named)


class Declaration:
    """The fields of one op class."""

    kind: type[Op]

    def __init__(self, fields: dict[str, Field]) -> None:
        self.fields = fields
        self._spans: dict[tuple[object, ...], dict[Field, range]] = {}

    @lazy
    def by_role(self) -> dict[Role, list[Any]]:
        found: dict[Role, list[Any]] = {"operand": [], "result": [], "prop": [], "region": [], "successor": []}
        for field in self.fields.values():
            found[field.role].append(field)
        return found

    @lazy
    def props(self) -> list[PropField]:
        return self.by_role["prop"]

    @lazy
    def values(self) -> list[ValueField]:
        return self.by_role["operand"] + self.by_role["result"]

    @lazy
    def segmented(self) -> list[Role]:
        """The roles with several fields of varying length, whose lengths a property must give."""
        roles: tuple[Role, ...] = "operand", "result"
        varying = [field.role for field in self.values if field.arity != "one"]
        return [role for role in roles if varying.count(role) > 1]

    @lazy
    def property_names(self) -> frozenset[str]:
        keys = [f.key for f in self.props if not f.discardable]
        return frozenset(keys + [SEGMENT_KEYS[role] for role in self.segmented])

    @lazy
    def defaults(self) -> dict[str, Any]:
        """The attribute that each property with a default has when it is left out."""
        return {f.key: f.encode(f.default) for f in self.props if f.encode(f.default)}

    @lazy
    def with_defaults(self) -> Mapping[DictAttr, DictAttr]:
        """From any attributes, to those with the defaults that are stored."""
        stored = {f.key: self.defaults[f.key] for f in self.props if f.key in self.defaults and f.arity == "one"}

        def complete(attrs: DictAttr) -> DictAttr:
            return DictAttr.of(stored | dict(attrs.items)) if stored else attrs

        return Memo(complete)

    def segment_sizes(self, op: Op, role: Role) -> tuple[int, ...]:
        """The length of each field of a `segmented` role."""
        segments = op.attrs.get(SEGMENT_KEYS[role])
        assert isinstance(segments, DenseArrayAttr)
        return segments.values

    @lazy
    def _varies(self) -> bool:
        return any([field.arity != "one" and field.role != "prop" for field in self.fields.values()])

    def spans(self, op: Op) -> dict[Field, range]:
        """The positions of each field among the op's operands, results, regions or successors."""
        key: tuple[object, ...] = ()
        if self._varies:
            key = len(op.operands), len(op.results), len(op.regions), len(op.successors)
        if self.segmented:
            key += tuple(map(op.attrs.get, SEGMENT_KEYS.values()))
        found = self._spans.get(key)
        if found is None:
            found = self._spans[key] = {}
            for role, fields in self.by_role.items():
                if role == "prop" or not fields:
                    continue
                varying = len(getattr(op, role + "s")) - len(fields) + 1
                sizes = (
                    self.segment_sizes(op, role)
                    if role in self.segmented
                    else [1 if f.arity == "one" else varying for f in fields]
                )
                start = 0
                for field, size in zip(fields, sizes, strict=True):
                    found[field] = range(start, start + size)
                    start += size
        return found

    def span(self, op: Op, field: Field) -> range:
        return self.spans(op)[field]

    def members(self, op: Op, field: Field) -> Sequence[Any]:
        span = self.span(op, field)
        found: Sequence[Any] = getattr(op, field.role + "s")[span.start : span.stop]
        return found

    def install_accessor(self, field: Field) -> property:
        made = property(self._getter(field), lambda op, new: self.assign(op, field, new))
        setattr(self.kind, field.name, made)
        return made

    def _getter(self, field: Field) -> Callable[[Op], Any]:
        if isinstance(field, PropField):
            key, decode, absent = field.key, field.kind.decode, field.decode(None)
            if type(field.kind).decode is PropKind.decode:
                return lambda op: op.attrs.get(key) or absent
            return lambda op: absent if (attr := op.attrs.get(key)) is None else decode(attr)
        if field.role in self.segmented:
            return self._segment_getter(field)
        return generated.function(["op"], ["return " + self.accessor_source(field)], {})

    def _segment_getter(self, field: Field) -> Callable[[Op], Any]:
        key, position = SEGMENT_KEYS[field.role], self.by_role[field.role].index(field)
        items, is_many = attrgetter(field.role + "s"), field.arity == "many"

        def get(op: Any) -> Any:
            ends = op.attrs.get(key).running_totals
            start, stop = ends[position], ends[position + 1]
            return items(op)[start:stop] if is_many else items(op)[start] if start < stop else None

        return get

    def accessor_source(self, field: Field) -> str:
        """An expression for a field of `op` that is neither a property nor a segment."""
        siblings = self.by_role[field.role]
        before = siblings.index(field)
        after = len(siblings) - before - 1
        items = f"op.{field.role}s"
        if field.arity == "many":
            return f"{items}[{before}:{-after or ''}]"
        if field.arity == "optional":
            return f"{items}[{before}] if len({items}) > {before + after} else None"
        from_end = any(f.arity != "one" for f in siblings[:before])
        return f"{items}[{-after - 1 if from_end else before}]"

    def assign(self, op: Op, field: Field, new: Any) -> None:
        if isinstance(field, PropField):
            op.set_attr(field.key, field.encode(new))
            return
        items = list(new) if field.arity == "many" else [] if new is None else [new]
        span = self.span(op, field)
        if field.role == "result":
            for value, type in zip(self.members(op, field), items, strict=True):
                value.type = type
        elif field.role == "region":
            op.regions = (*op.regions[: span.start], *items, *op.regions[span.stop :])
            for region in items:
                region.parent = op
        elif field.role == "successor":
            op.set_successors([*op.successors[: span.start], *items, *op.successors[span.stop :]])
        else:
            self.splice_operands(op, field, span, items)

    def splice_operands(self, op: Op, field: Field, span: range, new: Sequence[Any]) -> None:
        """Replace the operands at `span`, which lies within `field`."""
        if "operand" in self.segmented:
            sizes = [len(self.span(op, each)) for each in self.by_role["operand"]]
            sizes[self.by_role["operand"].index(field)] += len(new) - len(span)
            op.set_attr(SEGMENT_KEYS["operand"], DenseArrayAttr(i32, tuple(sizes)))
        op.set_operands([*op.operands[: span.start], *new, *op.operands[span.stop :]])

    @lazy
    def required_keys(self) -> list[str]:
        return sorted([field.key for field in self.props if field.arity == "one"])

    @lazy
    def props_by_key(self) -> dict[str, PropField]:
        return {field.key: field for field in self.props}

    def unsatisfied_prop(self, entries: Iterable[tuple[str, Attribute]]) -> PropField | None:
        """The first one declared that has an attribute of the wrong kind."""
        by_key, wrong = self.props_by_key, []
        for key, attr in entries:
            if key in by_key and not by_key[key].kind.holds(attr):
                wrong.append(by_key[key])
        return min(wrong, key=self.props.index) if wrong else None

    @lazy
    def constraints(self) -> list[tuple[ValueField, Constraint]]:
        return [(field, self._constraint_of(field)) for field in self.values]

    def _constraint_of(self, field: ValueField) -> Constraint:
        """A field that is only `like` another has that one's constraint."""
        if field.constraint is ANY and field.like and not field.via:
            twin = self.fields[field.like[0]]
            if isinstance(twin, ValueField):
                return twin.constraint
        return field.constraint

    @lazy
    def relations(self) -> list[tuple[ValueField, Field | None]]:
        """The fields whose types must follow from others; with that other, if it is a single one."""
        singles: dict[tuple[str, ...], Field]
        singles = {(field.name,): field for field in self.fields.values() if field.arity == "one"}
        return [(field, singles.get(field.like)) for field in self.values if field.like and field.checked]

    @lazy
    def types_follow_attributes(self) -> bool:
        sources = [self.fields[name] for field in self.values for name in field.like]
        return bool(self.segmented) or any([isinstance(source, PropField) for source in sources])

    def derived_type(self, field: ValueField, known: Callable[[Field], Any]) -> Any:
        """What `like` and `via` give. `known` gives a value field's type or a property's value."""
        sources = [self.fields[name] for name in field.like]
        if field.via:
            return field.via(*map(known, sources))
        found = known(sources[0])
        return type_of(found) or found if isinstance(sources[0], PropField) else found

    @lazy
    def has_name_hints(self) -> bool:
        return any([field.hint for field in self.by_role["result"]])

    def name_hints(self, op: Op) -> Sequence[str | None]:
        fields = self.by_role["result"] if self.has_name_hints else ()
        return [None if i else f.hint for f in fields for i in range(len(self.span(op, f)))]

    def successor_operands(self, op: Op, index: int) -> range | None:
        fields: list[SuccessorField] = self.by_role["successor"]
        passes = fields[index].passes if index < len(fields) else None
        return self.span(op, self.fields[passes]) if passes else None

    @lazy
    def _effects(self) -> list[tuple[int, ValueField | None]]:
        kinds = READ, WRITE, ALLOCATE, FREE
        anywhere: list[tuple[int, ValueField | None]] = [(k, None) for k in kinds if self.kind.global_effects & k]
        return anywhere + [(kind, field) for field in self.values for kind in kinds if field.effects & kind]

    def effects(self, op: Op) -> list[Effect]:
        found: list[Effect] = []
        for kind, field in self._effects:
            if field is None or field.arity == "one":
                found.append((kind, getattr(op, field.name) if field else None))
            else:
                found += [(kind, value) for value in self.members(op, field)]
        return found

    @lazy
    def model(self) -> Declaration:
        """That of the first class of a family whose fields and syntax are the same as this one's."""
        base: Any = self.kind.__base__
        is_same = self.kind.syntax and base.syntax is self.kind.syntax and base.declaration.fields == self.fields
        return base.declaration.model if is_same else self

    @lazy
    def reader(self) -> Callable[[Parser], Op]:
        from gpuopt.ir.format.reader import make_reader

        return make_reader(self)

    @lazy
    def writer(self) -> Callable[[Op, Printer], None]:
        from gpuopt.ir.format.writer import make_writer

        return make_writer(self) if self.model is self else generated.copy(self.model.writer)

    @lazy
    def syntax(self) -> list[Any]:
        from gpuopt.ir.format.elements import parse_syntax

        return parse_syntax(self) if self.model is self else self.model.syntax
