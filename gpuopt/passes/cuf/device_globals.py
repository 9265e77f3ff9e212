"""Gives the device its copies of a CUDA Fortran program's globals."""

from __future__ import annotations

import re

from gpuopt.dialects import builtin, cuf, fir, func
from gpuopt.dialects.fir.queries import pointee
from gpuopt.dialects.fir.types.simple import scalar_of
from gpuopt.ir import DenseAttr, Op, Type
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.sides import device_module, global_of, is_registered, procedure_kind


def cuf_device_global(root: builtin.Module) -> None:
    """Copy into the `gpu.module` the globals that are device data, constant arrays, or used by device code.

        fir.global @x {data_attr = #cuf.cuda<device>} : f32

    stays, and is joined by

        gpu.module @cuda_device_mod { fir.global @x {data_attr = #cuf.cuda<device>} : f32 }
    """
    wanted: dict[fir.Global, None] = {}

    def add_description(type: Type) -> None:
        """The runtime's description of a derived type, and all that it points to."""
        if not isinstance(type, fir.RecordType):
            return
        pending = [lookup(root, _description_name(type))]
        while pending:
            if isinstance(found := pending.pop(), fir.Global) and found not in wanted:
                wanted[found] = None
                pending += [global_of(address.out) for address in found.find(fir.AddrOf)]

    def add_used(scope: Op) -> None:
        for address in scope.find(fir.AddrOf):
            if (found := global_of(address.out)) and not _is_only_declared(address):
                wanted[found] = None

    for function in root.find(func.Func):
        if procedure_kind(function) != "host":
            add_used(function)
            for box in function.find(fir.Embox):
                add_description(pointee(box.memref.type))
    for kernel in root.find(cuf.Kernel):
        add_used(kernel)
    module = device_module(root)
    for op in root.body.entry.ops:
        if isinstance(op, fir.Global) and is_registered(op):
            wanted[op] = None
            add_description(scalar_of(op.type))
        elif isinstance(op, fir.Global) and op.is_constant and isinstance(op.init_val, DenseAttr):
            wanted[op] = None
    for variable in reversed(wanted):
        if not lookup(module, variable.sym_name):
            module.block.insert(variable.clone())


def _description_name(type: fir.RecordType) -> str:
    """That of `_QMmTpoint` is `_QMmE.dt.point`. The name may end in kinds, each after a `K`."""
    return re.sub("T(?=[^A-Z]*(K.*)?$)", "E.dt.", type.definition.name)


def _is_only_declared(address: fir.AddrOf) -> bool:
    users = address.out.users
    return len(users) == 1 and isinstance(users[0], fir.Declare) and users[0].is_unused
