"""The amx dialect's type."""

from __future__ import annotations

from gpuopt.ir import DialectType, Type, bf16, f16, f32, i8, i32, parameter
from gpuopt.ir.constraints import Constraint, one_of
from gpuopt.ir.declare.parameters import DIMENSIONS, TYPE

ELEMENT_BYTES = {f32: 4, f16: 2, bf16: 2, i32: 4, i8: 1}


class TileType(DialectType, name="amx.tile"):
    """A matrix in a tile register."""

    shape: tuple[int, ...] = parameter(DIMENSIONS)
    element: Type = parameter(TYPE)
    syntax = "`<` $shape `` $element `>`"

    def fault(self) -> str | None:
        if len(self.shape) != 2 or min(self.shape) < 0 or self.element not in ELEMENT_BYTES:
            return "expected a matrix of f32, f16, bf16, i32 or i8"
        return None


def tile_of(*elements: Type) -> Constraint:
    words = f"tile of {one_of(*elements).words} values"
    return Constraint(words, lambda type: isinstance(type, TileType) and type.element in elements)
