"""The llvm dialect's pointers, globals, stack, accesses and atomics."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from gpuopt.dialects import gpu, llvm
from gpuopt.dialects.gpu.attributes.enums import WORKGROUP_NUMBER
from gpuopt.interfaces.functions import Function
from gpuopt.ir import ArrayAttr, IntegerType, Op, Type, Value, VectorType, element_of
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.ir.symbols import lookup
from gpuopt.simulator import atomics, pointers
from gpuopt.simulator.access import Access
from gpuopt.simulator.allocation import (
    allocate_bytes,
    dynamic_shared_memory,
    mark_stack,
    own_place,
    shared_bytes,
    unwind_stack,
)
from gpuopt.simulator.arithmetic import ROWS, combiner, unsigned
from gpuopt.simulator.copies import copy, host_array
from gpuopt.simulator.encoding import encoding_of, footprint
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.instructions import host_access
from gpuopt.simulator.masks import merge
from gpuopt.simulator.meanings import Step, meanings
from gpuopt.simulator.memory import WIDEST_CELL, Buffer, Kind, View
from gpuopt.simulator.nodes import Action, Instruction
from gpuopt.simulator.ops.llvm.values import constant_of, leaf_of, numbers_of
from gpuopt.simulator.ordering import Sync
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    Array,
    Data,
    Held,
    as_array,
    as_data,
    as_signed,
    as_unsigned,
    bits_of,
    converted,
    dtype_of,
    index_value,
    members_of,
    moved,
    positions,
)

_I64 = np.dtype(np.int64)
_BLOCK_SCOPES = "block", "workgroup", "wavefront", "workgroup-one-as", "wavefront-one-as", "singlethread"

# Pointers.


def _offsets(op: llvm.GEP) -> tuple[int, list[int]]:
    """The bytes that the constant indices add, and those that each dynamic index is a count of."""
    total, scales, type = 0, [], op.elem_type
    for depth, index in enumerate(op.indices):
        if depth and isinstance(type, llvm.StructType):
            assert isinstance(index, int)
            total, type = total + footprint(type).offsets[index], type.members[index]
            continue
        type = type.element if depth and isinstance(type, (llvm.ArrayType, VectorType)) else type
        if isinstance(index, Value):
            scales.append(footprint(type).stride)
        else:
            total += index * footprint(type).stride
    return total, scales


def _element_pointer(op: llvm.GEP) -> Step:
    total, scales = _offsets(op)
    if not total and [value.type for value in op.dynamic_indices] == [IntegerType(64)]:
        scale = np.int64(scales[0])
        return lambda base, index: base + index * scale

    def compute(base: Array, *indices: Array) -> Array:
        base = base + np.int64(total)
        for index, scale in zip(indices, scales, strict=True):
            base = base + converted(as_signed(index), _I64) * scale
        return base

    return compute


meanings.computed(["llvm.getelementptr"], _element_pointer)


@meanings.of("llvm.alloca")
def _alloca(op: llvm.Alloca, t: Threads, count: Array) -> Array:
    size = int(t.pick(as_unsigned(count, op.array_size.type)).max()) * footprint(op.elem_type).stride
    return index_value(t.machine.addresses.of_buffer(allocate_bytes(t, op.result, own_place(t), "stack", size)))


meanings.made("llvm.intr.stacksave")(lambda op: lambda t: mark_stack())
meanings.made("llvm.intr.stackrestore")(lambda op: lambda t, mark: unwind_stack(t, op, mark))


def _initialize(t: Threads, op: Op, definition: llvm.Global, buffer: Buffer) -> None:
    type = definition.global_type
    value = definition.value
    address = index_value(buffer.address)
    leaf, host = leaf_of(type), Threads(t.machine, t.machine.host)
    if value is None:
        maker = definition.initializer.entry.ops[-1].operands[0].op
        if isinstance(maker, llvm.Zero):
            buffer.written = None
        elif not isinstance(maker, (llvm.Undef, llvm.Poison)):
            pointers.store(host, op, host.run(definition.initializer)[0], address, type, is_copy=True)
    elif isinstance(value, ArrayAttr) or encoding_of(leaf).is_packed:
        pointers.store(host, op, constant_of(value, type), address, type)
    else:
        elements = View(buffer, leaf, [buffer.size // footprint(leaf).stride]).whole()
        numbers = numbers_of(value, leaf)
        elements[...], buffer.written = numbers if numbers.size == 1 else numbers.reshape(elements.shape), None


def global_buffer(t: Threads, op: Op, definition: llvm.Global) -> Buffer:
    size, known = footprint(definition.global_type).stride, t.machine.globals
    if t.batch and definition.addr_space == WORKGROUP_NUMBER:
        return shared_bytes(t, definition, definition, size) if size else dynamic_shared_memory(t, op)
    if definition not in known:
        if definition.value is None and definition.initializer.is_empty:
            raise Unsupported(f"the value of @{definition.sym_name}, which is defined elsewhere")
        buffer = known[definition] = allocate_bytes(t, definition, "host", "static", size)
        t.machine.addresses.of_buffer(buffer)
        _initialize(t, op, definition, buffer)
        buffer.is_constant = definition.is_constant
    if t.batch or definition.enclosing(gpu.Module):
        known[definition].place = "unified"
    return known[definition]


@meanings.of("llvm.mlir.addressof")
def _address(op: llvm.AddressOf, t: Threads) -> Array:
    definition, addresses = lookup(op, op.global_name), t.machine.addresses
    if isinstance(definition, llvm.Global):
        return index_value(addresses.of_buffer(global_buffer(t, op, definition)))
    if not isinstance(definition, Function):
        raise Unsupported(f"the address of @{op.global_name}")
    return index_value(addresses.of_other(definition))


# Accesses.


def _sync(
    op: llvm.Load | llvm.Store | llvm.AtomicRMW | llvm.AtomicCmpXchg | llvm.Fence,
    ordering: str,
    reads: bool,
    writes: bool,
) -> Sync:
    acquires, releases = (ordering in (name, "acq_rel", "seq_cst") for name in ("acquire", "release"))
    is_fence = not (reads or writes)
    return Sync(
        reads,
        writes,
        acquires and (reads or is_fence),
        releases and (writes or is_fence),
        op.syncscope in _BLOCK_SCOPES,
    )


def _is_atomic(op: llvm.Load | llvm.Store, type: Type) -> bool:
    """A GPU's volatile accesses are relaxed atomic ones."""
    return (op.ordering != "not_atomic" or op.volatile) and members_of(type) is None


def _for_each_buffer(
    t: Threads,
    op: llvm.Load | llvm.Store | llvm.AtomicRMW | llvm.AtomicCmpXchg,
    pointer: Array,
    type: Type,
    act: Callable[[Access], Held],
) -> Held:
    """`act` takes an atomic access, and gives a value for its lanes."""
    found: Held = None
    kind: Kind = "atomically reads" if isinstance(op, llvm.Load) else "atomically updates"
    for access in pointers.accesses(t, op, kind, pointer, type, op.alignment):
        part = act(access)
        found = part if access.enabled is None else merge(access.enabled, part, found)
    if isinstance(found, tuple):
        return tuple([t.spread(as_array(member)) for member in found])
    return moved(as_data(found), t.spread)


def _is_first_guess(load: llvm.Load) -> bool:
    """Whether it starts a compare-and-swap loop on its address, which tries again if the value is stale."""
    values = [load.result]
    for value in values:  # which grows
        for use in value.uses:
            user = use.op
            if isinstance(user, llvm.AtomicCmpXchg) and user.cmp is value and user.ptr is load.operands[0]:
                return True
            if isinstance(user, llvm.Bitcast):
                values.append(user.result)
            elif isinstance(user, llvm.Br) and value is load.result:
                values.append(user.successors[0].args[use.index])
    return False


@meanings.of("llvm.load")
def _load(op: llvm.Load, t: Threads, pointer: Array) -> Held:
    def poll(access: Access) -> Data:
        found = access.read()
        atomics.order(access, _sync(op, op.ordering, reads=True, writes=False))
        return found

    if not (_is_atomic(op, op.result.type) or (t.machine.may_acquire and _is_first_guess(op))):
        return pointers.load(t, op, pointer, op.result.type, op.alignment)
    t.idle_polls += 1
    return _for_each_buffer(t, op, pointer, op.result.type, poll)


@meanings.of("llvm.store", keeps=("value",))
def _store(op: llvm.Store, t: Threads, value: Held, pointer: Array) -> None:
    type = op.value.type
    if not _is_atomic(op, type):
        pointers.store(t, op, value, pointer, type, op.alignment)
        return
    number = t.use(op, as_data(value))
    sync = _sync(op, op.ordering, reads=False, writes=True)
    assign = combiner("assign", type)
    _for_each_buffer(t, op, pointer, type, lambda access: atomics.update(access, number, assign, sync, "assign"))


@meanings.shortcut("llvm.load", "llvm.store")
def _on_host(op: llvm.Load | llvm.Store, inputs: Sequence[Value], general: Action) -> Instruction:
    value = op.result if op.results else inputs[0]
    if _is_atomic(op, value.type):
        return Instruction(general)
    return host_access(general, inputs[-1], (), value, not op.results)


# Vectors under masks.


def _element_pointers(op: Op, pointer: Array, mask: Array, type: Type) -> Array:
    if op.name.endswith(("gather", "scatter")):
        return pointer
    is_packed = op.name.endswith(("expandload", "compressstore"))
    steps = np.cumsum(mask, axis=0) - 1 if is_packed else positions(vector_shape(type))[0]
    found: Array = pointer + steps * footprint(element_of(type)).stride
    return found


@meanings.of(
    *[f"llvm.intr.masked.{name}" for name in ("load", "gather", "expandload")], keeps=("pass_thru", "passthru")
)
def _masked_load(op: Op, t: Threads, pointer: Array, mask: Array, *passthru: Data) -> Data:
    type = op.result.type
    found = as_data(pointers.load(t, op, _element_pointers(op, pointer, mask, type), element_of(type), 1, mask))
    found = moved(found, lambda x: np.broadcast_to(x, (*vector_shape(type), x.shape[-1])))
    return merge(mask, found, passthru[0]) if passthru else found


@meanings.of(*[f"llvm.intr.masked.{name}" for name in ("store", "scatter", "compressstore")], keeps=("value",))
def _masked_store(op: Op, t: Threads, value: Data, pointer: Array, mask: Array) -> None:
    type = op.operands[0].type
    pointers.store(t, op, value, _element_pointers(op, pointer, mask, type), element_of(type), 1, mask)


# Runs of bytes.


def _pieces(t: Threads, op: Op, length: Array, *starts: Array) -> tuple[Array, Array, Type]:
    """In a kernel: the offsets of the widest integers that a run of bytes is made of, and which each lane has."""
    units = [
        buffer.unit for start in starts for buffer, _ in pointers.distinct_buffers(t, op, start, "copies or fills")
    ]
    unit = math.gcd(WIDEST_CELL, *units, *[int(np.bitwise_or.reduce(t.pick(each))) for each in (length, *starts)])
    offsets = unit * positions([int(t.pick(length).max()) // unit])[0]
    return offsets, offsets < length, IntegerType(8 * unit)


def copy_bytes(t: Threads, op: Op, target: Array, source: Array, length: Array) -> None:
    length = index_value(length)
    if not t.pick(length).any():
        return
    if t.batch:
        offsets, enabled, type = _pieces(t, op, length, target, source)
        value = pointers.load(t, op, source + offsets, type, None, enabled, is_copy=True)
        pointers.store(t, op, value, target + offsets, type, None, enabled, is_copy=True)
    else:
        copy(t, op, *pointers.byte_views(t, op, int(length[0]), int(source[0]), int(target[0])))


def fill_bytes(t: Threads, op: Op, target: Array, byte: Array, length: Array) -> None:
    length = index_value(length)
    word = bits_of(byte.astype(np.int8)) * np.uint64(0x0101010101010101)
    if not t.pick(length).any():
        return
    if t.batch:
        offsets, enabled, type = _pieces(t, op, length, target)
        pointers.store(t, op, word.astype(dtype_of(type)), target + offsets, type, None, enabled)
    else:
        (view,) = pointers.byte_views(t, op, int(length[0]), int(target[0]))
        host_array(t, op, view, "writes")[...] = word.astype(view.encoding.dtype)


@meanings.of(*[f"llvm.intr.{name}" for name in ("memcpy", "memmove", "memcpy.inline", "memset", "memset.inline")])
def _bytes(op: llvm.BlockWrite, t: Threads, target: Array, source: Array, *length: Array) -> None:
    size = index_value(op.length.value) if isinstance(op, llvm.MemcpyInline) else length[0]
    (fill_bytes if "memset" in op.name else copy_bytes)(t, op, target, source, size)


# Atomics.

_NAMED = {"xchg": "assign", "_and": "and", "_or": "or", "_xor": "xor", "max": "maxs", "min": "mins", "umax": "maxu"}
_NAMED |= {"umin": "minu", "fadd": "addf", "fmax": "maxnumf", "fmin": "minnumf", "fmaximum": "maximumf"}
_NAMED |= {"fminimum": "minimumf", "add": "add"}
_IN_TURN = {
    "sub": ROWS["subi"],
    "fsub": ROWS["subf"],
    "nand": unsigned(lambda old, value: ~(old & value)),
    "uinc_wrap": unsigned(lambda old, value: np.where(old >= value, 0, old + 1)),
    "udec_wrap": unsigned(lambda old, value: np.where((old == 0) | (old > value), value, old - 1)),
    "usub_cond": unsigned(lambda old, value: np.where(old >= value, old - value, old)),
    "usub_sat": unsigned(lambda old, value: np.where(old >= value, old - value, 0)),
}


@meanings.of("llvm.atomicrmw")
def _update(op: llvm.AtomicRMW, t: Threads, pointer: Array, value: Array) -> Held:
    kind, type, sync = op.bin_op, op.val.type, _sync(op, op.ordering, reads=True, writes=True)
    combine = _IN_TURN[kind](type) if kind in _IN_TURN else combiner(_NAMED[kind], type)
    how = "in turn" if kind in _IN_TURN else {"xchg": "assign", "fadd": "in turn"}.get(kind, "")
    return _for_each_buffer(t, op, pointer, type, lambda access: atomics.update(access, value, combine, sync, how))


@meanings.of("llvm.cmpxchg")
def _compare_and_swap(op: llvm.AtomicCmpXchg, t: Threads, pointer: Array, expected: Array, new: Array) -> Held:
    sync = _sync(op, op.success_ordering, reads=True, writes=True)
    return _for_each_buffer(
        t, op, pointer, op.val.type, lambda each: atomics.compare_and_swap(each, expected, new, sync)
    )


@meanings.of("llvm.fence")
def _fence(op: llvm.Fence, t: Threads) -> None:
    atomics.fence(t, _sync(op, op.ordering, reads=False, writes=False))
