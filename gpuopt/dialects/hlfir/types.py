"""HLFIR's one type, and the sets of types that its ops take."""

from __future__ import annotations

from gpuopt.dialects.fir import constraints
from gpuopt.dialects.fir.types.simple import extents_text
from gpuopt.ir import Attribute, DialectType, Parser, Type
from gpuopt.ir.constraints import instance_of


class ExprType(DialectType, name="hlfir.expr"):
    """An array, string or derived-type value that need not be in memory."""

    shape: tuple[int, ...]
    element: Type
    is_polymorphic: bool = False

    @classmethod
    def parse(cls, p: Parser) -> Attribute:
        p.expect("<")
        found = cls(p.dimensions(), p.type(), p.accept("?"))
        p.expect(">")
        return found

    def body(self) -> str:
        return f"<{extents_text(self.shape)}{self.element.text}{'?' * self.is_polymorphic}>"


EXPR = instance_of(ExprType, "The type of an array, character, or derived type Fortran expression")
VARIABLE = constraints.ADDRESS_OR_ANY_BOX.called("any HLFIR variable type")
