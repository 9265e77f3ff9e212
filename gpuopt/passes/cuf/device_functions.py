"""Moves CUDA Fortran's device procedures to a `gpu.module`, and tells each side's code which side it is."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, builtin, cuf, fir, func, gpu
from gpuopt.ir import UNIT, Block, Builder, DenseArrayAttr, Op, Region, Rewriter, Rules, Value, i1, i32
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.sides import KERNELS, ON_DEVICE, device_module, procedure_kind
from gpuopt.rewrite.greedy import apply_greedily

_FIRST_WITH_CLUSTERS = 90
_BINDING_TABLE = ".v."  # is in the name of the global that lists a type's procedures


def cuf_transform_device_func(root: builtin.Module, *, compute_capability: int = 0) -> None:
    """Move the device procedures of CUDA Fortran into a `gpu.module`, with copies of what they call.

        func.func @k(%a: !fir.ref<f32>) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} { ... }

    becomes

        gpu.module @cuda_device_mod { gpu.func @k(%a: !fir.ref<f32>) kernel { ... } }
        func.func @k(%a: !fir.ref<f32>) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} { return }

    compute-capability: such as 90, from which on a kernel keeps its bound on the blocks of a cluster.
    """
    procedures = [op for op in root.body.entry.ops if isinstance(op, func.Func) and procedure_kind(op) in ON_DEVICE]
    module = device_module(root)
    callees = _unmarked_callees(root, [*procedures, *root.find(cuf.Kernel)])
    tables = [op for op in root.body.entry.ops if isinstance(op, fir.Global) and _BINDING_TABLE in op.sym_name]
    bound = {address.symbol.leaf for table in tables for address in table.find(fir.AddrOf)}

    def add(op: Op) -> None:
        if not lookup(module, op.symbol_name or ""):
            module.block.insert(op)

    for callee in callees:
        add(callee.clone())
    for procedure in procedures:
        kind = procedure_kind(procedure)
        if procedure.is_declaration:
            add(_declaration(procedure))
            continue
        add(_device_function(procedure, compute_capability))
        if kind in KERNELS or (kind == "device" and procedure.sym_name in bound):
            _leave_stub(procedure, root)
        elif kind == "device":
            procedure.erase()


def _unmarked_callees(root: builtin.Module, device_code: Sequence[Op]) -> list[Op]:
    """What it calls that is not declared to be for the device, such as the functions of the runtime."""
    callees: dict[Op, None] = {}
    for caller in device_code:
        if dispatches := caller.find(fir.Dispatch):
            raise dispatches[0].error("cannot be in device code, which has no dynamic dispatch")
        for call in caller.find(fir.Call):
            callee = call.callee and lookup(root, call.callee.leaf)
            if callee and procedure_kind(callee) not in ON_DEVICE:
                callees[callee] = None
    return list(callees)


def _declaration(procedure: func.Func) -> func.Func:
    copy = procedure.clone()
    if procedure_kind(procedure) in KERNELS:
        copy.set_attrs({gpu.KERNEL: UNIT, cuf.PROCEDURE_KEY: None})
        copy.sym_visibility = "nested"
    return copy


def _device_function(procedure: func.Func, compute_capability: int) -> gpu.Func:
    is_kernel = procedure_kind(procedure) in KERNELS
    function = gpu.Func(procedure.sym_name, procedure.function_type, procedure.body.clone(), is_kernel=is_kernel)
    function.loc = procedure.loc
    for op in function.find(func.Return):
        Builder(op.loc).move_before(op).insert(gpu.Return(op.operands))
        op.erase()
    bounds = procedure.get_attr("cuf.launch_bounds")
    if isinstance(bounds, cuf.LaunchBounds):
        function.set_attr("nvvm.maxntid", DenseArrayAttr(i32, (bounds.max_threads.value, 1, 1)))
        function.set_attr("nvvm.minctasm", bounds.min_blocks)
        if compute_capability >= _FIRST_WITH_CLUSTERS:
            function.set_attr("nvvm.cluster_max_blocks", bounds.max_cluster_size)
    return function


def _leave_stub(procedure: func.Func, root: builtin.Module) -> None:
    """The host needs an address by which to know the procedure."""
    body = Region(Block(procedure.function_type.inputs, procedure.loc))
    b = Builder(procedure.loc).move_to_end(body.entry)
    b.insert(func.Return([b(fir.Undef(type)) for type in procedure.function_type.results]))
    stub = func.Func.create(attrs=dict(procedure.attrs.items), regions=[body])
    procedure.erase()
    b.move_to_end(root.body.entry).insert(stub)


_patterns = Rules()


@_patterns.on(fir.Call)
def _on_device(op: fir.Call, rw: Rewriter) -> Value | None:
    if not (op.callee and op.callee.leaf == "on_device" and len(op.results) == 1):
        return None
    is_on_device = bool(op.enclosing(gpu.Module) or op.enclosing(cuf.Kernel))
    return rw(fir.Convert(rw(arith.constant(is_on_device, i1)), op.result.type))


def cuf_function_rewrite(root: Op) -> None:
    """Replace each call of CUDA Fortran's `on_device()` with its answer, and fold.

        %0 = fir.call @on_device() : () -> !fir.logical<4>

    becomes, in a `gpu.module`,

        %0 = fir.convert %true : (i1) -> !fir.logical<4>
    """
    apply_greedily(root, _patterns)
