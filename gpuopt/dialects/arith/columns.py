"""The packed elements of a dense constant as NumPy arrays of 64 bits, and back."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuopt.ir import FloatType, Type, f32, f64
from gpuopt.ir.builtin.elements import Scalar, storage_bytes

Array = NDArray[Any]

_NATIVE = {f32: np.float32, f64: np.float64}


def is_supported(type: Type) -> bool:
    """Whether the functions here take such elements."""
    if not isinstance(type, Scalar) or not type.width or storage_bytes(type) not in (1, 2, 4, 8):
        return False
    return not isinstance(type, FloatType) or type.format.style in ("ieee", "nan", "finite")


def storage(type: Type) -> str:
    """NumPy's name for an element of `DenseAttr.data`."""
    return f"<u{storage_bytes(type)}"


class Column:
    """Some elements of one constant, to be read in the ways that a scalar attribute can be."""

    def __init__(self, bits: Array, type: Type) -> None:
        assert isinstance(type, Scalar)
        self.type = type
        self.width: int = type.width
        self.unsigned: Array = bits.astype(np.uint64) & np.uint64((1 << self.width) - 1)

    @property
    def signed(self) -> Array:
        spare = 64 - self.width
        return (self.unsigned << np.uint64(spare)).view(np.int64) >> spare

    @property
    def sign(self) -> Array:
        """The highest bit, in its place."""
        return self.unsigned & np.uint64(1 << (self.width - 1))

    @property
    def real(self) -> Array:
        """The exact values of floats. Where that is NaN, the element may be any that is not finite."""
        assert isinstance(self.type, FloatType)
        if self.type in _NATIVE:
            return self.unsigned.astype(f"u{self.width // 8}").view(_NATIVE[self.type]).astype(np.float64)
        format, sign = self.type.format, self.sign
        magnitude = (self.unsigned ^ sign).astype(np.int32)
        # A subnormal number has the scale of the least normal one, and no leading one.
        biased = np.maximum(magnitude >> format.fraction_bits, 1)
        significand = magnitude - ((biased - 1) << format.fraction_bits)
        value = np.ldexp(significand.astype(np.float64), biased - format.bias - format.fraction_bits)
        return np.where(magnitude > format.largest, np.nan, np.where(sign, -value, value))


def nearest(values: Array, type: FloatType) -> tuple[Array, Array]:
    """The bits nearest to doubles, ties to even; and where those are not to be trusted, as for any NaN."""
    if type in _NATIVE:
        return values.astype(_NATIVE[type]).view(f"u{type.width // 8}"), np.isnan(values)
    format, size = type.format, np.abs(values)
    biased = np.frexp(np.maximum(size, 2.0 ** (1 - format.bias)))[1] - 1 + format.bias
    significand = np.rint(np.ldexp(size, format.fraction_bits + format.bias - biased))
    magnitude = ((biased - 1) << format.fraction_bits) + significand  # a carry goes into the exponent
    bits = (magnitude + np.signbit(values) * format.sign_bit).astype(np.uint64)
    return bits, ~(magnitude <= format.largest)
