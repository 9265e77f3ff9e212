"""The pass that works out how every tensor is spread over a grid, from the few that say so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Literal, NamedTuple

from gpuopt.dialects import linalg, shard, tensor, tosa
from gpuopt.dialects.shard.attributes import SplitAxes
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import CONSTANT, ELEMENTWISE, TERMINATOR, AffineDim, AffineMap, Builder, Op, TensorType, Value

Axes = tuple[int, ...]
_MOST_CHOICES = 4096  # an op with many annotated operands has too many to try them all


class _Spread(NamedTuple):
    """The grid's axes for each dimension of a tensor, or for each loop of an op."""

    grid: str
    axes: tuple[Axes, ...]

    @classmethod
    def of(cls, grid: str, axes: Sequence[Axes]) -> _Spread:
        """Dimensions at the end that are not split are left out, but one stays."""
        used = max((dim for dim, each in enumerate(axes) if each), default=0)
        return cls(grid, tuple(axes[: used + 1]))

    def build(self, b: Builder) -> Value:
        return b(shard.Sharding(self.grid, SplitAxes(self.axes), (), ()))


def _spread_of(mark: shard.Shard) -> _Spread:
    if not isinstance(given := mark.sharding.op, shard.Sharding):
        raise mark.error("must take its sharding from a 'shard.sharding'")
    return _Spread.of(given.grid, given.split_axes.axes)


def _maps(op: Op) -> Sequence[AffineMap]:
    """From the loops to the indices of each operand, and then of each result."""
    if isinstance(op, linalg.Structured):
        return [*op.indexing_maps, *op.init_maps[: len(op.results)]]
    if isinstance(op, tosa.MatMul):
        return [picking(4, dims) for dims in ([0, 1, 3], [0, 3, 2], [], [], [0, 1, 2])]
    if not op.traits & (ELEMENTWISE | CONSTANT) and not isinstance(op, (tosa.Elementwise, tensor.Empty, tensor.Splat)):
        raise op.error("sharding interface is not implemented.")
    ranks = [value.type.rank if isinstance(value.type, TensorType) else 0 for value in (*op.operands, *op.results)]
    return [picking(ranks[-1], range(rank) if rank == ranks[-1] else ()) for rank in ranks]


def _marks(op: Op) -> list[list[tuple[shard.Shard, bool]]]:
    """Next to each operand and each result, the annotations, and whether each is meant for this op."""
    before = [
        [(value.op, value.op.annotate_for_users)] if isinstance(value.op, shard.Shard) else [] for value in op.operands
    ]
    after = [
        [(user, not user.annotate_for_users) for user in value.users if isinstance(user, shard.Shard)]
        for value in op.results
    ]
    return before + after


def _options(marks: Sequence[tuple[shard.Shard, bool]]) -> list[_Spread | None]:
    """What is meant for the op binds it. What is meant for its neighbours is worth a try."""
    binding = [mark for mark, is_meant in marks if is_meant]
    if binding:
        return [_spread_of(binding[0])]
    return [_spread_of(marks[0][0]), None] if marks else [None]


def _of_loops(maps: Sequence[AffineMap], spreads: Sequence[_Spread | None]) -> _Spread | None:
    """None if they say nothing, or contradict each other."""
    loops: list[Axes] = [()] * maps[0].num_dims
    for map, spread in zip(maps, spreads, strict=True):
        if spread is None:
            continue
        for expr, axes in zip(map.results, spread.axes, strict=False):
            if not isinstance(expr, AffineDim):
                if axes:
                    return None
            elif loops[expr.position] != axes:
                if loops[expr.position] or any(axis in other for other in loops for axis in axes):
                    return None
                loops[expr.position] = axes
    grids = {spread.grid for spread in spreads if spread}
    return _Spread(grids.pop(), tuple(loops)) if len(grids) == 1 else None


def _of_values(maps: Sequence[AffineMap], loops: _Spread) -> list[_Spread]:
    rows = [[loops.axes[expr.position] if isinstance(expr, AffineDim) else () for expr in map.results] for map in maps]
    return [_Spread.of(loops.grid, row) for row in rows]


def _plans(op: Op) -> Iterator[tuple[int, list[_Spread]]]:
    """Each way to spread the op's tensors, and its cost: 1 if data must move, and 2 if that defies an annotation."""
    maps, marks, count = _maps(op), _marks(op), len(op.operands)
    order = [*range(count, len(maps)), *range(count)]  # the results have the first say
    for choice in islice(product(*[_options(marks[number]) for number in order]), _MOST_CHOICES):
        if loops := _of_loops([maps[number] for number in order], choice):
            spreads = _of_values(maps, loops)
            pairs = zip(marks, spreads, strict=True)
            defied = [is_meant for near, spread in pairs for mark, is_meant in near if _spread_of(mark) != spread]
            yield max([2 if is_meant else 1 for is_meant in defied], default=0), spreads


def _mark_result(b: Builder, value: Value, spread: _Spread) -> None:
    mark: Op | None = None
    for user in value.users:
        defines = isinstance(user, shard.Shard) and not user.annotate_for_users
        if isinstance(user, shard.Shard) and defines and _spread_of(user) == spread:
            mark = mark or user
            continue
        if mark is None:
            b.move_after_definition(value)
            mark = b.insert(shard.Shard(value, spread.build(b), value.type))
        marked, sharding = mark.result, mark.operands[1]
        if defines:  # its own annotation now describes a copy
            marked = b.move_after(mark)(shard.Shard(marked, sharding, value.type, True))
        value.replace_uses(marked, {user}.__contains__)


def _mark_operand(b: Builder, op: Op, number: int, spread: _Spread) -> None:
    old = value = op.operands[number]
    is_for_users = isinstance(old.op, shard.Shard) and old.op.annotate_for_users
    if isinstance(old.op, shard.Shard) and is_for_users and _spread_of(old.op) == spread:
        return
    sharding = spread.build(b.move_before(op))
    if is_for_users:
        value = b(shard.Shard(value, sharding, value.type))
    op.set_operand(number, b(shard.Shard(value, sharding, value.type, True)))


def _visit(op: Op) -> None:
    if op.traits & TERMINATOR or op.dialect == "shard":
        return
    if not any(isinstance(type, TensorType) for type in (*op.operand_types, *op.result_types)):
        return
    if not (plans := list(_plans(op))):
        return
    _, spreads = min(plans, key=lambda plan: plan[0])
    b = Builder(op.loc)
    for value, spread in zip(op.results, spreads[len(op.operands) :], strict=True):
        if isinstance(value.type, TensorType):
            _mark_result(b, value, spread)
    for number, type in enumerate(op.operand_types):
        if isinstance(type, TensorType):
            _mark_operand(b, op, number, spreads[number])


Traversal = Literal["forward", "backward", "forward-backward", "backward-forward"]


def sharding_propagation(function: Op, *, traversal: Traversal = "backward-forward") -> None:
    """Annotate the tensors of each structured or elementwise op with `shard.shard`, as its neighbours suggest.

        %a = shard.shard %t to %by_rows : tensor<8x4xf32>
        %r = math.exp %a : tensor<8x4xf32>

    becomes

        %a = shard.shard %t to %by_rows : tensor<8x4xf32>
        %0 = shard.shard %a to %by_rows annotate_for_users : tensor<8x4xf32>
        %1 = math.exp %0 : tensor<8x4xf32>
        %r = shard.shard %1 to %by_rows : tensor<8x4xf32>

    Each op is given the way to split its loops over the grid that moves the least data.
    """
    body = function.regions[0]
    if body.is_empty:
        return
    if not body.has_one_block:
        raise function.error("only one block is supported!")
    for direction in traversal.split("-"):
        ops = body.entry.ops
        for op in ops if direction == "forward" else ops[::-1]:
            _visit(op)
