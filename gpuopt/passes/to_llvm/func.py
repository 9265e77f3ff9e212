"""Lowers functions, calls and returns to the LLVM dialect."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import func, llvm
from gpuopt.dialects.memref.shapes import is_all_static
from gpuopt.interfaces.functions import Function, attrs_list
from gpuopt.ir import (
    NO_ATTRS,
    UNIT,
    Attribute,
    Block,
    DictAttr,
    MemRefType,
    Op,
    Rules,
    StringAttr,
    Type,
    UnrankedMemRefType,
    Value,
)
from gpuopt.ir.builtin.attributes import TRUE
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.symbols import lookup, visibility
from gpuopt.passes.to_llvm.bare_frees import align_freed_allocations
from gpuopt.passes.to_llvm.bare_results import bare_result, has_bare_pointers
from gpuopt.passes.to_llvm.calling import move_unranked, on_stack, promote_operands
from gpuopt.passes.to_llvm.descriptors import Descriptor, descriptor_class
from gpuopt.passes.to_llvm.lowering import Lowering, lower
from gpuopt.passes.to_llvm.types import LLVMTypes, function_type

rules = Rules()

_TYPED_PARAMETER_ATTRS = "llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca"


def convert_func_to_llvm(root: Op, *, index_bitwidth: int = 0, use_bare_ptr_memref_call_conv: bool = False) -> None:
    """Lower functions, calls and returns to the LLVM dialect.

        func.func @first(%a: memref<?xf32>) -> index
        // becomes
        llvm.func @first(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64) -> i64

    index-bitwidth: the width of `index`; 0 takes it from the data layout.
    use-bare-ptr-memref-call-conv: pass each memref, whose shape must be static, as one pointer.
    """
    layout = root.get_attr("llvm.data_layout")
    types = LLVMTypes(
        index_bitwidth,
        scope=root,
        bare_pointers=use_bare_ptr_memref_call_conv,
        llvm_layout=layout.value if isinstance(layout, StringAttr) else "",
    )
    lower(root, rules, types)


def _kept_attrs(op: Op) -> dict[str, Attribute | None]:
    attrs: dict[str, Attribute | None] = {**op.discardable_attrs}
    if visibility(op) != "public":
        attrs["sym_visibility"] = op.get_attr("sym_visibility")
    return attrs | dict.fromkeys(["llvm.linkage", "llvm.readnone", "func.varargs"])


def _parameter_attrs(op: Function, groups: Sequence[Sequence[Type]], rw: Lowering) -> list[DictAttr]:
    """An argument that becomes several parameters loses its attributes."""
    found = []
    for attrs, group in zip(op.arg_attrs or (), groups, strict=False):
        types = {key: rw.types(type) for key in _TYPED_PARAMETER_ATTRS if isinstance(type := attrs.get(key), Type)}
        found += [attrs.updated(types)] if len(group) == 1 else [NO_ATTRS] * len(group)
    return found


@rules.on(func.Func)
def function(op: func.Func, new: func.Func, rw: Lowering) -> None:
    align_freed_allocations(op, rw)
    bare = has_bare_pointers(op, rw)
    variadic = op.get_attr("func.varargs") is TRUE
    type, groups = rw.types.signature(op.function_type, bare, variadic)
    linkage, readnone = op.get_attr("llvm.linkage"), op.get_attr("llvm.readnone")
    wants_c_interface = op.get_attr("llvm.emit_c_interface") is UNIT and not bare
    if linkage and not llvm.LINKAGE.holds(linkage):
        raise op.plain_error("Contains llvm.linkage attribute not of type LLVM::LinkageAttr")
    if readnone not in (None, UNIT):
        raise op.plain_error("Contains llvm.readnone attribute not of type UnitAttr")
    if wants_c_interface and variadic:
        raise op.plain_error("C interface for variadic functions is not supported yet.")
    attrs = _kept_attrs(op) | {"arg_attrs": attrs_list(_parameter_attrs(op, groups, rw))}
    if len(op.function_type.results) == 1:
        attrs["res_attrs"] = op.get_attr("res_attrs")
    if linkage:
        attrs["linkage"] = linkage
    if readnone:
        attrs["memory_effects"] = llvm.NO_MEMORY_EFFECTS
    lowered = rw.insert(llvm.Func(op.sym_name, type).set_attrs(attrs))
    lowered.body.take_blocks(op.body)
    if not lowered.is_declaration and type.inputs != op.function_type.inputs:
        rw.retype_block(lowered.body.entry, groups)
    if wants_c_interface:
        wrapper = _c_interface(op, lowered, rw)
        with rw.excursion():
            (_call_out_to_c if lowered.is_declaration else _be_called_from_c)(op, lowered, wrapper, rw)
    rw.erase(op)


# In the C interface, a memref is passed by a pointer to its descriptor, and so is a struct that is returned.


def _returns_struct(lowered: llvm.Func) -> bool:
    return isinstance(lowered.function_type.result, llvm.StructType)


def _c_interface(op: func.Func, lowered: llvm.Func, rw: Lowering) -> llvm.Func:
    name, indirect = f"_mlir_ciface_{op.sym_name}", _returns_struct(lowered)
    if taken := lookup(op, name):
        raise taken.plain_error(f"this symbol has the name of the C interface of '{op.sym_name}'; rename it")
    params = [llvm.ptr if isinstance(type, MEMREFS) else rw.types(type) for type in op.function_type.inputs]
    type = function_type([llvm.ptr, *params], None) if indirect else function_type(params, lowered.function_type.result)
    given_attrs = list(op.arg_attrs or ())
    arg_attrs = attrs_list([NO_ATTRS, *given_attrs] if indirect else given_attrs)
    res_attrs = None if indirect else op.get_attr("res_attrs")
    attrs = _kept_attrs(op) | {"arg_attrs": arg_attrs, "res_attrs": res_attrs}
    return rw.insert(llvm.Func(name, type).set_attrs(attrs))


def _be_called_from_c(op: func.Func, lowered: llvm.Func, wrapper: llvm.Func, rw: Lowering) -> None:
    params = rw.add_block(wrapper.body, Block(wrapper.function_type.inputs, op.loc)).args
    inputs = params[1:] if _returns_struct(lowered) else params
    args: list[Value] = []
    for type, param in zip(op.function_type.inputs, inputs, strict=True):
        if isinstance(type, MEMREFS):
            args += descriptor_class(type)(rw, rw(llvm.Load(param, rw.types(type)))).unpack()
        else:
            args.append(param)
    result = rw.insert(llvm.call(lowered, args)).out
    if result and _returns_struct(lowered):
        rw.insert(llvm.Store(result, params[0]))
        result = None
    rw.insert(llvm.Return(result))


def _call_out_to_c(op: func.Func, lowered: llvm.Func, wrapper: llvm.Func, rw: Lowering) -> None:
    lowered.linkage = "private"
    params = iter(rw.add_block(lowered.body, Block(lowered.function_type.inputs, op.loc)).args)
    returned, indirect = lowered.function_type.result, _returns_struct(lowered)
    args = [rw.alloca(returned, rw.index_constant(1))] if indirect else []
    for type in op.function_type.inputs:
        if isinstance(type, MEMREFS):
            fields = [next(params) for _ in rw.types.fields(type)]
            descriptor = descriptor_class(type).pack(rw, rw.types(type), fields)
            args.append(on_stack(rw, descriptor.value, rw.index_constant(1)))
        else:
            args.append(next(params))
    result = rw.insert(llvm.call(wrapper, args)).out
    rw.insert(llvm.Return(rw(llvm.Load(args[0], returned)) if indirect else result))


@rules.on(func.Constant)
def constant(op: func.Constant, new: func.Constant, rw: Lowering) -> Op:
    return llvm.AddressOf(op.value, llvm.ptr).set_attrs(op.discardable_attrs)


def _is_variadic(callee: Op | None) -> bool:
    if isinstance(callee, llvm.Func):
        return callee.function_type.is_variadic
    return callee is not None and callee.get_attr("func.varargs") is TRUE


@rules.on(func.Call, func.CallIndirect)
def call(op: Op, new: Op, rw: Lowering) -> list[Value]:
    callee = lookup(op, op.callee) if isinstance(op, func.Call) else None
    bare = has_bare_pointers(callee, rw)
    result = rw.types.packed(op.result_types, bare)
    params = [param for type in op.operand_types for param in rw.types.passed_as(type, bare)]
    made = rw.insert(llvm.Call(None, promote_operands(rw, op.operands, new.operands, bare), result))
    made.set_attrs(dict(op.attrs.items))
    if _is_variadic(callee):
        made.var_callee_type = function_type(params, result, variadic=True)
    values = rw.members(made.result, len(op.results)) if len(op.results) > 1 else list(made.results)
    for position, type in enumerate(op.result_types):
        if bare and isinstance(type, MemRefType):
            values[position] = Descriptor.of_static_shape(rw, rw.types(type), type, values[position]).value
        elif isinstance(type, UnrankedMemRefType):
            values[position] = move_unranked(rw, type, values[position], to_heap=False)
    return values


@rules.on(func.Return)
def lower_return(op: Op, new: Op, rw: Lowering) -> None:
    """For any op that returns its operands from a function."""
    bare = has_bare_pointers(op.parent_op if isinstance(op.parent_op, llvm.Func) else None, rw)
    types, values = op.operand_types, list(new.operands)
    if len(types) == 1 and isinstance(types[0], MemRefType) and not is_all_static(types[0]):
        bare, packed = False, None  # its function may have been left, but mlir-opt returns the descriptor even then
    else:
        packed = rw.types.packed(types, bare)
    for position, type in enumerate(types):
        if bare and isinstance(type, MemRefType):
            values[position] = bare_result(op, op.operands[position], Descriptor(rw, values[position]), rw)
        elif isinstance(type, UnrankedMemRefType):
            values[position] = move_unranked(rw, type, values[position], to_heap=True)
    if packed and len(values) > 1:
        values = [rw.aggregate(packed, values)]
    rw.insert(llvm.Return.create(values, (), op.attrs))
    rw.erase(op)
