"""The complex dialect's attribute."""

from __future__ import annotations

from gpuopt.ir import Attribute, ComplexType, DialectAttr, FloatAttr, FloatType, Parser, f64


class Number(DialectAttr, name="complex.number"):
    """`#complex.number<:f32 1.0, 2.0>`."""

    real: FloatAttr
    imaginary: FloatAttr
    type: ComplexType

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        start, element = p.pos, p.colon_type()
        if not isinstance(element, FloatType):
            raise p.error("element type of the complex attribute must be float like type.", start)
        real = _read_part(p, element)
        p.expect(",")
        imaginary = _read_part(p, element)
        p.expect(">")
        if p.accept(":"):  # as in mlir-opt, the type within the brackets decides
            p.type()
        return cls(real, imaginary, ComplexType(element))

    def body(self) -> str:
        return f"<:{self.type.element.text} {self.real.untyped_text}, {self.imaginary.untyped_text}>"

    def spell(self) -> str:
        return f"{super().spell()} : {self.type.text}"


def _read_part(p: Parser, element: FloatType) -> FloatAttr:
    start, part = p.pos, p.attribute(f64)
    if not isinstance(part, FloatAttr):
        raise p.error("expected floating point literal", start)
    return FloatAttr.of(part.value, element)
