"""The pass that leaves structured ops to a library."""

from __future__ import annotations

from gpuopt.dialects import func, linalg, memref
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import (
    DYNAMIC,
    UNIT,
    Builder,
    Decline,
    FloatType,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    Type,
    VectorType,
)
from gpuopt.ir.symbols import lookup, nearest_table
from gpuopt.passes.bufferize.buffer_types import any_buffer
from gpuopt.rewrite.conversion import Converter, Target, convert


def _mangled(type: Type) -> str:
    if isinstance(type, MemRefType) and isinstance(type.space, IntegerAttr | None):
        sizes = "".join("sx" if size == DYNAMIC else f"{size}x" for size in type.shape)
        return f"view{sizes}{_mangled(type.element)}" + (f"as{type.space.value}" if type.space else "")
    if isinstance(type, VectorType):
        return f"vector{'x'.join(map(str, type.shape))}{_mangled(type.element)}"
    if not isinstance(type, (IntegerType, IndexType, FloatType)):
        raise Decline
    return str(type)


def _function_name(op: linalg.Structured) -> str:
    if isinstance(op, linalg.Generic):
        return op.library_call or "op_has_no_registered_library_name"
    kind = [op.kind] if isinstance(op, linalg.Elementwise) else []
    return "_".join([op.name.replace(".", "_"), *kind, *map(_mangled, op.operand_types)])


def _any_layout(type: Type) -> Type:
    return any_buffer(type, type.space) if isinstance(type, MemRefType) else type


def _call(op: linalg.Structured, new: Op, rw: Converter) -> Op:
    name = _function_name(op)
    types = tuple(map(_any_layout, op.operand_types))
    table = nearest_table(op)
    if op.results or not table:
        raise Decline
    if not lookup(table, name):
        declared = func.Func(sym_name=name, function_type=FunctionType(types, ()), sym_visibility="private")
        declared.set_attr("llvm.emit_c_interface", UNIT)
        Builder(op.loc).move_before(last_op(table.regions[0])).insert(declared)
    arguments = [
        rw(memref.Cast(value, type)) if isinstance(type, MemRefType) else value
        for value, type in zip(op.operands, types, strict=True)
    ]
    return func.Call(name, arguments, [])


def convert_linalg_to_std(root: Op) -> None:
    """Turn each structured op on buffers into a call, of a function that is named for the op and its types.

        linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<f32>)

    becomes, with each buffer cast to an unknown layout,

        call @linalg_dot_viewsxf32_viewsxf32_viewf32(%0, %1, %2) : ...

    A `linalg.generic` calls its `library_call`.
    """
    rules = Rules()
    rules.add(linalg.Structured, _call)
    convert(root, rules, Target(legal=["affine", "arith", "func", "memref", "scf", "builtin.module"], otherwise=False))
