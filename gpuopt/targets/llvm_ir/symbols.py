"""Translates globals, functions and comdats."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.gpu.attributes.enums import WORKGROUP_NUMBER
from gpuopt.ir import NO_ATTRS, Decline, DenseArrayAttr, Region, i64, quote
from gpuopt.targets.llvm_ir.attributes import OF_FUNCTIONS, function_text, parameter_text
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.known import check_attributes
from gpuopt.targets.llvm_ir.module import ModuleWriter
from gpuopt.targets.llvm_ir.operands import Operand, Uniform, constant_of, integer
from gpuopt.targets.llvm_ir.passthrough import passed_text
from gpuopt.targets.llvm_ir.spelling import (
    address_space,
    convention_text,
    global_name,
    keywords,
    linkage_text,
    listed,
    type_text,
    words,
)
from gpuopt.targets.llvm_ir.validity import check_parameters

# The properties that become metadata of a function.
_SIZES = {
    "work_group_size_hint": "work_group_size_hint",
    "reqd_work_group_size": "reqd_work_group_size",
    "rocdl.reqd_work_group_size": "reqd_work_group_size",
}
_OF_FUNCTIONS = {*OF_FUNCTIONS, *_SIZES}


def _is_dynamic_shared_memory(op: llvm.Global) -> bool:
    """Left internal, it would be given no room, and overlap the static buffers."""
    is_empty = isinstance(op.global_type, llvm.ArrayType) and not op.global_type.size
    return is_empty and op.addr_space == WORKGROUP_NUMBER and op.value is None and op.initializer.is_empty


def _initial_value(op: llvm.Global, module: ModuleWriter) -> Operand | None:
    if op.linkage == "extern_weak" or _is_dynamic_shared_memory(op):
        return None
    if op.value is not None:
        return constant_of(op.value, op.global_type)
    if op.initializer.is_empty:
        return None if op.linkage == "external" else Uniform(op.global_type, "undef")
    return value_of_region(op.initializer, module)


def value_of_region(initializer: Region, module: ModuleWriter) -> Operand:
    *ops, end = initializer.entry.ops
    body = BodyWriter(initializer, module)
    body.write(ops)
    if body.lines:
        raise Decline("its initializer is not a constant that LLVM can hold")
    return body[end.operands[0]]


def _placement(op: llvm.Global | llvm.Func) -> list[str]:
    comdat = op.comdat and f"comdat({global_name(op.comdat.leaf, '$')})"
    parts = op.section and f"section {quote(op.section)}", comdat, op.alignment and f"align {op.alignment}"
    return [str(part) for part in parts if part]


def write_global(op: llvm.Global, module: ModuleWriter) -> None:
    check_attributes(op)
    value = _initial_value(op, module)
    if value is None:
        linkage = "extern_weak" if op.linkage == "extern_weak" else "external"
    else:
        linkage = linkage_text(op.linkage)
    head = words(
        linkage,
        keywords(dso_local=op.dso_local),
        op.visibility,
        keywords(thread_local=op.thread_local),
        op.unnamed_addr,
        address_space(op.addr_space),
        keywords(externally_initialized=op.externally_initialized),
        "constant" if op.is_constant else "global",
        value or type_text(op.global_type),
    )
    variables = [f"!dbg {module.debug.of_global(each)}" for each in op.dbg_exprs or ()]
    passed = map(passed_text, op.target_specific_attrs or ())
    module.globals.append(words(global_name(op.sym_name), "=", listed([head, *_placement(op), *variables]), *passed))


def write_comdat(op: llvm.Comdat, module: ModuleWriter) -> None:
    check_attributes(op)
    for selector in op.find(llvm.ComdatSelector):
        check_attributes(selector)
        module.globals.append(f"{global_name(selector.sym_name, '$')} = comdat {selector.comdat}")


def _convention(op: llvm.Func) -> str:
    if "nvvm.kernel" in op.attrs:
        return "ptx_kernelcc"
    return "amdgpu_kernelcc" if "rocdl.kernel" in op.attrs else op.cconv


def _parameters(op: llvm.Func, body: BodyWriter) -> list[str]:
    texts, args = [], op.body.args
    for position, type in enumerate(op.function_type.inputs):
        name = "" if op.is_declaration else body[args[position]].text
        texts.append(words(type_text(type), parameter_text(op.attrs_of_argument(position)), name))
    return [*texts, "..."] if op.function_type.is_variadic else texts


def write_function(op: llvm.Func, module: ModuleWriter) -> None:
    check_attributes(op, _OF_FUNCTIONS)
    check_parameters(op.arg_attrs or (), op.sym_name)
    subprogram = module.debug.subprogram(op.loc)
    signature, body = op.function_type, BodyWriter(op.body, module, subprogram)
    parameters = _parameters(op, body)
    head = words(
        linkage_text(op.linkage),
        keywords(dso_local=op.dso_local),
        op.visibility,
        convention_text(_convention(op)),
        parameter_text((op.res_attrs or [NO_ATTRS])[0]),
        type_text(signature.result),
        f"{global_name(op.sym_name)}({listed(parameters)})",
        op.unnamed_addr,
        function_text(op),
        *_placement(op),
        op.garbage_collector and f"gc {quote(op.garbage_collector)}",
    )
    metadata = [*_metadata(op, module), subprogram and f"!dbg {subprogram}"]
    if op.is_declaration:
        if op.personality or op.function_entry_count is not None:
            raise Decline("only a function with a body can have a 'personality' or a 'function_entry_count'")
        module.functions.append(words("declare", *metadata, head))
        return
    personality = op.personality and f"personality ptr {global_name(op.personality)}"
    module.functions.append(words("define", head, personality, *metadata, f"{{\n{body.text()}\n}}"))


def _metadata(op: llvm.Func, module: ModuleWriter) -> list[str]:
    """In the order of mlir-translate."""
    nodes: dict[str, list[object]] = {}
    if op.vec_type_hint:
        nodes["vec_type_hint"] = [Uniform(op.vec_type_hint.hint, "undef"), integer(int(op.vec_type_hint.is_signed))]
    for key, name in _SIZES.items():
        if attr := op.get_attr(key):
            if not isinstance(attr, DenseArrayAttr):
                raise Decline(f"expected '{key}' to be an array<i32>")
            nodes[name] = list(map(integer, attr.values))
    if op.intel_reqd_sub_group_size is not None:
        nodes["intel_reqd_sub_group_size"] = [integer(op.intel_reqd_sub_group_size)]
    if op.function_entry_count is not None:
        nodes["prof"] = ['!"function_entry_count"', integer(op.function_entry_count, i64)]
    return [f"!{key} {module.metadata(*items)}" for key, items in nodes.items()]
