"""Lowers the host side of a SPIR-V program to the LLVM dialect, for running its kernel on the CPU."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import builtin, func, gpu, llvm, memref, spirv
from gpuopt.ir import UNIT, Decline, IntegerType, MemRefType, Op, Rules, SymbolRef, Type, Value, symbols
from gpuopt.passes.to_llvm import arith, func as functions, memref as buffers
from gpuopt.passes.to_llvm.addressing import buffer_pointer, byte_size, sizes_and_strides
from gpuopt.passes.to_llvm.descriptors import Descriptor
from gpuopt.passes.to_llvm.lowering import Lowering, lower
from gpuopt.passes.to_llvm.types import LLVMTypes, function_type
from gpuopt.passes.to_spirv.gpu import MODULE_PREFIX

_rules = Rules()


def lower_host_to_llvm(root: Op) -> None:
    """Lower host code to the LLVM dialect, with each launch a call of its SPIR-V kernel on the CPU.

        gpu.launch_func @m::@k ... args(%buffer : memref<6xi32>)
        =>
        llvm.intr.memcpy  from the buffer to @__spv__m_k_arg_0_descriptor_set0_binding0
        llvm.call @__spv__m_k()
        llvm.intr.memcpy  and back

    The gpu.modules are dropped, and each spirv.module's one entry point gets the name that is called.
    """
    assert isinstance(root, builtin.Module)
    for op in root.block.ops:
        if isinstance(op, gpu.Module):
            op.erase()
        elif isinstance(op, func.Func):
            op.set_attr("llvm.emit_c_interface", UNIT)
    lower(root, arith.rules + buffers.rules + functions.rules + _rules, LLVMTypes(scope=root))
    for op in root.block.ops:
        if isinstance(op, spirv.Module):
            _qualify_kernel(op)


def _entry_point(module: spirv.Module) -> spirv.EntryPoint:
    found = [op for op in module.block.ops if isinstance(op, spirv.EntryPoint)]
    if len(found) != 1:
        raise module.plain_error("The module must contain exactly one entry point function")
    return found[0]


def _qualify_kernel(module: spirv.Module) -> None:
    old = _entry_point(module).fn
    new, kernel = f"{module.sym_name or MODULE_PREFIX}_{old}", symbols.lookup(module, old)
    assert isinstance(kernel, spirv.Func)
    kernel.sym_name = new
    symbols.rewrite_references(module, lambda reference: SymbolRef(new) if reference.root == old else reference)


def _host_type(type: Type, rw: Lowering) -> Type:
    if isinstance(type, spirv.StructType):
        members = tuple([_host_type(member, rw) for member in type.members])
        return llvm.StructType(members, packed=not type.offsets)
    if isinstance(type, (spirv.ArrayType, spirv.RuntimeArrayType)):
        return llvm.ArrayType(spirv.member_count(type) or 0, _host_type(type.element, rw))
    return rw.types(type)


def _bound_variables(op: gpu.LaunchFunc, module: spirv.Module, rw: Lowering) -> list[llvm.Global]:
    """For each argument, a detached global that stands for the variable that is bound to it."""
    variables = [each for each in module.block.ops if isinstance(each, spirv.GlobalVariable)]
    bound = {each.binding: each for each in variables if each.descriptor_set is not None}
    found = []
    for position, value in enumerate(op.kernel_operands):
        type, variable = value.type, bound.get(position)
        if isinstance(type, MemRefType) and (not type.is_static or type.layout):
            raise op.error(f"cannot copy '{type}' to a kernel; it must have a static shape and no layout")
        if variable is None or not isinstance(variable.type, spirv.PointerType):
            raise op.error(f"'{module.sym_name}' has no variable with binding {position}; run -spirv-lower-abi-attrs")
        name = f"{module.sym_name}_{variable.sym_name}_descriptor_set{variable.descriptor_set}_binding{position}"
        try:
            found.append(llvm.Global(name, _host_type(variable.type.pointee, rw), "linkonce"))
        except Decline as reason:
            raise op.error(str(reason)) from None
    return found


def _first_element(old: Value, descriptor: Value, rw: Lowering) -> Value:
    assert isinstance(old.type, MemRefType)
    is_unaligned = isinstance(old.op, (memref.Alloc, memref.Alloca)) and not old.op.alignment
    if is_unaligned and spirv.SCALAR.holds(old.type.element):
        return Descriptor(rw, descriptor).allocated()  # as mlir-opt has it, which is right only here
    return buffer_pointer(rw, old.type, descriptor)


@_rules.on(gpu.LaunchFunc)
def launch(op: gpu.LaunchFunc, new: gpu.LaunchFunc, rw: Lowering) -> Sequence[Value]:
    table, name = rw.symbol_table, MODULE_PREFIX + op.kernel.root
    module = symbols.lookup(table, name)
    if not isinstance(module, spirv.Module):
        raise op.error(f"SPIR-V kernel module '{name}' is not found")
    if _entry_point(module).fn != op.kernel.leaf:
        raise op.error(f"SPIR-V kernel '{op.kernel.leaf}' is not found in module '{name}'")
    if op.results or op.async_dependencies:
        raise op.error("cannot be asynchronous when its kernel runs on the CPU")
    variables, kernel = _bound_variables(op, module, rw), f"{name}_{op.kernel.leaf}"
    rw.declare(kernel, function_type([], None))
    copies = []
    for old, value, variable in zip(op.kernel_operands, new.kernel_operands, variables, strict=True):
        if symbols.lookup(table, variable.sym_name) is None:
            with rw.excursion():
                rw.move_to_start(table.regions[0].entry).insert(variable)
        if isinstance(old.type, MemRefType):
            size = byte_size(rw, old.type.element, sizes_and_strides(rw, old.type, ())[2])
            buffer = _first_element(old, value, rw)
            shared = rw(llvm.AddressOf(variable.sym_name, llvm.ptr))
            rw.insert(llvm.Memcpy(shared, buffer, size, False))
            copies.append(llvm.Memcpy(buffer, shared, size, False))
        else:
            rw.insert(llvm.Store(_as_member(value, variable, rw), rw(llvm.AddressOf(variable.sym_name, llvm.ptr))))
    for each in llvm.Call(kernel, (), None), *copies:
        rw.insert(each)
    return ()


def _as_member(value: Value, variable: llvm.Global, rw: Lowering) -> Value:
    """The kernel's `index` may be narrower than the host's, and it takes a boolean as a word."""
    block = variable.global_type
    wanted = block.members[0] if isinstance(block, llvm.StructType) and block.members else value.type
    if isinstance(wanted, IntegerType) and isinstance(value.type, IntegerType):
        return rw.resize(value, wanted, signed=False)
    return value
