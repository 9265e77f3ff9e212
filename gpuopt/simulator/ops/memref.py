"""The memref dialect's allocations and accesses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import memref
from gpuopt.dialects.gpu.attributes.enums import is_workgroup_space
from gpuopt.ir import UNIT, Op, Value
from gpuopt.ir.symbols import lookup
from gpuopt.simulator import access, atomics
from gpuopt.simulator.access import ViewAccess
from gpuopt.simulator.allocation import allocate, free, own_place, view_of
from gpuopt.simulator.arithmetic import combiner
from gpuopt.simulator.constants import elements_of
from gpuopt.simulator.copies import copy
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.instructions import host_access
from gpuopt.simulator.masks import merge, narrow
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import Buffer, Index, View
from gpuopt.simulator.nodes import Action, Instruction
from gpuopt.simulator.ordering import Sync
from gpuopt.simulator.scans import Runs
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, as_data, index_value

# The lowerings give these ops the ordering `acq_rel`.
_ACQUIRE_RELEASE = Sync(reads=True, writes=True, acquires=True, releases=True)

# Allocation.


@meanings.of("memref.alloc", "memref.alloca")
def _alloc(op: Op, t: Threads, *operands: Array) -> View:
    if t.batch and is_workgroup_space(memref.ranked(op.result).space):
        return allocate(t, op.result, "shared", "static", operands)
    return allocate(t, op.result, own_place(t), "stack" if op.name == "memref.alloca" else "heap", operands)


@meanings.of("memref.realloc")
def _realloc(op: Op, t: Threads, old: View, *size: Array) -> View:
    new = allocate(t, op.result, own_place(t), "heap", size)
    kept: list[Index] = [np.minimum(index_value(old.sizes[0]), new.sizes[0])]
    copy(t, op, *[view.restrided(kept, view.strides, view.offset) for view in (old, new)])
    free(t, op, old.buffer, "heap")
    return new


@meanings.of("memref.dealloc")
def _dealloc(op: Op, t: Threads, view: View) -> None:
    free(t, op, view.buffer, "heap")


def _global_buffer(op: memref.GetGlobal, t: Threads, definition: memref.Global) -> Buffer:
    if definition.initial_value is None:
        raise Unsupported(f"the value of @{op.symbol}, which is defined elsewhere")
    view = allocate(t, op.result, "host", "static")
    if definition.initial_value is not UNIT:
        view.whole()[...], view.buffer.written = elements_of(definition.initial_value), None
    view.buffer.is_constant = definition.is_constant
    return view.buffer


@meanings.of("memref.get_global")
def _get_global(op: memref.GetGlobal, t: Threads) -> View:
    definition, known = lookup(op, op.symbol), t.machine.globals
    assert isinstance(definition, memref.Global)
    if t.batch and is_workgroup_space(definition.type.space):
        if definition not in t.batch.shared:
            t.batch.shared[definition] = allocate(t, op.result, "shared", "static").buffer
        return view_of(t.batch.shared[definition], definition.type)
    if definition not in known:
        known[definition] = _global_buffer(op, t, definition)
    if t.batch:  # a kernel that names a global reaches it wherever it is; one that is handed it gets host memory
        known[definition].place = "unified"
    return view_of(known[definition], definition.type)


# Access.


@meanings.of("memref.load")
def _load(op: Op, t: Threads, view: View, *indices: Array) -> Data:
    return access.load(t, op, view, indices)


@meanings.of("memref.store", keeps=("value",))
def _store(op: Op, t: Threads, value: Data, view: View, *indices: Array) -> None:
    access.store(t, op, value, view, indices)


@meanings.shortcut("memref.load", "memref.store")
def _on_host(op: Op, inputs: Sequence[Value], general: Action) -> Instruction:
    value, (view, *indices) = (op.result, inputs) if op.results else (inputs[0], inputs[1:])
    return host_access(general, view, indices, value, not op.results)


@meanings.of("memref.prefetch")
def _prefetch(op: Op, t: Threads, *operands: object) -> None:
    """Only a hint."""


@meanings.of("memref.copy")
def _copy(op: Op, t: Threads, source: View, target: View) -> None:
    copy(t, op, source, target)


@meanings.of("memref.atomic_rmw")
def _atomic(op: memref.AtomicRMW, t: Threads, value: Array, view: View, *indices: Array) -> Array:
    how = {"assign": "assign", "addf": "in turn", "mulf": "in turn"}.get(op.kind, "")
    update = ViewAccess(t, op, "atomically updates", view, indices)
    return t.spread(atomics.update(update, value, combiner(op.kind, op.result.type), _ACQUIRE_RELEASE, how))


@meanings.of("memref.generic_atomic_rmw")
def _generic_atomic(op: Op, t: Threads, view: View, *indices: Array) -> Array | None:
    """In each round, one thread for each element runs the body."""

    def body(old: Array, unused: Array) -> Array:
        (new,) = t.run(op.regions[0], [t.spread(runs.restore(old))])
        return t.each(t.use(op, as_data(new)))[..., runs.order]

    everyone = Runs(ViewAccess(t, op, "atomically updates", view, indices).first_cells)
    turns, found = t.spread(everyone.restore(everyone.rank)), None
    for turn in range(int(everyone.rank.max()) + 1):
        t.machine.tick(op)
        mask = narrow(t.mask, turns == turn)
        assert mask is not None
        with t.only(mask):
            update = ViewAccess(t, op, "atomically updates", view, indices)
            runs, nothing = Runs(update.first_cells), np.zeros(1, view.encoding.dtype)
            found = merge(mask, t.spread(atomics.update(update, nothing, body, _ACQUIRE_RELEASE)), found)
    return found
