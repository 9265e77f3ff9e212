"""Binary floating-point formats: exact conversion to and from bit patterns, and MLIR's digits."""

from __future__ import annotations

import math
import struct
from typing import Literal

from gpuopt.ir.lazy import Memo

# ieee: infinities and NaNs. nan: only the all-ones pattern is NaN. unsigned-zero: NaN takes the
# place of -0. finite: neither. exponent: a bare power of two, with all ones for NaN.
Style = Literal["ieee", "nan", "unsigned-zero", "finite", "exponent"]

_from_bytes, _pack_single, _pack_double = int.from_bytes, struct.Struct("<f").pack, struct.Struct("<d").pack
_FIVES: Memo[int, int] = Memo(lambda power: 5**power)
_TENS: Memo[int, int] = Memo(lambda power: 10**power)
_EXPONENTS: Memo[int, str] = Memo(lambda power: f"e{power:+03}")


class FloatFormat:
    """A format's layout. A finite value is `(-1)**sign * significand * 2**exponent`."""

    def __init__(self, exponent_bits: int, fraction_bits: int, style: Style = "ieee", bias: int | None = None) -> None:
        self.fraction_bits = fraction_bits
        self.precision = fraction_bits + 1
        self.style = style
        self.bias = 2 ** (exponent_bits - 1) - 1 if bias is None else bias
        # The bits below the exponent. x87's 80-bit format alone stores the leading one.
        self._stored = 64 if fraction_bits == 63 else fraction_bits
        self._top = 2**exponent_bits - 1  # the highest biased exponent
        magnitude_bits = exponent_bits + self._stored
        has_sign = style != "exponent"
        self.width = magnitude_bits + 1 if has_sign else magnitude_bits
        self.sign_bit = 1 << magnitude_bits if has_sign else 0
        self._ones = 2**magnitude_bits - 1  # every bit but the sign
        self._infinity = self._join(self._top, 0)
        if style == "ieee":
            quiet_bit = 1 << (fraction_bits - 1)
            self.largest = self._join(self._top - 1, 2**fraction_bits - 1)
            self.nan = self._infinity | quiet_bit
        elif style in ("nan", "exponent"):
            self.largest, self.nan = self._ones - 1, self._ones
        else:
            self.largest = self._ones
            self.nan = self.sign_bit if style == "unsigned-zero" else self._ones

    def _join(self, biased: int, fraction: int) -> int:
        """The bits of a positive value with this biased exponent and this fraction."""
        leading = (1 << 63) if self._stored == 64 and biased else 0
        return biased << self._stored | leading | fraction

    def is_nan(self, bits: int) -> bool:
        if self.style == "unsigned-zero":
            return bits == self.nan
        return bits & self._ones > self.largest and not self.is_infinite(bits)

    def is_infinite(self, bits: int) -> bool:
        return self.style == "ieee" and bits & self._ones == self._infinity

    def infinity(self, negative: bool = False) -> int:
        """What an overflow gives: an infinity, or else NaN, or else the largest value."""
        if self.style in ("unsigned-zero", "exponent"):
            return self.nan
        magnitude = self._infinity if self.style == "ieee" else self._ones
        return magnitude | self.sign_bit if negative else magnitude

    def split(self, bits: int) -> tuple[bool, int, int]:
        """The sign, significand and exponent of a finite value."""
        biased = (bits & self._ones) >> self._stored
        significand = bits & ((1 << self.fraction_bits) - 1)
        if biased or self.style == "exponent":
            significand |= 1 << self.fraction_bits
        else:
            biased = 1
        return bool(bits & self.sign_bit), significand, biased - self.bias - self.fraction_bits

    def round(self, negative: bool, numerator: int, denominator: int = 1) -> int:
        """The bits nearest to a non-negative ratio, ties to even, with the given sign."""
        sign = self.sign_bit if negative else 0
        zero = 0 if self.style == "unsigned-zero" else sign
        if not numerator:
            return zero
        power = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-power, 0) < denominator << max(power, 0):  # the ratio is below 2**power
            power -= 1
        least_biased = 0 if self.style == "exponent" else 1  # subnormals share the least normal exponent
        power = max(power, least_biased - self.bias)
        shift = self.fraction_bits - power
        denominator <<= max(-shift, 0)
        significand, rest = divmod(numerator << max(shift, 0), denominator)
        if 2 * rest > denominator or (2 * rest == denominator and significand & 1):
            significand += 1
        if not significand:
            return zero
        if significand >> self.precision:  # rounding up has carried
            significand, power = significand >> 1, power + 1
        biased = power + self.bias if significand >> self.fraction_bits else 0
        bits = self._join(biased, significand & (2**self.fraction_bits - 1))
        return self.infinity(negative) if bits > self.largest else bits | sign

    def encode(self, value: float) -> int:
        """The bits nearest to `value`."""
        if self.width == 64:
            return _from_bytes(_pack_double(value), "little")
        if self.width == 32 and -3e38 < value < 3e38:
            return _from_bytes(_pack_single(value), "little")
        negative = math.copysign(1, value) < 0
        if math.isnan(value):
            return self.nan | self.sign_bit if negative else self.nan
        if math.isinf(value):
            return self.infinity(negative)
        return self.round(negative, *abs(value).as_integer_ratio())

    def decode(self, bits: int) -> float:
        """The nearest Python float: exact for all formats of up to 64 bits."""
        if self.is_nan(bits):
            return math.nan
        negative, significand, exponent = self.split(bits)
        if self.is_infinite(bits) or exponent + significand.bit_length() > 1024:
            return -math.inf if negative else math.inf
        return math.copysign(math.ldexp(significand, exponent), -1 if negative else 1)

    def _nearest(self, negative: bool, digits: str, power: int) -> int:
        """The bits nearest to `digits * 10**power`."""
        if self.width in (32, 64):  # six digits are too few for the rounding through a double to show
            sign = "-" if negative else ""
            return self.encode(float(f"{sign}{digits}e{power}"))
        return self.round(negative, int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0))

    def spell(self, bits: int) -> str:
        """Six digits if they read back exactly, else all that matter, else the bits in hex."""
        if bits & self._ones <= self.largest and (bits != self.nan or self.style == "finite"):
            negative, significand, exponent = self.split(bits)
            sign = "-" if negative else ""
            if not significand:
                return sign + "0.000000e+00"
            digits, power = _decimal(significand, exponent, 6)
            if self._nearest(negative, digits, power) == bits:
                return f"{sign}{digits[0]}.{(digits + '000000')[1:7]}{_EXPONENTS[power + len(digits) - 1]}"
            enough_digits = 2 + self.precision * 59 // 196  # 59/196 is just under log10(2)
            text = _natural(significand, exponent, enough_digits)
            if "." in text:
                return sign + text
        return f"0x{bits:X}"


def _decimal(significand: int, exponent: int, count: int) -> tuple[str, int]:
    """At most `count` digits, and the power of ten that scales them."""
    zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> zeros, exponent + zeros
    if exponent >= 0:
        number, power = significand << exponent, 0
    else:  # 2**-n is 5**n * 10**-n
        number, power = significand * _FIVES[-exponent], exponent
    # LLVM truncates to about `count` digits before it rounds, which can change the last one.
    # It takes a digit to be 196/59 bits.
    needed_bits = (count * 196 + 58) // 59
    excess = (number.bit_length() - needed_bits) * 59 // 196
    if excess > 0:
        number, power = number // _TENS[excess], power + excess
    text = str(number)
    extra = len(text) - count
    if extra > 0:  # round half up
        text, power = str((number // _TENS[extra - 1] + 5) // 10), power + extra
    digits = text.rstrip("0")
    return digits, power + len(text) - len(digits)


def _natural(significand: int, exponent: int, count: int) -> str:
    """Positional notation if that takes at most three zeros of padding, else scientific."""
    digits, power = _decimal(significand, exponent, count)
    whole = len(digits) + power
    if whole < -2 or (power >= 0 and (power > 3 or whole > count)):
        return f"{digits[0]}.{digits[1:] or '0'}E{whole - 1:+}"
    if power >= 0:
        return digits + "0" * power
    return f"{digits[:whole]}.{digits[whole:]}" if whole > 0 else "0." + "0" * -whole + digits


FORMATS = {
    "f4E2M1FN": FloatFormat(2, 1, "finite"),
    "f6E2M3FN": FloatFormat(2, 3, "finite"),
    "f6E3M2FN": FloatFormat(3, 2, "finite"),
    "f8E5M2": FloatFormat(5, 2),
    "f8E4M3": FloatFormat(4, 3),
    "f8E4M3FN": FloatFormat(4, 3, "nan"),
    "f8E5M2FNUZ": FloatFormat(5, 2, "unsigned-zero", 16),
    "f8E4M3FNUZ": FloatFormat(4, 3, "unsigned-zero", 8),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, "unsigned-zero", 11),
    "f8E3M4": FloatFormat(3, 4),
    "f8E8M0FNU": FloatFormat(8, 0, "exponent"),
    "bf16": FloatFormat(8, 7),
    "f16": FloatFormat(5, 10),
    "tf32": FloatFormat(8, 10),
    "f32": FloatFormat(8, 23),
    "f64": FloatFormat(11, 52),
    "f80": FloatFormat(15, 63),
    "f128": FloatFormat(15, 112),
}
