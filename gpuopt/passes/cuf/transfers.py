"""Turns CUDA Fortran's transfers into calls of Flang's runtime."""

from __future__ import annotations

import math

from gpuopt.dialects import arith, cuf, fir
from gpuopt.dialects.fir.queries import element_type, entity_of, entity_shape, has_dynamic_size, is_trivial, pointee
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS
from gpuopt.ir import DYNAMIC, Decline, Rules, Type, Value, i32, i64
from gpuopt.passes.cuf.layout import size_of
from gpuopt.passes.cuf.runtime_calls import FirBuilder
from gpuopt.passes.cuf.sides import declared_global

_DIRECTIONS = ("host_device", "device_host", "device_device")  # as the runtime numbers them

transfer_rules = Rules()


def _element_count(op: cuf.DataTransfer, b: FirBuilder) -> Value | None:
    if op.shape is None:
        if DYNAMIC in (shape := entity_shape(op.dst.type)):
            raise Decline("it has no shape")
        return b.number(math.prod(shape), i64) if shape else None
    maker = op.shape.op
    if not isinstance(maker, (fir.Shape, fir.ShapeShift)):
        raise Decline("its shape is not that of a 'fir.shape' or 'fir.shape_shift'")
    count = None
    for extent in maker.bounds[1::2] if isinstance(maker, fir.ShapeShift) else maker.bounds:
        factor = b(fir.Convert(extent, i64))
        count = b(arith.MulI(count, factor)) if count else factor
    return count


def _in_memory(value: Value, element: Type, b: FirBuilder) -> Value:
    """The address of a source, which may be a number."""
    if isinstance(value.type, ADDRESSES):
        return value
    return b.temporary(b.convert(value, element) if is_trivial(element) else value)


def _described(op: cuf.DataTransfer, value: Value, b: FirBuilder) -> Value:
    """The address of a descriptor of either side."""
    if isinstance(pointee(value.type), DESCRIPTORS):
        return value
    address = _in_memory(value, element_type(entity_of(op.dst.type)), b)
    entity = pointee(address.type)
    declared = value.op if isinstance(value.op, fir.Variable) else None
    if declared:
        shape = declared.shape
    elif DYNAMIC in entity_shape(entity):
        shape = op.shape
    else:
        shape = None
    lengths = declared.typeparams if declared and has_dynamic_size(element_type(entity)) else ()
    return b.temporary(b(fir.Embox(address, shape, None, lengths, None, fir.BoxType(entity))))


def _on_stack(box: Value, b: FirBuilder) -> Value:
    return b.temporary(box) if isinstance(box.type, DESCRIPTORS) else box


def _transfer_bytes(op: cuf.DataTransfer, direction: Value, b: FirBuilder) -> None:
    target = pointee(op.dst.type)
    count, width = _element_count(op, b), b.number(size_of(element_type(target)), i64)
    size = b(arith.MulI(count, width)) if count else width
    name = b.runtime("CUFDataTransferPtrPtr")
    file, line = b.file(), b.line()
    b.call(name, op.dst, _in_memory(op.src, target, b), size, direction, file, line)


@transfer_rules.on(cuf.DataTransfer)
def _transfer(op: cuf.DataTransfer, b: FirBuilder) -> None:
    source, target = pointee(op.src.type), pointee(op.dst.type)
    direction = b.number(_DIRECTIONS.index(op.transfer_kind), i32)
    is_fill = not isinstance(source, (fir.SequenceType, *DESCRIPTORS)) and isinstance(target, fir.SequenceType)
    if is_fill:
        given, wanted = _described(op, op.src, b), _described(op, op.dst, b)
        name = "CstDesc"
    elif isinstance(target, DESCRIPTORS):
        name = "GlobalDescDesc" if declared_global(op.dst) else "DescDesc"
        b.runtime("CUFDataTransfer" + name)  # Flang declares this one even if it calls the other
        given, wanted = _on_stack(_described(op, op.src, b), b), _on_stack(op.dst, b)
        name = "CstDesc" if is_trivial(source) else name
    elif isinstance(source, DESCRIPTORS):
        wanted, given = _described(op, op.dst, b), _on_stack(op.src, b)
        name = "DescDescNoRealloc"
    else:
        _transfer_bytes(op, direction, b)
        return
    b.call(b.runtime("CUFDataTransfer" + name), wanted, given, direction, b.file(), b.line())
