"""Reading and writing memory, with all the checks on that."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.encoding import Encoding
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.fortran.naming import accessed_part
from gpuopt.simulator.memory import Buffer, Index, Kind, View
from gpuopt.simulator.placement import check_alive, check_place, check_streams, check_writable, is_misplaced
from gpuopt.simulator.profile import Space
from gpuopt.simulator.races import Race
from gpuopt.simulator.scans import Runs
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Array, Data, Poisoned, Source, bits_of, data_of, moved, with_lanes
from gpuopt.simulator.vector_copies import reads_to_copy, writes_a_copy

# A read that touches this share of a buffer may look whether all of it is written, which spares later ones the check.
_LARGE_SHARE = 16
UNDER_WAY = "under way"  # the shadow of a buffer that marks the cells of the asynchronous copies not yet waited for


class Access:
    """The elements of a buffer that one op touches in the active lanes.

    `start` is the first cell of each, in the shape of what is moved, with lanes last. Only elements that are `enabled`
    are touched. The cells are kept as a flat list, and a `position` is a place in that.
    """

    is_by_subgroup = False  # whether each lane stands for its whole subgroup

    def __init__(
        self, t: Threads, op: Op, kind: Kind, buffer: Buffer, encoding: Encoding, start: Array, enabled: Array | None
    ) -> None:
        self.t, self.op, self.kind, self.buffer, self.encoding = t, op, kind, buffer, encoding
        self.start, self.enabled = start, enabled
        self.span = encoding.size // buffer.unit
        shape = start.shape if enabled is None else np.broadcast_shapes(start.shape, enabled.shape)
        self.is_uniform = shape[-1] == 1 and buffer.home is None
        self.shape = (*shape[:-1], t.active.size)

        self.check_bounds()
        self.first_cells = self.cells = self._elements(start if buffer.home is None else start + t.pick(buffer.home))
        if self.span > 1:
            self.cells = (self.cells[:, None] + np.arange(self.span)).ravel()
        if self.cells.size:
            self._check_buffer()

    def _elements(self, value: Index) -> Array:
        """An entry for each element that is touched."""
        if self.enabled is None and isinstance(value, np.ndarray) and value.shape == self.shape:
            return value.ravel()
        whole = np.broadcast_to(value, self.shape)
        return whole.ravel() if self.enabled is None else whole[np.broadcast_to(self.enabled, self.shape)]

    def flat(self, value: Index) -> Array:
        """An entry for each cell that is touched."""
        elements = self._elements(value)
        return elements if self.span == 1 else elements.repeat(self.span)

    def _lane(self, position: int) -> int:
        return int(self.flat(self.t.active)[position])

    def part(self, position: int) -> str:
        """What a message calls the element."""
        if named := accessed_part(self.op, self.t.values, self._lane(position)):
            return named
        offset = int(self.flat(self.start)[position]) * self.buffer.unit
        return f"{self.encoding.size} byte{'s' if self.encoding.size > 1 else ''} at offset {offset}"

    def _action(self, position: int) -> str:
        """Such as `thread (1, 0, 0) of block (0, 0, 0) reads element [4] of`."""
        return f"{self.t.who(self._lane(position))} {self.kind} {self.part(position)} of"

    def fault(self, kind: str, position: int, rest: str) -> Fault:
        return Fault(kind, f"{self._action(position)} {self.buffer}{rest}", self.op.loc)

    # Checks. Bounds are checked even without `checks`, as there is nothing outside them to touch.

    def first_outside(self, index: Array, end: Index) -> int | None:
        if isinstance(end, int) and int(bits_of(index).max(initial=0)) < end:
            return None
        outside = self.flat((index < 0) | (index >= end))
        return int(outside.argmax()) if outside.any() else None

    def check_bounds(self) -> None:
        buffer = self.buffer
        if (position := self.first_outside(self.start, buffer.size // buffer.unit - self.span + 1)) is not None:
            raise self.fault("out-of-bounds", position, f", outside the {buffer.size} bytes that were allocated")

    def check_alignment(self, alignment: int) -> None:
        """A GPU traps where the address is no multiple of what the instruction takes for granted."""
        if alignment > self.buffer.unit and self.t.batch and self.t.machine.checks:
            wrong = self.flat(self.start & (alignment // self.buffer.unit - 1) != 0)
            if wrong.any():
                raise self.fault("misaligned", int(wrong.argmax()), f", which is no multiple of {alignment} bytes in")

    def check_copies(self) -> None:
        if (is_under_way := self.buffer.shadows[UNDER_WAY].take(self.cells)).any():
            problem = ", where an asynchronous copy is under way: its thread has not waited for its group"
            raise self.fault("unfinished-copy", int(is_under_way.argmax()), problem)

    def _check_buffer(self) -> None:
        t, buffer = self.t, self.buffer
        if buffer.freed_by:
            check_alive(buffer, self.op, self._action(0))
        if buffer.is_constant and not self.kind.endswith("reads"):
            check_writable(self.op, buffer, self._action(0))
        if is_misplaced(t, buffer):
            check_place(t, self.op, buffer, self._action(0))
        if UNDER_WAY in buffer.shadows:
            self.check_copies()
        check_streams(t, self.op, buffer, self.kind, self.cells, self._action)
        if t.machine.profile and t.batch and buffer.place != "private":
            self._count("shared" if buffer.place == "shared" else "global")

    def _count(self, space: Space) -> None:
        t, profile, size = self.t, self.t.machine.profile, self.encoding.size
        assert profile and t.batch
        starts = np.broadcast_to(self.start * self.buffer.unit, self.shape).reshape(-1, self.shape[-1])
        if self.is_by_subgroup:
            profile.tile_access(self.op, space, starts, size, t.machine.subgroup_size)
            return
        enabled = np.broadcast_to(True if self.enabled is None else self.enabled, self.shape).reshape(starts.shape)
        profile.access(self.op, space, t.pick(t.batch.subgroups), starts, enabled, size)

    def _check_races(self, changes: Array | None = None) -> None:
        batch, buffer = self.t.batch, self.buffer
        if batch and batch.races and buffer.place != "private" and not buffer.is_constant:
            stamps = self.flat(batch.stamps if self.t.mask is ALL else batch.stamps[self.t.active])
            if race := batch.races.find(self.op, buffer, self.kind, self.cells, stamps, changes):
                raise self._race_fault(race)
            batch.races.record(self.op, buffer, self.kind, self.cells, stamps, changes)

    def _race_fault(self, race: Race) -> Fault:
        batch = self.t.batch
        assert batch
        slot = race.block - batch.blocks.start
        other = batch.who(slot * batch.block_size + race.thread)
        same_block = slot == batch.slot[self._lane(race.position)]
        reason = "with no barrier between" if same_block else "and nothing orders two blocks"
        kind = "shared-race" if self.buffer.place == "shared" else "global-race"
        fault = self.fault(kind, race.position, f", which another thread {race.kind}, {reason}")
        return fault.note(race.op.loc, f"{other} {race.kind} it here")

    def _check_overwrites(self, is_lost: Array) -> None:
        """Different values went to one cell in this very access. One thread may do that, in a scatter.

        So may the lanes of a subgroup at the end of a reduction by shuffles, if the first and the last agree: a GPU
        keeps the value of one of those two, and MLIR's own lowering of `gpu.all_reduce` counts on that.
        """
        batch, lanes, runs = self.t.batch, self.flat(self.t.active), Runs(self.cells)
        assert batch and batch.races
        firsts, lasts = (runs.restore(runs.order[ends]) for ends in (runs.first, runs.last))
        lost = is_lost & (lanes != lanes[lasts])
        if batch.races.shuffled_into(self.op):
            lost &= is_lost[firsts] | (batch.subgroups[lanes[firsts]] != batch.subgroups[lanes[lasts]])
        if lost.any():
            position = int(lost.argmax())
            winner = int(lanes[lasts[position]])
            block = batch.blocks.start + int(batch.slot[winner])
            raise self._race_fault(Race(position, "writes", self.op, block, int(batch.thread[winner])))

    # Moving values. These are in the active lanes only, as `Threads.pick` gives them.

    def _shaped(self, elements: Array) -> Array:
        """From one element after the other to a value."""
        tail = elements.shape[1:]
        if self.enabled is None:
            found = elements.reshape(self.shape + tail)
        else:
            found = np.zeros(self.shape + tail, elements.dtype)
            found[np.broadcast_to(self.enabled, self.shape)] = elements
        if tail:
            found = np.moveaxis(found, len(self.shape) - 1, -1)
        return found[..., :1] if self.is_uniform and self.kind.endswith("reads") else found

    def _listed(self, value: Array) -> Array:
        """The inverse of `_shaped`."""
        tail = self.encoding.shape
        if not tail:
            return self._elements(value)
        value = np.broadcast_to(value, (*self.shape[:-1], *tail, self.shape[-1]))
        whole = np.moveaxis(value, -1, len(self.shape) - 1)
        return whole.reshape(-1, *tail) if self.enabled is None else whole[np.broadcast_to(self.enabled, self.shape)]

    def read(self, is_copy: bool = False) -> Data:
        """A kernel may not read unwritten memory that others share, but to copy it. Any other may not use it."""
        buffer, encoding = self.buffer, self.encoding
        if not self.cells.size:
            return self._shaped(np.zeros((0, *encoding.shape), encoding.dtype))
        self._check_races()
        cells = buffer.cells.take(self.cells)
        if encoding.is_plain:
            found = self._shaped(cells.view(encoding.dtype))
        else:
            found = self._shaped(encoding.decode(cells.view(np.uint8).reshape(-1, encoding.size)))
        if buffer.written is not None and self.cells.size * _LARGE_SHARE >= buffer.written.size:
            buffer.forget_flags_if_full()
        if buffer.written is None or (written := buffer.written.take(self.cells)).all():
            return found
        position, problem = int(written.argmin()), ", which nothing has written"
        if self.t.batch and buffer.place != "private" and not (is_copy or reads_to_copy(self.op)):
            raise self.fault("uninitialized-read", position, problem)
        source = Source("uninitialized-read", self.op, f"{self._action(position)} {buffer}{problem}")
        return Poisoned(found, self._shaped(encoding.element_flags(~written.reshape(-1, self.span))), source)

    def write(self, value: Data, is_copy: bool = False) -> None:
        """Bad data may be copied, or be put on the stack. Its cells then count as not written."""
        t, buffer, encoding, cells = self.t, self.buffer, self.encoding, self.cells
        if not cells.size:
            return
        elements = self._listed(data_of(value))
        raw = np.ascontiguousarray(elements) if encoding.is_plain else encoding.encode(elements)
        new = raw.reshape(-1).view(buffer.cells.dtype)
        changes = buffer.cells.take(cells) != new
        t.machine.changes += bool(changes.any())
        if self.kind == "writes":
            self._check_races(changes)
        buffer.cells[cells], buffer.stored = new, encoding.dtype.type
        if isinstance(value, Poisoned) and (bad := self._listed(value.bad)).any():
            flags = encoding.cell_flags(bad, self.span).ravel()
            is_copy = is_copy or (value.source.kind == "uninitialized-read" and writes_a_copy(self.op))
            if not is_copy and buffer.storage != "stack":
                lanes = np.zeros(t.count, bool)
                lanes[self._lane(int(flags.argmax()))] = True
                t.use(self.op, Poisoned(value.data, lanes, value.source))
            buffer.flags()[cells] = ~flags
        elif buffer.written is not None:
            buffer.written[cells] = True
        if self.kind == "writes" and t.batch and t.batch.races and buffer.place != "private":
            lost = buffer.cells.take(cells) != new
            if lost.any():
                self._check_overwrites(lost)

    def load(self, is_copy: bool = False) -> Data:
        """`read`, for all lanes."""
        return moved(self.read(is_copy), self.t.spread)

    def store(self, value: Data, is_copy: bool = False) -> None:
        self.write(moved(with_lanes(value), self.t.pick), is_copy)


class ViewAccess(Access):
    """`indices` broadcast to the shape of what is moved. `further` is added to the linear position, for ops that run
    on past the end of a row. All are for all lanes."""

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
        self.view = view
        self.indices = [t.pick(index) for index in indices]
        self.further = None if further is None else t.pick(further)
        view.fit_cells()
        unit = view.buffer.unit
        linear: Index | None = self.further
        terms = [(t.pick(view.offset), 1), *zip(self.indices, view.strides, strict=True)]
        for index, stride in terms:
            if not (isinstance(index, int) and index == 0):
                term = index if isinstance(stride, int) and stride == 1 else index * t.pick(stride)
                linear = term if linear is None else linear + term
        start: Index = 0 if linear is None else linear
        if view.pitch != unit:
            start = start * (view.pitch // unit)
        if not isinstance(view.shift, int) or view.shift:
            start = start + t.pick(view.shift) // unit
        enabled = None if enabled is None else t.pick(enabled)
        super().__init__(t, op, kind, view.buffer, view.encoding, np.atleast_1d(start), enabled)
        self.check_alignment(view.encoding.grain)

    def part(self, position: int) -> str:
        indices = [int(self.flat(index)[position]) for index in self.indices]
        further = 0 if self.further is None else int(self.flat(self.further)[position])
        return f"element {indices} + {further}" if further else f"element {indices}"

    def check_bounds(self) -> None:
        sizes = [self.t.pick(size) for size in self.view.sizes]
        for index, size in zip(self.indices, sizes, strict=True) if self.t.machine.checks else ():
            if (position := self.first_outside(index, size)) is not None:
                shape = [int(self.flat(each)[position]) for each in sizes]
                raise self.fault("out-of-bounds", position, f", in a memref of shape {shape}")
        super().check_bounds()


def load(
    t: Threads, op: Op, view: View, indices: Sequence[Array], further: Array | None = None, enabled: Array | None = None
) -> Data:
    return ViewAccess(t, op, "reads", view, indices, further, enabled).load()


def store(
    t: Threads,
    op: Op,
    value: Data,
    view: View,
    indices: Sequence[Array],
    further: Array | None = None,
    enabled: Array | None = None,
) -> None:
    ViewAccess(t, op, "writes", view, indices, further, enabled).store(value)
