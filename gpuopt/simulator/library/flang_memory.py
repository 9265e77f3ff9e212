"""How Flang's runtime allocates and frees, on the host and on the device."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from gpuopt.dialects import llvm
from gpuopt.ir import Op, SymbolRef
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.allocations import MEMORY_KINDS
from gpuopt.passes.cuf.layout import POINTER
from gpuopt.passes.cuf.markers import name_on
from gpuopt.passes.cuf.sides import DEVICE_MODULE
from gpuopt.simulator import pointers
from gpuopt.simulator.allocation import allocate_bytes, free
from gpuopt.simulator.copies import copy
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.fortran.descriptors import Axis, Descriptor
from gpuopt.simulator.fortran.naming import subscripted
from gpuopt.simulator.fortran.results import results_of
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.memory import Buffer, Place
from gpuopt.simulator.ops.llvm.memory import global_buffer
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array

_NOT_ALLOCATED, _ALLOCATED_ALREADY, _NO_MEMORY = 11, 12, 19  # what STAT= gets
_ON_DEVICE, _MANAGED = 4, 6  # a descriptor's allocator


def described(call: Call, t: Threads, address: Array) -> Descriptor:
    return Descriptor.at(t, call.op, int(address[0]))


def _title(op: Op) -> str:
    return f"'{name_on(op)}'" if name_on(op) else "an array"


def release_at(t: Threads, op: Op, address: int) -> None:
    buffer = pointers.buffer_at(t, op, address, "the host frees")
    if buffer.address != address:
        raise Fault("bad-free", f"the host frees a pointer into the middle of {buffer}", op.loc)
    if buffer.place != "host":  # as cudaFree does
        t.agent.wait_for_all()
        results_of(t).give_up(buffer)
    free(t, op, buffer, "gpu" if buffer.place == "device" else "heap")


def copy_array(t: Threads, op: Op, source: Descriptor, target: Descriptor) -> list[Buffer]:
    """Gives the buffers of the two."""
    if source.axes and source.shape != target.shape and source.base and target.base:
        shapes = [subscripted("", each.shape) or "()" for each in (source, target)]
        raise Fault("out-of-bounds", f"an array of shape {shapes[0]} is assigned to one of shape {shapes[1]}", op.loc)
    if target.base and not target.count * target.size:
        return []
    if source.size != target.size and source.kind == "S":
        texts = np.broadcast_to(source.read(t, op), target.shape)
        target.write(t, op, np.char.ljust(texts, target.size).astype(target.dtype))
        return []
    if source.size != target.size:
        raise Fault("bad-call", f"elements of {source.size} bytes are assigned to those of {target.size}", op.loc)
    source = source if source.axes else replace(source, axes=[Axis(1, extent, 0) for extent in target.shape])
    unit = math.gcd(source.grain, target.grain)
    views = source.view(t, op, unit), target.view(t, op, unit)
    copy(t, op, *views)
    return [view.buffer for view in views]


# Variables of the device.


@library.of("_FortranACUFMemAlloc", "iipi:p")
@library.of("_FortranACUFAllocDescriptor", "ipi:p")
def _variable(call: Call, t: Threads, size: Array, *rest: Array) -> int:
    """One of the main program is never freed, which is no leak."""
    is_devices = len(rest) == 3 and int(rest[0][0]) == MEMORY_KINDS.index("device")
    place: Place = "device" if is_devices else "unified"
    buffer = allocate_bytes(t, call.op, place, "gpu" if is_devices else "heap", max(int(size[0]), 0))
    return t.machine.addresses.of_buffer(buffer)


@library.of("_FortranACUF(MemFree|FreeDescriptor)", "pi?pi:")
def _end_variable(call: Call, t: Threads, address: Array, *rest: Array) -> None:
    release_at(t, call.op, int(address[0]))


@library.of("_FortranACUFGetDeviceAddress", "ppi:p")
def _twin(call: Call, t: Threads, address: Array, *place: Array) -> int:
    origin = pointers.buffer_at(t, call.op, int(address[0]), "the host looks up").origin
    twin = isinstance(origin, llvm.Global) and lookup(call.op, SymbolRef(DEVICE_MODULE, (origin.sym_name,)))
    return global_buffer(t, call.op, twin).address if isinstance(twin, llvm.Global) else int(address[0])


@library.of("_FortranACUF(Init|SyncGlobalDescriptor)", "(ppi)?:")
def _nothing_to_do(call: Call, t: Threads, *arguments: Array) -> None:
    """Host and device have one descriptor here."""


# ALLOCATE and DEALLOCATE.


@library.of("_FortranA(Allocatable|Pointer)SetBounds", "piii:")
def _set_bounds(call: Call, t: Threads, address: Array, axis: Array, lower: Array, upper: Array) -> None:
    array = described(call, t, address)
    if not array.base or array.attribute == POINTER:
        extent = max(int(upper[0]) - int(lower[0]) + 1, 0)
        axes = [
            Axis(int(lower[0]) if extent else 1, extent, 0) if at == axis[0] else old
            for at, old in enumerate(array.axes)
        ]
        replace(array, axes=axes).put(t, call.op, int(address[0]))


@library.of("_FortranA(Allocatable|Pointer)ApplyMold", "ppi:")
def _apply_mold(call: Call, t: Threads, address: Array, given: Array, rank: Array) -> None:
    array, mold = described(call, t, address), described(call, t, given)
    if not array.base or array.attribute == POINTER:
        replace(array, size=mold.size, axes=mold.axes or array.axes).put(t, call.op, int(address[0]))


@library.of("_FortranA(AllocatableInitCharacterForAllocate|PointerNullifyCharacter)", "piiii:")
def _set_length(call: Call, t: Threads, address: Array, length: Array, kind: Array, *ranks: Array) -> None:
    array = described(call, t, address)
    if not array.base or array.attribute == POINTER:
        replace(array, base=0, size=max(int(length[0]), 0) * int(kind[0])).put(t, call.op, int(address[0]))


def _allocate(call: Call, t: Threads, address: Array, has_status: Array, allocator: int = 0) -> int:
    array = described(call, t, address)
    if array.base and array.attribute != POINTER:
        if has_status[0]:
            return _ALLOCATED_ALREADY
        raise Fault("bad-allocate", f"the host allocates {_title(call.op)}, which is allocated already", call.op.loc)
    try:
        replace(array, allocator=array.allocator or allocator).allocated(t, call.op).put(t, call.op, int(address[0]))
    except Fault as fault:
        if fault.kind == "out-of-memory" and has_status[0]:
            return _NO_MEMORY
        raise
    return 0


@library.of("_FortranA(?:Allocatable|Pointer)Allocate(Source)?", "pp?ippip?:i")
@library.of("_FortranACUF(?:Allocatable|Pointer)Allocate(Source)?(?:Sync)?", "pp?ppippii:i")
def _allocate_statement(call: Call, t: Threads, address: Array, *rest: Array) -> int:
    has_status = next(each for each, type in zip(rest, call.types[1:], strict=True) if type.text == "i1")
    if "CUF" not in call.name[0] or call.name[1]:
        allocator = 0
    elif rest[-1][0]:
        allocator = _ON_DEVICE
    else:
        allocator = _MANAGED
    status = _allocate(call, t, address, has_status, allocator)
    if call.name[1] and not status:
        copy_array(t, call.op, described(call, t, rest[0]), described(call, t, address))
    return status


@library.of("_FortranA(CUF)?(Allocatable|Pointer)Deallocate", "pippi:i")
def _deallocate(call: Call, t: Threads, address: Array, has_status: Array, *rest: Array) -> int:
    array = described(call, t, address)
    if array.base:
        release_at(t, call.op, array.base)
        replace(array, base=0).put(t, call.op, int(address[0]))
    elif not has_status[0]:
        raise Fault("bad-free", f"the host deallocates {_title(call.op)}, which is not allocated", call.op.loc)
    return 0 if array.base else _NOT_ALLOCATED


@library.of("_FortranAMoveAlloc", "pppippi:i")
def _move(call: Call, t: Threads, target: Array, source: Array, *rest: Array) -> int:
    old, array = described(call, t, target), described(call, t, source)
    if array.allocator:  # kernels may be reading either descriptor
        t.agent.wait_for_all()
    if old.base and old.base != array.base:
        release_at(t, call.op, old.base)
    replace(array, base=0).put(t, call.op, int(source[0]))
    array.put(t, call.op, int(target[0]))
    return 0


@library.of("_FortranAPointerIsAssociatedWith", "pp:i")
def _is_associated(call: Call, t: Threads, pointer: Array, target: Array) -> int:
    first = described(call, t, pointer)
    second = described(call, t, target) if target[0] else first
    steps = [[axis[1:] for axis in each.axes if axis.extent != 1] for each in (first, second)]
    return bool(first.base and first.base == second.base and steps[0] == steps[1] and (first.count or not target[0]))


@library.of("_FortranAIsContiguous", "p:i")
def _is_contiguous(call: Call, t: Threads, address: Array) -> int:
    return described(call, t, address).is_contiguous


@library.of("_FortranACUFDescriptorCheckSection", "ppi:")
def _check_section(call: Call, t: Threads, address: Array, *place: Array) -> None:
    if address[0] and not described(call, t, address).is_contiguous:
        problem = f"a section of {_title(call.op)} that is not contiguous, which Flang refuses for device data"
        raise Fault("bad-call", f"the host passes {problem}", call.op.loc)
