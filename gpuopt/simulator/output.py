"""What threads print."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from gpuopt.ir import ComplexType, Op, Type, VectorType, element_of, index
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.formats import number_text
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, as_unsigned, is_integer

Numbers: TypeAlias = int | float | complex | list["Numbers"]  # Python's, with a list for each axis

_MAX_ASSERTIONS = 32


def numbers(value: Array, type: Type) -> list[Numbers]:
    """Only `i1` and unsigned types are never negative."""
    if not is_integer(value):
        value = value.astype(complex if isinstance(element_of(type), ComplexType) else float)
    elif value.dtype.kind == "b" or getattr(element_of(type), "sign", "") == "u":
        value = as_unsigned(value, type)
    listed: list[Numbers] = value.tolist()
    return listed


def vector_text(value: Array, type: Type) -> str:
    """What `vector.print` shows of a value without lanes."""

    def text(part: Numbers) -> str:
        if isinstance(part, list):
            return f"( {', '.join(map(text, part))} )"
        return number_text(part) if isinstance(part, (int, float)) else text([part.real, part.imag])

    value = np.atleast_1d(value)
    shown = as_unsigned(value, index).tolist() if element_of(type) is index else numbers(value, type)
    return text(shown if isinstance(type, VectorType) else shown[0])


def print_each(t: Threads, text: Callable[[int], str]) -> None:
    """`text` takes a position among the active lanes."""
    if t.batch is None:
        t.machine.write(text(0))
        return
    t.machine.changes += 1
    for position, lane in enumerate(t.active.tolist()):
        t.batch.print(lane, text(position))


def failed_assertion(t: Threads, op: Op, message: str, file: str, line: int, function: str) -> Fault:
    """In all the active lanes, which print what CUDA's `assert` does."""
    for lane in t.active[:_MAX_ASSERTIONS].tolist() if t.batch else ():
        assert t.batch
        block, thread = (",".join(map(str, ids)) for ids in t.batch.ids(lane))
        place = f"{file}:{line}: {function}: block: [{block}], thread: [{thread}]"
        t.batch.print(lane, f"{place} Assertion `{message}` failed.\n")
    return Fault("assertion-failed", f"{message}, in {t.who()}", op.loc)
