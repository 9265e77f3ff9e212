"""Whether a slice in its hosts computes what the source did: each read must still find the same write.

An iteration of the source may come to run in several slices, or in none. So there are two ways to be right about a
buffer. Either its accesses are *moved*: all of them run, and each two that meet keep their order. Or they are
*recomputed*: each slice holds all the writes that its reads need.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from gpuopt.analysis.affine.accesses import Access, cell_of, without_repeats
from gpuopt.analysis.affine.dependences import Case, Dependences, Meeting, lexically_positive, path_to
from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import Value
from gpuopt.passes.loops.fusion.graph import Node
from gpuopt.passes.loops.fusion.slices import Slice
from gpuopt.passes.loops.nests import loops_around, perfect_nest

Pair = tuple[Access, Access]


class Legality:
    """`is_moved` says that the source is erased and the slice maximal; `is_live`, that a buffer is read later."""

    def __init__(
        self, slice: Slice, dependences: Dependences, is_erased: bool, is_moved: bool, is_live: Callable[[Value], bool]
    ) -> None:
        self.slice, self.dependences = slice, dependences
        self.is_erased, self.is_moved, self.is_live = is_erased, is_moved, is_live

    def holds(self, source: Node, target: Node) -> bool:
        recomputed = set[Value | None]()
        if not self.is_moved or not self._runs_in_step():
            by_buffer: dict[Value | None, list[Pair]] = defaultdict(list)
            for pair in self.dependences.conflicts(source.accesses, source.accesses):
                for buffer in {each.buffer for each in pair}:
                    by_buffer[buffer].append(pair)
            for buffer, pairs in by_buffer.items():
                if not self.is_moved or not all(map(self._keeps_order, pairs)):
                    recomputed.add(buffer)
                    if not self._can_recompute(buffer, pairs):
                        return False
        pairs_across = self.dependences.conflicts(without_repeats(source.accesses), without_repeats(target.accesses))
        return all(self._serves_target(pair, pair[0].buffer not in recomputed) for pair in pairs_across)

    def _runs_in_step(self) -> bool:
        """Whether the source's outer loops just become the hosts, so that its iterations keep their order."""
        nest = perfect_nest(self.slice.source)
        hosts = [loop.body.args[0] for loop in self.slice.hosts if loop.trip_count != 1]
        for loop in nest:
            if hosts and loop.trip_count != 1:
                found = self.slice.ranges.get(loop)
                if found is None or found.size != 1:
                    return False
                map, operands = found.first
                if not map.is_identity or operands != [hosts.pop(0)]:
                    return False
        return not hosts

    # The source's accesses among themselves.

    def _meeting(self, pair: Pair) -> Meeting:
        return Meeting(pair, (self.slice.source, self.slice.source))

    def _in_some_slice(self, meeting: Meeting, access: Access, run: Facts) -> tuple[Facts, Case]:
        host = meeting.instance(self.slice.hosts[0], self.slice.place)
        return host, self._in_slice(access, run, host)

    def _in_slice(self, access: Access, run: Facts, host: Facts) -> Case:
        return Case((), [margin + 1 for margin in self.slice.margins(access.op, run, host)])

    def _later(self, first: Facts, second: Facts) -> list[Case]:
        """The ways in which the first of two iterations of the hosts is the later one."""
        pairs = zip(self.slice.counters(first), self.slice.counters(second), strict=True)
        return lexically_positive([ours - theirs for ours, theirs in pairs])

    def _keeps_order(self, pair: Pair) -> bool:
        """Whether the first, if it ran before the second, is in no later slice."""
        meeting = self._meeting(pair)
        orders = meeting.orders()
        if pair[0] == pair[1] and not pair[0].is_plain:  # it must not be repeated either
            loops = loops_around(pair[0].op, affine.For, self.slice.source)
            orders.append(Case([meeting.distance(loop.body.args[0]) for loop in loops]))
        first, in_first = self._in_some_slice(meeting, pair[0], meeting.first)
        second, in_second = self._in_some_slice(meeting, pair[1], meeting.second)
        swaps = self._later(first, second)
        return not any(meeting.is_possible(order, in_first, in_second, swap) for order in orders for swap in swaps)

    def _brings_along(self, pair: Pair, leader: int, same: Sequence[affine.For] = ()) -> bool:
        """Whether a slice that has the pair's `leader` has the other too, where the first ran before the second."""
        meeting = self._meeting(pair)
        runs, orders = (meeting.first, meeting.second), meeting.orders()
        host, has_leader = self._in_some_slice(meeting, pair[leader], runs[leader])
        margins = self.slice.margins(pair[1 - leader].op, runs[1 - leader], host)
        together = Case([meeting.distance(loop.body.args[0]) for loop in same])
        return all(meeting.system(order, has_leader, together).implies(*margins) for order in orders)

    def _can_recompute(self, buffer: Value | None, pairs: list[Pair]) -> bool:
        if buffer is None or not all([each.is_plain and each.buffer is buffer for pair in pairs for each in pair]):
            return False
        for load in dict.fromkeys([second for _, second in pairs if not second.is_write]):
            stores = [first for first, second in pairs if second == load]
            same = _loops_shared_with_cover(load, stores, self.slice.source)
            if not all(self._brings_along((store, load), 1, same or ()) for store in stores):
                return False
            if same is None and not all(self._is_not_overwritten((load, store)) for store in stores):
                return False
        both_write = [pair for pair in pairs if pair[0].is_write and pair[1].is_write]
        return not self.is_live(buffer) or all(self._brings_along(pair, 0) for pair in both_write)

    def _is_not_overwritten(self, pair: Pair) -> bool:
        """Whether a load still finds what a later store replaces."""
        if self.is_erased:
            return self._keeps_order(pair)
        meeting = self._meeting(pair)
        return not any(map(meeting.is_possible, meeting.orders()))

    # The source's accesses and the target's.

    def _serves_target(self, pair: Pair, is_moved: bool) -> bool:
        ours, theirs = pair
        meeting = Meeting(pair, (self.slice.source, self.slice.hosts[0]))
        if not self.slice.goes_first or not self.slice.hosts[-1].contains(theirs.op):
            return not meeting.is_possible()
        if not theirs.is_write:
            margins = self.slice.margins(ours.op, meeting.first, meeting.second)
            if ours.is_plain and meeting.system().implies(*margins):
                return True
            if not is_moved:
                return False
        host, in_slice = self._in_some_slice(meeting, ours, meeting.first)
        return not any(meeting.is_possible(in_slice, swap) for swap in self._later(host, meeting.second))


def _loops_shared_with_cover(load: Access, stores: list[Access], source: affine.For) -> list[affine.For] | None:
    """The loops around both a load and a store that is sure to have written its cell just before, if there is one."""
    assert isinstance(load.op, MemoryAccess)
    for step in reversed(path_to(load.op, source)[1:]):
        for store, _, _ in stores:
            assert isinstance(store, MemoryAccess)
            if store.parent is step.parent and store.is_before(step) and cell_of(store) == cell_of(load.op):
                return loops_around(store, affine.For, source)
    return None
