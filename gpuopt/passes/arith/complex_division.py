"""Two ways to divide complex numbers that are given by their parts: `(a + bi) / (c + di)`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from gpuopt.ir import Value
from gpuopt.passes.arith.formulas import INFINITY, Formula

Parts = tuple[Value, Value]
ComplexRange = Literal["improved", "basic", "none"]


def division_for(complex_range: ComplexRange) -> Callable[[Formula, Parts, Parts], Parts]:
    return _by_ratios if complex_range == "improved" else _by_conjugate


def _by_conjugate(f: Formula, dividend: Parts, divisor: Parts) -> Parts:
    """Overflows if the square of a part does."""
    (a, b), (c, d) = dividend, divisor
    norm = f.add(f.mul(c, c), f.mul(d, d))
    real, imaginary = f.add(f.mul(a, c), f.mul(b, d)), f.sub(f.mul(b, c), f.mul(a, d))
    return f.div(real, norm), f.div(imaginary, norm)


def choose(f: Formula, condition: Value, chosen: Parts, otherwise: Parts) -> Parts:
    return f.select(condition, chosen[0], otherwise[0]), f.select(condition, chosen[1], otherwise[1])


def _size_equals(f: Formula, part: Value, number: Value) -> tuple[Value, Value]:
    """The absolute value of `part`, and whether that is `number`."""
    size = f.abs(part)
    return size, f.strict.compare("oeq", size, number)


def _by_ratios(f: Formula, dividend: Parts, divisor: Parts) -> Parts:
    """Smith's method, which scales by the greater part of the divisor. Where that gives NaNs, C99's limits apply."""
    (a, b), (c, d), strict = dividend, divisor, f.strict
    ratio = f.div(c, d)
    scale = f.add(d, f.mul(ratio, c))
    if_d_is_greater = f.div(f.add(f.mul(a, ratio), b), scale), f.div(f.sub(f.mul(b, ratio), a), scale)
    ratio = f.div(d, c)
    scale = f.add(c, f.mul(ratio, d))
    if_c_is_greater = f.div(f.add(a, f.mul(b, ratio)), scale), f.div(f.sub(b, f.mul(a, ratio)), scale)

    zero = f.number(0)
    c_size, c_is_zero = _size_equals(f, c, zero)
    d_size, d_is_zero = _size_equals(f, d, zero)
    has_a_number = f.either(strict.compare("ord", a, zero), strict.compare("ord", b, zero))
    is_by_zero = f.both(has_a_number, f.both(c_is_zero, d_is_zero))
    infinity = f.number(INFINITY)
    signed_infinity = strict.copysign(infinity, c)
    by_zero = f.mul(signed_infinity, a), f.mul(signed_infinity, b)

    def are_finite(first: Value, second: Value) -> Value:
        return f.both(strict.compare("one", first, infinity), strict.compare("one", second, infinity))

    def direction(is_infinite: Value, part: Value) -> Value:
        return strict.copysign(f.select(is_infinite, one, zero), part)

    divisor_is_finite = are_finite(c_size, d_size)
    a_size, a_is_infinite = _size_equals(f, a, infinity)
    b_size, b_is_infinite = _size_equals(f, b, infinity)
    is_of_infinity = f.both(f.either(a_is_infinite, b_is_infinite), divisor_is_finite)
    one = f.number(1)
    a_unit, b_unit = direction(a_is_infinite, a), direction(b_is_infinite, b)
    real = f.mul(infinity, f.add(f.mul(a_unit, c), f.mul(b_unit, d)))
    crossed = f.mul(a_unit, d)
    of_infinity = real, f.mul(infinity, f.sub(f.mul(b_unit, c), crossed))

    dividend_is_finite = are_finite(a_size, b_size)
    c_is_infinite = strict.compare("oeq", c_size, infinity)
    d_is_infinite = strict.compare("oeq", d_size, infinity)
    is_by_infinity = f.both(dividend_is_finite, f.either(c_is_infinite, d_is_infinite))
    c_unit, d_unit = direction(c_is_infinite, c), direction(d_is_infinite, d)
    real = f.mul(zero, f.add(f.mul(a, c_unit), f.mul(b, d_unit)))
    by_infinity = real, f.mul(zero, f.sub(f.mul(b, c_unit), f.mul(a, d_unit)))

    usual = limit = choose(f, strict.compare("olt", c_size, d_size), if_d_is_greater, if_c_is_greater)
    for applies, special in (is_by_infinity, by_infinity), (is_of_infinity, of_infinity), (is_by_zero, by_zero):
        limit = choose(f, applies, special, limit)
    has_failed = f.both(strict.compare("uno", usual[0], zero), strict.compare("uno", usual[1], zero))
    return choose(f, has_failed, limit, usual)
