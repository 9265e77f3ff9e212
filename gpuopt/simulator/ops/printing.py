"""`gpu.printf`, `vector.print` and `cf.assert`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import cf, gpu, vector
from gpuopt.dialects.vector.attributes import PUNCTUATION_TEXT
from gpuopt.ir import FloatType, Op, Type
from gpuopt.ir.builtin.data_layout import round_up
from gpuopt.ir.locations import CallSiteLoc, NameLoc, file_position
from gpuopt.simulator.formats import Wanted, bad_format, formatted
from gpuopt.simulator.masks import narrow
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.output import Numbers, failed_assertion, numbers, print_each, vector_text
from gpuopt.simulator.pointers import string_at
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, width_of


@meanings.of("vector.print")
def _print(op: vector.Print, t: Threads, *source: Array) -> None:
    if op.string_literal is not None or op.source is None:
        text = PUNCTUATION_TEXT[op.punctuation] if op.string_literal is None else op.string_literal
        print_each(t, lambda position: text)
        return
    values, type, end = t.each(source[0]), op.source.type, PUNCTUATION_TEXT[op.punctuation]
    print_each(t, lambda position: vector_text(values[..., position : position + 1][..., 0], type) + end)


def printed(t: Threads, op: Op, format: str, given: Sequence[tuple[Numbers, Type]], is_packed: bool) -> str:
    """`given` has each argument's number and type. CUDA packs them, so one of the wrong size shifts the rest."""
    remaining, read, written = iter(given), 0, 0

    def take(wanted: Wanted, size: int, conversion: str) -> float | str:
        nonlocal read, written
        number, type = next(remaining, (None, None))
        if not isinstance(number, (int, float)) or isinstance(number, float) != (wanted == "a float"):
            raise bad_format(op, conversion, wanted, "nothing" if number is None else str(number))
        room = 8 if isinstance(type, FloatType) or width_of(type) > 32 else 4
        read, written = round_up(read, size) + size, round_up(written, room) + room
        if t.machine.checks and size > room:
            raise bad_format(op, conversion, f"{wanted} of 64 bits", f"an '{type}'")
        if t.machine.checks and is_packed and read - size != written - room:
            raise bad_format(op, conversion, "the next argument", "the upper half of the one before, which needs '%ld'")
        if wanted == "a string":
            return string_at(t, op, int(number))
        # A signless integer is extended as its conversion tells.
        is_unsigned = wanted == "an integer" and conversion[-1] not in "di" and getattr(type, "sign", "") != "s"
        return number % (1 << width_of(type)) if is_unsigned else number

    return formatted(format, take)


def print_formatted(t: Threads, op: Op, format: str, arguments: Sequence[Array], types: Sequence[Type]) -> None:
    columns = [numbers(t.each(value), type) for value, type in zip(arguments, types, strict=True)]

    def line(position: int) -> str:
        given = [(column[position], type) for column, type in zip(columns, types, strict=True)]
        return printed(t, op, format, given, is_packed=op.name == "gpu.printf")

    print_each(t, line)


@meanings.of("gpu.printf")
def _printf(op: gpu.Printf, t: Threads, *arguments: Array) -> None:
    print_formatted(t, op, op.format, arguments, op.operand_types)


@meanings.of("cf.assert")
def _assert(op: cf.Assert, t: Threads, condition: Array) -> None:
    if (failing := narrow(t.mask, ~condition)) is None:
        return
    t.mask, loc = failing, op.loc
    while isinstance(loc, CallSiteLoc):
        loc = loc.callee
    position = file_position(loc)
    function = loc.name if isinstance(loc, NameLoc) else "(unknown)"
    raise failed_assertion(t, op, op.msg, *((position.file, position.line) if position else ("(unknown)", 0)), function)
