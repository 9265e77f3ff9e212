"""Exact IEEE 754 arithmetic in every float format. A function gives the bits of its result.

Rounding is to nearest, ties to even. A NaN operand is passed on, quieted; the first if both are.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING

from gpuopt.ir import FloatAttr, FloatType
from gpuopt.ir.builtin.floats import FloatFormat
from gpuopt.semantics.integers import RELATIONS

if TYPE_CHECKING:
    from fractions import Fraction

Binary = Callable[[FloatAttr, FloatAttr], int]


def is_nan(x: FloatAttr) -> bool:
    return x.type.format.is_nan(x.bits)


def is_infinite(x: FloatAttr) -> bool:
    return x.type.format.is_infinite(x.bits)


def is_finite(x: FloatAttr) -> bool:
    return not is_nan(x) and not is_infinite(x)


def is_zero(x: FloatAttr) -> bool:
    return is_finite(x) and not x.type.format.split(x.bits)[1]


def is_normal(x: FloatAttr) -> bool:
    format = x.type.format
    return is_finite(x) and bool(format.split(x.bits)[1] >> format.fraction_bits)


def is_negative(x: FloatAttr) -> bool:
    """Whether the sign bit is set, even on a zero or a NaN."""
    return bool(x.bits & x.type.format.sign_bit)


def exact(x: FloatAttr) -> Fraction:
    """The value of a finite float."""
    from fractions import Fraction  # it is slow to import, and most runs compute no float

    negative, significand, exponent = x.type.format.split(x.bits)
    numerator = -significand if negative else significand
    return Fraction(numerator << exponent) if exponent >= 0 else Fraction(numerator, 1 << -exponent)


def nearest(value: Fraction | int, type: FloatType, negative_zero: bool = False) -> int:
    return type.format.round(value < 0 if value else negative_zero, abs(value.numerator), value.denominator)


def with_sign(x: FloatAttr, negative: bool) -> int:
    format = x.type.format
    if format.style == "unsigned-zero" and (is_nan(x) or is_zero(x)):
        return x.bits
    return x.bits | format.sign_bit if negative else x.bits & ~format.sign_bit


def negate(x: FloatAttr) -> int:
    return with_sign(x, not is_negative(x))


def _quiet(x: FloatAttr) -> int:
    format = x.type.format
    return x.bits | format.nan if format.style == "ieee" else x.bits


def _passing_nans(operation: Binary) -> Binary:
    @wraps(operation)
    def checked(a: FloatAttr, b: FloatAttr) -> int:
        for x in (a, b):
            if is_nan(x):
                return _quiet(x)
        return operation(a, b)

    return checked


@_passing_nans
def add(a: FloatAttr, b: FloatAttr) -> int:
    if is_infinite(a):
        return a.type.format.nan if b.bits == negate(a) else a.bits
    if is_infinite(b):
        return b.bits
    return nearest(exact(a) + exact(b), a.type, is_negative(a) and is_negative(b))


@_passing_nans
def subtract(a: FloatAttr, b: FloatAttr) -> int:
    return add(a, FloatAttr(negate(b), b.type))


@_passing_nans
def multiply(a: FloatAttr, b: FloatAttr) -> int:
    format, negative = a.type.format, is_negative(a) != is_negative(b)
    if is_infinite(a) or is_infinite(b):
        return format.nan if is_zero(a) or is_zero(b) else format.infinity(negative)
    return nearest(exact(a) * exact(b), a.type, negative)


@_passing_nans
def divide(a: FloatAttr, b: FloatAttr) -> int:
    format, negative = a.type.format, is_negative(a) != is_negative(b)
    if (is_infinite(a) and is_infinite(b)) or (is_zero(a) and is_zero(b)):
        return format.nan
    if is_infinite(a) or is_zero(b):
        return format.infinity(negative)
    return nearest(0 if is_infinite(b) else exact(a) / exact(b), a.type, negative)


@_passing_nans
def remainder(a: FloatAttr, b: FloatAttr) -> int:
    """As C's `fmod`: with the sign of `a`."""
    if is_infinite(a) or is_zero(b):
        return a.type.format.nan
    if is_infinite(b):
        return a.bits
    x, y = exact(a), exact(b)
    return nearest(x - math.trunc(x / y) * y, a.type, is_negative(a))


def magnitude(x: FloatAttr) -> Fraction | float:
    """A number that compares as `x` does, which is no NaN."""
    return x.value if is_infinite(x) else exact(x)


def _rank(x: FloatAttr) -> tuple[Fraction | float, bool]:
    return magnitude(x), not is_negative(x)


@_passing_nans
def maximum(a: FloatAttr, b: FloatAttr) -> int:
    return max(a, b, key=_rank).bits


@_passing_nans
def minimum(a: FloatAttr, b: FloatAttr) -> int:
    return min(a, b, key=_rank).bits


def _ignoring_quiet_nans(choose: Binary) -> Binary:
    def chosen(a: FloatAttr, b: FloatAttr) -> int:
        for x in (a, b):
            if is_nan(x) and _quiet(x) != x.bits:
                return _quiet(x)
        if is_nan(a):
            return b.bits
        return a.bits if is_nan(b) else choose(a, b)

    return chosen


max_number, min_number = _ignoring_quiet_nans(maximum), _ignoring_quiet_nans(minimum)


def compare(predicate: str, a: FloatAttr, b: FloatAttr) -> bool:
    """By a predicate of `arith.cmpf`."""
    if is_nan(a) or is_nan(b):
        return predicate == "true" or predicate.startswith("u")
    if relation := RELATIONS.get(predicate[1:]):
        return bool(relation(magnitude(a), magnitude(b)))
    return predicate in ("ord", "true")


def to_integral(x: FloatAttr, rounding: Callable[[Fraction], int]) -> int:
    if not is_finite(x):
        return _quiet(x) if is_nan(x) else x.bits
    return nearest(rounding(exact(x)), x.type, is_negative(x))


def convert_exactly(x: FloatAttr, type: FloatType) -> int | None:
    """The same value in another format, if that has it."""
    source, target = x.type.format, type.format
    if is_nan(x):
        return _convert_nan(x.bits, source, target) if _quiet(x) == x.bits else None
    if is_infinite(x):
        return target.infinity(is_negative(x)) if target.style == "ieee" else None
    result = FloatAttr(nearest(exact(x), type, is_negative(x)), type)
    return result.bits if is_finite(result) and _rank(result) == _rank(x) else None


def _convert_nan(bits: int, source: FloatFormat, target: FloatFormat) -> int | None:
    if target.style != "ieee":
        return None
    payload = bits & (2**source.fraction_bits - 1)
    kept, lost = divmod(payload << target.fraction_bits, 2**source.fraction_bits)
    negative = source.style != "unsigned-zero" and bool(bits & source.sign_bit)
    sign = target.sign_bit if negative else 0
    return None if lost else sign | target.nan | kept


def _greatest_exponent(format: FloatFormat) -> int:
    _, _, exponent = format.split(format.largest)
    return exponent + format.fraction_bits


def is_subset(narrow: FloatType, wide: FloatType) -> bool:
    """Whether `wide` has the precision and the range of `narrow`."""
    small, large = narrow.format, wide.format
    has_range = small.bias <= large.bias and _greatest_exponent(small) <= _greatest_exponent(large)
    return has_range and small.precision <= large.precision
