"""`gpu.printf`, `vector.print` and `cf.assert`, which print as C and the GPU's driver do."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from gpuopt.dialects import cf, gpu, vector
from gpuopt.ir import Op, Type, VectorType, element_of, index, to_signed
from gpuopt.ir.locations import CallSiteLoc, NameLoc, file_position
from gpuopt.ir.strings import from_bytes
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.ops.runtime import number_text
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, as_unsigned, narrow

meanings = Meanings()

_CONVERSION = re.compile(r"%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t|L|)(.?)", re.DOTALL)
_WIDTHS = {"hh": 8, "h": 16, "": 32}  # of the integer that a length modifier asks for; the others ask for 64 bits
_MAX_FIELD = 4096
_MAX_ASSERTIONS = 32
_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def numbers(value: Array, type: Type) -> Any:
    """As nested lists of Python numbers. Only `i1` and unsigned types are never negative."""
    if value.dtype.kind not in "ib":
        return value.astype(float).tolist()
    return (
        as_unsigned(value, type) if value.dtype.kind == "b" or getattr(element_of(type), "sign", "") == "u" else value
    ).tolist()


def vector_text(value: Array, type: Type) -> str:
    """What `vector.print` shows of a value without lanes."""

    def text(part: Any) -> str:
        return f"( {', '.join(map(text, part))} )" if isinstance(part, list) else number_text(part)

    value = np.atleast_1d(value)
    shown = as_unsigned(value, index).tolist() if element_of(type) is index else numbers(value, type)
    return text(shown if isinstance(type, VectorType) else shown[0])


def _print_each(t: Threads, text: Callable[[int], str]) -> None:
    """`text` takes a position among the active lanes."""
    if t.batch is None:
        t.machine.write(text(0))
        return
    for position, lane in enumerate(t.active.tolist()):
        t.batch.print(lane, text(position))


@meanings.of("vector.print")
def _print(op: vector.Print, t: Threads, *source: Array) -> None:
    if op.string_literal is not None or op.source is None:
        text = _PUNCTUATION[op.punctuation] if op.string_literal is None else op.string_literal
        _print_each(t, lambda position: text)
        return
    values, type, end = t.each(source[0]), op.source.type, _PUNCTUATION[op.punctuation]
    _print_each(t, lambda position: vector_text(values[..., position], type) + end)


def _convert(op: Op, match: re.Match[str], arguments: Iterator[float]) -> str:
    def argument(kind: type) -> Any:
        given = next(arguments, None)
        if not isinstance(given, kind):
            wanted = "an integer" if kind is int else "a float"
            raise Fault(
                "bad-format", f"'{match[0]}' needs {wanted}, but gets {'nothing' if given is None else given}", op.loc
            )
        return given

    flags, width, precision, length, conversion = match.groups()
    if conversion == "%":
        return "%"
    if not conversion or conversion not in "diuxXocfFeEgG":
        raise Unsupported(f"the conversion '{match[0]}'")
    width, precision = (str(argument(int)) if each == "*" else each for each in (width, precision))
    if any(len(each) > 9 or abs(int(each)) > _MAX_FIELD for each in (width, precision) if each):
        raise Unsupported(f"fields of more than {_MAX_FIELD} characters")
    field = width if precision is None or precision.startswith("-") else f"{width}.{precision}"
    if conversion in "fFeEgG":
        return f"%{flags}{field}{conversion}" % float(argument(float))
    bits = _WIDTHS.get(length, 64)
    number = to_signed(argument(int), bits)
    if conversion == "c":
        return f"%{flags}{width}s" % from_bytes(bytes([number % 256]))
    return f"%{flags}{field}{conversion}" % (number if conversion in "di" else number % 2**bits)


def _format(op: gpu.Printf, arguments: Sequence[float]) -> str:
    remaining = iter(arguments)
    return _CONVERSION.sub(lambda match: _convert(op, match, remaining), op.format)


@meanings.of("gpu.printf")
def _printf(op: gpu.Printf, t: Threads, *arguments: Array) -> None:
    columns = [numbers(t.each(value), type) for value, type in zip(arguments, op.operand_types, strict=True)]
    _print_each(t, lambda position: _format(op, [column[position] for column in columns]))


@meanings.of("cf.assert")
def _assert(op: cf.Assert, t: Threads, condition: Array) -> None:
    failing = narrow(t.mask, ~condition)
    if failing is None:
        return
    t.mask, loc = failing, op.loc
    if t.batch:
        while isinstance(loc, CallSiteLoc):
            loc = loc.callee
        position, function = file_position(loc), loc.name if isinstance(loc, NameLoc) else "(unknown)"
        place = f"{position.file}:{position.line}" if position else "(unknown):0"
        for lane in t.active[:_MAX_ASSERTIONS].tolist():
            block, thread = (",".join(map(str, ids)) for ids in t.batch.ids(lane))
            t.batch.print(
                lane, f"{place}: {function}: block: [{block}], thread: [{thread}] Assertion `{op.msg}` failed.\n"
            )
    raise Fault("assertion-failed", f"{op.msg}, in {t.who(int(t.active[0]))}", op.loc)
