"""Operations, values, blocks and regions. They all point at each other, and so share a module.

A block's ops, a region's blocks and a value's uses are doubly linked lists. Besides making each change take
constant time, that keeps every node alive until the collector clears it, so freeing never recurses along a list.

`Operation` is the part of an op that is compiled to a C struct, and `Op` is the Python class that dialects subclass.
Every `Operation` is an `Op`. mypy cannot know that, so an op is `Any` where it passes from the one to the other.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast, dataclass_transform

from gpuopt.ir.builtin.attributes import NO_ATTRS, DenseArrayAttr, DictAttr, FloatAttr, IntegerAttr, StringAttr
from gpuopt.ir.builtin.types import i32
from gpuopt.ir.declare.declaration import SEGMENT_KEYS, Declaration, Place, Properties, declare_op
from gpuopt.ir.declare.fields import MANY, OPERAND, PROP, REGION, RESULT, SUCCESSOR
from gpuopt.ir.declare.storage import (
    bind_arguments,
    dictionary_of,
    discardable_fields,
    encode_properties,
    infer_results,
    members_of,
    sort_out,
    stored_properties,
)
from gpuopt.ir.diagnostics import CompileError, Diagnostic, report
from gpuopt.ir.interned import Attribute, Type, deeper
from gpuopt.ir.lazy import OfClass, import_module
from gpuopt.ir.locations import UNKNOWN, Location
from gpuopt.ir.traits import ALLOCATE, CONSTANT, FREE, PURE, READ, RECURSIVE_EFFECTS, TERMINATOR, UNREGISTERED, WRITE

T = TypeVar("T")
ValueMap = dict[Any, Any]  # old values and blocks to the new ones that stand for them in a copy
UNNAMED = "<<UNKNOWN SSA VALUE>>"  # a value or block from outside what is printed
_ORDER_STEP = 1 << 20


def _expected(wanted: str, found: object) -> TypeError:
    return TypeError(f"expected {wanted}, but got {found!r}")


class OpOperand:
    """A use: the operand of `op` that has the number `index`. For a block, the successor of that number."""

    __slots__ = ("index", "newer", "older", "op", "used")

    op: Op
    index: int
    used: Used | None  # None once dropped
    older: OpOperand | None
    newer: OpOperand | None

    def link(self, used: Used) -> None:
        newest = used.newest_use
        self.used, self.older, self.newer = used, newest, None
        if newest is not None:
            newest.newer = self
        used.newest_use = self
        used.use_count += 1

    def unlink(self) -> None:
        used, older, newer = self.used, self.older, self.newer
        if used is None:
            return
        if self.op.watcher is not None:
            self.op.watcher(self.index)
        if older is not None:
            older.newer = newer
        if newer is not None:
            newer.older = older
        else:
            used.newest_use = older
        used.use_count -= 1
        self.used = self.older = self.newer = None


def _linked(op: Operation, targets: Sequence[Used]) -> tuple[OpOperand, ...]:
    """A use by `op` of each target."""
    if len(targets) == 1:  # a tuple of known size needs no list first
        return (_new_use(op, 0, targets[0]),)
    if len(targets) == 2:
        return _new_use(op, 0, targets[0]), _new_use(op, 1, targets[1])
    return tuple([_new_use(op, index, targets[index]) for index in range(len(targets))]) if targets else ()


def _new_use(op: Any, index: int, used: Used) -> OpOperand:
    link = OpOperand.__new__(OpOperand)
    link.op, link.index = op, index
    link.link(used)
    return link


def _new_results(op: Operation, types: Sequence[Type]) -> tuple[Value, ...]:
    count = len(types)
    if count == 1:
        return (_new_result(op, 0, types[0]),)
    return tuple([_new_result(op, number, types[number]) for number in range(count)]) if count else ()


def _new_result(op: Operation, number: int, type: Type) -> Value:
    value = Value.__new__(Value)
    _fill_in_value(value, type, op, number)
    return value


# These two are not methods of `Value`, since a C method would add a pointer to each of the many values.


def _fill_in_value(value: Value, type: Type, op: Any, number: int) -> None:
    if not isinstance(type, Type):
        raise _expected("a type", type)
    value.type, value.op, value.number, value.scope = type, op, number, 0
    value.newest_use, value.use_count, value.name = None, 0, UNNAMED


def _redirect_uses(old: Value, new: Value, where: Callable[[Op], bool] | None) -> None:
    use = old.newest_use if new is not old else None
    while use is not None:
        older = use.older
        if where is None or where(use.op):
            use.op.operands[use.index] = new
            use.unlink()
            use.link(new)
        use = older


def _unlink(links: tuple[OpOperand, ...]) -> None:
    for link in links:
        link.unlink()


def _list_of(kind: type[T], given: Iterable[T]) -> list[T]:
    """A new list of `given`, each of which must be a `kind`."""
    items = list(given)
    for item in items:
        if not isinstance(item, kind):
            raise _expected(f"a {kind.__name__}", item)
    return items


class Used:
    """What an op can use: a value as an operand, or a block as a successor."""

    __slots__ = ("name", "newest_use", "use_count")

    newest_use: OpOperand | None
    use_count: int
    name: str  # what the printer last called it

    @property
    def is_used(self) -> bool:
        return self.newest_use is not None

    @property
    def uses(self) -> list[OpOperand]:
        """Oldest first."""
        found = []
        use = self.newest_use
        while use is not None:
            found.append(use)
            use = use.older
        found.reverse()
        return found

    @property
    def users(self) -> list[Op]:
        """The ops that use this, each once, newest first: the order in which MLIR visits them."""
        found = []
        use = self.newest_use
        while use is not None:
            found.append(use.op)
            use = use.older
        if len(found) == 2:  # common, and quicker without a dictionary
            return found[:1] if found[0] is found[1] else found
        return found if len(found) < 2 else list(dict.fromkeys(found))


class Value(Used):
    """The result of `op`, or a `BlockArgument`, whose `op` is None."""

    __slots__ = ("number", "op", "scope", "type")

    type: Type
    op: Op | None
    number: int  # of a result
    scope: int  # equals the verifier's own while the value is in scope

    def __init__(self, type: Type) -> None:
        _fill_in_value(self, type, None, 0)

    @property
    def block(self) -> Block | None:
        """The block that defines this value."""
        return self.op.parent if self.op is not None else None

    @property
    def index(self) -> int:
        """The position among its op's results, or its block's arguments."""
        return self.number

    @property
    def loc(self) -> Location:
        return self.op.loc if self.op is not None else UNKNOWN

    @property
    def const_attr(self) -> Attribute | None:
        """The attribute that a constant op gives this value."""
        op = self.op
        return op.constant() if op is not None and op.trait_bits & CONSTANT else None

    @property
    def const(self) -> Any:
        """The Python number of a scalar constant, or None."""
        op = self.op
        attr = op.constant() if op is not None and op.trait_bits & CONSTANT else None
        return attr.value if attr is not None and isinstance(attr, (IntegerAttr, FloatAttr)) else None

    def replace_uses(self, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        """Make this value's users, or those that `where` picks, use `new`."""
        if not isinstance(new, Value):
            raise _expected("a value", new)
        _redirect_uses(self, new, where)

    def __repr__(self) -> str:
        return f"<{self.op.name if self.op is not None else 'block argument'}: {self.type}>"


class BlockArgument(Value):
    __slots__ = ("owner", "place")

    def __init__(self, type: Type, owner: Block, loc: Location = UNKNOWN) -> None:
        _fill_in_value(self, type, None, 0)
        self.owner = owner
        self.place = loc

    @property
    def block(self) -> Block:
        return self.owner

    @property
    def index(self) -> int:
        # Passes may assign to a block's `args`, so the number is checked before it is trusted.
        args = self.owner.args
        if self.number >= len(args) or args[self.number] is not self:
            _number_arguments(args)
        return self.number

    @property
    def loc(self) -> Location:
        return self.place


def _number_arguments(args: list[BlockArgument]) -> None:
    for number in range(len(args)):
        arg = args[number]
        arg.number = number


Effect = tuple[int, Value | None]  # READ, WRITE, ALLOCATE or FREE, and on what, if known


class Operation:
    """The state of an op, and all that is done to any op. Each is an instance of `Op`, which adds the hooks.

    Change `operands` and `successors` only through the methods.
    """

    __slots__ = (
        *("operands", "results", "property_attrs", "discardable", "regions", "successors", "parent", "prev", "next"),
        *("loc", "is_erased", "operand_links", "successor_links", "block_order", "watcher", "trait_bits", "declared"),
    )

    operands: list[Value]
    results: tuple[Value, ...]
    property_attrs: Properties
    discardable: DictAttr
    regions: tuple[Region, ...]
    successors: tuple[Block, ...]
    parent: Block | None
    prev: Op | None
    next: Op | None
    loc: Location
    is_erased: bool
    operand_links: tuple[OpOperand, ...]
    successor_links: tuple[OpOperand, ...]
    block_order: int  # rises along the block, if that `is_ordered`
    # Lets a cache about this op hear of changes. It gets the number of a dropped use, or None if attributes change.
    watcher: Callable[[int | None], None] | None
    # The class's `traits` and `declaration`, where compiled code has them at hand.
    trait_bits: int
    declared: Declaration

    def __init__(self, *args: object, **named: object) -> None:
        """From the fields, in their order or by name."""
        try:
            _construct(self, args, named)
        except (TypeError, ValueError, KeyError, AttributeError):
            import_module("gpuopt.ir.declare.arguments").check_arguments(type(self), args, named)
            raise

    def fill_in(
        self,
        operands: list[Value],
        result_types: Sequence[Type],
        properties: Properties,
        discardable: DictAttr,
        regions: Sequence[Region],
        successors: Sequence[Block],
    ) -> None:
        """Fill in a new op, which has its `trait_bits` and is `declared`. It keeps the list of operands."""
        self.parent = self.prev = self.next = self.watcher = None
        self.loc, self.block_order, self.is_erased = UNKNOWN, 0, False
        self.property_attrs, self.discardable = properties, discardable
        self.regions = self.successors = self.successor_links = ()
        for operand in operands:
            if not isinstance(operand, Value):
                raise _expected(f"a value as an operand of '{cast('Op', self).name}'", operand)
        self.results = _new_results(self, result_types)
        if len(regions):
            self.hold(_list_of(Region, regions))
        if len(successors):
            self.set_successors(successors)
        self.operands, self.operand_links = operands, _linked(self, operands)

    @classmethod
    def create(
        cls,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attrs: DictAttr | Mapping[str, Attribute | None] = NO_ATTRS,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
        loc: Location = UNKNOWN,
    ) -> Self:
        """Build from the parts of the generic form. Properties with a default are filled in."""
        op: Self = _create(cls, list(operands), tuple(result_types), attrs, tuple(regions), tuple(successors), loc)
        return op

    def with_operands(self, operands: list[Value]) -> Self:
        """A view of this op, only to be read, that has other operands. It is in no block and uses nothing."""
        view: Self = blank_op(type(self), self.trait_bits, self.declared)
        view.loc, view.block_order = self.loc, 0
        view.property_attrs, view.discardable = self.property_attrs, self.discardable
        view.operands, view.results, view.regions = operands, self.results, self.regions
        view.successors, view.operand_links, view.successor_links = self.successors, (), ()
        view.parent = view.prev = view.next = view.watcher = None
        view.is_erased = True
        return view

    # Attributes.

    def get_attr(self, name: str) -> Attribute | None:
        """A property or a discardable attribute."""
        return self.attr_named(name)

    def attr_named(self, name: str) -> Attribute | None:
        """`get_attr` as a C method, which the compiled core calls directly."""
        slot = self.declared.slots.get(name)
        if slot is not None:
            position: int = slot
            return self.property_attrs[position]
        return None if self.discardable is NO_ATTRS else self.discardable.get(name)

    @property
    def attrs(self) -> DictAttr:
        """The properties and the discardable attributes together."""
        return dictionary_of(self.attr_entries())

    @attrs.setter
    def attrs(self, attrs: DictAttr) -> None:
        self._store([None] * len(self.property_attrs), attrs)

    def attr_entries(self) -> list[tuple[str, Attribute]]:
        """The names and values of `attrs`, sorted by name."""
        keys, properties = self.declared.keys, self.property_attrs
        entries = []
        for slot in range(len(keys)):
            attr = properties[slot]
            if attr is not None:
                entries.append((keys[slot], attr))
        if self.discardable is not NO_ATTRS:
            entries.extend(self.discardable.items)
            entries.sort()
        return entries

    @property
    def discardable_attrs(self) -> dict[str, Attribute]:
        return dict(self.discardable.items)

    @property
    def symbol_name(self) -> str | None:
        return _symbol_name(self)

    def set_attr(self, name: str, value: Attribute | None) -> None:
        """Set an attribute or property; None removes it."""
        self.set_attrs({name: value})

    def set_attrs(self, changes: Mapping[str, Attribute | None]) -> Self:
        if changes:
            properties, slots = list(self.property_attrs), self.declared.slots
            for name in changes:
                if name in slots:
                    properties[slots[name]] = None
            self._store(properties, {**dict(self.discardable.items), **changes})
        return self

    def _store(self, properties: list[Attribute | None], attrs: DictAttr | Mapping[str, Attribute | None]) -> None:
        discardable, block = sort_out(self.declared, attrs, properties), self.parent
        if self.watcher is not None:
            self.watcher(None)
        if block is not None:
            block.forget_symbol(self)
        self.property_attrs, self.discardable = tuple(properties), discardable
        if block is not None:
            block.note_symbol(self)

    # Reading.

    @property
    def result(self) -> Value:
        (only,) = self.results
        return only

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return types_of(self.operands)

    @property
    def result_types(self) -> tuple[Type, ...]:
        return types_of(self.results)

    @property
    def is_unused(self) -> bool:
        return not self.has_used_result()

    def has_used_result(self) -> bool:
        for value in self.results:  # noqa: SIM110 (a generator cannot be compiled to a loop)
            if value.newest_use is not None:
                return True
        return False

    def count_of(self, role: int) -> int:
        """The number of operands, results, regions or successors."""
        if role == OPERAND:
            return len(self.operands)
        if role == RESULT:
            return len(self.results)
        return len(self.regions if role == REGION else self.successors)

    def item_of(self, role: int, position: int) -> Any:
        """One operand, result, region or successor."""
        if role == OPERAND:
            return self.operands[position]
        if role == RESULT:
            return self.results[position]
        return self.regions[position] if role == REGION else self.successors[position]

    def field_span(self, name: str) -> range:
        """The positions of a field among the op's operands, results, regions or successors."""
        place = self.declared.by_name[name]
        count = self.count_of(place.role)
        return range(place.start(count, self.property_attrs), place.stop(count, self.property_attrs))

    @property
    def segment_sizes(self) -> tuple[int, ...]:
        """The length of each operand field, of an op that has several of varying length."""
        sizes = self.attr_named(SEGMENT_KEYS["operand"])
        assert isinstance(sizes, DenseArrayAttr)
        return sizes.values

    def members_at(self, place: Place) -> Sequence[Any]:
        """The operands, results, regions or successors of a field, as a sequence even if it has just one."""
        role, count = place.role, self.count_of(place.role)
        start, stop = place.start(count, self.property_attrs), place.stop(count, self.property_attrs)
        if role == OPERAND:
            return self.operands[start:stop]
        if role == RESULT:
            return self.results[start:stop]
        return self.regions[start:stop] if role == REGION else self.successors[start:stop]

    def attr_at(self, place: Place) -> Attribute | None:
        """The attribute of a property's field."""
        return self.property_attrs[place.slot] if place.slot >= 0 else self.attr_named(place.key)

    def field_at(self, place: Place) -> Any:
        """A field, as its accessor gives it."""
        if place.role == PROP:
            return place.decode(self.attr_at(place))
        if place.arity == MANY:
            return self.members_at(place)
        if place.is_fixed:
            return self.item_of(place.role, place.position)
        count = self.count_of(place.role)
        start = place.start(count, self.property_attrs)
        return self.item_of(place.role, start) if start < place.stop(count, self.property_attrs) else None

    def owner_op(self) -> Op | None:
        """`parent_op` as a C method."""
        block = self.parent
        return block.parent.parent if block is not None and block.parent is not None else None

    @property
    def parent_op(self) -> Op | None:
        return self.owner_op()

    def ancestors(self) -> Iterator[Op]:
        """The ops around this one, innermost first."""
        op = self.owner_op()
        while op is not None:
            yield op
            op = op.owner_op()

    def enclosing(self, kind: type[AnyOp]) -> AnyOp | None:
        op = self.owner_op()
        while op is not None and not isinstance(op, kind):
            op = op.owner_op()
        return op

    def ancestor_in(self, block: Block | None) -> Op | None:
        """The op of `block` that is this one or holds it: MLIR's `findAncestorOpInBlock`."""
        op: Any = self
        while op is not None and op.parent is not block:
            op = op.parent_op
        return op  # type: ignore[no-any-return]

    def contains(self, other: Operation | None) -> bool:
        """Whether `other` is this op or is nested in it."""
        return _is_within(other, self)

    def is_before(self, other: Operation) -> bool:
        """Whether this op precedes `other` in the block that holds both."""
        block = self.parent
        if block is None or other.parent is not block:
            raise ValueError("the two ops are not in one block")
        if not block.is_ordered:
            block.number_ops()
        return self.block_order < other.block_order

    @property
    def children(self) -> list[Op]:
        """A snapshot of the ops that are directly in this op's regions."""
        return [op for region in self.regions for block in region.blocks for op in block.ops]

    @property
    def region_arguments(self) -> list[BlockArgument]:
        """The arguments of all blocks of this op's regions."""
        return [arg for region in self.regions for block in region.blocks for arg in block.args]

    def walk(self) -> list[Op]:
        """A snapshot of this op and all in it, parents first."""
        found: list[Any] = [self]
        _collect(self, found, True, 0)
        return found

    def walk_post(self) -> list[Op]:
        """A snapshot of this op and all in it, parents last, as MLIR walks by default."""
        found: list[Any] = []
        _collect(self, found, False, 0)
        found.append(self)
        return found

    def find(self, kind: type[AnyOp]) -> list[AnyOp]:
        """The ops of one kind in `walk_post`."""
        return [op for op in self.walk_post() if issubclass(type(op), kind)]  # type: ignore[misc]

    # Changing.

    def _check_alive(self) -> None:
        if self.is_erased:
            raise ValueError(f"{self!r} has been erased")

    def set_operand(self, index: int, value: Value) -> None:
        self._check_alive()
        if not isinstance(value, Value):
            raise _expected("a value", value)
        link = self.operand_links[index]
        self.operands[index] = value
        link.unlink()
        link.link(value)

    def set_operands(self, values: Iterable[Value]) -> None:
        self._check_alive()
        new = _list_of(Value, values)
        _unlink(self.operand_links)
        self.operands, self.operand_links = new, _linked(self, new)

    def set_successors(self, blocks: Iterable[Block]) -> None:
        self._check_alive()
        new = _list_of(Block, blocks)
        _unlink(self.successor_links)
        self.successors, self.successor_links = tuple(new), _linked(self, new)

    def set_regions(self, regions: Iterable[Region]) -> None:
        self.hold(_list_of(Region, regions))

    def hold(self, new: list[Region]) -> None:
        """Make these the op's regions."""
        op: Any = self
        for region in new:
            if self.parent is not None and region.contains(self.parent):
                raise ValueError(f"{self!r} cannot hold a region that it is in")
        self.regions = tuple(new)
        for region in new:
            region.parent = op

    def set_field_at(self, place: Place, new: Any) -> None:
        if place.role == PROP:
            self.set_attr(place.field.key, place.field.encode(new))
            return
        items = []
        if place.arity == MANY:
            items.extend(new)
        elif new is not None:
            items.append(new)
        span = self.field_span(place.field.name)
        if place.role == RESULT:
            for value, type in zip(self.members_at(place), _list_of(Type, items), strict=True):
                value.type = type
        elif place.role == REGION:
            self.set_regions([*self.regions[: span.start], *items, *self.regions[span.stop :]])
        elif place.role == SUCCESSOR:
            self.set_successors([*self.successors[: span.start], *items, *self.successors[span.stop :]])
        else:
            self.splice_operands(place.field.name, span, items)

    def splice_operands(self, name: str, span: range, new: Sequence[Value]) -> None:
        """Replace the operands at `span`, which lies within the field of that name."""
        place = self.declared.by_name[name]
        self.set_operands([*self.operands[: span.start], *new, *self.operands[span.stop :]])
        if place.slot >= 0:
            sizes = list(self.segment_sizes)
            sizes[place.position] += len(new) - len(span)
            self.set_attr(self.declared.keys[place.slot], DenseArrayAttr(i32, tuple(sizes)))

    def replace_uses(self, values: Sequence[Value]) -> None:
        if len(values) != len(self.results):
            raise ValueError(f"{self!r} has {len(self.results)} results, not {len(values)}")
        for old in self.results:
            old.replace_uses(values[old.number])

    def detach(self) -> None:
        """Unlink from the block. The op keeps its operands, and can be inserted elsewhere."""
        if self.parent is not None:
            self.parent.remove(self)

    def move_before(self, other: Op) -> None:
        op: Any = self
        block = _block_of(other)
        if other is not op:
            block.insert(op, other)

    def move_after(self, other: Op) -> None:
        op: Any = self
        block = _block_of(other)
        if other is not op and other.next is not op:
            block.insert(op, other.next)

    def erase(self) -> None:
        """Unlink, and stop using anything. An erased op can still be read, and has no `parent`."""
        self.erase_into([])

    def erase_into(self, erased: list[Any]) -> None:
        """Erase this op and those in it, and add them to a list."""
        first = len(erased)
        erased.append(self)
        _collect(self, erased, True, 0)
        for number in range(first, len(erased)):
            op = erased[number]
            op.release_uses()

    def dismantle(self) -> None:
        """Break the cycles of an erased op that nothing will read, so that it is freed with the collector off."""
        for region in self.regions:
            for block in region.blocks:
                block.args = []
                block.detach()
        self.results = self.regions = ()

    def release_uses(self) -> None:
        if self.parent is not None:
            self.parent.remove(self)
        _unlink(self.operand_links)
        _unlink(self.successor_links)
        self.operand_links = self.successor_links = ()
        self.is_erased = True

    def clone(self, mapping: ValueMap | None = None) -> Self:
        """A detached deep copy. Operands go through `mapping`, which gains the copy's values."""
        mapping = {} if mapping is None else mapping
        copy = self.copy_once(mapping, 0)
        if self.regions:
            _mend_early_uses(self.walk()[1:], copy.walk()[1:], mapping)
        return copy

    def remap(self, mapping: ValueMap) -> None:
        """Pass the operands through `mapping`."""
        for position in range(len(self.operands)):
            if self.operands[position] in mapping:
                self.set_operand(position, mapping[self.operands[position]])

    def copy_once(self, mapping: ValueMap, depth: int) -> Self:
        """The first half of cloning: a use that precedes its definition still names the old value."""
        operands = [mapping.get(value, value) for value in self.operands]
        regions = [region.copy_once(mapping, deeper(depth)) for region in self.regions]
        successors = [mapping.get(block, block) for block in self.successors]
        copy: Self = blank_op(type(self), self.trait_bits, self.declared)
        copy.fill_in(operands, types_of(self.results), self.property_attrs, self.discardable, regions, successors)
        copy.loc = self.loc
        for value in self.results:
            mapping[value] = copy.results[value.number]
        return copy


def _mend_early_uses(originals: list[Op], copies: list[Op], mapping: ValueMap) -> None:
    """The second half of cloning. It maps the original's operands, since a value of `mapping` may also be a key."""
    for number in range(len(copies)):
        operands, copy = originals[number].operands, copies[number]
        for position in range(len(operands)):
            wanted = mapping.get(operands[position], operands[position])
            if copy.operands[position] is not wanted:
                copy.set_operand(position, wanted)


def _create(
    kind: type[Any],
    operands: list[Value],
    result_types: Sequence[Type],
    attrs: DictAttr | Mapping[str, Attribute | None],
    regions: Sequence[Region],
    successors: Sequence[Block],
    loc: Location,
) -> Any:
    declaration: Declaration = kind.declaration
    properties = list(declaration.stored_defaults)
    discardable = sort_out(declaration, attrs, properties)
    op = new_op(kind, operands, result_types, declaration.shared(properties), discardable, regions, successors)
    op.loc = loc
    return op


def new_op(
    kind: type[AnyOp],
    operands: list[Value],
    result_types: Sequence[Type],
    properties: Properties,
    discardable: DictAttr,
    regions: Sequence[Region],
    successors: Sequence[Block],
) -> AnyOp:
    """An op from parts that are already in the form in which it holds them. It keeps the list of operands."""
    op: AnyOp = blank_op(kind, kind.traits, kind.declaration)
    op.fill_in(operands, result_types, properties, discardable, regions, successors)
    return op


def blank_op(kind: type[Any], traits: int, declaration: Declaration) -> Any:
    """An op to `fill_in`. The class's traits and declaration are passed in, as looking them up each time is slow."""
    op: Operation = kind.__new__(kind)  # type: ignore[call-overload]
    op.trait_bits, op.declared = traits, declaration
    return op


def _is_within(inner: Operation | None, outer: Operation) -> bool:
    while inner is not None and inner is not outer:
        inner = inner.owner_op()
    return inner is not None


def _block_of(op: Operation) -> Block:
    if op is None or op.parent is None:
        raise ValueError(f"{op!r} is in no block")
    return op.parent


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    return tuple([value.type for value in values])


def _symbol_name(op: Operation) -> str | None:
    name = op.attr_named("sym_name")
    return name.value if name is not None and isinstance(name, StringAttr) else None


def _collect(parent: Operation, found: list[Any], parents_first: bool, depth: int) -> None:
    for region in parent.regions:
        block = region.first
        while block is not None:
            op = block.first
            while op is not None:
                if parents_first:
                    found.append(op)
                if op.regions:
                    _collect(op, found, parents_first, deeper(depth))
                if not parents_first:
                    found.append(op)
                op = op.next
            block = block.next


def _construct(op: Operation, args: tuple[object, ...], named: dict[str, object]) -> None:
    kind: Any = type(op)
    declaration = kind.declaration
    op.trait_bits, op.declared = kind.traits, declaration
    given = bind_arguments(kind, declaration, args, named)
    encode_properties(declaration, given)
    infer_results(kind, declaration, given)
    regions, successors = declaration.by_role[REGION], declaration.by_role[SUCCESSOR]
    op.fill_in(
        members_of(declaration.by_role[OPERAND], given),
        members_of(declaration.by_role[RESULT], given),
        stored_properties(declaration, given),
        discardable_fields(declaration, given),
        [Region() if each is None else each for each in members_of(regions, given)] if regions else (),
        members_of(successors, given) if successors else (),
    )


class Accessor:
    """Stands for a field in an op's class."""

    def __init__(self, place: Place) -> None:
        self.place = place

    def __get__(self, op: Operation | None, owner: object) -> object:
        return self if op is None else self.read(op)

    def read(self, op: Operation) -> object:
        return op.field_at(self.place)

    def __set__(self, op: Operation, value: object) -> None:
        op.set_field_at(self.place, value)


@dataclass_transform(eq_default=False)
class Op(Operation):
    """An operation. A subclass declares one kind of op, and its fields are the parameters of its constructor."""

    __slots__ = ()
    __signature__ = OfClass("gpuopt.ir.declare.signatures", "signature_of_op")

    name: ClassVar[str] = ""
    dialect: ClassVar[str] = ""
    traits: ClassVar[int] = 0
    declaration: ClassVar[Declaration] = Declaration({})
    syntax: ClassVar[str | None] = None  # see `declare/notation.py`
    # If the custom form has no `attr-dict`, the discardable attributes that it shows. Any other asks for generic form.
    attrs_in_syntax: ClassVar[tuple[str, ...] | None] = None
    parents: ClassVar[tuple[str, ...]] = ()  # the ops that may hold this one; any if empty
    implicit_terminator: ClassVar[str | None] = None  # ends each block; the syntax may omit it
    default_dialect: ClassVar[str] = ""  # its prefix is left out in this op's regions
    global_effects: ClassVar[int] = 0  # memory effects on no value in particular

    def __init_subclass__(cls, name: str = "", traits: int = 0) -> None:
        declare_op(cls, name, traits, Accessor)

    if not TYPE_CHECKING:  # if mypy saw this, it would let any name be assigned

        def __setattr__(self, name, value):
            """A subclass has a `__dict__`, in which a misspelt field would be set in silence."""
            if not hasattr(getattr(type(self), name, None), "__set__"):
                raise AttributeError(f"'{self.name}' has no field '{name}' to set")
            object.__setattr__(self, name, value)

    # Hooks. `p` is a `Parser` or a `Printer`. They cannot be named here, since `syntax.py` imports this module.

    @classmethod
    def parse(cls, p: Any) -> Op:
        """Read what follows the name in custom form."""
        op: Op = p.declared_syntax(cls)
        return op

    def print(self, p: Any) -> None:
        """Write what follows the name in custom form."""
        p.declared_syntax(self)

    def name_hints(self) -> Sequence[str | None]:
        """A name for each result in custom form; None or too few leave them numbered."""
        return _declared_hints(self)

    def verify_types(self) -> None:
        """Like `verify`, for the faults that mlir-opt reports before those of the traits."""

    def verify(self) -> None:
        """Raise if the types and attributes are wrong, beyond what the fields declare."""

    def verify_context(self) -> None:
        """Raise if what is around the op is wrong: its parents, or its operands' definitions."""

    def verify_regions(self) -> None:
        """Raise if the regions are wrong. The ops in them have been verified."""

    def verify_symbols(self) -> None:
        """Raise if a symbol that the op names is wrong. All its symbol table has been verified."""

    def constant(self) -> Attribute | None:
        """The value of an op with the CONSTANT trait."""
        return self.get_attr("value")

    def successor_operands(self, index: int) -> range | None:
        """Which operands are passed to the successor at `index`; None if that is not known."""
        places = self.declaration.by_role[SUCCESSOR]
        passes = places[index].field.passes if index < len(places) else None
        return self.field_span(passes) if passes else None

    def set_successor_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        """Change what is passed to some successors, by their numbers, for which `successor_operands` is known."""
        for index, values in changes.items():
            setattr(self, self.declaration.by_role[SUCCESSOR][index].field.passes, values)

    def effects(self) -> list[Effect] | None:
        """The op's own memory effects, not those of its regions. None means that any may occur."""
        return _declared_effects(self, self.global_effects)

    def error(self, message: str) -> CompileError:
        """An error to raise, worded `'name' op message`."""
        return CompileError(f"'{self.name}' op {message}", self.loc)

    def plain_error(self, message: str) -> CompileError:
        """An error to raise, without the op's name."""
        return CompileError(message, self.loc)

    def emit_warning(self, message: str) -> None:
        """Warn at the op's line, and go on."""
        report(Diagnostic("warning", self.loc, message))

    def emit_remark(self, message: str) -> None:
        """Say something at the op's line, and go on."""
        report(Diagnostic("remark", self.loc, message))

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def __str__(self) -> str:
        """The custom form; the generic one if the op is not valid."""
        text: str = import_module("gpuopt.printer.display").shown_text(self)
        return text

    def _repr_html_(self) -> str:
        text: str = import_module("gpuopt.printer.display").shown_html(self)
        return text


AnyOp = TypeVar("AnyOp", bound=Op)  # a quoted bound would start Python's compiler, for a millisecond


def _declared_hints(op: Operation) -> list[str | None]:
    hints: list[str | None] = []
    if op.declared.has_name_hints:
        for place in op.declared.by_role[RESULT]:
            for position in range(len(op.members_at(place))):
                hints.append(None if position else place.field.hint)
    return hints


def _declared_effects(op: Operation, anywhere: int) -> list[Effect] | None:
    found: list[Effect] = []
    if op.trait_bits & PURE:
        return found
    if anywhere:
        found += [(kind, None) for kind in (READ, WRITE, ALLOCATE, FREE) if anywhere & kind]
    for kind, place in op.declared.effects:
        for value in op.members_at(place):
            found.append((kind, value))
    return found if found or op.trait_bits & RECURSIVE_EFFECTS else None


class Block(Used):
    """Arguments and a sequence of ops. Its uses are the branches to it."""

    __slots__ = ("args", "first", "is_ordered", "last", "next", "parent", "prev", "symbols")

    def __init__(self, types: Iterable[Type] = (), loc: Location = UNKNOWN) -> None:
        self.newest_use, self.use_count, self.name = None, 0, UNNAMED
        self.args = [BlockArgument(type, self, loc) for type in types]
        self.first: Op | None = None
        self.last: Op | None = None
        self.parent: Region | None = None
        self.prev: Block | None = None
        self.next: Block | None = None
        # Two indexes, each kept up once it has been asked for: by `Op.is_before`, and by `symbol_index`.
        self.is_ordered = False
        self.symbols: dict[str, Op] | None = None

    @property
    def ops(self) -> list[Op]:
        """A snapshot, so the block may change while it is looped over."""
        ops = []
        op = self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    @property
    def arg_types(self) -> tuple[Type, ...]:
        return types_of(self.args)

    @property
    def parent_op(self) -> Op | None:
        return self.parent.parent if self.parent is not None else None

    @property
    def is_entry(self) -> bool:
        return self.prev is None

    @property
    def terminator(self) -> Op | None:
        last = self.last
        return last if last is not None and last.trait_bits & (TERMINATOR | UNREGISTERED) else None

    @property
    def successors(self) -> Sequence[Block]:
        return self.last.successors if self.last is not None else ()

    @property
    def predecessors(self) -> list[Block]:
        """One for each branch to this block, newest first."""
        found = []
        use = self.newest_use
        while use is not None:
            if use.op.parent is not None:
                found.append(use.op.parent)
            use = use.older
        return found

    def add_arg(self, type: Type, loc: Location = UNKNOWN, at: int | None = None) -> BlockArgument:
        arg = BlockArgument(type, self, loc)
        self.args.insert(len(self.args) if at is None else at, arg)
        return arg

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Move `op` in before `before`, or to the end."""
        op._check_alive()
        if op is before or (before is not None and before.parent is not self):
            raise ValueError(f"cannot insert before {before!r}, which is not another op of this block")
        if op.regions and self.parent is not None and _is_within(self.parent.parent, op):
            raise ValueError(f"cannot insert {op!r} into itself")
        if op.parent is not None:
            op.parent.remove(op)
        prev = self.last if before is None else before.prev
        op.parent, op.prev, op.next = self, prev, before
        if before is None:
            self.last = op
        else:
            before.prev = op
        if prev is None:
            self.first = op
        else:
            prev.next = op
        if self.is_ordered:
            _make_room(op)
        if self.symbols is not None:
            self.note_symbol(op)

    def remove(self, op: Operation) -> None:
        prev, following = op.prev, op.next
        if prev is None:
            self.first = following
        else:
            prev.next = following
        if following is None:
            self.last = prev
        else:
            following.prev = prev
        op.parent = op.prev = op.next = None
        if self.symbols is not None:
            self.forget_symbol(op)

    def holds(self, op: Operation | None) -> bool:
        """Whether `op` is in this block, at any depth."""
        return op is not None and op.ancestor_in(self) is not None

    def number_ops(self) -> None:
        order, op = 0, self.first
        while op is not None:
            order += _ORDER_STEP
            op.block_order = order
            op = op.next
        self.is_ordered = True

    def symbol_index(self, rebuild: bool = False) -> dict[str, Op]:
        """The first op of each symbol name. The block keeps this up to date; do not change it."""
        if self.symbols is None or rebuild:
            self.symbols = {}
            op = self.last
            while op is not None:
                self.note_symbol(op)
                op = op.prev
        return self.symbols

    def note_symbol(self, op: Any) -> None:
        if self.symbols is not None and (name := _symbol_name(op)) is not None:
            self.symbols[name] = op

    def forget_symbol(self, op: Operation) -> None:
        if self.symbols is not None and (name := _symbol_name(op)) is not None and self.symbols.get(name) is op:
            del self.symbols[name]

    def take_ops(self, source: Block, before: Op | None = None, start: Op | None = None) -> None:
        """Move here the ops of `source`: all, or those from `start` on."""
        if source is self:
            raise ValueError("a block cannot take its own ops")
        op = source.first if start is None else start
        while op is not None:
            following = op.next
            self.insert(op, before)
            op = following

    def split(self, before: Op | None) -> Block:
        """Move `before` and all after it to a new block that follows this one."""
        assert self.parent
        rest = self.parent.insert(Block(), self.next)
        if before is not None:
            rest.take_ops(self, None, before)
        return rest

    def replace_uses(self, new: Block) -> None:
        """Make the branches to this block go to `new`."""
        for op in self.users:
            op.set_successors([new if each is self else each for each in op.successors])

    def detach(self) -> None:
        region, prev, following = self.parent, self.prev, self.next
        if region is None:
            return
        if prev is not None:
            prev.next = following
        else:
            region.first = following
        if following is not None:
            following.prev = prev
        else:
            region.last = prev
        self.parent = self.prev = self.next = None

    def erase(self) -> None:
        for op in self.ops:
            op.erase()
        self.detach()


def _make_room(new: Operation) -> None:
    """Number a new op. If its neighbours leave no gap, spread the next few out (Dietz and Sleator's way)."""
    low = 0 if new.prev is None else new.prev.block_order
    count, end = 1, new.next
    while end is not None and end.block_order - low <= (count + 1) * count:
        count, end = count + 1, end.next
    step = _ORDER_STEP if end is None else (end.block_order - low) // (count + 1)
    op: Operation | None = new
    while op is not None and op is not end:
        low += step
        op.block_order = low
        op = op.next


class Region:
    """A sequence of blocks, owned by an op."""

    __slots__ = ("first", "last", "parent")

    def __init__(self, *blocks: Block) -> None:
        self.first: Block | None = None
        self.last: Block | None = None
        self.parent: Op | None = None
        for block in blocks:
            self.insert(block)

    @property
    def blocks(self) -> list[Block]:
        """A snapshot, so the region may change while it is looped over."""
        blocks = []
        block = self.first
        while block is not None:
            blocks.append(block)
            block = block.next
        return blocks

    @property
    def is_empty(self) -> bool:
        return self.first is None

    @property
    def has_one_block(self) -> bool:
        return self.first is not None and self.first is self.last

    @property
    def entry(self) -> Block:
        assert self.first is not None, "the region is empty"
        return self.first

    @property
    def args(self) -> list[BlockArgument]:
        return self.first.args if self.first is not None else []

    def insert(self, block: Block, before: Block | None = None) -> Block:
        """Move `block` in before `before`, or to the end."""
        if block is before or (before is not None and before.parent is not self):
            raise ValueError("cannot insert before a block that is not another of this region")
        if block.first is not None and self.parent is not None and block.holds(self.parent):
            raise ValueError("cannot insert a block into an op that it holds")
        block.detach()
        prev = self.last if before is None else before.prev
        block.parent, block.prev, block.next = self, prev, before
        if before is None:
            self.last = block
        else:
            before.prev = block
        if prev is None:
            self.first = block
        else:
            prev.next = block
        return block

    def take_blocks(self, source: Region, before: Block | None = None) -> None:
        for block in source.blocks:
            self.insert(block, before)

    def walk(self) -> list[Op]:
        """A snapshot of the ops in this region at any depth, parents first."""
        return [inner for block in self.blocks for op in block.ops for inner in op.walk()]

    def contains(self, block: Block | None) -> bool:
        """Whether `block` is in this region, at any depth."""
        while block is not None and block.parent is not self:
            owner = block.parent.parent if block.parent is not None else None
            block = owner.parent if owner is not None else None
        return block is not None

    def clone(self, mapping: ValueMap | None = None) -> Region:
        """A deep copy. An argument that `mapping` already has is left out of the copy."""
        mapping = {} if mapping is None else mapping
        copy = self.copy_once(mapping, 0)
        _mend_early_uses(self.walk(), copy.walk(), mapping)
        return copy

    def copy_once(self, mapping: ValueMap, depth: int) -> Region:
        """The first half of cloning: a use that precedes its definition still names the old value."""
        copy = Region()
        blocks = self.blocks
        for block in blocks:
            new = mapping[block] = copy.insert(Block())
            for arg in block.args:
                if arg not in mapping:
                    mapping[arg] = new.add_arg(arg.type, arg.place)
        for block in blocks:
            new, op = mapping[block], block.first
            while op is not None:
                new.insert(op.copy_once(mapping, depth))
                op = op.next
        return copy
