"""The func dialect's constants."""

from __future__ import annotations

from gpuopt.dialects.func import Constant
from gpuopt.ir import Attribute, FunctionType, Op, SymbolRef, Type


def materialize(value: Attribute, type: Type) -> Op | None:
    return Constant(value.root, type) if isinstance(value, SymbolRef) and isinstance(type, FunctionType) else None
