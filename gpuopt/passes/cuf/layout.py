"""How Fortran's data lies in memory, as Flang lays it out for a 64-bit machine, in the types of the llvm dialect."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from gpuopt.dialects import fir, llvm
from gpuopt.dialects.fir.queries import element_type, entity_of, entity_shape, has_dynamic_size, is_assumed_rank
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS
from gpuopt.ir import (
    Attribute,
    ComplexType,
    Decline,
    FloatType,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    TupleType,
    Type,
    VectorType,
    bf16,
    i8,
    i32,
    i64,
)
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint
from gpuopt.ir.builtin.types import NoneType

_LAYOUT = DataLayout()
# A descriptor has the address, an element's bytes, a version, the rank, a type code, whether it is a POINTER or an
# ALLOCATABLE, and its allocator. Then come a lower bound, an extent and a stride in bytes for each dimension.
HEADER = (llvm.ptr, i64, i32, i8, i8, i8, i8)
HEADER_FORMAT = "<qqibbbb"  # for Python's `struct`
DIMENSIONS = len(HEADER)


def struct(*members: Type) -> llvm.StructType:
    return llvm.StructType(members)


def is_open_descriptor(type: Type) -> bool:
    """Whether the type of a descriptor does not tell its rank. Such a one is passed by its address."""
    return isinstance(type, DESCRIPTORS) and (is_assumed_rank(type) or isinstance(entity_of(type), NoneType))


def descriptor_type(type: Type) -> llvm.StructType:
    rank, element = len(entity_shape(type)), element_type(entity_of(type))
    dimensions = [llvm.ArrayType(rank, llvm.ArrayType(3, i64))] if rank else []
    addendum = [llvm.ptr, i64] if isinstance(element, (fir.RecordType, NoneType)) else []
    return struct(*HEADER, *dimensions, *addendum)


@cache
def lowered(type: Type) -> Type:
    """Declines a type whose size is not known. An array becomes one of a single dimension."""
    if isinstance(type, (*ADDRESSES, fir.TypeDescType, fir.BoxProcType, FunctionType)) or is_open_descriptor(type):
        return llvm.ptr
    if has_dynamic_size(type):
        raise Decline(f"the size of '{type}' is not known")
    match type:
        case IntegerType():
            return IntegerType(type.width)
        case IndexType():
            return i64
        case fir.LogicalType() | fir.IntType() | fir.UnsignedType():
            return IntegerType(8 * type.number)
        case ComplexType():
            return struct(type.element, type.element)
        case fir.CharacterType():
            return llvm.ArrayType(type.length, IntegerType(8 * type.kind))
        case fir.SequenceType():
            return llvm.ArrayType(math.prod(type.shape), lowered(type.element))
        case fir.RecordType():
            members = tuple([_member(member) for _, member in type.fields])
            return llvm.StructType(members, type.definition.is_packed)
        case TupleType():
            return struct(*map(_member, type.types))
        case fir.BoxType() | fir.ClassType():
            return descriptor_type(type)
        case fir.BoxCharType():
            return struct(llvm.ptr, i64)
    if isinstance(type, (FloatType, VectorType)) or llvm.is_compatible(type):
        return type
    raise Decline(f"there is no lowering of the type '{type}'")


def _member(type: Type) -> Type:
    return descriptor_type(type) if isinstance(type, DESCRIPTORS) else lowered(type)


def footprint(type: Type) -> Footprint:
    return _LAYOUT.footprint(_member(type))


def size_of(type: Type) -> int:
    """In bytes, from one element of an array to the next."""
    return footprint(type).stride


def used_size(type: Type) -> int:
    """Without the padding after the last component of a derived type."""
    if isinstance(type, fir.RecordType) and type.fields:
        return footprint(type).offsets[-1] + size_of(type.fields[-1][1])
    return size_of(type)


# A descriptor's type code: by NumPy's letter for the elements, but `b` for any logical, and by the bits of a part.
_CODES = {
    "i": {8: 7, 16: 8, 32: 9, 64: 10, 128: 11},
    "u": {8: 45, 16: 46, 32: 47, 64: 48, 128: 49},
    "b": {8: 39, 16: 13, 32: 14, 64: 15},
    "f": {16: 25, 32: 27, 64: 28, 128: 31},
    "c": {16: 32, 32: 34, 64: 35, 128: 38},
    "S": {8: 40, 16: 43, 32: 44},
    "V": {0: 42},
}
ELEMENT_KINDS = {code: (letter, bits) for letter, codes in _CODES.items() for bits, code in codes.items()}
VERSION = 20240719
POINTER, ALLOCATABLE = 1, 2  # a descriptor's attribute


def type_code(element: Type) -> int:
    """-1 for a type that has none."""
    match element:
        case IntegerType():
            letter, bits = "u" if element.sign == "u" else "i", element.width
        case IndexType():
            letter, bits = "i", 64
        case fir.LogicalType():
            letter, bits = "b", 8 * element.number
        case fir.CharacterType():
            letter, bits = "S", 8 * element.kind
        case FloatType():
            letter, bits = "f", 0 if element is bf16 else element.width
        case ComplexType():
            letter, bits = "c", 8 * size_of(element.element)
        case _:
            letter, bits = "V", 0
    return _CODES[letter].get(bits, -1)


def fixed_size_of(element: Type) -> int:
    """0 for a string whose length is not known, as the descriptor of an array that is not allocated has it."""
    return 0 if has_dynamic_size(element) else size_of(element)


def descriptor_attribute(type: Type) -> int:
    held = getattr(type, "element", None)
    if isinstance(held, fir.PointerType):
        return POINTER
    return ALLOCATABLE if isinstance(held, fir.HeapType) else 0


def position_in(shape: Sequence[int], subscripts: Iterable[int]) -> int:
    """All count from 0, and the first subscript varies fastest."""
    return sum(subscript * math.prod(shape[:axis]) for axis, subscript in enumerate(subscripts))


class Part(NamedTuple):
    position: tuple[int, ...]  # in the lowered type
    offset: int


def part_of(type: Type, coordinates: Sequence[Attribute]) -> Part:
    """What a `fir.insert_value` or a `fir.extract_value` names."""
    steps = [each.value for each in coordinates if isinstance(each, (IntegerAttr, StringAttr))]
    position, offset = [], 0
    while steps:
        if isinstance(type, fir.SequenceType):
            rank = len(type.shape)
            number = position_in(type.shape, map(int, steps[:rank]))
            del steps[:rank]
            offset, type = offset + number * size_of(type.element), type.element
        else:
            number, start, type = member_of(type, steps.pop(0))
            offset += start
        position.append(number)
    return Part(tuple(position), offset)


def member_of(type: Type, key: str | int) -> tuple[int, int, Type]:
    """The number, offset and type of a component, a member of a tuple, a part of a complex or a character."""
    number = type.position(key) if isinstance(type, fir.RecordType) and isinstance(key, str) else key
    if isinstance(number, int) and isinstance(type, fir.CharacterType):
        return number, number * type.kind, IntegerType(8 * type.kind)
    members: Sequence[Type] = ()
    if isinstance(type, fir.RecordType):
        members = [member for _, member in type.fields]
    elif isinstance(type, TupleType):
        members = type.types
    elif isinstance(type, ComplexType):
        members = [type.element, type.element]
    if not isinstance(number, int) or not 0 <= number < len(members):
        raise Decline(f"'{type}' has no part {key}")
    return number, footprint(type).offsets[number], members[number]
