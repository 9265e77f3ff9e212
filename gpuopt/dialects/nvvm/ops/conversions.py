"""Conversions to and from narrow floats, of which a word holds several."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.dialects.nvvm.attributes.modifiers import ROUNDING, SATURATION
from gpuopt.dialects.nvvm.attributes.targets import needs_exactly_sm
from gpuopt.ir import (
    PURE,
    FloatType,
    Op,
    Result,
    Type,
    Value,
    bf16,
    f16,
    f32,
    i8,
    i16,
    i32,
    operand,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.constraints import one_of, vector_of_length
from gpuopt.ir.properties import BOOL, TYPE

_HALVES, _BRAIN_HALVES = vector_of_length(f16, 2), vector_of_length(bf16, 2)
_TWO_BYTES, _FOUR_BYTES = vector_of_length(i8, 2), vector_of_length(i8, 4)
_PAIR = one_of(i16, _TWO_BYTES)
_F8, _F6, _F4 = ("f8E4M3FN", "f8E5M2"), ("f6E2M3FN", "f6E3M2FN"), ("f4E2M1FN",)
EXPONENT_ONLY = FloatType("f8E8M0FNU")


class Conversion(Op):
    """Converts between the types in its name. With `relu`, a negative result becomes zero."""

    formats: ClassVar[tuple[str, ...]] = ()  # of the small floats

    @property
    def direction(self) -> str:
        return "conversions from " + self.name.removeprefix("nvvm.convert.").replace(".", " ")

    def verify_format(self, small: Type) -> None:
        if small.text not in self.formats:
            listed = " and ".join([f"'{name}'" for name in self.formats])
            verb = "types are" if len(self.formats) > 1 else "type is"
            raise self.error(f"Only {listed} {verb} supported for {self.direction}.")


class Rounded(Conversion):
    rnd: str = prop(ROUNDING, default="none")
    sat: str = prop(SATURATION, default="none")


class Rectified(Conversion):
    relu: bool = prop(BOOL, default=False)


class FloatToTF32(Rounded, Rectified, name="nvvm.convert.float.to.tf32"):
    """Rounds an f32 to the bits of a tf32."""

    src: Value = operand(f32)
    out: Result = result(i32)
    syntax = "$src attr-dict"

    def verify(self) -> None:
        if self.rnd == "rna" and self.relu:
            raise self.plain_error("Relu not supported with rna rounding mode.")
        if self.rnd not in ("rn", "rz", "rna"):
            raise self.plain_error("Only {rn,rz,rna} rounding modes supported for ConvertFloatToTF32Op.")


class ToHalves(Rounded, Rectified, traits=PURE):
    """Narrows two f32 to a vector of 16-bit floats."""

    high: Value = operand(f32)
    low: Value = operand(f32)
    random_bits: Value | None = optional_operand(i32)
    out: Result = result(_HALVES)
    syntax = "$high `,` $low (`,` $random_bits^)? attr-dict `:` type($out)"

    def verify(self) -> None:
        if self.rnd not in ("rn", "rz", "rs"):
            raise self.error(f"Only RN, RZ, and RS rounding modes are supported for {self.direction}.")
        if self.rnd == "rs" and not self.random_bits:
            raise self.error("random_bits is required for RS rounding mode.")
        if self.rnd != "rs" and self.random_bits:
            raise self.error("random_bits not supported for RN and RZ rounding modes.")


class F32x2ToF16x2(ToHalves, name="nvvm.convert.f32x2.to.f16x2"): ...


class F32x2ToBF16x2(ToHalves, name="nvvm.convert.f32x2.to.bf16x2"):
    """Narrows two f32 to a vector of bf16."""

    out: Result = result(_BRAIN_HALVES)


class Narrowing(Conversion):
    small: Type = prop(TYPE, "dstTy")
    out: Result = result(_PAIR)

    def verify(self) -> None:
        self.verify_format(self.small)


class _FromTwoFloats(Narrowing, Rectified):
    a: Value = operand(f32)
    b: Value = operand(f32)
    syntax = "$a `,` $b attr-dict `:` type($out) `(` $small `)`"


class F32x2ToF4x2(_FromTwoFloats, name="nvvm.convert.f32x2.to.f4x2"):
    """Narrows two f32 to 4-bit floats."""

    out: Result = result(i8)
    formats = _F4


class F32x2ToF6x2(_FromTwoFloats, name="nvvm.convert.f32x2.to.f6x2"):
    """Narrows two f32 to 6-bit floats."""

    formats = _F6


class F32x2ToF8x2(_FromTwoFloats, Rounded, name="nvvm.convert.f32x2.to.f8x2"):
    """Narrows two f32 to 8-bit floats."""

    def verify(self) -> None:
        source = "supported for conversions from f32x2 to"
        if self.small is EXPONENT_ONLY:
            if self.rnd not in ("rz", "rp"):
                raise self.error(f"Only RZ and RP rounding modes are {source} '{self.small}' type")
            if self.relu:
                raise self.error(f"relu not supported for conversions to '{self.small}' type")
        elif self.small.text not in _F8:
            raise self.error(f"Only 'f8E4M3FN', 'f8E5M2', and 'f8E8M0FNU' types are {source} f8x2")
        elif self.rnd != "rn" or self.sat != "satfinite":
            mode = "RN rounding" if self.rnd != "rn" else "SATFINITE saturation"
            raise self.error(f"Only {mode} mode is {source} 'f8E4M3FN' and 'f8E5M2' types")


class _FromHalves(Narrowing):
    src: Value = operand(_HALVES)
    syntax = "$src attr-dict `:` type($src) `->` type($out) `(` $small `)`"


class F16x2ToF8x2(_FromHalves, Rectified, name="nvvm.convert.f16x2.to.f8x2"):
    """Narrows two f16 to 8-bit floats."""

    formats = _F8


class BF16x2ToF8x2(_FromHalves, Rounded, name="nvvm.convert.bf16x2.to.f8x2"):
    """Narrows two bf16 to 8-bit floats."""

    src: Value = operand(_BRAIN_HALVES)
    formats = (EXPONENT_ONLY.name,)

    def verify(self) -> None:
        super().verify()
        if self.rnd not in ("rz", "rp"):
            raise self.error(f"Only RZ and RP rounding modes are supported for {self.direction}.")


class FromFourFloats(Narrowing, Rectified, traits=PURE):
    """Narrows four f32, rounding as random bits say."""

    src: Value = operand(vector_of_length(f32, 4))
    random_bits: Value = operand(i32)
    out: Result = result(_FOUR_BYTES)
    syntax = "$src `,` $random_bits attr-dict `:` type($src) `->` type($out) `(` $small `)`"
    verify_context = needs_exactly_sm(100, 103)


class F32x4ToF8x4(FromFourFloats, name="nvvm.convert.f32x4.to.f8x4"):
    """Narrows four f32 to 8-bit floats, rounding by random bits."""

    formats = _F8


class F32x4ToF6x4(FromFourFloats, name="nvvm.convert.f32x4.to.f6x4"):
    """Narrows four f32 to 6-bit floats, rounding by random bits."""

    formats = _F6


class F32x4ToF4x4(FromFourFloats, name="nvvm.convert.f32x4.to.f4x4"):
    """Narrows four f32 to 4-bit floats, rounding by random bits."""

    out: Result = result(i16)
    formats = _F4


class Widening(Conversion):
    src: Value = operand(_TWO_BYTES)
    small: Type = prop(TYPE, "srcType")
    out: Result = result(_HALVES)
    syntax = "$src attr-dict `:` type($src) `(` $small `)` `->` type($out)"

    def verify(self) -> None:
        self.verify_format(self.small)


class F8x2ToF16x2(Widening, Rectified, name="nvvm.convert.f8x2.to.f16x2"):
    """Widens two 8-bit floats to f16."""

    formats = _F8


class F6x2ToF16x2(Widening, Rectified, name="nvvm.convert.f6x2.to.f16x2"):
    """Widens two 6-bit floats to f16."""

    formats = _F6


class F4x2ToF16x2(Widening, Rectified, name="nvvm.convert.f4x2.to.f16x2"):
    """Widens two 4-bit floats to f16."""

    src: Value = operand(i8)
    formats = _F4


class F8x2ToBF16x2(Widening, name="nvvm.convert.f8x2.to.bf16x2"):
    """Widens two 8-bit floats to bf16."""

    out: Result = result(_BRAIN_HALVES)
    formats = (EXPONENT_ONLY.name,)
