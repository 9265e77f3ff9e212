"""Turns the globals in which a model keeps its weights and its state into constants and buffers."""

from __future__ import annotations

from gpuopt.dialects import arith, bufferization, memref, ml_program
from gpuopt.ir import UNIT, ElementsAttr, MemRefType, Op, Rewriter, TensorType
from gpuopt.ir.symbols import visibility


def _buffer_type(definition: ml_program.Global) -> MemRefType:
    type, value = definition.type, definition.value
    if not (isinstance(type, TensorType) and type.is_static):
        raise definition.error("can become a buffer only if it holds a tensor of static shape")
    if value is not None and not (isinstance(value, ElementsAttr) and value.type is type):
        raise definition.error("can become a buffer only if its first value is elements of its type")
    return MemRefType(type.shape, type.element)


def _lower_access(rw: Rewriter, op: ml_program.GlobalAccess, definition: ml_program.Global) -> None:
    """A load copies, since a later store must not change the tensor that it gave."""
    type = _buffer_type(definition)
    if definition.value is not None and not definition.is_mutable:
        rw.replace(op, arith.Constant(definition.value))
        return
    buffer = rw(memref.GetGlobal(definition.sym_name, type))
    if isinstance(op, ml_program.GlobalStore):
        rw.replace(op, memref.Copy(rw(bufferization.ToBuffer(op.value, type, read_only=True)), buffer))
    else:
        stored = rw(bufferization.ToTensor(buffer, definition.type, restrict=True))
        rw.replace(op, bufferization.AllocTensor((), stored, None, definition.type))


def lower_globals(root: Op) -> None:
    rw, stateful = Rewriter(), set()
    for op in root.find(ml_program.GlobalAccess):
        definition = op.resolve()
        if definition.is_mutable:
            stateful.add(definition)
        rw.build_at(op)
        _lower_access(rw, op, definition)
    for definition in root.find(ml_program.Global):
        if definition in stateful or visibility(definition) != "private":
            rw.build_at(definition)
            parts = definition.value or UNIT, definition.sym_visibility, not definition.is_mutable
            rw.insert(memref.Global(definition.sym_name, _buffer_type(definition), *parts))
        definition.erase()
