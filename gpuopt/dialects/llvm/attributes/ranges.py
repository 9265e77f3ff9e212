"""The range of an integer. It stands alone so that reading a GPU's register imports no more of the dialect."""

from __future__ import annotations

from typing import Any

from gpuopt.ir import AttributeParser, DialectAttr, IntegerType, parameter, to_signed
from gpuopt.ir.declare.parameters import INTEGER, ParameterKind
from gpuopt.ir.properties import PropKind


def _read_width(p: AttributeParser) -> int:
    start, type = p.pos, p.type()
    if not isinstance(type, IntegerType):
        raise p.error("invalid kind of type specified", start)
    return type.width


class ConstantRangeAttr(DialectAttr, name="llvm.constant_range"):
    """The integers of `width` bits from `lower` up to, but without, `upper`."""

    width: int = parameter(ParameterKind(_read_width, lambda width: f"i{width}"))
    lower: int = parameter(INTEGER)
    upper: int = parameter(INTEGER)
    syntax = "`<` $width `,` $lower `,` $upper `>`"

    @classmethod
    def canonical(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        width, lower, upper = fields
        return width, to_signed(lower, width), to_signed(upper, width)


CONSTANT_RANGE = PropKind(ConstantRangeAttr, "A range of two integers, corresponding to LLVM's ConstantRange")
