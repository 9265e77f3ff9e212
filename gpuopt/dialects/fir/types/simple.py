"""FIR's types, other than records."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.ir import DYNAMIC, Attribute, DialectType, Parser, Type
from gpuopt.ir.builtin.types import size_text


class Wrapper(DialectType):
    """A type that is made of one other: `!fir.heap<f32>`."""

    element: Type

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        element = p.type()
        p.expect(">")
        return cls(element)

    def body(self) -> str:
        return f"<{self.element.text}>"


class _MaybeVolatile(Wrapper):
    is_volatile: bool = False

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        element = p.type()
        if is_volatile := p.accept(","):
            p.expect("volatile")
        p.expect(">")
        return cls(element, is_volatile)

    def body(self) -> str:
        return f"<{self.element.text}{', volatile' * self.is_volatile}>"


class ReferenceType(_MaybeVolatile, name="fir.ref"):
    memref_element: ClassVar[bool] = True


class HeapType(Wrapper, name="fir.heap"):
    """The address of an ALLOCATABLE."""


class PointerType(Wrapper, name="fir.ptr"):
    """The address that a POINTER holds."""


class LLVMPointerType(Wrapper, name="fir.llvm_ptr"):
    """An address that may be that of another address."""


class BoxType(_MaybeVolatile, name="fir.box"):
    """A descriptor: an address with bounds, strides and lengths."""


class ClassType(_MaybeVolatile, name="fir.class"):
    """The descriptor of a polymorphic entity."""


class BoxProcType(Wrapper, name="fir.boxproc"):
    """A procedure with the variables of its host."""


class TypeDescType(Wrapper, name="fir.tdesc"):
    """The run-time description of a type."""


class _Numbered(DialectType):
    """A type with one number: a kind or a rank."""

    number: int

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        number = p.integer()
        p.expect(">")
        return cls(number)

    def body(self) -> str:
        return f"<{self.number}>"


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
    kind: int
    length: int = 1

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        kind, length = p.integer(), 1
        if p.accept(","):
            length = DYNAMIC if p.accept("?") else p.integer()
        p.expect(">")
        return cls(kind, length)

    def body(self) -> str:
        return f"<{self.kind}>" if self.length == 1 else f"<{self.kind},{size_text(self.length)}>"


def extents_text(shape: tuple[int, ...]) -> str:
    return "".join([size_text(size) + "x" for size in shape])


class SequenceType(DialectType, name="fir.array"):
    shape: tuple[int, ...]  # empty if the rank is not known
    element: Type
    layout: Attribute | None = None

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        shape: tuple[int, ...] = ()
        if p.accept("*"):
            p.expect(":")
        else:
            shape = p.dimensions()
        element = p.type()
        layout = p.attribute() if p.accept(",") else None
        p.expect(">")
        return cls(shape, element, layout)

    def body(self) -> str:
        layout = f", {self.layout.spell()}" if self.layout else ""
        return f"<{extents_text(self.shape) or '*:'}{self.element.text}{layout}>"


class VectorType(DialectType, name="fir.vector"):
    length: int
    element: Type

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        found = cls(p.integer(), p.colon_type())
        p.expect(">")
        return found

    def body(self) -> str:
        return f"<{self.length}:{self.element.text}>"


ADDRESSES = (ReferenceType, HeapType, PointerType, LLVMPointerType)
DESCRIPTORS = (BoxType, ClassType)


def scalar_of(type: Type) -> Type:
    """The Fortran element type: what is left without addresses, descriptors and array shapes."""
    while isinstance(type, (*ADDRESSES, *DESCRIPTORS, SequenceType)):
        type = type.element
    return type
