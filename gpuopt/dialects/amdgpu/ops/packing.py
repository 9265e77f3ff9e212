"""Conversions to and from floats of 8 bits and fewer, of which a word holds several."""

from __future__ import annotations

from gpuopt.dialects.amdgpu.attributes import from_zero_to, one_of_numbers
from gpuopt.dialects.amdgpu.types import (
    FOUR_BITS,
    OCP_BYTES,
    e2m1,
    e2m3,
    e3m2,
    e4m3,
    e4m3_fnuz,
    e5m2,
    e5m2_fnuz,
    e8m0,
    small_floats,
)
from gpuopt.dialects.vector.kinds import as_vector, require
from gpuopt.interfaces.speculation import Convergent
from gpuopt.ir import (
    PURE,
    FloatType,
    Op,
    Result,
    Value,
    VectorType,
    bf16,
    f16,
    f32,
    i32,
    operand,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.constraints import Constraint, exactly, one_of, vector_of_length
from gpuopt.ir.properties import I32

_BYTE = small_floats(e5m2_fnuz, e4m3_fnuz, e5m2, e4m3)
_WORD = vector_of_length(small_floats(e4m3_fnuz, e5m2_fnuz, e4m3, e5m2), 4, fixed=True)
_SCALED_WORD = vector_of_length(OCP_BYTES, 4, fixed=True) | vector_of_length(FOUR_BITS, 8, fixed=True)
_WIDE = f32, f16, bf16
_INTO = "`into` ($existing^):(`undef`)?"
_INTO_TYPE = "`to` type($out) (`into` type($existing)^)?"


def _shaped(length: int, element: FloatType) -> Constraint:
    words = (exactly(element) if element in _WIDE else small_floats(element)).words
    return exactly(VectorType((length,), element), f"vector<{length}x{element.name.upper()}> of {words} values")


class ExtPackedFp8(Op, name="amdgpu.ext_packed_fp8", traits=PURE):
    """Widens one byte of a word, or two."""

    source: Value = operand(_BYTE | vector_of_length(_BYTE, 1, 2, 3, 4))
    index: int = prop(from_zero_to(3))
    out: Result = result(one_of(f32, vector_of_length(f32, 2, fixed=True)))
    syntax = "attr-dict $source `[` $index `]` `:` type($source) `to` type($out)"


class ScaledExtPacked(Op, name="amdgpu.scaled_ext_packed", traits=PURE):
    """Widens and scales a pair of floats."""

    source: Value = operand(vector_of_length(OCP_BYTES, 1, 2, 3, 4) | vector_of_length(FOUR_BITS, *range(1, 9)))
    scale: Value = operand(f32)
    index: int = prop(from_zero_to(7))
    out: Result = result(one_of(*[vector_of_length(each, 2, fixed=True) for each in _WIDE]))
    syntax = "attr-dict $source `[` $index `]` `,` $scale `:` type($source) `to` type($out)"


class ScaledExtPackedMatrix(Convergent, name="amdgpu.scaled_ext_packed_matrix", traits=PURE):
    """Widens a lane's part of a matrix, each block of which has a scale that some lane holds."""

    source: Value = operand(one_of(*map(_shaped, (8, 8, 8, 16, 16), (e2m1, e4m3, e5m2, e2m3, e3m2))))
    scale: Value = operand(_shaped(4, e8m0))
    block_size: int = prop(one_of_numbers(16, 32), "blockSize")
    first_scale_lane: int = prop(one_of_numbers(0, 16), "firstScaleLane")
    first_scale_byte: int = prop(
        I32.where("whose minimum value is 0 whose maximum value is 3", lambda byte: 0 <= byte <= 3), "firstScaleByte"
    )
    out: Result = result(one_of(*[_shaped(length, each) for length in (8, 16) for each in _WIDE]))
    syntax = """attr-dict $source `scale` `(` $scale `)` `blockSize` `(` $block_size `)`
        `firstScaleLane` `(` $first_scale_lane `)` `firstScaleByte` `(` $first_scale_byte `)`
        `:` type($source) `,` type($scale) `->` type($out)"""

    def verify(self) -> None:
        source, byte = as_vector(self.source.type), self.first_scale_byte
        require(self, source.shape == as_vector(self.out.type).shape, "all of {source, res} have same shape")
        limit, second = f"blockSize of {self.block_size} can only have", self.block_size // 16
        if source.element not in (e4m3, e5m2):
            if byte not in (0, second):
                raise self.error(f"{limit} firstScaleByte be 0 or {second} for f4 and f6.")
        elif self.block_size == 16 and (self.first_scale_lane, byte) not in ((0, 0), (16, 2)):
            raise self.error(f"{limit} (firstScaleLane, firstScaleByte) be (0, 0) or (16, 2) for f8.")


def _verify_existing(op: PackedTrunc2xFp8 | PackedStochRoundFp8 | PackedScaledTrunc) -> None:
    if op.existing and op.existing.type is not op.out.type:
        raise op.error("existing values must have same type as result")


class PackedTrunc2xFp8(Op, name="amdgpu.packed_trunc_2xfp8", traits=PURE):
    """Rounds two floats into one half of a word."""

    source_a: Value = operand(f32)
    source_b: Value | None = optional_operand(f32)
    word_index: int = prop(from_zero_to(1), "wordIndex")
    existing: Value | None = optional_operand(_WORD)
    out: Result = result(_WORD)
    syntax = f"""attr-dict $source_a `,` ($source_b^):(`undef`)? {_INTO} `[` `word` $word_index `]`
        `:` type($source_a) {_INTO_TYPE}"""
    verify = _verify_existing


class PackedStochRoundFp8(Op, name="amdgpu.packed_stoch_round_fp8", traits=PURE):
    """Rounds a float into one byte of a word, up or down as random bits say."""

    source: Value = operand(f32)
    random_bits: Value = operand(i32)
    store_index: int = prop(from_zero_to(3), "storeIndex")
    existing: Value | None = optional_operand(_WORD)
    out: Result = result(_WORD)
    syntax = f"attr-dict $source `+` $random_bits {_INTO} `[` $store_index `]` `:` type($source) {_INTO_TYPE}"
    verify = _verify_existing


class PackedScaledTrunc(Op, name="amdgpu.packed_scaled_trunc", traits=PURE):
    """Scales two floats, and rounds them into a part of a word."""

    source: Value = operand(vector_of_length(one_of(*_WIDE), 1, 2))
    scale: Value = operand(f32)
    index: int = prop(from_zero_to(7))
    existing: Value | None = optional_operand(_SCALED_WORD)
    out: Result = result(_SCALED_WORD)
    syntax = f"attr-dict $source {_INTO} `[` $index `]` `,` $scale `:` type($source) {_INTO_TYPE}"
    verify = _verify_existing
