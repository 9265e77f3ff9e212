"""The interpreter: a group of threads that go through the IR together, as lanes under a mask.

Host code is a group of one. The meaning of each op is in `ops/`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from gpuopt.ir import TERMINATOR, UNKNOWN, Block, FunctionType, MemRefType, Op, Region, Type, UnrankedMemRefType, Value
from gpuopt.ir.declare.attributes import DialectType
from gpuopt.simulator.batch import Batch
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.machine import Machine
from gpuopt.simulator.meanings import Instruction, Meanings, Step
from gpuopt.simulator.schedule import Loop, Schedule
from gpuopt.simulator.values import ALL, Array, Split, dtype_of, merge, narrow

# The ops without regions that only hand their operands on, and so can take a `Split`.
FORWARDING = {"func.call", "arith.select"}

_MAX_CALL_DEPTH = 200
_REFERENCES = (MemRefType, UnrankedMemRefType, FunctionType)


def _check_type(type: Type) -> None:
    if isinstance(type, MemRefType | UnrankedMemRefType):
        dtype_of(type.element)
    elif not isinstance(type, FunctionType | DialectType):
        dtype_of(type)


def _instruction(op: Op, meanings: Meanings) -> Instruction:
    """What cannot be run is an error only if a thread gets there."""

    def refuse(what: str, *unused: object) -> None:
        raise Unsupported(what, op.loc)

    try:
        if op.name not in meanings:
            raise Unsupported(f"the op '{op.name}'")
        for type in op.result_types:
            _check_type(type)
        step = meanings[op.name](op)
    except Unsupported as unknown:
        step = partial(refuse, unknown.what)
    forwards = op.name in FORWARDING or op.traits & TERMINATOR or (op.regions and op.dialect != "memref")
    if not forwards and any(isinstance(type, _REFERENCES) for type in op.operand_types):
        step = partial(_for_each_version, step)
    return Instruction(op, step, op.operands, op.results)


def _for_each_version(step: Step, t: Threads, *operands: Any) -> Any:
    """Take a step once for each version of the operands that differ between lanes."""
    for position, operand in enumerate(operands):
        if operand.__class__ is Split:
            outer, found = t.mask, None
            for lanes, version in operand.parts:
                if (mask := narrow(outer, lanes)) is not None:
                    t.mask = mask
                    part = _for_each_version(step, t, *operands[:position], version, *operands[position + 1 :])
                    found = merge_all(mask, part, found) if isinstance(part, list) else merge(mask, part, found)
            t.mask = outer
            return found
    return step(t, *operands)


def merge_all(mask: Array, new: Sequence[Any], old: Sequence[Any] | None) -> list[Any]:
    return list(new) if old is None else [merge(mask, *pair) for pair in zip(new, old, strict=True)]


class Threads:
    """The host's one thread, or all those of a `batch` of blocks."""

    def __init__(self, machine: Machine, batch: Batch | None = None) -> None:
        self.machine = machine
        self.batch = batch
        self.count = batch.lanes.size if batch else 1
        self.mask = ALL
        self.values: dict[Value, Any] = {}
        self._depth = 0
        self._active: tuple[Array, Array] = ALL, np.arange(self.count)

    # Lanes.

    @property
    def active(self) -> Array:
        """The numbers of the lanes that run."""
        if self._active[0] is not self.mask:
            self._active = self.mask, np.arange(self.count) if self.mask is ALL else np.flatnonzero(self.mask)
        return self._active[1]

    def pick(self, value: Any) -> Any:
        """A value in the active lanes only. One that is the same in all stays as it is."""
        if self.mask is ALL or isinstance(value, int) or value.shape[-1] == 1:
            return value
        return value[..., self.active]

    def each(self, value: Array) -> Array:
        """A value with an entry for each active lane."""
        return np.broadcast_to(self.pick(value), (*value.shape[:-1], self.active.size))

    def spread(self, picked: Array) -> Array:
        """The inverse of `pick`."""
        if self.mask is ALL or picked.shape[-1] == 1:
            return picked
        value = np.zeros((*picked.shape[:-1], self.count), picked.dtype)
        value[..., self.active] = picked
        return value

    def first_where(self, condition: Array) -> int | None:
        """The first active lane in which `condition` holds for some element."""
        hits = condition.reshape(-1, condition.shape[-1]).any(axis=0) & self.mask
        return int(hits.argmax()) if hits.any() else None

    def who(self, lane: int) -> str:
        return self.batch.who(lane) if self.batch else "the host"

    def forbid(self, condition: Array, kind: str, problem: str, op: Op) -> None:
        """A fault if the condition holds in an active lane. `problem` follows the thread's name."""
        if (lane := self.first_where(condition)) is not None:
            raise Fault(kind, f"{self.who(lane)} {problem}", op.loc)

    def in_kernel(self, op: Op) -> Batch:
        if self.batch is None:
            raise op.error("has no meaning outside a kernel")
        return self.batch

    # Running.

    def call(self, op: Op, body: Region, arguments: Sequence[Any]) -> list[Any]:
        self.machine.tick(op)
        if self._depth == _MAX_CALL_DEPTH:
            raise Fault("stack-overflow", f"calls are nested more than {_MAX_CALL_DEPTH} deep", op.loc)
        outer, self.values = self.values, {}
        self._depth += 1
        results = self.run(body, arguments)
        self._depth -= 1
        self.values = outer
        return results

    def run(self, region: Region, arguments: Sequence[Any] = (), mask: Array | None = None) -> list[Any]:
        """Run a region, in the lanes of `mask` if one is given, and return what it yields."""
        entry, outer = region.first, self.mask
        if entry is None:
            return []
        if mask is not None:
            self.mask = mask
        self.values.update(zip(entry.args, arguments, strict=False))
        results: list[Any] = self.run_block(entry) if entry.next is None else _Flow(self, region).results
        self.mask = outer
        return results

    def run_block(self, block: Block) -> Any:
        """Returns what the step of its last op does."""
        code = self.machine.code.get(block)
        if code is None:
            code = self.machine.code[block] = [_instruction(op, self.machine.meanings) for op in block.ops]
        values = self.values
        found: Any = None
        try:
            for op, step, operands, results in code:  # noqa: B007 (the handler names the op)
                found = step(self, *[values[operand] for operand in operands])
                if found.__class__ is list:
                    values.update(zip(results, found, strict=False))
                elif results:
                    values[results[0]] = found
        except Unsupported as unknown:
            if unknown.diagnostics[0].loc is UNKNOWN:
                unknown.diagnostics[0].loc = op.loc
            raise
        except MemoryError:
            raise Fault("out-of-memory", "the system has no room for this value", op.loc) from None
        return found


class _Flow:
    """One run of a region of several blocks. Threads wait at a block until its turn comes."""

    def __init__(self, t: Threads, region: Region) -> None:
        schedules = t.machine.schedules
        self.schedule = schedules.get(region) or schedules.setdefault(region, Schedule(region))
        self.t = t
        self.waiting: dict[Block, Array] = {region.entry: t.mask}
        self.yielded: list[Any] | None = None
        self._run(self.schedule.items)
        self.results: list[Any] = self.yielded or []

    def _run(self, items: list[Block | Loop]) -> None:
        for item in items:
            if isinstance(item, Loop):
                while not item.blocks.isdisjoint(self.waiting):
                    self._run(item.items)
            elif item in self.waiting:
                self._block(item)

    def _block(self, block: Block) -> None:
        t, last, values = self.t, block.last, self.t.values
        assert last
        t.machine.tick(last)
        mask = t.mask = self.waiting.pop(block)
        kept = [(value, values.get(value)) for value in self.schedule.escaping[block]] if self.waiting else []
        found = t.run_block(block)
        for value, old in kept:
            values[value] = merge(mask, values[value], old)
        if not last.successors:
            self.yielded = merge_all(mask, found, self.yielded)
            return
        # A branch may pass a block's arguments to that same block, so all are read before any is set.
        operands = [values[operand] for operand in last.operands]
        left: Array | None = mask
        for position, condition in enumerate(found):
            if left is not None and (taken := narrow(left, condition)) is not None:
                passed = [operands[at] for at in last.successor_operands(position) or ()]
                self._enter(last.successors[position], taken, passed, is_alone=taken is mask and not self.waiting)
                left = None if taken is left else left & ~taken

    def _enter(self, block: Block, mask: Array, arguments: list[Any], is_alone: bool) -> None:
        values = self.t.values
        for arg, value in zip(block.args, arguments, strict=True):
            values[arg] = value if is_alone else merge(mask, value, values.get(arg))
        if block in self.waiting:
            mask = mask | self.waiting[block]
            mask = ALL if mask.all() else mask
        self.waiting[block] = mask
