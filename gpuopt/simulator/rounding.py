"""Floating-point results that are rounded once, where NumPy would round twice.

The means is rounding to odd: a result that is inexact gets a last bit of 1, so that it is no tie when it is
rounded again to a format with at least two bits fewer.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from gpuopt.simulator.values import NATIVE_FLOATS, Array, DType, bits_of, converted, converter

_F32, _F64 = NATIVE_FLOATS["f32"], NATIVE_FLOATS["f64"]
_NATIVE = frozenset(NATIVE_FLOATS.values())
_EXACT_BITS = 53
_SAFE_RANGE = 2.0**-400, 2.0**400  # in which no step of an exact product overflows or underflows


def _to_odd(nearest: Array, error: Array) -> Array:
    """`error` is what the exact result exceeds `nearest` by."""
    is_off = (error != 0) & np.isfinite(error) & (bits_of(nearest) & 1 == 0)
    return np.where(is_off, np.nextafter(nearest, np.copysign(np.inf, error).astype(nearest.dtype)), nearest)


def _integers_to_odd(x: Array) -> Array:
    """As `float64`."""

    def rounded(number: int) -> float:
        spare = max(abs(number).bit_length() - _EXACT_BITS, 0)
        kept = (number >> spare | bool(number % (1 << spare))) << spare
        if kept.bit_length() <= 1024:
            return float(kept)
        return np.inf if kept > 0 else -np.inf

    if x.dtype.kind != "O" and (np.abs(wide := x.astype(_F64)) < 2.0**_EXACT_BITS).all():
        return wide
    return np.array([rounded(number) for number in np.ravel(x).tolist()]).reshape(x.shape)


def to_float(x: Array, dtype: DType) -> Array:
    """The nearest values to integers or floats."""
    if x.dtype.kind == "O" and dtype == _F64:
        return x.astype(_F64)
    if dtype in _NATIVE and x.dtype.kind != "O":
        return converted(x, dtype)
    wide = _integers_to_odd(x) if x.dtype.kind in "iuO" else x.astype(_F64)
    if dtype in _NATIVE:
        return wide.astype(dtype)
    single = wide.astype(_F32)
    return _to_odd(single, wide - single).astype(dtype)


def float_converter(dtype: DType) -> Callable[[Array], Array]:
    """`to_float`, for anything but integers of over 64 bits."""
    return converter(dtype) if dtype in _NATIVE else lambda x: to_float(x, dtype)


def to_narrower_float(x: Array, dtype: DType, mode: str) -> Array:
    """`mode` is one of arith's rounding modes."""
    nearest = np.asarray(to_float(x, dtype))
    exact, found, bits = np.abs(x.astype(_F64)), np.abs(nearest.astype(_F64)), bits_of(nearest)
    outward = np.where(found < exact, bits + 1, bits).astype(bits.dtype).view(dtype)
    inward = np.where(found > exact, bits - 1, bits).astype(bits.dtype).view(dtype)
    if mode == "to_nearest_away":
        is_tie = np.abs(outward.astype(_F64)) - exact == exact - np.abs(inward.astype(_F64))
        return np.where(is_tie, outward, nearest)
    goes_out = {"toward_zero": np.zeros(x.shape, bool), "upward": x > 0, "downward": x < 0}[mode]
    return np.where(goes_out, outward, inward)


def _halves(x: Array) -> tuple[Array, Array]:
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def _exact_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def _by_fractions(a: float, b: float, c: float) -> float:
    if not np.isfinite([a, b, c]).all():
        return c if np.isfinite([a, b]).all() else a * b + c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    try:
        return float(exact) if exact else a * b + c
    except OverflowError:
        return np.inf if exact > 0 else -np.inf


def _fused_doubles(a: Array, b: Array, c: Array) -> Array:
    """Boldo and Melquiond's algorithm, on Dekker's exact product."""
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    total, rest = _exact_sum(c, product)
    small = _to_odd(*_exact_sum(rest, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2))
    found = np.where(small == 0, total, total + small)
    sizes = np.abs(np.broadcast_arrays(a, b, c))
    is_extreme = ~((sizes == 0) | (sizes > _SAFE_RANGE[0]) & (sizes < _SAFE_RANGE[1])).all(axis=0)
    if is_extreme.any():
        operands = [np.broadcast_to(each, found.shape)[is_extreme].tolist() for each in (a, b, c)]
        found[is_extreme] = list(map(_by_fractions, *operands))
    return found


def fused_multiply_add(a: Array, b: Array, c: Array) -> Array:
    if c.dtype == _F64:
        return _fused_doubles(a, b, c)
    # The product of two narrower floats is exact.
    total, error = _exact_sum(converted(a, _F64) * converted(b, _F64), converted(c, _F64))
    return to_float(_to_odd(total, error) if error.any() else total, c.dtype)
