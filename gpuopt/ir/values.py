"""SSA values and their uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from gpuopt.ir.builtin.attributes import FloatAttr, IntegerAttr
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.locations import UNKNOWN, Location
from gpuopt.ir.traits import CONSTANT

if TYPE_CHECKING:
    from gpuopt.ir.blocks import Block
    from gpuopt.ir.operation import Op

FEW_USES = 48


class _ManyUses:
    """Stands in for a long list of uses, from which removal would not take constant time."""

    __slots__ = ("_counts", "_total")

    def __init__(self, uses: list[Op]) -> None:
        self._counts: dict[Op, int] = {}
        self._total = 0
        for op in uses:
            self.append(op)

    def append(self, op: Op) -> None:
        self._counts[op] = self._counts.get(op, 0) + 1
        self._total += 1

    def remove(self, op: Op) -> None:
        self._total -= 1
        if self._counts[op] == 1:
            del self._counts[op]
        else:
            self._counts[op] -= 1

    def __len__(self) -> int:
        return self._total

    def __iter__(self) -> Iterator[Op]:
        return (op for op, count in self._counts.items() for _ in range(count))


class Used:
    """A value or a block: `uses` holds the using op once for each use, oldest first."""

    __slots__ = ("uses",)
    uses: list[Op] | _ManyUses

    @property
    def users(self) -> list[Op]:
        """The ops that use this, each once, newest first: the order in which MLIR visits them."""
        uses = [*self.uses]
        return uses if len(uses) < 2 else [*dict.fromkeys(reversed(uses))]

    def drop_use(self, op: Op) -> None:
        uses = self.uses
        if len(uses) > FEW_USES and isinstance(uses, list):
            uses = self.uses = _ManyUses(uses)
        uses.remove(op)


class Value(Used):
    """The result of `op`, or a `BlockArgument`, whose `op` is None."""

    __slots__ = ("name", "op", "type")
    name: str  # what the printer last called it

    def __init__(self, type: Type, op: Op | None = None) -> None:
        self.type = type
        self.op = op
        self.uses = []

    @property
    def block(self) -> Block | None:
        """The block that defines this value."""
        return self.op.parent if self.op else None

    @property
    def index(self) -> int:
        """The position among its op's results, or its block's arguments."""
        assert self.op
        return self.op.results.index(self)

    @property
    def loc(self) -> Location:
        return self.op.loc if self.op else UNKNOWN

    @property
    def const_attr(self) -> Attribute | None:
        """The attribute that a constant op gives this value."""
        op = self.op
        return op.constant() if op is not None and op.traits & CONSTANT else None

    @property
    def const(self) -> Any:
        """The Python number of a scalar constant, or None."""
        attr = self.const_attr
        return attr.value if isinstance(attr, (IntegerAttr, FloatAttr)) else None

    def replace_uses(self, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        """Make this value's users, or those that `where` picks, use `new`."""
        if new is self:
            return
        uses, self.uses = list(self.uses), []
        for user in reversed(uses):
            if where is None or where(user):
                operands = user.operands
                operands[operands.index(self)] = new
                new.uses.append(user)
        if where is not None:
            self.uses = [user for user in uses if self in user.operands]

    def __repr__(self) -> str:
        return f"<{self.op.name if self.op else 'block argument'}: {self.type}>"


class BlockArgument(Value):
    __slots__ = ("owner", "place")

    def __init__(self, type: Type, owner: Block, loc: Location = UNKNOWN) -> None:
        self.type = type
        self.op = None
        self.uses = []
        self.owner = owner
        self.place = loc

    @property
    def block(self) -> Block:
        return self.owner

    @property
    def index(self) -> int:
        return self.owner.args.index(self)

    @property
    def loc(self) -> Location:
        return self.place
