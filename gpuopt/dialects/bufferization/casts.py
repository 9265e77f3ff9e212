"""Giving a buffer another type: by a cast where that cannot fail, and else by a copy."""

from __future__ import annotations

from functools import cache

from gpuopt.dialects import memref
from gpuopt.dialects.memref import shapes
from gpuopt.dialects.tensor.sizes import dim_op
from gpuopt.ir import DYNAMIC, Builder, MemRefType, Type, Value


@cache
def _is_safe_cast(source: MemRefType, target: MemRefType) -> bool:
    """A cast that makes a stride or the offset static promises what may not hold."""
    if not (shapes.can_cast(source, target) and shapes.is_strided(source) and shapes.is_strided(target)):
        return False
    strides, offset = shapes.layout_of(source)
    wanted_strides, wanted_offset = shapes.layout_of(target)
    pairs = zip((offset, *strides), (wanted_offset, *wanted_strides), strict=True)
    return not any(given == DYNAMIC and wanted != DYNAMIC for given, wanted in pairs)


def cast_or_copy(b: Builder, buffer: Value, type: Type, alignment: int | None = None) -> Value | None:
    """A buffer of that type with the same elements. None, with nothing inserted, if there can be none."""
    source = buffer.type
    if source is type:
        return buffer
    if not isinstance(type, MemRefType):
        return b(memref.Cast(buffer, type)) if shapes.can_cast(source, type) else None
    if not isinstance(source, MemRefType) or source.element is not type.element or source.rank != type.rank:
        return None
    if _is_safe_cast(source, type):
        return b(memref.Cast(buffer, type))
    # An allocation has no values for the unknowns of a layout.
    allocated = type.replace(layout=None) if memref.layout_symbols(type) else type
    if allocated is not type and not shapes.can_cast(allocated, type):
        return None
    sizes = [b(dim_op(b, buffer, dim)) for dim, size in enumerate(type.shape) if size == DYNAMIC]
    copy = b(memref.Alloc.of(allocated, sizes, alignment))
    b.insert(memref.Copy(buffer, copy))
    return copy if allocated is type else b(memref.Cast(copy, type))
