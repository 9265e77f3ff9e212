"""Accesses to all of a view at once. What has not been written stays so in a copy."""

from __future__ import annotations

import math

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.access import ViewAccess
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.memory import Kind, View
from gpuopt.simulator.placement import check_alive, check_streams, check_writable
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, index_value, positions


def touch_whole(t: Threads, op: Op, view: View, kind: Kind) -> None:
    """The checks for the host, or a stream, to read or write all of a view. What it writes counts as written."""
    buffer, action = view.buffer, f"{'the host' if t.is_host_itself else repr(op.name)} {kind}"
    check_alive(buffer, op, action)
    if min(view.sizes, default=0) < 0 or not view.fits_buffer():
        size = math.prod(view.sizes) * view.encoding.size
        raise Fault("out-of-bounds", f"{action} {size} bytes that are not all inside {buffer}", op.loc)
    view.fit_cells()
    check_streams(t, op, buffer, kind, ..., lambda position: action, view.part_of)
    if kind == "writes":
        check_writable(op, buffer, action)
        t.machine.changes += 1
        buffer.stored = view.encoding.dtype.type
        if buffer.written is not None:
            view.part_of(buffer.written)[...] = True


def host_array(t: Threads, op: Op, view: View, kind: Kind) -> Array:
    """All of a view, for the host to read or write at once."""
    touch_whole(t, op, view, kind)
    return view.whole()


def unwritten(view: View) -> Array | None:
    """In the shape of a view that has been touched, which elements nothing has written. None if there is no such."""
    written = view.buffer.written
    if written is None or (flags := view.part_of(written)).all():
        return None
    return np.asarray(~flags.all(axis=-1))


def check_written(op: Op, view: View, action: str) -> None:
    if (bad := unwritten(view)) is not None:
        element = np.argwhere(bad)[0].tolist()
        message = f"{action} element {element} of {view.buffer}, which nothing has written"
        raise Fault("uninitialized-read", message, op.loc)


def copy(t: Threads, op: Op, source: View, target: View) -> None:
    if len(source.sizes) != len(target.sizes):
        raise Fault("out-of-bounds", f"{source.buffer} is copied to {target.buffer}, of another rank", op.loc)
    for a, b in zip(source.sizes, target.sizes, strict=True):
        if not (isinstance(a, int) and isinstance(b, int) and a == b):
            problem = f"copies {source.buffer} to {target.buffer}, of another shape"
            t.forbid(np.atleast_1d(a != b), "out-of-bounds", problem, op)
    (_copy_in_kernel if t.batch else _copy_on_host)(t, op, source, target)


def _copy_in_kernel(t: Threads, op: Op, source: View, target: View) -> None:
    shape = [int(t.pick(index_value(size)).max()) for size in source.sizes]
    indices, enabled = positions(shape), np.ones([*shape, 1], bool)
    for index, size in zip(indices, source.sizes, strict=True):
        enabled = enabled & (index < size)
    value = ViewAccess(t, op, "reads", source, indices, None, enabled).read(is_copy=True)
    ViewAccess(t, op, "writes", target, indices, None, enabled).write(value, is_copy=True)


def _copy_on_host(t: Threads, op: Op, source: View, target: View) -> None:
    touch_whole(t, op, source, "reads")
    target.fit_cells()
    source.buffer.refine(target.buffer.unit)
    target.buffer.refine(source.buffer.unit)
    written = source.buffer.written
    flags = None if written is None or source.part_of(written).all() else source.part_of(written).copy()
    stored = source.buffer.stored or target.buffer.stored
    touch_whole(t, op, target, "writes")
    target.part_of(target.buffer.cells)[...] = source.part_of(source.buffer.cells)
    target.buffer.stored = stored
    if flags is not None:
        target.part_of(target.buffer.flags())[...] = flags
