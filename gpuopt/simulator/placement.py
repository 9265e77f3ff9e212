"""The checks on a buffer as a whole: that it is alive, on the right side, and not in use by a stream.

An `action` is the start of a sentence that ends with the buffer, such as `the host reads`.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from gpuopt.ir import Diagnostic, Op, report
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.memory import Buffer, Kind, variable_of
from gpuopt.simulator.streams import Cells, touch
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array


def check_alive(buffer: Buffer, op: Op, action: str) -> None:
    if buffer.freed_by and buffer.storage == "stack":
        fault = Fault("use-after-free", f"{action} {buffer}, which was on the stack of a scope that has ended", op.loc)
        raise fault.note(buffer.freed_by.loc, "this is the scope")
    if buffer.freed_by:
        fault = Fault("use-after-free", f"{action} {buffer}, which has been freed", op.loc)
        raise fault.note(buffer.freed_by.loc, "freed here")


def is_misplaced(t: Threads, buffer: Buffer) -> bool:
    return buffer.place == ("host" if t.batch else "device") and not buffer.was_warned_of


def check_place(t: Threads, op: Op, buffer: Buffer, action: str) -> None:
    """Warn, once for a buffer, if it is on the wrong side."""
    if not is_misplaced(t, buffer):
        return
    buffer.was_warned_of = True
    if t.batch:
        kind, cure = "host-memory-on-device", "copy it to a 'gpu.alloc' buffer, or 'gpu.host_register' it"
    else:
        kind, cure = "device-memory-on-host", "copy it back with 'gpu.memcpy', or allocate it 'host_shared'"
    if variable_of(buffer.origin):
        cure = "assign it to a device variable, or declare it managed" if t.batch else "assign it to a host variable"
    if t.machine.checks:
        message = f"{kind}: {action} {buffer}, which is {buffer.place} memory; without unified memory, {cure}"
        report(Diagnostic("warning", op.loc, message))


def check_writable(op: Op, buffer: Buffer, action: str) -> None:
    if buffer.is_constant:
        raise Fault("read-only", f"{action} {buffer}, which is constant", op.loc)


def register(buffer: Buffer, is_mapped: bool) -> None:
    """Let kernels use a host buffer, or stop letting them."""
    if buffer.place in ("host", "unified"):
        buffer.place = "unified" if is_mapped else "host"


def check_streams(
    t: Threads,
    op: Op,
    buffer: Buffer,
    kind: Kind,
    cells: Cells,
    action: Callable[[int], str],
    part_of: Callable[[Array], Array] = np.asarray,
    is_last: bool = False,
) -> None:
    """`action` takes a position among the cells. The last access of all needs no record."""
    is_watched = buffer.in_flight or (t.agent.work and not is_last)
    if not (is_watched and t.machine.checks) or buffer.home is not None or buffer.is_constant:
        return
    if overlap := touch(t.agent, op, buffer, kind, cells, part_of):
        problem = f"which an asynchronous '{overlap.op.name}' {overlap.kind}, and does not wait for that"
        if variable_of(buffer.origin):
            work = "a kernel" if overlap.op.name == "gpu.launch_func" else "an asynchronous copy"
            problem = f"which {work} {overlap.kind}, and does not wait for that, as cudaDeviceSynchronize would"
        fault = Fault("missing-wait", f"{action(overlap.position)} {buffer}, {problem}", op.loc)
        raise fault.note(overlap.op.loc, "issued here")
