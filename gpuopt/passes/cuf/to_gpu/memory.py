"""Lowers variables: where they are, and loading and storing them."""

from __future__ import annotations

from gpuopt.dialects import cuf, fir, llvm
from gpuopt.dialects.fir.queries import element_type, has_dynamic_size, is_trivial, pointee
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, ComplexType, Decline, Op, Rules, Value, i8, i32
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.layout import footprint, is_open_descriptor, lowered, size_of
from gpuopt.passes.cuf.shared_memory import is_assumed_size
from gpuopt.passes.cuf.sides import global_of, is_registered
from gpuopt.passes.cuf.to_gpu import descriptors
from gpuopt.passes.cuf.to_gpu.arrays import element_size
from gpuopt.passes.cuf.to_gpu.lowering import Lowered, Lowering
from gpuopt.passes.cuf.to_gpu.names import source_name, variable_name

rules = Rules()
_WIDEST_ALIGNMENT = 16
_DYNAMIC_SHARED = "__dynamic_shared_memory"


def _bytes(op: fir.Alloca | fir.AllocMem | cuf.SharedMemory, lw: Lowering) -> Index:
    shape = op.in_type.shape if isinstance(op.in_type, fir.SequenceType) else ()
    fixed = [extent for extent in shape if extent != DYNAMIC]
    return lw.mul(element_size(element_type(op.in_type), op.typeparams, lw), *fixed, *map(lw.index, op.shape))


@rules.on(fir.Alloca)
def _alloca(op: fir.Alloca, lw: Lowering) -> Value:
    name, type = source_name(op.uniq_name or ""), op.in_type
    if op.shape or has_dynamic_size(type):
        address = lw(llvm.Alloca(lw.value(_bytes(op, lw)), i8, llvm.ptr, _WIDEST_ALIGNMENT))
    elif is_open_descriptor(type):
        raise Decline("the rank of its array is not known")
    else:
        address = lw.room(lowered(type))
    assert address.op
    lw.named(address.op, name)
    if lw.side.is_for_simulator and is_trivial(type) and not isinstance(type, ComplexType) and not op.shape:
        lw.insert(llvm.Store(lw(markers.Undefined(name, lowered(type))), address))
    return address


@rules.on(fir.AllocMem)
def _allocmem(op: fir.AllocMem, lw: Lowering) -> Value:
    return lw.named(lw.malloc(_bytes(op, lw)), source_name(op.uniq_name or "")).result


@rules.on(fir.FreeMem)
def _freemem(op: fir.FreeMem, lw: Lowering) -> None:
    lw.call("free", [lw[op.heapref]])


def generic_address(variable: llvm.Global, lw: Lowering, name: str = "") -> Value:
    address = lw(lw.named(llvm.address_of(variable), name))
    return lw(llvm.AddrSpaceCast(address, llvm.ptr)) if variable.addr_space else address


@rules.on(cuf.SharedMemory)
def _shared(op: cuf.SharedMemory, lw: Lowering) -> Value:
    """Automatic arrays follow each other in the dynamic shared memory. Assumed-size ones all start where that does."""
    if not lw.side.is_device:
        raise Decline("the host has no shared memory")
    name = source_name(op.uniq_name or "")
    alignment = footprint(element_type(op.in_type)).alignment
    if not has_dynamic_size(op.in_type):
        symbol = op.uniq_name or f"{lw.source.symbol_name}__shared_mem__{op.bindc_name}"
        variable = lw.side.shared(symbol, lowered(op.in_type), op.alignment or alignment, op.loc)
        return generic_address(lw.named(variable, name), lw)
    is_alone = not any([each is not op and has_dynamic_size(each.in_type) for each in lw.source.find(cuf.SharedMemory)])
    memory = lw.side.shared(_DYNAMIC_SHARED, llvm.ArrayType(0, i8), _WIDEST_ALIGNMENT, op.loc)
    start = generic_address(memory, lw, name if is_alone else "dynamic shared memory")
    if is_assumed_size(op):
        return start
    offset = lw.mul(lw.div(lw.add(lw.shared_end, alignment - 1), alignment), alignment)
    lw.shared_end = lw.add(offset, _bytes(op, lw))
    return lw.offset(start, offset)


@rules.on(fir.AddrOf)
def _address_of(op: fir.AddrOf, lw: Lowering) -> Value:
    variable, side = lw.side.find(op.symbol.root), lw.side
    if not isinstance(variable, fir.Global):
        raise Decline("a procedure cannot be an argument or the target of a pointer")
    name = source_name(variable.sym_name)
    is_of_module = "F" not in variable.sym_name.rpartition("E")[0]  # `F` would name the procedure that it is in
    if side.is_device and name and is_of_module and not (variable.data_attr or variable.is_constant):
        raise Decline(f"device code uses '{name}', which is host data; declare it device, constant or managed")
    address = generic_address(side.variable(variable), lw)
    if side.is_device or not is_registered(variable):
        return address
    side.device.variable(variable)
    return lw.call("_FortranACUFGetDeviceAddress", [address, lw.null(), lw.number(0, i32)], [llvm.ptr]).result


@rules.on(fir.Declare)
def _declare(op: fir.Declare, lw: Lowering) -> Lowered:
    found = lw.values[op.memref]
    if isinstance(found, Value) and isinstance(found.op, llvm.Call):
        lw.named(found.op, source_name(op.uniq_name))
    return found


@rules.on(fir.VolatileCast, fir.NoReassoc)
def _same(op: Op, lw: Lowering) -> Lowered:
    return lw.values[op.operands[0]]


def _is_volatile(address: Value) -> bool:
    """Flang marks the type only if it is asked to, but always the variable."""
    while isinstance(address.op, (fir.ArrayCoor, fir.Coordinate, fir.Convert, fir.Embox, fir.Rebox, fir.BoxAddr)):
        address = address.op.operands[0]
    return isinstance(address.op, fir.Variable) and "volatile" in (address.op.fortran_attrs or ())


@rules.on(fir.Load)
def _load(op: fir.Load, lw: Lowering) -> Lowered:
    type, address = op.out.type, lw[op.memref]
    if isinstance(type, DESCRIPTORS):
        return address if is_open_descriptor(type) else descriptors.load(lw, address, type)
    made = llvm.Load(address, lowered(type), volatile=lw.side.is_device and _is_volatile(op.memref))
    return lw(lw.named(made, variable_name(op.memref)))


def _is_twinned(address: Value, lw: Lowering) -> bool:
    """Whether the host changes a descriptor that kernels have a copy of, which it then updates by a transfer."""
    declared = address.op
    return not lw.side.is_device and isinstance(declared, fir.Declare) and is_registered(global_of(declared.memref))


@rules.on(fir.Store, fir.SaveResult)
def _store(op: fir.Store | fir.SaveResult, lw: Lowering) -> None:
    if is_open_descriptor(op.value.type):
        raise Decline("the rank of its array is not known")
    if lw.side.is_for_simulator and isinstance(op.value.type, DESCRIPTORS) and _is_twinned(op.memref, lw):
        lw.call("cudaDeviceSynchronize", [], [i32])
    made = llvm.Store(lw[op.value], lw[op.memref], volatile=lw.side.is_device and _is_volatile(op.memref))
    lw.insert(lw.named(made, variable_name(op.memref)))


@rules.on(fir.Copy)
def _copy(op: fir.Copy, lw: Lowering) -> None:
    size = lw.number(size_of(pointee(op.source.type)))
    lw.insert(lw.named(llvm.Memmove(lw[op.destination], lw[op.source], size, False), variable_name(op.destination)))


@rules.on(fir.Prefetch)
def _prefetch(op: fir.Prefetch, lw: Lowering) -> None:
    """It is only advice."""
