"""MLIR's runner libraries, with memrefs as they are and as they are lowered."""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np

from gpuopt.ir import ComplexType, FloatType, IntegerType, Type, bf16, f16, f32, f64, index
from gpuopt.ir.strings import from_bytes
from gpuopt.simulator import pointers
from gpuopt.simulator.copies import check_written, copy, host_array
from gpuopt.simulator.descriptors import UNRANKED, assembled, view_at, view_from
from gpuopt.simulator.formats import number_text
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.memory import Index, View
from gpuopt.simulator.output import Numbers
from gpuopt.simulator.placement import check_place, register
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Held, as_array, as_members, from_bits, held_as, index_value, is_integer

_PUNCTUATION = {"printNewline": "\n", "printComma": ", ", "printOpen": "( ", "printClose": " )"}
_ELEMENTS: dict[str, Type] = {f"I{width}": IntegerType(width) for width in (8, 16, 32, 64)}
_ELEMENTS |= {"Ind": index, "F16": f16, "BF16": bf16, "F32": f32, "F64": f64}
_ELEMENTS |= {"C32": ComplexType(f32), "C64": ComplexType(f64)}
# The small floats, from number 7 on in LLVM's list of formats.
_FORMATS = "f8E5M2 f8E5M2FNUZ f8E4M3 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4 tf32 f8E8M0FNU f6E3M2FN f6E2M3FN f4E2M1FN"
_FIRST_FORMAT = 7


def _listed(array: Array) -> list[Numbers]:
    inexact = complex if array.dtype.kind == "c" else float
    listed: list[Numbers] = array.astype(np.int64 if is_integer(array) else inexact).tolist()
    return listed


def _rows(part: Numbers, depth: int, are_characters: bool) -> str:
    if isinstance(part, list):
        separator = ", " + ("\n" if isinstance(part[0], list) else "") + " " * depth if part else ""
        return f"[{separator.join([_rows(each, depth + 1, are_characters) for each in part])}]"
    if not isinstance(part, (int, float)):
        return f"({number_text(part.real)},{number_text(part.imag)})"
    return from_bytes(bytes([int(part) % 256])) if are_characters else number_text(part)


def memref_text(array: Array, offset: Index, strides: Sequence[Index], is_ranked: bool) -> str:
    """No address is shown, so that the output is the same in every run."""
    layout = f"rank = {len(strides)} offset = {offset} sizes = {list(array.shape[: len(strides)])} strides = {strides}"
    data = _rows(_listed(np.atleast_1d(array)), 1, are_characters=array.dtype == np.int8)
    return f"{'Memref' if is_ranked else 'Unranked Memref'} base@ = 0x0 {layout} data = \n{data}\n"


def _view(call: Call, t: Threads, element: Type, rank: str | None, arguments: tuple[Held, ...]) -> View:
    """A memref comes as itself, as the leaves of its descriptor, or as a pointer to that."""
    if isinstance(arguments[0], View):
        return arguments[0]
    if len(arguments) == 1 and rank:
        arguments = index_value(int(rank)), arguments[0]
    elif len(arguments) == 1:
        arguments = as_members(pointers.load(t, call.op, as_array(arguments[0]), UNRANKED))
    if len(arguments) == 2:
        found = view_at(t, call.op, arguments[0], arguments[1], element)
    else:
        found = view_from(t, call.op, arguments, element)
    return held_as(View, t.use(call.op, found))


@library.of(rf"(?:_mlir_ciface_)?printMemref(?:(\d)d)?({'|'.join(_ELEMENTS)})", "(m|p|ip|ppi(ii)*):")
def _print_memref(call: Call, t: Threads, *arguments: Held) -> None:
    rank, element = call.name.groups()
    view = _view(call, t, _ELEMENTS[element], rank, arguments)
    array = host_array(t, call.op, view, "reads")
    check_written(call.op, view, "the host prints")
    check_place(t, call.op, view.buffer, "the host prints")
    t.machine.write(memref_text(array, view.offset, view.strides, bool(rank)))


@library.of(r"(?:_mlir_ciface_)?fillResource(\d)D(Float|Int|Int8)", "(m|p|ppi(ii)*)[if]:")
def _fill(call: Call, t: Threads, *arguments: Held) -> None:
    view = _view(call, t, call.types[-1], call.name[1], arguments[:-1])
    host_array(t, call.op, view, "writes")[...] = as_array(arguments[-1])[0]
    register(view.buffer, True)  # Vulkan's runner, whose helper this is, copies buffers to the device by itself


@library.of(r"mgpuMemGetDeviceMemRef\dd\w+", "m:m|ppi(ii)*:s")
def _device_pointer(call: Call, t: Threads, *arguments: Held) -> Held:
    register(_view(call, t, IntegerType(8), None, arguments).buffer, True)
    return arguments[0] if len(arguments) == 1 else assembled(arguments, call.op.result.type)


@library.of("mgpuMemHost(Register|Unregister)MemRef", "ipi:")
def _register(call: Call, t: Threads, rank: Array, descriptor: Array, size: Array) -> None:
    register(_view(call, t, IntegerType(8), None, (rank, descriptor)).buffer, call.name[1] == "Register")


@library.of("memrefCopy", "ipp:")
def _copy(call: Call, t: Threads, size: Array, source: Array, target: Array) -> None:
    element = IntegerType(8 * int(size[0]))
    copy(t, call.op, *[_view(call, t, element, None, (each,)) for each in (source, target)])


@library.of("print(I32|I64|U64|F16|BF16|F32|F64)", "[if]:")
def _print_number(call: Call, t: Threads, value: Array) -> None:
    kind = call.name[1]
    value = from_bits(value, _ELEMENTS[kind]) if "F" in kind and is_integer(value) else value
    number = int(value[0]) if is_integer(value) else float(value[0])
    t.machine.write(number_text(number % 2**64 if kind == "U64" else number))


@library.of("printApFloat", "ii:")
def _print_small_float(call: Call, t: Threads, format: Array, bits: Array) -> None:
    formats = _FORMATS.split()
    type = FloatType(formats[(int(format[0]) - _FIRST_FORMAT) % len(formats)])
    t.machine.write(number_text(float(from_bits(bits, type)[0])))


@library.of("|".join(_PUNCTUATION), ":")
def _print_punctuation(call: Call, t: Threads) -> None:
    t.machine.write(_PUNCTUATION[call.name[0]])


@library.of("printString", "p:")
def _print_string(call: Call, t: Threads, pointer: Array) -> None:
    t.machine.write(pointers.string_at(t, call.op, int(pointer[0])))


@library.of("rtclock", ":f")
def _seconds(call: Call, t: Threads) -> float:
    t.machine.changes += 1
    return time.time()
