"""The loads and stores that move tiles between shared memory and the registers of a warp's products."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.alignment import AlignedAccess
from gpuopt.dialects.nvvm.attributes.matrices import MMA_LAYOUT, TILE_ELEMENT, TILE_SHAPE, TileShapeAttr
from gpuopt.ir import Result, Value, i32, operand, operands, prop, result
from gpuopt.ir.properties import I32


class TileAccess(AlignedAccess):
    """Each lane names a row of a tile in shared memory, and holds a part of every tile."""

    ptr: Value = operand(llvm.pointer_in(3))
    layout: str = prop(MMA_LAYOUT)
    shape: TileShapeAttr = prop(TILE_SHAPE)
    element: str = prop(TILE_ELEMENT, "eltType")

    def expect(self, what: str, found: object, *allowed: object) -> None:
        if found not in allowed:
            *others, last = map(str, allowed)
            listed = " or ".join(filter(None, [", ".join(others), last]))
            raise self.error(f"expected {what} to be {listed} for {self.shape.m}x{self.shape.n} matrix")


_PADDED = "b8x16.b4x16_p64", "b8x16.b6x16_p32"
# By shape: how many tiles are loaded at once, their layouts, and their elements.
_LOADS = {
    (8, 8): ((1, 2, 4), ("row", "col"), ("b16",)),
    (8, 16): ((1, 2, 4), ("row",), _PADDED),
    (16, 16): ((1, 2), ("col",), ("b8", *_PADDED)),
}


class LdMatrix(TileAccess, name="nvvm.ldmatrix"):
    """Loads `num` tiles from shared memory. Each lane names a row, and gets a part of every tile."""

    num: int = prop(I32)
    out: Result = result()
    syntax = "$ptr attr-dict `:` functional-type($ptr, $out)"

    def verify(self) -> None:
        if (self.shape.m, self.shape.n) not in _LOADS:
            raise self.error("expected shape to be 8x8, 8x16 or 16x16")
        counts, layouts, elements = _LOADS[self.shape.m, self.shape.n]
        self.expect("num attribute", self.num, *counts)
        self.expect("layout", self.layout, *layouts)
        self.expect("element type", self.element, *elements)
        words = self.num * self.shape.m // 8
        if words == 1 and self.out.type is not i32:
            raise self.error("expected destination type is i32")
        if words > 1 and self.out.type is not llvm.StructType((i32,) * words):
            raise self.error(f"expected destination type is a structure of {words} elements of type i32")


class StMatrix(TileAccess, name="nvvm.stmatrix"):
    """Stores a tile in shared memory for each word. Each lane names a row, and holds a part of every tile."""

    sources: Sequence[Value] = operands(i32)
    syntax = "$ptr `,` $sources attr-dict `:` type(operands)"

    def verify(self) -> None:
        if len(self.sources) not in (1, 2, 4):
            raise self.error("expected num attribute to be 1, 2 or 4")
        if (self.shape.m, self.shape.n) not in ((8, 8), (16, 8)):
            raise self.error("expected shape to be 8x8 or 16x8")
        self.expect("element type", self.element.upper(), "B16" if self.shape.m == 8 else "B8")
        if self.shape.m == 16:
            self.expect("layout", self.layout, "col")
