"""Memrefs as the llvm dialect holds them: two pointers, an offset, the sizes and the strides."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import llvm
from gpuopt.ir import DYNAMIC, IntegerType, MemRefType, Op, Type, UnrankedMemRefType, i64
from gpuopt.simulator import pointers
from gpuopt.simulator.allocation import allocate_bytes, own_place
from gpuopt.simulator.encoding import footprint
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.masks import merge
from gpuopt.simulator.memory import View
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    NO_DATA,
    Array,
    Held,
    Poisoned,
    as_data,
    as_members,
    as_numbers,
    as_signed,
    bare,
    index_value,
    members_of,
    moved,
    wrap,
)

UNRANKED = llvm.StructType((i64, llvm.ptr))
_MAX_RANK = 64


def descriptor_type(rank: int, index: Type = i64) -> llvm.StructType:
    lists = (llvm.ArrayType(rank, index),) * 2 if rank else ()
    return llvm.StructType((llvm.ptr, llvm.ptr, index, *lists))


def is_descriptor(type: Type) -> bool:
    members = members_of(type) or ()
    return len(members) in (3, 5) and all(isinstance(each, llvm.PointerType) for each in members[:2])


def leaves(value: Held) -> list[Held]:
    return [leaf for member in value for leaf in leaves(member)] if isinstance(value, tuple) else [value]


def assembled(pieces: Sequence[Held], type: Type) -> Held:
    """A value of a type, from its integers and pointers in order."""
    remaining = iter(pieces)

    def build(type: Type) -> Held:
        members = members_of(type)
        if members is None:
            return bare(moved(as_data(next(remaining)), lambda x: wrap(as_signed(x), type)))
        return tuple(map(build, members))

    return build(type)


def pieces_of(t: Threads, view: View) -> list[Array]:
    """The leaves of a view's descriptor."""
    if view.pitch != view.encoding.stride:
        raise Unsupported(f"how to point to an array of '{view.element}' that lacks a GPU's padding")
    address = t.machine.addresses.of_buffer(view.buffer)
    return [
        bare(index_value(each)) for each in (address, address + view.shift, view.offset, *view.sizes, *view.strides)
    ]


def unranked_of(t: Threads, op: Op, view: View, type: Type = UNRANKED) -> tuple[Held, ...]:
    """A rank, and a pointer to a descriptor on the stack."""
    ranked = descriptor_type(len(view.sizes), (members_of(type) or [i64])[0])
    buffer = allocate_bytes(t, op, own_place(t), "stack", footprint(ranked).size)
    address = index_value(t.machine.addresses.of_buffer(buffer))
    pointers.store(t, op, assembled(pieces_of(t, view), ranked), address, ranked)
    return as_members(assembled([index_value(len(view.sizes)), address], type))


def view_from(t: Threads, op: Op, pieces: Sequence[Held], element: Type) -> Held:
    """From the leaves of a descriptor. It is `Split` if lanes point into different buffers."""
    for piece in pieces[1:]:
        if isinstance(piece, Poisoned) and t.first_where(piece.bad) is not None:
            return Poisoned(NO_DATA, ALL, piece.source)
    aligned, offset, *lists = (index_value(as_numbers(t.use(op, each))) for each in pieces[1:])
    sizes, strides = lists[: len(lists) // 2], lists[len(lists) // 2 :]
    found: Held = None
    for buffer, mask in pointers.distinct_buffers(t, op, aligned, "takes a memref at"):
        shift = np.where(mask, aligned - buffer.address, 0) if aligned.size > 1 else aligned - buffer.address
        found = merge(mask, View(buffer, element, sizes, strides, offset, shift), found)
    return found


def view_at(t: Threads, op: Op, rank: Held, pointer: Held, element: Type) -> Held:
    """From an unranked descriptor."""
    given = t.use(op, as_data(rank))
    ranks = t.pick(index_value(given))
    if not 0 <= ranks[0] <= _MAX_RANK or (ranks != ranks[0]).any():
        raise Fault("out-of-bounds", f"{t.who()} takes a memref of rank {ranks[0]}", op.loc)
    index = IntegerType(8 * given.itemsize)
    descriptor = pointers.load(t, op, index_value(t.use(op, as_data(pointer))), descriptor_type(int(ranks[0]), index))
    return view_from(t, op, leaves(descriptor), element)


def memref_from(t: Threads, op: Op, pieces: Sequence[Held], type: MemRefType | UnrankedMemRefType) -> Held:
    """From the leaves of a descriptor, or from a bare pointer."""
    if isinstance(type, UnrankedMemRefType):
        return view_at(t, op, pieces[0], pieces[1], type.element)
    if len(pieces) == 1:
        strides, offset = type.strides_and_offset or ((DYNAMIC,), 0)
        if DYNAMIC in (*type.shape, *strides, offset):
            raise Unsupported(f"the sizes of a '{type}' that is given as one pointer")
        pieces = [pieces[0], pieces[0], *map(index_value, (offset, *type.shape, *strides))]
    if len(pieces) != piece_count(type):
        raise Unsupported(f"how {len(pieces)} values make a '{type}'")
    return view_from(t, op, pieces, type.element)


def piece_count(type: Type) -> int:
    """How many parameters one of this type is lowered to."""
    if isinstance(type, MemRefType):
        return 3 + 2 * type.rank
    return 2 if isinstance(type, UnrankedMemRefType) else 1
