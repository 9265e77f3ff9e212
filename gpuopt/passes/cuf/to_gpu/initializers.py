"""Works out the bytes that a global of FIR starts with."""

from __future__ import annotations

import struct

from gpuopt.dialects import arith, fir, llvm
from gpuopt.dialects.fir.queries import element_type, entity_of, entity_shape
from gpuopt.dialects.fir.types.simple import ADDRESSES
from gpuopt.ir import (
    Attribute,
    Decline,
    DenseAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    StringAttr,
    TensorType,
    Type,
    Value,
    i1,
    i8,
)
from gpuopt.ir.strings import from_bytes, to_bytes
from gpuopt.passes.cuf.layout import (
    HEADER_FORMAT,
    VERSION,
    descriptor_attribute,
    fixed_size_of,
    lowered,
    part_of,
    position_in,
    size_of,
    type_code,
)

_SHAPES = (fir.Shape, fir.ShapeShift, fir.FieldIndex)


def initial_value(variable: fir.Global) -> tuple[Type, Attribute] | None:
    """As an array of numbers. None if the source gives the variable no value, for which Flang has zeros."""
    size, leaf = size_of(variable.type), lowered(element_type(variable.type))
    if isinstance(variable.init_val, DenseAttr):
        data = variable.init_val.data
        data *= size // len(data) if data else 0
    elif variable.init_val:
        data = _number(variable.init_val, size)
    else:
        maker = variable.body.entry.ops[-1].operands[0].op
        if isinstance(maker, (fir.Zero, fir.Undef)) and not isinstance(variable.type, ADDRESSES):
            return None
        data = _evaluate(variable)
    if not size:
        return None
    if isinstance(element_type(variable.type), fir.CharacterType):
        return llvm.ArrayType(size, i8), StringAttr(from_bytes(data))
    leaf = leaf if isinstance(leaf, (IntegerType, FloatType)) and leaf.width == 8 * size_of(leaf) else i8
    count = size // size_of(leaf)
    return llvm.ArrayType(count, leaf), DenseAttr(TensorType((count,), leaf), data)


def _number(attr: Attribute, size: int) -> bytes:
    if not isinstance(attr, (IntegerAttr, FloatAttr)):
        raise Decline(f"its value {attr.text} is no number")
    if isinstance(attr, FloatAttr):
        bits = attr.bits
    elif attr.type is i1:
        bits = attr.value & 1
    else:
        bits = attr.value
    return (bits % (1 << 8 * size)).to_bytes(size, "little")


def _evaluate(variable: fir.Global) -> bytes:
    *ops, end = variable.body.entry.ops
    values: dict[Value, bytearray] = {}
    for op in ops:
        if not isinstance(op, _SHAPES):
            values[op.result] = _bytes_of(op, values)
    return bytes(values[end.operands[0]])


def _bytes_of(op: Op, values: dict[Value, bytearray]) -> bytearray:
    size = size_of(op.result.type)
    match op:
        case fir.Undef() | fir.Zero():
            return bytearray(size)
        case arith.Constant():
            return bytearray(_number(op.value, size))
        case fir.StringLit() if isinstance(text := op.get_attr("value"), StringAttr):
            return bytearray(to_bytes(text.value).ljust(size)[:size])
        case fir.Convert() if not isinstance(op.value.type, FloatType) and not isinstance(op.out.type, FloatType):
            data = values[op.value]
            is_negative = data[-1] > 127
            return data.ljust(size, b"\xff" if is_negative else b"\0")[:size]
        case fir.Embox() if not any(values[op.memref]):
            return _null_descriptor(op).ljust(size, b"\0")
        case fir.InsertValue() | fir.InsertOnRange():
            whole, part = op.operands
            data = values[whole] if whole.use_count == 1 else values[whole].copy()
            start, count = (part_of(whole.type, op.coor).offset, 1) if isinstance(op, fir.InsertValue) else _run(op)
            data[start : start + count * len(values[part])] = values[part] * count
            return data
    raise Decline(f"its initial value needs '{op.name}'")


def _run(op: fir.InsertOnRange) -> tuple[int, int]:
    """Its first byte, and how many elements it has."""
    bounds, shape = op.coor.values(), entity_shape(op.seq.type)
    first, last = position_in(shape, bounds[::2]), position_in(shape, bounds[1::2])
    return first * size_of(op.val.type), last - first + 1


def _null_descriptor(op: fir.Embox) -> bytearray:
    type = op.out.type
    element, rank = element_type(entity_of(type)), len(entity_shape(type))
    size = fixed_size_of(element)
    header = size, VERSION, rank, type_code(element), descriptor_attribute(type), 2 * (op.allocator_idx or 0)
    return bytearray(struct.pack(HEADER_FORMAT, 0, *header) + struct.pack("<3q", 1, 0, 0) * rank)
