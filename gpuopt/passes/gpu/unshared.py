"""Keeps the meaning of the ops in a launch that are in no loop over threads, once every thread runs them.

The threads all read and write the same values there, which is harmless as long as none gets ahead of the others.
"""

from __future__ import annotations

from collections import defaultdict

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import gpu, scf
from gpuopt.dialects.nvgpu.attributes import is_shared
from gpuopt.interfaces.effects import all_effects
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.ir import READ, TERMINATOR, WRITE, Block, MemRefType, Op, Value

_Accesses = frozenset[tuple[int, Value]]  # each is READ or WRITE, and a buffer
_IDS = gpu.ThreadId, gpu.LaneId, gpu.SubgroupId, gpu.GlobalId
_NONE: _Accesses = frozenset()


class UnsharedOps:
    """Finds the ops that need a barrier before them, and the `updates`, which read what they write and so cannot be
    repeated. What already depends on the id of a thread is left to its author."""

    def __init__(self, launch: gpu.Launch, loops_end_in_barriers: bool) -> None:
        self.after_barrier: dict[Op, None] = {}
        self.updates: dict[Op, None] = {}
        self._launch, self._loops_end_in_barriers = launch, loops_end_in_barriers
        self._aliases = Aliases(trust_callers=True)
        self._varying = self._find_varying()
        self._left_over: dict[Op, _Accesses] = defaultdict(frozenset)  # by one run of a region, for the next
        self._is_settled = False
        while not self._is_settled:
            self._is_settled = True
            for block in launch.body.blocks:
                self._scan(block, _NONE)

    def _is_private(self, buffer: Value) -> bool:
        def is_own(kind: str, source: Value | Op | None) -> bool:
            if kind != "allocated" or not isinstance(source, Value) or not isinstance(source.type, MemRefType):
                return False
            return self._launch.contains(source.op) and not is_shared(source.type.space)

        origins = self._aliases.origins(buffer)
        return buffer in self._launch.private_attributions or all([is_own(*origin) for origin in origins])

    def _find_varying(self) -> set[Value]:
        """The values that may differ between threads."""
        found: set[Value] = {op.result for op in self._launch.walk() if isinstance(op, _IDS)}
        found.update(self._launch.thread_ids)
        pending, seen = list(found), set[Op]()
        while pending:
            for user in pending.pop().users:
                op = user.parent_op if user.traits & TERMINATOR else user
                if op is None or op in seen:
                    continue
                seen.add(op)
                reached = {*op.results, *(op.iter_args if isinstance(op, scf.For) else ())}
                reached |= {
                    each for kind, each in op.effects() or () if kind == WRITE and each and self._is_private(each)
                }
                pending += reached - found
                found |= reached
        return found

    def _is_shared_out(self, op: Op) -> bool:
        if isinstance(op, scf.For):
            return not self._varying.isdisjoint([op.lower_bound, op.upper_bound, op.step])
        if isinstance(op, scf.If):
            return op.condition in self._varying
        return isinstance(op, scf.Forall) or not self._varying.isdisjoint([*op.operands, *op.results])

    def _accesses(self, op: Op) -> _Accesses:
        """To memory that threads share. An op of which nothing is known may touch the buffers that it is given."""
        effects = all_effects(op)
        if effects is None:
            buffers = [value for each in op.walk() for value in each.operands if isinstance(value.type, MemRefType)]
            effects = [(WRITE, buffer) for buffer in buffers]
        touched = [(kind, buffer) for kind, buffer in effects if kind in (READ, WRITE) and buffer is not None]
        return frozenset([(kind, buffer) for kind, buffer in touched if not self._is_private(buffer)])

    def _conflict(self, first: _Accesses, second: _Accesses) -> bool:
        return any(
            WRITE in (kind, other_kind) and self._aliases.may_alias(buffer, other)
            for kind, buffer in first
            for other_kind, other in second
        )

    def _scan(self, block: Block, pending: _Accesses) -> _Accesses:
        """Takes and gives what all threads have done alike since the last barrier."""
        for op in block.ops:
            is_shared_out = self._is_shared_out(op)
            if isinstance(op, gpu.Barrier):
                pending = _NONE
            elif isinstance(op, RegionBranch) and not is_shared_out:
                pending = self._scan_regions(op, pending)
            else:
                own = self._accesses(op)
                if op in self.after_barrier or self._conflict(pending, own):
                    self.after_barrier[op], pending = None, _NONE
                if not is_shared_out:
                    reads = frozenset([each for each in own if each[0] == READ])
                    if self._conflict(reads, own - reads):
                        self.updates[op] = None
                    pending |= own
                elif isinstance(op, scf.Forall) and self._loops_end_in_barriers:
                    pending = _NONE
        return pending

    def _scan_regions(self, op: Op, pending: _Accesses) -> _Accesses:
        before = pending if isinstance(op, scf.If) else pending | self._left_over[op]
        after = _NONE.union(*[self._scan(block, before) for region in op.regions for block in region.blocks])
        if not after <= self._left_over[op]:
            self._left_over[op] |= after
            self._is_settled = False
        return pending | after
