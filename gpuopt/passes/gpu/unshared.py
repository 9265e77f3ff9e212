"""Keeps the meaning of the ops in a launch that no loop shares out, once several threads run them.

Every thread of a block runs an op that is in no loop over threads, and every lane of a warp one that is in a loop over
warps. They all read and write the same values there, which is harmless as long as none gets ahead of the others.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import gpu, scf
from gpuopt.dialects.gpu.attributes.enums import is_workgroup_space
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.ir import READ, TERMINATOR, WRITE, Block, MemRefType, Op, Value
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.passes.gpu.forall_mapping import Distribution

_Accesses = frozenset[tuple[int, Value]]  # each is READ or WRITE, and a buffer
_IDS = gpu.ThreadId, gpu.LaneId, gpu.SubgroupId, gpu.GlobalId
_NONE: _Accesses = frozenset()


def _on_each_buffer(values: Iterable[Value], *kinds: int) -> _Accesses:
    buffers = [value for value in values if isinstance(value.type, MEMREFS)]
    return frozenset([(kind, buffer) for buffer in buffers for kind in kinds])


class _SharedMemory:
    """What ops, and the functions that they call, do to the memory that the threads of a launch share."""

    def __init__(self, launch: gpu.Launch) -> None:
        self._launch = launch
        self._function = launch.enclosing(Function)
        self._aliases = Aliases(trust_callers=True)
        self._of_functions: dict[Function, _Accesses] = {}

    def is_private(self, buffer: Value) -> bool:
        def is_own(kind: str, source: Value | Op | None) -> bool:
            if kind != "allocated" or not isinstance(source, Value) or not isinstance(source.type, MemRefType):
                return False
            is_in_callee = source.op is not None and source.op.enclosing(Function) is not self._function
            return (is_in_callee or self._launch.contains(source.op)) and not is_workgroup_space(source.type.space)

        origins = self._aliases.origins(buffer)
        return buffer in self._launch.private_attributions or all([is_own(*origin) for origin in origins])

    def accesses(self, op: Op) -> _Accesses:
        found = [access for each in op.walk() for access in self._own_accesses(each)]
        return frozenset([(kind, buffer) for kind, buffer in found if not self.is_private(buffer)])

    def conflict(self, first: _Accesses, second: _Accesses) -> bool:
        return any(
            WRITE in (kind, other_kind) and self._aliases.may_alias(buffer, other)
            for kind, buffer in first
            for other_kind, other in second
        )

    def _own_accesses(self, op: Op) -> _Accesses:
        if isinstance(op, CallLike):
            return self._of_call(op)
        effects = op.effects()
        if effects is None:
            return _on_each_buffer(op.operands, WRITE)
        return frozenset([(kind, buffer) for kind, buffer in effects if kind in (READ, WRITE) and buffer is not None])

    def _of_call(self, call: CallLike) -> _Accesses:
        callee, arguments = call.resolve(), call.call_arguments
        if callee is None or callee.is_declaration:
            return _on_each_buffer(arguments, READ, WRITE)
        if callee not in self._of_functions:
            self._of_functions[callee] = _on_each_buffer(callee.body.args, READ, WRITE)  # what a recursive call finds
            self._of_functions[callee] = self.accesses(callee)
        found = set()
        for kind, buffer in self._of_functions[callee]:
            for origin, source in self._aliases.origins(buffer):
                if origin == "parameter" and isinstance(source, Value) and source.index < len(arguments):
                    found.add((kind, arguments[source.index]))
                else:
                    found.add((kind, buffer))
        return frozenset(found)


def _asks_for_its_thread(op: Op) -> bool:
    """Whether it gives the id of a thread, or calls a function that uses one."""
    pending, callees = [op], set()
    while pending:
        each = pending.pop()
        if isinstance(each, _IDS):
            return True
        callee = each.resolve() if isinstance(each, CallLike) else None
        if callee is not None and callee not in callees:
            callees.add(callee)
            pending += callee.walk()
    return False


def _is_run_by_a_warp(op: Op) -> bool:
    """Each lane holds a part of such a matrix."""
    return any([isinstance(type, gpu.MMAMatrixType) for type in (*op.operand_types, *op.result_types)])


class UnsharedOps:
    """Finds the ops that need a barrier before them, and the `updates`, which read what they write and so cannot be
    repeated. What already depends on the id of a thread is left to its author."""

    def __init__(self, launch: gpu.Launch, loops: Iterable[Distribution], loops_end_in_barriers: bool) -> None:
        self.after_barrier: dict[Op, None] = {}
        self.updates: dict[Op, None] = {}
        self._loops_end_in_barriers = loops_end_in_barriers
        self._over_warps = {each.loop: each for each in loops if each.width > 1}
        self._memory = _SharedMemory(launch)
        self._using_ids = set(filter(_asks_for_its_thread, launch.walk()))
        ids = [value for op in self._using_ids for value in op.results]
        self._by_thread = self._depending_on([*ids, *launch.thread_ids])
        self._by_warp = self._depending_on([counter for loop in self._over_warps for counter in loop.region.args])
        self._left_over: dict[Op, _Accesses] = defaultdict(frozenset)  # by one run of a region, for the next
        self._is_settled = False
        while not self._is_settled:
            self._is_settled = True
            for block in launch.body.blocks:
                self._scan(block, _NONE)

    def warp_loop_around(self, op: Op) -> Distribution | None:
        loop = op.enclosing(scf.Forall)
        return self._over_warps.get(loop) if loop else None

    def is_reached_by_all(self, op: Op) -> bool:
        """Whether every thread of the block comes to one of `after_barrier`, and as often."""
        loop = self.warp_loop_around(op)
        if loop is None:
            return True
        between = [each for each in op.ancestors() if loop.loop.contains(each)]
        return not loop.leaves_some_idle and not any([_varies_with(each, self._by_warp) for each in between])

    def _depending_on(self, values: Iterable[Value]) -> set[Value]:
        found = set(values)
        pending, seen = list(found), set[Op]()
        while pending:
            for user in pending.pop().users:
                op = user.parent_op if user.traits & TERMINATOR else user
                if op is None or op in seen:
                    continue
                seen.add(op)
                reached = {*op.results, *(op.iter_args if isinstance(op, scf.For) else ())}
                written = [buffer for kind, buffer in op.effects() or () if kind == WRITE and buffer]
                reached.update(filter(self._memory.is_private, written))
                pending += reached - found
                found |= reached
        return found

    def _is_shared_out(self, op: Op) -> bool:
        if isinstance(op, scf.Forall) or op in self._using_ids:
            return True
        return _varies_with(op, self._by_thread) or (_is_run_by_a_warp(op) and self.warp_loop_around(op) is not None)

    def _scan(self, block: Block, pending: _Accesses) -> _Accesses:
        """Takes and gives what several threads have done alike since the last barrier."""
        for op in block.ops:
            if isinstance(op, gpu.Barrier):
                pending = _NONE
            elif self._is_shared_out(op):
                pending = self._scan_shared_out(op, pending)
            elif isinstance(op, RegionBranch):
                pending = self._scan_regions(op, pending)
            else:
                own = self._memory.accesses(op)
                reads = frozenset([(kind, buffer) for kind, buffer in own if kind == READ])
                if self._memory.conflict(reads, own - reads):
                    self.updates[op] = None
                pending = self._wait_if_needed(op, own, pending) | own
        return pending

    def _wait_if_needed(self, op: Op, own: _Accesses, pending: _Accesses) -> _Accesses:
        if op in self.after_barrier or self._memory.conflict(pending, own):
            self.after_barrier[op] = None
            return _NONE
        return pending

    def _scan_shared_out(self, op: Op, pending: _Accesses) -> _Accesses:
        pending = self._wait_if_needed(op, self._memory.accesses(op), pending)
        if op in self._over_warps:
            self._scan(op.regions[0].entry, _NONE)
        return _NONE if isinstance(op, scf.Forall) and self._loops_end_in_barriers else pending

    def _scan_regions(self, op: Op, pending: _Accesses) -> _Accesses:
        before = pending if isinstance(op, scf.If) else pending | self._left_over[op]
        after = _NONE.union(*[self._scan(block, before) for region in op.regions for block in region.blocks])
        if not after <= self._left_over[op]:
            self._left_over[op] |= after
            self._is_settled = False
        return pending | after


def _varies_with(op: Op, varying: set[Value]) -> bool:
    """Whether what the op does, or for `scf.for` and `scf.if` where control goes, depends on one of the values."""
    if isinstance(op, scf.For):
        return not varying.isdisjoint([op.lower_bound, op.upper_bound, op.step])
    if isinstance(op, scf.If):
        return op.condition in varying
    return not varying.isdisjoint([*op.operands, *op.results])
