"""What each handle stands for, and which handles can no longer be used."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gpuopt.analysis.flow import owner_of
from gpuopt.dialects.transform.types import AffineMapParamType, OperationType, ParamType, TypeParamType, sort_of
from gpuopt.ir import AffineMap, Attribute, BlockArgument, CompileError, IntegerAttr, Op, Type, Value
from gpuopt.ir.locations import Location

Item = Op | Value | Attribute
# What a meaning gives: the items of its one result, or a sequence that has those of each result.
# The items are one item, or None, or any nesting of sequences of those.
Outcome = Item | None | Sequence["Outcome"]
_CLASSES = {"ops": Op, "values": Value, "params": Attribute}


def _type_fault(type: Type, item: Item) -> str | None:
    if isinstance(type, OperationType) and isinstance(item, Op) and item.name != type.op_name:
        return f"incompatible payload operation name expected {type.op_name} vs {item.name}"
    if isinstance(type, ParamType):
        if not isinstance(item, IntegerAttr):
            return f"expected parameter to be an integer attribute, got {item}"
        if item.type is not type.element:
            wanted = f"to match the parameter type ('{type.element}')"
            return f"expected the type of the parameter attribute ('{item.type}') {wanted}"
    if isinstance(type, AffineMapParamType) and not isinstance(item, AffineMap):
        return f"expected affine map attribute, got {item}"
    if isinstance(type, TypeParamType) and not isinstance(item, Type):
        return f"expected type attribute, got {item}"
    return None


def _exists(item: Item | None) -> bool:
    """A pass may erase ops without telling a listener."""
    if isinstance(item, Value):
        item = owner_of(item)
    return item is not None and not (isinstance(item, Op) and item.is_erased)


class Handles:
    """The items of each handle. Replacing or consuming one takes no time for the items that it does not concern."""

    def __init__(self) -> None:
        self._items: dict[Value, list[Item | None]] = {}  # None where one is gone
        self._places: dict[Item, dict[Value, list[int]]] = {}  # of each op and value, in each handle
        self._invalid: dict[Value, tuple[str, list[tuple[Location, str]]]] = {}  # the error and notes for a use

    def items(self, handle: Value) -> list[Item]:
        return [item for item in self._items.get(handle, ()) if item is not None and _exists(item)]

    def bind(self, handle: Value, items: Iterable[Item]) -> None:
        self.forget(handle)
        listed, sort = list(items), sort_of(handle.type)
        for position, item in enumerate(listed):
            if sort is None or not isinstance(item, _CLASSES[sort]):
                raise CompileError(f"a handle of type '{handle.type}' cannot stand for {item!r}", handle.loc)
            if fault := _type_fault(handle.type, item):
                error = CompileError(fault, handle.loc)
                raise error.note(item.loc, "payload operation") if isinstance(item, Op) else error
            if sort != "params":
                self._places.setdefault(item, {}).setdefault(handle, []).append(position)
        self._items[handle] = [*listed]

    def forget(self, handle: Value) -> None:
        self._invalid.pop(handle, None)
        for item in self._items.pop(handle, ()):
            if item is not None and item in self._places:
                self._places[item].pop(handle, None)

    def holding(self, item: Op | Value) -> list[Value]:
        """The valid handles that have this item."""
        return [handle for handle in self._places.get(item, ()) if handle not in self._invalid]

    def replace(self, old: Op | Value, new: Op | Value | None) -> None:
        """Let the handles that have `old` have `new`, or lose it."""
        for handle, positions in self._places.pop(old, {}).items():
            is_kept = new is not None and handle not in self._invalid and not _type_fault(handle.type, new)
            for position in positions:
                self._items[handle][position] = new if is_kept else None
            if new is not None and is_kept:
                self._places.setdefault(new, {}).setdefault(handle, []).extend(positions)

    def check_use(self, user: Op, handle: Value) -> None:
        if handle in self._invalid:
            message, notes = self._invalid[handle]
            error = user.error(message)
            for loc, text in notes:
                error.note(loc, text)
            raise error

    def consume(self, consumer: Op, number: int) -> None:
        """Invalidate an operand, and every handle to what it has or to anything nested in that."""
        consumed = consumer.operands[number]
        culprit = f"invalidated by this transform op that consumes its operand #{number}"
        items = self.items(consumed)
        if not items:
            message = (
                "uses a handle associated with empty payload and invalidated by a previously executed transform op"
            )
            self._invalid[consumed] = message, [(consumer.loc, culprit)]
        culprit += " and invalidates all handles to payload IR entities associated with this operand"
        cause = consumer.loc, f"{culprit} and entities nested in them"
        for ancestor in [op for item in items for op in _ops_of(item)]:
            for op in ancestor.walk():
                self._invalidate_at(op, ancestor, cause)

    def _invalidate_at(self, op: Op, ancestor: Op, cause: tuple[Location, str]) -> None:
        message = "uses a handle invalidated by a previously executed transform op"
        for handle in self.holding(op):
            notes = [(handle.loc, "handle to invalidated ops"), cause, (ancestor.loc, "ancestor payload op")]
            self._invalid[handle] = message, [*notes, (op.loc, "nested payload op")]
        for value in (*op.results, *op.region_arguments):
            for handle in self.holding(value):
                owner = ancestor.loc, "ancestor op associated with the consumed handle"
                notes = [(handle.loc, "invalidated handle"), cause, owner, (op.loc, _definition_text(value))]
                self._invalid[handle] = message, [*notes, (value.loc, "payload value")]


def _ops_of(item: Item) -> Sequence[Op]:
    """Those that go with it when it is consumed."""
    if isinstance(item, BlockArgument):
        return item.block.ops
    op = item.op if isinstance(item, Value) else item
    return [op] if isinstance(op, Op) else ()


def _definition_text(value: Value) -> str:
    if not isinstance(value, BlockArgument):
        return f"op defining the value as result #{value.index}"
    block, region = place_of(value)
    return f"op defining the value as block argument #{value.index} of block #{block} in region #{region}"


def place_of(argument: BlockArgument) -> tuple[int, int]:
    """The number of its block in its region, and of that region in its op."""
    block = argument.block
    assert block.parent and block.parent_op
    return block.parent.blocks.index(block), block.parent_op.regions.index(block.parent)
