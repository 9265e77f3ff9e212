"""Questions about FIR's types."""

from __future__ import annotations

from gpuopt.dialects.fir.types.records import RecordType
from gpuopt.dialects.fir.types.simple import (
    ADDRESSES,
    DESCRIPTORS,
    CharacterType,
    ClassType,
    IntType,
    LogicalType,
    SequenceType,
    ShapeShiftType,
    ShapeType,
    ShiftType,
    SliceType,
    UnsignedType,
    VectorType,
    scalar_of,
)
from gpuopt.ir import DYNAMIC, ComplexType, FloatType, IndexType, IntegerType, Type
from gpuopt.ir.builtin.types import NoneType

INTEGERS = (IntegerType, IndexType, IntType, UnsignedType)


def pointee(type: Type) -> Type:
    """What an address points to. Any other type stands for itself."""
    return type.element if isinstance(type, ADDRESSES) else type


def entity_of(type: Type) -> Type:
    """The scalar or array that is left without addresses and descriptors."""
    while isinstance(type, (*ADDRESSES, *DESCRIPTORS)):
        type = type.element
    return type


def element_type(type: Type) -> Type:
    return type.element if isinstance(type, SequenceType) else type


def entity_shape(type: Type) -> tuple[int, ...]:
    """Of the entity. It is empty for a scalar, and if the rank is not known."""
    entity = entity_of(type)
    return entity.shape if isinstance(entity, SequenceType) else ()


def is_assumed_rank(type: Type) -> bool:
    entity = entity_of(type)
    return isinstance(entity, SequenceType) and not entity.shape


def is_polymorphic(type: Type) -> bool:
    """Of a descriptor or its address. TYPE(*) counts."""
    return isinstance(pointee(type), ClassType) or isinstance(scalar_of(type), NoneType)


def length_count(type: Type) -> int:
    """How many length parameters a scalar has."""
    if isinstance(type, RecordType):
        return len(type.definition.lengths)
    return 1 if isinstance(type, CharacterType) else 0


def rank_of(bounds: Type) -> int:
    """Of a shape, a shift or a slice."""
    assert isinstance(bounds, (ShapeType, ShapeShiftType, ShiftType, SliceType))
    return bounds.number


def is_trivial(type: Type) -> bool:
    """Whether it is a number or a logical."""
    return isinstance(type, (*INTEGERS, FloatType, ComplexType, LogicalType, VectorType))


def has_dynamic_size(type: Type) -> bool:
    if isinstance(type, SequenceType):
        return not type.shape or DYNAMIC in type.shape or has_dynamic_size(type.element)
    if isinstance(type, CharacterType):
        return type.length == DYNAMIC
    return isinstance(type, RecordType) and bool(type.definition.lengths)
