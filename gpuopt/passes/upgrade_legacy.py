"""Turns IR that was read in the 2019 syntax into today's."""

from __future__ import annotations

import re

from gpuopt.dialects import func, gpu
from gpuopt.ir import (
    TRUE,
    UNIT,
    Attribute,
    Block,
    CompileError,
    DenseArrayAttr,
    DictAttr,
    FunctionType,
    Location,
    Op,
    Region,
    StringAttr,
    SymbolRef,
    Type,
    i32,
    index,
)
from gpuopt.ir.builtin.attributes import IntegerAttr
from gpuopt.ir.symbols import FreshNames
from gpuopt.legacy.ir import SIZES, FunctionRef, LaunchFunc, WrappedLLVMType
from gpuopt.parser import parse_type

_FLOATS = {"half": "f16", "float": "f32", "double": "f64"}


def upgrade_legacy_syntax(module: Op) -> None:
    """Turn a file in the 2019 syntax into today's, with its kernels in a gpu.module.

    func @k(%p: !llvm<"float*">) attributes {nvvm.kernel: true} { return }
    // becomes
    gpu.module @kernels { gpu.func @k(%p: !llvm.ptr) kernel { gpu.return } }
    """
    launches = {op: op.kernel for op in module.find(LaunchFunc)}
    launched = set(launches.values())
    kernels = [op for op in module.find(func.Func) if op.get_attr("nvvm.kernel") is TRUE or op in launched]
    for op in module.walk():
        op.attrs = DictAttr.of({name: _upgraded(attr, op.loc) for name, attr in op.attrs.items})
        for value in (*op.results, *op.region_arguments):
            value.type = _upgraded_type(value.type, op.loc)
    if not kernels:
        return
    name, body = FreshNames(module).unique("kernels"), Block()
    module.regions[0].entry.insert(gpu.Module.create(attrs={"sym_name": StringAttr(name)}, regions=[Region(body)]))
    module.set_attr("gpu.container_module", UNIT)
    for kernel in kernels:
        body.insert(_as_gpu_func(kernel))
    for launch, kernel in launches.items():
        _replace_launch(launch, SymbolRef(name, (kernel.sym_name,)))


def _upgraded(attr: Attribute, loc: Location) -> Attribute:
    if isinstance(attr, FunctionRef):
        return SymbolRef(attr.function)
    return _upgraded_type(attr, loc) if isinstance(attr, Type) else attr


def _upgraded_type(type: Type, loc: Location) -> Type:
    if isinstance(type, FunctionType):
        inputs, results = (tuple([_upgraded_type(t, loc) for t in side]) for side in (type.inputs, type.results))
        return FunctionType(inputs, results)
    if not isinstance(type, WrappedLLVMType):
        return type
    spelling = type.spelling.strip()
    if pointer := re.search(r"(?:addrspace\((\d{1,7})\)\s*)?\*$", spelling):
        return parse_type(f"!llvm.ptr<{pointer[1] or 0}>")
    if spelling in _FLOATS or re.fullmatch(r"i\d{1,4}", spelling):
        return parse_type(_FLOATS.get(spelling, spelling))
    raise CompileError(f"cannot upgrade '{type}': only pointers, integers and floats have an upgrade", loc)


def _as_gpu_func(kernel: func.Func) -> Op:
    if kernel.is_declaration or kernel.function_type.results:
        raise kernel.plain_error(f"kernel '{kernel.sym_name}' must have a body and return nothing")
    for op in kernel.find(func.Return):
        assert op.parent
        op.parent.insert(gpu.Return.create(loc=op.loc), op)
        op.erase()
    kernel.detach()
    attrs = kernel.attrs.updated({"nvvm.kernel": None, "gpu.kernel": UNIT, "workgroup_attributions": IntegerAttr(0)})
    return gpu.Func.create(attrs=attrs, regions=kernel.regions, loc=kernel.loc)


def _replace_launch(launch: LaunchFunc, kernel: SymbolRef) -> None:
    if any(type is not index for type in launch.operand_types[:SIZES]):
        raise launch.error("grid and block sizes must be of type index")
    # No dependencies; six sizes; no cluster or shared memory; the arguments; no stream.
    sizes = DenseArrayAttr(i32, (0, *[1] * SIZES, 0, 0, 0, 0, len(launch.operands) - SIZES, 0))
    attrs = launch.attrs.updated({"kernel": kernel, "operandSegmentSizes": sizes})
    assert launch.parent
    launch.parent.insert(gpu.LaunchFunc.create(launch.operands, attrs=attrs, loc=launch.loc), launch)
    launch.erase()
