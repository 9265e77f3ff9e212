"""Runs the body of an op for many of its iterations at once, each as a lane."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gpuopt.ir import Block, Op, Value
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.groups import Group
from gpuopt.simulator.machine import Machine
from gpuopt.simulator.memory import View
from gpuopt.simulator.nodes import Node
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Data, Held, Poisoned, Values, as_data, data_of, moved, with_lanes

# With only these in a body, the order of its iterations cannot be seen.
_CALCULATING = "arith", "math", "complex", "index"
_HARMLESS = {
    "linalg.index", "linalg.yield", "tensor.yield", "tensor.extract", "tensor.dim", "memref.load", "memref.dim",
    "affine.apply", "affine.min", "affine.max", "affine.linearize_index", "affine.delinearize_index",
    "scf.if", "scf.for", "scf.yield", "cf.assert", "ub.poison",
}  # fmt: skip


class _Iterations(Threads):
    """Each active thread of `outer` has the same number of lanes here, and those of the threads take turns."""

    def __init__(self, outer: Threads, count: int) -> None:
        super().__init__(outer.machine, outer.agent)
        self.outer, self.count = outer, count
        self._active = ~ALL, self._active[1]  # of no mask that is ever run

    def who(self, lane: int | None = None) -> str:
        threads = self.outer.active
        return self.outer.who(int(threads[(int(self.mask.argmax()) if lane is None else lane) % threads.size]))


class Body:
    """Those `ops` of a block that give the values `results`."""

    def __init__(self, machine: Machine, block: Block, ops: Sequence[Op], results: Sequence[Value]) -> None:
        self.machine, self.block, self.ops, self.results = machine, block, ops, results
        inner = [each for op in ops for each in op.walk()]
        used = dict.fromkeys([*results, *[value for op in inner for value in op.operands]])
        assert block.parent
        self.captured = [value for value in used if not block.parent.contains(value.block)]
        self.arguments = [value for value in used if value.block is block and not value.op]
        self.is_harmless = all(op.dialect in _CALCULATING or op.name in _HARMLESS for op in inner)

    @classmethod
    def whole(cls, machine: Machine, block: Block) -> Body:
        *ops, end = block.ops
        return cls(machine, block, ops, end.operands)

    @cached_property
    def _entry(self) -> Node:
        flow = Flow(self.machine)
        for op in self.ops:
            flow.op(op)
        flow.finish(self.block.ops[-1], self.results)
        return flow.entry

    def views(self, t: Threads) -> list[Held]:
        """The captured values that are no arrays."""
        found = [t.values[value] for value in self.captured]
        return [each for each in found if not isinstance(data_of(each), (np.ndarray, np.generic))]

    def can_run_at_once(self, t: Threads) -> bool:
        views = self.views(t)
        is_alone = t.count == 1 and not t.batch
        return self.is_harmless and (not views or (is_alone and all(isinstance(each, View) for each in views)))

    def run(self, t: Threads, count: int, given: Values) -> list[Data]:
        """`given` has the arguments, with `count` lanes. So have the results."""
        repeats = count // t.active.size
        for value in self.captured:
            found = t.values[value]
            if t.count > 1 and isinstance(found, (np.ndarray, Poisoned)):
                found = moved(with_lanes(found), lambda x: x if x.shape[-1] == 1 else np.tile(t.pick(x), repeats))
            given[value] = found
        lanes = _Iterations(t, count)
        lanes.groups.add(Group(self._entry, ALL, given, None))
        lanes.resume()
        if not lanes.groups.are_done:
            raise lanes.deadlock()
        return [moved(as_data(each), lanes.everywhere) for each in lanes.groups.results or ()]
