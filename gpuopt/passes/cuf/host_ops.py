"""Turns CUDA Fortran's transfers into calls of Flang's runtime, and its launches into those of the gpu dialect."""

from __future__ import annotations

import math

from gpuopt.dialects import arith, builtin, cuf, fir, gpu
from gpuopt.dialects.fir.queries import element_type, entity_of, has_dynamic_size, is_trivial, pointee, shape_of
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS
from gpuopt.ir import DYNAMIC, Decline, Op, Rules, SymbolRef, Type, Value, i8, i32, i64, index
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.allocations import allocation_rules, replace_all
from gpuopt.passes.cuf.layout import size_of
from gpuopt.passes.cuf.runtime_calls import FirBuilder
from gpuopt.passes.cuf.sides import DEVICE_MODULE, global_of, is_in_device_code, is_registered

_DIRECTIONS = ("host_device", "device_host", "device_device")  # as the runtime numbers them
LOOP_KERNEL = "_cufk_"  # is in the name of a kernel that is made of loops

_rules, _address_rules = Rules(), Rules()


def cuf_convert(root: builtin.Module, *, allocation_conversion: bool = True) -> None:
    """Replace the host's ops of the cuf dialect with calls of the runtime, and with `gpu.launch_func`.

        cuf.data_transfer %h to %d {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<f32>, !fir.ref<f32>
        cuf.kernel_launch @k<<<%n, %c1, %c1, %m, %c1, %c1>>>(%d) : (!fir.ref<f32>)

    become

        fir.call @_FortranACUFDataTransferPtrPtr(%d, %h, %bytes, %direction, %file, %line)
        gpu.launch_func @cuda_device_mod::@k blocks in (...) threads in (...) args(%d : !fir.ref<f32>)

    allocation-conversion: also do what `-cuf-allocation-convert` does.
    """
    replace_all(root, _rules + allocation_rules if allocation_conversion else _rules)
    for op in root.find(fir.Declare):
        variable, address = global_of(op.memref), op.memref.op
        if not (variable and address and is_registered(variable)) or isinstance(variable.type, DESCRIPTORS):
            continue
        if not op.is_unused and not is_in_device_code(op):
            op.memref = FirBuilder(op).move_after(address)(cuf.DeviceAddress(variable.symref, op.memref.type))
    replace_all(root, _address_rules)


def cuf_launch_attach_attr(root: builtin.Module) -> None:
    """Mark as CUDA Fortran's the launches of kernels that were made of `!$cuf kernel do` loops.

        gpu.launch_func @cuda_device_mod::@main_cufk_0 ...

    gets the attribute `cuf.proc_attr = #cuf.cuda_proc<global>`.
    """
    for launch in root.find(gpu.LaunchFunc):
        if LOOP_KERNEL in launch.kernel.leaf and not launch.get_attr(cuf.PROCEDURE_KEY):
            launch.set_attr(cuf.PROCEDURE_KEY, cuf.PROCEDURE.encode("global"))


def _address_of(op: Op, symbol: SymbolRef, b: FirBuilder) -> Value:
    variable = lookup(b.module, symbol.root)
    if not isinstance(variable, fir.Global):
        raise op.error(f"names {symbol.text}, which is no 'fir.global'")
    return b(fir.AddrOf(symbol, fir.ReferenceType(variable.type)))


@_address_rules.on(cuf.DeviceAddress)
def _device_address(op: cuf.DeviceAddress, b: FirBuilder) -> Value:
    name = b.runtime("CUFGetDeviceAddress")
    address = _address_of(op, op.host_symbol, b)
    untyped = b.convert(address, fir.LLVMPointerType(i8))
    return b.convert(b.call(name, untyped, b.file(), b.line()).result, address.type)


@_rules.on(cuf.SyncDescriptor)
def _sync_descriptor(op: cuf.SyncDescriptor, b: FirBuilder) -> None:
    address, name = _address_of(op, op.global_name, b), b.runtime("CUFSyncGlobalDescriptor")
    b.call(name, address, b.file(), b.line())


def _declared_global(address: Value) -> fir.Global | None:
    return global_of(address.op.memref) if isinstance(address.op, fir.Variable) else None


@_rules.on(cuf.KernelLaunch)
def _launch(op: cuf.KernelLaunch, b: FirBuilder) -> None:
    def on_device(argument: Value) -> Value:
        """A kernel gets the device's twin of a global descriptor."""
        variable = _declared_global(argument)
        if variable and is_registered(variable) and isinstance(pointee(argument.type), DESCRIPTORS):
            return b(cuf.DeviceAddress(variable.symref, argument.type))
        return argument

    no_bytes = b.number(0, i32)
    sizes = [b(arith.IndexCast(size, index)) for size in op.operands[:6]]
    procedure = lookup(b.module, op.callee.leaf)
    cluster = procedure and procedure.get_attr("cuf.cluster_dims")
    if isinstance(cluster, cuf.ClusterDims):
        sizes += [b.number(size.value) for size in (cluster.x, cluster.y, cluster.z)]
    arguments = list(map(on_device, op.args))
    kernel = SymbolRef(DEVICE_MODULE, (op.callee.leaf,))
    waits = [b(cuf.StreamCast(op.stream))] if op.stream else []
    launch = gpu.LaunchFunc.build(kernel, sizes, arguments, shared_size=op.bytes or no_bytes, dependencies=waits)
    kind = procedure and procedure.get_attr(cuf.PROCEDURE_KEY)
    b.insert(launch).set_attr(cuf.PROCEDURE_KEY, kind or cuf.PROCEDURE.encode("global"))


# Transfers.


def _element_count(op: cuf.DataTransfer, b: FirBuilder) -> Value | None:
    if op.shape is None:
        if DYNAMIC in (shape := shape_of(op.dst.type)):
            raise Decline("it has no shape")
        return b.number(math.prod(shape), i64) if shape else None
    maker = op.shape.op
    if not isinstance(maker, (fir.Shape, fir.ShapeShift)):
        raise Decline("its shape is not that of a 'fir.shape' or 'fir.shape_shift'")
    count = None
    for extent in maker.bounds[maker.per_dimension - 1 :: maker.per_dimension]:
        factor = b(fir.Convert(extent, i64))
        count = b(arith.MulI(count, factor)) if count else factor
    return count


def _in_memory(value: Value, element: Type, b: FirBuilder) -> Value:
    """The address of a source, which may be a number."""
    if isinstance(value.type, ADDRESSES):
        return value
    return b.temporary(b.convert(value, element) if is_trivial(element) else value)


def _described(op: cuf.DataTransfer, value: Value, b: FirBuilder) -> Value:
    """The address of a descriptor of either side."""
    if isinstance(pointee(value.type), DESCRIPTORS):
        return value
    address = _in_memory(value, element_type(entity_of(op.dst.type)), b)
    entity = pointee(address.type)
    declared = value.op if isinstance(value.op, fir.Variable) else None
    if declared:
        shape = declared.shape
    elif DYNAMIC in shape_of(entity):
        shape = op.shape
    else:
        shape = None
    lengths = declared.typeparams if declared and has_dynamic_size(element_type(entity)) else ()
    return b.temporary(b(fir.Embox(address, shape, None, lengths, None, fir.BoxType(entity))))


@_rules.on(cuf.DataTransfer)
def _transfer(op: cuf.DataTransfer, b: FirBuilder) -> None:
    def stored(box: Value) -> Value:
        return b.temporary(box) if isinstance(box.type, DESCRIPTORS) else box

    source, target = pointee(op.src.type), pointee(op.dst.type)
    direction = b.number(_DIRECTIONS.index(op.transfer_kind), i32)
    is_fill = not isinstance(source, (fir.SequenceType, *DESCRIPTORS)) and isinstance(target, fir.SequenceType)
    if is_fill:
        given, wanted = _described(op, op.src, b), _described(op, op.dst, b)
        name = "CstDesc"
    elif isinstance(target, DESCRIPTORS):
        variable = _declared_global(op.dst)
        name = "GlobalDescDesc" if variable else "DescDesc"
        b.runtime("CUFDataTransfer" + name)
        given, wanted = stored(_described(op, op.src, b)), stored(op.dst)
        name = "CstDesc" if is_trivial(source) else name
    elif isinstance(source, DESCRIPTORS):
        wanted, given = _described(op, op.dst, b), stored(op.src)
        name = "DescDescNoRealloc"
    else:
        count, width = _element_count(op, b), b.number(size_of(element_type(target)), i64)
        size = b(arith.MulI(count, width)) if count else width
        name = b.runtime("CUFDataTransferPtrPtr")
        file, line = b.file(), b.line()
        b.call(name, op.dst, _in_memory(op.src, target, b), size, direction, file, line)
        return
    b.call(b.runtime("CUFDataTransfer" + name), wanted, given, direction, b.file(), b.line())
