"""Casts to and from `bf16`, `f8E8M0FNU` and `f4E2M1FN`, done on the bits of an `f32`."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.ir import (
    Builder,
    Decline,
    FloatType,
    IntegerType,
    Rules,
    Type,
    Value,
    bf16,
    element_of,
    f32,
    i8,
    i16,
    i32,
    with_element,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.arith.formulas import Formula

EXPONENTS, _F4, _I4 = FloatType("f8E8M0FNU"), FloatType("f4E2M1FN"), IntegerType(4)
_FRACTION_BITS = 23  # of an f32
_SIGN_BIT = 1 << 31
# Halfway from each size that an f4 can have to the next: 0, 0.5, 1, 1.5, 2, 3, 4 and 6.
_F4_MIDPOINTS = 0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5

rules = Rules()


def expandable_format(cast: arith.Cast) -> str | None:
    """The name of the narrow type, if there is a rule for this cast."""
    narrow, wide = sorted([element_of(cast.input.type), element_of(cast.out.type)], key=element_width)
    return narrow.text if narrow in (EXPONENTS, _F4) or (narrow, wide) == (bf16, f32) else None


def resized(b: Builder, value: Value, element: Type, fastmath: frozenset[str] | None = None) -> Value:
    type = with_element(value.type, element)
    if type is value.type:
        return value
    kind = arith.ExtF if element_width(type) > element_width(value.type) else arith.TruncF
    return b(kind(value, type, fastmath=fastmath))


@rules.on(arith.ExtF)
def widen(op: arith.ExtF, new: arith.ExtF, rw: Builder) -> Value:
    f, narrow = Formula(rw, op.out.type), element_of(op.input.type)
    bits = f.cast(arith.Bitcast, new.input, IntegerType(element_width(narrow)))
    if narrow is bf16:
        wide_bits = _bf16_to_f32(f, bits)
    elif narrow is _F4:
        wide_bits = _f4_to_f32(f, bits)
    else:
        wide_bits = _exponent_to_f32(f, bits)
    fastmath = op.fastmath if narrow is EXPONENTS else None
    return resized(rw, f.cast(arith.Bitcast, wide_bits, f32), element_of(op.out.type), fastmath)


@rules.on(arith.TruncF)
def narrow(op: arith.TruncF, new: arith.TruncF, rw: Builder) -> Value:
    f, element = Formula(rw, op.input.type), element_of(op.out.type)
    if op.roundingmode:
        raise Decline("only the default rounding mode can be expanded")
    if element is EXPONENTS:
        wide_bits = f.cast(arith.Bitcast, resized(rw, new.input, f32, op.fastmath), i32)
        bits = f.cast(arith.TruncI, rw(arith.ShRUI(wide_bits, f.number(_FRACTION_BITS, i32))), i8)
    else:
        bits = (_f32_to_bf16 if element is bf16 else _float_to_f4)(f, new.input)
    return f.cast(arith.Bitcast, bits, element)


def _bf16_to_f32(f: Formula, bits: Value) -> Value:
    return f.b(arith.ShLI(f.cast(arith.ExtUI, bits, i32), f.number(16, i32)))


def _f32_to_bf16(f: Formula, value: Value) -> Value:
    """Adding just under half of the last place, and one more if that is odd, rounds ties to even."""
    b, is_nan = f.b, f.compare("une", value, value)
    almost_half, quiet_nan = f.number(0x7FFF, i32), f.number(0x7FC0, i16)
    sixteen, one = f.number(16, i32), f.number(1, i32)
    bits = f.cast(arith.Bitcast, value, i32)
    parity = b(arith.AndI(b(arith.ShRUI(bits, sixteen)), one))
    rounded = b(arith.ShRUI(b(arith.AddI(bits, b(arith.AddI(parity, almost_half)))), sixteen))
    return f.select(is_nan, quiet_nan, f.cast(arith.TruncI, rounded, i16))


def _exponent_to_f32(f: Formula, bits: Value) -> Value:
    nan, wide_nan, shift = f.number(-1, i8), f.number(-1, i32), f.number(_FRACTION_BITS, i32)
    shifted = f.b(arith.ShLI(f.cast(arith.ExtUI, bits, i32), shift))
    return f.select(f.b(arith.CmpI("eq", bits, nan)), wide_nan, shifted)


def _f4_to_f32(f: Formula, bits: Value) -> Value:
    """The low three bits become the last two of the exponent and the first of the fraction, but for 0.5."""
    b = f.b
    zero, one, two, four, seven = (f.number(each, _I4) for each in (0, 1, 2, 4, 7))
    size, shift = b(arith.AndI(bits, seven)), f.number(20, i32)
    raised = b(arith.ShLI(size, two))
    low = b(arith.ShLI(f.cast(arith.ExtUI, f.select(b(arith.CmpI("eq", size, one)), zero, raised), i32), shift))
    nothing, from_two, from_half = (f.number(each, i32) for each in (0, 0x40000000, 0x3F000000))
    high = f.select(b(arith.CmpI("uge", size, four)), from_two, from_half)
    high = f.select(b(arith.CmpI("eq", size, zero)), nothing, high)
    sign_bit, eight = f.number(_SIGN_BIT, i32), f.number(8, _I4)
    sign = f.select(b(arith.CmpI("uge", bits, eight)), sign_bit, nothing)
    return b(arith.AddI(b(arith.AddI(low, high)), sign))


def _float_to_f4(f: Formula, value: Value) -> Value:
    """Count the midpoints that the size has passed. A tie goes to the even neighbour."""
    b, integer = f.b, IntegerType(element_width(value.type))
    is_negative = b(arith.CmpI("slt", f.cast(arith.Bitcast, value, integer), f.number(0, integer)))
    size = f.select(is_negative, f(arith.NegF, value), value)
    bits = f.select(is_negative, f.number(8, _I4), f.number(0, _I4))
    for below, midpoint in enumerate(_F4_MIDPOINTS):
        is_past = f.compare("uge" if below % 2 else "ugt", size, f.number(midpoint))
        bits = b(arith.AddI(bits, f.cast(arith.ExtUI, is_past, _I4)))
    return bits
