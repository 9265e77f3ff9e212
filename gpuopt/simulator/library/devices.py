"""MLIR's `mgpu` runtime for the host, and what CUDA and HIP give a kernel to print with."""

from __future__ import annotations

import struct
from collections.abc import Callable

import numpy as np

from gpuopt.ir import Diagnostic, Type, f64, i8, i32, i64, report
from gpuopt.ir.builtin.data_layout import round_up
from gpuopt.simulator import pointers
from gpuopt.simulator.allocation import allocate_bytes
from gpuopt.simulator.copies import host_array
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.formats import Wanted, bad_format, formatted
from gpuopt.simulator.library.c import for_each_string, free_at
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.llvm.memory import copy_bytes
from gpuopt.simulator.ops.streams import handle_at, run_after, run_on
from gpuopt.simulator.output import failed_assertion, print_each
from gpuopt.simulator.placement import register
from gpuopt.simulator.streams import Token
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Poisoned, as_array, data_of

# Streams and events.


def _handle(call: Call, t: Threads, pointer: Array) -> Token:
    return handle_at(t, call.op, int(pointer[0]))


def _queue(call: Call, t: Threads, stream: Array, work: Callable[[], object]) -> None:
    run_on(t, call.op, _handle(call, t, stream), work)


@library.of("mgpu(Stream|Event)Create", ":p")
def _create(call: Call, t: Threads) -> int:
    return t.machine.addresses.add(Token())


@library.of("mgpu(Stream|Event)Destroy", "p:")
def _destroy(call: Call, t: Threads, handle: Array) -> None:
    _handle(call, t, handle).destroyed_by = call.op
    t.machine.addresses.retire(int(handle[0]))


@library.of("mgpu(Stream|Event)Synchronize", "p:")
def _synchronize(call: Call, t: Threads, handle: Array) -> None:
    t.agent.clock |= _handle(call, t, handle).clock


@library.of("mgpuEventRecord", "pp:")
def _record(call: Call, t: Threads, event: Array, stream: Array) -> None:
    _handle(call, t, event).clock = _handle(call, t, stream).clock | t.agent.clock


@library.of("mgpuStreamWaitEvent", "pp:")
def _wait_for(call: Call, t: Threads, stream: Array, event: Array) -> None:
    _handle(call, t, stream).clock |= _handle(call, t, event).clock


@library.of("mgpuSetDefaultDevice", "i:")
def _set_device(call: Call, t: Threads, number: Array) -> None:
    """There is one."""


# Memory.


@library.of("mgpuMemAlloc", "ipi:p")
def _allocate(call: Call, t: Threads, size: Array, stream: Array, is_shared: Array) -> int:
    buffer = allocate_bytes(t, call.op.result, "unified" if is_shared[0] else "device", "gpu", int(size[0]) % 2**64)
    return t.machine.addresses.of_buffer(buffer)


@library.of("mgpuMemFree", "pp:")
def _free(call: Call, t: Threads, pointer: Array, stream: Array) -> None:
    run_after(t, call.op, _handle(call, t, stream).clock, bool(stream[0]), lambda: free_at(call, t, pointer, "gpu"))


@library.of("mgpuMemcpy", "ppip:")
def _copy(call: Call, t: Threads, target: Array, source: Array, size: Array, stream: Array) -> None:
    _queue(call, t, stream, lambda: copy_bytes(t, call.op, target, source, size))


@library.of("mgpuMemset(16|32)", "piip:")
def _fill(call: Call, t: Threads, target: Array, value: Array, count: Array, stream: Array) -> None:
    def fill() -> None:
        buffer = pointers.buffer_at(t, call.op, int(target[0]), "the host fills")
        view = View(buffer, call.types[1], [int(count[0])], shift=int(target[0]) - buffer.address)
        host_array(t, call.op, view, "writes")[...] = value

    _queue(call, t, stream, fill)


@library.of("mgpuMemHostRegister", "pi:")
@library.of("mgpuMemHostUnregister", "p:")
def _register(call: Call, t: Threads, pointer: Array, *size: Array) -> None:
    register(pointers.buffer_at(t, call.op, int(pointer[0]), "the host registers"), bool(size))


# Printing.


@library.of("vprintf", "pp:i?", is_for_host=False)
def _vprintf(call: Call, t: Threads, format: Array, arguments: Array) -> int:
    """The arguments lie one after the other, each aligned to its size."""

    def column(offset: int, type: Type, conversion: str) -> list[float]:
        if (offset, type) not in columns:
            try:
                found = pointers.load(t, call.op, arguments + offset, type, is_copy=True)
            except Fault:
                raise bad_format(call.op, conversion, "an argument of its size", "the end of them all") from None
            if isinstance(found, Poisoned) and t.first_where(found.bad) is not None:
                t.use(call.op, pointers.load(t, call.op, arguments + offset, i8, is_copy=True))
                message = f"bad-format: '{conversion}' reads past its argument; a GPU may print any number here"
                report(Diagnostic("warning", call.op.loc, message))
            columns[offset, type] = t.each(as_array(data_of(found))).tolist()
        return columns[offset, type]

    def line(position: int) -> str:
        end = 0

        def take(wanted: Wanted, size: int, conversion: str) -> float | str:
            nonlocal end
            end = round_up(end, size) + size
            integer = i32 if size == 4 else i64
            number = column(end - size, f64 if wanted == "a float" else integer, conversion)[position]
            return pointers.string_at(t, call.op, int(number)) if wanted == "a string" else number

        return formatted(text, take)

    for text in for_each_string(call, t, format):  # noqa: B007 (`line` reads it)
        columns: dict[tuple[int, Type], list[float]] = {}
        print_each(t, line)
    return 0


@library.of("__assertfail", "ppipi:", is_for_host=False)
def _assertion(call: Call, t: Threads, message: Array, file: Array, line: Array, function: Array, size: Array) -> None:
    message_text, file_text, function_text = (
        pointers.string_at(t, call.op, int(t.pick(each)[0])) for each in (message, file, function)
    )
    raise failed_assertion(t, call.op, message_text, file_text, int(t.pick(line)[0]), function_text)


# HIP's `printf` is a message to the host. Each thread has one at a time: a format, and then 64-bit words.


_Message = list[int | str]


class _Messages(dict[int, _Message]):
    """Those that are not yet complete, by lane."""


def _hip_line(call: Call, message: _Message) -> str:
    def take(wanted: Wanted, size: int, conversion: str) -> float | str:
        word = next(words, None)
        if word is None or isinstance(word, str) != (wanted == "a string"):
            raise bad_format(call.op, conversion, wanted, "nothing" if word is None else repr(word))
        return float(struct.unpack("<d", struct.pack("<q", word))[0]) if wanted == "a float" else word

    words = iter(message)
    return formatted(str(take("a string", 8, "printf")), take)


def _append(call: Call, t: Threads, parts: list[_Message], is_last: Array) -> None:
    messages = t.in_kernel(call.op).state.of(_Messages)
    for lane, part in zip(t.active.tolist(), parts, strict=True):
        messages.setdefault(lane, []).extend(part)
    if t.pick(is_last).any():
        print_each(t, lambda position: _hip_line(call, messages.pop(int(t.active[position]))))


@library.of("__ockl_printf_begin", "i:i", is_for_host=False)
def _begin(call: Call, t: Threads, version: Array) -> int:
    return 0


@library.of("__ockl_printf_append_string_n", "ipii:i", is_for_host=False)
def _append_string(call: Call, t: Threads, message: Array, string: Array, length: Array, is_last: Array) -> Array:
    for text in for_each_string(call, t, string):
        _append(call, t, [[text]] * t.active.size, is_last)
    return message


@library.of("__ockl_printf_append_args", "i{10}:i", is_for_host=False)
def _append_words(call: Call, t: Threads, message: Array, count: Array, *rest: Array) -> Array:
    rows = np.stack([t.each(word) for word in rest[:-1]], axis=-1).tolist()
    _append(call, t, [row[:length] for row, length in zip(rows, t.each(count).tolist(), strict=True)], rest[-1])
    return message
