"""The operation: its place in the IR, and the hooks that a declared op may override."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from gpuopt.ir.blocks import Block, Region, ValueMap
from gpuopt.ir.builtin.attributes import NO_ATTRS, DictAttr, StringAttr
from gpuopt.ir.declare.declaration import Declaration, OpMeta
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import UNKNOWN, Location
from gpuopt.ir.traits import PURE, RECURSIVE_EFFECTS, UNREGISTERED
from gpuopt.ir.values import FEW_USES, Value

if TYPE_CHECKING:
    from gpuopt.ir.syntax import Parser, Printer

_type_of = attrgetter("type")
AnyOp = TypeVar("AnyOp", bound="Op")
Effect = tuple[int, Value | None]  # READ, WRITE, ALLOCATE or FREE, and on what, if known


class OpNode:
    """The state of an op. Change `operands` and `successors` only through the methods."""

    __slots__ = ("attrs", "loc", "next", "operands", "parent", "prev", "regions", "results", "successors")
    operands: list[Value]
    results: tuple[Value, ...]
    attrs: DictAttr  # properties and discardable attributes alike
    regions: tuple[Region, ...]
    successors: tuple[Block, ...]
    parent: Block | None
    prev: Op | None
    next: Op | None
    loc: Location


class Op(OpNode, metaclass=OpMeta):
    """An operation. A subclass declares one kind of op; `fields.py` says how."""

    name: ClassVar[str] = ""
    dialect: ClassVar[str] = ""
    traits: ClassVar[int] = 0
    declaration: ClassVar[Declaration]
    syntax: ClassVar[str | None] = None  # see `gpuopt.ir.format`
    parents: ClassVar[tuple[str, ...]] = ()  # the ops that may hold this one; any if empty
    implicit_terminator: ClassVar[str | None] = None  # ends each block; the syntax may omit it
    default_dialect: ClassVar[str] = ""  # its prefix is left out in this op's regions
    global_effects: ClassVar[int] = 0  # memory effects on no value in particular
    describe: ClassVar[Callable[[Op], str]] = repr  # for messages; importing the printer improves it

    if TYPE_CHECKING:

        def __init_subclass__(cls, name: str = "", traits: int = 0) -> None: ...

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
        op: Any = OpNode()  # filled in before it gets its class, since Python is slow where classes vary
        op.operands = [*operands]
        for value in op.operands:
            value.uses.append(op)
        results = []
        for type in result_types:
            results.append(Value(type, op))
        op.results = tuple(results)
        op.attrs = cls.declaration.with_defaults[attrs if isinstance(attrs, DictAttr) else DictAttr.of(attrs)]
        op.regions = op.successors = ()
        if regions or successors:
            op.regions, op.successors = tuple(regions), tuple(successors)
            for region in op.regions:
                region.parent = op
            for block in op.successors:
                block.uses.append(op)
        op.parent = op.prev = op.next = None
        op.loc = loc
        op.__class__ = cls
        made: Self = op
        return made

    # Hooks. Unless an op has regions or successors, `verify_types` and `verify` run once for all
    # ops with the same attributes and types, so they must look at nothing else.

    @classmethod
    def parse(cls, p: Parser) -> Op:
        """Read what follows the name in custom form."""
        if cls.syntax is None:
            raise p.error("has no custom assembly form", p.op_start)
        return cls.declaration.reader(p)

    def print(self, p: Printer) -> None:
        """Write what follows the name in custom form."""
        self.declaration.writer(self, p)

    def name_hints(self) -> Sequence[str | None]:
        """A name for each result in custom form; None or too few leave them numbered."""
        return self.declaration.name_hints(self)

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
        return self.attrs.get("value")

    def successor_operands(self, index: int) -> range | None:
        """Which operands are passed to the successor at `index`; None if that is not known."""
        return self.declaration.successor_operands(self, index)

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        """Change what is passed to a successor for which `successor_operands` is known."""
        setattr(self, self.declaration.by_role["successor"][index].passes, values)

    def effects(self) -> list[Effect] | None:
        """The op's own memory effects, not those of its regions. None means that any may occur."""
        if self.traits & PURE:
            return []
        return self.declaration.effects(self) or ([] if self.traits & RECURSIVE_EFFECTS else None)

    # Reading.

    @property
    def result(self) -> Value:
        (only,) = self.results
        return only

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return tuple(map(_type_of, self.operands))

    @property
    def result_types(self) -> tuple[Type, ...]:
        return tuple(map(_type_of, self.results))

    @property
    def is_unused(self) -> bool:
        for value in self.results:  # noqa: SIM110 (a generator is slower)
            if value.uses:
                return False
        return True

    @property
    def symbol_name(self) -> str | None:
        name = self.attrs.get("sym_name")
        return name.value if isinstance(name, StringAttr) else None

    @property
    def discardable_attrs(self) -> dict[str, Attribute]:
        """The attributes that are not properties of this op."""
        inherent = self.declaration.property_names
        return {name: attr for name, attr in self.attrs.items if name not in inherent}

    @property
    def parent_op(self) -> Op | None:
        block = self.parent
        return block.parent.parent if block and block.parent else None

    def ancestors(self) -> Iterator[Op]:
        """The ops around this one, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def enclosing(self, kind: type[AnyOp]) -> AnyOp | None:
        op = self.parent_op
        while op is not None and not isinstance(op, kind):
            op = op.parent_op
        return op

    def contains(self, other: Op) -> bool:
        """Whether `other` is this op or is nested in it."""
        return other is self or self in other.ancestors()

    def is_before(self, other: Op) -> bool:
        """Whether this op precedes `other` in the block that holds both."""
        block = self.parent
        assert block
        if block.order is None:
            block.order = {op: position for position, op in enumerate(block.ops)}
        return block.order[self] < block.order[other]

    def walk(self) -> list[Op]:
        """A snapshot of this op and all in it, parents first."""
        found = [self]
        _collect(self, found, True)
        return found

    def walk_post(self) -> list[Op]:
        """A snapshot of this op and all in it, parents last, as MLIR walks by default."""
        found: list[Op] = []
        _collect(self, found, False)
        found.append(self)
        return found

    def find(self, kind: type[AnyOp]) -> list[AnyOp]:
        """The ops of one kind in `walk_post`."""
        ops: list[Any] = self.walk_post()
        kinds = {each for each in set(map(type, ops)) if issubclass(each, kind)}
        return [op for op in ops if type(op) in kinds] if kinds else []

    # Changing.

    def set_attr(self, name: str, value: Attribute | None) -> None:
        """Set an attribute or property; None removes it."""
        self.set_attrs({name: value})

    def set_attrs(self, changes: Mapping[str, Attribute | None]) -> Self:
        if "sym_name" in changes and self.parent and self.parent.symbols is not None:
            block, following = self.parent, self.next
            self.detach()
            self.attrs = self.attrs.updated(changes)
            block.insert(self, following)
        elif changes:
            self.attrs = self.attrs.updated(changes)
        return self

    def set_operand(self, index: int, value: Value) -> None:
        self.operands[index].drop_use(self)
        self.operands[index] = value
        value.uses.append(self)

    def set_operands(self, values: Iterable[Value]) -> None:
        new = list(values)
        for value in self.operands:
            value.drop_use(self)
        self.operands = new
        for value in new:
            value.uses.append(self)

    def set_successors(self, blocks: Iterable[Block]) -> None:
        new = tuple(blocks)
        for block in self.successors:
            block.drop_use(self)
        self.successors = new
        for block in new:
            block.uses.append(self)

    def replace_uses(self, values: Sequence[Value]) -> None:
        for old, new in zip(self.results, values, strict=True):
            old.replace_uses(new)

    def detach(self) -> None:
        """Unlink from the block. The op keeps its operands, and can be inserted elsewhere."""
        block, prev, following = self.parent, self.prev, self.next
        if block is None:
            return
        if prev is None:
            block.first = following
        else:
            prev.next = following
        if following is None:
            block.last = prev
        else:
            following.prev = prev
        self.parent = self.prev = self.next = None
        if block.symbols and block.symbols.get(name := self.symbol_name or "") is self:
            del block.symbols[name]

    def move_before(self, other: Op) -> None:
        assert other.parent
        if other is not self:
            self.detach()
            other.parent.insert(self, other)

    def move_after(self, other: Op) -> None:
        assert other.parent
        if other is not self:
            self.detach()
            other.parent.insert(self, other.next)

    def erase(self) -> None:
        """Unlink, and stop using anything. An erased op can still be read, and has no `parent`."""
        self.detach()
        for value in self.operands:
            if len(uses := value.uses) <= FEW_USES:
                uses.remove(self)
            else:
                value.drop_use(self)
        if self.successors or self.regions:
            for target in self.successors:
                target.drop_use(self)
            for region in self.regions:
                for block in region.blocks:
                    for op in block.ops:
                        op.erase()

    def clone(self, mapping: ValueMap | None = None) -> Self:
        """A detached deep copy. Operands go through `mapping`, which gains the copy's values."""
        mapping = {} if mapping is None else mapping
        copy = self.copy_once(mapping)
        if self.regions:
            for op in copy.walk()[1:]:
                op.remap(mapping)
        return copy

    def copy_once(self, mapping: ValueMap) -> Self:
        """The first half of cloning: a use that precedes its definition still names the old value."""
        copy = self.create(
            [mapping.get(value, value) for value in self.operands],
            self.result_types,
            self.attrs,
            [region.copy_once(mapping) for region in self.regions],
            [mapping.get(block, block) for block in self.successors],
            self.loc,
        )
        mapping.update(zip(self.results, copy.results, strict=True))
        return copy

    def remap(self, mapping: ValueMap) -> None:
        for position, value in enumerate(self.operands):
            if value in mapping:
                self.set_operand(position, mapping[value])

    def error(self, message: str) -> CompileError:
        """An error to raise, worded `'name' op message`."""
        return CompileError(f"'{self.name}' op {message}", self.loc)

    def plain_error(self, message: str) -> CompileError:
        """An error to raise, without the op's name."""
        return CompileError(message, self.loc)

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def __str__(self) -> str:
        return Op.describe(self)


def _collect(parent: Op, found: list[Op], parents_first: bool) -> None:
    for region in parent.regions:
        block = region.first
        while block is not None:
            op = block.first
            while op is not None:
                if not op.regions:
                    found.append(op)
                elif parents_first:
                    found.append(op)
                    _collect(op, found, True)
                else:
                    _collect(op, found, False)
                    found.append(op)
                op = op.next
            block = block.next


class UnregisteredOp(Op, traits=UNREGISTERED):
    """An op that we do not model. Each name has a subclass, from `unregistered_op`."""

    # The key in `attrs` of the whole `<...>` attribute. No attribute can have an empty name.
    PROPERTIES: ClassVar[str] = ""


_unregistered: dict[str, Any] = {}


def unregistered_op(name: str) -> type[Op]:
    if name not in _unregistered:
        _unregistered[name] = OpMeta("UnregisteredOp", (UnregisteredOp,), {"name": name})
    kind: type[Op] = _unregistered[name]
    return kind
