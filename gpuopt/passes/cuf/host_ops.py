"""Lowers the host's ops of the cuf dialect: launches to the gpu dialect, and the others to calls of Flang's runtime."""

from __future__ import annotations

from gpuopt.dialects import arith, builtin, cuf, fir, gpu
from gpuopt.dialects.fir.queries import pointee
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.ir import Op, Rules, SymbolRef, Value, i8, i32, index
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.allocations import allocation_rules, replace_all
from gpuopt.passes.cuf.runtime_calls import FirBuilder
from gpuopt.passes.cuf.sides import DEVICE_MODULE, declared_global, global_of, is_in_device_code, is_registered
from gpuopt.passes.cuf.transfers import transfer_rules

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
    rules = _rules + transfer_rules
    replace_all(root, rules + allocation_rules if allocation_conversion else rules)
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


@_rules.on(cuf.KernelLaunch)
def _launch(op: cuf.KernelLaunch, b: FirBuilder) -> None:
    def on_device(argument: Value) -> Value:
        """A kernel gets the device's twin of a global descriptor."""
        variable = declared_global(argument)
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
