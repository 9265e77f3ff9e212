"""Flang's runtime for PRINT, WRITE and STOP, on the host and in kernels. Each thread's statement has a cookie."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from gpuopt.ir import Diagnostic, report
from gpuopt.ir.strings import from_bytes
from gpuopt.simulator import pointers
from gpuopt.simulator.faults import Fault, Stop, Unsupported
from gpuopt.simulator.fortran.descriptors import Descriptor, read_bytes, write_bytes
from gpuopt.simulator.fortran.statements import BadFormat, Formatted, Item, ListDirected, Statement
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.output import print_each
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array

_STANDARD_OUTPUT, _STANDARD_ERROR = 6, 0
_BYTES = "latin-1"  # a character for each
Target = int | tuple[int, int]  # a unit, or the address and length of a string


@dataclass
class _Output:
    statements: dict[int, tuple[Statement, Target]] = field(default_factory=dict)
    open_lines: dict[Target, str] = field(default_factory=dict)  # what the host has written without advancing
    cookies: Iterator[int] = field(default_factory=lambda: count(1))


def _output(t: Threads) -> _Output:
    return t.machine.state.of(_Output)


def _each_thread(t: Threads, *arguments: Array) -> Iterator[tuple[np.int64, ...]]:
    """The arguments of each active thread, with only that one active."""
    rows = zip(*[t.each(argument) for argument in arguments], strict=True)
    for lane, row in zip(t.active.tolist(), list(rows), strict=True):
        with t.only(np.arange(t.count) == lane if t.batch else t.mask):
            yield row


def _text(call: Call, t: Threads, address: np.int64, length: np.int64) -> str:
    return read_bytes(t, call.op, int(address), int(length)).decode(_BYTES)


@contextmanager
def _formatting(call: Call) -> Iterator[None]:
    try:
        yield
    except BadFormat as problem:
        raise Fault("bad-format", f"the format {problem}", call.op.loc) from None


@library.of("_FortranAioBegin(External|Internal)(List|Formatted)Output", "[ip]*:p", is_for_host=False)
def _begin(call: Call, t: Threads, *arguments: Array) -> Array:
    output, cookies = _output(t), []
    is_internal, is_formatted = call.name[1] == "Internal", call.name[2] == "Formatted"
    for row in _each_thread(t, *arguments):
        target: Target = (int(row[0]), int(row[1])) if is_internal else int(row[3 if is_formatted else 0])
        if not is_internal and target not in (_STANDARD_OUTPUT, _STANDARD_ERROR):
            raise Unsupported(f"how to write to a file, which @{call.name[0]} is asked to do with the unit {target}")
        line = "" if t.batch else output.open_lines.get(target, "")
        format = row[2:] if is_internal else row
        if is_formatted and not format[0]:
            raise Unsupported(f"how @{call.name[0]} takes a format that is an array")
        with _formatting(call):
            statement = Formatted(_text(call, t, *format[:2]), line) if is_formatted else ListDirected(line)
        cookies.append(next(output.cookies))
        output.statements[cookies[-1]] = statement, target
    return t.spread(np.array(cookies))


def _add(call: Call, t: Threads, cookie: np.int64, kind: str, items: Iterable[Item]) -> None:
    statement = _output(t).statements[int(cookie)][0]
    with _formatting(call):
        for item in items:
            statement.add(kind, item)


@library.of(r"_FortranAioOutput(Integer|Unsigned|Real|Logical|Complex)(?:8|16|32|64)?", "p[if]f?:i", is_for_host=False)
def _number(call: Call, t: Threads, cookies: Array, *parts: Array) -> int:
    kind = {"Real": "f", "Logical": "b"}.get(call.name[1], call.name[1][0].lower())
    values = np.stack([t.each(part) for part in parts], axis=-1)
    values = values.view(f"{kind}{values.itemsize * len(parts)}") if kind in "uc" else values
    for cookie, items in zip(t.each(cookies), values, strict=True):
        _add(call, t, cookie, kind, items)
    return 1


@library.of("_FortranAioOutputAscii", "ppi:i", is_for_host=False)
def _string(call: Call, t: Threads, *arguments: Array) -> int:
    for cookie, address, length in _each_thread(t, *arguments):
        _add(call, t, cookie, "S", [_text(call, t, address, length)])
    return 1


@library.of("_FortranAioOutputDescriptor", "pp:i", is_for_host=False)
def _array(call: Call, t: Threads, *arguments: Array) -> int:
    for cookie, address in _each_thread(t, *arguments):
        array = Descriptor.at(t, call.op, int(address))
        if array.kind == "V":
            raise Unsupported(f"how @{call.name[0]} prints a derived type")
        values = array.read(t, call.op).ravel("F")
        items: Iterable[Item] = values
        if array.kind == "S":
            items = [bytes(item).ljust(array.size, b"\0").decode(_BYTES) for item in values]
        _add(call, t, cookie, array.kind, items)
    return 1


@library.of("_FortranAioSetAdvance", "ppi:i")
def _set_advance(call: Call, t: Threads, cookie: Array, address: Array, length: Array) -> int:
    _output(t).statements[int(cookie[0])][0].advances = _text(call, t, address[0], length[0]).strip().lower() != "no"
    return 1


@library.of("_FortranAioEnableHandlers", "pi*:")
def _enable_handlers(call: Call, t: Threads, *arguments: Array) -> None:
    """What IOSTAT= would hear of stays a fault."""


@library.of("_FortranAioBeginFlush", "ipi:p")
@library.of("_FortranAFlush", "i:")
def _flush(call: Call, t: Threads, *arguments: Array) -> int:
    return 0


def _finish(call: Call, t: Threads, cookie: int) -> str:
    """Gives what goes to standard output."""
    output = _output(t)
    statement, target = output.statements.pop(cookie)
    statement.finish()
    text = "\n".join([*statement.lines, statement.line])
    if isinstance(target, tuple):
        if len(statement.lines) > 1 or len(text) > target[1] + 1:
            raise Fault(
                "out-of-bounds", f"{t.who()} writes more than the {target[1]} characters of a string", call.op.loc
            )
        write_bytes(t, call.op, target[0], text.removesuffix("\n").ljust(target[1]).encode(_BYTES))
        return ""
    if not t.batch:
        text, output.open_lines[target] = text[len(output.open_lines.get(target, "")) :], statement.line
    text = from_bytes(text.encode(_BYTES))
    if target == _STANDARD_OUTPUT:
        return text
    report(Diagnostic("remark", call.op.loc, text.strip()))
    return ""


@library.of("_FortranAioEndIoStatement", "p:i", is_for_host=False)
def _end(call: Call, t: Threads, cookies: Array) -> int:
    texts = [_finish(call, t, int(cookie)) if cookie else "" for (cookie,) in _each_thread(t, cookies)]
    print_each(t, texts.__getitem__)
    return 0


def _stop(call: Call, t: Threads, message: str, status: int, is_quiet: bool) -> Stop:
    if t.batch:
        return Stop(f"{t.who()} stops the program: {message}", call.op.loc, status or 1)
    if not (status or is_quiet):
        report(Diagnostic("remark", call.op.loc, message))
    return Stop(message, call.op.loc, status)


@library.of("_FortranAStopStatement", "iii:", is_for_host=False)
@library.of("_FortranAExit", "i:")
def _stop_with_code(call: Call, t: Threads, *arguments: Array) -> None:
    code, is_error, *_ = *[int(t.pick(each)[0]) for each in arguments], 0
    message = f"Fortran {'ERROR STOP' if is_error else 'STOP'}" + (f": code {code}" if code else "")
    raise _stop(call, t, message, code % 256 or int(bool(code or is_error)), is_quiet=True)


@library.of("_FortranAStopStatementText", "piii:", is_for_host=False)
def _stop_with_text(call: Call, t: Threads, *arguments: Array) -> None:
    address, length, is_error, is_quiet = next(_each_thread(t, *arguments))
    message = f"Fortran {'ERROR ' * int(is_error)}STOP: {from_bytes(read_bytes(t, call.op, int(address), int(length)))}"
    raise _stop(call, t, message, int(is_error), bool(is_quiet))


@library.of("_FortranAReportFatalUserError", "ppi:", is_for_host=False)
def _fatal(call: Call, t: Threads, message: Array, *place: Array) -> None:
    text = pointers.string_at(t, call.op, int(t.pick(message)[0]))
    raise Fault("assertion-failed", f"{text}, in {t.who()}", call.op.loc)
