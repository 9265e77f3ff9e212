"""Where each declared field lies in an op. Classes with the same fields share a declaration."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gpuopt.ir.builtin.attributes import DenseArrayAttr, type_of
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.constraints import ANY, Constraint
from gpuopt.ir.declare.extensions import extend_dialect
from gpuopt.ir.declare.fields import ARITIES, ONE, OPERAND, PROP, RESULT, ROLES, Field, PropField, ValueField
from gpuopt.ir.interned import Attribute
from gpuopt.ir.properties import ANY_ATTR, PropKind
from gpuopt.ir.strings import keyword_or_string
from gpuopt.ir.traits import ALLOCATE, FREE, READ, WRITE

Properties = tuple[Attribute | None, ...]  # as an op holds them: one for each of its declaration's `keys`
SEGMENT_KEYS = {"operand": "operandSegmentSizes", "result": "resultSegmentSizes"}
_RECENT = 256  # sets of properties that a declaration keeps for sharing


class Place:
    """Where one field lies in the ops of one declaration."""

    def __init__(self, field: Any, number: int) -> None:
        self.field = field  # a `Field`, of the subclass that goes with its role
        self.number = number  # among all the fields
        self.role = ROLES.index(field.role)
        self.arity = ARITIES.index(field.arity)
        self.position = 0  # among the fields of its role
        self.after = 0  # how many of those follow it
        self.follows_varying = False
        # Among the op's properties: of a property's attribute, or of the sizes of a value's segments. Else -1.
        self.slot = -1
        self.is_fixed = False  # whether it is one member, always at `position`
        # Whether its constraint admits each type, or its kind each attribute.
        self.verdicts: dict[Any, object] = ANY.members
        self.last_admitted: object = self
        # Of a property.
        self.key = ""
        self.kind = ANY_ATTR
        self.default: Attribute | None = None
        self.absent: object = None  # what the field shows without any attribute
        self.decoder: Callable[[Attribute], object] | None = None  # None if the field shows the attribute itself
        self.last_decoded: tuple[Attribute | None, object] = None, None
        # Of operands and results.
        self.constraint: Constraint = ANY
        self.classes: type | tuple[type, ...] = ANY.kinds  # those that custom syntax takes
        self.sources: list[Place] = []  # the fields that it is `like`
        self.via = getattr(field, "via", None)
        self.model: Place | None = None  # the source whose very type it has, if each is one value

    def start(self, count: int, properties: Properties) -> int:
        """Where its members begin among the `count` operands, results, regions or successors of an op."""
        if self.slot >= 0:
            return _total_size(properties[self.slot], self.position)
        return count - self.after - 1 if self.follows_varying else self.position

    def stop(self, count: int, properties: Properties) -> int:
        if self.slot >= 0:
            return _total_size(properties[self.slot], self.position + 1)
        return self.position + 1 if self.arity == ONE and not self.follows_varying else count - self.after

    def admits(self, given: Attribute) -> bool:
        """Whether a value may have this type, or a property this attribute."""
        if given is not self.last_admitted:
            if dict.get(self.verdicts, given) is not True and not self.verdicts[given]:  # `get` is the quicker
                return False
            self.last_admitted = given
        return True

    def decode(self, attr: Attribute | None) -> object:
        """The value of a property that has this attribute."""
        if attr is None:
            attr = self.default
        if attr is None:
            return self.absent
        if self.decoder is None:
            return attr
        if attr is not self.last_decoded[0]:
            self.last_decoded = attr, self.decoder(attr)
        return self.last_decoded[1]

    def derive(self, known: Sequence[Any]) -> Any:
        """The type that `like` and `via` give. `known` has, for each source, its type or types, or its value."""
        if self.via is not None:
            return self.via(known[0]) if len(known) == 1 else self.via(*known)
        source = self.sources[0]
        if source.role == PROP:  # a typed attribute, or a type
            return type_of(known[0]) or known[0]
        return known[0]


def _total_size(segments: Any, count: int) -> int:
    """The sum of the first `count` sizes in a `DenseArrayAttr`."""
    sizes, total = segments.field_values[1], 0
    for number in range(count):
        size = sizes[number]
        total += size
    return total


class Declaration:
    """The fields of an op class. An op holds its properties in a tuple, in the order of `keys`."""

    def __init__(self, fields: dict[str, Field]) -> None:
        self.fields = fields
        self.places = [Place(field, number) for number, field in enumerate(fields.values())]
        self.by_name = dict(zip(fields, self.places, strict=True))
        self.by_role: list[list[Place]] = [[], [], [], [], []]
        self._sort_by_role()
        # By role, how many members there must be, and whether there may be more.
        self.least = [len(self.by_role[role]) - self._varying(role) for role in range(PROP)]
        self.is_open = [self._varying(role) > 0 for role in range(PROP)]
        self.values = self.by_role[OPERAND] + self.by_role[RESULT]
        self.props: list[PropField] = [place.field for place in self.by_role[PROP]]
        # The roles with several fields of varying length, whose lengths a property must give.
        self.segmented = [role for role in (OPERAND, RESULT) if self._varying(role) > 1]
        keys = [field.key for field in self.props if not field.discardable]
        self.keys = tuple(sorted(keys + [SEGMENT_KEYS[ROLES[role]] for role in self.segmented]))
        self.key_texts = [keyword_or_string(key) for key in self.keys]
        self.slots = {key: slot for slot, key in enumerate(self.keys)}
        self.property_names = frozenset(self.keys)
        self.discardable = [place for place in self.by_role[PROP] if place.field.discardable]
        self.required = [place for place in self.by_role[PROP] if place.arity == ONE]
        self.by_key: dict[str, Place] = {}
        self.effects: list[tuple[int, Place]] = []
        self.related: list[Place] = []  # the values whose types must follow from others
        self.has_name_hints = False
        self._place_properties()
        self.last_properties = self.stored_defaults
        self.recent_properties: dict[Properties, Properties] = {}
        self._relate_values()

    def _sort_by_role(self) -> None:
        for place in self.places:
            siblings = self.by_role[place.role]
            place.position, place.follows_varying = len(siblings), self._varying(place.role) > 0
            place.is_fixed = place.arity == ONE and place.role != PROP and not place.follows_varying
            for earlier in siblings:
                earlier.after += 1
            siblings.append(place)

    def _varying(self, role: int) -> int:
        count = 0
        for place in self.by_role[role]:
            if place.arity != ONE:
                count += 1
        return count

    def _place_properties(self) -> None:
        defaults: list[Attribute | None] = [None] * len(self.keys)
        for place in self.by_role[PROP]:
            field = place.field
            place.key, place.kind, place.verdicts = field.key, field.kind, field.kind.members
            self.by_key[place.key], place.absent = place, field.default
            place.slot, place.default = self.slots.get(place.key, -1), field.encode(field.default)
            if type(place.kind).decode is not PropKind.decode:
                place.decoder = place.kind.decode
            if place.arity == ONE and place.slot >= 0:
                defaults[place.slot] = place.default
        self.stored_defaults = tuple(defaults)
        for role in self.segmented:
            for place in self.by_role[role]:
                place.slot, place.is_fixed = self.slots[SEGMENT_KEYS[ROLES[role]]], False

    def _relate_values(self) -> None:
        for place in self.values:
            field = place.field
            place.sources = [self.by_name[name] for name in field.like]
            place.constraint, place.classes = field.constraint, field.constraint.kinds
            if place.sources and place.via is None and place.arity == ONE:
                source = place.sources[0]
                place.model = source if source.arity == ONE and source.role != PROP else None
            # A field that is only `like` another has that one's constraint.
            if field.constraint is ANY and field.like and not field.via:
                twin = self.fields[field.like[0]]
                place.constraint = twin.constraint if isinstance(twin, ValueField) else ANY
            place.verdicts = place.constraint.members
            if field.like and field.checked:
                self.related.append(place)
            if field.effects:
                self.effects += [(kind, place) for kind in (READ, WRITE, ALLOCATE, FREE) if field.effects & kind]
            if field.hint and place.role == RESULT:
                self.has_name_hints = True

    def shared(self, properties: list[Attribute | None]) -> Properties:
        """The properties as a tuple. To save memory, it is that of a recent op if one had the same."""
        for slot in range(len(properties)):
            if properties[slot] is not self.last_properties[slot]:
                if len(self.recent_properties) > _RECENT:
                    self.recent_properties.clear()
                held = tuple(properties)
                self.last_properties = self.recent_properties.setdefault(held, held)
                break
        return self.last_properties

    def segments_fault(self, role: int, given: Attribute | None) -> str | None:
        """Why this cannot be the lengths of the fields of a `segmented` role."""
        if not isinstance(given, DenseArrayAttr) or given.element is not i32:
            return "expected DenseI32ArrayAttr for key `value`"
        if len(given.values) != len(self.by_role[role]):
            return f"size mismatch in attribute conversion: {len(given.values)} vs {len(self.by_role[role])}"
        return None


def declare_op(kind: Any, name: str, traits: int, accessor: Callable[[Place], object]) -> None:
    """Complete a new class of ops: put an `accessor` in the place of each field, and add what it inherits."""
    fields: dict[str, Field] = {}
    bases = [base for base in kind.__bases__ if hasattr(base, "declaration")]
    for base in reversed(bases):
        fields.update(base.declaration.fields)
        traits |= base.traits
    inherited = list(fields.values())
    for key, value in vars(kind).items():
        if isinstance(value, Field):
            if key not in fields and hasattr(bases[0], key):
                raise TypeError(f"'{key}' cannot name a field of {kind.__name__}: it is taken")
            value.name, fields[key] = key, value
    if len(bases) > 1 or list(fields.values()) != inherited:
        # The inherited fields may have moved, so they too get new accessors.
        kind.declaration = Declaration(fields)
        kind.__match_args__ = tuple(fields)  # type: ignore[misc]
        for key, place in kind.declaration.by_name.items():
            setattr(kind, key, accessor(place))
    kind.traits = traits
    if name:
        kind.name = name
        extend_dialect(name, kind)
    kind.dialect = kind.name.partition(".")[0]
