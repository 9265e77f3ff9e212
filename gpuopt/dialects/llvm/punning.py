"""Values that have the bits of other values: what a load or a store of another type makes of a slot."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.interfaces.layout import ScopedLayout
from gpuopt.ir import Builder, FloatType, IntegerType, Type, Value, VectorType


def _has_bits(type: Type) -> bool:
    if isinstance(type, VectorType):
        return not type.is_scalable and isinstance(type.element, (IntegerType, FloatType))
    return isinstance(type, (IntegerType, FloatType, llvm.PointerType))


def fits_in(part: Type, whole: Type, layout: ScopedLayout) -> bool:
    """Whether an access of the type `part` to a slot of the type `whole` can be done with casts."""
    if part is whole:
        return True
    if not (_has_bits(part) and _has_bits(whole)):
        return False
    if isinstance(part, llvm.PointerType) and isinstance(whole, llvm.PointerType):
        return layout.bits(part) == layout.bits(whole)
    return layout.bits(part) <= layout.bits(whole)


def _as_integer(value: Value, layout: ScopedLayout, b: Builder) -> Value:
    if isinstance(value.type, IntegerType):
        return value
    cast = llvm.PtrToInt if isinstance(value.type, llvm.PointerType) else llvm.Bitcast
    return b.fold(cast(value, IntegerType(layout.bits(value.type))))


def _from_integer(value: Value, type: Type, b: Builder) -> Value:
    cast = llvm.IntToPtr if isinstance(type, llvm.PointerType) else llvm.Bitcast
    return value if value.type is type else b.fold(cast(value, type))


def extracted(whole: Value, type: Type, layout: ScopedLayout, b: Builder) -> Value:
    """The value of `type` that is at the start of `whole` in memory."""
    if whole.type is type:
        return whole
    if isinstance(whole.type, llvm.PointerType) and isinstance(type, llvm.PointerType):
        return b.fold(llvm.AddrSpaceCast(whole, type))
    bits = _as_integer(whole, layout, b)
    if spare := layout.bits(whole.type) - layout.bits(type):
        if layout.is_big_endian:
            bits = b.fold(llvm.LShr(bits, b(llvm.constant(spare, bits.type))))
        bits = b(llvm.Trunc(bits, IntegerType(layout.bits(type))))
    return _from_integer(bits, type, b)


def inserted(part: Value, whole: Value, layout: ScopedLayout, b: Builder) -> Value:
    """`whole`, once `part` is written over its start in memory."""
    if part.type is whole.type:
        return part
    spare = layout.bits(whole.type) - layout.bits(part.type)
    if not spare:
        return extracted(part, whole.type, layout, b)
    old = _as_integer(whole, layout, b)
    new = b.fold(llvm.ZExt(_as_integer(part, layout, b), old.type))
    if layout.is_big_endian:
        new = b.fold(llvm.Shl(new, b(llvm.constant(spare, old.type))))
    mask = (1 << spare) - 1 if layout.is_big_endian else -1 << layout.bits(part.type)
    kept = b.fold(llvm.And(old, b(llvm.constant(mask, old.type))))
    return _from_integer(b.fold(llvm.Or(kept, new)), whole.type, b)


def repeated(byte: Value, type: IntegerType | FloatType, b: Builder) -> Value:
    """The value of `type` that has `byte` in each of its bytes."""
    integer, bits = IntegerType(type.width), byte
    if byte.const is not None:
        bits = b(llvm.constant(int.from_bytes(bytes([byte.const % 256]) * (type.width // 8)), integer))
    elif type.width > 8:
        bits, covered = b(llvm.ZExt(byte, integer)), 8
        while covered < type.width:
            bits = b(llvm.Or(bits, b(llvm.Shl(bits, b(llvm.constant(covered, integer))))))
            covered *= 2
    return bits if type is integer else b(llvm.Bitcast(bits, type))
