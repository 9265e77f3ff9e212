"""The functions of MLIR's runner libraries, which a program only declares."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gpuopt.dialects import func
from gpuopt.ir import FloatType, IndexType, IntegerType, MemRefType, Op, Type, UnrankedMemRefType
from gpuopt.ir.strings import from_bytes
from gpuopt.simulator.access import check_place, host_array
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.memory import View
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array

_PUNCTUATION = {"printNewline": "\n", "printComma": ", ", "printOpen": "( ", "printClose": " )"}


def number_text(number: float) -> str:
    """As C's `%d` or `%g`."""
    if isinstance(number, int):
        return str(number)
    return "-nan" if np.isnan(number) and np.signbit(number) else f"{number:g}"


def _listed(array: Array) -> Any:
    return (array.astype(np.int64) if array.dtype.kind in "ib" else array.astype(float)).tolist()


def _rows(part: Any, depth: int, text: Callable[[Any], str]) -> str:
    if not isinstance(part, list):
        return text(part)
    separator = ", " + "\n" * isinstance(part[0], list) + " " * depth if part else ""
    return f"[{separator.join([_rows(each, depth + 1, text) for each in part])}]"


def _print_memref(t: Threads, op: Op, name: str, view: View) -> None:
    array = np.atleast_1d(host_array(op, view, "reads"))
    check_place(t, op, view.buffer, "the host prints")
    text = (lambda byte: from_bytes(bytes([byte % 256]))) if array.dtype == np.int8 else number_text
    title = "Memref" if re.search(r"\dd", name) else "Unranked Memref"
    layout = f"rank = {len(view.sizes)} offset = {view.offset} sizes = {view.sizes} strides = {view.strides}"
    # No address is shown, so that the output is the same in every run.
    t.machine.write(f"{title} base@ = 0x0 {layout} data = \n{_rows(_listed(array), 1, text)}\n")


def _fill(t: Threads, op: Op, name: str, view: View, value: Array) -> None:
    host_array(op, view, "writes")[...] = value[0]
    # Vulkan's runner, whose helper this is, copies buffers to the device by itself.
    t.machine.device.register(view.buffer, True)


def _device_pointer(t: Threads, op: Op, name: str, view: View) -> list[View]:
    t.machine.device.register(view.buffer, True)
    return [view]


def _print_number(t: Threads, op: Op, name: str, value: Array) -> None:
    (number,) = _listed(value)
    t.machine.write(number_text(number % 2**64 if name == "printU64" else number))


def _print_punctuation(t: Threads, op: Op, name: str) -> None:
    t.machine.write(_PUNCTUATION[name])


def _letters(types: Sequence[Type]) -> str:
    kinds = {MemRefType: "m", UnrankedMemRefType: "m", IntegerType: "s", IndexType: "s", FloatType: "s"}
    return "".join([kinds.get(type(each), "?") for each in types])


# A pattern for the name, then the arguments and the results: m for a memref and s for a scalar.
_HELPERS: list[tuple[str, str, Callable[..., Any]]] = [
    (r"printMemref(\dd)?(I8|I16|I32|I64|Ind|F16|BF16|F32|F64)", "m:", _print_memref),
    (r"fillResource\dD(Float|Int|Int8)", "ms:", _fill),
    (r"mgpuMemGetDeviceMemRef\dd\w+", "m:m", _device_pointer),
    (r"print(I32|I64|U64|F16|BF16|F32|F64)", "s:", _print_number),
    ("|".join(_PUNCTUATION), ":", _print_punctuation),
]


def call_runtime(t: Threads, op: Op, callee: func.Func, arguments: Sequence[Any]) -> list[Any]:
    name, signature = callee.sym_name, callee.function_type
    given = f"{_letters(signature.inputs)}:{_letters(signature.results)}"
    for pattern, wanted, helper in _HELPERS:
        if re.fullmatch(pattern, name) and given == wanted and t.batch is None:
            return helper(t, op, name, *arguments) or []
    raise Unsupported(f"the external function @{name} of type '{signature}'{' in a kernel' * bool(t.batch)}", op.loc)
