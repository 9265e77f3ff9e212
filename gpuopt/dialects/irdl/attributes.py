"""The irdl dialect's attributes."""

from __future__ import annotations

from gpuopt.ir import DialectAttr, Enum, parameter
from gpuopt.ir.declare.parameters import as_in_an_op, list_of

VARIADICITY = Enum(
    "single optional variadic", name="irdl.variadicity", bracketed=False, title="::mlir::irdl::Variadicity"
)


class Variadicities(DialectAttr, name="irdl.variadicity_array"):
    """How many values each operand or result of an op stands for."""

    items: tuple[str, ...] = parameter(list_of(as_in_an_op(VARIADICITY), "[]"))
    syntax = "$items"
