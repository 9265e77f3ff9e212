"""Reading and writing memory, with all the checks on that."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from gpuopt.ir import Diagnostic, Op, report
from gpuopt.simulator.allocation import check_alive
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.memory import Buffer, Index, View
from gpuopt.simulator.races import Kind, Race
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Array, bits_of, shape_of


def check_place(t: Threads, op: Op, buffer: Buffer, action: str) -> None:
    """Warn, once for a buffer, if it is on the wrong side."""
    if buffer.place == ("host" if t.batch else "device") and t.machine.checks and not buffer.was_warned_of:
        buffer.was_warned_of = True
        if t.batch:
            kind, cure = "host-memory-on-device", "copy it to a 'gpu.alloc' buffer, or 'gpu.host_register' it"
        else:
            kind, cure = "device-memory-on-host", "copy it back with 'gpu.memcpy', or allocate it 'host_shared'"
        message = f"{kind}: {action} {buffer}, which is {buffer.place} memory; without unified memory, {cure}"
        report(Diagnostic("warning", op.loc, message))


def check_writable(op: Op, buffer: Buffer, action: str) -> None:
    if buffer.is_constant:
        raise Fault("read-only", f"{action} {buffer}, which is constant", op.loc)


class Access:
    """The elements of a view that one op touches in the active lanes.

    `indices` broadcast to the shape of what is moved, with lanes last. `further` is added to the linear
    position, for ops that run on past the end of a row. Only elements that are `enabled` are touched.
    The cells are kept as a flat list, and a `position` is a place in that.
    """

    def __init__(
        self,
        t: Threads,
        op: Op,
        kind: Kind,
        view: View,
        indices: Sequence[Array],
        further: Array | None = None,
        enabled: Array | None = None,
    ) -> None:
        self.t, self.op, self.kind, self.view, self.buffer = t, op, kind, view, view.buffer
        self.indices = [t.pick(index) for index in indices]
        self.further = None if further is None else t.pick(further)
        self.enabled = None if enabled is None else t.pick(enabled)

        linear: Any = t.pick(view.offset) if self.further is None else self.further + t.pick(view.offset)
        for index, stride in zip(self.indices, view.strides, strict=True):
            linear = linear + (index if isinstance(stride, int) and stride == 1 else index * t.pick(stride))
        start = np.atleast_1d(linear if view.pitch == 1 else linear * view.pitch)
        if not isinstance(view.shift, int) or view.shift:
            start = start + t.pick(view.shift)
        shape = start.shape if self.enabled is None else np.broadcast_shapes(start.shape, self.enabled.shape)
        self.is_uniform = shape[-1] == 1 and self.buffer.home is None
        self.shape = (*shape[:-1], t.active.size)

        self._check_bounds(start)
        if self.buffer.home is not None:
            start = start + t.pick(self.buffer.home)
        self.cells = self._flat(start)
        if view.span > 1:
            self.cells += np.tile(np.arange(view.span), self.cells.size // view.span)
        if self.cells.size:
            self._check_buffer()

    def _elements(self, value: Index) -> Array:
        """An entry for each element that is touched."""
        if self.enabled is None and isinstance(value, np.ndarray) and value.shape == self.shape:
            return value.ravel()
        whole = np.broadcast_to(value, self.shape)
        return whole.ravel() if self.enabled is None else whole[np.broadcast_to(self.enabled, self.shape)]

    def _flat(self, value: Index) -> Array:
        """An entry for each cell that is touched."""
        elements = self._elements(value)
        return elements if self.view.span == 1 else elements.repeat(self.view.span)

    def _lane(self, position: int) -> int:
        return int(self._flat(self.t.active)[position])

    def _action(self, position: int) -> str:
        """Such as `thread (1, 0, 0) of block (0, 0, 0) reads element [4] of`."""
        indices = [int(self._flat(index)[position]) for index in self.indices]
        further = 0 if self.further is None else int(self._flat(self.further)[position])
        return f"{self.t.who(self._lane(position))} {self.kind} element {indices}{f' + {further}' * bool(further)} of"

    def _fault(self, kind: str, position: int, rest: str) -> Fault:
        return Fault(kind, f"{self._action(position)} {self.buffer}{rest}", self.op.loc)

    # Checks. Bounds are checked even without `checks`, as there is nothing outside them to touch.

    def _first_outside(self, index: Array, end: Index) -> int | None:
        if isinstance(end, int) and bits_of(index).max(initial=0) < end:
            return None
        outside = self._flat((index < 0) | (index >= end))
        return int(outside.argmax()) if outside.any() else None

    def _check_bounds(self, start: Array) -> None:
        sizes = [self.t.pick(size) for size in self.view.sizes]
        for index, size in zip(self.indices, sizes, strict=True) if self.t.machine.checks else ():
            if (position := self._first_outside(index, size)) is not None:
                shape = [int(self._flat(each)[position]) for each in sizes]
                raise self._fault("out-of-bounds", position, f", in a memref of shape {shape}")
        if (position := self._first_outside(start, self.buffer.size - self.view.span + 1)) is not None:
            size = self.buffer.size * self.buffer.data.itemsize
            raise self._fault("out-of-bounds", position, f", outside the {size} bytes that were allocated")

    def _check_buffer(self) -> None:
        buffer = self.buffer
        if buffer.freed_by:
            check_alive(buffer, self.op, self._action(0))
        if buffer.is_constant and self.kind != "reads":
            check_writable(self.op, buffer, self._action(0))
        if buffer.place == ("host" if self.t.batch else "device") and not buffer.was_warned_of:
            check_place(self.t, self.op, buffer, self._action(0))

    @property
    def _can_race(self) -> bool:
        return bool(self.t.batch and self.t.batch.races) and self.buffer.place != "private"

    def _check_races(self, changes: Array | None = None) -> None:
        batch = self.t.batch
        assert batch and batch.races
        stamps = self._flat(batch.stamps if self.t.mask is ALL else batch.stamps[self.t.active])
        if race := batch.races.find(self.buffer, self.kind, self.cells, stamps, changes):
            raise self._race_fault(race)
        batch.races.record(self.op, self.buffer, self.kind, self.cells, stamps)

    def _race_fault(self, race: Race) -> Fault:
        batch = self.t.batch
        assert batch
        slot = race.block - batch.blocks.start
        other = batch.who(slot * batch.block_size + race.thread)
        same_block = slot == batch.slot[self._lane(race.position)]
        reason = "with no barrier between" if same_block else "and nothing orders two blocks"
        kind = "shared-race" if self.buffer.place == "shared" else "global-race"
        fault = self._fault(kind, race.position, f", which another thread {race.kind}, {reason}")
        return fault.note(race.op.loc, f"{other} {race.kind} it here")

    # Moving values. These are in the active lanes only, as `Threads.pick` gives them.

    def read(self) -> Array:
        buffer = self.buffer
        if self._can_race:
            self._check_races()
        if self.t.batch and buffer.written is not None and not (written := buffer.written[self.cells]).all():
            raise self._fault("uninitialized-read", int(written.argmin()), ", which nothing has written")
        found: Array = buffer.data[self.cells]
        tail = shape_of(self.view.element)
        if not self.view.is_plain:
            found = found.view(self.view.dtype).reshape(-1, *tail)
        if self.enabled is None:
            found = found.reshape(self.shape + tail)
        else:
            some, found = found, np.zeros(self.shape + tail, found.dtype)
            found[np.broadcast_to(self.enabled, self.shape)] = some
        if tail:
            found = np.moveaxis(found, len(self.shape) - 1, -1)
        return found[..., :1] if self.is_uniform and self.kind == "reads" else found

    def _as_cells(self, value: Array) -> Array:
        if self.view.is_plain:
            return self._elements(value)
        tail = shape_of(self.view.element)
        whole = np.broadcast_to(np.moveaxis(value, -1, len(self.shape) - 1), self.shape + tail)
        some = whole if self.enabled is None else whole[np.broadcast_to(self.enabled, self.shape)]
        return np.ascontiguousarray(some).reshape(-1).view(self.buffer.data.dtype)

    def write(self, value: Array) -> None:
        buffer, cells, new = self.buffer, self.cells, self._as_cells(value)
        # An atomic update is checked when it reads.
        is_checked = self._can_race and self.kind == "writes"
        if is_checked:
            self._check_races(changes=bits_of(buffer.data[cells]) != bits_of(new))
        buffer.data[cells] = new
        if buffer.written is not None:
            buffer.written[cells] = True
        if is_checked and (lost := bits_of(buffer.data[cells]) != bits_of(new)).any():
            self._check_overwrites(lost)

    def _check_overwrites(self, lost: Array) -> None:
        """Different values went to one cell in this very access. One thread may do that, in a scatter."""
        batch, lanes = self.t.batch, self._flat(self.t.active)
        assert batch
        for position in map(int, np.flatnonzero(lost)):
            winner = int(lanes[(self.cells == self.cells[position]) & ~lost][-1])
            if winner != lanes[position]:
                block = batch.blocks.start + int(batch.slot[winner])
                raise self._race_fault(Race(position, "writes", self.op, block, int(batch.thread[winner])))

    @cached_property
    def addresses(self) -> Array:
        """The first cell of each element."""
        return self.cells[:: self.view.span]


def load(
    t: Threads, op: Op, view: View, indices: Sequence[Array], further: Array | None = None, enabled: Array | None = None
) -> Array:
    return t.spread(Access(t, op, "reads", view, indices, further, enabled).read())


def store(
    t: Threads,
    op: Op,
    value: Array,
    view: View,
    indices: Sequence[Array],
    further: Array | None = None,
    enabled: Array | None = None,
) -> None:
    Access(t, op, "writes", view, indices, further, enabled).write(t.pick(value))


def host_cell(t: Threads, view: View, indices: Sequence[Array]) -> int | None:
    """The cell of a scalar, if the host may touch it without more ado. This spares host loops an `Access`."""
    buffer = view.buffer
    if t.batch or not view.is_plain or buffer.freed_by or (buffer.place == "device" and not buffer.was_warned_of):
        return None
    cell: Any = view.shift + view.offset
    for index, size, stride in zip(indices, view.sizes, view.strides, strict=True):
        if not 0 <= (number := index.item()) < size:
            return None
        cell += number * stride
    return cell if 0 <= cell < buffer.size else None


def host_array(op: Op, view: View, kind: Kind) -> Array:
    """All of a view, for the host to read or write at once. What it writes counts as written."""
    buffer, action = view.buffer, f"the host {kind}"
    check_alive(buffer, op, action)
    if not view.fits_buffer():
        raise Fault("out-of-bounds", f"{action} a memref of shape {view.sizes} that reaches outside {buffer}", op.loc)
    if kind == "writes":
        check_writable(op, buffer, action)
        if buffer.written is not None:
            view.whole(buffer.written)[...] = True
    return view.whole()
