"""What an integer's definition plainly says of its range."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.ir import IntegerAttr, IntegerType, Value


def fits_signed(value: Value, width: int) -> bool:
    """Whether an `index` is known to be the same number when it is cut to `width` bits."""
    if isinstance(attr := value.const_attr, IntegerAttr):
        return -(1 << width - 1) <= attr.signed < 1 << width - 1
    if isinstance(cast := value.op, arith.IndexConversion) and isinstance(source := cast.input.type, IntegerType):
        return source.width <= width if isinstance(cast, arith.IndexCast) else source.width < width
    return False
