"""Flang's runtime for assignments of whole arrays, transfers between host and device, and array constructors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gpuopt.ir import Op
from gpuopt.passes.cuf.layout import ALLOCATABLE
from gpuopt.simulator import pointers
from gpuopt.simulator.fortran.descriptors import Descriptor
from gpuopt.simulator.fortran.results import results_of
from gpuopt.simulator.library.flang_memory import copy_array, described, release_at
from gpuopt.simulator.library.table import Call, library
from gpuopt.simulator.memory import Buffer
from gpuopt.simulator.ops.llvm.memory import copy_bytes
from gpuopt.simulator.placement import check_place
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array


def _assign(call: Call, t: Threads, address: Array, given: Array, keeps_length: bool) -> list[Buffer]:
    """An ALLOCATABLE takes the shape of what it gets."""
    target, source = described(call, t, address), described(call, t, given)
    size = source.size if target.kind == "S" and not keeps_length else target.size
    differs = not target.base or size != target.size or (source.axes and source.shape != target.shape)
    if not (differs and target.attribute == ALLOCATABLE and len(source.axes) == len(target.axes)):
        return copy_array(t, call.op, source, target)
    new = replace(target, size=size, axes=source.axes).allocated(t, call.op)
    buffers = copy_array(t, call.op, source, new)
    new.put(t, call.op, int(address[0]))
    if target.base:
        release_at(t, call.op, target.base)
    return buffers


@library.of("_FortranA(Assign(Temporary|ExplicitLengthCharacter)?|ShallowCopyDirect)", "pppi:")
def _assignment(call: Call, t: Threads, target: Array, source: Array, *place: Array) -> None:
    for buffer in _assign(call, t, target, source, call.name[2] == "ExplicitLengthCharacter"):
        check_place(t, call.op, buffer, "the host assigns to or from")


@library.of("_FortranACUFDataTransfer(CstDesc|(Global)?DescDesc(NoRealloc)?)", "ppipi:")
def _transfer(call: Call, t: Threads, target: Array, source: Array, *rest: Array) -> None:
    t.agent.wait_for_all()
    if buffers := _assign(call, t, target, source, keeps_length=True):
        results_of(t).copied(*buffers)


@library.of("_FortranACUFDataTransferPtrPtr", "ppiipi:")
def _transfer_bytes(call: Call, t: Threads, target: Array, source: Array, size: Array, *rest: Array) -> None:
    t.agent.wait_for_all()
    transfer_bytes(t, call.op, target, source, size)


def transfer_bytes(t: Threads, op: Op, target: Array, source: Array, size: Array) -> None:
    copy_bytes(t, op, target, source, size)
    if size[0]:
        results_of(t).copied(*[pointers.buffer_at(t, op, int(each[0]), "the host copies") for each in (source, target)])


@library.of("_FortranAProgramEndStatement", ":")
def _end_program(call: Call, t: Threads) -> None:
    results_of(t).finish()


@library.of("_FortranACopyInAssign", "pppi:")
def _copy_in(call: Call, t: Threads, temporary: Array, variable: Array, *place: Array) -> None:
    source = described(call, t, variable)
    new = replace(source, attribute=ALLOCATABLE).allocated(t, call.op)
    copy_array(t, call.op, source, new)
    new.put(t, call.op, int(temporary[0]))


@library.of("_FortranACopyOutAssign", "pppi:")
def _copy_out(call: Call, t: Threads, variable: Array, temporary: Array, *place: Array) -> None:
    source = described(call, t, temporary)
    if variable[0]:
        copy_array(t, call.op, source, described(call, t, variable))
    release_at(t, call.op, source.base)


@dataclass
class _Constructor:
    """An array constructor whose size is known only when it ends. Its array doubles as it grows."""

    address: Array  # of its descriptor
    count: int = 0
    room: int = 0  # in elements


class _Constructors(dict[int, _Constructor]):
    """Those under way, by the address that Flang gives each."""


def _part(array: Descriptor, start: int, shape: Sequence[int]) -> Descriptor:
    return replace(array, base=array.base + start * array.size).packed([1] * len(shape), shape)


@library.of("_FortranAInitArrayConstructorVector", "ppipi:")
def _start_constructor(call: Call, t: Threads, key: Array, address: Array, *rest: Array) -> None:
    array = described(call, t, address)
    t.machine.state.of(_Constructors)[int(key[0])] = _Constructor(address, room=array.count if array.base else 0)


@library.of("_FortranAPushArrayConstructor(Value|SimpleScalar)", "pp:")
def _extend_constructor(call: Call, t: Threads, key: Array, given: Array) -> None:
    made = t.machine.state.of(_Constructors)[int(key[0])]
    op, array = call.op, described(call, t, made.address)
    new = described(call, t, given) if call.name[1] == "Value" else replace(array, base=int(given[0]), axes=())
    start, made.count = made.count, made.count + new.count
    if made.count > made.room or not array.base:
        made.room = 2 * made.count
        larger = replace(array, size=array.size or new.size).packed([1], [made.room]).allocated(t, op)
        if array.base:
            copy_array(t, op, _part(array, 0, [start]), _part(larger, 0, [start]))
            release_at(t, op, array.base)
        array = _part(larger, 0, [0])
    copy_array(t, op, new, _part(array, start, new.shape))
    _part(array, 0, [max(made.count, array.count)]).put(t, op, int(made.address[0]))
