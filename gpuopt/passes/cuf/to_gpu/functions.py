"""Lowers all the procedures of the host and of the device, and puts the results in place of the FIR."""

from __future__ import annotations

from gpuopt.dialects import builtin, cuf, fir, func, gpu, llvm
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    PURE,
    TERMINATOR,
    ArrayAttr,
    Block,
    Builder,
    CompileError,
    DenseArrayAttr,
    FunctionType,
    Op,
    Region,
    StringAttr,
    i32,
)
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.layout import lowered
from gpuopt.passes.cuf.runtime_calls import blaming
from gpuopt.passes.cuf.sides import KERNELS, device_module, procedure_kind
from gpuopt.passes.cuf.to_gpu import arrays, calls, control, memory, scalars
from gpuopt.passes.cuf.to_gpu.lowering import Lowering
from gpuopt.passes.cuf.to_gpu.names import source_name
from gpuopt.passes.cuf.to_gpu.symbols import Side

_RULES = arrays.rules + memory.rules + control.rules + calls.rules + scalars.rules
_MAIN_PROGRAM = "_QQmain"
_KERNEL_ATTRS = ("nvvm.maxntid", "nvvm.minctasm")
_ABOUT_FLANG = ("fir.", "dlti.", "llvm.")  # attributes of the module, which describe the host that Flang ran on
# Besides pure ops, these do nothing if their results are not used.
_IDLE = (fir.Declare, fir.DummyScope, fir.Alloca, fir.Load, llvm.Alloca, llvm.Load)


def lower_sides(root: builtin.Module, with_host: bool, is_for_simulator: bool) -> None:
    module = device_module(root)
    device = Side(root, module, None, is_for_simulator)
    host = Side(root, root, device, is_for_simulator)
    for side in (device, host) if with_host else (device,):
        for op in side.source.regions[0].entry.ops:
            is_stub = side is host and procedure_kind(op) in KERNELS
            if isinstance(op, (func.Func, gpu.Func)) and not op.is_declaration and not is_stub:
                side.want(op)
        for function in side.pending:  # which grows meanwhile
            side.add(function.sym_name, _lower(function, side), function.loc)
    module.detach()
    for side in host, device:
        side.source.set_regions([Region(side.block)])
    if device.block.first:
        host.block.insert(module)
    root.set_attrs({name: None for name, _ in root.attrs.items if name.startswith(_ABOUT_FLANG)})


def _sweep(function: Op) -> None:
    for op in reversed(function.walk()):
        is_idle = isinstance(op, _IDLE) or (op.traits & PURE and not op.traits & TERMINATOR and not op.regions)
        if is_idle and op.is_unused:
            op.erase()


def _lower(source: Function, side: Side) -> Function:
    if source.sym_name == "main" and lookup(side.root, _MAIN_PROGRAM):
        return _main(source, side)
    _sweep(source)
    with blaming(source):
        inputs = tuple(map(lowered, source.function_type.inputs))
        results = tuple(map(lowered, source.function_type.results))
    type, body = FunctionType(inputs, results), Region(Block(inputs, source.loc))
    try:
        Lowering(side, _RULES, source, body.entry).lower_region(source.body, body)
    except CompileError as error:
        if not side.is_for_simulator:
            raise
        body = Region(Block(inputs, source.loc))
        b = Builder(error.diagnostics[0].loc).move_to_end(body.entry)
        b.insert(markers.Refusal(error.diagnostics[0].message))
        b.insert(llvm.Unreachable())
    made: Function
    if isinstance(source, gpu.Func) and source.is_kernel:
        made = gpu.Func(source.sym_name, type, body, is_kernel=True)
        made.set_attrs({key: source.get_attr(key) for key in _KERNEL_ATTRS})
    else:
        made = func.Func(source.sym_name, type, body)
    _sweep(made)
    _describe(made, source, side)
    return made


def _describe(made: Function, source: Function, side: Side) -> None:
    """A kernel's stub on the host has kept the attributes of the procedure."""
    original = lookup(side.root, source.sym_name) or source
    cluster = original.get_attr("cuf.cluster_dims")
    if side.is_for_simulator and isinstance(original, Function):
        given = [original.attrs_of_argument(at).get("fir.bindc_name") for at in range(len(source.function_type.inputs))]
        made.set_attr(markers.NAME, StringAttr(source_name(source.sym_name) or source.sym_name))
        made.set_attr(markers.SIGNATURE, source.function_type)
        made.set_attr(markers.PARAMETERS, ArrayAttr(tuple([name or StringAttr("") for name in given])))
    elif isinstance(cluster, cuf.ClusterDims):
        made.set_attr("nvvm.cluster_dim", DenseArrayAttr(i32, (cluster.x.value, cluster.y.value, cluster.z.value)))


def _main(source: Function, side: Side) -> func.Func:
    """Flang's own takes C's arguments, for a runtime that is not there."""
    b = Builder(source.loc).move_to_end(Block())
    b.insert(func.Call(_MAIN_PROGRAM, (), ()))
    if side.is_for_simulator:
        b.insert(llvm.call(side.declare("_FortranAProgramEndStatement", llvm.FuncType(llvm.void, ()), source.loc), ()))
    b.insert(func.Return(()))
    return func.Func("main", FunctionType((), ()), Region(b.block))
