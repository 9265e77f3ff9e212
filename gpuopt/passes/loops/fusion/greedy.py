"""Chooses which nests of a block to fuse, and at what depth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from gpuopt.analysis.affine.accesses import Access, without_repeats
from gpuopt.analysis.affine.dependences import Dependences, Meeting
from gpuopt.dialects import affine, memref
from gpuopt.ir import Block, Op, Rewriter, Value
from gpuopt.passes.loops.affine_parallelize import is_parallel
from gpuopt.passes.loops.footprint import element_bytes
from gpuopt.passes.loops.fusion.cost import added_work, can_be_costed, may_take_more_memory
from gpuopt.passes.loops.fusion.graph import MAX_ACCESSES, Graph, Node
from gpuopt.passes.loops.fusion.legality import Legality
from gpuopt.passes.loops.fusion.private import privatize
from gpuopt.passes.loops.fusion.slices import Slice, find_slice
from gpuopt.passes.loops.interchange import sink_sequential_loops
from gpuopt.passes.loops.nests import loops_around


class Settings(NamedTuple):
    tolerance: float | None  # None if cost does not matter
    fast_space: int
    fast_bytes: int


class Fusion:
    def __init__(self, block: Block, dependences: Dependences, settings: Settings) -> None:
        self.dependences, self.settings = dependences, settings
        self.graph = Graph(block, dependences)
        self.rw = Rewriter()
        self.fused: set[tuple[Op, Op]] = set()  # a source that stays is not fused into the same nest again

    def _nests(self) -> Iterator[affine.For]:
        return (loop for loop in self.graph.worklist() if not loop.is_erased and not loop.results)

    def _are_candidates(self, source: Node, target: Node) -> bool:
        if not isinstance(source.op, affine.For) or source.op.results:
            return False
        if len(source.accesses) + len(target.accesses) > MAX_ACCESSES or not source.is_small or not target.is_small:
            return False
        if source.op.find(affine.If) or target.op.find(affine.If):
            return False
        return self.settings.tolerance is None or (can_be_costed(source) and can_be_costed(target))

    def _slices(
        self, source: Node, target: Node, hosts: Sequence[affine.For], ours: list[Access], whole: set[affine.For]
    ) -> Iterator[Slice]:
        """Those that are worth their cost, deepest first."""
        assert isinstance(source.op, affine.For)
        pairs = [
            (one, other)
            for one in without_repeats(ours)
            if one.buffer is not None
            for other in without_repeats([*target.loads.get(one.buffer, ()), *target.stores.get(one.buffer, ())])
        ]
        shared = [each for each in ours if each.buffer in target.loads]
        if len(shared) == 1 and self.settings.tolerance is not None and may_take_more_memory(shared[0], source.op):
            return
        for depth in range(len(hosts), 0, -1):
            found = find_slice(source.op, hosts[:depth], pairs, whole)
            if found is not None and self._pays(found, source, target):
                yield found
            elif found is not None and len(shared) > 1:  # mlir-opt weighs no other depth for several stores
                return

    def _pays(self, slice: Slice, source: Node, target: Node) -> bool:
        tolerance, added = self.settings.tolerance, added_work(slice, source, target)
        if tolerance is not None and (added is None or added > tolerance):
            return False
        return added is None or added <= 0 or not self._feeds_itself(slice.source)

    def _feeds_itself(self, nest: affine.For) -> bool:
        meetings = (each for loop in nest.find(affine.For) for each in self.dependences.carried_by(loop))
        return any(each.accesses[0].is_plain and each.accesses[1].is_plain for each in meetings)

    def _apply(self, slice: Slice, place: Op, erase_source: bool) -> None:
        """The target is left out of the graph."""
        target = slice.hosts[0]
        self.graph.remove(target)
        slice.insert(self.rw)
        target.move_before(place)
        if erase_source:
            self.graph.erase(slice.source)

    # A nest that writes, into one that reads.

    def fuse_producers(self, only_consumer: bool) -> None:
        for target in self._nests():
            if self.graph.nodes[target].is_small:
                sink_sequential_loops(target, self.dependences)
            while any([self._fuse_producer(source, target, only_consumer) for source in self._producers(target)]):
                pass

    def _producers(self, target: affine.For) -> list[Op]:
        graph, node = self.graph, self.graph.nodes[target]
        writers = {each for buffer in node.loads for each in graph.earlier_users(node, buffer) if buffer in each.stores}
        found = [each.op for each in writers if (each.op, target) not in self.fused]
        return sorted(found, key=graph.numbers.__getitem__, reverse=True)

    def _fuse_producer(self, source_op: Op, target_op: affine.For, only_consumer: bool) -> bool:
        graph, (_, fast_space, fast_bytes) = self.graph, self.settings
        source, target = graph.nodes[source_op], graph.nodes[target_op]
        passed = [buffer for buffer in source.stores if buffer in target.loads]
        if not passed or not source_op.is_before(target_op) or not self._are_candidates(source, target):
            return False
        place = graph.meeting_place(source, target)
        if place is None:
            return False
        if only_consumer and any(len(list(islice(graph.dependents(source, each), 2))) > 1 for each in passed):
            return False
        hosts = self._hosts_for_producer(target, passed)
        stores = [access for accesses in source.stores.values() for access in accesses]
        written = [each.buffer for each in source.accesses if each.is_write and each.buffer is not None]
        is_needed = any(map(graph.escapes, written)) or any(
            self._has_other_dependent(source, target, each) for each in source.by_buffer
        )

        def is_live(buffer: Value) -> bool:
            return graph.escapes(buffer) or self._has_other_dependent(source, target, buffer)

        for found in self._slices(source, target, hosts, stores, set()):
            is_maximal = found.is_maximal()
            erase_source = is_maximal or not is_needed
            if Legality(found, self.dependences, erase_source, is_maximal, is_live).holds(source, target):
                private = [each for each in passed if self._may_be_private(each, source, target, erase_source)]
                fresh = [each for each in private if erase_source and graph.is_only_writer(source, target, each)]
                self._apply(found, place, erase_source)
                for buffer in reversed(private):
                    privatize(self.rw, buffer, found.hosts, buffer in fresh, fast_space, fast_bytes)
                    if isinstance(buffer.op, memref.Alloc) and not buffer.is_used:
                        graph.erase(buffer.op)
                graph.add(target_op)
                self.fused.add((source_op, target_op))
                return True
        return False

    def _has_other_dependent(self, source: Node, target: Node, buffer: Value) -> bool:
        return any(each is not target for each in self.graph.dependents(source, buffer))

    def _hosts_for_producer(self, target: Node, passed: list[Value]) -> list[affine.For]:
        """The target's loops around all that touches the passed buffers, down to the first that carries one of them."""
        accesses = [each for buffer in passed for each in (*target.loads[buffer], *target.stores.get(buffer, ()))]
        pairs = list(self.dependences.conflicts(without_repeats(accesses), without_repeats(accesses)))

        def is_free(loop: affine.For) -> bool:
            return not any(Meeting(pair, (loop, loop)).may_differ(loop.body.args[0]) for pair in pairs)

        return list(takewhile(is_free, _common_loops(accesses, target.op)))

    def _may_be_private(self, buffer: Value, source: Node, target: Node, erase_source: bool) -> bool:
        graph = self.graph
        if element_bytes(buffer.type) is None or (graph.escapes(buffer) and (erase_source or target.writes(buffer))):
            return False
        if graph.is_fed(source, buffer) or any(True for _ in graph.dependents(target, buffer)):
            return False
        return not erase_source or not self._has_other_dependent(source, target, buffer)

    # A nest that reads, into another that reads the same.

    def fuse_siblings(self) -> None:
        for target in self._nests():
            tried: set[Op] = set()
            while any(self._fuse_sibling(*each, self.graph.nodes[target]) for each in self._siblings(target, tried)):
                pass

    def _siblings(self, target: affine.For, tried: set[Op]) -> Iterator[tuple[Node, Value]]:
        graph, node = self.graph, self.graph.nodes[target]
        arguments = [buffer for buffer in node.loads if buffer.op is None and buffer.block is graph.block]
        others = [buffer for buffer in node.loads if buffer not in arguments]
        for buffer in sorted(arguments, key=lambda each: each.index) + others:
            if buffer.block is not graph.block and not graph.is_fed(node, buffer):
                continue
            for each in reversed(graph.fellow_readers(node, buffer)):
                if len(each.loads.get(buffer, ())) == 1 and len(each.stores) <= 1 and each.op not in tried:
                    tried.add(each.op)
                    yield each, buffer

    def _fuse_sibling(self, source: Node, buffer: Value, target: Node) -> bool:
        graph = self.graph
        if not self._are_candidates(source, target):
            return False
        first, last = (source, target) if source.op.is_before(target.op) else (target, source)
        updated = [each for each in source.stores if each in source.loads]
        if graph.depends(first, last) or any(graph.is_fed(source, each) for each in updated):
            return False
        place = graph.meeting_place(first, last)
        if place is None:
            return False
        loops = loops_around(source.loads[buffer][0].op, affine.For, source.op)
        parallel = list(takewhile(lambda loop: not loop.results and is_parallel(loop, self.dependences), loops))
        hosts = list(takewhile(lambda loop: not loop.results, _common_loops(target.loads[buffer], target.op)))
        found = next(self._slices(source, target, hosts, source.loads[buffer], set(loops[len(parallel) :])), None)
        if found is None or not found.is_maximal():
            return False
        if not Legality(found, self.dependences, True, True, lambda buffer: True).holds(source, target):
            return False
        self._apply(found, place, erase_source=True)
        graph.add(target.op)
        return True


def _common_loops(accesses: Sequence[Access], nest: Op) -> list[affine.For]:
    """Those that are directly in each other, from `nest` down, and around all the accesses."""
    loops = loops_around(accesses[0].op, affine.For, nest)
    around_all = [loop for loop in loops if all([loop.contains(each.op) for each in accesses])]
    return list(takewhile(lambda loop: loop is nest or loop.parent_op in around_all, around_all))
