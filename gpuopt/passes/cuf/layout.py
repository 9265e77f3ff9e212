"""How Fortran's data lies in memory, as Flang lays it out for a 64-bit machine, in the types of the llvm dialect."""

from __future__ import annotations

import math
from functools import cache

from gpuopt.dialects import fir, llvm
from gpuopt.dialects.fir.types.queries import element_type, entity_of, has_dynamic_size, is_assumed_rank, shape_of
from gpuopt.dialects.fir.types.simple import ADDRESSES, DESCRIPTORS
from gpuopt.ir import (
    ComplexType,
    Decline,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    TupleType,
    Type,
    VectorType,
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
DIMENSIONS = len(HEADER)


def struct(*members: Type) -> llvm.StructType:
    return llvm.StructType(members)


def is_open_descriptor(type: Type) -> bool:
    """Whether the type of a descriptor does not tell its rank. Such a one is passed by its address."""
    return isinstance(type, DESCRIPTORS) and (is_assumed_rank(type) or isinstance(entity_of(type), NoneType))


def descriptor_type(type: Type) -> llvm.StructType:
    rank, element = len(shape_of(type)), element_type(entity_of(type))
    dimensions = [llvm.ArrayType(rank, llvm.ArrayType(3, i64))] if rank else []
    addendum = [llvm.ptr, i64] if isinstance(element, fir.RecordType | NoneType) else []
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
    if isinstance(type, FloatType | VectorType) or llvm.is_compatible(type):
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
