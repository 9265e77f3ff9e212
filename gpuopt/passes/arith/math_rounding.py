"""Rounds floats to whole numbers by way of integers, for targets that cannot round."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.ir import FloatType, Value, element_of, i1, i64
from gpuopt.passes.arith.formulas import Formula


def _fraction_bits(f: Formula) -> int | None:
    """None for a type whose whole numbers an `i64` cannot hold, or whose bits are laid out otherwise."""
    element = element_of(f.type)
    assert isinstance(element, FloatType)
    return element.format.precision - 1 if 16 <= element.width <= 64 else None


def _is_whole_anyway(f: Formula, x: Value, fraction_bits: int) -> Value:
    """True of a number too large to have a fraction, and of a NaN."""
    return f.compare("uge", f.abs(x), f.number(2**fraction_bits))


def _truncated(f: Formula, x: Value) -> Value:
    return f.copysign(f.b(arith.SIToFP(f.cast(arith.FPToSI, x, i64), f.type)), x)


def ceil(f: Formula, x: Value) -> Value | None:
    if (fraction_bits := _fraction_bits(f)) is None:
        return None
    whole = _truncated(f, x)
    raised = f.select(f.compare("ogt", x, whole), f.add(whole, f.number(1)), whole)
    return f.select(_is_whole_anyway(f, x, fraction_bits), x, raised)


def round_away(f: Formula, x: Value) -> Value | None:
    """The fraction is exact, whereas adding a half may round up a number that is just below one."""
    if (fraction_bits := _fraction_bits(f)) is None:
        return None
    whole = _truncated(f, x)
    return _stepped(f, x, whole, f.compare("oge", f.abs(f.sub(x, whole)), f.number(0.5)), fraction_bits)


def round_to_even(f: Formula, x: Value) -> Value | None:
    if (fraction_bits := _fraction_bits(f)) is None:
        return None
    whole, half = _truncated(f, x), f.number(0.5)
    fraction = f.abs(f.sub(x, whole))
    is_odd = f.cast(arith.TruncI, f.cast(arith.FPToSI, x, i64), i1)
    steps = f.select(is_odd, f.compare("oge", fraction, half), f.compare("ogt", fraction, half))
    return _stepped(f, x, whole, steps, fraction_bits)


def _stepped(f: Formula, x: Value, whole: Value, steps: Value, fraction_bits: int) -> Value:
    """`whole`, or where `steps` holds, the next whole number away from zero."""
    rounded = f.select(steps, f.add(whole, f.copysign(f.number(1), x)), whole)
    return f.select(_is_whole_anyway(f, x, fraction_bits), x, rounded)
