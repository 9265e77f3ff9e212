"""Kernels, the functions that they call, and their buffers, in SPIR-V."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import func, gpu, spirv
from gpuopt.interfaces.functions import Function, attrs_list
from gpuopt.ir import (
    Decline,
    Diagnostic,
    DictAttr,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    Op,
    Rules,
    Type,
    Value,
    report,
)
from gpuopt.passes.to_spirv.lowering import Lowering
from gpuopt.passes.to_spirv.memref import check_allocatable

rules = Rules()

_DROPPED = gpu.KERNEL, "sym_visibility", "workgroup_attrib_attrs", "private_attrib_attrs", "no_inline", "res_attrs"


def _missing(op: Op, what: str, cure: str) -> Decline:
    report(Diagnostic("remark", op.loc, f"match failure: missing {what}"))
    return Decline(cure)


def _bindings(op: gpu.Func, rw: Lowering) -> list[DictAttr]:
    """The arguments' attributes. Vulkan binds each in descriptor set 0, unless the kernel says where."""
    inputs = op.function_type.inputs
    given = [op.attrs_of_argument(position) for position in range(len(inputs))]
    bound = [isinstance(attrs.get(spirv.INTERFACE_VAR_ABI), spirv.InterfaceVarABI) for attrs in given]
    if rw.env.flavour != "Shader" or all(bound):
        return given
    if any(bound):
        what = f"'{spirv.INTERFACE_VAR_ABI}' attribute at argument {bound.index(False)}"
        raise _missing(op, what, "give a binding to all arguments, or to none")
    storages = ["StorageBuffer" if isinstance(type, (IntegerType, IndexType, FloatType)) else None for type in inputs]
    return [
        attrs.updated({spirv.INTERFACE_VAR_ABI: spirv.InterfaceVarABI(0, position, storage)})
        for position, (attrs, storage) in enumerate(zip(given, storages, strict=True))
    ]


def _attributions(op: Function, rw: Lowering) -> list[Value]:
    if not isinstance(op, gpu.Func):
        return []
    used: list[Value] = [buffer for buffer in (*op.workgroup_attributions, *op.private_attributions) if buffer.is_used]
    for buffer in used:
        storages = ["Workgroup"] if buffer in op.workgroup_attributions else ["Function", "Private"]
        check_allocatable(rw, buffer.type, storages)
    return used


def _result_type(results: Sequence[Type], rw: Lowering) -> Type | None:
    """Several results go in a struct."""
    types = tuple(map(rw.types, results))
    return spirv.StructType(types) if len(types) > 1 else next(iter(types), None)


@rules.on(gpu.Func, func.Func)
def function(op: Function, new: Op, rw: Lowering) -> Sequence[Value]:
    signature = op.function_type
    if op.is_declaration:
        raise Decline(f"'{op.sym_name}' has no body; define it in this module")
    attrs = op.attrs.updated(dict.fromkeys(_DROPPED))
    if isinstance(op, gpu.Func) and op.is_kernel:
        attrs = attrs.updated({"arg_attrs": attrs_list(_bindings(op, rw))})
        if spirv.ENTRY_POINT_ABI not in attrs:
            cure = "set the workgroup size with -test-spirv-entry-point-abi=workgroup-size=X,Y,Z"
            raise _missing(op, f"'{spirv.ENTRY_POINT_ABI}' attribute", cure)
    inputs = tuple(map(rw.types, signature.inputs))
    result = _result_type(signature.results, rw)
    buffers = [(buffer, rw.types(buffer.type)) for buffer in _attributions(op, rw)]
    entry = op.body.entry
    del entry.args[len(inputs) :]
    rw.convert_region(op.body)
    lowered = spirv.Func(op.sym_name, FunctionType(inputs, (result,) if result else ()), function_control="None")
    lowered.attrs = attrs.updated(dict(lowered.attrs.items))
    lowered.body.take_blocks(op.body)
    rw.insert(lowered)
    with rw.excursion():
        rw.move_to_start(entry)
        for buffer, type in buffers:
            rw.replace_value(buffer, rw.buffer(type))
    return ()


@rules.on(gpu.Return, func.Return)
def leave(op: Op, new: Op, rw: Lowering) -> Op:
    values = new.operands
    if len(values) > 1:
        values = [rw(spirv.CompositeConstruct(values, spirv.StructType(new.operand_types)))]
    return spirv.ReturnValue(values[0]) if values else spirv.Return()


@rules.on(func.Call)
def call(op: func.Call, new: func.Call, rw: Lowering) -> Op | list[Value]:
    lowered = rw.insert(spirv.FunctionCall(op.callee, new.args, _result_type(op.result_types, rw)))
    if len(op.results) < 2:
        return lowered
    return [rw(spirv.CompositeExtract.of(lowered.result, position)) for position in range(len(op.results))]
