"""What the host code of CUDA Fortran calls of CUDA's runtime: streams, events, copies and waits.

The default stream, 0, waits for all others, and they for it. Every call succeeds, as one that would fail is a fault.
"""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np

from gpuopt.ir import Op, Type, f32, i32, i64
from gpuopt.passes.cuf.markers import ENQUEUE
from gpuopt.simulator import pointers
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.fortran.descriptors import read_bytes
from gpuopt.simulator.fortran.results import results_of
from gpuopt.simulator.library.flang_assignment import transfer_bytes
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.memory import Buffer
from gpuopt.simulator.ops.llvm.memory import fill_bytes
from gpuopt.simulator.ops.streams import handle_at, run_on
from gpuopt.simulator.streams import Token
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, dtype_of

_NAMED = r"(?i)(?:_Q\w*P)?cuda({})_?"  # with BIND(C), or as an external procedure


def _address_of_handle(t: Threads, op: Op, given: Array) -> int:
    """Without VALUE, an argument is the address of the variable that holds the handle."""
    number = int(given[0])
    if isinstance(t.machine.addresses.find(number), Buffer):
        return int.from_bytes(read_bytes(t, op, number, 8), "little")
    return number


def _handle(call: Call, t: Threads, given: Array) -> Token:
    return handle_at(t, call.op, _address_of_handle(t, call.op, given))


def _stream(call: Call, t: Threads, given: Array) -> Token:
    """Ready for its next piece of work."""
    stream, default = _handle(call, t, given), handle_at(t, call.op, 0)
    stream.clock |= t.agent.all_issued() if stream is default else default.clock
    return stream


def _answer(call: Call, t: Threads, address: Array, number: float, type: Type) -> int:
    pointers.store(t, call.op, np.array([number], dtype_of(type)), address, type)
    return 0


@library.of(ENQUEUE, "p:")
def _before_launch(call: Call, t: Threads, stream: Array) -> None:
    _stream(call, t, stream)
    results_of(t).launch = call.op


@library.of(_NAMED.format("(?:Get|PeekAt)LastError|SetDevice"), "[ip]?:i?")
def _succeed(call: Call, t: Threads, *arguments: Array) -> int:
    return 0


@library.of(_NAMED.format("GetDevice|GetDeviceCount"), "p:i?")
def _device(call: Call, t: Threads, address: Array) -> int:
    return _answer(call, t, address, call.name[1].lower() == "getdevicecount", i32)


@library.of(_NAMED.format("(?:Device|Thread)Synchronize|DeviceReset"), ":i?")
def _wait_for_all(call: Call, t: Threads) -> int:
    t.agent.wait_for_all()
    return 0


# Streams and events.


@library.of(_NAMED.format("(?:Stream|Event)Create"), "p:i?")
def _create(call: Call, t: Threads, address: Array) -> int:
    return _answer(call, t, address, t.machine.addresses.add(Token()), i64)


@library.of(_NAMED.format("(?:Stream|Event)Destroy"), "[ip]:i?")
def _destroy(call: Call, t: Threads, handle: Array) -> int:
    if address := _address_of_handle(t, call.op, handle):
        handle_at(t, call.op, address).destroyed_by = call.op
    return 0


@library.of(_NAMED.format("(?:Stream|Event)Synchronize"), "[ip]:i?")
def _wait(call: Call, t: Threads, handle: Array) -> int:
    is_stream = call.name[1].lower().startswith("stream")
    t.agent.clock |= (_stream if is_stream else _handle)(call, t, handle).clock
    return 0


@library.of(_NAMED.format("EventRecord"), "[ip]{2}:i?")
def _record(call: Call, t: Threads, given: Array, stream: Array) -> int:
    event = _handle(call, t, given)
    event.clock, event.recorded_at = _stream(call, t, stream).clock | t.agent.clock, time.perf_counter()
    return 0


@library.of(_NAMED.format("StreamWaitEvent"), "[ip]{3}:i?")
def _wait_for_event(call: Call, t: Threads, stream: Array, event: Array, flags: Array) -> int:
    _stream(call, t, stream).clock |= _handle(call, t, event).clock
    return 0


@library.of(_NAMED.format("EventElapsedTime"), "p[ip]{2}:i?")
def _elapsed(call: Call, t: Threads, address: Array, *events: Array) -> int:
    """The simulator's own milliseconds."""
    start, end = (_handle(call, t, event).recorded_at for event in events)
    if start is None or end is None:
        raise Fault("bad-call", "the host asks for the time of an event that it has not recorded", call.op.loc)
    return _answer(call, t, address, 1000 * (end - start), f32)


# Memory, by C's names only: the procedures of NVIDIA's module `cudafor` count elements and not bytes.


def _enqueue(call: Call, t: Threads, given: tuple[Array, ...], blocks_host: bool, work: Callable[[], object]) -> int:
    stream = _stream(call, t, given[0] if given else np.zeros(1, np.int64))
    run_on(t, call.op, stream, work)
    if blocks_host:
        t.agent.clock |= stream.clock
    return 0


@library.of("cudaMemcpy", "ppii:i?")
@library.of("cudaMemcpyAsync", "ppii[ip]:i?")
def _copy(call: Call, t: Threads, target: Array, source: Array, size: Array, kind: Array, *stream: Array) -> int:
    """A copy is only asynchronous if the host's side of it is pinned."""
    places = [pointers.buffer_at(t, call.op, int(each[0]), "the host copies").place for each in (target, source)]
    blocks_host = not stream or "host" in places
    return _enqueue(call, t, stream, blocks_host, lambda: transfer_bytes(t, call.op, target, source, size))


@library.of("cudaMemset", "pii:i?")
@library.of("cudaMemsetAsync", "pii[ip]:i?")
def _fill(call: Call, t: Threads, target: Array, byte: Array, size: Array, *stream: Array) -> int:
    return _enqueue(call, t, stream, False, lambda: fill_bytes(t, call.op, target, byte, size))
