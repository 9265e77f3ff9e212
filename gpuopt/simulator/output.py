"""What threads print."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gpuopt.ir import ComplexType, Op, Type, VectorType, element_of, index
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.formats import number_text
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, as_unsigned, is_integer

_MAX_ASSERTIONS = 32


def numbers(value: Array, type: Type) -> Any:
    """As nested lists of Python numbers. Only `i1` and unsigned types are never negative."""
    if not is_integer(value):
        return value.astype(complex if isinstance(element_of(type), ComplexType) else float).tolist()
    is_unsigned = value.dtype.kind == "b" or getattr(element_of(type), "sign", "") == "u"
    return (as_unsigned(value, type) if is_unsigned else value).tolist()


def vector_text(value: Array, type: Type) -> str:
    """What `vector.print` shows of a value without lanes."""

    def text(part: Any) -> str:
        if isinstance(part, complex):
            return text([part.real, part.imag])
        return f"( {', '.join(map(text, part))} )" if isinstance(part, list) else number_text(part)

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
