"""The reads and writes of an op, and the cell that each touches."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from gpuopt.analysis.affine.expressions import linear_of
from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import affine, memref
from gpuopt.dialects.affine.compose import compose
from gpuopt.interfaces.memory import GlobalAddress, MemoryAccess, ViewLike, view_source
from gpuopt.interfaces.models import Models
from gpuopt.interfaces.reshapes import Regrouping
from gpuopt.ir import ALLOCATE, FREE, PURE, READ, WRITE, AffineExpr, MemRefType, Op, Value

_MAX_VIEWS = 32

# For an op that is no plain load or store: the first cell of its one buffer that it may touch, and how many along
# each dimension. Without a model it may touch them all.
Box = tuple[Sequence[Value], Sequence[int]]
BOXES: Models[Callable[[Any], Box | None]] = Models({"vector": "gpuopt.analysis.affine.models.vector"})
BOXES.on(memref.AtomicRMW, memref.GenericAtomicRMW)(lambda op: (op.indices, [1] * len(op.indices)))


class Access(NamedTuple):
    """`kinds` has `READ`, `WRITE` or `FREE`. Without a `buffer`, it may touch anything."""

    op: Op
    buffer: Value | None
    kinds: int

    @property
    def is_write(self) -> bool:
        return bool(self.kinds & (WRITE | FREE))

    @property
    def is_plain(self) -> bool:
        """Whether it is a load or a store, and so can be repeated or dropped."""
        return isinstance(self.op, MemoryAccess)


def accesses_in(root: Op) -> list[Access]:
    """Those of `root` and of all in it, in the order of the text."""
    found: list[Access] = []
    for op in root.walk():
        if op.traits & PURE:
            continue
        effects = op.effects()
        kinds: dict[Value | None, int] = {None: READ | WRITE} if effects is None else {}
        for kind, buffer in effects or ():
            if kind != ALLOCATE:
                kinds[buffer] = kinds.get(buffer, 0) | kind
        found += [Access(op, buffer, each) for buffer, each in kinds.items()]
    return found


def grouped(accesses: Sequence[Access]) -> list[list[Access]]:
    """Those in one group may conflict with the same others."""
    groups: dict[object, list[Access]] = {}
    for access in accesses:
        groups.setdefault((access.buffer or access.op.name, access.is_write), []).append(access)
    return list(groups.values())


def without_repeats(accesses: list[Access]) -> list[Access]:
    """One of those that do the same to the same cell in the same block."""
    first: dict[object, Access] = {}
    for access in accesses:
        op = access.op
        cell: Hashable
        if isinstance(op, MemoryAccess):
            _, map, operands = op.parts
            cell = map, *operands, op.extent
        else:
            cell = op.name, op.attrs, *op.operands
        first.setdefault((op.parent, access.buffer, access.kinds, cell), access)
    return list(first.values())


def subscripts_of(access: Access, facts: Facts) -> list[Linear] | None:
    """Those of a cell that it may touch. None if the buffer has no rank."""
    op, buffer = access.op, access.buffer
    if buffer is None or not isinstance(buffer.type, MemRefType):
        return None
    if isinstance(op, MemoryAccess) and (shape := op.extent) is not None and len(shape) == buffer.type.rank:
        starts, extent = facts.results(*op.parts[1:]), list(shape)
    elif (model := BOXES.of(op)) and (box := model(op)):
        starts, extent, facts.is_exact = [facts.of(each) for each in box[0]], list(box[1]), False
    else:
        facts.is_exact = False
        return [_below(facts.of(buffer, dim), facts) for dim in range(buffer.type.rank)]
    pairs = zip(starts, extent, strict=True)
    return [start if size == 1 else start + _below(Linear(size), facts) for start, size in pairs]


def cell_of(op: MemoryAccess) -> Hashable:
    """What is equal for two accesses of the same type to the same cells."""

    def meaning(expr: AffineExpr) -> Linear:
        value = operands[map.inputs.index(expr)]
        return Linear.of(value) if value.const is None else Linear(value.const)

    buffer, map, operands = op.parts
    if any([isinstance(value.op, affine.Apply) for value in operands]):
        map, operands = compose(map, operands)
    return buffer, op.moved.type, *[linear_of(expr, meaning) for expr in map.results]


def _below(limit: Linear, facts: Facts) -> Linear:
    found = facts.unknown()
    facts.assume(found, limit - found - 1)
    return found


def views_under(buffer: Value) -> list[Value]:
    """The buffer, and then each that it is a cast, a subview or a reshape of."""
    views = [buffer]
    while len(views) < _MAX_VIEWS and (source := view_source(views[-1])) and isinstance(source.type, MemRefType):
        op = views[-1].op
        if not isinstance(op, (memref.SubView, Regrouping)) and not (isinstance(op, ViewLike) and op.keeps_indices):
            break
        views.append(source)
    return views


def array_named(view: Value) -> Value | Op:
    """Two views that name the same array give each cell the same subscripts."""
    return (view.op.resolve() if isinstance(view.op, GlobalAddress) else None) or view


def in_source(view: Value, subscripts: list[Linear], facts: Facts) -> list[Linear]:
    """The subscripts of a cell of `view` in the next of `views_under`."""
    op = view.op
    if isinstance(op, memref.ExpandShape):
        return [_joined(view, group, subscripts, facts) for group in op.reassociation]
    if isinstance(op, memref.CollapseShape):
        assert isinstance(op.src.type, MemRefType)
        parts = [_below(facts.of(op.src, dim), facts) for dim in range(op.src.type.rank)]
        groups = zip(op.reassociation, subscripts, strict=True)
        facts.system.equalities += [_joined(op.src, group, parts, facts) - whole for group, whole in groups]
        return parts
    if not isinstance(op, memref.SubView):
        return subscripts
    remaining, dropped = iter(subscripts), op.dropped_dims
    found = []
    for dim, (offset, stride) in enumerate(zip(op.mixed_offsets, op.mixed_strides, strict=True)):
        position = Linear() if dim in dropped else next(remaining)
        factor = facts.of(stride).number
        found.append(facts.unknown() if factor is None else facts.of(offset) + position * factor)
    return found


def _joined(view: Value, group: Sequence[int], subscripts: Sequence[Linear], facts: Facts) -> Linear:
    """The one subscript that those of some neighbouring dimensions amount to."""
    total = subscripts[group[0]]
    for dim in group[1:]:
        size = facts.of(view, dim).number
        total = facts.unknown() if size is None else total * size + subscripts[dim]
    return total
