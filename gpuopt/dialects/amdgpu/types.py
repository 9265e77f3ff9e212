"""The amdgpu dialect's types, and the small floats that its ops work on."""

from __future__ import annotations

from gpuopt.ir import DialectType, FloatType, Type, element_of, i16, i32, parameter
from gpuopt.ir.builtin.types import bit_width, vector_size
from gpuopt.ir.constraints import Constraint, exactly, one_of
from gpuopt.ir.declare.parameters import TYPE

MOVABLE_WIDTHS = 8, 16, 32, 64  # of the elements that the tensor data mover copies


class TDMBaseType(DialectType, name="amdgpu.tdm_base"):
    """An address in global memory and one in shared memory, between which the tensor data mover copies."""

    element: Type = parameter(TYPE)
    syntax = "`<` $element `>`"


class TDMGatherBaseType(DialectType, name="amdgpu.tdm_gather_base"):
    """The addresses between which the tensor data mover copies the rows that indices name."""

    element: Type = parameter(TYPE)
    index_type: Type = parameter(TYPE)
    syntax = "`<` $element `,` $index_type `>`"

    def fault(self) -> str | None:
        if (width := bit_width(self.element) or 0) not in MOVABLE_WIDTHS:
            return (
                f"element type must be 1, 2, 4, or 8 bytes wide but type '{self.element}' is {width // 8} bytes wide."
            )
        if self.index_type not in (i16, i32):
            return f"index type must be i16 or i32 but index type is '{self.index_type}'."
        return None


class TDMDescriptorType(DialectType, name="amdgpu.tdm_descriptor"):
    """All that the tensor data mover needs to know of a copy."""


e5m2, e4m3, e5m2_fnuz, e4m3_fnuz, e8m0, e2m3, e3m2, e2m1 = map(
    FloatType, ("f8E5M2", "f8E4M3FN", "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E8M0FNU", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN")
)


def small_floats(*types: FloatType) -> Constraint:
    return one_of(*[exactly(type, f"{type} type") for type in types])


def bits_of(type: Type) -> int:
    """Of a scalar or a vector; 0 for what has no width."""
    return (bit_width(element_of(type)) or 0) * vector_size(type)


OCP_BYTES = small_floats(e5m2, e4m3)  # the 8-bit floats of the Open Compute Project
SIX_BITS = small_floats(e2m3, e3m2)
FOUR_BITS = small_floats(e2m1)
