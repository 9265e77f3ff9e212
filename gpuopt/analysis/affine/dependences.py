"""When two accesses touch the same cell. What cannot be told is taken to be possible."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gpuopt.analysis.affine.accesses import (
    Access,
    accesses_in,
    array_named,
    grouped,
    in_source,
    subscripts_of,
    views_under,
    without_repeats,
)
from gpuopt.analysis.affine.facts import Facts, is_inside
from gpuopt.analysis.affine.linear import Linear
from gpuopt.analysis.affine.systems import System
from gpuopt.analysis.aliases import Aliases, Origin
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.memory import Allocation, GlobalAddress, buffer_of
from gpuopt.ir import READ, UNREGISTERED, WRITE, MemRefType, Op, Value

MAX_PAIRS = 2000  # besides one for each access


class Case(NamedTuple):
    """Some numbers that are zero, and some that are more."""

    zero: Sequence[Linear] = ()
    positive: Sequence[Linear] = ()


def lexically_positive(distances: Sequence[Linear]) -> list[Case]:
    """The ways in which the first distance that is not zero is positive."""
    return [Case(distances[:position], [each]) for position, each in enumerate(distances)]


def path_to(op: Op, root: Op) -> list[Op]:
    """The ops from `root` down to `op`, with both."""
    path = [op]
    while path[-1] is not root and (parent := path[-1].parent_op) is not None:
        path.append(parent)
    return path[::-1]


class Meeting:
    """A run of one access and a run of another, at the same cell.

    Each has its own values inside its root, in `first` and `second`. All values outside the roots are `shared`, so the
    two runs are in one iteration of each loop around the roots.
    """

    def __init__(
        self, accesses: tuple[Access, Access], roots: tuple[Op, Op], stop: Callable[[Value], bool] | None = None
    ) -> None:
        self.accesses, self.roots = accesses, roots
        self.shared = Facts(stop)
        self._instances: list[Facts] = []
        self.first, self.second = [self.instance(root, each.op) for root, each in zip(roots, accesses, strict=True)]
        self._same_cell = [each for each in self._differences() if each != Linear()]

    def instance(self, root: Op, op: Op) -> Facts:
        """One more run of an op."""
        self._instances.append(self.shared.within(root))
        self._instances[-1].reach(op)
        return self._instances[-1]

    def _differences(self) -> list[Linear]:
        """What is zero if the cell is the same."""
        one, other = self.accesses
        if one.buffer is None or other.buffer is None:
            return []
        differences: list[Linear] = []
        base = buffer_of(one.buffer)
        if base is buffer_of(other.buffer) and isinstance(base.op, Allocation) and is_inside(base, self.roots[0]):
            # Each iteration has a buffer of its own.
            loops = [op for op in path_to(base.op, self.roots[0]) if isinstance(op, LoopLike)]
            differences += [self.distance(variable) for loop in loops for variable in loop.induction_vars]
        ours, theirs = views_under(one.buffer), views_under(other.buffer)
        names = [array_named(view) for view in theirs]
        for position, view in enumerate(ours):
            is_steady = not is_inside(view, self.roots[0]) or isinstance(view.op, (GlobalAddress, Allocation))
            if is_steady and array_named(view) in names and not _has_zero_stride(view):
                first = _cell(one, ours[:position], self.first)
                second = _cell(other, theirs[: names.index(array_named(view))], self.second)
                if first is not None and second is not None:
                    differences += [after - before for before, after in zip(first, second, strict=True)]
                break
        return differences

    @property
    def is_exact(self) -> bool:
        """Whether what is possible does happen, for some values from outside."""
        return self.first.is_exact and self.second.is_exact and self.accesses[0].buffer is self.accesses[1].buffer

    def distance(self, variable: Value) -> Linear:
        """How much greater a value is in the second run."""
        return self.second.of(variable) - self.first.of(variable)

    def system(self, *cases: Case) -> System:
        found = self.shared.system.where(zero=self._same_cell)
        for instance in self._instances:
            found &= instance.system
        for zero, positive in cases:
            found = found.where(*[each - 1 for each in positive], zero=zero)
        return found

    def is_possible(self, *cases: Case) -> bool:
        """Whether it can happen, with all of these holding."""
        zero = [*self._same_cell, *[each for case in cases for each in case.zero]]
        if any([each in zero or -each in zero for case in cases for each in case.positive]):
            return False
        return not self.system(*cases).is_empty()

    def may_differ(self, variable: Value, *cases: Case) -> bool:
        distance = self.distance(variable)
        return any(self.is_possible(Case((), [each]), *cases) for each in (distance, -distance))

    def orders(self) -> list[Case]:
        """The ways in which the first run can come before the second. The two must have one root."""
        ours, theirs = [path_to(each.op, self.roots[0]) for each in self.accesses]
        distances: list[Linear] = []
        for one, other in zip(ours, theirs, strict=False):
            if one is not other:
                is_later = one.parent is other.parent and other.is_before(one)
                return lexically_positive(distances) + ([] if is_later else [Case(distances)])
            if isinstance(one, LoopLike) and one.counters() and not one.is_parallel:
                distances += map(self.distance, one.induction_vars)
            elif one.regions and (not isinstance(one, RegionBranch) or any(map(one.may_repeat, one.regions))):
                return [*lexically_positive(distances), Case(distances)]
        return lexically_positive(distances)


def _has_zero_stride(view: Value) -> bool:
    layout = view.type.strides_and_offset if isinstance(view.type, MemRefType) and view.type.layout else None
    return layout is not None and 0 in layout[0]


def _cell(access: Access, views: Sequence[Value], facts: Facts) -> list[Linear] | None:
    subscripts = subscripts_of(access, facts)
    for view in views:
        subscripts = subscripts if subscripts is None else in_source(view, subscripts, facts)
    return subscripts


class Dependences:
    """Answers for one function. See `Aliases` for `trust_callers`."""

    def __init__(self, trust_callers: bool = True) -> None:
        self.aliases = Aliases(trust_callers)

    def may_conflict(self, first: Access, second: Access) -> bool:
        """Whether one of them writes, and they may be in the same buffer."""
        if not first.is_write and not second.is_write:
            return False
        for one, other in (first, second), (second, first):
            if one.buffer is None and other.buffer is not None and _needs_address(one.op):
                return not self.aliases.is_private(other.buffer)
        return self.aliases.may_alias(first.buffer, second.buffer)

    def _allocation(self, access: Access) -> Origin | None:
        """The one that its buffer is sure to be of. Two different ones never overlap."""
        origins = self.aliases.origins(access.buffer) if access.buffer else ()
        return next((each for each in origins if each.kind == "allocated"), None) if len(origins) == 1 else None

    def conflicts(self, firsts: Sequence[Access], seconds: Sequence[Access]) -> Iterator[tuple[Access, Access]]:
        others = grouped(seconds)
        by_allocation: dict[Origin | None, list[list[Access]]] = defaultdict(list)
        for group in others:
            by_allocation[self._allocation(group[0])].append(group)
        for ours in grouped(firsts):
            allocation = self._allocation(ours[0])
            for theirs in others if allocation is None else by_allocation[allocation] + by_allocation[None]:
                if self.may_conflict(ours[0], theirs[0]):
                    yield from ((one, other) for one in ours for other in theirs)

    def meetings(self, root: Op) -> Iterator[Meeting]:
        """Of each two accesses in an op, in one order only. If there are too many, one that may be anywhere."""
        accesses = without_repeats(accesses_in(root))
        rank = {access: number for number, access in enumerate(accesses)}
        unordered = (pair for pair in self.conflicts(accesses, accesses) if rank[pair[0]] <= rank[pair[1]])
        pairs = list(islice(unordered, MAX_PAIRS + len(accesses)))
        if next(unordered, None):
            pairs = [(Access(root, None, READ | WRITE), Access(root, None, READ | WRITE))]
        return (Meeting(pair, (root, root)) for pair in pairs)

    def carried_by(self, loop: LoopLike) -> Iterator[Meeting]:
        """The meetings of different iterations."""
        return (each for each in self.meetings(loop) if any(map(each.may_differ, loop.induction_vars)))


def _needs_address(op: Op) -> bool:
    """Whether an op that may touch anything can reach only the buffers whose address has got out.

    Not so a barrier or a wait, which lets other threads at the buffers, nor a call in a kernel, which may hold one.
    """
    is_foreign = isinstance(op, CallLike) or op.traits & UNREGISTERED or op.name == "vector.print"
    return bool(is_foreign) and not any(each.dialect == "gpu" for each in op.ancestors())
