"""FIR's types, other than records."""

from __future__ import annotations

from operator import methodcaller
from typing import ClassVar

from gpuopt.ir import Attribute, AttributeParser, ComplexType, DialectType, FloatType, IntegerType, Type, parameter
from gpuopt.ir.builtin.types import NoneType
from gpuopt.ir.declare.parameters import ATTRIBUTE, DIMENSIONS, EXTENT, INTEGER, PRESENT, TYPE, ParameterKind


class Wrapper(DialectType):
    """A type that is made of one other: `!fir.heap<f32>`."""

    element: Type = parameter(TYPE)
    syntax = "`<` $element `>`"


class _MaybeVolatile(Wrapper):
    is_volatile: bool = parameter(PRESENT, default=False)
    syntax = "`<` $element (`,` `volatile` $is_volatile^)? `>`"


class ReferenceType(_MaybeVolatile, name="fir.ref"):
    memref_element: ClassVar[bool] = True

    def fault(self) -> str | None:
        return f"cannot build a reference to type: '{self.element}'" if isinstance(self.element, NOT_STORED) else None


class HeapType(Wrapper, name="fir.heap"):
    """The address of an ALLOCATABLE."""


class PointerType(Wrapper, name="fir.ptr"):
    """The address that a POINTER holds."""


class LLVMPointerType(Wrapper, name="fir.llvm_ptr"):
    """An address that may be that of another address."""


class BoxType(_MaybeVolatile, name="fir.box"):
    """A descriptor: an address with bounds, strides and lengths."""

    def fault(self) -> str | None:
        return "invalid element type" if isinstance(self.element, DESCRIPTORS) else None


class ClassType(_MaybeVolatile, name="fir.class"):
    """The descriptor of a polymorphic entity."""

    def fault(self) -> str | None:
        scalars = IntegerType, FloatType, ComplexType, LogicalType, CharacterType, NoneType
        is_entity = isinstance(self.element, (*scalars, SequenceType, HeapType, PointerType))
        return None if is_entity or getattr(self.element, "mnemonic", "") == "fir.type" else "invalid element type"


class BoxProcType(Wrapper, name="fir.boxproc"):
    """A procedure with the variables of its host."""


class TypeDescType(Wrapper, name="fir.tdesc"):
    """The run-time description of a type."""


class _Numbered(DialectType):
    """A type with one number: a kind or a rank."""

    number: int = parameter(INTEGER)
    syntax = "`<` $number `>`"


class IntType(_Numbered, name="fir.int"): ...


class UnsignedType(_Numbered, name="fir.unsigned"): ...


class LogicalType(_Numbered, name="fir.logical"): ...


class BoxCharType(_Numbered, name="fir.boxchar"):
    """The address of a string, and its length."""


class ShapeType(_Numbered, name="fir.shape"):
    """Extents."""


class ShiftType(_Numbered, name="fir.shift"):
    """Lower bounds."""


class ShapeShiftType(_Numbered, name="fir.shapeshift"):
    """Lower bounds and extents."""


class SliceType(_Numbered, name="fir.slice"): ...


class DummyScopeType(DialectType, name="fir.dscope"): ...


class FieldType(DialectType, name="fir.field"): ...


class LenType(DialectType, name="fir.len"): ...


class CharacterType(DialectType, name="fir.char"):
    kind: int = parameter(INTEGER)
    length: int = parameter(EXTENT, default=1)
    syntax = "`<` $kind (`,` `` $length^)? `>`"


def _read_shape(p: AttributeParser) -> tuple[int, ...]:
    if not p.accept("*"):
        return p.dimensions()
    p.expect(":")
    return ()


_SHAPE = ParameterKind(_read_shape, lambda shape: DIMENSIONS.spell(shape) or "*:")
_LAYOUT = ParameterKind(ATTRIBUTE.read, methodcaller("spell"))  # fir-opt gives this map no alias


class SequenceType(DialectType, name="fir.array"):
    shape: tuple[int, ...] = parameter(_SHAPE)  # empty if the rank is not known
    element: Type = parameter(TYPE)
    layout: Attribute | None = parameter(_LAYOUT, default=None)
    syntax = "`<` $shape `` $element (`,` $layout^)? `>`"


class VectorType(DialectType, name="fir.vector"):
    length: int = parameter(INTEGER)
    element: Type = parameter(TYPE)
    syntax = "`<` $length `` `:` `` $element `>`"


ADDRESSES = (ReferenceType, HeapType, PointerType, LLVMPointerType)
DESCRIPTORS = (BoxType, ClassType)
NOT_STORED = (ReferenceType, ShapeType, ShapeShiftType, SliceType, FieldType, LenType, TypeDescType)


def scalar_of(type: Type) -> Type:
    """The Fortran element type: what is left without addresses, descriptors and array shapes."""
    while isinstance(type, (*ADDRESSES, *DESCRIPTORS, SequenceType)):
        type = type.element
    return type
