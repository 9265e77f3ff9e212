"""The amx dialect's type."""

from __future__ import annotations

from gpuopt.ir import Attribute, AttributeParser, DialectType, Type, bf16, f16, f32, i8, i32
from gpuopt.ir.constraints import Constraint, one_of

ELEMENT_BYTES = {f32: 4, f16: 2, bf16: 2, i32: 4, i8: 1}


class TileType(DialectType, name="amx.tile"):
    """A matrix in a tile register."""

    shape: tuple[int, ...]
    element: Type

    @classmethod
    def parse(cls, p: AttributeParser) -> Attribute:
        p.expect("<")
        start, shape, element = p.pos, p.dimensions(), p.type()
        p.expect(">")
        if len(shape) != 2 or min(shape) < 0 or element not in ELEMENT_BYTES:
            raise p.error("expected a matrix of f32, f16, bf16, i32 or i8", start)
        return cls(shape, element)

    def body(self) -> str:
        return f"<{self.shape[0]}x{self.shape[1]}x{self.element.text}>"


def tile_of(*elements: Type) -> Constraint:
    words = f"tile of {one_of(*elements).words} values"
    return Constraint(words, lambda type: isinstance(type, TileType) and type.element in elements)
