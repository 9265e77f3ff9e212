"""HLFIR's one type, and the sets of types that its ops take."""

from __future__ import annotations

from gpuopt.dialects.fir.constraints import ADDRESS_OR_ANY_BOX
from gpuopt.ir import DialectType, Type, parameter
from gpuopt.ir.constraints import instance_of
from gpuopt.ir.declare.parameters import DIMENSIONS, PRESENT, TYPE


class ExprType(DialectType, name="hlfir.expr"):
    """An array, string or derived-type value that need not be in memory."""

    shape: tuple[int, ...] = parameter(DIMENSIONS)
    element: Type = parameter(TYPE)
    is_polymorphic: bool = parameter(PRESENT, default=False)
    syntax = "`<` $shape `` $element (`` `?` $is_polymorphic^)? `>`"


EXPR = instance_of(ExprType, "The type of an array, character, or derived type Fortran expression")
VARIABLE = ADDRESS_OR_ANY_BOX.called("any HLFIR variable type")
