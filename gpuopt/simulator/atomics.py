"""Atomic accesses and fences. The threads that update one element do so in the order of their lanes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.access import Access
from gpuopt.simulator.ordering import Sync
from gpuopt.simulator.scans import Runs
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Poisoned, bits_of, data_of

Combine = Callable[[Array, Array], Array]


def is_observed(op: Op) -> bool:
    """An atomic whose result no one looks at tells its thread nothing, and so acquires nothing."""
    return any(result.is_used for result in op.results)


def order(access: Access, sync: Sync, succeeded: Array | None = None) -> None:
    """Record what an access does for the order of threads. Lanes that have not `succeeded` only read."""
    t, buffer = access.t, access.buffer
    if not (t.batch and t.machine.may_acquire) or buffer.place == "private":
        return
    sync = sync._replace(acquires=sync.acquires and is_observed(access.op))
    cells, lanes = access.first_cells * buffer.unit, access.flat(t.active)[:: access.span]
    if succeeded is None:
        t.batch.order(access.op, sync, buffer.serial, cells, lanes)
        return
    for part, chosen in (sync, succeeded), (sync._replace(writes=False), ~succeeded):
        if chosen.any():
            t.batch.order(access.op, part, buffer.serial, cells[chosen], lanes[chosen])


def fence(t: Threads, sync: Sync) -> None:
    if t.batch and t.machine.may_acquire:
        t.batch.order(None, sync, None, t.active, t.active)


def _listed(access: Access, value: Array) -> Array:
    """A value with an entry for each lane that takes part."""
    value = np.broadcast_to(value, (*value.shape[:-1], access.shape[-1]))
    return value if access.enabled is None else value[..., np.broadcast_to(access.enabled, access.shape)]


def _unlisted(access: Access, listed: Array) -> Array:
    if access.enabled is None:
        return listed
    value = np.zeros((*listed.shape[:-1], access.shape[-1]), listed.dtype)
    value[..., np.broadcast_to(access.enabled, access.shape)] = listed
    return value


def _current(access: Access, is_needed: bool = True) -> Array:
    found = access.read(is_copy=True)
    if is_needed and isinstance(found, Poisoned):
        access.t.use(access.op, found.changed(access.t.spread))
    return _listed(access, data_of(found))


def _finish(access: Access, final: Array, sync: Sync, succeeded: Array | None = None) -> None:
    t = access.t
    changes = t.machine.changes
    access.write(_unlisted(access, final))
    t.idle_polls += changes == t.machine.changes and is_observed(access.op)
    order(access, sync, succeeded)


def update(access: Access, value: Array, combine: Combine, sync: Sync, how: str = "") -> Array:
    """Gives the old values, in the active lanes.

    `how` is `assign` if the old value makes no difference to the new, and `in turn` if `combine` is not associative.
    """
    runs = Runs(access.first_cells)
    before = _current(access, how != "assign" or is_observed(access.op))[..., runs.order]
    values = _listed(access, access.t.pick(value))[..., runs.order]
    after = np.where(runs.rank == 0, combine(before, values), values)
    after = runs.fold(after, combine) if how == "in turn" else runs.scan(after, combine)
    old = np.where(runs.rank == 0, before, np.roll(after, 1, axis=-1))
    final = after[..., runs.last]
    succeeded = None
    if access.t.machine.may_acquire:
        # No thread can tell that an update which changes nothing has happened, so it only reads, and releases nothing.
        succeeded = runs.restore(((old != after) | (old != final)).any(axis=tuple(range(old.ndim - 1))))
    _finish(access, runs.restore(final), sync, succeeded)
    return _unlisted(access, runs.restore(old))


def compare_and_swap(access: Access, expected: Array, new: Array, sync: Sync) -> tuple[Array, Array]:
    """Gives the old values, and where they were the expected ones, in the active lanes."""
    runs = Runs(access.first_cells)
    seen = _current(access)[runs.order]
    expected, new = (_listed(access, access.t.pick(each))[runs.order] for each in (expected, new))
    final, places = seen.copy(), np.arange(seen.size)
    is_pending = np.ones(seen.size, bool)
    # In each round, the first thread that can change its element does, and those after it see the new value.
    while (can := is_pending & (bits_of(seen) == bits_of(expected)) & (bits_of(seen) != bits_of(new))).any():
        winners = np.full(seen.size, seen.size)
        np.minimum.at(winners, runs.first[can], places[can])
        winner = winners[runs.first]
        has_winner = winner < seen.size
        final[has_winner] = new[winner[has_winner]]
        is_pending = places > winner
        seen = np.where(is_pending, final, seen)
    succeeded = runs.restore(bits_of(seen) == bits_of(expected))
    _finish(access, runs.restore(final), sync, succeeded)
    return _unlisted(access, runs.restore(seen)), _unlisted(access, succeeded)
